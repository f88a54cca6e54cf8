"""Why a reply failed, and how a grade was reached where that was not by our rules alone."""

from flawline.questions._answers.reading import DECLINED, EMPTY, NO_FINAL_ANSWER, NOT_A_CHOICE, SEVERAL
from flawline.questions._grading import CORRECT, THEIR_RULE, THEIRS, WRONG
from flawline.questions._items import spelt_out
from flawline.questions._judging import is_accepted, verdict_on
from flawline.records import NOT_SCORED, Case, Label

JUDGED, THEIRS_STANDS, GRADES_DIFFER = "accepted_by_judge", "their_grade_stands", "grades_differ"
MARKS = (JUDGED, THEIRS_STANDS, GRADES_DIFFER)

_FORMAT_FAILURES = {
    EMPTY: "The reply is empty, or holds only thinking.",
    NO_FINAL_ANSWER: "No final answer of the kind that was asked for could be found.",
    SEVERAL: "It offers more than one answer.",
    NOT_A_CHOICE: "It names a letter that is not among the choices.",
    DECLINED: "It declines to answer.",
}
_CUT_OFF = {"truncated": "The reply reached the output cap.", "timed_out": "The time limit passed with no reply."}
MEANINGS = {
    "wrong_choice": "it picks another choice",
    "wrong_sign": "the size is right and the sign is wrong",
    "wrong_power_of_ten": "the number is out by a power of ten",
    "wrong_unit": "the unit is wrong",
    "near_miss": "the number is within 1% of the key",
    "wrong_number": "it gives another number",
    "wrong_expression": "the expression is not equal to the key",
    "wrong_text": "the words are not the key's",
    "wrong_by_their_grade": "only the other tool could grade it",
    EMPTY: "the reply is empty, or holds only thinking",
    NO_FINAL_ANSWER: "no final answer can be found",
    SEVERAL: "it offers more than one answer",
    NOT_A_CHOICE: "it names a letter that is not among the choices",
    DECLINED: "it declines to answer",
    "truncated": "the reply reached the output cap",
    "timed_out": "the time limit passed",
}
"""Each cause of failure, as a clause of the report's findings."""


def labels_of(case: Case) -> list[Label]:
    labels = [] if case.outcome == CORRECT else [_cause(case)]
    if is_accepted(case) and (verdict := verdict_on(case)):
        labels.append(Label(JUDGED, verdict.evidence, verdict.judge))
    if case.grade.detail.get("rule") == THEIR_RULE:
        labels.append(
            Label(THEIRS_STANDS, f"{their_grade(case)} It stands, because {case.reply.detail[THEIRS]['stands']}.")
        )
    if agrees_with_theirs(case) is False:
        labels.append(Label(GRADES_DIFFER, f"{their_grade(case)} {our_reading(case)}"))
    return labels


def agrees_with_theirs(case: Case) -> bool | None:
    """None unless both have graded the reply."""
    theirs, ours = case.reply.detail.get(THEIRS), case.grade.detail.get("ours", case.outcome)
    if not theirs or ours in (None, NOT_SCORED):
        return None
    return bool(theirs["is_correct"]) == (ours == CORRECT)


def their_grade(case: Case) -> str:
    theirs = case.reply.detail[THEIRS]
    verdict = "right" if theirs["is_correct"] else "wrong"
    return f"{theirs['tool']} graded it {verdict} ({theirs['scorer']}: {theirs['value']})."


def our_reading(case: Case) -> str:
    detail = case.grade.detail
    if "extracted" in detail:
        key = " or ".join(spelt_out(case.item, answer) for answer in case.item.key["answers"])
        return f"It answers {spelt_out(case.item, detail['extracted'])}, and the key is {key}."
    quote = f" It says: {detail['quote']}" if detail.get("quote") else ""
    return _CUT_OFF.get(case.reply.status) or _FORMAT_FAILURES[detail["cause"]] + quote


def _cause(case: Case) -> Label:
    if case.reply.status in _CUT_OFF:
        return Label(case.reply.status, our_reading(case))
    if case.grade.detail.get("ours", WRONG) != WRONG:
        return Label("wrong_by_their_grade", their_grade(case))
    return Label(case.grade.detail["cause"], our_reading(case))
