"""What a line of the ledger holds."""

from dataclasses import asdict, dataclass, fields
from typing import Literal, Self

from flawline._long_texts import joined, parts_of
from flawline.records import Completion, Json, Message
from schemas.stored.manifests import FORMAT, LONG_TEXTS_FORMAT

Role = Literal["answer", "judge", "freeze", "audit", "import"]

BATCH_SHARE = 0.5
"""Of the usual price, at OpenAI and at Anthropic."""
_PARTS = "content_parts"


def pointing_into(inputs: Json, request: Json) -> Json:
    """The request with spans of the item's long inputs in place of their text.

    An entry's key hashes those inputs, so whatever uses the entry has them.
    """
    messages = []
    for message in request["messages"]:
        content = message.get("content")
        parts = parts_of(content, inputs) if isinstance(content, str) else None
        messages.append(message | {"content": None, _PARTS: parts} if parts else message)
    return request | {"messages": messages}


def format_of(request: Json) -> int:
    return LONG_TEXTS_FORMAT if any(_PARTS in message for message in request.get("messages", ())) else FORMAT


@dataclass(frozen=True)
class Billing:
    """What a call's cost depends on beside its counts of tokens. Cached and written tokens are among the input."""

    cached_tokens: int = 0
    cached_share: float = 1.0
    """Of the input's price, for a cached token, unless the settings give a price of its own."""
    written_tokens: int = 0
    """Put into the cache, at a surcharge."""
    share: float = 1.0
    """Of the whole price."""

    def as_json(self) -> Json:
        """Only what is unusual."""
        usual = asdict(Billing())
        return {name: value for name, value in asdict(self).items() if value != usual[name]}


@dataclass(frozen=True, kw_only=True)
class Record:
    """A model's call, which has a `completion`, or another step that may not repeat exactly, which has a `result`."""

    item_id: str
    role: Role
    request: Json
    step: str | None = None
    round: str | None = None
    completion: Completion | None = None
    is_final: bool | None = None
    """False where asking again may get a reply."""
    timeout_s: float | None = None
    result: Json | None = None
    added: Json | None = None
    """What Flawline put on the wire beside the request: streaming, a default cap, cache marks."""
    billing: Json | None = None
    """A `Billing`, where it is unusual."""

    def messages(self, inputs: Json) -> list[Message]:
        """As they were sent for the item that has these inputs."""
        messages = [dict(message) for message in self.request.get("messages", ())]
        for message in messages:
            if _PARTS in message:
                message["content"] = joined(message.pop(_PARTS), inputs)
        return messages

    def as_json(self) -> Json:
        stated = {field.name: getattr(self, field.name) for field in fields(Record)}
        stated["completion"] = asdict(self.completion) if self.completion else None
        return {name: value for name, value in stated.items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class Entry(Record):
    """A record as it is stored. `id` hashes its line, and `key` all that decides whether its call is made again."""

    id: str
    key: str
    at: str

    @classmethod
    def from_json(cls, line: Json) -> Self:
        known = {field.name: line[field.name] for field in fields(cls) if field.name in line}
        if "completion" in known:
            known["completion"] = Completion(**known["completion"])
        return cls(**known)

    @property
    def reply(self) -> Completion:
        """Of an entry that is known to be a call."""
        if self.completion is None:
            raise TypeError(f"The ledger's entry {self.id} is not a call.")
        return self.completion
