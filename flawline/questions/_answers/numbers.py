"""The number that a passage gives as its answer, and whether it is the key's."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache

from flawline.questions._answers.passages import BOLD, OPENING, Passage
from flawline.questions._answers.reading import SEVERAL, Reading
from flawline.questions._answers.words import content_words
from flawline.reading._markup import without_markup
from flawline.reading._mentions import Mention, mentions
from flawline.reading._values import _MOST_UNIT_WORDS, read_number
from flawline.reading.units import _is_unit, convert

_LEAST_DIGITS = 3
"""The significant digits that a rounded value needs, to stand for an exact one."""
_MOST_EXACT_DIGITS = 15
_RESTATED = 0.03

_REASON = re.compile(r"\b(?:because|since|where|which|given that|assuming|as there)\b")
_DENIED = re.compile(r"(?:\bnot|n't|\bthan|instead of|[<>≠])\s*[€£]?\Z")
_AFTER_PREPOSITION = re.compile(
    r"\b(?:from|for|in|after|with|over|on|at|per|each|all|the|those|these|his|her|their|step|by)\s*\Z", re.I
)
_EQUALS = re.compile(r"[=≈]\s*[€£]?\Z")
_LINK = re.compile(
    r"\s*(?P<unit>[^\W\d]+)??\s*[,(]?\s*(?:(?P<or>or|/)|to|and|-|,|(?P<same>[=≈(]|i\.e\.,?))"
    r"\s*(?:(?:about|maybe|perhaps|\w+ly|[=≈~])\s*)?[€£]?"
)
_MONTH = r"(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
_DAY = re.compile(rf"\b\d\d?(?:st|nd|rd|th)? (?:of )?(?:{_MONTH})\b|(?:{_MONTH}) \d\d?(?:st|nd|rd|th)?\b,?")
_SO = re.compile(r"\b(?:so|therefore|thus|leaving|total of)\b")


@dataclass(frozen=True)
class NumberKey:
    number: Mention
    unit: str = ""


@lru_cache(maxsize=4096)
def number_key(key: str) -> NumberKey | None:
    """None unless the key is one number or a formula of numbers, with a unit at most."""
    plain = re.sub(r"\A(?:[a-z] ?= ?|\+|[€£])", "", without_markup(key).removesuffix("."))
    number = next(mentions(plain), None)
    is_a_code = re.match(r"0\d", plain) or re.search(rf"(?<![.\d])\d{{{_MOST_EXACT_DIGITS + 1}}}", plain)
    if number is None or number.start or is_a_code:
        return None
    rest = plain[number.end :]
    unit = rest.strip()
    if not rest or unit in ("°", "degrees"):
        return NumberKey(number)
    if rest.startswith((" ", "°")) and unit not in ("am", "pm") and _is_unit(unit):
        return NumberKey(number, unit)
    # "3 apples" is the number 3, but "3 March" is a date.
    return NumberKey(number) if re.fullmatch(r" [a-z]{4,}", rest) else None


def read(passage: Passage, question: str, key: NumberKey, tolerance: float | None) -> Reading | None:
    plain = without_markup(passage.text)
    if re.search(r"\b\d{4}\b", plain):
        plain = _DAY.sub("", plain)  # Of a date, the year is the answer.
    if not re.search(r"[\d√π]", plain) and (passage.is_marked or passage.rule == OPENING):
        plain = _in_digits(plain, is_alone=passage.rule in (BOLD, OPENING))
    plain = _without_reason(plain, passage.is_marked)
    found = list(mentions(plain))
    chosen = _chosen(found, plain, question, passage.is_marked)
    if chosen is None:
        return None
    forms = _forms(chosen, found, plain, question)
    if forms is None:
        return Reading(problem=SEVERAL)
    converted = [each for form in forms if (each := _in_unit(form, plain, key.unit))]
    if not converted:
        return Reading(f"{chosen.written} {_word_after(chosen, plain)}", cause="wrong_unit")
    is_right = any(_matches(form, key.number, question, tolerance) for form in converted)
    value = converted[0].value
    return Reading(f"{value:.15g}{'%' * converted[0].is_percentage}", is_right, cause=_cause(value, key.number.value))


def _without_reason(plain: str, is_marked: bool) -> str:
    """What follows "is 18, because" explains. What follows "3 bags, which makes" may still be the sum."""
    claim = _REASON.split(plain)[0]
    is_stated = is_marked or "=" not in plain or re.search(r"\b(?:is|are|was) \S*\d\S* ?\Z", claim)
    return claim if is_stated and re.search(r"\d", claim) else plain


def _in_digits(plain: str, is_alone: bool) -> str:
    from text_to_num import alpha2digit

    if len(plain.split()) <= 3 and (value := read_number(plain)) is not None:
        return f"{value:.15g}"
    return plain if is_alone else re.sub(r"\b(?:minus|negative) (?=\d)", "-", alpha2digit(plain, "en", 2))


def _chosen(found: list[Mention], plain: str, question: str, is_marked: bool) -> Mention | None:
    """A result of a sum, or else a number that the question does not give, or else the last."""

    def before(mention: Mention) -> str:
        return plain[: mention.start]

    candidates = [each for each in found if not _DENIED.search(before(each)) and not _is_coefficient(each, plain)]
    candidates = [each for each in candidates if before(each).count("(") <= before(each).count(")")] or candidates
    if not candidates:
        return None
    results = [each for each in candidates if _EQUALS.search(before(each))]
    lead_in = before(candidates[0])
    opens_with_it = len(lead_in.split()) <= 2 and not _AFTER_PREPOSITION.search(lead_in)
    is_a_label = lead_in and re.search(r":|\b(?:is|are)\b", plain[candidates[0].end : candidates[-1].start])
    if is_marked and not results and opens_with_it and not is_a_label:
        return candidates[0]
    # In "3 + 4 = 7, so he needs 2 boxes", the conclusion follows the sum.
    concluded = _SO.search(plain, results[-1].end if results else 0)
    candidates = (
        [each for each in candidates if concluded and each.start > concluded.start()] or results[-1:] or candidates
    )
    # The 11 of "Apollo 11" is part of a name that the question has.
    names = [each for each in candidates if (name := _with_word_before(each, plain))[0].isupper() and name in question]
    candidates = [each for each in candidates if each not in names] or candidates
    stated = [each for each in candidates if not _AFTER_PREPOSITION.search(before(each))] or candidates
    given = _given(question) if len(stated) > 1 else frozenset()
    return ([each for each in stated if each.value not in given] or stated)[-1]


def _with_word_before(mention: Mention, plain: str) -> str:
    return " ".join([*plain[: mention.start].split()[-1:], mention.written])


def _is_coefficient(mention: Mention, plain: str) -> bool:
    """As in `2x`, or the 5 of `5k`."""
    return re.match(r"[abcknxyz]\b", plain[mention.end :]) is not None


@lru_cache(maxsize=256)
def _given(question: str) -> frozenset[float]:
    return frozenset(each.value for each in mentions(without_markup(question[-2000:])))


def _forms(chosen: Mention, found: list[Mention], plain: str, question: str) -> list[Mention] | None:
    """The number with its restatements, as in `1/6 ≈ 16.7%`. None if it is one of several, or an end of a range."""
    forms, place = [chosen], found.index(chosen)
    for step in (-1, 1):
        near = chosen
        for other in found[place + 1 :] if step > 0 else found[:place][::-1]:
            left, right = (near, other) if step > 0 else (other, near)
            link = _LINK.fullmatch(plain, left.end, right.start)
            if link is None:
                break
            units = link["unit"], _word_after(right, plain)
            if _restates(near, other):
                forms.append(other)
            elif link["same"] or (link["unit"] and units[0] != units[1] and not link["or"]):
                break
            elif link["unit"] and units[0] != units[1]:
                # "120 minutes, or 2 hours" is one answer, in the unit that was asked for.
                asked = [content_words(unit) & content_words(question[-100:]) for unit in units]
                return [right if asked[1] and not asked[0] else left]
            elif link["or"] or (near is chosen and not re.search(r"=[^,=]*\Z|\bfrom \Z", plain[: left.start])):
                return None
            else:
                break
            near = other
    return forms


def _restates(first: Mention, second: Mention) -> bool:
    """Two plain numbers that are merely close, as in "100 or 101", are two answers."""
    values = [each.value / 100 if each.is_percentage else each.value for each in (first, second)]
    is_exact = [not re.fullmatch(r"-?[\d,. ]+%?", each.written) for each in (first, second)]
    may_be_rounded = is_exact[0] != is_exact[1] or first.is_percentage != second.is_percentage
    return math.isclose(*values, rel_tol=_RESTATED if may_be_rounded else 1e-12)


def _word_after(mention: Mention, plain: str) -> str:
    word = re.match(r"\s*([^\s,;()]*)", plain[mention.end :])
    return word[1].removesuffix(".") if word else ""


def _in_unit(mention: Mention, plain: str, unit: str) -> Mention | None:
    """None if it is in a unit of another kind."""
    written = _word_after(mention, plain)
    if not unit or written in ("in", "at", "as", "a") or not (_is_unit(written) or written in ("square", "cubic")):
        return mention
    words = re.split(r"[,;(]", plain[mention.end :])[0].split()[:_MOST_UNIT_WORDS]
    spellings = (" ".join(words[:length]) for length in range(len(words), 0, -1))
    value = next((each for said in spellings if (each := convert(mention.value, said, unit)) is not None), None)
    return None if value is None else replace(mention, value=value)


def _matches(said: Mention, key: Mention, question: str, tolerance: float | None) -> bool:
    scales = [1.0]
    if said.is_percentage != key.is_percentage:
        scales.append(0.01 if said.is_percentage else 100.0)
    if said.scale > 1 and re.search(r"in (?:hundred|thousand|million|billion|dozen)s|many dozen", question):
        scales.append(1 / said.scale)
    for scale in scales:
        value = said.value * scale
        if math.isclose(value, key.value, rel_tol=tolerance or 1e-15 * 4):
            return True
        # A rounded reply stands for a key such as 1/6, and a longer one for a key such as 3.14.
        is_key_exact = not re.fullmatch(r"-?[\d,. ]+(?:e[-+]?\d+)?%?", key.written, re.IGNORECASE)
        margin = _rounding(said, 1) * said.scale * scale if is_key_exact else _rounding(key, 2)
        if tolerance is None and abs(value - key.value) <= max(margin, abs(key.value) * 1e-12 * (key.value % 1 != 0)):
            return True
    return False


def _rounding(number: Mention, least_decimals: int) -> float:
    """Half of its last place, if it is written with enough digits to be a rounded value. Otherwise 0."""
    decimal = re.fullmatch(r"-?([\d,]*)\.(\d+)%?", number.written)
    if decimal is None or len(decimal[2]) < least_decimals or number.value % 1 == 0:
        return 0.0
    digits = (decimal[1].replace(",", "") + decimal[2]).lstrip("0")
    return 0.5 * 10 ** -len(decimal[2]) if len(digits) >= _LEAST_DIGITS else 0.0


def _cause(value: float, key: float) -> str:
    if value and key:
        power = math.log10(abs(value)) - math.log10(abs(key))
        if math.isclose(value, -key):
            return "wrong_sign"
        if value * key > 0 and round(power) and math.isclose(power, round(power), abs_tol=1e-9):
            return "wrong_power_of_ten"
    return "near_miss" if math.isclose(value, key, rel_tol=0.01) else "wrong_number"
