"""Items and their keys, from problems that have passed the gates."""

from typing import Any

from flawline.mechanics.family import Answers, Family, Inputs, significant
from flawline.mechanics.gates import Accepted, AcceptedPair
from flawline.mechanics.worked.critique import Critique
from flawline.records import Item
from flawline.twins.problems import Flaw, ImplantedError, Key, Problem, Quantity, Tolerance, make_item

# Fewer digits than the solvers are good for, so that a split's hash does not depend on the machine.
_KEY_DIGITS = 6
_OTHER_DIGITS = 4


def solve_items(family: Family[Any], name: str, accepted: Accepted) -> list[Item]:
    return [make_item(name, _problem(family, accepted.given), _key(family, accepted))]


def critique_items(family: Family[Any], name: str, accepted: Accepted, critique: Critique) -> list[Item]:
    problem, key = _problem(family, accepted.given), _key(family, accepted)
    error = ImplantedError(
        step=critique.step,
        name=critique.slip.name,
        category=critique.slip.category,
        description=critique.description,
        answers=_rounded(critique.answers, _OTHER_DIGITS),
    )
    clean, flawed = (problem.model_copy(update={"solution": text}) for text in (critique.clean, critique.flawed))
    return [
        make_item(f"{name}-clean", clean, key, name),
        make_item(f"{name}-flawed", flawed, key.model_copy(update={"error": error}), name),
    ]


def pair_items(family: Family[Any], name: str, pair: AcceptedPair) -> list[Item]:
    valid_key, twins = _key(family, pair.valid), pair.twins
    flaw = Flaw(
        description=family.explain_flaw(twins.flawed, pair.certificate),
        defect_type=family.defect_type,
        synonyms=family.flaw_words,
        changed=twins.changed,
        certificate={name: significant(value, _OTHER_DIGITS) for name, value in pair.certificate.items()},
        repaired=tuple(_rounded(answers, _OTHER_DIGITS) for answers in twins.repaired),
        flawed_state=tuple(_rounded(answers, _OTHER_DIGITS) for answers in twins.flawed_state),
    )
    flawed_key = Key(flaw=flaw, tolerances=valid_key.tolerances, family=family.name, params=_params(twins.flawed))
    return [
        make_item(f"{name}-valid", _problem(family, twins.valid), valid_key, name),
        make_item(f"{name}-flawed", _problem(family, twins.flawed), flawed_key, name),
    ]


def _problem(family: Family[Any], given: Inputs) -> Problem:
    quantities = tuple(Quantity(name=a.name, unit=a.unit, choices=a.choices) for a in family.asked(given))
    return Problem(statement=family.statement(given), quantities=quantities)


def _key(family: Family[Any], accepted: Accepted) -> Key:
    return Key(
        answers=_rounded(accepted.answers, _KEY_DIGITS),
        tolerances={
            name: Tolerance(relative=relative, absolute=absolute)
            for name, (relative, absolute) in accepted.tolerances.items()
        },
        shortcuts={name: _rounded(answers, _OTHER_DIGITS) for name, answers in accepted.shortcuts.items()},
        family=family.name,
        params=_params(accepted.given),
    )


def _params(given: Inputs) -> Answers:
    return {name: value for name, value in given if value is not None}


def _rounded(answers: Answers, digits: int) -> Answers:
    # Rounding to decimals first turns numerical noise around zero into zero.
    return {
        name: value if isinstance(value, str) else significant(round(value, 9), digits) + 0.0
        for name, value in answers.items()
    }
