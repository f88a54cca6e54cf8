"""A plain file of replies: `item_id, text`, and optionally `status` and `round`."""

import re
from collections import defaultdict
from pathlib import Path

from flawline.errors import RefusedInput, suggest
from flawline.reading._faults import Faults
from flawline.reading.tables import Columns, Row, read_table
from flawline.records import STATUSES, Completion, Import, ImportedCollection

COLUMNS = Columns(required=("item_id", "text"), optional=("status", "round"))
_EMPTY = ("nan", "na", "n/a", "#n/a", "<na>", "null", "none", "nat")
"""As pandas, R and spreadsheets write an empty cell."""


def read_plain_replies(path: Path, variant: str) -> Import:
    """The model is named after the file. An empty text is a reply that holds no answer."""
    rounds: dict[str, dict[str, Completion]] = defaultdict(dict)
    faults = Faults()
    for row in read_table(path, COLUMNS, faults).rows:
        with faults.gathering():
            _add_reply(row, rounds[_round_of(row)])
    faults.refuse_any()
    collections = [ImportedCollection(path.stem, variant, name, replies) for name, replies in rounds.items()]
    return Import(collections, notes=tuple(faults.notes))


def _add_reply(row: Row, completions: dict[str, Completion]) -> None:
    item_id = row.text("item_id")
    if not item_id:
        raise RefusedInput(f"{row.place}: item_id is empty.")
    if "text" not in row.cells:
        raise RefusedInput(f"{row.place}: the reply to {item_id!r} has no text field.")
    if item_id in completions:
        raise RefusedInput(f"{row.place}: {item_id!r} has a second reply. For repeats, add a column named round.")
    written = _optional(row, "status").lower() or "ok"
    status = next((known for known in STATUSES if known == written), None)
    if status is None:
        raise RefusedInput(f"{row.place}: {written!r} is not the status of a call.{suggest(written, STATUSES)}")
    completions[item_id] = Completion(status, row.text("text"))


def _round_of(row: Row) -> str:
    """A column of whole numbers that has a gap is written with decimals: 1.0 is the round 1."""
    written = _optional(row, "round") or "1"
    whole = re.fullmatch(r"(\d+)[.,]0+", written)
    return whole[1] if whole else written


def _optional(row: Row, column: str) -> str:
    text = row.text(column)
    return "" if text.lower() in _EMPTY else text
