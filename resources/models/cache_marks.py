"""Anthropic caches a prompt up to a marked block. Other providers cache unasked, and are sent no mark."""

from collections.abc import Sequence

from flawline._caching import REPEATED_CHARS
from flawline.digests import digest
from flawline.records import Message

_LEAST_CHARS = 4000
"""Nothing under 1,024 tokens is cached."""
_MARK = {"cache_control": {"type": "ephemeral"}}


def without_hints(messages: Sequence[Message]) -> list[Message]:
    return [{name: value for name, value in message.items() if name != REPEATED_CHARS} for message in messages]


def repeated_prefix(messages: Sequence[Message]) -> str | None:
    """A digest of what the strategy will send again, if that is long enough to be cached."""
    if not messages or not messages[-1].get(REPEATED_CHARS):
        return None
    *earlier, last = messages
    start = last["content"][: last[REPEATED_CHARS]]
    size = len(start) + sum(len(str(message.get("content") or "")) for message in earlier)
    return digest([earlier, start]) if size >= _LEAST_CHARS else None


def with_mark(messages: Sequence[Message]) -> list[Message]:
    """The last message is split where its repeated start ends. The model reads the same text."""
    *earlier, last = without_hints(messages)
    chars = messages[-1][REPEATED_CHARS]
    start, rest = last["content"][:chars], last["content"][chars:]
    if not rest.strip():  # No block may be blank.
        return [*earlier, last | _MARK]
    return [*earlier, last | {"content": [{"type": "text", "text": start} | _MARK, {"type": "text", "text": rest}]}]
