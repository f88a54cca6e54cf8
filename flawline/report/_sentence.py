"""One finding."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Link:
    text: str
    address: str
    note: str = ""
    """Plain text that follows it."""


@dataclass(frozen=True)
class Sentence:
    """`link` leads to what the sentence rests on. `links` follow its text, and lead to items."""

    topic: str
    text: str
    link: str
    links: Sequence[Link] = ()
