"""The one choice that a passage names, by its letter or by its text."""

import re
from collections.abc import Sequence
from string import ascii_uppercase as LETTERS

from flawline.questions._answers.passages import Passage
from flawline.questions._answers.reading import NOT_A_CHOICE, SEVERAL, Reading
from flawline.reading._markup import without_brackets, without_markup
from flawline.reading._values import read_number

_NOUN = r"(?i:option|choice|answer|letter|statement)s?"
_OPENING = re.compile(
    rf"[\W_]*?(?:(?i:therefore|thus|so|then|clearly|probably|likely|both|either),? )?(?P<noun>{_NOUN} )?"
    r"(?:[(\[]?(?P<letter>[A-Z])(?![\w'’^=+]|\.\w|-\w)|\(?(?P<small>[a-z])(?=\)|\.?\Z|[.:] ))[)\]]?"
)
_AFTER_A_LETTER = re.compile(r"\s*(?:\Z|[^\w\s]|(?:is|was|because|since|as|would|seems|and|or|[A-Z]\w*)\b)")
_NAMED = re.compile(
    rf"\b{_NOUN} \(?([A-Z])\b(?!-\w)|(?<![\w)])\(([A-Z])\)|(?<![\w(])([A-Z])\)"
    r"|\b([A-Z]) (?:(?:is|would be|seems) (?:the |to be )?|the )(?:correct|right|best|answer|most|only|true)"
    r"|(?:\b(?:is|it's|be|choose|pick|select|with|say|so|therefore|thus|hence|leaves|matches|to)|:),? "
    r"(?:([B-HJ-Z])(?![\w'’^=]|-\w)|([AI])(?=[.,;:!]|\Z| or | and | because))"
)
_ANOTHER = re.compile(
    rf"(?:\A\s*[,/&+]|\b(?:or|and|also|maybe|perhaps|possibly)\b)\s*(?:{_NOUN} )?\(?([A-Z])\b(?![-'’]\w)"
    r"(?=[).:,/]|\Z| (?:is|are) (?:also|both|equally|correct)| or | and )"
    r"|\b([A-Z])\)? (?:is|could|would|may) (?:also|equally) (?:be )?(?:correct|right|true|valid|acceptable|possible)"
)
_DENIED_BEFORE = re.compile(
    r"(?:\bnot|n't|\bthan|\bunlike|\bnor|\bneither|instead of|\bout|\beliminates?) (?:\w+ )?\W?\Z"
)
_DENIED_AFTER = re.compile(r"\W? (?:is|are|would be|can be|was) ?(?:n't|not|wrong|incorrect|false|ruled|eliminated)")


def read(passage: Passage, choices: Sequence[str]) -> Reading | None:
    """The answer is a letter."""
    letters = LETTERS[: len(choices)]
    if passage.text in tuple(letters):
        return Reading(passage.text)
    plain = without_markup(passage.text)
    texts = [_comparable(choice) for choice in choices]
    opening = _OPENING.match(plain)
    is_only_a_letter = opening and not plain[opening.end() :].strip(" .")
    if not is_only_a_letter and (same := _same_text(plain, choices, texts)):
        return Reading(same)
    if opening and (reading := _opened(opening, plain, choices, texts, passage.is_marked)):
        return reading
    if len(plain) > 1 and re.fullmatch(f"[{letters}]{{2,4}}", plain.strip(" .")):
        return Reading(problem=SEVERAL)
    named = _named_letters(plain, letters) or _named_texts(plain, texts)
    if len(named) > 1:
        return Reading(problem=SEVERAL)
    return Reading(named.pop()) if named else None


def _comparable(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[^\w\s,.;:'’\"“”{}]|(?<=\d)\.(?=\d)", without_markup(text)))


def _same_text(plain: str, choices: Sequence[str], texts: Sequence[str]) -> str | None:
    """Case decides only between choices that differ in nothing else. Of two equal choices, the first is named."""
    said = _comparable(plain)
    for spelling in (str, str.casefold):
        for letter, text in zip(LETTERS, texts, strict=False):
            if text and spelling(text) == spelling(said):
                return letter
    if re.match(r"-?[\d.\\]", plain) and (value := read_number(plain)) is not None:
        same = [letter for letter, choice in zip(LETTERS, choices, strict=False) if _number_of(choice) == value]
        return same[0] if len(same) == 1 else None
    return None


def _number_of(choice: str) -> float | None:
    return read_number(choice) if re.match(r"\W{0,2}[\d\\]", choice) else None


def _opened(
    opening: re.Match[str], plain: str, choices: Sequence[str], texts: Sequence[str], is_marked: bool
) -> Reading | None:
    """Of a passage that opens with a letter, which may also be the word "A" or "I"."""
    letter, rest = (opening["letter"] or opening["small"]).upper(), plain[opening.end() :]
    index, explanation = LETTERS.index(letter), without_brackets(rest.lstrip(" .:-—,"))
    if index >= len(choices):
        return Reading(problem=NOT_A_CHOICE) if is_marked and not explanation else None
    own_text = texts[index].casefold()
    quotes_it = bool(own_text) and _comparable(explanation).casefold().startswith(own_text)
    is_a_letter = opening["noun"] or opening[0][-1] in ")]" or letter not in "AI" or _AFTER_A_LETTER.match(rest)
    if not (is_a_letter or quotes_it) or _DENIED_AFTER.match(rest):
        return None
    # The choice's own text may name letters, as "Both A and B" does.
    own = r"\W*".join(map(re.escape, texts[index].split()))
    remainder = re.sub(own, " ", rest, count=1, flags=re.IGNORECASE) if own and quotes_it else rest
    others = {found[1] or found[2] for found in _ANOTHER.finditer(remainder)} & set(LETTERS[: len(choices)])
    quoted = None if quotes_it else _same_text(explanation, choices, texts)
    return Reading(problem=SEVERAL) if others - {letter} or quoted not in (None, letter) else Reading(letter)


def _named_letters(plain: str, letters: str) -> set[str]:
    named = set()
    for found in _NAMED.finditer(plain):
        group = found.lastindex or 0
        if found[group] in letters and not _is_denied(plain, found.start(group), found.end(group)):
            others = {each[1] or each[2] for each in _ANOTHER.finditer(plain[found.end(group) :].lstrip(")"))}
            named |= {found[group], *(others & set(letters))}
    return named


def _named_texts(plain: str, texts: Sequence[str]) -> set[str]:
    """One that is part of another's text, where that is named too, does not count."""
    said = f" {_comparable(plain).casefold()} "
    named = set()
    for index in sorted(range(len(texts)), key=lambda index: -len(texts[index])):
        text = f" {texts[index].casefold()} "
        start = said.find(text) if len(text) > 3 or text.strip().isdigit() else -1
        if start >= 0:
            if not _is_denied(said, start + 1, start + len(text) - 1):
                named.add(LETTERS[index])
            said = said.replace(text, " … ")
    return named


def _is_denied(text: str, start: int, end: int) -> bool:
    return bool(_DENIED_BEFORE.search(text[:start]) or _DENIED_AFTER.match(text, end))
