"""Splits of generated problems. Each problem has a random stream of its own, named by its split and its id."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random
from typing import Any

from flawline.errors import RefusedInput
from flawline.mechanics.families import TIER_2
from flawline.mechanics.family import Answers, Family, Inputs, significant
from flawline.mechanics.gates import Accepted, draw_pair, draw_problem
from flawline.records import Dataset, Item
from flawline.twins.problems import Flaw, Key, Problem, Quantity, Tolerance, make_item

GENERATOR_VERSION = "1"
MAX_SIZE = 20_000
# Fewer digits than the solvers are good for, so that a split's hash does not depend on the machine.
_KEY_DIGITS = 6
_OTHER_DIGITS = 4

Slot = tuple[Family[Any], bool]
"""A family, and whether a pair of twins is drawn from it rather than one problem."""


def _make_up(solve: int, pairs: int) -> list[Slot]:
    """So many problems and pairs of each family, mixed so that any prefix has some of each."""
    kinds = sorted([(n / pairs, True) for n in range(pairs)] + [((n + 0.5) / solve, False) for n in range(solve)])
    return [
        (family, kinds[(turn + index % 2) % len(kinds)][1])
        for turn in range(len(kinds))
        for index, family in enumerate(TIER_2)
    ]


_EVAL = _make_up(solve=5, pairs=6)
_BUILTIN = {"smoke": _make_up(1, 1)[: len(TIER_2)], "tune": _make_up(2, 2), "eval": _EVAL}


def builtin_split(split: str) -> Dataset:
    return Dataset(_generate(split, _BUILTIN[split]), "built in", generator_version=GENERATOR_VERSION)


def seeded_split(seed: int, size: int | None) -> Dataset:
    if size is not None and not 1 <= size <= MAX_SIZE:
        raise RefusedInput(f"--size must lie between 1 and {MAX_SIZE:,}, but is {size}.")
    slots = _EVAL if size is None else list(_slots_for(size))
    return Dataset(_generate(f"s{seed}", slots), "generated", seed, GENERATOR_VERSION)


def _slots_for(size: int) -> Iterator[Slot]:
    """The make-up of `eval`, over and over. Where one item is left, it is not a pair."""
    for family, is_pair in cycle(_EVAL):
        if size == 0:
            return
        is_pair = is_pair and size > 1
        size -= 1 + is_pair
        yield family, is_pair


def _generate(tag: str, slots: Sequence[Slot]) -> list[Item]:
    items: list[Item] = []
    drawn: Counter[Slot] = Counter()
    for family, is_pair in slots:
        drawn[family, is_pair] += 1
        name = f"{family.name}-{tag}-{'pair' if is_pair else 'solve'}{drawn[family, is_pair]:02d}"
        if is_pair:
            items += _pair(family, name)
        else:
            accepted = draw_problem(family, Random(name))
            items.append(make_item(name, _problem(family, accepted.given), _key(family, accepted)))
    return items


def _pair(family: Family[Any], name: str) -> list[Item]:
    pair = draw_pair(family, Random(name))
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
