"""Times the import, scoring and audit of 2,900 questions by 14 models: the 29 subjects of MMLU-Redux in ../shared."""

import sys
import tempfile
from pathlib import Path

from measuring import FLAWLINE, ROOT, measure

DATA = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT.parent / "shared/questions/mmlu-redux.jsonl.gz"

with tempfile.TemporaryDirectory() as folder:
    for name, arguments in {"import": ["import", "questions", str(DATA)], "audit": ["audit", "questions"]}.items():
        print(f"{name:8}{measure([FLAWLINE, *arguments, '--split', 'mmlu'], Path(folder))}", flush=True)
