"""What a stage is, and how any stage's table is built and checked before it is committed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from assets.tables.freshness import TableState
from flawline._faults import NOT_FAULTS, described
from flawline._storable import storable
from flawline.checks import Finding, Rule
from flawline.errors import DamagedData
from flawline.records import Json
from resources.storage.tables import CheckResult, Update
from schemas.checks.catalogue import CONTENT_CHECKS, INPUTS, SHAPE, Check
from schemas.names import CollectionKey
from schemas.tables import Table

if TYPE_CHECKING:
    import polars as pl


class Source(Protocol):
    """The stored data behind one file of a table: a collection, or an audited suite."""

    @property
    def state(self) -> TableState: ...

    @property
    def key(self) -> CollectionKey: ...

    @property
    def key_columns(self) -> Json:
        """The values that all its rows share."""

    def check_content(self, table: Table, rows: list[Json], frame: "pl.DataFrame") -> list[CheckResult]: ...


Data = TypeVar("Data", bound=Source)


@dataclass(frozen=True)
class Stage(Generic[Data]):
    """`build` gives the rows, without the key columns, from stored data alone. `summarise` is for the UI."""

    table: Table
    source: Callable[[Any, CollectionKey], Data]
    build: Callable[[Data], list[Json]]
    summarise: Callable[[Sequence[Json]], Json] = lambda rows: {}

    @property
    def name(self) -> str:
        return self.table.name.removeprefix("audit_")


def checks_of(table: Table, rules: Sequence[Rule[Any]]) -> list[Check]:
    return [INPUTS, SHAPE, *content_checks(table, rules)]


def content_checks(table: Table, rules: Sequence[Rule[Any]]) -> list[Check]:
    return [*CONTENT_CHECKS.get(table.name, ()), *map(Check.of, rules)]


def results_of(checks: Sequence[Check], findings: Mapping[str, Finding]) -> list[CheckResult]:
    return [result_of(check, findings[check.name]) for check in checks if check.name in findings]


def result_of(check: Check, finding: Finding) -> CheckResult:
    return CheckResult(name=check.name, severity=check.severity, finding=finding)


def build_outdated(stage: Stage[Any], state: TableState) -> list[Update]:
    """A collection whose earlier stages are not current is left as it is, and so stays marked as stale."""
    earlier = state.stages_before(stage.name)
    due = [key for key in state.keys if state.problem(stage.name, key) and not state.first_problem(key, earlier)]
    return [build_table(stage, stage.source(state, key)) for key in due]


def build_table(stage: Stage[Data], source: Data, more_checks: Sequence[CheckResult] = ()) -> Update:
    """The update has no frame if a check found an error."""
    from schemas.checks.shape import check_shape, frame_of

    key, table = source.key, stage.table
    inputs = source.state.inputs(stage.name, key)
    shared = {name: value for name, value in source.key_columns.items() if name in table.columns}
    try:
        rows = [shared | storable(row) for row in stage.build(source)]
    except DamagedData as error:
        return Update(key, inputs, [result_of(INPUTS, Finding("failed", str(error)))])
    except NOT_FAULTS:
        raise
    except Exception as error:
        # Other collections, and the report, go on.
        return Update(key, inputs, [result_of(SHAPE, Finding("failed", f"No {stage.name} table. {described(error)}"))])

    checks = [result_of(INPUTS, Finding("passed", "All that was read matched its hash.")), *more_checks]
    try:
        frame = frame_of(table.name, rows)
    except (TypeError, OverflowError) as error:
        malformed = Finding("failed", f"The {stage.name} table is malformed: {str(error).splitlines()[0]}")
        return Update(key, inputs, [*checks, result_of(SHAPE, malformed)])
    shape = result_of(SHAPE, check_shape(table.name, frame))
    checks.append(shape)
    if not shape.is_error:
        checks += source.check_content(table, rows, frame)
    if any(check.is_error for check in checks):
        return Update(key, inputs, checks)
    return Update(key, inputs, checks, frame, stage.summarise(rows))
