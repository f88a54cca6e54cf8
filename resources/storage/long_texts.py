"""Gives the warehouse's `items.inputs` and `replies.prompt` their long texts, which it holds once, in pieces."""

from collections.abc import Callable
from typing import Any

from flawline._long_texts import long_inputs, pieces_of
from flawline.digests import canonical_json, digest_bytes
from flawline.records import Item, Json

ItemsOf = Callable[[str, str], list[Item]]
"""Takes a benchmark and a split."""

_LINE_BREAK_IN_JSON = "\\n"
_ITEMS_AT_ONCE = 5

_TABLES = """
CREATE TABLE _pieces (piece BIGINT, text VARCHAR USING COMPRESSION zstd);
CREATE TABLE _item_pieces (benchmark VARCHAR, split VARCHAR, item_id VARCHAR, place BIGINT, piece BIGINT);
"""
_VIEWS = """
ALTER TABLE items RENAME TO _items;
ALTER TABLE replies RENAME TO _replies;

CREATE VIEW _long_inputs AS
SELECT benchmark, split, item_id, string_agg(text, '' ORDER BY place) AS whole
FROM _item_pieces JOIN _pieces USING (piece) GROUP BY benchmark, split, item_id;

CREATE VIEW items AS
SELECT _items.* REPLACE (coalesce(whole, inputs) AS inputs)
FROM _items LEFT JOIN _long_inputs USING (benchmark, split, item_id);

CREATE VIEW replies AS
SELECT _replies.* REPLACE (
    CASE WHEN prompt_parts IS NULL OR whole IS NULL THEN prompt ELSE array_to_string([
        coalesce(part.text, (whole ->> part.input)[part.start + 1 : part."end"])
        FOR part IN from_json(prompt_parts, '[{"text": "TEXT", "input": "TEXT", "start": "INT", "end": "INT"}]')
    ], '') END AS prompt
)
FROM _replies LEFT JOIN _long_inputs USING (benchmark, split, item_id);
"""


def add_long_texts(connection: Any, items_of: ItemsOf) -> None:
    """Where a split has long inputs, the two tables become views."""
    splits = connection.execute("SELECT DISTINCT benchmark, split FROM items WHERE is_long").fetchall()
    if not splits:
        return
    # One checkpoint, at the end and on one thread, takes less memory than several, and leaves a smaller file.
    connection.execute("SET checkpoint_threshold = '1GB'; SET threads = 1")
    connection.execute(_TABLES)
    numbers: dict[str, int] = {}
    for benchmark, split in splits:
        items = [item for item in items_of(benchmark, split) if long_inputs(item.inputs)]
        for start in range(0, len(items), _ITEMS_AT_ONCE):
            _add_pieces(connection, benchmark, split, items[start : start + _ITEMS_AT_ONCE], numbers)
    connection.execute(_VIEWS)


def _add_pieces(connection: Any, benchmark: str, split: str, items: list[Item], numbers: dict[str, int]) -> None:
    """`numbers` has each piece that is stored already, by its hash."""
    import pyarrow as pa

    new: list[Json] = []
    used: list[Json] = []
    for item in items:
        for place, text in enumerate(pieces_of(canonical_json(item.inputs), _LINE_BREAK_IN_JSON)):
            name = digest_bytes(text.encode())
            if name not in numbers:
                numbers[name] = len(numbers)
                new.append({"piece": numbers[name], "text": text})
            key = {"benchmark": benchmark, "split": split, "item_id": item.id}
            used.append(key | {"place": place, "piece": numbers[name]})
    for table, rows in (("_pieces", new), ("_item_pieces", used)):
        if rows:
            connection.from_arrow(pa.Table.from_pylist(rows)).insert_into(table)
