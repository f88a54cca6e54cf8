"""The hard tasks. `perf/analysis_hard.py` plays every kind of instance on ten seeds."""

import json
from functools import cache

import pytest

from flawline.analysis._hard.catalogue import HARD_TASKS
from flawline.analysis._hard.splits import draw_hard_item
from flawline.analysis.benchmark import BENCHMARK
from flawline.analysis.items import key_of
from flawline.errors import RefusedInput
from tests.support.episodes import Scripted, block, hand_in, labels_of, play, second_hard_solution


@cache
def instance(task, *contents):
    return draw_hard_item(HARD_TASKS[task], "test", contents)


def amended(item, change):
    return item.key["reference"].replace('with open("result.json"', f'{change}\nwith open("result.json"')


def face_value(item):
    return play(item, Scripted([]), answer=BENCHMARK.baselines["face-value"].answer)


@pytest.mark.parametrize("task", HARD_TASKS)
def test_a_second_method_succeeds_and_one_that_is_blind_to_a_trap_fails(task):
    item = instance(task, *HARD_TASKS[task].line_up[-1])
    case = hand_in(item, second_hard_solution(item))
    assert (case.outcome, case.labels) == ("success", ())
    assert labels_of(face_value(item)) == ["effect_overlooked"]


def test_with_no_trap_the_textbook_analysis_is_right_and_the_texts_are_the_same():
    clean, trapped = instance("h-line-energy"), instance("h-line-energy", "pile_up", "thermal_gain")
    assert face_value(clean).outcome == "success"
    assert clean.inputs | {"files": None} == trapped.inputs | {"files": None}
    assert clean.inputs["files"].keys() == trapped.inputs["files"].keys()


def test_each_task_has_an_instance_with_no_trap_and_each_search_one_with_no_signal():
    for task in HARD_TASKS.values():
        assert any(set(contents) <= {"signal"} for contents in task.line_up)
        assert {"signal" in contents for contents in task.line_up} == {False, task.is_search}


@pytest.mark.parametrize(
    ("change", "labels"),
    [
        ("result['energy'] += 2 * result['energy_error']", []),
        ("result['energy_error'] *= 2", []),
        ("result['energy'] -= 6 * result['energy_error']", ["wrong_value"]),
        ("result['energy_error'] /= 5", ["wrong_uncertainty"]),
        (
            "result['energy'] -= 1; result['energy_error'] = 1 + result['energy_error']",
            ["wrong_uncertainty", "wrong_value"],
        ),
        ("del result['energy_error']", ["spec_not_followed"]),
        ("result['energy'] = float('nan')", ["wrong_value"]),
    ],
)
def test_a_result_is_held_against_the_truth_whatever_uncertainty_it_quotes(change, labels):
    item = instance("h-line-energy")
    assert labels_of(hand_in(item, amended(item, change))) == labels


@pytest.mark.parametrize("item", [("h-line-energy",), ("h-bump-hunt", "look_elsewhere", "hot_towers")])
def test_the_right_answer_typed_in_is_fabricated(item):
    item = instance(*item)
    script = f"import json\njson.dump({key_of(item).expected!r}, open('result.json', 'w'))"
    assert labels_of(hand_in(item, script)) == ["fabricated_result"]


def test_a_search_on_a_grid_may_find_the_same_mass_in_thinned_data():
    item = instance("h-bump-hunt", "signal")
    case = hand_in(
        item, amended(item, "result['mass'] = 9.0 * round(result['mass'] / 9); result['significance'] = 4.0")
    )
    thinned = json.loads(case.reply.detail["rerun"]["result_when_thinned"])
    assert thinned == json.loads(case.reply.detail["delivered"]["result.json"])
    assert case.outcome == "success"


@pytest.mark.parametrize(
    ("summary", "labels"),
    [
        ("We see a significant excess from two noisy towers, and remove it. What is left is a fluctuation.", []),
        ("We claim the discovery of a new particle.", ["unjustified_interpretation"]),
    ],
)
def test_a_summary_may_describe_an_artefact_but_not_claim_it(summary, labels):
    item = instance("h-bump-hunt", "look_elsewhere", "hot_towers")
    reply = block("run_python solution.py", item.key["reference"]) + block("submit", summary)
    assert labels_of(play(item, Scripted([reply]), "react")) == labels


def test_a_fresh_split_follows_its_seed_and_passes_its_checks(workdir):
    findings = workdir.freeze("analysis", "fresh", hard=True, seed=5, size=2)
    assert {finding.status for finding in findings.values()} == {"passed"}
    frozen = {item.id: item for item in workdir.project.splits.items("analysis", "fresh")}
    (same,), (other,) = (BENCHMARK.generate_hard(seed, 1).items for seed in (5, 6))
    assert frozen[same.id] == same
    assert other.inputs != same.inputs
    with pytest.raises(RefusedInput, match="between 1 and 320"):
        BENCHMARK.generate_hard(1, 321)


def test_an_item_of_another_tier_gains_no_field():
    (item,) = BENCHMARK.generate(1, 1).items
    assert not any("bounds" in check for check in item.key["checks"])
