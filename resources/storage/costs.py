"""The warehouse's costs: each call at the price that the settings give now, and counted once.

Neither can be settled in a collection's own tables, which know nothing of the settings or of other collections.
"""

import json
from collections.abc import Sequence
from typing import Any

from flawline.digests import canonical_json
from flawline.records import Json
from resources.models.catalog import find_model, source_name
from schemas.names import CollectionKey
from schemas.settings.config import CACHE_WRITE_SURCHARGE, Config
from schemas.stored.ledger import Entry
from schemas.stored.manifests import StepRef

COLLECTION = ", ".join(CollectionKey._fields)
TOTAL_COST = "CASE WHEN count(cost_usd) = count(*) THEN round(sum(cost_usd), 12) END"
"""Of a group of calls. It is unknown if any part is."""
UNBILLED = ("error", "too_long")

_CHARGE = {"entry": "VARCHAR", "source": "VARCHAR", "called_model": "VARCHAR", "recorded_cost_usd": "DOUBLE"}
_CHARGE |= {"input_tokens": "BIGINT", "output_tokens": "BIGINT"}
_BILLING = {"cached_tokens": "BIGINT", "cached_share": "DOUBLE", "written_tokens": "BIGINT", "share": "DOUBLE"}
_PRICE = {"source": "VARCHAR", "name": "VARCHAR", "input": "DOUBLE", "output": "DOUBLE", "cached_input": "DOUBLE"}
_REPRICED = f"""coalesce(share, 1) * (
    input_price * (input_tokens - coalesce(cached_tokens, 0) + {CACHE_WRITE_SURCHARGE} * coalesce(written_tokens, 0))
    + coalesce(cached_price, input_price * coalesce(cached_share, 1)) * coalesce(cached_tokens, 0)
    + output_price * output_tokens
) / 1e6"""
_UNNESTED = f"unnest(from_json(charges, '{json.dumps([_CHARGE | _BILLING])}'), recursive := true)"
_CALLS = f"""
    INSERT INTO calls BY NAME
    WITH charged AS (
        SELECT {COLLECTION}, item_id, 'answer' AS role, {_UNNESTED} FROM replies
        UNION ALL SELECT {COLLECTION}, item_id, 'judge' AS role, {_UNNESTED} FROM judgements
    ), prices AS (
        SELECT unnest(from_json(?, '{json.dumps([_PRICE])}'), recursive := true)
    ), sole_prices AS (
        SELECT source, min(input) AS input, min(output) AS output, min(cached_input) AS cached_input FROM prices
        GROUP BY source HAVING count(DISTINCT (input, output, cached_input)) = 1
    ), starts AS (
        SELECT {COLLECTION}, started_at FROM collections WHERE NOT is_superseded
    ), priced AS (
        -- A model that has been renamed has the price of its new name.
        SELECT charged.*, started_at,
               CASE WHEN own.name IS NULL THEN sole.input ELSE own.input END AS input_price,
               CASE WHEN own.name IS NULL THEN sole.output ELSE own.output END AS output_price,
               CASE WHEN own.name IS NULL THEN sole.cached_input ELSE own.cached_input END AS cached_price
        FROM charged LEFT JOIN starts USING ({COLLECTION})
        LEFT JOIN prices AS own ON own.source = charged.source AND own.name = called_model
        LEFT JOIN sole_prices AS sole ON sole.source = charged.source
    )
    SELECT * EXCLUDE (source, started_at, input_price, output_price, cached_price, {", ".join(_BILLING)}),
           coalesce({_REPRICED}, recorded_cost_usd) AS cost_usd,
           row_number() OVER (PARTITION BY entry ORDER BY started_at, {COLLECTION}, item_id) > 1 AS is_repeat
    FROM priced"""
_CORRECTED = f"""
    SELECT {COLLECTION}, item_id, {TOTAL_COST} AS corrected
    FROM (SELECT * REPLACE (CASE WHEN is_repeat THEN 0 ELSE cost_usd END AS cost_usd) FROM calls WHERE role = ?)
    GROUP BY ALL HAVING bool_or(cost_usd IS DISTINCT FROM recorded_cost_usd)"""


def charges_of(steps: Sequence[StepRef], entries: Sequence[Entry]) -> str:
    """The calls among an item's steps that a provider charges for, as JSON."""
    charges = [
        {
            "entry": step.entry,
            "source": step.shard.split("/")[1],
            "called_model": step.model,
            "input_tokens": entry.completion.input_tokens,
            "output_tokens": entry.completion.output_tokens,
            "recorded_cost_usd": entry.completion.cost_usd,
            **(entry.billing or {}),
        }
        for step, entry in zip(steps, entries, strict=True)
        if entry.completion and entry.completion.status not in UNBILLED
    ]
    return canonical_json(charges)


def total(amounts: Sequence[float | None]) -> float | None:
    """Unknown if any part is."""
    return None if None in amounts else round(sum(amount or 0 for amount in amounts), 12)


def present_prices(config: Config) -> list[Json]:
    """Each model of the settings, with nulls where it has no price of its own."""
    prices = []
    for name, settings in config.models.items():
        price = settings.usd_per_million_tokens
        rates = price.model_dump() if price else {"input": None, "output": None, "cached_input": None}
        prices += [{"source": source_name(source), "name": name} | rates for source in find_model(config, name).sources]
    return prices


def add_costs(connection: Any, prices: Sequence[Json]) -> None:
    """Fills `calls`, and corrects `cost_usd` in the tables that it comes from."""
    connection.execute(_CALLS, [json.dumps(prices)])
    for table, role in (("replies", "answer"), ("judgements", "judge")):
        same_item = " AND ".join(f"{table}.{name} = new.{name}" for name in (*CollectionKey._fields, "item_id"))
        connection.execute(
            f"UPDATE {table} SET cost_usd = corrected FROM ({_CORRECTED}) AS new WHERE {same_item} AND charges != '[]'",
            [role],
        )
