"""A stage's outcome as the Dagster UI shows it: metadata, a data version and check results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import dagster as dg

from assets.evaluation.state import PartitionState
from assets.tables.builder import Check, total
from flawline.checks import Finding
from flawline.digests import digest
from flawline.records import Json
from resources.storage.tables import CheckResult, Update, content_digest
from schemas.names import CollectionKey
from schemas.tables import Table

_PREVIEW_ROWS = 8
_PREVIEW_CHARS = 160
_MOST_LISTED = 10


@dataclass(frozen=True)
class _Part:
    """One collection's share of the table, be it kept or freshly built."""

    key: CollectionKey
    checks: Sequence[CheckResult]
    digest: str | None = None
    rows: int = 0
    summary: Json | None = None

    @property
    def name(self) -> str:
        return f"{self.key.variant}, round {self.key.round}" if self.key.model else self.key.split


def column_schema(table: Table) -> dg.TableSchema:
    columns = [dg.TableColumn(name, column.type, column.description) for name, column in table.columns.items()]
    return dg.TableSchema(columns)


class Presentation:
    def __init__(self, table: Table, state: PartitionState, updates: Sequence[Update]) -> None:
        self._table, self._state, self._updates = table, state, updates
        fresh = {update.key: _fresh(update) for update in updates}
        self._parts = [fresh.get(key) or self._kept(key) for key in state.keys]

    def _kept(self, key: CollectionKey) -> _Part:
        entry = self._state.entry(self._table.name, key)
        if entry.file is None or self._state.problem(self._table.name, key):
            return _Part(key, ())
        return _Part(key, entry.checks, entry.file.digest, entry.file.rows, entry.file.summary)

    def failure(self) -> str | None:
        """Why the stage has nothing current to show, if it has not."""
        if any(part.digest for part in self._parts):
            return None
        errors = [check.finding.message for part in self._parts for check in part.checks if check.is_error]
        return errors[0] if errors else f"The stages before {self._table.name} are not current. Materialise them first."

    def output(self) -> dg.Output[Sequence[Update]]:
        version = dg.DataVersion(digest([[part.key, part.digest] for part in self._parts])[:32])
        return dg.Output(self._updates, metadata=self._metadata(), data_version=version)

    def _metadata(self) -> Json:
        metadata: Json = {"dagster/partition_row_count": sum(part.rows for part in self._parts)}
        summaries = {part.name: part.summary for part in self._parts if part.summary}
        if self._state.partition.model:
            metadata["collections"] = "; ".join(part.name for part in self._parts[-_MOST_LISTED:])
        else:
            metadata |= self._state.project.splits.manifest(*self._state.partition[:2]).model_dump(
                include={"dataset_hash", "source", "seed", "generator_version"}, exclude_none=True
            )
        if costs := [summary["cost_usd"] for summary in summaries.values() if "cost_usd" in summary]:
            metadata["cost_usd"] = "unknown" if (cost := total(costs)) is None else float(cost)
        if headlines := [f"{s['headline']} ({name})" for name, s in summaries.items() if "headline" in s]:
            metadata["headline"] = "; ".join(headlines[-_MOST_LISTED:])
        return metadata | self._preview()

    def _preview(self) -> Json:
        frame = next((update.frame for update in reversed(self._updates) if update.frame is not None), None)
        if frame is None:
            key = next(part.key for part in reversed(self._parts) if part.digest)
            file = self._state.file(self._table.name, key)
            frame = self._state.tables.read(self._table.name, key, file) if file else None
        if frame is None or frame.is_empty():
            return {}
        shown = frame.head(_PREVIEW_ROWS).drop("benchmark", "split", "model", "dataset_hash", strict=False)
        rows = [
            {name: "" if v is None else str(v)[:_PREVIEW_CHARS] for name, v in row.items()} for row in shown.to_dicts()
        ]
        schema = dg.TableSchema([dg.TableColumn(name) for name in shown.columns])
        return {"preview": dg.MetadataValue.table([dg.TableRecord(row) for row in rows], schema)}

    def check_results(self, checks: Sequence[Check]) -> Iterator[dg.AssetCheckResult]:
        """A check passes only if it passed for every variant and round."""
        for check in checks:
            findings = {
                part.name: next((result.finding for result in part.checks if result.name == check.name), _NOT_REACHED)
                for part in self._parts
            }
            unmet = {name: finding for name, finding in findings.items() if finding.status != "passed"}
            is_error = check.severity == "error" and any(finding.status == "failed" for finding in unmet.values())
            lines = [
                f"{name}: {'Not checked. ' * (finding.status == 'not_checked')}{finding.message}"
                for name, finding in list((unmet or findings).items())[-_MOST_LISTED:]
            ]
            yield dg.AssetCheckResult(
                check_name=check.name,
                passed=not unmet,
                severity=dg.AssetCheckSeverity.ERROR if is_error else dg.AssetCheckSeverity.WARN,
                description=" ".join(lines),
                metadata={"finding": dg.MetadataValue.text("\n".join(lines))},
            )


_NOT_REACHED = Finding("not_checked", "An earlier check or stage failed, or is outdated.")


def _fresh(update: Update) -> _Part:
    if update.frame is None:
        return _Part(update.key, update.checks)
    return _Part(update.key, update.checks, content_digest(update.frame), update.frame.height, update.summary)
