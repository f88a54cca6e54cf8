"""Numbers as they are written, which says how precise they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from flawline.papers.latex.outline import Span

_THOUSANDS = r"(?:,|\{,\}|\\,|\u202f|\u2009)"
DIGITS = rf"(?:[1-9]\d{{0,2}}(?:{_THOUSANDS}\d{{3}}){{1,5}}|\d{{1,18}})(?:\.\d{{1,18}})?"
_NUMBER = re.compile(rf"(?<![\w.\\/:^#])(?<!\d,)(?<![A-Za-z]-)(?<![\^_]\{{){DIGITS}(?![\w/]|[.,]\d|\{{,)", re.ASCII)
_MINUS = re.compile(r"(?<![\d-])(?:[-−]|\$-\$)\Z")
_ROUND_OR_YEAR = re.compile(r"\d*00|(?:19|20)\d\d")
_TELLING_DIGITS = 3


def value_of(written: str) -> Decimal:
    return Decimal(re.sub(r"[^\d.]", "", written))


def half_unit(value: Decimal) -> Decimal:
    """How far rounding may have moved it."""
    return Decimal(5).scaleb(int(value.as_tuple().exponent) - 1)


@dataclass(frozen=True)
class Number:
    """`value` has no sign, and keeps its trailing zeros."""

    span: Span
    value: Decimal
    is_negative: bool = False

    def __str__(self) -> str:
        return self._digits

    @cached_property
    def _digits(self) -> str:
        return f"{self.value:f}"

    @property
    def signed(self) -> Decimal:
        return -self.value if self.is_negative else self.value

    @cached_property
    def decimals(self) -> int:
        return -int(self.value.as_tuple().exponent)

    @property
    def significant_digits(self) -> int:
        return len(self.value.as_tuple().digits)

    @property
    def is_telling(self) -> bool:
        """Long enough to be a measurement. A round number or a year may stand anywhere."""
        return self.significant_digits >= _TELLING_DIGITS and not _ROUND_OR_YEAR.fullmatch(str(self))

    def may_be(self, exact: Decimal) -> bool:
        """Whether it is that value, rounded or cut off."""
        slack = half_unit(self.value)
        return -slack <= exact - self.value < 2 * slack

    def is_slip_of(self, other: "Number") -> bool:
        """One digit is another, or two neighbours have changed places."""
        own, theirs = self._digits, other._digits
        if len(own) != len(theirs) or self.decimals != other.decimals:
            return False
        places = [place for place in range(len(own)) if own[place] != theirs[place]]
        if len(places) == 2:
            first, last = places
            return last - first == 1 and (own[first], own[last]) == (theirs[last], theirs[first])
        return len(places) == 1


def numbers_in(text: str, span: Span) -> Iterator[Number]:
    for match in _NUMBER.finditer(text, *span):
        is_negative = _MINUS.search(text, max(match.start() - 3, span.start), match.start()) is not None
        yield Number(Span(*match.span()), value_of(match[0]), is_negative)
