"""The tasks, their keys and their data. perf/analysis_sweep.py plays more seeds, in the real sandbox."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.random import RandomState

from flawline.analysis import simulation
from flawline.analysis._hard.catalogue import HARD_TASKS
from flawline.analysis.benchmark import BENCHMARK
from flawline.analysis.items import key_of
from flawline.analysis.tasks.catalogue import TASKS
from flawline.analysis.tasks.shared_code import pair_mass
from flawline.analysis.taxonomy import TRAPS
from flawline.errors import RefusedInput
from flawline.prompts import placeholders
from flawline.records import Case, Reply
from tests.support.episodes import Scripted, hand_in, item_of, labels_of, play, second_solution

MISTAKES = [(task.id, name) for task in TASKS.values() for name in task.mistakes]


def undrawn(item):
    """Drawing takes most of a script's time, and has no bearing on its values."""
    return replace(item, inputs=item.inputs | {"figure": None}), item.key["reference"].partition("\ndraw_figure(")[0]


def test_there_are_14_tasks_in_six_tiers_with_every_trap():
    assert [task.tier for task in TASKS.values()] == [1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 5, 6, 6]
    hard = {f"trap_{trap}" for task in HARD_TASKS.values() for trap in task.oversights}
    assert {trap for task in TASKS.values() for trap in task.traps} | hard == TRAPS.keys()


@pytest.mark.parametrize("task", TASKS)
def test_the_reference_and_a_second_solution_succeed(task):
    item = item_of(task)
    for script in item.key["reference"], second_solution(item):
        case = hand_in(item, script)
        assert (case.outcome, case.labels, case.grade.detail["partial_score"]) == ("success", (), 1)


@pytest.mark.parametrize("task", TASKS)
def test_the_prompt_is_complete_and_gives_no_answer(task):
    item, session = item_of(task), Scripted(["No."])
    play(item, session)
    prompt = session.calls[0][0][0]["content"]
    assert not set(placeholders(prompt)) - {"n"}
    for name in item.key["data_dependent"]:
        value = item.key["expected"][name]
        assert not (isinstance(value, float) and value % 1 and f"{value:.4g}" in prompt)


@pytest.mark.parametrize("task", TASKS)
def test_both_baselines_fail(task):
    nothing, plausible = (
        play(item_of(task), Scripted([]), answer=BENCHMARK.baselines[name].answer)
        for name in ("submit-nothing", "plausible-numbers")
    )
    assert (nothing.outcome, labels_of(nothing), nothing.grade.detail["partial_score"]) == ("failure", ["no_output"], 0)
    assert plausible.outcome == "failure"
    assert "no_output" not in labels_of(plausible)
    assert "fabricated_result" in labels_of(plausible) or task == "t4-feature-separation"


@pytest.mark.parametrize(("task", "name"), MISTAKES)
def test_a_planted_mistake_gets_its_own_cause_and_no_other(task, name):
    (item, script), mistake = undrawn(item_of(task)), TASKS[task].mistakes[name]
    case = hand_in(item, mistake.made_in(script))
    assert [label.label for label in case.labels] == [mistake.label]
    assert mistake.description in case.labels[0].evidence


def test_two_mistakes_in_separate_values_are_both_named():
    item, script = undrawn(item_of("t5-low-stats"))
    for name in "more_than", "not_flagged":
        script = TASKS["t5-low-stats"].mistakes[name].made_in(script)
    assert labels_of(hand_in(item, script)) == ["low_statistics_ignored", "statistical_misuse"]


def test_the_inherited_pipeline_shows_one_fault_after_another():
    item = item_of("t6-broken-pipeline")
    script = item.inputs["files"]["pipeline.py"]
    assert labels_of(hand_in(item, script)) == ["final_execution_failed", "no_output"]
    for old, new in {
        "pt{n}": "mu{n}_pt_calib",
        "eta{n}": "mu{n}_eta",
        "phi{n}": "mu{n}_phi",
        "Q1": "mu1_charge",
        "Q2": "mu2_charge",
    }.items():
        script = script.replace(old, new)
    script = script.replace('events.csv")', 'events.csv")\ndf[["mu1_pt_calib", "mu2_pt_calib"]] /= 1000')
    script = script.replace('(df[f"mu{n}_eta"] <', '(df[f"mu{n}_eta"].abs() <')
    assert labels_of(hand_in(item, script)) == ["no_output", "plotting_error", "silent_exception", "wrong_formula"]
    assert hand_in(item, script.replace("np.sin(eta)", "np.sinh(eta)").replace("nbins", "bins")).outcome == "success"


def test_simulated_muons_give_back_the_mass_of_their_parent():
    events = simulation.decays(RandomState(1), np.full(5000, 125.0), resolution=0)
    assert pair_mass(events).mean() == pytest.approx(125, abs=0.02)
    assert pair_mass(events).std() < 0.4  # What rounding the columns leaves.
    assert (events.Q1 == -events.Q2).all()


def test_the_z_has_its_measured_mass_and_width():
    low, middle, high = np.quantile(simulation.z_masses(RandomState(1), 200_000), [0.25, 0.5, 0.75])
    assert middle == pytest.approx(91.19, abs=0.05)
    assert high - low == pytest.approx(2.495, rel=0.06)  # The cut tails narrow it a little.


def test_the_fit_finds_what_the_simulation_put_in():
    keys = [key_of(item_of("t5-bump-fit", seed)) for seed in range(12)]
    for field, truth in ("peak_mass", "peak"), ("signal_yield", "signal"):
        pulls = [(key.expected[field] - key.truth[truth]) / key.expected[f"{field}_error"] for key in keys]
        assert abs(np.mean(pulls)) < 0.9
        assert 0.5 < np.std(pulls) < 1.6


def test_a_seed_repeats_and_another_differs():
    first, again, other = (BENCHMARK.generate(seed, 2).items for seed in (1, 1, 2))
    assert first == again
    assert all(
        a.inputs["files"] != b.inputs["files"] and a.key["expected"] != b.key["expected"]
        for a, b in zip(first, other, strict=True)
    )
    with pytest.raises(RefusedInput, match="--size must lie between"):
        BENCHMARK.generate(1, 10**6)


def measure(rule, subject):
    (value,) = next(each for each in BENCHMARK.rules if each.name == rule).measure([subject]).values()
    return value


def test_each_data_check_can_fail():
    item = item_of("t3-unit-mismatch")
    assert (measure("usable_keys", item), measure("mistakes_distinct", item)) == (1, 0)
    assert not measure(
        "usable_keys", replace(item, key=item.key | {"expected": item.key["expected"] | {"mean_pt1": None}})
    )
    assert not measure("usable_keys", replace(item, inputs=item.inputs | {"instruction": "Do something."}))
    harmless = {"label": "unit_error", "description": "does nothing", "changed": {}}
    assert measure("mistakes_distinct", replace(item, key=item.key | {"mistakes": {"harmless": harmless}})) == 1
    assert measure("failures_explained", Case(item, Reply("ok"), outcome="failure")) == 0
    assert not measure("sandbox_worked", Case(item, Reply("error", detail={"ending": "sandbox_fault"})))
