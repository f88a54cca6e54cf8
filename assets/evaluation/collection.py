"""One collection, read back from its manifests and tables as the records that a benchmark works on."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from assets.evaluation.state import STAGE_NAMES, PartitionState
from assets.tables.builder import content_checks, results_of
from flawline.benchmark import Benchmark, Panel
from flawline.checks import Rule
from flawline.errors import DamagedData
from flawline.records import NO_ANSWER, Case, Grade, Item, Json, Judgement, Label, Reply, Score
from flawline.registry import find_benchmark
from resources.storage.ledger import Ledger
from resources.storage.tables import CheckResult
from schemas.checks.catalogue import ONE_ROW_EACH
from schemas.names import CollectionKey
from schemas.stored.ledger import Entry
from schemas.stored.manifests import Header, ItemRecord, Manifest
from schemas.tables import Table

if TYPE_CHECKING:
    import polars as pl


def rules_of(benchmark: Benchmark, table: Table) -> list[Rule[Any]]:
    return [rule for rule in benchmark.rules if rule.stage == table.name]


def score_of(row: Json) -> Score:
    """A row of `scores`, which does not hold the trials."""
    return Score(**{field.name: row[field.name] for field in fields(Score) if field.name != "trials"})


class Collection:
    def __init__(self, state: PartitionState, key: CollectionKey) -> None:
        self.state, self.key, self.project = state, key, state.project
        self.benchmark = find_benchmark(key.benchmark)
        self._ledger = Ledger(self.project.ledger_folder)
        self._rows: dict[str, Sequence[Json]] = {}

    @property
    def key_columns(self) -> Json:
        return self.key._asdict()

    @cached_property
    def items(self) -> dict[str, Item]:
        """The whole split's."""
        return {item.id: item for item in self.project.splits.items(self.key.benchmark, self.key.split)}

    @cached_property
    def header(self) -> Header:
        header = self.project.manifests.header(self.key)
        if header is None or header.dataset_hash != self.state.dataset_hash:
            raise DamagedData(f"{self.key}: the split that was asked has been removed or replaced. Repeat the run.")
        return header

    @cached_property
    def asked(self) -> dict[str, ItemRecord]:
        manifest = self.project.manifests.load(self.header.key)
        return manifest.records if manifest else {}

    @cached_property
    def judging(self) -> Manifest | None:
        return self.project.manifests.load(self.key, "judging")

    @property
    def panel(self) -> Panel:
        """The judges that were asked, whatever is configured now."""
        panel: Panel = self.judging.header.settings["panel"] if self.judging else {}
        return panel

    def entries(self, record: ItemRecord) -> list[Entry]:
        """The ledger entries of a record's steps."""
        return [self._ledger.shard(step.shard).entry(step.entry) for step in record.steps]

    def rows(self, table: str) -> Sequence[Json]:
        if table not in self._rows:
            file = self.state.file(table, self.key)
            self._rows[table] = self.state.tables.read(table, self.key, file).to_dicts() if file else []
        return self._rows[table]

    def hold(self, table: str, rows: Sequence[Json]) -> None:
        """Stand in for the stored table with rows that are not committed yet, so that they can be checked."""
        self._rows[table] = rows

    def cases(self, through: str) -> list[Case]:
        """With what the stages up to and including `through` have found."""
        tables = STAGE_NAMES[: STAGE_NAMES.index(through) + 1]
        found: dict[str, Json] = {}
        for row in self.rows("replies"):
            reply = Reply(row["status"], row["text"], row["error"], json.loads(row["detail"]))
            found[row["item_id"]] = {"item": self.items[row["item_id"]], "reply": reply}
        for table in tables[1:]:
            if table in _FIELDS:
                for item_id, rows in _by_item(self.rows(table)).items():
                    found[item_id] |= _FIELDS[table](rows)
        return [Case(**fields) for fields in found.values()]

    def check_content(self, table: Table, rows: list[Json], frame: "pl.DataFrame") -> list[CheckResult]:
        """Runs the table's suite, and then the benchmark's own rules."""
        from schemas.checks.suites import Expected
        from schemas.checks.validation import check_rules, check_table

        self.hold(table.name, rows)
        outcomes = [NO_ANSWER, *(outcome.name for outcome in self.benchmark.outcomes)]
        is_per_item = table.name in ("replies", "grades", "results")
        expected = Expected(list(self.asked) if is_per_item else (), outcomes)
        findings = check_table(table.name, self._with_earlier_columns(table, frame), expected)
        rules = rules_of(self.benchmark, table)
        # All else takes the rows' items for granted.
        if is_per_item and findings[ONE_ROW_EACH.name].status == "failed":
            return results_of([ONE_ROW_EACH], findings)
        subjects = self._subjects(table) if rules else []
        findings |= check_rules([(rule, rule.measure(subjects)) for rule in rules])
        return results_of(content_checks(table, rules), findings)

    def _with_earlier_columns(self, table: Table, frame: "pl.DataFrame") -> "pl.DataFrame":
        import polars as pl

        def beside(earlier: str, column: str) -> pl.Series:
            by_item = {row["item_id"]: row[column] for row in self.rows(earlier)}
            return pl.Series([by_item.get(item_id) for item_id in frame["item_id"]], dtype=pl.String)

        if table.name == "scores":
            return frame.with_columns(rate=pl.col("successes") / pl.col("n"))
        if table.name == "grades":
            return frame.with_columns(status=beside("replies", "status"))
        if table.name in ("results", "labels"):
            return frame.with_columns(status=beside("replies", "status"), graded=beside("grades", "outcome"))
        return frame

    def _subjects(self, table: Table) -> Sequence[Any]:
        if table.name == "items":
            return list(self.items.values())
        if table.name == "scores":
            return [score_of(row) for row in self.rows("scores")]
        return self.cases(table.name)


def _by_item(rows: Sequence[Json]) -> Mapping[str, list[Json]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["item_id"]].append(row)
    return grouped


def _judgement(row: Json) -> Judgement:
    return Judgement(
        row["role"], row["judge"], row["verdict"], row["evidence"], row["error"], json.loads(row["detail"])
    )


_FIELDS: dict[str, Callable[[list[Json]], Json]] = {
    "grades": lambda rows: {"grade": Grade(rows[0]["outcome"], json.loads(rows[0]["detail"]))},
    "judgements": lambda rows: {"judgements": tuple(map(_judgement, rows))},
    "results": lambda rows: {"outcome": rows[0]["outcome"]},
    "labels": lambda rows: {"labels": tuple(Label(row["label"], row["evidence"], row["source"]) for row in rows)},
}
