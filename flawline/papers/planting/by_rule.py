"""Chooses among the edits that the rules allow. Each item is the paper with one of them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from flawline.digests import digest
from flawline.papers.latex.finding import Paper
from flawline.papers.latex.outline import THEOREMS, Outline, Span
from flawline.papers.planting.assumptions import assumption_edits
from flawline.papers.planting.computations import computation_edits
from flawline.papers.planting.edits import Edit, item_of
from flawline.papers.planting.formulae import formula_edits
from flawline.papers.planting.numbers import number_edits
from flawline.records import Item

VERSION = "1"
_RULES = (formula_edits, computation_edits, number_edits, assumption_edits)
# An excerpt is cut to its first words, so an error at the very top would be found by quoting the whole paper.
_SPARED_WORDS = 120
_QUOTED_CHARS = 600


def choose_edits(paper: Paper, outline: Outline, seed: int, avoided: Sequence[Edit] = ()) -> list[Edit]:
    """All that can be planted, no two in one passage. The rules take turns, so that any first few are varied."""
    by_rule = defaultdict(list)
    found = (edit for rule in _RULES for edit in rule(outline))
    edits = list({(edit.span, edit.replacement): edit for edit in found}.values())
    theorems = [Span(span.start, max(span.end, span.start + _QUOTED_CHARS)) for span in outline.environments(THEOREMS)]

    def order(edit: Edit) -> tuple[bool, str]:
        """Theorems and what follows them come last, or quoting them all unread would find most errors."""
        return any(map(edit.span.overlaps, theorems)), digest([seed, paper.id, edit.rule, edit.span])

    for edit in sorted(edits, key=order):
        by_rule[edit.rule].append(edit)
    top = len(paper.text) - len(paper.text[outline.body.start :].split(None, _SPARED_WORDS)[-1]) if edits else 0
    taken = [Span(0, top), *(edit.passage(outline) for edit in avoided)]
    chosen = []
    for turn in zip_longest(*(by_rule[rule] for rule in sorted(by_rule, key=lambda r: digest([seed, paper.id, r])))):
        for edit in filter(None, turn):
            if not any(map((passage := edit.passage(outline)).overlaps, taken)):
                chosen.append(edit)
                # A changed cell and a changed sentence that quotes it would be one contradiction, asked twice.
                taken += [passage, edit.witness] if "table" in edit.rule else [passage]
    return chosen


def plant_by_rule(paper: Paper, count: int, seed: int) -> list[Item]:
    outline = Outline(paper.text)
    return [item_of(paper, outline, edit) for edit in choose_edits(paper, outline, seed)[:count]]
