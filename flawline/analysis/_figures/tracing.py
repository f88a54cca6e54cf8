"""From an SVG to the series that it draws, whichever of matplotlib's functions drew them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from xml.etree.ElementTree import Element

from flawline.analysis._figures.panels import Box, Panel, Point, Series
from flawline.analysis._figures.shapes import MOST_POINTS, Placement, attribute, box_of, outline_of, tag_of
from flawline.analysis._figures.ticks import ticks_among, ticks_of

MOST_PANELS, MOST_SERIES, MOST_SHAPES, MOST_POINTS_IN_ALL = 12, 40, 10_000, 40_000
_NOT_DATA = ("matplotlib.axis", "legend_", "text_", "axes_")
_LARGEST_MARKER = 25
_LINK = "{http://www.w3.org/1999/xlink}href"


@dataclass
class _Tracer:
    """Gathers one figure's series, panel by panel, until the limits are reached."""

    by_id: Mapping[str, Element]
    shapes_left: int = MOST_SHAPES
    points_left: int = MOST_POINTS_IN_ALL
    texts: list[tuple[Point, str]] = field(default_factory=list)
    _outlines: dict[str, list[Point]] = field(default_factory=dict)
    _series: dict[tuple[str, object], list[Point]] = field(default_factory=lambda: defaultdict(list))

    def series_of(self, artists: list[Element], is_matplotlib: bool) -> tuple[Series, ...]:
        self._series.clear()
        for number, artist in enumerate(artists):
            self._visit(artist, Placement(), number if is_matplotlib else None)
        longest = sorted(self._series.items(), key=lambda entry: -len(entry[1]))[:MOST_SERIES]
        return tuple(
            Series.model_validate({"kind": kind, "points": points[:MOST_POINTS]}) for (kind, _), points in longest
        )

    def _visit(self, element: Element, placement: Placement, artist: int | None) -> None:
        tag = tag_of(element)
        is_data = tag not in ("defs", "comment") and not element.get("id", "").startswith(_NOT_DATA)
        if not is_data or self.shapes_left <= 0 or self.points_left <= 0:
            return
        self.shapes_left -= 1
        placement = placement.within(element)
        if tag == "text":
            place = placement.of((attribute(element, "x"), attribute(element, "y")))
            self.texts.append((place, "".join(element.itertext()).strip()))
            return
        outline = self._used(element) if tag == "use" else outline_of(element)
        if outline:
            self.points_left -= len(outline)
            self._add([placement.of(point) for point in outline], element, artist)
        for inner in element:
            self._visit(inner, placement, artist)

    def _used(self, element: Element) -> list[Point]:
        """A marker's place, or the outline of a large shape: `fill_between` defines its own, and uses it once."""
        name = (element.get(_LINK) or element.get("href", "")).removeprefix("#")
        if name not in self._outlines:
            outline = outline_of(self.by_id[name]) if name in self.by_id else []
            self._outlines[name] = outline if outline and not _is_small(outline) else [(0, 0)]
        x, y = attribute(element, "x"), attribute(element, "y")
        return [(x + point[0], y + point[1]) for point in self._outlines[name]]

    def _add(self, outline: list[Point], element: Element, artist: int | None) -> None:
        """matplotlib makes an artist of each bar, so bars are gathered by their looks."""
        left, top, right, bottom = box_of(outline)
        looks = (element.get("style"), element.get("fill"), element.get("stroke"))
        owner = looks if artist is None else artist
        if len(outline) in (4, 5) and all(x in (left, right) and y in (top, bottom) for x, y in outline):
            self._series["bars", looks] += [(left, top), (right, bottom)]
        elif len(outline) == 2:
            self._series["strokes", looks] += outline
        elif _is_small(outline):
            self._series["markers", owner].append((round((left + right) / 2, 3), round((top + bottom) / 2, 3)))
        else:
            self._series["line", id(element)] = outline


def trace_panels(root: Element) -> tuple[Panel, ...]:
    """A figure that is not matplotlib's is taken as one panel."""
    tracer = _Tracer({element.get("id", ""): element for element in root.iter()})
    every_axes = list(islice(_axes_in(root), MOST_PANELS))
    if not every_axes:
        series = tracer.series_of(list(root), is_matplotlib=False)
        return (Panel(series=series, x_ticks=ticks_among(tracer.texts, "x"), y_ticks=ticks_among(tracer.texts, "y")),)
    panels = [
        Panel(
            series=tracer.series_of([artist for artist in axes if not _is_furniture(artist)], is_matplotlib=True),
            x_ticks=ticks_of(axes, "x"),
            y_ticks=ticks_of(axes, "y"),
            frame=_frame(axes, tracer.by_id),
        )
        for axes in every_axes
    ]
    return tuple(_with_shared_ticks(panel, panels) for panel in panels)


def _axes_in(root: Element) -> Iterator[Element]:
    return (element for element in root.iter() if element.get("id", "").startswith("axes_"))


def _is_small(outline: list[Point]) -> bool:
    left, top, right, bottom = box_of(outline)
    return max(right - left, bottom - top) <= _LARGEST_MARKER


def _is_furniture(artist: Element) -> bool:
    """The background and the spines are the patches that are not clipped."""
    return artist.get("id", "").startswith("patch_") and not any("clip-path" in inner.attrib for inner in artist)


def _frame(axes: Element, by_id: Mapping[str, Element]) -> Box | None:
    clip = next((element.attrib["clip-path"] for element in axes.iter() if "clip-path" in element.attrib), "")
    region = by_id.get(clip.removeprefix("url(#").removesuffix(")")) if clip else None
    outline = outline_of(region[0]) if region is not None and len(region) else []
    return box_of(outline) if outline else None


def _with_shared_ticks(panel: Panel, panels: list[Panel]) -> Panel:
    """Of panels that share an axis, only one has its labels."""
    frame = panel.frame
    for other in panels:
        if frame and other.frame:
            if not panel.x_ticks and frame[::2] == other.frame[::2]:
                panel = panel.model_copy(update={"x_ticks": other.x_ticks})
            if not panel.y_ticks and frame[1::2] == other.frame[1::2]:
                panel = panel.model_copy(update={"y_ticks": other.y_ticks})
    return panel
