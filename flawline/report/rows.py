"""A run's items and an audit's tasks, as rows of a list. All that a public report withholds of them is decided here.

Ids are withheld too: a generated item's id holds its seed, from which the whole split can be made again.
"""

from flawline.benchmark import Benchmark
from flawline.records import NO_ANSWER, NOT_SCORED, Case
from flawline.report.content import AuditReport, Evaluation
from flawline.report.listing import Listing, Row
from flawline.report.rendering import VERDICTS, macros
from flawline.report.wording import spoken
from flawline.review.agreement import reviews_of

_TONES = {"clean": "good", "flawed": "bad", "awaiting_confirmation": "warn"}


def item_listing(benchmark: Benchmark, each: Evaluation, is_public: bool) -> Listing:
    item, trials = macros("item.html"), {name: dict(score.trials) for name, score in each.scores.items()}
    rows = []
    for position, case in enumerate(each.cases, start=1):
        labels = list(dict.fromkeys(label.label for label in case.labels))
        values = {"outcome": [case.outcome], "label": labels, "metric": _metric_values(case, trials)}
        reviews = reviews_of(case)
        values["review"] = ["reviewed"] * bool(reviews) + ["changed"] * any(r.verdict != r.judges_said for r in reviews)
        name, texts = f"Item {position}", []
        if not is_public:
            view, call = benchmark.view(case), each.calls[case.item.id]
            name = case.item.id
            texts = [str(item.answer(case, view, call, reviews)), str(item.question(view, call))]
        rows.append(Row(name, spoken(case.outcome), _tone(benchmark, case), spoken(", ".join(labels)), values, texts))
    outcomes = [*(outcome.name for outcome in benchmark.outcomes), NO_ANSWER, NOT_SCORED]
    metrics = {
        f"{metric.name}{suffix}": f"{metric.title}{meaning}"
        for metric in benchmark.metrics
        if trials.get(metric.name)
        for suffix, meaning in {"": "", ":yes": ": yes", ":no": ": no"}.items()
    }
    return Listing("item", rows, {"outcome": dict.fromkeys(outcomes, ""), "label": {}, "metric": metrics, "review": {}})


def _tone(benchmark: Benchmark, case: Case) -> str:
    return "good" if benchmark.is_correct(case.outcome) else "" if case.outcome in (NO_ANSWER, NOT_SCORED) else "bad"


def _metric_values(case: Case, trials: dict[str, dict[str, bool | None]]) -> list[str]:
    """A trial is an item, or its group."""
    values = []
    for metric, results in trials.items():
        if (result := results.get(case.item.id, results.get(case.item.group))) is not None:
            values += [metric, f"{metric}:{'yes' if result else 'no'}"]
    return values


def task_listing(audit: AuditReport, is_public: bool) -> Listing:
    rows = []
    for position, task in enumerate(audit.tasks, start=1):
        kinds = list(dict.fromkeys(task.kinds)) if task.verdict == "flawed" or not is_public else []
        rows.append(
            Row(
                f"Item {position}" if is_public and audit.benchmark else task.task_id,
                VERDICTS.get(task.verdict, task.verdict),
                _TONES.get(task.verdict, ""),
                spoken(", ".join(kinds)),
                {"verdict": [task.verdict], "kind": kinds},
                [] if is_public else [str(macros("item.html").task(task))],
            )
        )
    return Listing("task", rows, {"verdict": VERDICTS, "kind": {}})
