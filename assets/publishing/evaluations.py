"""The warehouse's scores as the records that a report is made of. Replies are read when they are used."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from functools import cache, cached_property, lru_cache, partial

from assets.evaluation.collection import Collection
from assets.evaluation.state import STAGE_NAMES, PartitionState
from assets.publishing.contents import is_warehouse_current, refresh_warehouse
from assets.publishing.deferred import ComputedMapping, DeferredMapping, DeferredSequence
from assets.publishing.run_costs import RunCosts, read_run_costs
from flawline._long_texts import joined
from flawline.benchmark import Panel
from flawline.checks import Finding
from flawline.digests import digest
from flawline.errors import DamagedData
from flawline.records import Case, Json, Score
from flawline.registry import benchmarks, find_benchmark
from flawline.report.content import Call, Evaluation, LogbookEntry, SplitReport
from flawline.report.standing import night_of
from resources.models.meaning import meaning_of
from resources.project import Project
from resources.storage.warehouse import reading, records
from schemas.names import BASELINE_PREFIX, CollectionKey

_NIGHTS_IN_MEMORY = 3
_Rows = Mapping[str, list[Json]]


class _Replies:
    """One collection's tables. A stale one's may be damaged or of different ages: only items that all have are kept."""

    def __init__(self, state: PartitionState, key: CollectionKey, costs: Mapping[CollectionKey, RunCosts]) -> None:
        collection = Collection(state, key)
        self._benchmark = collection.benchmark
        try:
            tables = {table: collection.rows(table) for table in STAGE_NAMES if table != "scores"}
            known = {row["item_id"] for row in tables["replies"]} & {row["item_id"] for row in tables["results"]}
            known &= collection.items.keys()
        except DamagedData:
            tables, known = {table: [] for table in STAGE_NAMES}, set()
        for table, rows in tables.items():
            collection.hold(table, [row for row in rows if row["item_id"] in known])
        judging = state.project.manifests.header(key, "judging")
        self.panel: Panel = judging.settings["panel"] if judging else {}
        self.cases: list[Case] = collection.cases("labels")
        names = [field.name for field in fields(Call)]
        self.calls = {row["item_id"]: Call(*(row[name] for name in names)) for row in tables["replies"]}
        self.judging_costs = {row["item_id"]: row["cost_usd"] for row in reversed(tables["judgements"])}
        for item_id, cost in costs[key].repriced.get("answer", {}).items():
            if item_id in self.calls:
                self.calls[item_id] = replace(self.calls[item_id], cost_usd=cost)
        self.judging_costs |= costs[key].repriced.get("judge", {})
        self._prompt_parts = {row["item_id"]: row.get("prompt_parts") for row in tables["replies"]}
        self._inputs = {case.item.id: case.item.inputs for case in self.cases}
        self.whole_calls = ComputedMapping(self.calls.keys(), self._whole_call)

    def _whole_call(self, item_id: str) -> Call:
        """A long prompt is put together when it is wanted, and not kept."""
        call, parts = self.calls[item_id], self._prompt_parts[item_id]
        return replace(call, prompt=joined(json.loads(parts), self._inputs[item_id])) if parts else call

    @cached_property
    def trials(self) -> dict[str, Mapping[str, bool | None]]:
        scores = self._benchmark.score(self.cases, self.panel) if self.cases else []
        return {score.metric: score.trials for score in scores}


def current_splits(project: Project, names: Sequence[str] = ()) -> list[SplitReport]:
    """Of the named benchmarks, or all. A score whose prompt has just been edited is already marked as stale."""
    wanted = [find_benchmark(name).name for name in names]
    if not is_warehouse_current(project):
        refresh_warehouse(project)
    return [split for split in read_splits(project) if not wanted or split.benchmark.name in wanted]


def read_splits(project: Project) -> list[SplitReport]:
    """Every frozen split. A benchmark's largest comes first."""
    rows: dict[CollectionKey, dict[str, list[Json]]] = defaultdict(lambda: defaultdict(list))
    with reading(project.warehouse) as connection:
        costs = read_run_costs(connection)
        for table in ("scores", "collections", "checks"):
            for row in records(connection, f"FROM {table}"):
                rows[CollectionKey.of(row)][table].append(row)
    state_of = cache(partial(PartitionState, project))
    keys = [key for key, tables in rows.items() if tables["scores"] and tables["collections"]]
    latest_nights = {(key.partition, key.variant): key for key in sorted(keys) if night_of(key.round)}
    # Replies stay in memory once they are read, but for those of earlier nights, which may be hundreds.
    kept, passing = (lru_cache(size)(partial(_Replies, costs=costs)) for size in (None, _NIGHTS_IN_MEMORY))

    def evaluation(key: CollectionKey) -> Evaluation:
        is_earlier_night = night_of(key.round) and latest_nights[key.partition, key.variant] != key
        state, read = state_of(key.partition), passing if is_earlier_night else kept
        digests = [*state.digests(key, STAGE_NAMES), digest(vars(costs[key]))]
        run = _evaluation(key, rows[key], digests, partial(read, state, key))
        conditions = DeferredMapping(cache(partial(_conditions, state, key)))
        return replace(run, shared_usd=costs[key].shared, conditions=conditions)

    splits = []
    for name, benchmark in benchmarks().items():
        manifests = sorted(project.splits.all(name), key=lambda manifest: -manifest.items)
        sizes = {manifest.split: manifest.items for manifest in manifests}
        for each in manifests:
            checks = _findings(rows[CollectionKey(name, each.split, "", "", "")])
            evaluations = [
                replace(evaluation(key), split_sizes=sizes, key_checks=each.key_checks)
                for key in keys
                if (key.benchmark, key.split) == (name, each.split)
            ]
            splits.append(
                SplitReport(benchmark, each.split, each.dataset_hash, each.source, each.items, checks, evaluations)
            )
    return splits


def _conditions(state: PartitionState, key: CollectionKey) -> dict[str, str]:
    """What the nightly check asks of two rounds before it compares them."""
    asking, judging = state.project.manifests.header(key), state.project.manifests.header(key, "judging")
    if asking is None or state.first_problem(key):
        return {}
    return {"asking": meaning_of(asking.settings), "judging": meaning_of(judging.settings) if judging else ""}


def _findings(rows: _Rows) -> dict[str, Finding]:
    return {f"{row['stage']}: {row['name']}": Finding(row["status"], row["message"]) for row in rows["checks"]}


def _evaluation(key: CollectionKey, rows: _Rows, digests: list[str | None], read: Callable[[], _Replies]) -> Evaluation:
    scores, names = rows["scores"], [field.name for field in fields(Score) if field.name != "trials"]

    def score(row: Json) -> Score:
        trials = DeferredMapping(lambda: read().trials.get(row["metric"], {}))
        return Score(**{name: row[name] for name in names}, trials=trials)

    return Evaluation(
        *key[1:],
        is_baseline=key.model.startswith(BASELINE_PREFIX),
        is_partial=scores[0]["is_partial"],
        judge=next((row["judge"] for row in scores if row["judge"]), None),
        is_self_judged=any(row["is_self_judged"] for row in scores),
        scores={row["metric"]: score(row) for row in scores},
        stale={row["metric"]: row["stale_reason"] for row in scores if not row["is_current"]},
        cases=DeferredSequence(lambda: read().cases),
        calls=DeferredMapping(lambda: read().whole_calls),
        judging_costs=DeferredMapping(lambda: read().judging_costs),
        checks=_findings(rows),
        logbook=[
            LogbookEntry(row["started_at"], row["items"], json.loads(row["settings"]), row["is_superseded"])
            for row in rows["collections"]
        ],
        panel=DeferredMapping(lambda: read().panel),
        version=digest([digests, scores, rows["checks"], rows["collections"]]),
    )
