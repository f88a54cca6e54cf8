"""A plain file of replies: `item_id, text`, and optionally `status` and `round`."""

from collections import defaultdict
from pathlib import Path

from flawline.errors import RefusedInput, suggest
from flawline.reading.tables import Columns, read_table
from flawline.records import STATUSES, Completion, Import, ImportedCollection

COLUMNS = Columns(required=("item_id", "text"), optional=("status", "round"))


def read_plain_replies(path: Path, variant: str) -> Import:
    """The model is named after the file. An empty text is a reply that holds no answer."""
    rounds: dict[str, dict[str, Completion]] = defaultdict(dict)
    for row in read_table(path, COLUMNS).rows:
        item_id, completions = row.text("item_id"), rounds[row.text("round") or "1"]
        if not item_id:
            raise RefusedInput(f"{row.place}: item_id is empty.")
        if "text" not in row.cells:
            raise RefusedInput(f"{row.place}: the reply to {item_id!r} has no text field.")
        if item_id in completions:
            raise RefusedInput(f"{row.place}: {item_id!r} has a second reply. For repeats, add a column named round.")
        written = row.text("status").lower() or "ok"
        status = next((known for known in STATUSES if known == written), None)
        if status is None:
            raise RefusedInput(f"{row.place}: {written!r} is not the status of a call.{suggest(written, STATUSES)}")
        completions[item_id] = Completion(status, row.text("text"))
    return Import([ImportedCollection(path.stem, variant, name, replies) for name, replies in rounds.items()])
