"""The ways in which a panel's marks can be read as heights along the x axis."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from flawline.analysis._figures.panels import Panel, Series

LEAST_POINTS = 4
_EDGE = 0.01


class Profile(NamedTuple):
    """Bins from left to right, on the page. A point stands for a bin that reaches halfway to its neighbours."""

    left: Any
    right: Any
    y: Any

    @property
    def middle(self) -> Any:
        return (self.left + self.right) / 2

    def where(self, is_kept: Any) -> "Profile":
        return Profile(self.left[is_kept], self.right[is_kept], self.y[is_kept])


def profiles_of(panel: Panel) -> list[Profile]:
    found = [profile for series in panel.series for profile in _readings(series)]
    bars = [point for series in panel.series if series.kind == "bars" for point in series.points]
    found += _bars_by_width(np.array(bars).reshape(-1, 4))
    visible = (_visible(profile, panel) for profile in found)
    return [profile.where(np.argsort(profile.left)) for profile in visible if len(profile.y) >= LEAST_POINTS]


def _readings(series: Series) -> Iterator[Profile]:
    if len(series.points) < LEAST_POINTS:
        return
    points = np.array(series.points)
    if series.kind == "bars":
        yield from _bars(points.reshape(-1, 4))
    elif series.kind == "strokes":
        # Error bars are centred on their value, and stems end at it.
        ends = points.reshape(-1, 2, 2)
        for strokes in (ends[ends[:, 0, 0] == ends[:, 1, 0]], ends[ends[:, 0, 0] != ends[:, 1, 0]]):
            middles = strokes.mean(axis=1)
            yield from _points(middles[:, 0], middles[:, 1])
            yield from _points(middles[:, 0], strokes[:, :, 1].min(axis=1))
    else:
        yield from _points(points[:, 0], points[:, 1])
        if series.kind == "line":
            yield from _steps(points)


def _points(x: Any, y: Any) -> Iterator[Profile]:
    """Of several at one place the highest counts, which is the outline of a filled or stacked shape."""
    order = np.lexsort((y, x))
    x, first = np.unique(x[order], return_index=True)
    if len(x) >= LEAST_POINTS:
        # Empty bins are often left out, so that the gaps are multiples of the width.
        gaps = np.diff(x)
        half = np.median(gaps[gaps < 1.5 * np.quantile(gaps, 0.2)]) / 2
        yield Profile(x - half, x + half, y[order][first])


def _bars(boxes: Any) -> Iterator[Profile]:
    left, top, right, _ = boxes.T
    yield Profile(left, right, top)
    yield from _points(np.round((left + right) / 2, 2), top)


def _bars_by_width(boxes: Any) -> list[Profile]:
    """One histogram may have bars of several colours."""
    by_width = defaultdict(list)
    for box in boxes:
        by_width[round(box[2] - box[0])].append(box)
    commonest = sorted(by_width.values(), key=len)[-3:]
    return [profile for group in (*commonest, boxes) for profile in _bars(np.array(group))]


def _steps(points: Any) -> Iterator[Profile]:
    """The level stretches of a line. A filled one goes out along its top and back along its base, or the reverse."""
    start, end = points[:-1], points[1:]
    for direction in (1, -1):
        is_level = (start[:, 1] == end[:, 1]) & (direction * (end[:, 0] - start[:, 0]) > 0)
        if is_level.sum() >= LEAST_POINTS:
            left, right = np.sort([start[is_level, 0], end[is_level, 0]], axis=0)
            steps = Profile(left, right, start[is_level, 1])
            yield steps
            # Steps about the bins' middles begin and end with half a bin.
            yield steps.where(np.isclose(right - left, np.median(right - left), rtol=0.02))


def _visible(profile: Profile, panel: Panel) -> Profile:
    if panel.frame is None:
        return profile
    left, top, right, bottom = panel.frame
    is_across = (profile.middle >= left - _EDGE) & (profile.middle <= right + _EDGE)
    return profile.where(is_across & (profile.y >= top - _EDGE) & (profile.y <= bottom + _EDGE))
