"""Confirms with LaTeX itself what the tests of the flattener expect. It needs `latex` and `dvitype`.

Run: python -m perf.papers_latex
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.papers.latex_cases import CASES, FILES
from tests.papers.support import write_files
from tests.papers.test_latex import document


def printed(preamble: str, body: str) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = write_files(Path(name), FILES | {"main.tex": document(body, f"{preamble}\\pagestyle{{empty}}\n")})
        subprocess.run(["latex", "-halt-on-error", "main"], cwd=folder, capture_output=True, check=True, timeout=60)
        listing = subprocess.run(["dvitype", "main"], cwd=folder, capture_output=True, check=True, text=True).stdout
    characters = "".join(chr(int(code)) for code in re.findall(r"setchar(\d+)", listing))
    return " ".join(re.findall(r"7\d\d", characters))


if __name__ == "__main__":
    differing = [case for case in CASES if printed(*case[:2]) != case[2]]
    print(
        f"LaTeX prints what is expected in {len(CASES) - len(differing)} of {len(CASES)} cases.", *differing, sep="\n"
    )
    sys.exit(bool(differing))
