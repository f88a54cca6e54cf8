"""The suspect keys of each split of questions. They follow from stored replies alone, and so are never out of date."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from assets.evaluation.collection import Collection
from assets.evaluation.state import PartitionState
from flawline.errors import DamagedData
from flawline.questions.analyses._audit_page import key_audit
from flawline.questions.analyses._decisions import KeyDecision, hash_of
from flawline.questions.analyses._suspects import Suspect, Vote, Votes, rank_suspects, vote_of
from flawline.questions.benchmark import BENCHMARK
from flawline.records import Item, Json
from flawline.registry import benchmarks
from flawline.report.content import AuditReport, SplitReport
from flawline.report.standing import night_of
from resources.project import Project
from resources.storage.corrections import Corrections
from resources.storage.tables import TableStore
from resources.storage.warehouse import reading, records
from schemas.names import BASELINE_PREFIX, CollectionKey, Partition


def has_suspects(benchmark: str) -> bool:
    """Not so an installed benchmark that has taken the name."""
    return benchmarks().get(benchmark) is BENCHMARK


def suspect_rows(project: Project, tables: TableStore) -> list[Json]:
    """Of the table `audit_suspects`."""
    rows: list[Json] = []
    for manifest in project.splits.all(BENCHMARK.name) if has_suspects(BENCHMARK.name) else ():
        split = Partition(manifest.benchmark, manifest.split)
        if items := _items(project, split):
            suspects = rank_suspects(items, _votes(project, split, tables))
            rows += _rows(split, suspects, _decisions(project, split, items))
    return rows


def read_key_audits(project: Project, splits: Sequence[SplitReport]) -> list[AuditReport]:
    audits = []
    for each in (each for each in splits if each.benchmark is BENCHMARK):
        split = Partition(BENCHMARK.name, each.split)
        if items := _items(project, split):
            audits.append(key_audit(each, items, stored_suspects(project, split), _decisions(project, split, items)))
    return audits


def stored_suspects(project: Project, split: Partition) -> list[Json]:
    with reading(project.warehouse) as connection:
        return records(connection, "FROM audit_suspects WHERE suite = ? ORDER BY rank", [_suite(split)])


def _suite(split: Partition) -> str:
    return f"{split.benchmark}/{split.split}"


def _items(project: Project, split: Partition) -> list[Item]:
    """None of a damaged split, which its own check tells of."""
    try:
        return project.splits.items(split.benchmark, split.split)
    except DamagedData:
        return []


def _decisions(project: Project, split: Partition, items: Sequence[Item]) -> dict[str, KeyDecision]:
    """A decision holds only for the question and the key that the person saw."""
    stored = Corrections(project.data, split).key_decisions()
    return {
        item.id: stored[item.id] for item in items if item.id in stored and stored[item.id].item_hash == hash_of(item)
    }


def _voting(project: Project, split: Partition) -> list[CollectionKey]:
    """Every model's rounds, but of its nights only the last."""
    keys = [key for key in project.manifests.collections() if key.partition.without_model == split]
    keys = [key for key in keys if not key.model.startswith(BASELINE_PREFIX)]
    last_nights = {(key.model, key.variant): key for key in keys if night_of(key.round)}
    return [key for key in keys if not night_of(key.round) or key in last_nights.values()]


def _votes(project: Project, split: Partition, tables: TableStore) -> Votes:
    votes: dict[str, dict[str, list[Vote]]] = defaultdict(lambda: defaultdict(list))
    for key in _voting(project, split):
        collection = Collection(PartitionState(project, key.partition, tables), key)
        try:
            outcomes = {row["item_id"]: row["outcome"] for row in collection.rows("results")}
            grades = collection.rows("grades")
        except DamagedData:
            continue
        for row in grades:
            if vote := vote_of(outcomes.get(row["item_id"], ""), json.loads(row["detail"])):
                votes[key.model][row["item_id"]].append(vote)
    return votes


def _rows(split: Partition, suspects: list[Suspect], decisions: Mapping[str, KeyDecision]) -> Iterator[Json]:
    listed = {each.item_id for each in suspects}
    unsuspected = [
        Suspect(each, 0.0, None, "Only a person's word.", (), {}) for each in decisions if each not in listed
    ]
    for rank, suspect in enumerate([*suspects, *unsuspected], start=1):
        decision = decisions.get(suspect.item_id)
        yield {
            "suite": _suite(split),
            "task_id": suspect.item_id,
            "suspicion": suspect.suspicion,
            "suggested_answer": suspect.suggested_answer,
            "reason": suspect.reason,
            "rank": rank,
            "kinds": ",".join(suspect.kinds),
            "votes": json.dumps(suspect.voters, ensure_ascii=False),
            "decision": decision and ("confirmed" if decision.is_confirmed else "rejected"),
            "decided_by": decision and decision.by,
            "corrected_answer": (decision and " or ".join(decision.answers)) or None,
        }
