"""A run's items and an audit's tasks, as rows of a list. A public report's rows hold outcomes and labels alone.

It withholds ids too: a generated item's id holds its seed, from which the whole split can be made again.
"""

from itertools import starmap

from flawline._faults import guarded
from flawline.benchmark import Benchmark, ItemView
from flawline.records import NO_ANSWER, NOT_SCORED, Case
from flawline.report._selections import named_selections
from flawline.report.addresses import fragment
from flawline.report.content import AuditedTask, AuditReport, Evaluation
from flawline.report.listing import Listing, Row, Write
from flawline.report.rendering import VERDICTS, macros
from flawline.report.wording import spoken
from flawline.review.agreement import reviews_of

_TONES = {"clean": "good", "flawed": "bad", "awaiting_confirmation": "warn", "strong": "warn"}


def item_listing(
    benchmark: Benchmark, each: Evaluation, is_public: bool, write: Write | None = None, items_page: str | None = None
) -> Listing:
    """`items_page` is the address of the split's page of items, as this list's own page must write it."""
    metrics = [m for m in benchmark.metrics if m.is_summarised and m.name in each.scores and each.scores[m.name].trials]
    item, trials = macros("item.html"), {m.name: dict(each.scores[m.name].trials.items()) for m in metrics}

    def row(position: int, case: Case) -> Row:
        labels, reviews = list(dict.fromkeys(label.label for label in case.labels)), reviews_of(case)
        values = {
            "outcome": [case.outcome],
            "label": labels,
            "metric": _metric_values(case, trials),
            "review": ["reviewed"] * bool(reviews) + ["changed"] * any(r.verdict != r.judges_said for r in reviews),
        }
        shown = (spoken(case.outcome), _tone(benchmark, case), spoken(", ".join(labels)), values)
        if is_public:
            return Row(f"Item {position}", *shown)
        view = guarded(lambda: benchmark.view(case), instead=lambda fault: ItemView("", fault))
        call = each.calls[case.item.id]
        texts = [item.answer(case, view, call, reviews), item.question(view, call)]
        return Row(case.item.id, *shown, texts, link=items_page and items_page + fragment(item=case.item.id))

    titles = {
        "outcome": dict.fromkeys([*(outcome.name for outcome in benchmark.outcomes), NO_ANSWER, NOT_SCORED], ""),
        "label": {},
        "metric": {
            f"{metric.name}{suffix}": f"{metric.title}{meaning}"
            for metric in metrics
            for suffix, meaning in {"": "", ":yes": ": yes", ":no": ": no"}.items()
        },
        "review": {},
    }
    listing = Listing("item", starmap(row, enumerate(each.cases, start=1)), titles, write, is_shared=not is_public)
    listing.selections = named_selections(benchmark, each)
    return listing


def _tone(benchmark: Benchmark, case: Case) -> str:
    return "good" if benchmark.is_correct(case.outcome) else "" if case.outcome in (NO_ANSWER, NOT_SCORED) else "bad"


def _metric_values(case: Case, trials: dict[str, dict[str, bool | None]]) -> list[str]:
    """A trial is an item, or its group."""
    values = []
    for metric, results in trials.items():
        if (result := results.get(case.item.id, results.get(case.item.group))) is not None:
            values += [metric, f"{metric}:{'yes' if result else 'no'}"]
    return values


def task_listing(audit: AuditReport, is_public: bool, write: Write) -> Listing:
    verdicts = audit.verdict_titles or VERDICTS

    def row(position: int, task: AuditedTask) -> Row:
        kinds = list(dict.fromkeys(task.kinds)) if task.verdict == "flawed" or not is_public else []
        return Row(
            f"Item {position}" if is_public and audit.benchmark else task.task_id,
            verdicts.get(task.verdict, task.verdict),
            _TONES.get(task.verdict, ""),
            task.note or ", ".join(audit.kind_titles.get(kind) or spoken(kind) for kind in kinds),
            {"verdict": [task.verdict], "kind": kinds},
            [] if is_public else [macros("item.html").task(task)],
        )

    noun = "suspect" if audit.verdict_titles else "task"
    present = {kind for task in audit.tasks for kind in task.kinds}
    titles = {
        "verdict": verdicts,
        "kind": {kind: title for kind, title in audit.kind_titles.items() if kind in present},
    }
    return Listing(noun, starmap(row, enumerate(audit.tasks, start=1)), titles, write)
