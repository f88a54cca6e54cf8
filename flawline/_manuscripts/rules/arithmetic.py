"""Sums, products, percentages and breakdowns that are worked out in the text, and wrongly."""

import re
from collections.abc import Iterator
from decimal import Decimal
from math import prod

from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.layout import Layout
from flawline._manuscripts.rules.numbers import DIGITS, half_unit, value_of
from flawline.papers.latex.outline import Span

_GAP = r"(?:[\s~$]|\\[,;! ]){0,8}"
_START, _END = r"(?<![\w.,^_/])", r"(?![\w/]|[.,]\d)"
_PERCENT = rf"(?P<percent>{DIGITS}){_GAP}(?:\\?%|per ?cent)"
_NOUN = r"(?:\s+[a-z-]+){0,3}?"
_SHARE = rf"(?P<part>{DIGITS}){_GAP}(?:{_NOUN}\s*\b(?:out\s+of|of)\b(?:\s+the)?|/){_GAP}(?P<whole>{DIGITS}){_END}"
_SHARES = (
    re.compile(rf"{_START}{_SHARE}{_NOUN}{_GAP}(?:\(|,\s+or|=){_GAP}{_PERCENT}{_GAP}[),.;]"),
    re.compile(rf"{_START}{_PERCENT}(?:\s+[a-z-]+){{0,4}}?{_GAP}\({_GAP}{_SHARE}{_NOUN}{_GAP}\)"),
    re.compile(
        rf"{_START}(?P<part>{DIGITS}){_GAP}\({_GAP}{_PERCENT}{_GAP}\)\s+(?:out\s+)?of(?:\s+the)?{_GAP}"
        rf"(?P<whole>{DIGITS}){_END}"
    ),
)
_OPERATOR = r"(?:[-+−×/]|\\times|\\cdot)"
_CALCULATION = re.compile(
    rf"(?:(?<=[$=(\n])|(?<=[a-z]{{2}} )|(?<=[=,:] ))(?P<left>{DIGITS}(?:{_GAP}{_OPERATOR}{_GAP}{DIGITS}){{1,30}})"
    rf"{_GAP}(?P<relation>=|\\approx|≈){_GAP}(?P<result>{DIGITS})(?=\$|[.,;)](?!\d)|\s+(?!mod)[a-z]{{2}})"
)
_OPERAND_BEFORE = re.compile(r"(?:\\[a-z]+|[-+*/^_&]|\b(?:log|ln|exp|sin|cos))\s*\Z")
_MODULAR = re.compile(r"mod\b|modul|binary|finite field|mathbb\{[FZ]\}", re.IGNORECASE)
_ITEM = rf"{DIGITS}(?:\s+[A-Za-z-]+){{1,4}}?"
_BREAKDOWN = re.compile(
    rf"{_START}(?P<total>{DIGITS})\$?(?:\s+[a-z-]+){{0,2}}?\s+[a-z-]+(?:s|people|children)"
    rf"(?:\s*\(|:\s+|,\s+(?:of\s+(?:which|whom)|comprising|namely)\s+)"
    rf"(?P<items>{_ITEM}(?:(?:,\s+and|,|;|\s+and)\s+{_ITEM}){{1,8}})(?:\)|\.(?!\d))"
)
_SPARED_PERCENT_UNITS = 2
_FARTHEST_SHARE = Decimal("0.2")


def wrong_arithmetic(layout: Layout) -> Iterator[Remark]:
    yield from _percentages(layout)
    yield from _breakdowns(layout)
    if layout.manuscript.kind != "pdf":  # There an exponent or a fraction reads as more digits.
        yield from _calculations(layout)


def _percentages(layout: Layout) -> Iterator[Remark]:
    for match in (match for pattern in _SHARES for match in pattern.finditer(layout.shown)):
        part, whole, percent = (value_of(match[name]) for name in ("part", "whole", "percent"))
        if 0 < part <= whole and "." not in match["part"] + match["whole"]:
            exact = 100 * part / whole
            if abs(exact - percent) >= _SPARED_PERCENT_UNITS * half_unit(percent):
                reason = f"{part} of {whole} is {_like(exact, percent)}%, and not {percent}%."
                yield layout.remark("wrong_arithmetic", Span(*match.span("percent")), reason)


def _breakdowns(layout: Layout) -> Iterator[Remark]:
    """Such as "120 patients (70 women and 52 men)". Parts that are far from the whole are of something else."""
    for match in _BREAKDOWN.finditer(layout.shown):
        total, parts = value_of(match["total"]), [value_of(part) for part in re.findall(DIGITS, match["items"])]
        is_counted = "." not in match["total"] + match["items"] and total % 1000 != 0
        if is_counted and max(parts) < total and 0 < abs(sum(parts) - total) <= _FARTHEST_SHARE * total:
            reason = f"The parts add up to {sum(parts)}, and the whole is given as {total}."
            yield layout.remark("wrong_total", Span(match.start(), match.end("items")), reason)


def _calculations(layout: Layout) -> Iterator[Remark]:
    for match in _CALCULATION.finditer(layout.shown):
        start = match.start()
        is_plain = not _OPERAND_BEFORE.search(layout.shown, max(start - 20, 0), start)
        if not is_plain or _MODULAR.search(layout.paragraph_at(start).of(layout.text)):
            continue
        result, worked = value_of(match["result"]), _worked_out(match["left"])
        if worked is None:
            continue
        exact, slack = worked
        if match["relation"] != "=":
            slack += max(half_unit(result.normalize()), abs(exact) / 20)
        if abs(exact - result) >= slack + 2 * half_unit(result):
            reason = f"{' '.join(match['left'].split())} is {_like(exact, result)}, and not {result}."
            yield layout.remark("wrong_arithmetic", Span(*match.span()), reason)


def _worked_out(expression: str) -> tuple[Decimal, Decimal] | None:
    """Its value, and how far the rounding of its decimals may have moved that."""
    exact = slack = Decimal(0)
    for sign, term in re.findall(r"([-+−]?)([^-+−]+)", expression):
        factors = [(divides, value_of(digits)) for divides, digits in re.findall(rf"(/?){_GAP}({DIGITS})", term)]
        if not all(value for _, value in factors):
            return None
        product = Decimal(prod(1 / value if divides else value for divides, value in factors))
        exact += -product if sign in ("-", "−") else product
        slack += product * sum(half_unit(value) / value for _, value in factors if value != int(value))
    return exact, slack


def _like(exact: Decimal, written: Decimal) -> str:
    return f"{exact:.{-int(written.as_tuple().exponent)}f}"
