"""Sketches of the Tier 2 problems, drawn from an item's own numbers. The datum that twins differ in is orange."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flawline.report.charts import BAD_COLOURS, GOOD_COLOURS, GREY, PALE, chart, to_figure
from flawline.report.content import Figure

_PART, _CHANGED = GOOD_COLOURS[0], BAD_COLOURS[1]

Params = dict[str, Any]


@lru_cache(maxsize=1024)
def sketch(family: str, params: tuple[tuple[str, float | str], ...]) -> Figure:
    """Cached, since every model's page of an item shows the same one."""
    with chart(2.1, 7.0) as axes:
        axes.set_axis_off()
        caption = _SKETCHES[family](axes, dict(params))
        return to_figure(axes, f"{caption} The datum in which the twins differ is orange.")


def _write(axes: Any, x: float, y: float, text: str, colour: str = "black", align: str = "center") -> None:
    axes.text(x, y, text, color=colour, ha=align, va="center", weight="bold" if colour == _CHANGED else "normal")


def _load(axes: Any, x: float, y: float, label: str, height: float = 0.6) -> None:
    axes.annotate("", (x, y), (x, y + height), arrowprops={"arrowstyle": "-|>", "color": "black", "shrinkA": 0})
    _write(axes, x, y + height + 0.12, label)


def _dimension(axes: Any, start: float, end: float, y: float, label: str) -> None:
    axes.plot([start, end], [y, y], color=GREY, linewidth=0.8, marker="|")
    _write(axes, (start + end) / 2, y - 0.13, label, GREY)


def _wall(axes: Any, x: float) -> None:
    axes.plot([x, x], [-0.22, 0.22], color=GREY, linewidth=6, solid_capstyle="butt")


def _two_span_beam(axes: Any, p: Params) -> str:
    middle, length = p["span1_m"], p["span1_m"] + p["span2_m"]
    axes.plot([0, length], [0, 0], color=_PART, linewidth=4, solid_capstyle="butt")
    for name, x, kind in (("A", 0, p["end_a"]), ("B", middle, "pinned"), ("C", length, p["end_c"])):
        if kind == "fixed":
            _wall(axes, x)
        else:
            axes.plot(x, -0.12, "^", color=GREY, markersize=11)
        _write(axes, x, 0.34, name)
    _load(axes, p["load1_position_m"], 0.03, f"λ × {p['load1_kn']:g} kN")
    _load(axes, middle + p["load2_position_m"], 0.03, f"λ × {p['load2_kn']:g} kN")
    _write(axes, middle, -0.36, f"settles {p['settlement_mm']:g} mm")
    _dimension(axes, 0, middle, -0.6, f"{p['span1_m']:g} m")
    _dimension(axes, middle, length, -0.6, f"{p['span2_m']:g} m")
    _write(axes, length / 2, 1.05, f"loaded to λ = {p['peak_load_factor']:.2f}", _CHANGED)
    axes.set(ylim=(-0.85, 1.15))
    return "The beam, to scale along its length."


def _beam_on_bed(axes: Any, p: Params) -> str:
    from flawline.mechanics.families.t04_beam_on_bed.beam import BeddedBeam
    from flawline.mechanics.families.t04_beam_on_bed.exponentials import deflected_shape

    length, (places, deflections) = p["length_m"], deflected_shape(BeddedBeam(**p))
    scale = 0.35 / abs(deflections).max()
    axes.fill_between([0, length], -0.5, 0, color=PALE)
    axes.plot(places, -scale * deflections, color=_PART, linewidth=3)
    for number, height in ((1, 0.6), (2, 0.85)):
        _load(axes, p[f"load{number}_position_m"], 0.0, f"{p[f'load{number}_kn']:g} kN", height)
    at, align = (0, "left") if p["gauge_end"] == "left" else (length, "right")
    axes.plot(at, -scale * p["gauge_reading_mm"] / 1e3, "o", color=_CHANGED)
    _write(axes, at, 0.5, f"gauge {p['gauge_reading_mm']:+.2f} mm", _CHANGED, align)
    _dimension(axes, 0, length, -0.62, f"{length:g} m")
    axes.set(ylim=(-0.85, 1.1))
    return "The true deflected shape, exaggerated, with the gauge's reading (downward positive) on the same scale."


def _cosine_strip(axes: Any, p: Params) -> str:
    span, rise, half = p["span_mm"], 0.2 * p["rise_mm"] / p["thickness_mm"], 0.1
    places = [span * n / 40 for n in range(41)]
    heights = [rise * (1 - math.cos(2 * math.pi * x / span)) / 2 for x in places]
    axes.fill_between(places, [y - half for y in heights], [y + half for y in heights], color=GOOD_COLOURS[1])
    axes.plot([0, span], [0, 0], color=GREY, linewidth=0.8, linestyle=":")
    axes.plot([span / 2] * 2, [0, rise], color=_CHANGED, marker="_")
    for x in (0, span):
        _wall(axes, x)
    _load(axes, span / 2, rise + half, "force", 0.35)
    _write(axes, span / 2, -0.2, f"rise {p['rise_mm']:.2f} mm", _CHANGED)
    _dimension(axes, 0, span, -0.42, f"{span:g} mm span, {p['thickness_mm']:.2f} mm thick")
    axes.set(ylim=(-0.65, 1.45))
    return "The unloaded strip. Its rise and thickness are exaggerated by the same factor."


def _disk(axes: Any, p: Params) -> str:
    from matplotlib.patches import Circle

    bore, is_fitted = p["bore_radius_mm"] / p["rim_radius_mm"], "radial_interference_um" in p
    axes.add_patch(Circle((0, 0), 1, color=GOOD_COLOURS[1]))
    axes.add_patch(
        Circle(
            (0, 0),
            bore,
            facecolor=GREY if is_fitted else "white",
            edgecolor=_CHANGED if is_fitted else _PART,
            linewidth=2,
        )
    )
    for angle in (math.pi * n / 6 for n in range(12)):
        axes.plot([r * math.cos(angle) for r in (1, 1.2)], [r * math.sin(angle) for r in (1, 1.2)], color="black")
    lines = [
        (f"bore radius {p['bore_radius_mm']:g} mm, rim radius {p['rim_radius_mm']:g} mm", "black"),
        (f"blades pull {p['blade_stress_mpa']:g} MPa at {p['operating_speed_rpm']:g} rpm", "black"),
        (f"overspeed {p['overspeed_rpm']:g} rpm", "black" if is_fitted else _CHANGED),
    ]
    if is_fitted:
        lines.append((f"radial interference {p['radial_interference_um']:g} µm", _CHANGED))
    for row, (text, colour) in enumerate(lines):
        _write(axes, 1.6, 0.6 - 0.4 * row, text, colour, "left")
    axes.set(xlim=(-1.4, 6.5), ylim=(-1.25, 1.25), aspect="equal")
    return "The disk on its shaft, to scale." if is_fitted else "The disk, to scale."


_SKETCHES: dict[str, Callable[[Any, Params], str]] = {
    "T02": _two_span_beam,
    "T04": _beam_on_bed,
    "T08": _cosine_strip,
    "T11": _disk,
    "T12": _disk,
}
