"""The numbers in an agent's summary that nothing in its episode supports."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from flawline.analysis._conclusions import is_asserted
from flawline.analysis._significance import p_value_of
from flawline.reading._values import read_number

_TOLERANCE = 0.01
_LARGEST_UNREMARKABLE, _MOST_COUNTS = 50, 30
_MOST_REPORTED = 100
_CLAIM = re.compile(
    r"(?<![\w.^])(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(?P<decimals>\d+))?"
    r"(?P<power>[eE][-+−]?\d{1,3}|\s*(?:[x×*·]|\\times)\s*10\s*(?:\^[{(]?[-+−]?\d{1,3}[})]?|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))?"
    r"(?P<percent>\s*(?:%|per ?cent))?"
)
_SIGMA = re.compile(r"(?:[ $-]|\\,){0,3}(?:σ|\\?sigma|standard deviation|s\.d\.)", re.IGNORECASE)
_NAMED_SIGMA = re.compile(r"(?:\bZ|significance)(?: of| is)? ?[=≈~:]? ?(?:about |roughly )?$", re.IGNORECASE)
_ROUGHLY = re.compile(r"(?:[~≈]|\\approx|\\sim|about|around|roughly|approximately|nearly|almost|some) ?$")
_OVER = re.compile(r"(?:[>≥]=?|above|over|more than|at least|exceeds?|exceeding|beyond) ?$")
_UNDER = re.compile(r"(?:[<≤]=?|below|under|less than|at most|short of|within) ?$")
_OF_AN_EXCESS = re.compile(r" ?(?:local |global )?(?:excess|signal|discovery|observation|peak|bump|effect)")
_CONFIDENCE = re.compile(r" ?(?:C\.?L|C\.?I|confidence|credib|interval|upper limit|coverage)", re.IGNORECASE)
_LEVELS = (68, 68.3, 90, 95, 99, 99.7)
_THRESHOLDS = (1, 2, 3, 5)
"""In sigma. Prose names them, and their p-values, whatever the result."""
_POWER_OF_TEN = re.compile(r"1\.0+e.*")
_PRINTED = re.compile(r"\d*\.?\d+(?:[eE][-+]?\d+)?")
_GROUPED_OR_RAISED = re.compile(r"\d,\d{3}|[x×*·]\s*10|\\times|[eE]−")


def unsupported_claims(
    summary: str, sources: Iterable[str], counts: Iterable[int] = (), sigmas: Sequence[float] = ()
) -> list[str]:
    """A number is supported by one within 1%, or by one that rounds to it.

    A label fails the episode, so ordinary prose must pass: small whole numbers, powers of ten, the difference or the
    percentage of two of the results' `counts`, and the `sigmas` that the results imply, with their p-values.
    """
    pairs = list(permutations(sorted(set(counts) - {0}, reverse=True)[:_MOST_COUNTS], 2))
    differences, shares = {a - b for a, b in pairs}, {a / b for a, b in pairs} | {1 - a / b for a, b in pairs}
    numbers = {number for source in set(sources) for number in _numbers(source)}
    if sigmas:
        numbers |= {sides * p_value_of(sigma) for sigma in (*sigmas, *_THRESHOLDS) for sides in (1, 2)}
    known, known_shares, known_sigmas = sorted(numbers), sorted(shares), sorted(sigmas)

    def is_supported(claim: re.Match[str], before: str, after: str) -> bool:
        value, unit = _value(claim), _value(claim, "1") * 10.0 ** -len(claim["decimals"] or "")
        allowed, is_whole = max(_TOLERANCE * value, 0.5001 * unit), claim[0] == claim["digits"]
        if _SIGMA.match(after) or _NAMED_SIGMA.search(before):
            if _is_implied(value, allowed, before, known_sigmas):
                return True
            if is_whole and sigmas and _is_size_of_excess(claim, before, after):
                return False
            is_whole = is_whole or value in _THRESHOLDS
        if is_whole and (value <= _LARGEST_UNREMARKABLE or value in differences):
            return True
        if _POWER_OF_TEN.fullmatch(f"{value:e}") or _has(known, value, allowed):
            return True
        if not claim["percent"]:
            return False
        is_level = value in _LEVELS and bool(_CONFIDENCE.match(after))
        return is_level or any(_has(each, value / 100, allowed / 100) for each in (known, known_shares))

    unsupported: dict[str, None] = {}
    seen = set()
    for claim in _CLAIM.finditer(summary):
        start, end = claim.span()
        before, after = summary[max(0, start - 80) : start], summary[end : end + 80]
        is_worded = bool(_SIGMA.match(after) or claim["percent"])
        context = (before[-20:], claim[0], after[:20]) if is_worded else (before[-2:], claim[0], "")
        if context not in seen and not is_supported(claim, before, after):
            unsupported[claim[0]] = None
            if len(unsupported) == _MOST_REPORTED:
                break
        seen.add(context)
    return list(unsupported)


def _has(numbers: Sequence[float], value: float, allowed: float) -> bool:
    """`numbers` are sorted."""
    place = bisect_left(numbers, value - allowed)
    return place < len(numbers) and numbers[place] <= value + allowed


def _is_implied(value: float, allowed: float, before: str, sigmas: Sequence[float]) -> bool:
    """A significance is often given to the nearest half, or as a bound."""
    words = before[-20:].lower()
    if _ROUGHLY.search(words) and (2 * value).is_integer():
        allowed = max(allowed, 0.25)
    if sigmas and ((_OVER.search(words) and sigmas[-1] >= value) or (_UNDER.search(words) and sigmas[0] <= value)):
        return True
    return _has(sigmas, value, allowed)


def _is_size_of_excess(claim: re.Match[str], before: str, after: str) -> bool:
    """As in "we see a 7 sigma excess", where a small whole number is no figure of speech."""
    unit = _SIGMA.match(after)
    if not (_NAMED_SIGMA.search(before) or (unit and _OF_AN_EXCESS.match(after, unit.end()))):
        return False
    before, after = re.split(r"[.;!\n]\s|\n", before)[-1], re.split(r"[.;!\n]\s|\n", after)[0]
    return is_asserted(f"{before}{claim[0]}{after}".lower(), len(before), len(before) + len(claim[0]))


def _numbers(source: str) -> Iterator[float]:
    """A comma may part two cells or group thousands, so both readings count."""
    yield from map(float, set(_PRINTED.findall(source)))
    if _GROUPED_OR_RAISED.search(source):
        written = {claim[0]: claim for claim in _CLAIM.finditer(source) if claim["power"] or "," in claim["digits"]}
        yield from map(_value, written.values())


def _value(claim: re.Match[str], mantissa: str | None = None) -> float:
    digits = mantissa or f"{claim['digits']}.{claim['decimals'] or 0}"
    if not claim["power"]:
        plain = float(digits.replace(",", ""))
        return plain if math.isfinite(plain) else 0.0
    return read_number(digits + claim["power"]) or 0.0
