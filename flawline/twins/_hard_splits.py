"""Splits of Tier 3 problems. Each pair has a random stream of its own, named after its split."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from flawline.errors import RefusedInput
from flawline.mechanics._hard.families import TIER_3
from flawline.mechanics._hard.family import HardFamily, Report
from flawline.mechanics._hard.pairs import Pair, Valid, draw_contradicted, draw_incomplete, draw_valid
from flawline.mechanics._hard.statements import statement
from flawline.mechanics.family import significant
from flawline.records import Dataset, Item
from flawline.twins.generating import MAX_SIZE
from flawline.twins.problems import Answers, Flaw, Key, Problem, Quantity, Tolerance, link_twins, make_item

GENERATOR_VERSION = "hard-2"
PAIRS_PER_FAMILY = 6
"""In `hard`. One of every so many pairs lacks a datum."""
_SIZE = 2 * PAIRS_PER_FAMILY * len(TIER_3)
_KEY_DIGITS = 5
_OTHER_DIGITS = 4
_CONTRADICTION_WORDS = ("record", "reading", "gauge", "measure", "observ", "reported")
_OMISSION_WORDS = ("not given", "missing", "not stated", "not specified", "unspecified", "never given", "omit")


def builtin_hard_split() -> Dataset:
    return Dataset(hard_items("hard", _SIZE), "built in", generator_version=GENERATOR_VERSION)


def seeded_hard_split(seed: int, size: int | None, families: Sequence[str] = ()) -> Dataset:
    if size is not None and not 1 <= size <= MAX_SIZE:
        raise RefusedInput(f"--size must lie between 1 and {MAX_SIZE:,}, but is {size}.")
    usual_size = 2 * PAIRS_PER_FAMILY * len(families or TIER_3)
    source = f"generated, of {', '.join(families)}" if families else "generated"
    return Dataset(hard_items(f"s{seed}", size or usual_size, families), source, seed, GENERATOR_VERSION)


def hard_items(tag: str, size: int, families: Sequence[str] = ()) -> list[Item]:
    return link_twins(list(_items(tag, size, [TIER_3[name] for name in families or TIER_3])))


def _items(tag: str, size: int, families: Sequence[HardFamily]) -> Iterator[Item]:
    """The families take turns, and so do their pairs that lack a datum. Where one item is left, it is not a pair."""
    for index in range((size + 1) // 2):
        turn, place = divmod(index, len(families))
        family = families[place]
        if 2 * index + 1 == size:
            name = f"{family.name}-{tag}-solve01"
            valid = draw_valid(family, _stream(name))
            yield make_item(name, _problem(family, valid.report), _valid_key(family, valid))
            return
        name = f"{family.name}-{tag}-pair{turn + 1:02d}"
        lacks_datum = (turn + place + 1) % PAIRS_PER_FAMILY == 0
        pair = (draw_incomplete if lacks_datum else draw_contradicted)(family, _stream(name))
        yield from pair_items(family, name, pair)


def _stream(name: str) -> Random:
    return Random(f"{GENERATOR_VERSION} {name}")


def pair_items(family: HardFamily, name: str, pair: Pair) -> list[Item]:
    valid_key, is_incomplete = _valid_key(family, pair.valid), pair.flawed.omitted is not None
    flaw = Flaw(
        description=pair.description,
        defect_type="missing_data" if is_incomplete else "contradictory_data",
        synonyms=_OMISSION_WORDS if is_incomplete else _CONTRADICTION_WORDS,
        changed=pair.changed,
        certificate={name: significant(value, _OTHER_DIGITS) for name, value in pair.certificate.items()},
        # Whoever sets the false reading aside finds the valid twin's answers.
        repaired=() if is_incomplete else (valid_key.answers,),
    )
    flawed_key = Key(flaw=flaw, tolerances=valid_key.tolerances, family=family.name, params=pair.flawed.params)
    return [
        make_item(f"{name}-valid", _problem(family, pair.valid.report), valid_key, name),
        make_item(f"{name}-flawed", _problem(family, pair.flawed), flawed_key, name),
    ]


def _problem(family: HardFamily, report: Report) -> Problem:
    quantities = tuple(Quantity(name=asked.name, unit=asked.unit) for asked in family.quantities)
    return Problem(statement=statement(family, report), quantities=quantities)


def _valid_key(family: HardFamily, valid: Valid) -> Key:
    def answers(response: Mapping[str, float], digits: int) -> Answers:
        return {asked.name: significant(response[asked.name], digits) + 0.0 for asked in family.quantities}

    return Key(
        answers=answers(valid.problem.response, _KEY_DIGITS),
        tolerances={name: Tolerance(relative=share) for name, share in valid.sensitivity.tolerances.items()},
        shortcuts={name: answers(response, _OTHER_DIGITS) for name, response in valid.problem.shortcuts.items()},
        family=family.name,
        params=valid.report.params,
    )
