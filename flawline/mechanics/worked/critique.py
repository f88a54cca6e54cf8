"""A worked solution, and the same with one error implanted and carried through the later steps."""

from dataclasses import dataclass
from random import Random
from typing import Any

from flawline.mechanics.family import Answers, OutOfScope
from flawline.mechanics.gates import SHORTCUT_ERROR, Accepted, Rejected
from flawline.mechanics.worked.family import WorkedFamily
from flawline.mechanics.worked.formulas import evaluate, symbols_in, typeset
from flawline.mechanics.worked.steps import Least, Mistake, Slip, Step, Working

_SWAPPED_DIGITS = Slip("swapped_digits", "arithmetic")
_MAX_GROWTH = 100
"""An answer that is wrong by a larger factor gives the error away unread."""


@dataclass(frozen=True)
class Critique:
    """`step` counts from 1. `answers` are those that the flawed solution arrives at."""

    clean: str
    flawed: str
    step: int
    slip: Slip
    description: str
    answers: Answers


def implant_error(family: WorkedFamily[Any], accepted: Accepted, random: Random) -> Critique:
    """Each category of error that moves some answer by over 10% is equally likely."""
    shown, clean = shown_lines(family), family.working(accepted.given)
    steps = [line for line in shown if isinstance(line, Step)]
    usable: dict[str, list[tuple[Mistake, Working]]] = {}
    for mistake in (Mistake(step, slip) for step in steps for slip in (*step.slips, _SWAPPED_DIGITS)):
        try:
            working = family.working(accepted.given, mistake)
        except OutOfScope:
            continue
        if _is_material(working.answers, accepted):
            usable.setdefault(mistake.slip.category, []).append((mistake, working))
    if not usable:
        raise Rejected("shortcut error")
    mistake, flawed = random.choice(usable[random.choice(sorted(usable))])
    step, slip = mistake.step, mistake.slip
    description = (
        f"{slip.name.replace('_', ' ').capitalize()}: {step.symbol} should be "
        f"{_number(clean.values[step.symbol])}, not {_number(flawed.values[step.symbol])}."
    )
    texts = _write(shown, clean, None), _write(shown, flawed, mistake)
    return Critique(*texts, shown.index(step) + 1, slip, description, family.asked_of(flawed))


def shown_lines(family: WorkedFamily[Any]) -> list[Step | Least]:
    """The steps that lead to what is asked. The test of the premise is left out: it would expose many errors."""
    asked, needed, shown = {quantity.name for quantity in family.quantities}, set[str](), list[Step | Least]()
    for line in reversed(family.lines):
        if isinstance(line, Least):
            formulas = list(line.options.values())
        elif isinstance(line, Step) and (line.answer in asked or line.symbol in needed):
            formulas = [line.formula, *(slip.formula for slip in line.slips if slip.formula)]
        else:
            continue
        needed.update(*map(symbols_in, formulas))
        shown.insert(0, line)
    return shown


def _is_material(answers: Answers, accepted: Accepted) -> bool:
    is_moved = False
    for name, (relative, absolute) in accepted.tolerances.items():
        found, expected = _denoised(float(answers[name])), float(accepted.answers[name])
        if found and not 1 / _MAX_GROWTH < abs(found / expected) < _MAX_GROWTH:
            return False
        is_moved |= abs(found - expected) > max(max(SHORTCUT_ERROR, 2 * relative) * abs(expected), 2 * absolute)
    return is_moved


def _write(lines: list[Step | Least], working: Working, mistake: Mistake | None) -> str:
    written = []
    for number, line in enumerate(lines, 1):
        if isinstance(line, Least):
            options = ", ".join(
                f"{typeset(formula)} = {_number(evaluate(formula, working.values))} ({option})"
                for option, formula in line.options.items()
            )
            result = f"the least of {options} decides, so {working.answers[line.answer]}"
        else:
            formula = typeset((mistake.slip.formula if mistake and mistake.step is line else None) or line.formula)
            value = f"{_number(working.values[line.symbol])} {line.unit}".strip()
            result = (
                f"the least positive root of {formula} = 0 is {line.symbol} = {value}"
                if line.between
                else f"{line.symbol} = {formula} = {value}"
            )
        written.append(f"S{number}. {line.meaning[0].upper()}{line.meaning[1:]}: {result}.")
    return "\n".join(written)


def _number(value: float) -> str:
    return f"{_denoised(value):.5g}"


def _denoised(value: float) -> float:
    """What is left of an exact cancellation is zero, on every machine."""
    return round(value, 9) + 0.0
