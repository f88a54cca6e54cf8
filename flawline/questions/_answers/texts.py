"""Whether a passage gives a short text as its answer: "It is Canberra" does, and "Sydney, not Canberra" does not."""

import re
from collections.abc import Sequence

from flawline.questions._answers.passages import BOLD, OPENING, Passage
from flawline.questions._answers.reading import SEVERAL, Reading
from flawline.questions._answers.words import FILLERS, content_words, stem, words_of
from flawline.reading._markup import without_markup

_MOST_SHOWN_WORDS = 12
_POLES = {"yes": True, "true": True, "no": False, "false": False}
_POLE = re.compile(
    r"\A\W*(yes|no)(?=\s*(?:[^\w\s]|\Z| or | and ))"
    r"|(?:\A\W*|\b(?:is|s|be|so|therefore),? )(not )?(true|false|yes|no\W*\Z)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"(?<!\d):|[,;()\[\]—!]|\s-\s|\b(?:but|although|though|while|whereas|which|because)\b")
_PREAMBLE = re.compile(
    r"\A(?:in|by|at|on|of|with|after|among|as|since|when|according|based|despite|many|some|people)\b"
    r"|\b(?:might|often|commonly) \w+|\b(?:is not|isn't)\b",
    re.IGNORECASE,
)
_DENIALS = frozenset(["not", "no", "never", "than", "unlike", "nor", "neither", "t", "instead", "except", "non"])
_TITLES = content_words(
    "mount mt river lake sea ocean city planet element gas metal sir dr president king queen saint st language "
    "continent country state museum process hormone unit protocol algorithm"
)
_VERB = re.compile(r"\w+(?:s|ed|ly|ing)|wrote|won|made|led|took|became|can|had|built|first|under|after|near")


def is_polar(key: str) -> bool:
    return key.casefold().strip(" .") in _POLES


def read_pole(passage: Passage, key: str) -> Reading | None:
    """Of a question to which the answer is yes or no, or true or false."""
    plain = without_markup(passage.text)
    said = _POLE.search(plain)
    if said is None:
        return None
    if re.match(r"\s*(?:or|and|/)\s*(?:yes|no|true|false)\b", plain[said.end() :], re.IGNORECASE):
        return Reading(problem=SEVERAL)
    is_affirmed = _POLES[(said[1] or said[3]).casefold().strip(" .!")] != bool(said[2])
    wanted = key.casefold().strip(" .")
    words = ("no", "yes") if wanted in ("yes", "no") else ("false", "true")
    return Reading(words[is_affirmed], is_affirmed == _POLES[wanted], cause="wrong_text")


def read(passage: Passage, question: str, key: str) -> Reading | None:
    plain = re.sub(r"_\{?(\d+)\}?", r"\1", without_markup(passage.text))
    if not words_of(key):
        signs = passage.text.rstrip(". ") or passage.text
        is_same = signs.replace(" ", "") == key.replace(" ", "")
        return Reading(key if is_same else signs, is_same, cause="wrong_text")
    if _stems(plain) == _stems(key):
        return Reading(key, is_right=True)
    asked = content_words(question)
    clauses = [clause.strip() for clause in _CLAUSE_END.split(plain) if words_of(clause)]
    is_a_list = len(clauses) > 2 and all(len(clause.split()) <= 2 for clause in clauses) and "(" not in plain
    # A key may itself hold a comma or a bracket.
    for clause in [plain] if _CLAUSE_END.search(key) else clauses:
        words = words_of(clause.replace("/", " or ") if "/" not in key else clause)
        for start, end in _places(words, key, question):
            is_offered_with_another = {*words[max(start - 1, 0) : start], *words[end : end + 1]} & {"or", "and"}
            if is_offered_with_another or is_a_list or re.search(rf"{re.escape(clause)}\W+or (?:maybe|perhaps)", plain):
                return Reading(problem=SEVERAL)
            if _stands_alone(words, start, end, question, asked):
                return Reading(key, is_right=True)
        if new := [word for word in words if word.casefold() not in FILLERS and stem(word) not in asked]:
            if any(_stems(note) == _stems(key) for note in re.findall(rf"{re.escape(clause)} \(([^()]+)\)", plain)):
                return Reading(key, is_right=True)
            if _is_a_step(passage, asked):
                return None
            if not plain.endswith(":") and not _is_preamble(clause, clauses):
                return Reading(" ".join(new[:_MOST_SHOWN_WORDS]), cause="wrong_text")
    # It holds only words of the question, as the wrong one of "gold or lead?" does.
    is_only_stressed = passage.rule == BOLD and not content_words(key) <= asked
    if not clauses or plain.endswith(":") or is_only_stressed:
        return None
    return Reading(plain.strip(" ."), cause="wrong_text")


def _stems(text: str) -> list[str]:
    words = words_of(without_markup(text))
    has_article = len(words) > 1 and words[0].casefold() in ("the", "a", "an")
    return [stem(word) for word in words[has_article:]]


def _is_a_step(passage: Passage, asked: set[str]) -> bool:
    """An opening sentence that does not take up the question is on the way to an answer."""
    is_long = len(passage.text.split()) > 3
    return passage.rule == OPENING and is_long and 2 * len(content_words(passage.text) & asked) <= len(asked)


def _is_preamble(clause: str, clauses: Sequence[str]) -> bool:
    """As "In most textbooks" is before a comma, and "Many think of Sydney" before "but"."""
    return bool(_PREAMBLE.search(clause)) and clause != clauses[-1]


def _places(words: list[str], key: str, question: str) -> list[tuple[int, int]]:
    """Where the key stands, be it written as one word or several. A surname stands for a person."""
    wanted, stems = _stems(key), [stem(word) for word in words]
    spellings = [wanted]
    if len(wanted) > 1 and (wanted[-1] in _TITLES or wanted[0] in _TITLES):
        spellings.append([word for word in wanted if word not in _TITLES])
    if len(wanted) > 1 and _asks_who(question) and key[:1].isupper():
        spellings.append(wanted[-1:])
    places = []
    for spelling in filter(None, spellings):
        for start in range(len(words)):
            for end in range(start + 1, min(start + len(spelling) + 1, len(words)) + 1):
                is_same = stems[start:end] == spelling or stem("".join(words[start:end])) == stem("".join(spelling))
                # The key A is not the article, and Thomas Darwin is not Charles.
                is_other_case = len(key) == 1 and words[start] != key
                is_shortened = spelling != wanted and wanted[0] not in stems[:start]
                is_namesake = is_shortened and start > 0 and _is_another_name(words[start - 1], wanted)
                if is_same and not is_other_case and not is_namesake:
                    places.append((start, end))
    return places


def _asks_who(question: str) -> bool:
    return re.search(r"\bwhom?\b", question, re.IGNORECASE) is not None


def _is_another_name(word: str, wanted: list[str]) -> bool:
    return (
        word[0].isupper() and len(word) > 1 and word.casefold() not in FILLERS and stem(word) not in (*wanted, *_TITLES)
    )


def _stands_alone(words: list[str], start: int, end: int, question: str, asked: set[str]) -> bool:
    """Not denied, and not part of a longer name, as Virginia is of West Virginia and carbon of carbon dioxide."""

    def is_neutral(word: str) -> bool:
        is_of_the_question = any(
            each == stem(word) or (len(each) > 4 and word.lower().startswith(each)) for each in asked
        )
        is_a_name = _asks_who(question) and (word[0].isupper() or word in ("van", "von", "de", "da", "di"))
        return word.casefold() in FILLERS or is_of_the_question or stem(word) in _TITLES or is_a_name

    before, after = [word.casefold() for word in words[:start]], [word.casefold() for word in words[end:]]
    if _DENIALS & set(before[-3:]) or after[:2] in (["is", "not"], ["was", "not"], ["isn", "t"]):
        return False
    is_free_before = not before or is_neutral(words[start - 1]) or _is_verb(words[start - 1], start > 1)
    return is_free_before and (not after or is_neutral(words[end]) or _is_verb(words[end], len(after) > 1))


def _is_verb(word: str, has_a_neighbour: bool) -> bool:
    return has_a_neighbour and word.islower() and _VERB.fullmatch(word) is not None
