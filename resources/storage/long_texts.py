"""Gives the warehouse's `items.inputs` and `replies.prompt` their long texts, which it holds once, in pieces."""

import zlib
from collections.abc import Callable, Iterator
from typing import Any

from flawline._long_texts import long_inputs
from flawline.digests import canonical_json
from flawline.records import Item, Json

ItemsOf = Callable[[str, str], list[Item]]
"""Takes a benchmark and a split."""

_USUAL_PIECE_CHARS = 4096
_LINE_BREAK_IN_JSON = "\\n"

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
    import pyarrow as pa

    numbers: dict[str, int] = {}
    rows: list[Json] = []
    for benchmark, split in splits:
        for item in items_of(benchmark, split):
            if long_inputs(item.inputs):
                own = [numbers.setdefault(piece, len(numbers)) for piece in _pieces(canonical_json(item.inputs))]
                rows.append({"benchmark": benchmark, "split": split, "item_id": item.id, "pieces": own})
    if not rows:
        return
    connection.execute("CREATE TABLE _pieces (piece BIGINT, text VARCHAR USING COMPRESSION zstd)")
    connection.from_arrow(pa.table({"piece": list(numbers.values()), "text": list(numbers)})).insert_into("_pieces")
    connection.from_arrow(pa.Table.from_pylist(rows)).select(
        "benchmark, split, item_id, unnest(pieces) AS piece, generate_subscripts(pieces, 1) AS place"
    ).create("_item_pieces")
    connection.execute(_VIEWS)


def _pieces(text: str) -> Iterator[str]:
    """A line's own hash decides whether a piece ends with it, so forms of one paper share all but a few pieces."""
    start = end = 0
    for line in text.split(_LINE_BREAK_IN_JSON):
        end += len(line) + len(_LINE_BREAK_IN_JSON)
        if zlib.crc32(line.encode()) % _USUAL_PIECE_CHARS < len(line):
            yield text[start:end]
            start = end
    yield text[start:]
