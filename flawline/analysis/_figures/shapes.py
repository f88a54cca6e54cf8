"""The points of SVG's shapes."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from flawline.analysis._figures.panels import Box, Point

MOST_POINTS = 4_000
"""Of one series. The rest are not read."""
_FARTHEST = 1e9
_LONGEST_ATTRIBUTE = 60 * MOST_POINTS
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?")
_COMMAND = re.compile(r"([MLHVCSQTAZ])([^MLHVCSQTAZ]*)", re.IGNORECASE)
_TRANSFORM = re.compile(r"(translate|scale|matrix)\(([^()]*)\)")


class Placement(NamedTuple):
    """A shift and a stretch. Rotations are ignored: figures use them for text alone."""

    x: float = 0.0
    y: float = 0.0
    x_scale: float = 1.0
    y_scale: float = 1.0

    def of(self, point: Point) -> Point:
        x, y = self.x + self.x_scale * point[0], self.y + self.y_scale * point[1]
        return round(_bounded(x), 3), round(_bounded(y), 3)

    def within(self, element: Element) -> "Placement":
        placement = self
        for name, arguments in _TRANSFORM.findall(element.get("transform", "")[:500]):
            values = numbers_in(arguments)
            if name == "translate" and values:
                placement = placement._then(Placement(*values[:2]))
            elif name == "scale" and values:
                placement = placement._then(Placement(0, 0, values[0], values[-1]))
            elif len(values) == 6:
                placement = placement._then(Placement(values[4], values[5], values[0], values[3]))
        return placement

    def _then(self, inner: "Placement") -> "Placement":
        x, y = self.of((inner.x, inner.y))
        return Placement(x, y, _bounded(self.x_scale * inner.x_scale), _bounded(self.y_scale * inner.y_scale))


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "comment"


def numbers_in(text: str) -> list[float]:
    return [_bounded(float(number)) for number in _NUMBER.findall(text[:_LONGEST_ATTRIBUTE])]


def attribute(element: Element, name: str) -> float:
    numbers = numbers_in(element.get(name, "")[:40])
    return numbers[0] if numbers else 0.0


def outline_of(element: Element) -> list[Point]:
    """The corners of a shape. A circle has its centre alone, and what is no shape has none."""
    tag = tag_of(element)
    if tag == "path":
        return _path_points(element.get("d", ""))[:MOST_POINTS]
    if tag in ("polyline", "polygon"):
        numbers = numbers_in(element.get("points", ""))
        return list(zip(numbers[::2], numbers[1::2], strict=False))[:MOST_POINTS]
    if tag == "rect":
        x, y, width, height = (attribute(element, name) for name in ("x", "y", "width", "height"))
        return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
    if tag == "line":
        return [(attribute(element, f"x{end}"), attribute(element, f"y{end}")) for end in "12"]
    if tag in ("circle", "ellipse"):
        return [(attribute(element, "cx"), attribute(element, "cy"))]
    return []


def box_of(points: list[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _path_points(path: str) -> list[Point]:
    """Of a curve, only its end."""
    points: list[Point] = []
    x = y = 0.0
    for command, arguments in _COMMAND.findall(path[:_LONGEST_ATTRIBUTE]):
        numbers, kind = numbers_in(arguments), command.upper()
        if kind in "HV":
            steps = [(number, None) if kind == "H" else (None, number) for number in numbers]
        else:
            numbers = numbers if kind in "ML" else numbers[-2:]
            steps = list(zip(numbers[::2], numbers[1::2], strict=False))  # type: ignore[arg-type]
        is_relative = command.islower()
        for to_x, to_y in steps:
            x = x if to_x is None else to_x + x * is_relative
            y = y if to_y is None else to_y + y * is_relative
            points.append((x, y))
        if len(points) >= MOST_POINTS:
            break
    return points


def _bounded(number: float) -> float:
    return max(-_FARTHEST, min(number, _FARTHEST))
