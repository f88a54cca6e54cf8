"""The rule checks on sound papers, and on copies with one planted error: `python -m perf.check_rules PAPER...`."""

import sys
import time
from collections import Counter
from pathlib import Path

from flawline._manuscripts.manuscript import Manuscript
from flawline._manuscripts.reading import read_manuscript
from flawline._manuscripts.rules import apply_rules
from flawline.papers.latex.outline import Outline
from flawline.papers.planting.computations import computation_edits
from flawline.papers.planting.edits import Edit
from flawline.papers.planting.formulae import formula_edits
from flawline.papers.planting.numbers import number_edits

LEAST_RECALL = 0.8


def every_edit(manuscript: Manuscript) -> list[Edit]:
    outline = Outline(manuscript.text)
    edits = (edit for rule in (number_edits, formula_edits, computation_edits) for edit in rule(outline))
    return list({(edit.span, edit.replacement): edit for edit in edits}.values())


def is_found(manuscript: Manuscript, edit: Edit) -> bool:
    """At the altered line. A changed cell shows in the sentence that quotes it."""
    altered = manuscript.altered(edit.span, edit.replacement)
    position = edit.witness.start if edit.rule == "table_against_text" else edit.span.start
    lines = {altered.place_at(remark.span.start)[1:] for remark in apply_rules(altered)}
    return manuscript.place_at(position)[1:] in lines


def main(paths: list[str]) -> int:
    found, planted = Counter[str](), Counter[str]()
    for path in paths:
        manuscript = read_manuscript(Path(path))
        start = time.process_time()
        remarks = apply_rules(manuscript)
        seconds = time.process_time() - start
        edits = every_edit(manuscript)
        hits = [edit for edit in edits if is_found(manuscript, edit)]
        planted.update(edit.rule for edit in edits)
        found.update(edit.rule for edit in hits)
        print(
            f"{path}: {len(remarks)} remarks in {seconds:.2f} CPU s; found {len(hits)} of {len(edits)} planted errors"
        )
    for rule in sorted(planted):
        print(f"{rule}: {found[rule]} of {planted[rule]}")
    print(f"All: {found.total()} of {planted.total()}")
    return int(found.total() < LEAST_RECALL * planted.total())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
