"""The verdict on one reply, with what was extracted from it and by which rule."""

from dataclasses import replace
from string import ascii_uppercase as LETTERS

from flawline.questions._answers import choices, expressions, numbers, texts
from flawline.questions._answers.passages import Passage, passages, spoken_part
from flawline.questions._answers.reading import DECLINED, EMPTY, NO_FINAL_ANSWER, Reading
from flawline.questions._asking import GIVES_COMMONEST
from flawline.questions._items import CHOICE, EXPRESSION, NUMBER, TEXT, UNKEYED, choices_of, kind_of
from flawline.reading._values import declines
from flawline.records import NO_ANSWER, Grade, Item, Json, Reply

CORRECT, WRONG = "correct", "wrong"
THEIRS = "theirs"
"""In a reply's detail: the other tool's grade, as `tool`, `scorer`, `value`, `is_correct`, `answer` and `stands`."""
ORDER = "order"
"""In a reply's detail: the split's letter for each choice, in the order in which that log showed them."""
THEIR_RULE = "the other tool's grade"
_MOST_QUOTED_CHARS = 200


def grade(item: Item, reply: Reply) -> Grade:
    """Where the other tool's grade stands, ours is kept in the detail as `ours`."""
    ours = grade_by_rule(item, reply)
    theirs = reply.detail.get(THEIRS)
    if not theirs or not theirs["stands"]:
        return ours
    detail = ours.detail | {"rule": THEIR_RULE, "ours": None if ours.outcome == NO_ANSWER else ours.outcome}
    return Grade(CORRECT if theirs["is_correct"] else WRONG, detail)


def grade_by_rule(item: Item, reply: Reply) -> Grade:
    if item.kind == UNKEYED:
        return Grade(NO_ANSWER, {"cause": NO_FINAL_ANSWER})
    text = spoken_part(item.key["commonest"] if reply.detail.get(GIVES_COMMONEST) else reply.text)
    if not text:
        return Grade(NO_ANSWER, {"cause": EMPTY})
    for passage in passages(text, item.inputs["question"], works_to_the_end=item.kind in (NUMBER, EXPRESSION)):
        reading = _read_choice(passage, item, reply) if item.kind == CHOICE else _read_open(passage, item)
        is_unanswered = reading is None or (item.kind == TEXT and not reading.is_right and " " in passage.text)
        if is_unanswered and (passage.is_binding or len(text) < _MOST_QUOTED_CHARS) and declines(passage.text):
            reading = Reading(problem=DECLINED)
        if reading or passage.is_binding:
            return _grade_of(reading or Reading(problem=NO_FINAL_ANSWER), passage)
    return Grade(NO_ANSWER, {"cause": NO_FINAL_ANSWER})


def _grade_of(reading: Reading, passage: Passage) -> Grade:
    detail: Json = {"rule": passage.rule, "quote": passage.text[:_MOST_QUOTED_CHARS]}
    if reading.problem:
        return Grade(NO_ANSWER, detail | {"cause": reading.problem})
    detail["extracted"] = reading.answer[:_MOST_QUOTED_CHARS]
    return Grade(CORRECT, detail) if reading.is_right else Grade(WRONG, detail | {"cause": reading.cause})


def _read_choice(passage: Passage, item: Item, reply: Reply) -> Reading | None:
    by_letter = dict(zip(LETTERS, choices_of(item), strict=False))
    order = reply.detail.get(ORDER) or list(by_letter)
    reading = choices.read(passage, [by_letter[letter] for letter in order])
    if reading is None or reading.problem:
        return reading
    letter = order[LETTERS.index(reading.answer)]
    return replace(reading, answer=letter, is_right=letter in item.key["answers"], cause="wrong_choice")


def _read_open(passage: Passage, item: Item) -> Reading | None:
    """Any of the accepted answers will do."""
    readings = [each for answer in item.key["answers"] if (each := _read_against(passage, item, answer))]
    return next((each for each in readings if each.is_right), readings[0] if readings else None)


def _read_against(passage: Passage, item: Item, answer: str) -> Reading | None:
    question = item.inputs["question"]
    if key := numbers.number_key(answer):
        return numbers.read(passage, question, key, item.key.get("tolerance"))
    if kind_of(answer) == EXPRESSION:
        return expressions.read(passage, answer)
    return texts.read_pole(passage, answer) if texts.is_polar(answer) else texts.read(passage, question, answer)
