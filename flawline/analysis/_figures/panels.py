"""The geometry of a figure, as it is stored with an episode. Positions are on the page, where y runs downwards."""

from typing import Literal

from pydantic import BaseModel

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""
Tick = tuple[float, float]
"""Its position, and the value of its label."""


class Series(BaseModel, frozen=True):
    """`bars` have two points each, the top left corner and the bottom right one; `strokes` have their two ends."""

    kind: Literal["line", "markers", "bars", "strokes"]
    points: tuple[Point, ...]


class Panel(BaseModel, frozen=True):
    """One pair of axes."""

    series: tuple[Series, ...] = ()
    x_ticks: tuple[Tick, ...] = ()
    y_ticks: tuple[Tick, ...] = ()
    frame: Box | None = None
    """Marks outside it cannot be seen."""
