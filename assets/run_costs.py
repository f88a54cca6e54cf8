"""What the report needs of the warehouse's `calls`, beyond the costs that a collection's own tables record."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from resources.costs import COLLECTION, TOTAL_COST
from resources.warehouse import records
from schemas.names import CollectionKey

_REPRICED = f"""
    SELECT {COLLECTION}, role, item_id, {TOTAL_COST} AS amount FROM calls
    GROUP BY ALL HAVING bool_or(cost_usd IS DISTINCT FROM recorded_cost_usd) ORDER BY ALL"""
_SHARED = f"""
    SELECT {COLLECTION}, role, round(sum(cost_usd), 12) AS amount FROM (
        FROM calls QUALIFY row_number() OVER (PARTITION BY benchmark, split, entry ORDER BY is_repeat, {COLLECTION}) > 1
    ) GROUP BY ALL ORDER BY ALL"""


@dataclass
class RunCosts:
    """Both are by role. `shared` is the cost of calls that another run of the split counts too."""

    repriced: dict[str, dict[str, float | None]] = field(default_factory=dict)
    shared: dict[str, float] = field(default_factory=dict)


def read_run_costs(connection: Any) -> dict[CollectionKey, RunCosts]:
    costs: dict[CollectionKey, RunCosts] = defaultdict(RunCosts)
    for row in records(connection, _REPRICED):
        key = CollectionKey(*(row[name] for name in CollectionKey._fields))
        costs[key].repriced.setdefault(row["role"], {})[row["item_id"]] = row["amount"]
    for row in records(connection, _SHARED):
        key = CollectionKey(*(row[name] for name in CollectionKey._fields))
        costs[key].shared[row["role"]] = row["amount"] or 0.0
    return costs
