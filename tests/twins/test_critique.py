from dataclasses import replace

import pytest

from flawline.records import Reply
from flawline.twins import Twins
from flawline.twins.problems import ImplantedError, Key, Problem, Quantity, link_twins, make_item
from tests.twins.behaviours import fenced


def pair(step=2):
    error = ImplantedError(step=step, name="sum", category="arithmetic", description="2 + 2 is 4.")
    problems = (
        Problem(statement="?", quantities=(Quantity(name="x"),), solution=f"S1. a = 2.\nS2. x = a + a = {x}.")
        for x in (4, 5)
    )
    keys = (Key(answers={"x": 4}), Key(answers={"x": 4}, error=error))
    return link_twins([make_item(*parts, "p") for parts in zip(("c", "d"), problems, keys, strict=True)])


@pytest.mark.parametrize(
    ("text", "on_clean", "on_flawed", "is_located"),
    [
        (fenced(verdict="correct", first_error_step=None), "correct", "missed", False),
        (fenced(verdict="correct", first_error_step="S2"), "correct", "missed", False),
        *(
            (fenced(verdict="Flawed", first_error_step=step), "false_alarm", "rejected", True)
            for step in ("S2", 2, 2.0, "step 2", "s2.")
        ),
        *(
            (fenced(verdict="flawed", first_error_step=step), "false_alarm", "rejected", False)
            for step in ("S12", "S1 or S2", [2], True, None, 2.5)
        ),
        (fenced(verdict="NOT CORRECT", first_error_step=2), "false_alarm", "rejected", True),
        (fenced(verdict="flawed", first_error_step=2) + fenced(verdict="correct"), "correct", "missed", False),
        (fenced(verdict="correct or flawed"), "no_answer", "no_answer", False),
        (fenced(status="cannot_solve"), "no_answer", "no_answer", False),
        (f"<think>{fenced(verdict='flawed')}", "no_answer", "no_answer", False),
    ],
)
def test_the_verdict_and_the_step(text, on_clean, on_flawed, is_located):
    clean, flawed = (Twins().grade(item, Reply("ok", text)) for item in pair())
    assert (clean.outcome, flawed.outcome, flawed.detail.get("step_correct", False)) == (
        on_clean,
        on_flawed,
        is_located,
    )


@pytest.mark.parametrize(("answer", "is_right"), [(4.01, True), (5, False), (None, False)])
def test_the_answers_are_graded_beside_the_verdict(answer, is_right):
    grade = Twins().grade(pair()[1], Reply("ok", fenced(verdict="flawed", answers={"x": answer})))
    assert (grade.outcome, grade.detail["answers_correct"]) == ("rejected", is_right)


def test_the_checks_of_critique_pairs_can_fail():
    rules = {rule.name: rule.measure for rule in Twins().rules}
    assert [rules["errors_start_where_keyed"](pair(step)) for step in (2, 1)] == [{"d": True}, {"d": False}]
    clean, flawed = pair()
    for items, is_whole in (([clean, flawed], True), ([flawed], False), ([clean, replace(clean, id="e")], False)):
        assert list(rules["complete_pairs"](items).values()) == [is_whole]
