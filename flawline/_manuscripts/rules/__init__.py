"""Checks that need no model. Each speaks only where the manuscript itself shows the fault."""

from flawline._manuscripts.manuscript import Manuscript
from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.arithmetic import wrong_arithmetic
from flawline._manuscripts.rules.conditions import wrong_conditions
from flawline._manuscripts.rules.equations import restated_equations
from flawline._manuscripts.rules.formulae import restated_formulae
from flawline._manuscripts.rules.layout import Layout
from flawline._manuscripts.rules.numbered_references import references_beyond_the_last
from flawline._manuscripts.rules.quoted_cells import misquoted_cells
from flawline._manuscripts.rules.references import dangling_references
from flawline._manuscripts.rules.restated_numbers import restated_numbers
from flawline._manuscripts.rules.sessions import wrong_outputs
from flawline._manuscripts.rules.totals import wrong_totals
from flawline.papers.latex.outline import Span

_RULES = (
    misquoted_cells,
    restated_numbers,
    wrong_totals,
    wrong_arithmetic,
    restated_formulae,
    restated_equations,
    wrong_conditions,
    wrong_outputs,
    dangling_references,
    references_beyond_the_last,
)


def apply_rules(manuscript: Manuscript) -> list[Remark]:
    layout = Layout(manuscript)
    by_fault: dict[tuple[Span, str], Remark] = {}
    for rule in _RULES:
        for remark in rule(layout):
            fault = remark.reason.rsplit(" (", 1)[0]  # Without the other place, of which there may be several.
            by_fault.setdefault((remark.span, fault), remark)
    return sorted(by_fault.values(), key=lambda remark: remark.span)
