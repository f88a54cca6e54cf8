"""Figures as SVG, in one colour-blind-safe style. matplotlib is imported on first use."""

import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from markupsafe import escape

from flawline.benchmark import Benchmark, Metric
from flawline.records import NO_ANSWER, NOT_SCORED
from flawline.report._narrow import make_narrow
from flawline.report._sentence import Link
from flawline.report.content import Evaluation, Figure

# Okabe and Ito's palette: cool for what went right, warm for what went wrong.
GOOD_COLOURS = ("#0072B2", "#56B4E9", "#009E73")
BAD_COLOURS = ("#E69F00", "#D55E00", "#CC79A7", "#F0E442")
GREY, PALE = "#6B7280", "#E5E7EB"
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "flawline",
    "text.parse_math": False,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "legend.frameon": False,
}
_MAX_LABEL_CHARS = 48
_SERIES_COLOURS = (
    GOOD_COLOURS[0],
    BAD_COLOURS[1],
    GOOD_COLOURS[2],
    BAD_COLOURS[2],
    BAD_COLOURS[0],
    GOOD_COLOURS[1],
    "black",
)
_SERIES_MARKERS = "os^Dv"
_GEOMETRY = re.compile(r"<(?:path|use|rect|text) [^>]*>")
_DIGITS = re.compile(r"(\d\.\d\d)\d+")
_LINK = re.compile(r'<a xlink:href="#link-(\d+)"[^>]*>')


@dataclass(frozen=True)
class _Chart(Figure):
    """`narrow` is the same chart, laid out for a phone. An artist whose url is `#link-N` leads to `links[N]`."""

    narrow: str
    links: Sequence[Link] = ()

    def linked(self, svg: str, root: str) -> str:
        def anchor(match: re.Match[str]) -> str:
            link = self.links[int(match[1])]
            return f'<a href="{escape(root + link.address)}" aria-label="{escape(link.text)}">'

        return _LINK.sub(anchor, svg) if self.links else svg


def _legend_columns(names: Sequence[str]) -> int:
    """As many as fit a chart of the usual width."""
    return max(110 // (max(map(len, names)) + 8), 1)


def _series_style(number: int) -> dict[str, str]:
    colour, marker = _SERIES_COLOURS[number % len(_SERIES_COLOURS)], _SERIES_MARKERS[number % len(_SERIES_MARKERS)]
    return {"color": colour, "marker": marker}


@contextmanager
def chart(height: float, width: float = 9.0) -> Iterator[Any]:
    """The axes of a new figure, of that size in inches. Call `to_figure` inside the block."""
    import matplotlib
    import matplotlib.figure

    with matplotlib.rc_context(_STYLE):
        yield matplotlib.figure.Figure((width, height), layout="constrained").subplots()


def to_figure(axes: Any, caption: str) -> Figure:
    """It is drawn twice: as it is, and narrow, with its labels wrapped and its legend above it."""
    import matplotlib

    with warnings.catch_warnings():
        # The browser draws the text, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        wide = _svg(axes.figure)
        make_narrow(axes.figure)
        # One of the two is hidden, so they must not share the ids of their clipping paths.
        with matplotlib.rc_context({"svg.hashsalt": "narrow"}):
            return _Chart(caption, wide, _svg(axes.figure))


def _svg(figure: Any) -> str:
    """It grows to hold whatever lies past the figure's edge."""
    text = io.StringIO()
    metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(text, format="svg", metadata=metadata, bbox_inches="tight", pad_inches=0.06)
    svg = "<svg" + text.getvalue().partition("<svg")[2]
    # A sketch is stored with every reply to its item, and a hundredth of a point is exact enough.
    return _GEOMETRY.sub(lambda match: " ".join(_DIGITS.sub(r"\1", match[0]).split()), re.sub(r">\s+<", "><", svg))


def row_labels(evaluations: Sequence[Evaluation]) -> list[str]:
    """Variants and rounds are named only where they differ."""
    varying = [name for name in ("variant", "round") if len({getattr(each, name) for each in evaluations}) > 1]
    labels = []
    for each in evaluations:
        model = each.model if len(each.model) <= _MAX_LABEL_CHARS else f"…{each.model[-_MAX_LABEL_CHARS:]}"
        marks = " (stale)" * bool(each.stale) + " (partial)" * each.is_partial
        labels.append(" · ".join([model, *(getattr(each, name) for name in varying)]) + marks)
    return labels


def interval_chart(metric: Metric, evaluations: Sequence[Evaluation]) -> Figure:
    shown = [each for each in evaluations if metric.name in each.scores]
    with chart(0.8 + 0.3 * len(shown)) as axes:
        for row, each in enumerate(shown):
            score, colour = each.scores[metric.name], GREY if each.is_baseline else GOOD_COLOURS[0]
            if score.value is None or score.low is None or score.high is None:
                axes.text(1, row, score.note or "", va="center", color=GREY)
                continue
            axes.plot([100 * score.low, 100 * score.high], [row, row], color=colour, linewidth=2)
            axes.plot(100 * score.value, row, "s" if each.is_baseline else "o", color=colour, clip_on=False)
        _name_rows(axes, shown, f"{metric.title}, %")
        axes.grid(axis="x", color=PALE)
        return to_figure(axes, f"{metric.title}, with 95% intervals. Grey squares are baselines, not models.")


def outcome_chart(benchmark: Benchmark, evaluations: Sequence[Evaluation]) -> Figure:
    good, bad = ([o.name for o in benchmark.outcomes if o.is_correct == wanted] for wanted in (True, False))
    colours = dict(zip(good, GOOD_COLOURS * 3, strict=False)) | dict(zip(bad, BAD_COLOURS * 3, strict=False))
    colours |= {NO_ANSWER: GREY, NOT_SCORED: PALE}
    counts = [Counter(case.outcome for case in each.cases) for each in evaluations]
    with chart(1.1 + 0.3 * len(evaluations)) as axes:
        starts = [0.0] * len(counts)
        for outcome, colour in colours.items():
            shares = [100 * count[outcome] / max(count.total(), 1) for count in counts]
            label = outcome.replace("_", " ")
            bars = axes.barh(range(len(counts)), shares, 0.75, starts, color=colour, edgecolor="white", label=label)
            numbers = [str(count[outcome]) if share >= 4 else "" for count, share in zip(counts, shares, strict=True)]
            is_dark = colour in (GOOD_COLOURS[0], BAD_COLOURS[1], GREY)
            axes.bar_label(bars, numbers, label_type="center", color="white" if is_dark else "black", fontsize=8)
            starts = [start + share for start, share in zip(starts, shares, strict=True)]
        _name_rows(axes, evaluations, "Share of items, %")
        axes.figure.legend(loc="outside upper right", ncols=len(colours), handlelength=1, columnspacing=1.2)
        return to_figure(axes, "What became of each item. The numbers are counts.")


def _name_rows(axes: Any, evaluations: Sequence[Evaluation], quantity: str) -> None:
    axes.set_yticks(range(len(evaluations)), row_labels(evaluations))
    axes.set(xlim=(0, 100), ylim=(len(evaluations) - 0.4, -0.6), xlabel=quantity)
    axes.tick_params(axis="y", length=0, pad=7)
