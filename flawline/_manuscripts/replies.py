"""Reads what the searchers and the challengers reply. None means that a reply cannot be read."""

import re
from typing import NamedTuple

from flawline._storable import storable
from flawline.papers._sound import finds_no_error
from flawline.papers.markers import blocks
from flawline.reading.json_blocks import final_block, without_thinking
from flawline.records import Completion

NO_REASON = "No reason was given."
_MOST_REASON_CHARS = 1200
_VERDICTS = {"stands": True, "stand": True, "upheld": True, "refuted": False}
_NO_ERROR = re.compile(r"\W*no[ _]errors?\W*", re.IGNORECASE)


class Claim(NamedTuple):
    quotation: str
    reason: str


class Verdict(NamedTuple):
    stands: bool
    reason: str


def claims_of(completion: Completion) -> list[Claim] | None:
    """Of a reply that was cut off, those before its last block. An explanation after several passages is for all."""
    text = without_thinking(completion.text)
    if completion.status == "ok" and (_NO_ERROR.fullmatch(text) or finds_no_error(text)):
        return []
    found = list(blocks(text))
    claims: list[Claim] = []
    waiting: list[str] = []
    for name, body in found if completion.status == "ok" else found[:-1]:
        if name == "error_text" and body:
            waiting.append(body)
        elif name == "explanation":
            claims += [Claim(quotation, _one_line(body) or NO_REASON) for quotation in waiting]
            waiting = []
    if completion.status == "ok":
        claims += [Claim(quotation, NO_REASON) for quotation in waiting]
    return claims or None


def verdict_of(completion: Completion) -> Verdict | None:
    block = final_block(completion.text, ("verdict",)) if completion.status == "ok" else None
    if block is None or block.value is None:
        return None
    stands = _VERDICTS.get(str(block.value["verdict"]).strip(" .").lower())
    return None if stands is None else Verdict(stands, _one_line(str(block.value.get("reason") or "")))


def _one_line(text: str) -> str:
    line = " ".join(storable(text).split())
    return line if len(line) <= _MOST_REASON_CHARS else f"{line[:_MOST_REASON_CHARS]}…"
