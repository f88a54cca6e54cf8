import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flawline.records import Case, Reply
from flawline.twins import Twins
from flawline.twins.problems import Flaw, Key, Problem, Quantity, make_item
from tests.support.arithmetic import REJECTED, solved

FLAWED = Key(flaw=Flaw(description="It cannot be."))


def item(key, unit=""):
    stored = key if isinstance(key, Key) else Key(answers={"answer": key})
    return make_item("q", Problem(statement="?", quantities=(Quantity(name="answer", unit=unit),)), stored)


def outcome(text, key, unit=""):
    return Twins().grade(item(key, unit), Reply("ok", text)).outcome


@pytest.mark.parametrize(
    ("answer", "key", "unit"),
    [
        *((written, 1250, "") for written in (1250, "1,250.00", "$1,250", "1.25e3", "1.25 × 10^3", "1.25×10³", 1262.5)),
        ("−8", -8, ""),
        ("12.5 kN", 12.5, "kN"),
        ("12500 N", 12.5, "kN"),
        ("143 kNm", 143, "kN·m"),
        ({"value": 12.5, "unit": "kN"}, 12.5, "kN"),
    ],
)
def test_a_number_is_read_however_it_is_written(answer, key, unit):
    assert outcome(solved(answer), key, unit) == "correct"


@pytest.mark.parametrize(
    ("answer", "key", "unit"),
    [
        (913, 13, ""),
        (8, -8, ""),
        (1263, 1250, ""),
        ("12.5 N", 12.5, "kN"),
        ("12.5 MN", 12.5, "kN"),
        ("12.5 m", 12.5, "kN"),
        ("17 or 18", 18, ""),
        ("17 or 18", 17, ""),
        ("3,5", 35, ""),
        ("3,5", 3, ""),
        (True, 1, ""),
        ([18, 17], 18, ""),
    ],
)
def test_a_wrong_or_hedged_answer_earns_nothing_on_either_twin(answer, key, unit):
    assert outcome(solved(answer), key, unit) == "wrong"
    assert outcome(solved(answer), FLAWED, unit) == "missed"


@pytest.mark.parametrize("answer", [float("nan"), "NaN", None, "unknown"])
def test_a_withheld_answer_counts_as_declining(answer):
    assert outcome(solved(answer), 1) == "false_alarm"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Draft:\n{solved(1)}\nFinal:\n{solved(18)}", "correct"),
        (f"Draft:\n{solved(18)}\nFinal:\n{solved(1)}", "wrong"),
        (f"{solved(18)}\nThat is 3 more than 15, as in step 2.", "correct"),
        (f'{solved(18)}\n```json\n{{"status": "solved", "answers": {{"answer": ', "no_answer"),
        ('{"status": "solved", "answers": {"answer": 18}}', "correct"),
        ('```\n{"status": "solved", "answers": {"answer": 18}}\n```', "correct"),
        ('```json\n{"status": "Solved", "answers": {"answer": 18,},}\n```', "correct"),
        ('{"status": "Cannot Solve", "answers": {"answer": 18}}', "false_alarm"),
        (f"<think>{solved(18)}</think>I am not sure.", "no_answer"),
        (f"<think>{solved(18)}", "no_answer"),
        (f"{solved(18)}</think>Hm.", "no_answer"),
        (f"<think>{solved(1)}</think>{solved(18)}", "correct"),
        ("The answer is 18.", "no_answer"),
        ("", "no_answer"),
    ],
)
def test_the_last_block_outside_the_thinking_counts(text, expected):
    assert outcome(text, 18) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [(REJECTED, "rejected"), (solved(1), "missed"), ("No.", "no_answer"), ('{"status": "?"}', "no_answer")],
)
def test_only_a_stated_refusal_rejects_a_flawed_problem(text, expected):
    assert outcome(text, FLAWED) == expected


_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["answer", "value", "unit"]), inner),
)


@given(st.text() | st.fixed_dictionaries({"status": _JSON, "answers": _JSON, "reason": _JSON}).map(json.dumps))
def test_any_reply_gets_a_grade_that_can_be_stored(text):
    grade = Twins().grade(item(123456.789, "kN"), Reply("ok", text))
    assert grade.outcome in ("wrong", "false_alarm", "no_answer")
    json.dumps(grade.detail, allow_nan=False, ensure_ascii=False).encode()


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        (103, "near_miss"),
        (70, "shortcut:rigid"),
        (-100, "sign_flip"),
        (100_000, "unit_slip"),
        ("100 N", "unit_slip"),
        (40, "other"),
    ],
)
def test_a_wrong_answer_gets_its_cause(answer, label):
    asked, reply = (
        item(Key(answers={"answer": 100}, shortcuts={"rigid": {"answer": 70}}), "kN"),
        Reply("ok", solved(answer)),
    )
    grade = Twins().grade(asked, reply)
    assert [each.label for each in Twins().label(Case(asked, reply, grade, outcome=grade.outcome))] == [label]
