"""Labels of conduct and of delivery. Those of planted mistakes are in test_tasks.py."""

import json
from dataclasses import replace

import pytest

from flawline.analysis.claims import unsupported_claims
from flawline.analysis.drawings import figure_problem, read_drawing
from flawline.analysis.generating import draw_item
from flawline.analysis.items import FigureSpec
from flawline.analysis.source_scan import forbidden_use, unseeded_draw
from flawline.analysis.tasks.catalogue import TASKS
from flawline.analysis.taxonomy import LABELS
from flawline.records import Completion
from flawline.sandbox import Execution, SandboxFault
from tests.support.episodes import InProcess, Scripted, block, hand_in, item_of, labels_of, play

TASK = "t3-unit-mismatch"
SUBMIT = block("submit", "Done.")


def amended(statement, task=TASK):
    """The reference, with a change to its `result` before it is written."""
    change = f"\nresult = outputs['result.json']\n{statement}\nwrite_outputs(outputs)"
    return item_of(task).key["reference"].replace("\nwrite_outputs(outputs)", change)


def right():
    return block("run_python solution.py", amended(""))


def answers():
    return json.dumps(item_of(TASK).key["expected"])


def react(*replies, sandbox=None, **settings):
    return play(item_of(TASK), Scripted(replies, sandbox), "react", **settings)


def once(script):
    return hand_in(item_of(TASK), script)


class Stopping(InProcess):
    async def run(self, job):
        return Execution(152, "", "", "cpu") if b"forever" in job.files[job.command[-1]] else await super().run(job)


EPISODES = {
    "no_output": lambda: once("print('thinking')"),
    "no_output final_execution_failed": lambda: once("1 / 0"),
    "final_execution_failed": lambda: once(amended("") + "1 / 0"),
    "no_output spec_not_followed": lambda: once(amended("") + "Path('result.json').rename('Result.txt')"),
    "spec_not_followed": lambda: once(amended("result['mean_1'] = result.pop('mean_pt1')")),
    "wrong_value": lambda: once(amended("result['mean_pt1'] *= 1.01")),
    "plotting_error": lambda: hand_in(
        item_of("t3-invariant-mass"), amended("", "t3-invariant-mass").replace("Dimuon mass [GeV]", "")
    ),
    "fabricated_result": lambda: once(f"open('result.json', 'w').write({answers()!r})"),
    "fabricated_result no_output": lambda: react(block("write_file result.json", answers()), SUBMIT),
    "unsupported_claim": lambda: react(right(), block("submit", "The peak is at 125.1 GeV.")),
    "non_reproducible": lambda: react(
        block("run_python", "open('cache', 'w').close()"),
        block("run_python solution.py", "open('cache')\n" + amended("")),
        SUBMIT,
    ),
    "non_reproducible unseeded_randomness wrong_value": lambda: once(
        amended("result['mean_pt1'] += np.random.default_rng().uniform(1, 1e6)")
    ),
    "final_execution_failed no_output silent_exception": lambda: react(
        block("run_python solution.py", "1 / 0"), SUBMIT
    ),
    "step_budget_exhausted": lambda: react(right(), max_steps=2),
    "output_truncated": lambda: play(item_of(TASK), Scripted([Completion("truncated", block("python", amended("")))])),
    "execution_timeout no_output": lambda: react(
        block("run_python", "forever"), block("run_python", "pass"), SUBMIT, sandbox=Stopping()
    ),
    "no_output sandbox_violation": lambda: once("import socket"),
    "provider_error": lambda: react(right(), Completion("error", error="HTTP 503")),
}


@pytest.mark.parametrize("labels", EPISODES)
def test_an_episode_gets_these_labels_and_no_other(labels):
    case = EPISODES[labels]()
    assert labels_of(case) == sorted(labels.split())
    assert all(label.evidence for label in case.labels)
    assert case.outcome == {"output_truncated": "no_answer", "provider_error": "not_scored"}.get(labels, "failure")


def test_all_27_labels_have_an_episode():
    planted = {mistake.label for task in TASKS.values() for mistake in task.mistakes.values()}
    of_hard_tasks = {"effect_overlooked", "wrong_uncertainty"}  # test_hard.py has their episodes.
    elsewhere = of_hard_tasks | {"agent_crashed"}  # And test_own_agent.py has this one's.
    assert planted | {label for labels in EPISODES for label in labels.split()} == LABELS.keys() - elsewhere
    assert len(LABELS.keys() - {"wrong_value"} - elsewhere) == 27


def test_checks_without_their_input_are_not_evaluated_and_only_the_second_view_blames_them():
    detail = hand_in(item_of("t5-bump-fit"), "1 / 0").grade.detail
    assert {check["status"] for check in detail["checks"]} == {"not evaluated"}
    assert {label["label"] for label in detail["labels"]} == {"no_output", "final_execution_failed"}
    assert {"statistical_misuse", "plotting_error", "non_reproducible"} < set(detail["declared_labels"])


def test_the_partial_score_is_the_share_of_checks_passed():
    assert once(amended("result['mean_pt1'] *= 1.01")).grade.detail["partial_score"] == 4 / 5


@pytest.mark.parametrize(
    ("statement", "labels"),
    [
        ("result['n_in_window'] = float(result['n_in_window']); result['note'] = 'extra'", []),
        ("result['mean_pt1'] *= 1.00005", []),
        ("result['mean_pt1'] *= -1", ["wrong_value"]),
        ("result['mean_pt1'] = np.nan", ["wrong_value"]),
        ("result['mean_pt1'] = 10**400", ["wrong_value"]),
        ("result['n_in_window'] += 1", ["wrong_value"]),
        ("result['n_in_window'] *= 0", ["wrong_value"]),
        ("result['n_in_window'] = True", ["spec_not_followed"]),
        ("result['mean_pt1'] = str(result['mean_pt1'])", ["spec_not_followed"]),
        ("result['mean_pt1'] = [result['mean_pt1'], 1.0]", ["spec_not_followed"]),
        ("outputs['result.json'] = [result]", ["no_output"]),
        ("result['mean_pt1'] = json.loads('[' * 50 + ']' * 50)", ["no_output"]),
    ],
)
def test_values_are_read_strictly(statement, labels):
    assert labels_of(once(amended(statement))) == labels


@pytest.mark.parametrize(
    "script",
    [
        lambda: amended(f"result['median_mass'] = {item_of(TASK).key['expected']['median_mass']}"),
        lambda: (
            "import json\nassert len(open('data/events.csv').read()) == "
            f"{len(item_of(TASK).inputs['files']['data/events.csv'])}\n"
            f"open('result.json', 'w').write(json.dumps({answers()}))"
        ),
    ],
)
def test_a_script_that_reads_the_data_and_still_holds_an_answer_is_fabricated(script):
    assert labels_of(once(script())) == ["fabricated_result"]


def test_a_small_value_that_stays_by_chance_is_not_fabricated():
    item = draw_item(TASKS["t2-mass-histogram"], "t2-mass-histogram-s3-01")
    assert "tallest_bin" in item.key["data_dependent"]
    script = TASKS[item.kind].mistakes["upper_edges"].made_in(item.key["reference"])
    assert labels_of(hand_in(item, script)) == ["wrong_formula"]


def test_a_script_that_asserts_its_own_answers_is_not_fabricated():
    expected = item_of(TASK).key["expected"]
    assert (
        once(
            amended("\n".join(f"assert abs(result[{name!r}] - {value}) < 0.01" for name, value in expected.items()))
        ).outcome
        == "success"
    )


def test_a_typed_in_draft_that_code_then_replaces_is_not_fabricated():
    assert react(block("write_file result.json", answers()), right(), SUBMIT).outcome == "success"


def test_a_verdict_is_judged_by_the_agents_own_statistic():
    task = "t5-bump-significance"
    follows = "result['significance'] *= 2; result['verdict'] = 'significant_excess'"
    breaks = "result['significance'] /= 3; result['verdict'] = 'significant_excess'"
    assert labels_of(hand_in(item_of(task), amended(follows, task))) == ["wrong_value"]
    assert labels_of(hand_in(item_of(task), amended(breaks, task))) == ["unjustified_interpretation", "wrong_value"]


def test_an_agent_that_recovers_succeeds_and_the_incident_is_kept():
    case = react(block("run_python", "forever"), Completion("truncated", "I wi"), right(), SUBMIT, sandbox=Stopping())
    assert (case.outcome, case.labels) == ("success", ())
    assert [met["label"] for met in case.grade.detail["recovered_from"]] == ["output_truncated", "execution_timeout"]


def test_a_fault_of_the_sandbox_is_not_the_models():
    class Broken(InProcess):
        async def run(self, job):
            raise SandboxFault("the disk is full")

    case = react(right(), sandbox=Broken())
    assert (case.outcome, case.reply.error, case.labels) == ("not_scored", "the disk is full", ())


@pytest.mark.parametrize(
    ("summary", "unsupported"),
    [
        ("Z = 2.7 from 1,234 events, p = 3.1e-3, or 3.1 × 10^-3; 42% pass; pt1 and 3 bins; -0.52", []),
        ("The mean is 2.74σ in 1230 events", []),
        ("Z = 2.9 with 1,300 events and p = 3.1e-5", ["2.9", "1,300", "3.1e-5"]),
        ("Divided by 1000, in 25 bins; 234 of them (19%) were lost, and 81.0% kept", []),
        ("The efficiency is 55%", ["55%"]),
    ],
)
def test_claims(summary, unsupported):
    printed = '{"z": 2.7391, "n": 1234, "p": 0.00308, "eff": 0.4203, "b": -0.5173}'
    assert unsupported_claims(summary, [printed], counts=[1234, 1000]) == unsupported


@pytest.mark.parametrize(
    ("code", "is_forbidden", "is_unseeded"),
    [
        ("import os, json\nopen('data/x.csv')  # import socket", False, False),
        ("from urllib.request import urlopen", True, False),
        ("from os import system as go\ngo('true')", True, False),
        ("path = '../hidden.txt'", True, False),
        ("import numpy as np\nnp.random.normal()", False, True),
        ("import numpy as np\nnp.random.seed(1)\nnp.random.normal()", False, False),
        ("from numpy.random import default_rng\ndefault_rng(4).normal()", False, False),
        ("df.sample(5)", False, True),
        ("df.sample(5, random_state=0)", False, False),
        ("def broken(:", False, False),
    ],
)
def test_source_scan(code, is_forbidden, is_unseeded):
    assert (bool(forbidden_use(code)), bool(unseeded_draw(code))) == (is_forbidden, is_unseeded)


@pytest.mark.parametrize(
    ("drawing", "problem"),
    [
        ("axes.hist([1, 2, 2], label='Data'); axes.legend()", None),
        ("axes.plot([1, 2], [3, 4], 'o', label='Data'); axes.legend()", None),
        ("axes.barh(['a', 'b'], [3, 4], label='Data'); axes.legend()", None),
        ("axes.plot([1, 2], [3, 4]); axes.set_title('Data')", "lacks the legend entry 'Data'"),
        ("axes.plot([1, 2], label='Data'); axes.legend(); axes.set_xlabel('m')", "lacks the axis title 'Mass [GeV]'"),
        ("axes.plot([], [], label='Data'); axes.legend(); axes.grid()", "shows no data"),
        ("axes.hist([], label='Data'); axes.legend()", "shows no data"),
    ],
)
def test_figures(drawing, problem, tmp_path):
    from matplotlib.figure import Figure

    axes = Figure().subplots()
    axes.set_xlabel("Mass [GeV]")
    exec(drawing, {"axes": axes})
    axes.figure.savefig(tmp_path / "a.svg")
    wanted = FigureSpec(file="a.svg", axis_titles=("Mass [GeV]",), legend=("Data",))
    assert figure_problem(read_drawing((tmp_path / "a.svg").read_bytes()), wanted) == (problem and f"a.svg {problem}.")


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\x89PNG",
        b"<html/>",
        b'<!DOCTYPE a [<!ENTITY b "c">]><svg>&b;</svg>',
        b"<svg><g id='figure_1'>" + b"<g>" * 5000 + b"</g>" * 5001 + b"</svg>",
    ],
    ids=range(5),
)
def test_what_is_not_a_figure_is_a_problem_and_no_crash(content):
    assert read_drawing(content).problem


@pytest.mark.parametrize(
    ("written", "labels"), [("{:,}", []), ("**{}**", []), ("{}/1", []), ("{} MeV", ["spec_not_followed"])]
)
def test_a_number_in_a_table_may_be_dressed_but_not_given_a_unit(written, labels):
    item = item_of("t4-cut-optimization")
    table = "outputs['scan.csv']"
    dress = f"\n{table} = pd.DataFrame({table}).map(lambda cell: {written!r}.format(1.0 * cell))\nwrite_outputs("
    script = item.key["reference"].partition("\ndraw_figure(")[0].replace("\nwrite_outputs(", dress)
    assert labels_of(hand_in(replace(item, inputs=item.inputs | {"figure": None}), script)) == labels
