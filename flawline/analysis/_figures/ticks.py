"""The labelled ticks of a figure's axes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from flawline.analysis._figures.panels import Point, Tick
from flawline.analysis._figures.shapes import Placement, attribute, outline_of, tag_of

_MOST_TICKS = 100
_LONGEST_LABEL = 60
_DRESSING = re.compile(r"\\mathdefault|[${}\s,]|GeV|rad")
_DECIMAL = r"\d+\.?\d*|\.\d+"
_PLAIN = re.compile(rf"[-+]?(?:{_DECIMAL})(?:e[-+]?\d\d?)?")
_POWER = re.compile(rf"(?:({_DECIMAL})(?:\\times|×))?10\^([-+]?\d\d?)")
_OF_PI = re.compile(rf"(-?)({_DECIMAL})?π(?:/([1-9]\d*))?")
_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
_PI = 3.141592653589793


def ticks_of(axes: Element, direction: str) -> tuple[Tick, ...]:
    """Of matplotlib's axes, along `x` or `y`."""
    ticks = []
    for tick in (tick for axis in axes for tick in axis if tick.get("id", "").startswith(f"{direction}tick_")):
        value, place = value_of(_label(tick)), _place(tick)
        if value is not None and place is not None:
            ticks.append((place["xy".index(direction)], value))
    return tuple(sorted(ticks[:_MOST_TICKS]))


def ticks_among(texts: Sequence[tuple[Point, str]], direction: str) -> tuple[Tick, ...]:
    """Of a figure that does not mark its ticks: the longest row, or column, of numbers."""
    along = "xy".index(direction)
    rows = defaultdict(list)
    for place, text in texts:
        value = value_of(text)
        if value is not None:
            rows[round(place[1 - along])].append((place[along], value))
    return tuple(sorted(max(rows.values(), key=len, default=[])[:_MOST_TICKS]))


def value_of(label: str) -> float | None:
    if len(label) > _LONGEST_LABEL:
        return None
    label = _DRESSING.sub("", _FRACTION.sub(r"\1/\2", label)).replace("−", "-").replace(r"\pi", "π").replace("pi", "π")
    if _PLAIN.fullmatch(label):
        return float(label)
    if power := _POWER.fullmatch(label):
        return float(f"{power[1] or 1}e{power[2]}")
    if angle := _OF_PI.fullmatch(label):
        return float(f"{angle[1]}{angle[2] or 1}") * _PI / float(angle[3] or 1)
    return None


def _label(tick: Element) -> str:
    """The comment comes first, and has the source of a formula whose letters are set one by one."""
    for element in tick.iter():
        if tag_of(element) == "comment":
            return element.text or ""
        if tag_of(element) == "text":
            return "".join(element.itertext())
    return ""


def _place(tick: Element) -> Point | None:
    """That of its mark, or else of its grid line, or else of its label."""
    lines = [element for part in tick if not part.get("id", "").startswith("text_") for element in part.iter()]
    for element in lines:
        if tag_of(element) == "use":
            return attribute(element, "x"), attribute(element, "y")
    for element in lines:
        if outline := outline_of(element):
            return outline[0]
    for element in tick.iter():
        if tag_of(element) == "text" and "x" in element.attrib:
            return attribute(element, "x"), attribute(element, "y") - 3.8
        if "transform" in element.attrib:
            return _middle_of_label(element, len(_label(tick).strip()))
    return None


def _middle_of_label(label: Element, letters: int) -> Point:
    """In matplotlib's own font a digit is 64 units wide and 76 high."""
    return Placement().within(label).of((31.8 * letters, 38))
