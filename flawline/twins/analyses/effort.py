"""What accuracy took in time and tokens, and the settings under which each collection was made."""

import json
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from flawline.contrasts.timing import TIME_LIMIT, call_times, is_imported
from flawline.records import NOT_SCORED, Json, Score
from flawline.report._cells import over_trials
from flawline.report.charts import GOOD_COLOURS, PALE, chart, to_figure
from flawline.report.content import Block, Evaluation, Numeric, Table
from flawline.twins.analyses.cells import labelled, rate_of
from flawline.twins.problems import tier_of
from flawline.twins.scoring import of_kind

_EFFORTS = {"latency_s": "Median seconds a problem", "output_tokens": "Median output tokens a problem"}
_EFFORT_PARAMS = ("reasoning_effort", "thinking", "reasoning", "effort")
_CAP_PARAMS = ("max_completion_tokens", "max_tokens", "max_output_tokens")
_SHOWN_CHARS = 80


def accuracy_against_effort(models: Sequence[Evaluation]) -> list[Block]:
    """On the stand-alone problems of the highest tier there is, so that every point is of the same kind of work."""
    kind = "solve" if any(of_kind(each.cases, "solve") for each in models) else "valid_twin"
    tier = max((tier_of(case.item) or 0 for each in models for case in of_kind(each.cases, kind)), default=0)
    points: list[tuple[str, Score, dict[str, float]]] = []
    rates: list[str] = []
    for label, each in labelled(models):
        cases = [c for c in of_kind(each.cases, kind) if (tier_of(c.item) or 0) == tier and c.outcome != NOT_SCORED]
        medians = {
            name: median(known)
            for name in _EFFORTS
            if (known := [value for c in cases if (value := getattr(each.calls[c.item.id], name)) is not None])
        }
        if medians:
            score = Score.rate("", {c.item.id: c.outcome == "correct" for c in cases})
            points.append((label, score, medians))
            rates.append(over_trials(rate_of(score.trials.values()), each, score.trials))
    if not points:
        return []
    solved = f"Tier {tier} problems solved" if tier else "Problems solved"
    rows = [
        (Numeric(n), label, rate, *(_median(medians.get(name)) for name in _EFFORTS))
        for n, ((label, _, medians), rate) in enumerate(zip(points, rates, strict=True), 1)
    ]
    caption = "Providers count tokens differently, so time is the common unit"
    blocks: list[Block] = [Table(caption, ("Point", "Model", solved, *_EFFORTS.values()), rows, name="effort")]
    for name, title in _EFFORTS.items():
        if sum(name in medians for _, _, medians in points) > 1:
            with chart(2.8, 7.0) as axes:
                for n, (_, score, medians) in enumerate(points, 1):
                    if name in medians:
                        at, value = medians[name], 100 * (score.value or 0)
                        axes.vlines(at, 100 * (score.low or 0), 100 * (score.high or 0), color=GOOD_COLOURS[1])
                        axes.plot(at, value, "o", color=GOOD_COLOURS[0], clip_on=False)
                        axes.annotate(str(n), (at, value), (5, 2), textcoords="offset points")
                axes.set(xlabel=title, ylabel=f"{solved}, %", xlim=(0, None), ylim=(0, 105))
                axes.grid(color=PALE)
                caption = "With 95% intervals. The points are numbered as in the table, which leads to their items."
                blocks.append(replace(to_figure(axes, caption), name=f"effort {name}"))
    return blocks


def _median(value: float | None) -> str:
    return "unknown" if value is None else Numeric(f"{value:,.1f}", value=value)


def settings(models: Sequence[Evaluation]) -> list[Block]:
    described = [(label, _settings(each)) for label, each in labelled(models)]
    if not described:
        return []
    names = list(described[0][1])
    differing = [name.lower() for name in names if len({values[name] for _, values in described}) > 1]
    caption = f"The collections differ in: {', '.join(differing)}" if differing else "How the replies were collected"
    return [
        Table(caption, ("Model", *names), [(label, *values.values()) for label, values in described], name="settings")
    ]


def _settings(each: Evaluation) -> dict[str, str]:
    model, variant = each.settings.get("model", {}), each.settings.get("variant", {})
    params: Json = model if is_imported(each) else model.get("params", {}) | variant.get("params", {})
    unset = "unknown" if is_imported(each) else "default"

    def first(names: Sequence[str]) -> str:
        return next((_written(params[name]) for name in names if params.get(name) is not None), unset)

    in_force = sorted({limit for case in each.cases if (limit := case.reply.detail.get(TIME_LIMIT))})
    limits = model.get("timeout") if is_imported(each) else in_force
    system = variant.get("system") or ("unknown" if is_imported(each) else "none")
    days = dict.fromkeys(time.date().isoformat() for time in call_times(each)[:1] + call_times(each)[-1:])
    return {
        "Effort": first(_EFFORT_PARAMS),
        "Output cap": first(_CAP_PARAMS),
        "Temperature": first(("temperature",)),
        "Time limit (s)": _written(limits) if limits else "unknown",
        "System text": system
        if len(system) <= _SHOWN_CHARS
        else f"{system[:_SHOWN_CHARS]}… ({len(system)} characters)",
        "Dates (UTC)": " to ".join(days) or "unknown",
    }


def _written(value: object) -> str:
    if isinstance(value, list):
        return ", ".join("unset" if each is None else _written(each) for each in value)
    return f"{value:g}" if isinstance(value, float) else value if isinstance(value, str) else json.dumps(value)
