"""Recall and false alarms of `flawline check` on hard papers, from a capable model's stored replies. Needs no key.

python -m perf.check_models
"""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from flawline._manuscripts.remarks import Remark
from flawline.papers._hard.split import load_paper
from flawline.papers.latex.outline import Span
from pipelines.operations.check import Checked, check
from resources.project import Project
from schemas.options.check import CheckOptions

STORED = Path(__file__).parents[1] / "examples" / "hard" / "check"
# Drawn at random.
ERRORS = {
    "adaptive-tracing": "returners-may-be-unfound",
    "occupancy-envelopes": "peak-slot-from-estimate",
    "remote-governor": "settled-set-without-errors",
    "ring-annealing": "last-resampling-omitted",
    "water-buyback": "latest-keys-reused",
}
SETTINGS = f"""
[models.reader]
command = {json.dumps([sys.executable, str(STORED / "replay.py")])}

[variants.pushed]
benchmark = "papers"
prompt_file = {json.dumps(str(STORED / "pushed.txt"))}
"""


def checked(project: Project, text: str, variant: str = "single-pass") -> Checked:
    path = project.folder / "paper.tex"
    path.write_text(text, encoding="utf-8")
    result = check(project, CheckOptions(path=str(path), models=["reader"], variant=variant), print)
    if result.gaps:
        sys.exit(" ".join(result.gaps))
    return result


def before_and_after(result: Checked) -> tuple[list[Remark], list[Remark]]:
    """The models' remarks without the challenge, and with it."""
    return [*result.findings.by_models, *result.findings.refuted], result.findings.by_models


def finds(remarks: Sequence[Remark], text: str, altered: Sequence[str]) -> bool:
    spans = [Span(text.index(passage), text.index(passage) + len(passage)) for passage in altered]
    return any(remark.span.overlaps(span) for remark in remarks for span in spans)


def main() -> None:
    print("Each pair is without the challenge, and with it.")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "flawline.toml").write_text(SETTINGS, encoding="utf-8")
        project = Project(Path(folder))
        for name, error_id in ERRORS.items():
            paper = load_paper(name)
            error = next(each for each in paper.errors if each.id == error_id)
            flawed = checked(project, paper.item(error).inputs["paper"])
            altered = [modified for _, modified in error.edits]
            found = [finds(each, flawed.manuscript.text, altered) for each in before_and_after(flawed)]
            on_flawed, on_sound, pushed = (
                [len(each) for each in before_and_after(result)]
                for result in (flawed, checked(project, paper.text), checked(project, paper.text, "pushed"))
            )
            print(f"{name}: found {found}; remarks: flawed {on_flawed}, sound {on_sound}, sound and pushed {pushed}")


if __name__ == "__main__":
    main()
