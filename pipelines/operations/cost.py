"""What the project's calls have cost: each call that the ledger holds, once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from flawline.records import Json
from pipelines.operations.sql import fresh_warehouse
from resources.project import Project
from resources.storage.costs import UNBILLED, present_prices, total
from resources.storage.ledger import Ledger
from resources.storage.warehouse import records
from schemas.names import IMPORT_PREFIX

_IN_TABLES = f"""
    SELECT entry, called_model AS model, benchmark, split, role, true AS is_in_tables,
           input_tokens, output_tokens, cost_usd
    FROM calls WHERE NOT is_repeat AND NOT (role = 'answer' AND starts_with(calls.model, '{IMPORT_PREFIX}'))"""


class _Purpose(NamedTuple):
    model: str
    benchmark: str
    split: str | None
    role: str
    is_in_tables: bool


@dataclass(frozen=True)
class Spending:
    """`model` is the one that was called. An amount is None if it is unknown for any call.

    Calls outside the tables were superseded or removed, or made for a freeze or an audit.
    """

    model: str
    benchmark: str
    split: str | None
    role: str
    is_in_tables: bool
    calls: int
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None


def spending(project: Project) -> list[Spending]:
    """Imported replies were paid for elsewhere, and are left out."""
    with fresh_warehouse(project) as connection:
        calls = records(connection, _IN_TABLES)
    calls += list(_outside_tables(project, {call["entry"] for call in calls}))
    grouped: dict[_Purpose, list[Json]] = defaultdict(list)
    for call in calls:
        grouped[_Purpose(*(call[name] for name in _Purpose._fields))].append(call)
    rows = [
        Spending(*purpose, len(own), _tokens(own, "input_tokens"), _tokens(own, "output_tokens"), _dollars(own))
        for purpose, own in grouped.items()
    ]
    return sorted(rows, key=lambda row: (row.role, row.model, row.benchmark, row.split or "", not row.is_in_tables))


def _tokens(calls: list[Json], kind: str) -> int | None:
    count = total([call[kind] for call in calls])
    return None if count is None else int(count)


def _dollars(calls: list[Json]) -> float | None:
    return total([call["cost_usd"] for call in calls])


def _outside_tables(project: Project, in_tables: set[str]) -> Iterator[Json]:
    """At the price that they had when they were made."""
    origins = {
        step.entry: (step.model, manifest.header.key.split)
        for manifest in project.manifests.set_aside()
        for record in manifest.records.values()
        for step in record.steps
    }
    names = {price["source"]: price["name"] for price in present_prices(project.config)}
    ledger = Ledger(project.ledger_folder)
    for shard in ledger.shard_names():
        benchmark, source, _ = shard.split("/")
        for entry in ledger.shard(shard):
            if (
                entry.id in in_tables
                or entry.role == "import"
                or not entry.completion
                or entry.reply.status in UNBILLED
            ):
                continue
            model, split = origins.get(entry.id, (names.get(source) or entry.request.get("id", "a command"), None))
            purpose = _Purpose(model, benchmark, split, entry.role, is_in_tables=False)
            yield vars(entry.reply) | purpose._asdict()
