"""Between positions on the page and the values on an axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from flawline.analysis._figures.panels import Tick

_STRAIGHT = 0.01


@dataclass(frozen=True)
class Scale:
    """position = offset + slope × value, or × ln(value)."""

    offset: float
    slope: float
    is_logarithmic: bool

    def values(self, positions: Any) -> Any:
        along = (positions - self.offset) / self.slope
        return np.exp(along) if self.is_logarithmic else along

    def positions(self, values: Any) -> Any:
        return self.offset + self.slope * (np.log(values) if self.is_logarithmic else values)


def scales_of(ticks: Sequence[Tick]) -> list[Scale]:
    """Those that fit the ticks. Two ticks fit both a linear and a logarithmic one."""
    if len(ticks) < 2:
        return []
    positions, values = np.array(ticks).T
    scales = []
    for is_logarithmic in (False, True):
        along = np.log(values) if is_logarithmic else values
        offset, slope = straight_line(along, positions)
        if np.abs(offset + slope * along - positions).max() < _STRAIGHT * np.ptp(positions):
            scales.append(Scale(offset, slope, is_logarithmic))
    return scales


def straight_line(x: Any, y: Any) -> tuple[float, float]:
    """The offset and slope of least squares. They are NaN where there is no such line."""
    apart = x - x.mean()
    slope = apart @ (y - y.mean()) / (apart @ apart)
    return float(y.mean() - slope * x.mean()), float(slope)


def misfit(values: Any, heights: Any) -> float:
    """How far `heights` are from rising in step with `values`, as a share of their spread. 0 is a perfect match."""
    offset, slope = straight_line(values, heights)
    if not slope > 0:
        return np.inf
    return float(np.abs(offset + slope * values - heights).sum() / np.abs(heights - heights.mean()).sum())
