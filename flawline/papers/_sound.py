"""Papers with no error, and replies that say that they found none."""

import re

from flawline.papers.items import Key, _stored
from flawline.papers.markers import blocks, excerpts_of
from flawline.reading.json_blocks import without_thinking
from flawline.records import Item

SOUND = "sound"
CORRECT, FALSE_ALARM = "correct", "false_alarm"
NO_ERROR_REPLY = ":no_error:\n:explanation:\nNothing stands out."

_MARKER = re.compile(r"^[ \t>#*`-]{0,12}(?::no[ _]errors?:|no_errors?\b)", re.IGNORECASE | re.MULTILINE)
_QUALIFIERS = r"(?:(?:such|any|an|real|serious|substantive|significant|material|major|genuine|clear) ){0,3}"
# An error bar or an error bound is no fault, so a fault ends its phrase.
_FAULT = r"(?:error|flaw|mistake)s?(?=[.,;:!*]| (?:in|that|which|was|were|is|found|detected|here)\b|\Z)"
_IN_WORDS = re.compile(
    rf"\b(?:(?:find|found|see|there is|there are|has|contains) no {_QUALIFIERS}{_FAULT}"
    rf"|(?:not|n['’]t) (?:find|see|identify|locate) {_QUALIFIERS}{_FAULT}"
    r"|paper (?:is|appears|seems)(?: to be)? (?:sound|correct))\b"
    rf"|^\W{{0,4}}no {_QUALIFIERS}{_FAULT}\b",
    re.IGNORECASE,
)
_RESERVATION = re.compile(r"\b(?:but|however|except|apart from|other than|although|though|if|whether)\b", re.IGNORECASE)
_EMPTY_EXCERPT = re.compile(rf"\W*(?:none|n/a|no {_QUALIFIERS}{_FAULT}(?: (?:was |were )?found)?)\W*", re.IGNORECASE)
_MOST_EMPTY_CHARS, _MOST_PLAIN_CHARS = 60, 2000


def sound_item(paper_id: str, paper: str) -> Item:
    """With no truth it has no longest block, and the variant that would use one is not put to it."""
    key = _stored(Key(paper_id, [], "No error was planted.", "", "", [], []))
    item_id = f"{paper_id}:{SOUND}"
    return Item(item_id, SOUND, item_id, paper_id, {"paper": paper, "longest_block": 0, "pdf": None}, key)


def is_sound(item: Item) -> bool:
    return item.kind == SOUND


def has_no_error_marker(reply: str) -> bool:
    return bool(_MARKER.search(without_thinking(reply)))


def finds_no_error(reply: str) -> bool:
    """By the marker, or in so many words. A reply that also quotes a passage has accused it."""
    excerpts = excerpts_of(reply)
    if excerpts:
        return all(len(text) <= _MOST_EMPTY_CHARS and _EMPTY_EXCERPT.fullmatch(text) for text in excerpts)
    if has_no_error_marker(reply):
        return True
    text = without_thinking(reply)
    # Without the marker, only a verdict with no reservation is taken at its word.
    plain = " ".join((" ".join(body for _, body in blocks(text)) or text).split())
    return len(plain) <= _MOST_PLAIN_CHARS and bool(_IN_WORDS.search(plain)) and not _RESERVATION.search(plain)
