"""The formula or the tuple that a passage gives as its answer."""

import re

from flawline.questions._answers.passages import Passage
from flawline.questions._answers.reading import SEVERAL, Reading
from flawline.reading._arithmetic import NAMES
from flawline.reading._expressions import are_equal, is_expression, tidied
from flawline.reading._markup import without_markup

_PROSE = re.compile(
    rf"(?<![\w\\{{])(?!(?:{'|'.join(NAMES)}|log|and|or)\b)(?:[A-Za-z']{{3,}}|is|of|to|so|at|by|as|we|it|in|be)(?![\w(^}}])"
    r"[:,]?|[:;]"
)


def read(passage: Passage, key: str) -> Reading | None:
    wanted, whole = tidied(key), tidied(passage.text)
    if are_equal(whole, wanted):
        return Reading(whole, is_right=True)
    pieces = [re.sub(r"\A(?:and|or)\b|\b(?:and|or)\Z", "", each.strip()) for each in _PROSE.split(_plain(passage))]
    formulae = [said for piece in pieces if is_expression(said := tidied(piece))]
    if not formulae:
        is_a_value = passage.is_marked and re.fullmatch(r"-?[\d.]+|[a-z]", whole)
        return Reading(whole, cause="wrong_expression") if is_a_value else None
    said = formulae[0] if passage.is_marked and len(passage.text.split()) < 12 else formulae[-1]
    if are_equal(said, wanted):
        return Reading(said, is_right=True)
    alternatives = [tidied(each) for each in said.split(" or ")]
    if len(alternatives) == 1:
        return Reading(said, cause="wrong_expression")
    if all(are_equal(alternatives[0], each) for each in alternatives):
        return Reading(alternatives[0], are_equal(alternatives[0], wanted), cause="wrong_expression")
    return Reading(problem=SEVERAL)


def _plain(passage: Passage) -> str:
    """A remark in brackets, such as "(by the power rule)", would leave its brackets on the formula."""
    return re.sub(r" \([^()]*[A-Za-z]{3,} [^()]*\)", ";", without_markup(passage.text))
