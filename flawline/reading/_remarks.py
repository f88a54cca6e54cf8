"""The words around a value: those that leave it as it is, those that hedge it, and those that decline to give one."""

import re

from flawline.reading._arithmetic import NAMES
from flawline.reading.units import _is_unit

HEDGE = re.compile(
    r"[<>≤≥≠±∓]|\\(?:[lgn]eq?|[lg]t)\b|n't\b|\b(?:or|either|nor|not|no|never|between|least|most|more|less|greater"
    r"|smaller|larger|maybe|perhaps|possibly|unless|except|wrong|incorrect)\b",
    re.IGNORECASE,
)
_CHANGES_THE_VALUE = re.compile(
    r"\b(?:squared?|cubed?|factorial|times|plus|minus|negative|over|divided|half|halves|thirds?|quarters?|tenths?"
    rf"|(?:hundred|thousand|million|billion)\w*|log|alpha|beta|theta|lambda|omega|{'|'.join(NAMES - {'e'})})\b"
    r"|[√π\\!^=]",
    re.IGNORECASE,
)
_DIRECTION = re.compile(
    r"[↑↓←→↺↻]|(?:(?:up|down|left|right|in|out|for|back)(?:wards?)?|(?:counter-?|anti-?)?clockwise|c?cw|tensi(?:on|le)"
    r"|compressi(?:on|ve)|sagging|hogging|acting|approx\w*|exact\w*|rounded|to|towards?|at|on|from|along)\b",
    re.IGNORECASE,
)
# Prepositions that are also symbols of units: the inch, the technical atmosphere and the attosecond.
_PREPOSITION = re.compile(r"(?:in|at|as) \w")
_PRECISION = re.compile(r"\b\d{1,2} ?(?:s\.? ?f\b|d\.? ?p\b|sig\w*|decimals?|digits)", re.IGNORECASE)

_DECLINING_ALONE = re.compile(r"[-—–?…/\s]*|n\.? ?a|none|null|nil|nan|tbd|withheld|omitted|missing", re.IGNORECASE)
_DECLINING = re.compile(
    r"\A(?:none|null|nan)\b|\bn/a\b|\b(?:undefined|undetermin\w+|indetermina\w+|unknown|unknowable|unavailable"
    r"|unsolvable|unanswerable|impossible|infeasible|inconsistent|contradict\w+|insufficient|invalid|meaningless"
    r"|unphysical|non ?physical|non ?existent|ill ?(?:posed|defined)|under ?(?:determined|specified))\b"
    r"|\b(?:can ?not|can't|could ?not|couldn't|unable to)(?: \w+){0,2}? (?:determin|comput|calculat|solv|answer|evaluat"
    r"|f[io]u?nd|giv|obtain|defin|know|say|tell|exist)"
    r"|\bnot (?:\w+ )?(?:applicable|available|defined|determin\w+|comput\w+|calcula\w+|solvable|possible|known|enough"
    r"|meaningful|valid|given|a number|unique\w*)\b"
    r"|\b(?:does ?not|doesn't|do not|don't) (?:exist|apply|know)\b"
    r"|\bno (?:\w+ ){0,2}(?:solution|answer|value|result|equilibrium)s?\b",
    re.IGNORECASE,
)


def is_remark(text: str, unit: str, has_unit: bool) -> bool:
    """Whether what follows a value only describes it, as "(downward)" and "in tension" do."""
    if not text:
        return True
    text = _PRECISION.sub("", text)
    if re.search(r"(?<![\w.])[\d.]*\d", text) or HEDGE.search(text) or _CHANGES_THE_VALUE.search(text):
        return False
    words = text.lstrip("([,;:—- ")
    first = re.match(r"[^\s,;)\]]*", words.removesuffix("."))
    assert first
    is_set_apart = words != text
    if not unit:
        # A lone letter is more often a symbol, as in 2x, or a multiple, as in 5k.
        is_symbol = len(first[0]) == 1 and first[0] not in "mgsNJWVAKLh%°↑↓←→"
        return is_set_apart or (not is_symbol and (first[0][:1].isalpha() or first[0][:1] in "%°↑↓←→"))
    is_another_unit = _is_unit(first[0]) and not _PREPOSITION.match(words)
    if is_another_unit:
        # After the unit, (C) and (T) mark compression and tension.
        return has_unit and is_set_apart and first[0] in ("C", "T")
    return is_set_apart or bool(_DIRECTION.match(words)) or (has_unit and first[0].isalpha() and first[0] != "per")


def says_it_declines(text: str) -> bool:
    spaced = re.sub(r"(?<=\w)[_-](?=\w)", " ", text.replace("’", "'"))
    return bool(_DECLINING_ALONE.fullmatch(text) or _DECLINING.search(spaced))
