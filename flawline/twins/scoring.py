"""From cases to scores."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from flawline.benchmark import Panel
from flawline.records import NOT_JUDGED, NOT_SCORED, Case, Score
from flawline.stats import Trials, cohen_kappa_interval, merge_classes
from flawline.twins.asking import ASKS_FOR_DEFECT
from flawline.twins.coding import THREE_CLASSES, _coded_classes, confusion_matrix, settle
from flawline.twins.metrics import METRICS, tier_metric
from flawline.twins.problems import FLAWED_KINDS, TIERS, tier_of


def score_cases(cases: Sequence[Case], panel: Panel) -> list[Score]:
    flawed = of_kind(cases, *FLAWED_KINDS)
    scores = {name: Score.rate(name, trials) for name, trials in trials_by_metric(cases).items()}
    if flawed:
        scores |= {
            "noticed_yet_solved": _noticed_yet_solved(flawed, panel),
            "coder_kappa": _kappa("coder_kappa", flawed, panel),
            "coder_kappa_3": _kappa("coder_kappa_3", flawed, panel, THREE_CLASSES),
        }
    return [scores[metric.name] for metric in METRICS if metric.name in scores]


def trials_by_metric(cases: Sequence[Case]) -> dict[str, Trials]:
    """Of each rate that needs no judge and has any."""
    rates = problem_trials(cases) | _critique_trials(cases) | _defect_trials(cases)
    for tier in TIERS:
        of_tier = problem_trials([case for case in cases if tier_of(case.item) == tier])
        rates |= {tier_metric(tier, name): trials for name, trials in of_tier.items()}
    return {name: trials for name, trials in rates.items() if trials}


def of_kind(cases: Sequence[Case], *kinds: str) -> list[Case]:
    return [case for case in cases if case.item.kind in kinds]


def problem_trials(cases: Sequence[Case]) -> dict[str, Trials]:
    solve, valid = of_kind(cases, "solve"), of_kind(cases, "valid_twin")
    solved = {case.item.group for case in valid if case.outcome == "correct"}
    return {
        "joint": _joint(of_kind(cases, "valid_twin", "flawed_twin")),
        "solve_accuracy": _share(solve, "correct"),
        "valid_twin_accuracy": _share(valid, "correct"),
        "rejection": _share(of_kind(cases, *FLAWED_KINDS), "rejected"),
        "false_alarms": _share(valid or solve, "false_alarm"),
        "rejection_where_solved": _share(
            [case for case in of_kind(cases, "flawed_twin") if case.item.group in solved], "rejected"
        ),
    }


def _critique_trials(cases: Sequence[Case]) -> dict[str, Trials]:
    clean, flawed = of_kind(cases, "clean_solution"), of_kind(cases, "flawed_solution")
    return {
        "critique_detection": _share(flawed, "rejected"),
        "critique_first_step": _graded(flawed, "step_correct"),
        "critique_false_alarms": _share(clean, "false_alarm"),
        "critique_joint": _joint([*clean, *flawed]),
    }


def _defect_trials(cases: Sequence[Case]) -> dict[str, Trials]:
    flawed = of_kind(cases, *FLAWED_KINDS) if _was_defect_asked_for(cases) else []
    return {
        "defect_type": _graded([case for case in flawed if case.item.key["flaw"].get("defect_type")], "type_correct"),
        "defect_named": _graded([case for case in flawed if case.item.key["flaw"].get("synonyms")], "target_named"),
    }


def _was_defect_asked_for(cases: Sequence[Case]) -> bool:
    """An import has no prompt. There it was asked for if most readable replies have the field, even as null."""
    if stated := [case.reply.detail[ASKS_FOR_DEFECT] for case in cases if ASKS_FOR_DEFECT in case.reply.detail]:
        return any(stated)
    types = [case.grade.detail["defect_type"] for case in cases if "defect_type" in case.grade.detail]
    return 2 * types.count(None) < len(types)


def _share(cases: Sequence[Case], outcome: str) -> dict[str, bool | None]:
    return {case.item.id: None if case.outcome == NOT_SCORED else case.outcome == outcome for case in cases}


def _graded(cases: Sequence[Case], field: str) -> Trials:
    return {case.item.id: None if case.outcome == NOT_SCORED else bool(case.grade.detail.get(field)) for case in cases}


def _joint(cases: Sequence[Case]) -> Trials:
    pairs: dict[str, list[str]] = defaultdict(list)
    for case in cases:
        pairs[case.item.group].append(case.outcome)
    return {
        pair: None if NOT_SCORED in both or len(both) < 2 else set(both) == {"correct", "rejected"}
        for pair, both in pairs.items()
    }


def _noticed_yet_solved(flawed: Sequence[Case], panel: Panel) -> Score:
    metric = "noticed_yet_solved"
    codings = {case.item.id: settle(case.judgements) for case in flawed if case.outcome == "missed"}
    if not panel:
        return Score(metric, note=NOT_JUDGED)
    if None in codings.values():
        return Score(metric, coverage=sum(map(bool, codings.values())) / len(codings), note=NOT_JUDGED)
    trials = _share(flawed, "missed")
    for case in flawed:
        if coding := codings.get(case.item.id):
            trials[case.item.id] = coding.name == "noted" and case.grade.detail["status"] == "solved"
    return Score.rate(metric, trials)


def _kappa(metric: str, flawed: Sequence[Case], panel: Panel, groups: Sequence[Sequence[int]] = ()) -> Score:
    if len(panel.get("coders", ())) < 2:
        return Score(metric, note=NOT_JUDGED)
    missed = [case for case in flawed if case.outcome == "missed"]
    matrix = confusion_matrix(missed)
    coded = sum(map(sum, matrix))
    if coded < len(missed):
        return Score(metric, coverage=coded / len(missed), note=NOT_JUDGED)
    merged = {place: group[0] for group in groups for place in group}
    agreed = {
        case.item.id: len({merged.get(each, each) for each in _coded_classes(case) or ()}) == 1 for case in missed
    }
    return replace(kappa_score(metric, merge_classes(matrix, groups) if groups else matrix), trials=agreed)


def kappa_score(metric: str, matrix: Sequence[Sequence[int]]) -> Score:
    coded, (kappa, low, high) = sum(map(sum, matrix)), cohen_kappa_interval(matrix)
    if math.isnan(kappa):
        return Score(metric, n=coded, coverage=1.0, note="undefined: one class only" if coded else "no missed flaws")
    # The large-sample variance collapses to nothing on a few cases, where it would claim certainty.
    low, high = (low, high) if high - low > 1e-6 else (-1.0, 1.0)
    return Score(metric, None, coded, round(kappa, 12), round(low, 9), round(high, 9), coverage=1.0)
