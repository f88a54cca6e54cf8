"""The headline score, night by night."""

from flawline.report.board import Board
from flawline.report.charts import BAD_COLOURS, GOOD_COLOURS, GREY, PALE, chart, to_figure
from flawline.report.content import Figure
from flawline.report.standing import night_of, value_of

_COLOURS = (GOOD_COLOURS[0], BAD_COLOURS[1], GOOD_COLOURS[2], BAD_COLOURS[2], BAD_COLOURS[0], GOOD_COLOURS[1], "black")
_MARKERS = "os^Dv"
_MOST_BANDS = 4
_MOST_TICKS = 8


def trend_chart(board: Board) -> Figure:
    """A night that was missed leaves a gap in the line."""
    metric, series = board.headline, board.series
    scale = 100 if metric.is_rate else 1
    dates = sorted({night for each in board.nights if (night := night_of(each.round))})
    with chart(3.2 + 0.2 * (len(series) // 3)) as axes:
        lines, names = [], []
        for number, rounds in enumerate(series.values()):
            colour, marker = _COLOURS[number % len(_COLOURS)], _MARKERS[number % len(_MARKERS)]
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
        axes.set_xticks([night.toordinal() for night in ticks], [night.isoformat() for night in ticks])
        axes.set_xlim(dates[0].toordinal() - 0.5, dates[-1].toordinal() + 0.5)
        axes.set(ylabel=f"{metric.title}, %", ylim=(0, 100)) if metric.is_rate else axes.set(ylabel=metric.title)
        axes.grid(axis="y", color=PALE)
        axes.figure.legend(lines, names, loc="outside upper left", ncols=3)
        bands = " Bars are 95% intervals." if len(series) <= _MOST_BANDS else ""
        return to_figure(axes, f"{metric.title}, night by night.{bands} A hollow mark is a partial or stale night.")
