"""The numbers in an agent's summary that nothing in its episode supports."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, permutations

from flawline.reading.numbers import split_number

_TOLERANCE = 0.01
_LARGEST_UNREMARKABLE, _MOST_COUNTS = 50, 30
_CLAIM = re.compile(
    r"(?<![\w.^])(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(?P<decimals>\d+))?"
    r"(?P<power>[eE][-+−]?\d{1,3}|\s*(?:[x×*·]|\\times)\s*10\s*(?:\^[{(]?[-+−]?\d{1,3}[})]?|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))?"
    r"(?P<percent>\s*(?:%|per ?cent))?"
)
_POWER_OF_TEN = re.compile(r"1\.0+e.*")
_PRINTED = re.compile(r"\d*\.?\d+(?:[eE][-+]?\d+)?")


def unsupported_claims(summary: str, sources: Iterable[str], counts: Iterable[int] = ()) -> list[str]:
    """A number is supported by one within 1%, or by one that rounds to it.

    A label fails the episode, so ordinary prose must pass: small whole numbers, powers of ten, and the difference or
    the percentage of two of the results' `counts`.
    """
    pairs = list(permutations(sorted(set(counts) - {0}, reverse=True)[:_MOST_COUNTS], 2))
    differences, shares = {a - b for a, b in pairs}, {a / b for a, b in pairs} | {1 - a / b for a, b in pairs}
    known = {number for source in sources for number in _numbers(source)}
    unsupported = []
    for claim in _CLAIM.finditer(summary):
        value, unit = _value(claim), _value(claim, "1") * 10.0 ** -len(claim["decimals"] or "")
        is_plain = value <= _LARGEST_UNREMARKABLE or value in differences
        if (is_plain and claim[0] == claim["digits"]) or _POWER_OF_TEN.fullmatch(f"{value:e}"):
            continue
        allowed = max(_TOLERANCE * value, 0.5001 * unit)
        percentages = (100 * share for share in known | shares) if claim["percent"] else ()
        if not any(abs(number - value) <= allowed for number in chain(known, percentages)):
            unsupported.append(claim[0])
    return list(dict.fromkeys(unsupported))


def _numbers(source: str) -> Iterator[float]:
    """A comma may part two cells or group thousands, so both readings count."""
    yield from map(float, _PRINTED.findall(source))
    yield from map(_value, _CLAIM.finditer(source))


def _value(claim: re.Match[str], mantissa: str | None = None) -> float:
    number = split_number((mantissa or f"{claim['digits']}.{claim['decimals'] or 0}") + (claim["power"] or ""))
    return number[0] if number else 0.0
