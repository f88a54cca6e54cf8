"""The metrics of twins. Those without a tier in their name run over the whole split."""

from dataclasses import asdict, replace

from flawline.benchmark import Metric
from flawline.contrasts import PartMetric, RestrictedMetric
from flawline.records import Json
from flawline.twins.problems import TIERS

BY_TIER = (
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
)
_JUDGED = (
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
    Metric(
        "coder_kappa_3",
        "Coders' kappa, three classes",
        "The same, with adopted and silent merged as unexamined.",
        is_judged=True,
        is_rate=False,
        is_summarised=False,
    ),
)
CRITIQUE = (
    Metric("critique_detection", "Errors detected", "Flawed worked solutions that were called flawed."),
    Metric(
        "critique_first_step", "Errors located", "Flawed worked solutions that were faulted at their first wrong step."
    ),
    Metric(
        "critique_false_alarms",
        "Clean solutions faulted",
        "Clean worked solutions that were called flawed.",
        is_higher_better=False,
    ),
    Metric(
        "critique_joint",
        "Critique joint",
        "Critique pairs whose clean solution was passed and whose flawed one was not.",
        is_summarised=False,
    ),
)
DEFECTS = (
    Metric(
        "defect_type",
        "Defect typed",
        "Flawed problems rejected with the right type of defect, where the prompt asks for it.",
        is_summarised=False,
    ),
    Metric(
        "defect_named",
        "Defect named",
        "Flawed problems rejected with a reason that names the defect, where the prompt asks for it.",
        is_summarised=False,
    ),
)
_RESTRICTED = RestrictedMetric(
    "rejection_where_solved",
    "Rejection where the valid twin was solved",
    "Flawed twins that were rejected, among the pairs whose valid twin was solved.",
    is_summarised=False,
    restricts="rejection",
)


def tier_metric(tier: int, name: str) -> str:
    return f"tier{tier}_{name}"


def _of_tier(tier: int, metric: Metric) -> Metric:
    named = {"name": tier_metric(tier, metric.name), "title": f"{metric.title}, Tier {tier}", "is_summarised": False}
    fields: Json = asdict(metric) | named
    if isinstance(metric, RestrictedMetric):
        return replace(RestrictedMetric(**fields), restricts=tier_metric(tier, metric.restricts))
    return (PartMetric if metric.name in ("joint", "solve_accuracy", "rejection") else Metric)(**fields)


METRICS = (
    *BY_TIER,
    *CRITIQUE,
    *_JUDGED,
    *DEFECTS,
    _RESTRICTED,
    *(_of_tier(tier, metric) for tier in TIERS for metric in (*BY_TIER, _RESTRICTED)),
)
