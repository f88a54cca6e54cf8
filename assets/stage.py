"""What a stage is, and how any stage's table is built and checked."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from assets.collection import Collection
from assets.freshness import PartitionState, stages_before
from flawline._faults import NOT_FAULTS, described
from flawline._storable import storable
from flawline.benchmark import Benchmark
from flawline.checks import Finding, Rule, Severity
from flawline.errors import DamagedData
from flawline.records import Json, Score
from resources.calls import Caller
from resources.progress import Log
from resources.table_store import CheckResult, Update
from schemas.content_rules import rules_for
from schemas.expectations import check_content
from schemas.names import Partition
from schemas.run_options import RunOptions
from schemas.tables import Table


@dataclass(frozen=True)
class Stage:
    """`build` gives a collection's rows, without the key columns, from stored data alone.

    `collect`, which only replies and judgements have, first makes the calls and writes the manifests.
    """

    table: Table
    description: str
    build: Callable[[Collection], list[Json]]
    collect: Callable[[Partition, RunOptions, Caller, Log], None] | None = None
    summarise: Callable[[Collection, Sequence[Json]], Json] = lambda collection, rows: {}

    @property
    def name(self) -> str:
        return self.table.name


@dataclass(frozen=True)
class Check:
    name: str
    severity: Severity
    description: str


INPUTS = Check("inputs_intact", "error", "The stored data and earlier tables that this one rests on are undamaged.")
SHAPE = Check("shape", "error", "pandera: the table has its declared columns, types, ranges and unique keys.")
_ONE_ROW_EACH: Rule[tuple[str, float]] = Rule(
    "one_row_per_item",
    "any",
    "error",
    "Each item that was asked for has exactly one row, and no other item has any.",
    "items have a row too few or too many",
    dict,
    least=0,
    most=0,
)


def _rules(benchmark: Benchmark, table: Table) -> list[Rule[Any]]:
    is_per_item = table.unique == ("item_id",) and table.name != "items"
    return [*([_ONE_ROW_EACH] if is_per_item else []), *rules_for(benchmark, table.name)]


def checks_of(benchmark: Benchmark, table: Table) -> list[Check]:
    content = [Check(r.name, r.severity, f"Great Expectations: {r.description}") for r in _rules(benchmark, table)]
    return [INPUTS, SHAPE, *content]


def build_outdated(stage: Stage, state: PartitionState) -> list[Update]:
    """A collection whose earlier stages are not current is left as it is, and so stays marked as stale."""
    return [
        build_table(stage, Collection(state, key))
        for key in state.keys
        if state.problem(stage.name, key) and not state.first_problem(key, stages_before(stage.name))
    ]


def build_table(stage: Stage, collection: Collection, more_checks: Sequence[CheckResult] = ()) -> Update:
    from schemas.shape import check_shape, frame_of

    key, inputs = collection.key, collection.state.inputs(stage.name, collection.key)
    key_columns = {name: value for name, value in key._asdict().items() if name in stage.table.columns}
    try:
        rows = [key_columns | storable(row) for row in stage.build(collection)]
    except DamagedData as error:
        return Update(key, inputs, [_result(INPUTS, Finding("failed", str(error)))])
    except NOT_FAULTS:
        raise
    except Exception as error:
        # Other collections, and the report, go on.
        return Update(key, inputs, [_result(SHAPE, Finding("failed", f"No {stage.name} table. {described(error)}"))])
    checks = [_result(INPUTS, Finding("passed", "All that was read matched its hash.")), *more_checks]
    try:
        frame = frame_of(stage.name, rows)
    except (TypeError, OverflowError) as error:
        finding = Finding("failed", f"The {stage.name} table is malformed: {str(error).splitlines()[0]}")
        return Update(key, inputs, [*checks, _result(SHAPE, finding)])
    checks.append(_result(SHAPE, check_shape(stage.name, frame)))
    if not checks[-1].is_error:
        collection.hold(stage.name, rows)
        checks += _content_checks(stage, collection)
    if any(check.is_error for check in checks):
        return Update(key, inputs, checks)
    return Update(key, inputs, checks, frame, stage.summarise(collection, rows))


def _result(check: Check | Rule[Any], finding: Finding) -> CheckResult:
    return CheckResult(name=check.name, severity=check.severity, finding=finding)


def _content_checks(stage: Stage, collection: Collection) -> list[CheckResult]:
    rules, rows = _rules(collection.benchmark, stage.table), collection.rows(stage.name)
    measures = {}
    if _ONE_ROW_EACH in rules:
        surplus = Counter(row["item_id"] for row in rows)
        surplus.subtract(collection.asked.keys() if stage.name == "replies" else _item_ids(collection))
        measures[_ONE_ROW_EACH.name] = _ONE_ROW_EACH.measure(list(surplus.items()))
    # The other rules take the rows' items for granted.
    if not any(measures.get(_ONE_ROW_EACH.name, {}).values()):
        subjects = _subjects(stage, collection)
        measures |= {rule.name: rule.measure(subjects) for rule in rules if rule is not _ONE_ROW_EACH}
    measured = [(rule, measures[rule.name]) for rule in rules if rule.name in measures]
    findings = check_content(measured)
    return [_result(rule, findings[rule.name]) for rule, _ in measured]


def _item_ids(collection: Collection) -> list[str]:
    return [row["item_id"] for row in collection.rows("replies")]


def _subjects(stage: Stage, collection: Collection) -> Sequence[Any]:
    if stage.name == "items":
        return list(collection.items.values())
    return scores_of(collection) if stage.name == "scores" else collection.cases(stage.name)


def scores_of(collection: Collection) -> list[Score]:
    names = [field.name for field in fields(Score) if field.name != "trials"]
    return [Score(**{name: row[name] for name in names}) for row in collection.rows("scores")]


def total(amounts: Sequence[float | None]) -> float | None:
    """Unknown if any part is."""
    return None if None in amounts else round(sum(amount or 0 for amount in amounts), 12)
