"""All that is wrong with a user's table, gathered so that one run can tell it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from flawline.errors import RefusedInput

MOST_LISTED = 50


class Faults:
    """`notes` say what was passed over. They are no ground for refusing, and may explain a fault."""

    def __init__(self) -> None:
        self._messages: dict[str, None] = {}
        self.notes: list[str] = []

    def add(self, message: str) -> None:
        self._messages[message] = None

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except RefusedInput as error:
            self.add(str(error))

    def refuse_any(self) -> None:
        if not self._messages:
            return
        listed = sorted(self._messages, key=_line_of)[:MOST_LISTED]
        if unlisted := len(self._messages) - len(listed):
            listed.append(f"There are {unlisted:,} more faults.")
        raise RefusedInput("\n".join([*listed, *self.notes]))


def _line_of(message: str) -> int:
    place = re.search(r", (?:line|row|record) (\d+)", message)
    return int(place[1]) if place else 0
