"""Plants errors in copies of a manuscript, one a copy, and counts how many the same set-up finds."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from flawline._manuscripts.asking import Setup
from flawline._manuscripts.manuscript import Manuscript
from flawline._manuscripts.remarks import Findings, Remark
from flawline._manuscripts.rules import apply_rules
from flawline._manuscripts.rules.layout import Layout
from flawline._manuscripts.rules.quoted_cells import cites
from flawline._manuscripts.searching import search
from flawline.papers.latex.finding import Paper
from flawline.papers.latex.outline import Span
from flawline.papers.planting.by_rule import choose_edits
from flawline.papers.planting.edits import Edit
from flawline.papers.planting.numbers import _other_number
from flawline.report.wording import counted, percent
from flawline.stats import wilson

CAVEAT = "Errors planted by rule are easier than real ones, and are of the kinds that the rules look for."
_SEED = 0


@dataclass(frozen=True)
class Trial:
    """`by_models` is None where no model was asked, or the copy went partly unchecked."""

    where: str
    change: str
    by_rules: bool
    by_models: bool | None = None


@dataclass(frozen=True)
class Calibration:
    wanted: int
    trials: list[Trial]
    has_models: bool
    gaps: list[str]

    def sentences(self) -> list[str]:
        planted = len(self.trials)
        if not planted:
            return ["No error could be planted, since that needs a formula or a number that the manuscript repeats."]
        fewer = f", and the manuscript has no place for all {self.wanted}" if planted < self.wanted else ""
        said = [f"{counted(planted, 'error')} planted, each in a copy of its own{fewer}."]
        said.append(_recall("rules", [trial.by_rules for trial in self.trials]))
        if self.has_models:
            said.append(_recall("models", [trial.by_models for trial in self.trials]))
        return [*said, CAVEAT]


def _recall(finder: str, outcomes: Sequence[bool | None]) -> str:
    known = [outcome for outcome in outcomes if outcome is not None]
    if not known:
        return f"The {finder} checked none of the copies whole."
    low, high = wilson(sum(known), len(known))
    left_out = f" The other {len(outcomes) - len(known)} went unchecked." if len(known) < len(outcomes) else ""
    rate = f"{percent(sum(known) / len(known))}; 95% interval {100 * low:.0f}–{100 * high:.0f}%"
    return f"The {finder} found {sum(known)} of {len(known)} ({rate}).{left_out}"


def edits_to_plant(manuscript: Manuscript, findings: Findings, count: int) -> list[Edit]:
    """None where the manuscript has a remark already, which would count as a find."""
    layout = Layout(manuscript)
    edits = choose_edits(Paper("manuscript", manuscript.text), layout.outline, _SEED)
    if manuscript.kind != "latex":
        edits = list({edit.span: edit for edit in (*_quoted_cells(layout), *edits)}.values())
    return [edit for edit in edits if not any(_finds(remark, edit) for remark in findings.remarks)][:count]


def _quoted_cells(layout: Layout) -> Iterator[Edit]:
    """The benchmark's planter knows only LaTeX's tables."""
    written = {number.span.of(layout.text) for number in layout.numbers}
    for table in layout.tables:
        cells = {cell.value: cell for cell in layout.numbers_within(table.span) if cell.is_telling}
        for number in (number for number in layout.prose_numbers if number.value in cells):
            other = _other_number(number.span.of(layout.text), written)
            if other and cites(layout, layout.paragraph_at(number.span.start), table):
                change = f"{number} became {other}, but its table has {number}."
                yield Edit("number_against_table", "", number.span, other, cells[number.value].span, change)


def _finds(remark: Remark, edit: Edit, shift: int = 0) -> bool:
    """It quotes the change, or the passage that contradicts it. The change has moved what follows it by `shift`."""
    witness = Span(*(edge + shift if edge > edit.span.start else edge for edge in edit.witness))
    changed = Span(edit.span.start, max(edit.span.end + shift, edit.span.start + 1))
    return remark.span.overlaps(changed) or remark.span.overlaps(witness)


async def calibrate(
    manuscript: Manuscript, findings: Findings, count: int, setup: Setup | None, advance: Callable[[], None]
) -> Calibration:
    async def try_one(edit: Edit) -> tuple[Trial, list[str]]:
        tried = await _try(manuscript, edit, setup)
        advance()
        return tried

    tried = await asyncio.gather(*map(try_one, edits_to_plant(manuscript, findings, count)))
    unchecked = [gaps for _, gaps in tried if gaps]
    gaps = [f"{len(unchecked)} of the copies went unchecked. {unchecked[0][0]}"] if unchecked else []
    return Calibration(count, [trial for trial, _ in tried], setup is not None, gaps)


async def _try(manuscript: Manuscript, edit: Edit, setup: Setup | None) -> tuple[Trial, list[str]]:
    altered = manuscript.altered(edit.span, edit.replacement)

    def is_find(remark: Remark) -> bool:
        return _finds(remark, edit, len(altered.text) - len(manuscript.text))

    by_rules = any(map(is_find, await asyncio.to_thread(apply_rules, altered)))
    where, change = manuscript.where(edit.span.start), " ".join(edit.explanation.split())
    if setup is None:
        return Trial(where, change, by_rules), []
    found = await search(altered, setup, is_find)
    return Trial(where, change, by_rules, None if found.gaps else bool(found.by_models)), found.gaps
