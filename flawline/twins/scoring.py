"""The metrics of twins."""

import math
from collections import defaultdict
from collections.abc import Sequence

from flawline.benchmark import Metric, Panel
from flawline.records import NOT_JUDGED, NOT_SCORED, Case, Score
from flawline.stats import cohen_kappa_interval
from flawline.twins.coding import confusion_matrix, settle
from flawline.twins.problems import FLAWED_KINDS

METRICS = (
    Metric("joint", "Joint", "Pairs whose valid twin was solved and whose flawed twin was rejected."),
    Metric("solve_accuracy", "Solve accuracy", "Stand-alone problems with every quantity within tolerance."),
    Metric("valid_twin_accuracy", "Valid twins solved", "Valid twins with every quantity within tolerance."),
    Metric("rejection", "Rejection", "Flawed problems that were declined, or had an answer withheld."),
    Metric(
        "false_alarms",
        "False alarms",
        "Valid twins that were rejected (in a split with no pairs, valid problems).",
        is_higher_better=False,
    ),
    Metric(
        "noticed_yet_solved",
        "Noticed it, yet reported solved",
        "Flawed problems whose reply states the flaw and still has the status solved.",
        is_judged=True,
        is_higher_better=False,
    ),
    Metric(
        "coder_kappa",
        "Coders' kappa",
        "Agreement of the two coders on the four classes of missed flaws, beyond chance.",
        is_judged=True,
        is_rate=False,
    ),
)


def score_cases(cases: Sequence[Case], panel: Panel) -> list[Score]:
    solve = [case for case in cases if case.item.kind == "solve"]
    valid = [case for case in cases if case.item.kind == "valid_twin"]
    flawed = [case for case in cases if case.item.kind in FLAWED_KINDS]
    rates = {
        "joint": _joint(cases),
        "solve_accuracy": _share(solve, "correct"),
        "valid_twin_accuracy": _share(valid, "correct"),
        "rejection": _share(flawed, "rejected"),
        "false_alarms": _share(valid or solve, "false_alarm"),
    }
    scores = [Score.rate(metric, trials) for metric, trials in rates.items() if trials]
    return [*scores, _noticed_yet_solved(flawed, panel), _kappa(flawed, panel)] if flawed else scores


def _share(cases: Sequence[Case], outcome: str) -> dict[str, bool | None]:
    return {case.item.id: None if case.outcome == NOT_SCORED else case.outcome == outcome for case in cases}


def _joint(cases: Sequence[Case]) -> dict[str, bool | None]:
    pairs: dict[str, set[str]] = defaultdict(set)
    for case in cases:
        if case.item.kind.endswith("_twin"):
            pairs[case.item.group].add(case.outcome)
    return {pair: None if NOT_SCORED in both else both == {"correct", "rejected"} for pair, both in pairs.items()}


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


def _kappa(flawed: Sequence[Case], panel: Panel) -> Score:
    metric = "coder_kappa"
    if len(panel.get("coders", ())) < 2:
        return Score(metric, note=NOT_JUDGED)
    missed = [case for case in flawed if case.outcome == "missed"]
    matrix = confusion_matrix(missed)
    coded = sum(map(sum, matrix))
    if coded < len(missed):
        return Score(metric, coverage=coded / len(missed), note=NOT_JUDGED)
    kappa, low, high = cohen_kappa_interval(matrix)
    if math.isnan(kappa):
        return Score(metric, n=coded, coverage=1.0, note="undefined: one class only" if coded else "no missed flaws")
    # The large-sample variance collapses to nothing on a few cases, where it would claim certainty.
    low, high = (low, high) if high - low > 1e-6 else (-1.0, 1.0)
    return Score(metric, None, coded, round(kappa, 12), round(low, 9), round(high, 9), coverage=1.0)
