"""A third opinion on the keys of T02, T04, T08 and Tier 3, from OpenSees. It shares no code with methods A and B.

OpenSees holds one global model and prints when it exits, so it only ever runs in a process of its own.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

FAMILIES = ("T02", "T04", "T08", "H01", "H02", "H03", "H04", "H05", "H06", "H07", "H08", "H09", "H10")
_SECONDS_PER_PROBLEM = 20


class OpenSeesUnavailable(Exception):
    """OpenSees cannot be loaded on this machine."""


def solve_with_opensees(problems: Sequence[tuple[str, Mapping[str, Any]]]) -> list[dict[str, Any]]:
    """For each family and parameters: `answers` (None if the problem is impossible), or else an `error`."""
    with tempfile.TemporaryDirectory() as folder:
        request, response = Path(folder, "problems.json"), Path(folder, "results.json")
        request.write_text(json.dumps(problems), encoding="utf-8")
        # -P keeps the user's folder off the import path.
        command = [sys.executable, "-P", "-m", "flawline.mechanics.opensees.worker", str(request), str(response)]
        try:
            limit = 120 + _SECONDS_PER_PROBLEM * len(problems)
            finished = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=limit)
        except subprocess.TimeoutExpired as error:
            raise OpenSeesUnavailable(f"it did not finish in {error.timeout:.0f} s") from error
        if not response.exists():
            lines = [line for line in finished.stderr.splitlines() if line.strip() and "Terminating" not in line]
            raise OpenSeesUnavailable(lines[-1] if lines else f"it ended with status {finished.returncode}")
        results: list[dict[str, Any]] = json.loads(response.read_text(encoding="utf-8"))
        return results
