"""A printed SymPy session whose output is not the result of its input."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.layout import Layout
from flawline.papers.latex.outline import Span

_STEP = re.compile(
    r"^>>> (?P<input>.+(?:\n\.\.\. .*)*)(?:\n(?!>>>|\\end|```)(?P<output>\S.*)(?=\n(?:>>>|\\end|```|\n)))?",
    re.MULTILINE,
)
_SECONDS = 60
_WORKER = Path(__file__).with_name("session_algebra.py")


def wrong_outputs(layout: Layout) -> Iterator[Remark]:
    steps = list(_STEP.finditer(layout.text)) if re.search(r"^>>> .*\bsympy\b", layout.text, re.MULTILINE) else []
    session = json.dumps([[step["input"].replace("\n... ", "\n"), step["output"]] for step in steps])
    for place, result in _wrong_steps(session) if steps else ():
        yield layout.remark("wrong_output", Span(*steps[place].span("output")), f"The line above gives {result}.")


@lru_cache(maxsize=8)
def _wrong_steps(session: str) -> list[tuple[int, str]]:
    """In a process of its own, since an integral may take for ever. What was found by then counts."""
    command = [sys.executable, "-P", str(_WORKER)]
    try:
        printed = subprocess.run(command, input=session.encode(), capture_output=True, timeout=_SECONDS).stdout
    except subprocess.TimeoutExpired as expired:
        printed = expired.stdout or b""
    return [tuple(json.loads(line)) for line in printed.splitlines()]
