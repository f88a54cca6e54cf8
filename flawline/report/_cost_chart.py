"""The headline score against what one run costs."""

from flawline.errors import name_some
from flawline.report.board import Board
from flawline.report.charts import GREY, PALE, _legend_columns, _series_style, chart, to_figure
from flawline.report.content import Figure
from flawline.report.standing import value_of
from flawline.report.wording import dollars

_SPREAD_FOR_LOG = 20


def cost_chart(board: Board) -> Figure | None:
    """Of the ranked runs, if two have a known cost. One whose cost is unknown is named, and never drawn at 0."""
    metric, scale = board.headline, 100 if board.headline.is_rate else 1
    priced = [(each, cost) for each in board.contenders if (cost := board.tally(each).cost_usd) is not None]
    if len(priced) < 2:
        return None
    costs = [cost for _, cost in priced]
    is_log = min(costs) > 0 and max(costs) > _SPREAD_FOR_LOG * min(costs)
    with chart(2.8 + 0.2 * (len(priced) // 3)) as axes:
        points, names = [], []
        for number, (each, cost) in enumerate(priced):
            score, style = each.scores[metric.name], _series_style(number)
            if score.low is not None and score.high is not None:
                axes.vlines(cost, scale * score.low, scale * score.high, color=style["color"], alpha=0.3, linewidth=3)
            points += axes.plot(cost, scale * (score.value or 0), linestyle="", clip_on=False, **style)
            names.append(f"{board.name(each)[-32:]}, {dollars(cost)}")
        if floor := board.floors[metric.name]:
            points.append(axes.axhline(scale * (value_of(floor, metric) or 0), color=GREY, linestyle="--", linewidth=1))
            names.append("floor")
        if is_log:
            axes.set(xscale="log", xlim=(min(costs) / 2, max(costs) * 2))
            axes.minorticks_off()
        else:
            axes.set_xlim(0, 1.1 * max(costs) or 1)
        axes.xaxis.set_major_formatter(lambda cost, _: f"${cost:g}")
        axes.set_xlabel("Cost of one run" + ", log scale" * is_log)
        axes.set(ylabel=f"{metric.title}, %", ylim=(0, 100)) if metric.is_rate else axes.set(ylabel=metric.title)
        axes.grid(color=PALE)
        axes.figure.legend(points, names, loc="outside upper left", ncols=_legend_columns(names))
        unknown = [board.name(each) for each in board.contenders if board.tally(each).cost_usd is None]
        left_out = f" Left out, because the cost is unknown: {name_some(unknown)}." if unknown else ""
        return to_figure(axes, f"{metric.title} against cost. Bars are 95% intervals.{left_out}")
