"""Ordinary inputs, made by recombining those that a task itself uses.

They keep the types, ranges, lengths and orderings that all of the task's inputs share, since these are
the only sign of what it takes for granted.
"""

import itertools
import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

Arguments = tuple[Any, ...]
_PIECE = re.compile(r"\d+|[^\W\d]+|.", re.S)
_HABITS: tuple[Callable[[Any], bool], ...] = (
    lambda value: list(value) == sorted(value),
    lambda value: len(set(value)) == len(value),
    lambda value: len(value) % 2 == 0,
    lambda value: len({len(row) for row in value}) <= 1,
    lambda value: all(len(row) == len(value) for row in value),
    lambda value: all(value.count(opening) == value.count(closing) for opening, closing in ("()", "[]")),
)
_RELATIONS: tuple[Callable[[Any, Any], bool], ...] = (
    lambda a, b: len(a) == len(b),
    lambda a, b: len(a) == b,
    lambda a, b: len(a) >= b,
    lambda a, b: len(a) > b,
    lambda a, b: b in a,
    lambda a, b: a <= b,
)


def varied_inputs(known: Sequence[Arguments], instruction: str, most: int) -> list[Arguments]:
    known = [each for each in known if len(each) == len(known[0]) and len(repr(each)) < 400][:40]
    if not known:
        return []
    numbers = list(dict.fromkeys(re.findall(r"\b\d{1,4}\b", instruction)))[:20]
    columns = list(zip(*known, strict=True))
    made = [
        (*arguments[:place], value, *arguments[place + 1 :])
        for arguments in known
        for place, column in enumerate(columns)
        for value in itertools.islice(_variations(arguments[place], column, numbers), 120)
    ]
    made += [arguments[::-1] for arguments in known if len(set(map(type, arguments))) == 1]
    seen = {repr(each) for each in known}
    fresh = [each for text, each in {repr(each): each for each in made}.items() if text not in seen]
    random.Random(0).shuffle(fresh)
    keeps_habits = _habits_of(known)
    return sorted(itertools.islice(filter(keeps_habits, fresh), most), key=lambda each: len(repr(each)))


def _variations(value: Any, others: Sequence[Any], numbers: Sequence[str]) -> Iterator[Any]:
    alike = [other for other in others if type(other) is type(value)]
    if isinstance(value, dict):
        entries = [entry for other in alike for entry in other.items()]
        yield from (value | {key: inner} for key, inner in entries if key not in value)
    elif isinstance(value, list | tuple):
        yield value[::-1]
        yield from (type(value)([*value[:place], *value[place + 1 :]]) for place in range(len(value)))
        yield from (type(value)([*value, *other[:1]]) for other in alike)
    elif isinstance(value, str):
        yield from _reworded(value, alike, numbers)
    elif type(value) is int:
        yield from (near for near in (value + 1, value - 1) if min(alike) <= near <= max(alike))
    yield from (other for other in alike if not isinstance(other, set))


def _reworded(text: str, others: Sequence[str], numbers: Sequence[str]) -> Iterator[str]:
    """With one number or word replaced by another that the task uses, in the same alphabet."""
    pieces, alphabet = _PIECE.findall(text), set("".join(others))
    words = dict.fromkeys(piece for other in others for piece in _PIECE.findall(other) if piece.isalpha())
    for place, piece in enumerate(pieces):
        pool = [n for n in numbers if len(n) == len(piece)] if piece.isdigit() else [*words][:8] * piece.isalpha()
        yield from ("".join([*pieces[:place], new, *pieces[place + 1 :]]) for new in pool if set(new) <= alphabet)


def _holds(rule: Callable[..., bool], *values: Any) -> bool:
    try:
        return rule(*values)
    except (TypeError, AttributeError):
        return False


def _habits_of(known: Sequence[Arguments]) -> Callable[[Arguments], bool]:
    places = range(len(known[0]))
    candidates: list[tuple[Callable[..., bool], tuple[int, ...]]] = [(r, (p,)) for r in _HABITS for p in places]
    candidates += [(rule, pair) for rule in _RELATIONS for pair in itertools.permutations(places, 2)]
    for place in places:
        if all(hasattr(each[place], "__len__") for each in known):
            lengths = [len(each[place]) for each in known]
            candidates.append((lambda value, seen=lengths: min(seen) <= len(value) <= max(seen), (place,)))

    def keeps(arguments: Arguments, rule: Callable[..., bool], where: tuple[int, ...]) -> bool:
        return _holds(rule, *(arguments[place] for place in where))

    shared = [habit for habit in candidates if all(keeps(arguments, *habit) for arguments in known)]
    return lambda arguments: all(keeps(arguments, *habit) for habit in shared)
