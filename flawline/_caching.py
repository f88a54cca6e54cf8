"""How a strategy says that it will send the start of a prompt again, so that a provider may cache it."""

from collections.abc import Sequence

from flawline.records import Message

REPEATED_CHARS = "repeated_chars"
"""On a message: all that comes before it, and so many of its characters, will be sent again. It is never sent."""


def repeated_up_to(messages: Sequence[Message], chars: int | None = None) -> list[Message]:
    """The messages, with the hint on the last. By default it covers them whole."""
    *earlier, last = messages
    if not isinstance(last["content"], str):
        return list(messages)
    return [*earlier, last | {REPEATED_CHARS: len(last["content"]) if chars is None else chars}]
