"""A stage's outcome as the Dagster UI shows it: metadata, a data version and check results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import dagster as dg

from assets.tables.builder import Stage
from assets.tables.freshness import TableState
from flawline.checks import Finding
from flawline.digests import digest
from flawline.records import Json
from resources.storage.costs import total
from resources.storage.tables import CheckResult, Update, content_digest
from schemas.checks.catalogue import Check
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
    """A table once these updates are committed."""

    def __init__(self, stage: Stage[Any], state: TableState, updates: Sequence[Update]) -> None:
        self.stage, self.state, self.updates = stage, state, updates
        fresh = {update.key: _fresh(update) for update in updates}
        self._parts = [fresh.get(key) or self._kept(key) for key in state.keys]

    def _kept(self, key: CollectionKey) -> _Part:
        entry = self.state.entry(self.stage.name, key)
        if entry.file is None or self.state.problem(self.stage.name, key):
            return _Part(key, ())
        return _Part(key, entry.checks, entry.file.digest, entry.file.rows, entry.file.summary)

    def failure(self) -> str | None:
        """Why the stage has nothing current to show, if it has not."""
        if any(part.digest for part in self._parts):
            return None
        errors = [check.finding.message for part in self._parts for check in part.checks if check.is_error]
        return errors[0] if errors else f"The stages before {self.stage.name} are not current. Materialise them first."

    def data_version(self) -> dg.DataVersion:
        return dg.DataVersion(digest([[part.key, part.digest] for part in self._parts])[:32])

    def summaries(self) -> dict[CollectionKey, Json]:
        return {part.key: part.summary for part in self._parts if part.summary}

    def metadata(self) -> Json:
        metadata: Json = {"dagster/partition_row_count": sum(part.rows for part in self._parts)}
        if self.state.partition.model:
            metadata["collections"] = "; ".join(part.name for part in self._parts[-_MOST_LISTED:])
        costs = [summary["cost_usd"] for summary in self.summaries().values() if "cost_usd" in summary]
        if costs:
            cost = total(costs)
            metadata["cost_usd"] = "unknown" if cost is None else float(cost)
        return metadata | self._preview()

    def _preview(self) -> Json:
        frame = next((update.frame for update in reversed(self.updates) if update.frame is not None), None)
        if frame is None:
            key = next(part.key for part in reversed(self._parts) if part.digest)
            file = self.state.file(self.stage.name, key)
            frame = self.state.tables.read(self.stage.name, key, file) if file else None
        if frame is None or frame.is_empty():
            return {}
        shown = frame.head(_PREVIEW_ROWS).drop("benchmark", "split", "dataset_hash", strict=False)
        rows = [{name: _cell(value) for name, value in row.items()} for row in shown.to_dicts()]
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
            listed = list((unmet or findings).items())[-_MOST_LISTED:]
            lines = [f"{name}: {_worded(finding)}" for name, finding in listed]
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


def _cell(value: object) -> str:
    return "" if value is None else str(value)[:_PREVIEW_CHARS]


def _worded(finding: Finding) -> str:
    return f"Not checked. {finding.message}" if finding.status == "not_checked" else finding.message
