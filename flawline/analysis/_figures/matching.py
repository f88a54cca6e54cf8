"""Whether a panel shows a histogram, a curve or some values.

Heights need only rise in step with the data, on a linear or a logarithmic axis, so any normalisation passes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from flawline.analysis._figures.panels import Panel, Tick
from flawline.analysis._figures.profiles import LEAST_POINTS, Profile, profiles_of
from flawline.analysis._figures.scales import Scale, misfit, scales_of

_MOST_MISFIT, _MOST_MISFIT_OF_FEW, _FEW = 0.06, 0.02, 7
"""A few marks can match by chance, so they must match more closely."""
_LEAST_SHOWN = 0.4
_SHIFTS = (0, 0.5, -0.5, 1, -1)
"""In bins. Counts are often drawn at a bin's edge, or as steps that end at its middle."""
_TIE = 1e-3
"""In bins. A value on an edge belongs to the bin above it, and the page gives edges to a few digits only."""
_OFFSETS = (*(shift - _TIE for shift in _SHIFTS), 0)
"""Also with no allowance, since in a small sample one value just under an edge changes the shape."""
_MOST_FIT_DISTANCE = 0.15
_NEAR = 1.0
"""On the page, in points."""
_MOST_PROFILES = 24


@dataclass(frozen=True)
class Histogram:
    """Of `values`, which are sorted, in any bins. `below` is the count under each of them, and then the total."""

    values: Any
    below: Any
    has_fit: bool = False

    @classmethod
    def of(cls, values: Any, weights: Any = None, has_fit: bool = False) -> "Histogram":
        values = np.asarray(values, dtype=float)
        weights = np.ones(len(values)) if weights is None else np.asarray(weights, dtype=float)
        order = np.argsort(values)
        return cls(values[order], np.concatenate([[0], np.cumsum(weights[order])]), has_fit)

    def is_shown_by(self, panel: Panel) -> bool:
        profiles = _longest_profiles(panel)
        data = [each for each in profiles if any(self._matches(each, scale) for scale in scales_of(panel.x_ticks))]
        if not self.has_fit:
            return bool(data)
        others = [each for each in profiles if not any(each is match for match in data)]
        return any(_runs_through(other, match) for match in data for other in others)

    def _matches(self, profile: Profile, scale: Scale) -> bool:
        left, right = np.sort([scale.values(profile.left), scale.values(profile.right)], axis=0)
        width = right - left
        for offset in _OFFSETS:
            low, high = (np.searchsorted(self.values, edge + offset * width) for edge in (left, right))
            counts = self.below[high] - self.below[low]
            if counts.sum() >= _LEAST_SHOWN * self.below[-1]:
                is_sizeable = counts >= 2  # A symmetric logarithmic axis is linear below that.
                if any(_rises_with(each, profile.y, is_sizeable) for each in (counts, counts / width)):
                    return True
        return False


@dataclass(frozen=True)
class Curve:
    """`y` against `x`, which rises."""

    x: Any
    y: Any

    def is_shown_by(self, panel: Panel) -> bool:
        for profile in _longest_profiles(panel):
            for scale in scales_of(panel.x_ticks):
                places = scale.positions(self.x)
                is_shown = (places >= profile.middle[0] - _NEAR) & (places <= profile.middle[-1] + _NEAR)
                heights = np.interp(places[is_shown], profile.middle, profile.y)
                if is_shown.mean() > 0.6 and _rises_with(self.y[is_shown], heights, self.y[is_shown] > 0):
                    return True
        return False


@dataclass(frozen=True)
class Levels:
    """Values by category: upright or sideways, in any order. A zero need not be drawn."""

    values: Any

    def is_shown_by(self, panel: Panel) -> bool:
        points = np.array([point for series in panel.series for point in series.points]).reshape(-1, 2)
        # A field of marks has one near any value.
        if not 0 < len(np.unique(points, axis=0)) <= 30 * len(self.values):
            return False
        wanted = self.values[self.values != 0]
        sides = ((points[:, 0], panel.x_ticks), (points[:, 1], panel.y_ticks))
        if any(_are_marked(wanted, positions, ticks) for positions, ticks in sides):
            return True
        # Bars that are labelled with their values may have no scale.
        return len(wanted) > _FEW and any(
            len(lengths) == len(wanted) and misfit(np.sort(wanted), np.sort(lengths)) < _MOST_MISFIT_OF_FEW
            for lengths in _bar_lengths(panel)
        )


def _longest_profiles(panel: Panel) -> list[Profile]:
    distinct = {(each.left.tobytes(), each.y.tobytes()): each for each in profiles_of(panel)}
    return sorted(distinct.values(), key=lambda each: -len(each.y))[:_MOST_PROFILES]


def _rises_with(values: Any, y: Any, is_on_logarithm: Any) -> bool:
    for along, heights in ((values, -y), (np.log(values[is_on_logarithm]), -y[is_on_logarithm])):
        allowed = _MOST_MISFIT if len(along) > _FEW else _MOST_MISFIT_OF_FEW
        if len(along) >= LEAST_POINTS and misfit(along, heights) < allowed:
            return True
    return False


def _runs_through(curve: Profile, data: Profile) -> bool:
    """Near the data, and on both sides of them, as the ends of error bars are not."""
    spanned = data.where((data.middle >= curve.left[0]) & (data.middle <= curve.right[-1]))
    if len(spanned.y) < _LEAST_SHOWN * len(data.y):
        return False
    apart = np.interp(spanned.middle, curve.middle, curve.y) - spanned.y
    is_near = np.median(np.abs(apart)) < _MOST_FIT_DISTANCE * np.ptp(data.y)
    is_smoother = np.abs(np.diff(apart + spanned.y, 2)).sum() < 0.9 * np.abs(np.diff(spanned.y, 2)).sum()
    return bool(is_near and is_smoother and 0.1 < (apart > 0).mean() < 0.9)


def _are_marked(values: Any, positions: Any, ticks: tuple[Tick, ...]) -> bool:
    scales = scales_of(ticks)
    for scale in scales:
        places = scale.positions(values)
        is_marked = np.abs(places[:, None] - positions).min(axis=1) <= _NEAR
        # The smallest values may lie under the end of a logarithmic axis.
        is_cut_off = scale.is_logarithmic & (values < min(value for _, value in ticks)) & (values < values.max() / 50)
        if (is_marked | is_cut_off).all():
            return True
    return not scales and len(ticks) > 2 and _are_between_ticks(values, positions, ticks)


def _are_between_ticks(values: Any, positions: Any, ticks: tuple[Tick, ...]) -> bool:
    """On an axis that is neither linear nor logarithmic, a mark can only be placed between two ticks."""
    places, labels = np.array(sorted(ticks, key=lambda tick: tick[1])).T
    direction = np.sign(places[-1] - places[0])
    lowest, highest = (np.searchsorted(direction * places, direction * positions + near) for near in (-_NEAR, _NEAR))
    return bool(np.isin(np.searchsorted(labels, values), np.concatenate([lowest, highest])).all())


def _bar_lengths(panel: Panel) -> Iterator[Any]:
    corners = [point for series in panel.series if series.kind == "bars" for point in series.points]
    left, top, right, bottom = np.array(corners).reshape(-1, 4).T
    yield from (right - left, bottom - top)
