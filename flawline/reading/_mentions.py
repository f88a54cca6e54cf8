"""The numbers that a sentence mentions, each read as the reader of values reads one that stands alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from flawline.reading._arithmetic import split_formula
from flawline.reading._values import _SCALE, _SCALES
from flawline.reading.numbers import split_number

_START = re.compile(
    r"(?<![\w.^_{])(?:(?<![)%])-[€£]?)?(?:\d|\.\d|\\frac|\\?sqrt|[√π]|pi\b|e\^|\\?ln\b|\((?=[^()]*[-+][^()]*\)\s*[/*×]))"
)
_GOES_ON = re.compile(r"[-+*/^×·({√π\\]|x\s*\d|\d+/\d|pi\b|sqrt|e\^|ln\b")
_PERCENT = re.compile(r"%|per ?cent\b")
_LONGEST = 200


@dataclass(frozen=True)
class Mention:
    """`scale` is that of a word such as "million", which `value` includes."""

    value: float
    written: str
    start: int
    end: int
    is_percentage: bool = False
    scale: float = 1.0


def mentions(plain: str) -> Iterator[Mention]:
    """In a text without markup. A formula of numbers, such as `3/8` or `2\\sqrt{3}`, is one mention."""
    position = 0
    while start := _START.search(plain, position):
        window = plain[start.start() : start.start() + _LONGEST].rstrip()
        found = split_number(window)
        if found is None or _GOES_ON.match(found[1]):
            found = _formula(window) or found
        if found is None:
            position = start.end()
            continue
        value, rest = found
        scale, percent = _SCALE.match(rest), _PERCENT.match(rest)
        suffix = scale or percent
        written = window[: len(window) - len(rest) + (suffix.end() if suffix else 0)].rstrip().removesuffix(".")
        factor = _SCALES[scale[1].lower()] if scale else 1.0
        position = start.start() + len(written)
        yield Mention(value * factor, written, start.start(), position, bool(percent), factor)


def _formula(text: str) -> tuple[float, str] | None:
    """A bracket after a space opens a remark, as in `18 (9 × 2)`, and is no factor."""
    remark = re.search(r"(?<=[\d}π)]) \(", text)
    formula = split_formula(text[: remark.start()] if remark else text)
    if formula is None:
        return None
    return formula[0], (formula[1] + text[remark.start() :] if remark else formula[1]).strip()
