"""A stage as a Dagster asset: how it is declared, and what it yields."""

import functools
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import dagster as dg

from assets.tables.builder import Stage, build_outdated
from assets.tables.code_versions import stage_version
from assets.tables.freshness import TableState
from assets.tables.presentation import Presentation, column_schema
from flawline.errors import RefusedInput
from flawline.records import Json
from resources.storage.tables import Update
from schemas.checks.catalogue import Check

# Partitioned checks and some metadata are previews in the pinned release. Users can do nothing about that.
warnings.filterwarnings("ignore", category=dg.PreviewWarning)
warnings.filterwarnings("ignore", category=dg.BetaWarning)

Events = Iterator[dg.Output[Any] | dg.AssetCheckResult]
Decorator = Callable[[Callable[..., Events]], dg.AssetsDefinition]


def table_asset(
    owner: str, stage: Stage[Any], checks: Sequence[Check], partitions: dg.PartitionsDefinition[Any], **inputs: Any
) -> Decorator:
    """`@dg.asset` for the table `owner/stage`, which the IO manager `tables` commits. `inputs` are `ins` and `deps`."""
    key = dg.AssetKey([owner, stage.name])
    declare = dg.asset(
        key=key,
        group_name=owner,
        partitions_def=partitions,
        io_manager_key="tables",
        code_version=stage_version(owner, stage.name),
        kinds={"duckdb", "parquet"},
        metadata={"dagster/column_schema": column_schema(stage.table)},
        output_required=False,
        check_specs=[
            dg.AssetCheckSpec(check.name, asset=key, description=check.description, partitions_def=partitions)
            for check in checks
        ],
        **inputs,
    )

    def decorate(function: Callable[..., Events]) -> dg.AssetsDefinition:
        @functools.wraps(function)
        def with_refusals_shown(*arguments: Any, **resources: Any) -> Events:
            with refusals_shown():
                yield from function(*arguments, **resources)

        return declare(with_refusals_shown)

    return decorate


@contextmanager
def refusals_shown() -> Iterator[None]:
    """The UI shows a `Failure` by its message, where it would show any other error by its traceback."""
    try:
        yield
    except RefusedInput as error:
        raise dg.Failure(str(error), allow_retries=False) from error


def materialise(stage: Stage[Any], state: TableState, checks: Sequence[Check]) -> Events:
    """Builds and checks the outdated parts of the table, and hands them to the IO manager."""
    return conclude(Presentation(stage, state, build_outdated(stage, state)), checks)


def conclude(shown: Presentation, checks: Sequence[Check], metadata: Json | None = None) -> Events:
    failure = shown.failure()
    if failure:
        # No table changes, but the pointer notes the failure, which marks the scores as stale.
        shown.state.tables.commit(shown.stage.name, shown.state.partition, shown.updates)
    else:
        output: dg.Output[Sequence[Update]] = dg.Output(
            shown.updates, metadata=(metadata or {}) | shown.metadata(), data_version=shown.data_version()
        )
        yield output
    yield from shown.check_results(checks)
    if failure:
        raise dg.Failure(failure, allow_retries=False)


def leave_unchanged(context: dg.AssetExecutionContext) -> Events:
    """Ends a step with no table and no check evaluated. Dagster wants an output for each check even so."""
    for name, output in context.op_def.outs.items():
        if output.is_required:
            yield dg.Output(None, output_name=name)
