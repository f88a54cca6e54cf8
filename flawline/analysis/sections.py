"""The report's analyses: which failures come with which architecture, tier, task and trap."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from flawline.analysis.grading import assessment_of
from flawline.analysis.scoring import success_rate
from flawline.analysis.taxonomy import LABELS, TRAPS
from flawline.records import NOT_SCORED, Case
from flawline.report._cells import NOTHING, over_trials, pooled_count, with_score
from flawline.report.charts import chart, to_figure
from flawline.report.content import Block, Evaluation, Figure, Paragraph, Section, Table


@dataclass(frozen=True)
class _Labelled:
    evaluation: Evaluation
    case: Case
    task: str
    tier: str
    diagnosed: Collection[str]
    declared: Collection[str]


def sections(evaluations: Sequence[Evaluation]) -> list[Section]:
    current = [each for each in evaluations if not each.is_baseline and not each.stale]
    episodes: dict[str, list[_Labelled]] = defaultdict(list)
    for each in current:
        episodes[each.model] += [_labelled(each, case) for case in each.cases if case.reply.status != "not_asked"]
    found = [
        Section(f"Causes of failure: {model}", _causes(own), is_public=True) for model, own in episodes.items() if own
    ]
    if success := _success(current):
        found.append(Section("Success by tier and by trap", success, is_public=True))
    return [*found, Section("The taxonomy", _definitions(), is_public=True, is_folded=True)]


def _labelled(each: Evaluation, case: Case) -> _Labelled:
    diagnosed, is_scored = {label.label for label in case.labels}, case.outcome != NOT_SCORED
    declared = assessment_of(case).declared_labels if is_scored else diagnosed
    return _Labelled(each, case, case.item.kind, f"Tier {case.item.key['tier']}", diagnosed, declared)


def _causes(episodes: Sequence[_Labelled]) -> list[Block]:
    if not any(episode.diagnosed for episode in episodes):
        return [Paragraph("No episode has a label.")]
    rows = [
        (
            entry.title,
            _count(episode for episode in episodes if name in episode.diagnosed),
            _count(episode for episode in episodes if name in episode.declared),
        )
        for name, entry in LABELS.items()
    ]
    groupings: dict[str, Callable[[_Labelled], str]] = {
        "architecture": lambda episode: episode.evaluation.variant,
        "tier": lambda episode: episode.tier,
        "task": lambda episode: episode.task,
    }
    # A map of one column would only repeat the table.
    telling = {by: column_of for by, column_of in groupings.items() if len(set(map(column_of, episodes))) > 1}
    return [
        Paragraph(
            "Each cell counts the episodes with that label, in all rounds. A shade is their share of the column. "
            "An episode can have several labels. Baselines and stale results are left out."
        ),
        *(_heat_map(episodes, by, column_of) for by, column_of in telling.items()),
        Table(
            "Two views of the same episodes. A diagnosed label has evidence of its cause. A declared one says only "
            "that a check which names it did not pass, so a crash counts towards every label of its task.",
            ("Label", "Diagnosed", "Declared"),
            [row for row in rows if row[1:] != ("0", "0")],
            name=f"causes {episodes[0].evaluation.model}",
        ),
    ]


def _count(episodes: Iterable[_Labelled]) -> str:
    return pooled_count((episode.evaluation, episode.case) for episode in episodes)


def _heat_map(episodes: Sequence[_Labelled], by: str, column_of: Callable[[_Labelled], str]) -> Figure:
    columns = defaultdict(list)
    for episode in sorted(episodes, key=column_of):
        columns[column_of(episode)].append(episode)
    counts = {name: [sum(name in e.diagnosed for e in column) for column in columns.values()] for name in LABELS}
    names = sorted((name for name in counts if any(counts[name])), key=lambda name: -sum(counts[name]))
    shares = [[n / len(column) for n, column in zip(counts[name], columns.values(), strict=True)] for name in names]
    is_crowded = len(columns) > 6
    with chart((1.7 if is_crowded else 0.7) + 0.28 * len(names)) as axes:
        axes.pcolormesh(shares, cmap="Oranges", vmin=0, vmax=1, edgecolors="white", linewidth=1)
        for row, name in enumerate(names):
            for place, count in enumerate(counts[name]):
                colour = "white" if shares[row][place] > 0.65 else "black"
                axes.text(place + 0.5, row + 0.5, count or "", ha="center", va="center", color=colour)
        titles = [f"{title}{' ' if is_crowded else chr(10)}(of {len(column)})" for title, column in columns.items()]
        slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
        axes.set_xticks([place + 0.5 for place in range(len(columns))], titles, **slant)
        axes.set_yticks([row + 0.5 for row in range(len(names))], [LABELS[name].title for name in names])
        axes.invert_yaxis()
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        figure = to_figure(axes, f"Label × {by}.")
    rows = [
        (LABELS[name].title, *(_count(e for e in column if name in e.diagnosed) for column in columns.values()))
        for name in names
    ]
    table = Table(f"Episodes with each label, by {by}", ("Label", *columns), rows)
    return replace(figure, name=f"causes {by} {episodes[0].evaluation.model}", behind=table)


def _success(evaluations: Sequence[Evaluation]) -> list[Block]:
    keys = [case.item.key for evaluation in evaluations for case in evaluation.cases]
    tiers = {f"Tier {tier}": tier for tier in sorted({key["tier"] for key in keys})}
    present = {trap for key in keys for trap in key["traps"]}
    traps = {entry.title: name for name, entry in TRAPS.items() if name in present} | {"No tagged trap": None}
    # With one tier, or no trap, a table would only repeat the leaderboard.
    tables = []
    if len(tiers) > 1:
        tables.append(_rates("By tier", evaluations, tiers, lambda case: [case.item.key["tier"]]))
    if present:
        tables.append(_rates("By trap", evaluations, traps, lambda case: case.item.key["traps"] or [None]))
    method = Paragraph("Strict successes among the scored episodes, with 95% intervals clustered by task.")
    return [method, *tables] if tables else []


def _rates(
    caption: str, evaluations: Sequence[Evaluation], groups: Mapping[str, object], tags: Callable[[Case], list[object]]
) -> Table:
    def cell(evaluation: Evaluation, tag: object) -> str:
        cases = [case for case in evaluation.cases if tag in tags(case)]
        if not (score := success_rate(cases)).n:
            return NOTHING
        text = with_score(f"{score.successes}/{score.n} ({score.low:.0%}–{score.high:.0%})", score)
        return over_trials(text, evaluation, score.trials)

    rows = [(each.title, *(cell(each, tag) for tag in groups.values())) for each in evaluations]
    return Table(caption, ("Evaluation", *groups), rows, name=f"success {caption}")


def _definitions() -> list[Block]:
    return [
        Table(
            "Labels",
            ("Label", "Name", "Group", "Evidence"),
            [(n, e.title, e.group, e.evidence) for n, e in LABELS.items()],
        ),
        Table(
            "Traps, which are tags on tasks",
            ("Tag", "Name", "Meaning"),
            [(n, e.title, e.evidence) for n, e in TRAPS.items()],
        ),
    ]
