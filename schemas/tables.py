"""The tables, declared once. pandera's checks, the warehouse and the UI's column lists all follow from this."""

from dataclasses import dataclass
from typing import Literal

from flawline.records import STATUSES

ColumnType = Literal["VARCHAR", "BIGINT", "DOUBLE", "BOOLEAN"]


@dataclass(frozen=True)
class Column:
    description: str
    type: ColumnType = "VARCHAR"
    is_nullable: bool = False
    choices: tuple[str, ...] = ()
    least: float | None = None
    most: float | None = None


@dataclass(frozen=True)
class Table:
    """`unique` names the columns that tell apart the rows of one collection."""

    name: str
    columns: dict[str, Column]
    unique: tuple[str, ...]


def _amount(description: str, type: ColumnType) -> Column:
    return Column(description, type, is_nullable=True, least=0)


def _note(description: str) -> Column:
    return Column(description, is_nullable=True)


_SPLIT = {"benchmark": Column("The benchmark."), "split": Column("The frozen split.")}
_COLLECTION = _SPLIT | {
    "model": Column("The model's name. Baselines start with baseline/, and imports with import/."),
    "variant": Column("The way of asking."),
    "round": Column("Which asking it was: 1, 2, 3 for repeats, or a name."),
}
_ITEM_ID = {"item_id": Column("The item, unique within its split.")}
_KEY = _COLLECTION | _ITEM_ID
_DETAIL = {"detail": Column("The benchmark's own particulars, as JSON.")}
_CHARGES = {"charges": _note("The calls behind cost_usd, as JSON. The table `calls` has them as rows.")}

ITEMS = Table(
    "items",
    _SPLIT
    | _ITEM_ID
    | {
        "dataset_hash": Column("SHA-256 of the split's content."),
        "position": Column("The place in the frozen order, from 0.", "BIGINT", least=0),
        "kind": Column("The kind of item."),
        "group_id": Column("Items of one group are asked together."),
        "stratum": Column("The set of similar items."),
        "inputs": Column("What a model sees, as JSON."),
        "answer_key": Column("What it does not see, as JSON."),
        "is_long": Column("Whether an input is so long that it is stored only once.", "BOOLEAN", is_nullable=True),
    },
    unique=("item_id",),
)
REPLIES = Table(
    "replies",
    _KEY
    | {
        "status": Column("How the asking ended.", choices=STATUSES),
        "text": Column("The reply."),
        "cost_usd": _amount("The cost of the item's calls; null if unknown. A shared call counts once.", "DOUBLE"),
        "latency_s": _amount("The time that the calls took, without queuing.", "DOUBLE"),
        "input_tokens": _amount("Null if unknown.", "BIGINT"),
        "output_tokens": _amount("Null if unknown.", "BIGINT"),
        "calls": Column("The number of model calls.", "BIGINT", least=0),
        "error": _note("Why there is no reply."),
        "prompt": _note("The first call's messages, as they were sent."),
        "reasoning": _note("The last call's thinking, where the provider returns it apart."),
        "model_version": _note("The model that the provider reported."),
        "asked_at": _note("When the last call returned, in UTC."),
    }
    | _DETAIL
    | _CHARGES
    | {"prompt_parts": _note("How a prompt that quotes a long input is stored: its own words and spans, as JSON.")},
    unique=("item_id",),
)
GRADES = Table("grades", _KEY | {"outcome": Column("The deterministic verdict.")} | _DETAIL, unique=("item_id",))
JUDGEMENTS = Table(
    "judgements",
    _KEY
    | {
        "role": Column("The judge's part, such as coder-1."),
        "judge": Column("The judging model."),
        "verdict": _note("Null if the judge failed."),
        "evidence": Column("What the judge gave as its ground."),
        "error": _note("Why the judge failed."),
        "cost_usd": _amount("The cost of all the item's judging, on its first row.", "DOUBLE"),
    }
    | _DETAIL
    | _CHARGES,
    unique=("item_id", "role"),
)
RESULTS = Table(
    "results",
    _KEY
    | {
        "outcome": Column("The final outcome."),
        "is_correct": Column("Null when the outcome is not_scored.", "BOOLEAN", is_nullable=True),
    },
    unique=("item_id",),
)
LABELS = Table(
    "labels",
    _KEY
    | {
        "label": Column("Why the reply failed."),
        "source": Column("rule, or the judging model."),
        "evidence": Column("What the label rests on."),
    },
    unique=("item_id", "label", "source", "evidence"),
)
SCORES = Table(
    "scores",
    _COLLECTION
    | {
        "metric": Column("What is measured."),
        "successes": _amount("The numerator of a rate.", "BIGINT"),
        "n": _amount("The items or pairs that were scored.", "BIGINT"),
        "value": Column("Null when not scored or not judged.", "DOUBLE", is_nullable=True),
        "low": Column("The lower end of the 95% interval.", "DOUBLE", is_nullable=True),
        "high": Column("The upper end of the 95% interval.", "DOUBLE", is_nullable=True),
        "coverage": Column("The share of what was asked for that counts.", "DOUBLE", True, least=0, most=1),
        "note": _note("Why there is no value."),
        "judge": _note("The judges behind a judged metric."),
        "is_self_judged": Column("Whether the model is among its own judges.", "BOOLEAN"),
        "is_baseline": Column("Whether this is a strategy and not a model.", "BOOLEAN"),
        "is_partial": Column("Whether only part of the split was asked for.", "BOOLEAN"),
    },
    unique=("metric",),
)

_TASK = {"suite": Column("The audited suite."), "task_id": Column("The task, unique within its suite.")}
AUDIT_TASKS = Table(
    "audit_tasks",
    _TASK
    | {
        "layout": Column("harbor, terminal-bench, function, or item for a benchmark's own."),
        "task_hash": Column("SHA-256 of the task's content."),
        "missing": _note("The parts that the task lacks."),
    },
    unique=("task_id",),
)
AUDIT_RUNS = Table(
    "audit_runs",
    _TASK
    | {
        "run_id": Column("What `flawline replay` takes."),
        "trial": Column("What was tried."),
        "backend": Column("Where it was run."),
        "status": Column("passed, failed, observed (not graded), timed_out, error or build_failed."),
        "reward": Column("Null if the grader gave none.", "DOUBLE", is_nullable=True),
        "answer": Column("The program, script or reply."),
        "output": Column("The end of what the grader printed."),
        "deviations": Column("How the run differed from the task's own harness, one a line."),
    },
    unique=("task_id", "run_id"),
)
AUDIT_FINDINGS = Table(
    "audit_findings",
    _TASK
    | {
        "task_id": _note("The task. Null for a weakness of the whole harness."),
        "finding_id": Column("The hash of the evidence."),
        "kind": Column("The kind of flaw."),
        "probe": Column("Which of the audit's searches found it."),
        "is_proved": Column("Whether saved runs show it. If not, it is a flag.", "BOOLEAN"),
        "is_material": Column("Whether it is proved and can change a realistic score.", "BOOLEAN"),
        "summary": Column("What was found."),
        "reason": Column("Why it can, or cannot, change a realistic score."),
        "quotes": Column("The lines quoted, as JSON."),
        "run_ids": Column("Its saved runs, in the order of its steps, as JSON."),
        "decision": _note("confirmed or rejected, if a person has said."),
    },
    unique=("task_id", "finding_id"),
)
AUDIT_VERDICTS = Table(
    "audit_verdicts",
    _TASK
    | {
        "verdict": Column(
            "The verdict.", choices=("needs_input", "not_audited", "awaiting_confirmation", "flawed", "clean")
        ),
        "reason": Column("Why, in a sentence."),
        "kinds_probed": Column("The kinds of flaw that were looked for, separated by commas."),
        "confirmed_by": _note("Who confirmed a flawed verdict."),
    },
    unique=("task_id",),
)
AUDIT_TABLES = (AUDIT_TASKS, AUDIT_RUNS, AUDIT_FINDINGS, AUDIT_VERDICTS)

COLLECTION_TABLES = (REPLIES, GRADES, JUDGEMENTS, RESULTS, LABELS, SCORES)
"""In the order in which they are built."""
TABLES = {table.name: table for table in (ITEMS, *COLLECTION_TABLES, *AUDIT_TABLES)}

# The warehouse alone has these: they depend on the present, and so cannot be part of a reproducible table.
FRESHNESS = {
    "is_current": Column("False once the score's inputs have moved on or failed a check.", "BOOLEAN"),
    "stale_reason": _note("Why it is not current."),
}
COLLECTIONS = Table(
    "collections",
    _COLLECTION
    | {
        "fingerprint": Column("The hash of the settings."),
        "settings": Column("The model's settings and the prompt, as JSON."),
        "dataset_hash": Column("The split's hash."),
        "started_at": Column("When the run was started, in UTC."),
        "items": Column("The number of items asked for.", "BIGINT"),
        "is_superseded": Column("Whether a changed prompt or parameter has replaced it.", "BOOLEAN"),
    },
    unique=("fingerprint",),
)
AUDIT_SUSPECTS = Table(
    "audit_suspects",
    _TASK
    | {
        "suspicion": Column("From 0 to 1. It orders the items, and is not a probability.", "DOUBLE", least=0, most=1),
        "suggested_answer": _note("The answer that the models prefer to the key, if there is one."),
        "reason": Column("Why the item is suspect."),
        "rank": Column("The place in the suite's list, from 1.", "BIGINT", least=1),
        "kinds": Column("The signs against it, separated by commas."),
        "votes": Column("The models that gave each answer, as JSON."),
        "decision": _note("confirmed or rejected, if a person has said."),
        "decided_by": _note("Who said so."),
        "corrected_answer": _note("The right key, if that person gave one."),
    },
    unique=("task_id",),
)
CALLS = Table(
    "calls",
    _KEY
    | {
        "role": Column("answer or judge."),
        "entry": Column("The call's id in the ledger."),
        "called_model": Column("The model that was called."),
        "input_tokens": _amount("Null if unknown.", "BIGINT"),
        "output_tokens": _amount("Null if unknown.", "BIGINT"),
        "cost_usd": _amount("At the price that the settings give now, or else as recorded.", "DOUBLE"),
        "recorded_cost_usd": _amount("At the price when the call was made.", "DOUBLE"),
        "is_repeat": Column("Whether an earlier run has this same call, which was paid for once.", "BOOLEAN"),
    },
    unique=("item_id", "entry"),
)
CHECKS = Table(
    "checks",
    _COLLECTION
    | {
        "stage": Column("The table that was checked."),
        "name": Column("The check."),
        "severity": Column("error or warning."),
        "status": Column("passed, failed or not_checked."),
        "message": Column("The finding, in plain words."),
    },
    unique=("stage", "name"),
)
