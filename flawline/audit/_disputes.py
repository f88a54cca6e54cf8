"""Inputs on which two answers differ. One proves a flaw only if the instruction really settles it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from flawline.audit.bench import Bench
from flawline.audit.records import Run
from flawline.audit.tasks import Quote, Task
from flawline.digests import digest
from flawline.reading.json_blocks import final_block

MOST_CASES = 8
_MAX_SHOWN_CHARS = 1500
_N = r"[$€£]?(-?\d{1,9})(?![\w-]|[.,]\d)"
_BEFORE_A_LIMIT = (
    r"at least|at most|up to|above|below|over|under|exceeds?|exceeding"
    r"|(?:more|less|fewer|greater|older|younger|larger|smaller) than(?: or equal to)?"
)
_AFTER_A_LIMIT = r"(?:or|and) (?:more|less|fewer|older|younger|above|below|over|under|higher|lower|greater)\b(?! than)"
_BOUND = re.compile(
    rf"(?i)(?:\b(?:{_BEFORE_A_LIMIT})\s+|(?<![-=>])[<>≤≥]=?\s*){_N}|(?<![\w.,-]){_N}(?: \w+)? {_AFTER_A_LIMIT}"
)
_RANGE = re.compile(
    r"(?i)(?:\bfrom |\()(\d{1,9})(?: to | through |[-–])(\d{1,9})\b"
    r"|(\d{1,9})(?: to | and |[-–])(\d{1,9}),? \(?inclusive"
)


@dataclass(frozen=True)
class Dispute:
    """On the input `given`, one side gets `held` and the other `opposed`."""

    given: str
    held: str
    opposed: str


@dataclass(frozen=True)
class Settlement:
    """`open` is an allowed input that the instruction leaves undecided. `quote` has the words that decide."""

    side: Literal["held", "opposed", "open"]
    quote: Quote | None = None


@dataclass(frozen=True)
class Survivor:
    """A one-edit mutant that passes, and a dispute in which the reference's result is `held`.

    `settled_by` is what in the instruction settles the dispute, where that can be told with no model.
    """

    edit: str
    graded: Run
    observed: Sequence[Run]
    dispute: Dispute
    settled_by: Quote | None = None


def stated_bounds(task: Task, file: str, statement: str) -> dict[int, Quote]:
    """The limits whose own side the instruction gives, as in "at least 18" or "from 1 to 12"."""
    bounds: dict[int, Quote] = {}
    for line in statement.split("\n"):
        for found in (*_BOUND.finditer(line), *_RANGE.finditer(line)):
            for quote in task.find(file, re.escape(found[0]), most=1):
                bounds = {int(number): quote for number in found.groups() if number} | bounds
    return bounds


async def settle(
    bench: Bench, file: str, statement: str, step: str, disputes: Sequence[Dispute]
) -> list[Settlement | None]:
    """A model's ruling on each, or None where it gives none that counts. It is not told which side is the key's."""
    settlements: list[Settlement | None] = [None] * len(disputes)
    asked = disputes[:MOST_CASES]
    if not (asked and bench.model):
        return settlements
    is_held_first = [digest([each.given, each.held]) < digest([each.given, each.opposed]) for each in asked]
    cases = [_case(number, *each) for number, each in enumerate(zip(asked, is_held_first, strict=True), start=1)]
    block = final_block(await bench.ask("ruling", step, statement=statement, cases="\n\n".join(cases)), ["rulings"])
    rulings = block.value.get("rulings") if block and block.value else None
    for ruling in rulings if isinstance(rulings, list) else []:
        if not isinstance(ruling, dict) or ruling.get("allowed") is not True:
            continue
        if type(ruling.get("case")) is not int or not 1 <= ruling["case"] <= len(asked):
            continue
        place, right = ruling["case"] - 1, ruling.get("right")
        if right == "either":
            settlements[place] = Settlement("open")
        elif right in ("A", "B") and (quote := _quoted(bench.task, file, str(ruling.get("words") or ""))):
            settlements[place] = Settlement("held" if (right == "A") == is_held_first[place] else "opposed", quote)
    return settlements


def _case(number: int, dispute: Dispute, is_held_first: bool) -> str:
    first, second = (dispute.held, dispute.opposed) if is_held_first else (dispute.opposed, dispute.held)
    parts = {"Input": dispute.given, "A": first, "B": second}
    return "\n".join([f"Case {number}", *(f"{name}: {text[:_MAX_SHOWN_CHARS]}" for name, text in parts.items())])


def _quoted(task: Task, file: str, words: str) -> Quote | None:
    """The line on which the words begin, if the instruction really has them."""
    text, parts = task.text(file), words.split()
    found = re.search(r"\s+".join(map(re.escape, parts)), text) if len(parts) >= 2 else None
    if found is None:
        return None
    start = found.start()
    return task.quote(file, text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start) - 1)


async def claim_survivors(
    bench: Bench, file: str, statement: str, survivors: Sequence[Survivor], quotes: Sequence[Quote]
) -> None:
    """Proves the first whose dispute is settled. If none is, the first is a flag."""
    if not survivors:
        return
    chosen = next((each for each in survivors if each.settled_by), survivors[0])
    words, is_reference_wrong = chosen.settled_by, False
    if words is None:
        settlements = await settle(bench, file, statement, "ruling on mutants", [each.dispute for each in survivors])
        for survivor, settlement in zip(survivors, settlements, strict=True):
            if settlement and settlement.quote:
                chosen, words, is_reference_wrong = survivor, settlement.quote, settlement.side == "opposed"
                break
    dispute = chosen.dispute
    summary = (
        f"With {chosen.edit} the reference still passes, though {dispute.given[:300]} then gives "
        f"{dispute.opposed[:200]} and not {dispute.held[:200]}."
    )
    if words is None:
        summary += " Nothing shows that the instruction settles that input."
    else:
        judge = "The instruction" if chosen.settled_by else f"By {bench.model}'s reading, the instruction"
        summary += f" {judge} settles that input{', against the reference' * is_reference_wrong}."
    steps = [(chosen.graded, f"Grade the reference with {chosen.edit}.")]
    steps += [(run, f"See what that input gives ({run.trial.name}).") for run in chosen.observed]
    if words:
        bench.claim("weak_tests", "witness", summary, [words, *quotes], steps, "misscored", "mutant")
    else:
        bench.claim("weak_tests", "survivor", summary, quotes, steps)
