"""The one reader of the values that models write: a number in a unit, one of some choices, or a refusal to give one.

It never sees the key. A text that offers two values, or a bound, has none.
"""

import math
import re
from collections.abc import Iterator, Sequence

from flawline.reading._arithmetic import split_formula
from flawline.reading._markup import without_brackets, without_markup
from flawline.reading._remarks import HEDGE, is_remark, says_it_declines
from flawline.reading.numbers import split_number
from flawline.reading.units import convert

MAX_VALUE_CHARS = 500
_AGREEMENT = 0.02
"""How far a rounded restatement, or a stated uncertainty, may lie from a value that is still one value."""
_MOST_UNIT_WORDS = 6

_LEAD_IN = re.compile(
    r"\A(?:(?:~|c\.|ca\.|circa|about|around|roughly|nearly|approx(?:imately|\.)?|exactly|precisely|close to|equal to"
    r"|USD|EUR|GBP|US)(?![A-Za-z])\s*|~\s*)+",
    re.IGNORECASE,
)
_EQUALS = re.compile(r"[=≈]+|:(?= )|\b(?:is|are|equals)\b")
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12, "dozen": 12.0}
_SCALE = re.compile(rf"({'|'.join(_SCALES)})\b\s*", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[;()\[\]—]|,(?!\d)|\.\s|\s-\s|\b(?:but|though|although|otherwise|else|or|so)\b")
_BRACKETED_END = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]\Z")


def read_number(text: str, unit: str = "") -> float | None:
    """The one finite number that `text` gives, in `unit`. If none is asked for, a written unit is passed over."""
    if len(text) > MAX_VALUE_CHARS:
        return None
    value = _from_equation(without_brackets(without_markup(text)), unit)
    return value if value is not None and math.isfinite(value) else None


def read_choice(text: str, choices: Sequence[str]) -> str | None:
    """The one choice that `text` names, whatever its case and punctuation."""
    if len(text) > MAX_VALUE_CHARS:
        return None
    plain = without_brackets(without_markup(text))
    if choice := _named(text, choices) or _named(plain, choices):
        return choice
    *label, stated = _EQUALS.split(plain)
    note = _BRACKETED_END.search(stated)
    around = " ".join([*label, note[1] if note else ""])
    choice = _named(stated[: note.start()] if note else stated, choices)
    names_another = any(_squashed(other) in _word_runs(around) for other in choices if other != choice)
    return None if names_another or HEDGE.search(around) else choice


def declines(text: str, choices: Sequence[str] = ()) -> bool:
    """Whether `text` says that there is no value, and offers none beside that."""
    plain = without_brackets(without_markup(text[:MAX_VALUE_CHARS]))
    if read_choice(plain, choices) or not says_it_declines(plain):
        return False
    clauses = [clause.strip() for clause in _CLAUSE_END.split(plain) if clause.strip()]
    if choices:
        return not any(read_choice(clause, choices) for clause in clauses)
    return split_number(plain) is None and not any(map(_offers_a_number, clauses))


def _offers_a_number(clause: str) -> bool:
    """An estimate does. A datum that is quoted as the reason, as in "P = 12 kN exceeds the limit", does not."""
    is_estimate = re.search(r"(?:[~≈]|\b(?:about|roughly|approx\w*|guess|estimate\w*|would be|say))\W*\d", clause)
    return bool(is_estimate) or (not _EQUALS.search(clause) and _is_bare_number(clause))


def _is_bare_number(text: str) -> bool:
    return any(len(rest.split()) <= 1 for _, rest in _openings(_LEAD_IN.sub("", text)))


def _from_equation(text: str, unit: str) -> float | None:
    """The last side of `R = wL/2 = 25/2 ≈ 12.5 kN`, unless an earlier one gives another value."""
    if (value := _from_statement(text, unit)) is not None:
        return value
    *earlier, last = (without_brackets(side) for side in _EQUALS.split(text))
    if not earlier or (value := _from_statement(last, unit)) is None:
        return None
    for position, side in enumerate(earlier):
        stated = _from_statement(side, unit)
        opens_with_a_value = position > 0 and re.match(r"-?[\d.]+\s+[^\W\d]", side)
        if HEDGE.search(side) or re.search(r"[,;]\s|\band\b|[!/]\Z", side) or (stated is None and opens_with_a_value):
            return None
        if stated is not None and not _agree(stated, value):
            return None
    return value


def _from_statement(text: str, unit: str) -> float | None:
    for number, rest in _openings(without_brackets(_LEAD_IN.sub("", text))):
        if (value := _with_its_unit(number, rest, unit)) is not None:
            return value
    return None


def _openings(text: str) -> Iterator[tuple[float, str]]:
    """Each way to read the start of the text as a number, the plainest first, with what is left."""
    if plain := split_number(text):
        yield plain
    if formula := split_formula(text):
        yield formula
    if bracketed := re.match(r"[(\[]([^()\[\]]+)[)\]]", text):
        yield from ((number, f"{rest} {text[bracketed.end() :]}".strip()) for number, rest in _openings(bracketed[1]))
    if not re.search(r"\d", text):
        from text_to_num import alpha2digit

        spelt = re.sub(r"\A(?:minus|negative) ", "-", alpha2digit(text, "en", 0), flags=re.IGNORECASE)
        if in_words := split_number(spelt):
            yield in_words


def _with_its_unit(number: float, rest: str, unit: str) -> float | None:
    if scale := _SCALE.match(rest):
        number, rest = number * _SCALES[scale[1].lower()], rest[scale.end() :]
    if uncertain := re.match(r"(?:±|\+/-)\s*", rest):
        margin = split_number(rest[uncertain.end() :])
        if margin is None or not _agree(number + margin[0], number):
            return None
        rest = margin[1]
    words = re.sub(r"(?<=\S)([,;(↑↓])", r" \1", rest).split()
    if (value := convert(number, without_brackets(rest), unit)) is not None:
        return value
    for length in range(min(len(words), _MOST_UNIT_WORDS), -1, -1):
        written, remark = without_brackets(" ".join(words[:length])), " ".join(words[length:])
        value = convert(number, written, unit)
        if value is not None and (is_remark(remark, unit, has_unit=length > 0) or _restates(remark, value, unit)):
            return value
    return None


def _restates(remark: str, value: float, unit: str) -> bool:
    """As in `12.5 kN (2.81 kip)`, or `π/2 (≈ 1.571)`."""
    if not _BRACKETED_END.fullmatch(remark):
        return False
    again = _from_statement(without_brackets(remark).lstrip("=≈ "), unit)
    return again is not None and _agree(again, value)


def _agree(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=_AGREEMENT)


def _named(text: str, choices: Sequence[str]) -> str | None:
    for spelling in (str.strip, _squashed):
        if len(same := [choice for choice in choices if spelling(choice) == spelling(text)]) == 1:
            return same[0]
    # "right" is `right_end` beside `left_end`: the word that it leaves out tells no choice from the others.
    said, words = [word for word in _words(text) if word != "the"], {choice: _words(choice) for choice in choices}
    holding = [choice for choice in choices if said and set(said) <= set(words[choice])]
    if len(holding) != 1:
        return None
    shared = {word for other in choices if other != holding[0] for word in words[other]}
    left_out = set(words[holding[0]]) - set(said)
    return holding[0] if left_out <= shared and not HEDGE.search(" ".join(left_out)) else None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text).lower())


def _squashed(text: str) -> str:
    return "".join(_words(text))


def _word_runs(text: str) -> set[str]:
    """Each run of a few words, squashed as a choice's name is."""
    words = _words(text)
    return {"".join(words[start : start + length]) for start in range(len(words)) for length in range(1, 6)}
