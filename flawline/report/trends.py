"""The headline score, night by night."""

from dataclasses import replace
from typing import Any, cast

from flawline.report._drop_wording import lost_items, when
from flawline.report._sentence import Link
from flawline.report.board import Board
from flawline.report.charts import GREY, PALE, _Chart, _legend_columns, _series_style, chart, to_figure
from flawline.report.content import Figure
from flawline.report.standing import night_of, value_of

_DROP_COLOUR = "#A33F00"
_MOST_BANDS = 4
_MOST_TICKS = 5
_MOST_NAMED_DROPS = 6
_LOW_PERCENT = 13


def trend_chart(board: Board) -> Figure:
    """A night that was missed leaves a gap in the line."""
    metric, series = board.headline, board.series
    scale = 100 if metric.is_rate else 1
    dates = sorted({night for each in board.nights if (night := night_of(each.round))})
    with chart(3.2 + 0.2 * (len(series) // 3)) as axes:
        lines, names = [], []
        for number, rounds in enumerate(series.values()):
            colour, marker = _series_style(number).values()
            scored = {night.toordinal(): e for e in rounds if (night := night_of(e.round)) and metric.name in e.scores}
            days = sorted({*scored, *(day + 1 for day in scored)})
            scores = [scored[day].scores[metric.name] if day in scored else None for day in days]
            values, lows, highs = (
                [float("nan") if (end := getattr(score, name, None)) is None else scale * end for score in scores]
                for name in ("value", "low", "high")
            )
            lines += axes.plot(days, values, color=colour, marker=marker, markersize=4, clip_on=False)
            names.append(board.name(rounds[0])[-40:])
            if len(series) <= _MOST_BANDS:
                axes.vlines(days, lows, highs, color=colour, alpha=0.25, linewidth=3)
            doubtful = [
                (day, value)
                for day, value, score in zip(days, values, scores, strict=True)
                if score and (metric.name in scored[day].stale or scored[day].is_partial or score.coverage != 1)
            ]
            if doubtful:
                axes.plot(*zip(*doubtful, strict=True), marker, color=colour, markerfacecolor="white", clip_on=False)
        if floor := board.floors[metric.name]:
            lines.append(axes.axhline(scale * (value_of(floor, metric) or 0), color=GREY, linestyle="--", linewidth=1))
            names.append("floor")
        ticks = dates[:: -(-len(dates) // _MOST_TICKS)]
        axes.set_xticks([night.toordinal() for night in ticks], [f"{night.day} {night:%b}" for night in ticks])
        axes.set_xlabel(" to ".join(dict.fromkeys(map(str, (dates[0], dates[-1])))))
        axes.set_xlim(dates[0].toordinal() - 0.5, dates[-1].toordinal() + 0.5)
        axes.set(ylabel=f"{metric.title}, %", ylim=(0, 100)) if metric.is_rate else axes.set(ylabel=metric.title)
        axes.grid(axis="y", color=PALE)
        axes.figure.legend(lines, names, loc="outside upper left", ncols=_legend_columns(names))
        bands = " Bars are 95% intervals." if len(series) <= _MOST_BANDS else ""
        links = _mark_drops(axes, board, scale)
        caption = f"{metric.title}, night by night.{bands} A hollow mark is a partial or stale night."
        caption += " A ring marks a drop, and leads to the items that were lost." * bool(links)
        return replace(cast(_Chart, to_figure(axes, caption)), links=links)


def _mark_drops(axes: Any, board: Board, scale: int) -> list[Link]:
    """A drop of another watched metric is marked too, on that night's headline."""
    links: list[Link] = []
    for drop in sorted(board.drops, key=lambda drop: drop.run.round):
        night, value = night_of(drop.run.round), value_of(drop.run, board.headline)
        if night is None:
            continue
        at = (night.toordinal(), scale * (value or 0))
        # The fill cannot be seen, and lets the whole ring take a click.
        ring = {"markersize": 17, "markerfacecolor": (1, 1, 1, 0.01), "markeredgewidth": 1.6}
        axes.plot(*at, "o", markeredgecolor=_DROP_COLOUR, clip_on=False, zorder=4, url=f"#link-{len(links)}", **ring)
        if len(board.drops) <= _MOST_NAMED_DROPS:
            offset = (0, 13 if board.headline.is_rate and at[1] < _LOW_PERCENT else -19)
            axes.annotate(
                "drop", at, offset, textcoords="offset points", ha="center", color=_DROP_COLOUR, weight="bold"
            )
        name = f"Drop of {board.name(drop.run)} in {drop.metric.title} {when(drop.run)}: the items that it lost"
        links.append(Link(name, lost_items(board, drop)))
    return links
