"""What commands print. Results go to standard output, and all else to standard error."""

import json
import re
import sys
from collections.abc import Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """A model's or a provider's text must not steer the terminal."""
    return _CONTROL.sub("�", text)


def say(message: str) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def print_table(columns: Sequence[str], rows: Sequence[Sequence[str]], title: str | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(plain(title), "bold") if title else None, title_justify="left", box=box.SIMPLE_HEAD)
    for column in columns:
        table.add_column(Text(plain(column)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    # In a log or a pipe, a row is easier to search if it stays on one line.
    Console(width=None if sys.stdout.isatty() else 400).print(table)


def print_records(records: Sequence[Any], as_json: bool, when_none: str) -> None:
    """Dataclasses of one type, with a column for each field."""
    rows = [vars(record) for record in records]
    if as_json:
        print(json.dumps(rows))
    elif rows:
        print_table(list(rows[0]), [["" if cell is None else str(cell) for cell in row.values()] for row in rows])
    else:
        print(when_none)
