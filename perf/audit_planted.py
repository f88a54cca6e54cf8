"""Audits the planted Harbor suite with its real test scripts, which install pytest through uv.

Run: python -m perf.audit_planted [FOLDER]
FOLDER keeps the suite and the project. Exits 1 if a planted flaw is missed or a task is accused of another.
"""

import sys
import tempfile
from pathlib import Path

from tests.support.auditing import audit, flagged, proved
from tests.support.planted import SUITE, write_suite
from tests.support.projects import Workdir


def main(folder: Path) -> int:
    rulings, mistakes = audit(Workdir(folder), write_suite(folder / "planted"), "planted"), 0
    for name, ruling in rulings.items():
        found = flagged(ruling) if ruling.verdict == "not_audited" else proved(ruling)
        is_right = ruling.verdict == SUITE[name].verdict and {kind for kind, _ in found} == {SUITE[name].kind} - {None}
        mistakes += not is_right
        print(f"{'ok' if is_right else 'WRONG':6}{name:22}{ruling.verdict:23}{sorted(found)}")
    print(f"{len(rulings) - mistakes} of {len(rulings)} as planted.")
    return int(mistakes > 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch)))
