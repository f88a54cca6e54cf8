"""Materiality, verdicts and the stages' checks, from records made by hand."""

from dataclasses import replace

import pytest

from assets.audit.rules import RULES
from flawline.audit.records import Claim, Decision, Evidence, Probing, Run, Trial
from flawline.audit.tasks import Quote, Task
from flawline.audit.verdicts import rule_on_suite

TASK = Task("t", "function", {"tests": "first\nassert x\n"})
RUNS = tuple(
    Run(id=name, trial=Trial(name=name, answer=""), backend="b", status=status)
    for name, status in [("reference", "passed"), ("no-op", "failed"), ("probe", "passed")]
)
CLAIM = Claim(
    kind="weak_tests",
    probe="p",
    summary="s",
    quotes=(Quote(file="tests", line=2, text="assert x"),),
    evidence=(Evidence(run="probe", status="passed", text=""),),
    ground="misscored",
    origin="mutant",
)


def ruling(task=TASK, decisions=(), runs=RUNS, obstacle=None, gap=None, **changes):
    probing = Probing(backend="b", runs=runs, claims=(CLAIM.model_copy(update=changes),), obstacle=obstacle, gap=gap)
    return rule_on_suite([task], {task.id: [probing]}, decisions)[0]


def decision(is_confirmed=True, by="A. Reviewer"):
    return Decision(task_id="t", task_hash=TASK.hash, findings=(CLAIM.id,), is_confirmed=is_confirmed, by=by, at="")


@pytest.mark.parametrize(
    ("changes", "is_proved", "is_material"),
    [
        *(
            ({"ground": ground, "origin": None}, True, True)
            for ground in ("contradiction", "wrong_key", "reference_fails", "leak", "unmeetable")
        ),
        *(({"origin": origin}, True, True) for origin in ("model", "no_work", "mutant", "near_miss")),
        ({"origin": "hidden_values"}, True, False),
        ({"is_suite_wide": True}, True, False),
        ({"ground": None}, False, False),
        ({"evidence": ()}, False, False),
        ({"evidence": (Evidence(run="no-op", status="passed", text=""),)}, False, False),
        ({"runs": RUNS[2:]}, False, False),
    ],
)
def test_only_a_material_proved_flaw_holds_a_task(changes, is_proved, is_material):
    found = ruling(**changes)
    assert (found.findings[0].is_proved, found.findings[0].is_material) == (is_proved, is_material)
    assert found.verdict == ("awaiting_confirmation" if is_material else "clean")


@pytest.mark.parametrize(
    ("given", "verdict"),
    [
        ({"task": replace(TASK, missing=["x"]), "obstacle": "y", "decisions": [decision()]}, "needs_input"),
        ({"obstacle": "y", "decisions": [decision()]}, "not_audited"),
        ({"decisions": [decision()]}, "flawed"),
        ({"decisions": [decision(False)]}, "clean"),
        ({"decisions": [decision(), decision(False)]}, "clean"),
        ({"decisions": [decision(False), decision()]}, "flawed"),
        ({"decisions": [decision()], "summary": "reworded"}, "flawed"),
        ({"decisions": [decision()], "task": replace(TASK, files={"tests": "edited"})}, "awaiting_confirmation"),
        (
            {"decisions": [decision()], "evidence": (Evidence(run="reference", status="passed", text=""),)},
            "awaiting_confirmation",
        ),
    ],
)
def test_verdicts(given, verdict):
    assert ruling(**given).verdict == verdict


def test_a_task_with_only_its_controls_graded_is_not_clean():
    ungraded = RUNS[2].model_copy(update={"status": "error"})
    assert ruling(runs=(*RUNS[:2], ungraded), ground=None).verdict == "not_audited"
    assert "in 3 graded runs" in ruling(ground=None).reason


def test_findings_are_ranked_by_how_far_they_can_move_a_score():
    kinds = ["weak_tests", "fragile_grading", "tests_contradict_instruction", "answer_in_environment"]
    probing = Probing(backend="b", runs=RUNS, claims=tuple(CLAIM.model_copy(update={"kind": each}) for each in kinds))
    assert [each.claim.kind for each in rule_on_suite([TASK], {"t": [probing]}, [])[0].findings] == kinds[::-1]


@pytest.mark.parametrize(
    ("decisions", "is_found_again", "verdict"),
    [([], False, "clean"), ([decision()], False, "flawed"), ([decision(False)], True, "clean")],
)
def test_a_later_probing_speaks_but_for_what_a_person_decided(decisions, is_found_again, verdict):
    other = RUNS[2].model_copy(update={"id": "other"})
    again = CLAIM.model_copy(update={"evidence": (Evidence.of(other, ""),)})
    first = Probing(backend="b", runs=RUNS, claims=(CLAIM,))
    later = Probing(backend="b", runs=(*RUNS[:2], other), claims=(again,) * is_found_again)
    (found,) = rule_on_suite([TASK], {"t": [first, later]}, decisions)
    assert (found.verdict, "probe" in found.runs) == (verdict, bool(decisions))


def test_a_task_that_was_never_probed_is_not_clean():
    assert rule_on_suite([TASK], {}, [])[0].verdict == "not_audited"


BREAKS = {
    "parts_present": {"task": replace(TASK, missing=["x"])},
    "controls_ran": {"obstacle": "y"},
    "probing_complete": {"gap": "y"},
    "controls_saved": {"runs": RUNS[2:]},
    "quotes_match": {"quotes": (Quote(file="tests", line=1, text="assert x"),)},
    "proofs_saved": {"runs": RUNS[:2]},
    "flawed_is_signed": {"decisions": [decision(by=" ")]},
    "none_awaiting": {},
}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_check_can_fail(rule):
    assert rule.measure([ruling(decisions=[decision()])]) == {"t": 0}
    assert rule.measure([ruling(**BREAKS[rule.name])])["t"] > rule.most
