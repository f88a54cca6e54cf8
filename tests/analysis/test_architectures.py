import json

import pytest

from flawline.analysis.episode import episode_of
from flawline.analysis.scoring import clustered_interval
from flawline.analysis.tools import Request, text_requests
from flawline.records import Completion
from flawline.stats import wilson
from tests.support.episodes import Scripted, block, item_of, labels_of, play

TASK = "t3-unit-mismatch"
SUBMIT = block("submit", "Done.")


@pytest.fixture
def item():
    return item_of(TASK)


def tool_calls(*calls):
    listed = [{"id": f"c{n}", "function": {"name": name, "arguments": given}} for n, (name, given) in enumerate(calls)]
    return Completion("ok", message_fields={"tool_calls": listed})


def test_single_shot_takes_the_last_block_outside_thinking_and_is_asked_once(item):
    reply = block("python", "1 / 0") + block("python", item.key["reference"]) + block("json", "{}")
    session = Scripted([f"{reply}<think>{block('python', '1 / 0')}</think>"], takes_tools=True)
    assert play(item, session).outcome == "success"
    assert [params for _, params in session.calls] == [None]


def test_single_shot_with_no_script_is_no_answer(item):
    case = play(item, Scripted(["The mean is about 36 GeV."]))
    assert (case.outcome, labels_of(case)) == ("no_answer", ["no_output"])


def test_react_sees_each_result_and_keeps_its_files(item):
    session = Scripted(
        [block("run_python", "open('n', 'w').write('7')"), block("python", "print(6 * int(open('n').read()))"), SUBMIT]
    )
    play(item, session, "react")
    assert "stdout:\n42" in session.calls[2][0][-1]["content"]
    assert len(session.calls[2][0]) == 5


def test_the_executor_gets_each_step_in_a_fresh_conversation(item):
    plan = "Plan:\n1. Look at the data.\n2. Think.\n3. Write the script."
    replies = [
        plan,
        block("run_python", "print('seen', 6 * 7)"),
        "MeV, then.",
        block("run_python solution.py", item.key["reference"]),
        SUBMIT,
    ]
    session = Scripted(replies, takes_tools=True)
    case = play(item, session, "planner-executor")
    assert case.outcome == "success"
    assert [turn.stage for turn in episode_of(case.reply).turns] == ["plan", *(f"plan step {n}" for n in range(1, 5))]
    assert [(len(messages), params is not None) for messages, params in session.calls] == [(1, False)] + 4 * [(1, True)]
    assert all(text in session.calls[3][0][0]["content"] for text in ("seen 42", "MeV, then.", "Carry out step 3"))


def test_self_debugging_cannot_submit_a_script_that_fails_or_that_it_has_not_seen_run(item):
    right = block("python", item.key["reference"])
    session = Scripted([block("python", "assert 1 > 2, 'own check'"), SUBMIT, right + SUBMIT, SUBMIT])
    case = play(item, session, "self-debugging")
    turns = episode_of(case.reply).turns
    assert case.outcome == "success"
    assert [(turn.stage, turn.actions[-1].is_refused) for turn in turns] == [
        ("draft", False),
        ("repair", True),
        ("repair", True),
        ("review", False),
    ]
    assert "AssertionError: own check" in session.calls[1][0][-1]["content"]
    assert '"median_mass"' in session.calls[3][0][-1]["content"]


@pytest.mark.parametrize(
    ("takes_tools", "setting", "used"),
    [(True, "auto", "native"), (None, "auto", "text"), (False, "native", "native"), (True, "text", "text")],
)
def test_the_protocol(item, takes_tools, setting, used):
    session = Scripted([SUBMIT], takes_tools=takes_tools)
    assert episode_of(play(item, session, "react", protocol=setting).reply).protocol == used
    assert (session.calls[0][1] is not None) == (used == "native")


def test_every_bad_tool_call_is_answered_and_none_ends_the_episode(item):
    def write(path):
        return "write_file", json.dumps({"path": path, "content": "\ud800"})

    first = tool_calls(
        ("run_python", "{not json"),
        ("shell", "{}"),
        ("run_python", '{"code": 3}'),
        ("run_python", '{"path": "no.py"}'),
        ("write_file", "{}"),
        ("submit", "{}"),
    )
    second = tool_calls(
        *map(write, ["a", "a/b", "../b", "/b", "data/events.csv", "x" * 300, "", "_snippet.py/a", "ninth"])
    )
    session = Scripted(
        [first, second, block("run_python solution.py", item.key["reference"]), SUBMIT], takes_tools=True
    )
    case = play(item, session, "react")
    assert case.outcome == "success"
    assert [[action.is_refused for action in turn.actions] for turn in episode_of(case.reply).turns[:2]] == [
        6 * [True],
        [False] + 8 * [True],
    ]
    assert [message["tool_call_id"] for message in session.calls[1][0][2:]] == [f"c{n}" for n in range(6)]


def test_code_cannot_spoil_the_data_of_later_runs(item):
    spoil = block("run_python", "import shutil; shutil.rmtree('data'); open('data', 'w').close()")
    assert (
        play(item, Scripted([spoil, block("run_python solution.py", item.key["reference"]), SUBMIT]), "react").outcome
        == "success"
    )


def test_long_output_is_cut_in_the_middle(item):
    session = Scripted([block("run_python", "print('start', 'x' * 10**5, 'end')"), SUBMIT])
    play(item, session, "react", output_chars=300)
    seen = session.calls[1][0][-1]["content"]
    assert len(seen) < 450
    assert all(part in seen for part in ("start", "characters left out", "end"))


def test_the_episodes_time_is_a_budget(item):
    session = Scripted([Completion("ok", block("run_python", "pass"), latency_s=40)])
    case = play(item, session, "react", episode_s=100)
    assert (len(session.calls), episode_of(case.reply).ending) == (3, "out_of_time")
    assert "step_budget_exhausted" in labels_of(case)


@pytest.mark.parametrize("variant", ["react", "planner-executor", "self-debugging"])
@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("Hmm.", "no_answer"),
        (Completion("truncated", "```run_python\nprint("), "no_answer"),
        (Completion("timed_out"), "no_answer"),
        (Completion("blocked"), "not_scored"),
        (Completion("too_long"), "not_scored"),
    ],
)
def test_a_model_that_gets_nowhere_is_not_asked_to_the_end_of_the_budget(item, variant, reply, outcome):
    session = Scripted([reply])
    assert play(item, session, variant).outcome == outcome
    assert len(session.calls) <= 5


@pytest.mark.parametrize(
    ("text", "requests"),
    [
        ("Here: ```python\na\n```", [Request("python", text="a\n")]),
        ("1. Run:\r\n   ```Py\r\n   if a:\r\n       b\r\n   ```", [Request("python", text="if a:\n    b\n")]),
        ("```\nimport a\n```\n```\nsome output\n```", [Request("python", text="import a\n")]),
        ("````write_file a.md\n```\nb\n```\n````", [Request("write_file", "a.md", "```\nb\n```\n")]),
        ("```python\na", [Request("python", text="a\n")]),
        ("I will use ```submit``` later.", []),
        ("One ```python block follows.\n```python\na\n```", [Request("python", text="a\n")]),
    ],
)
def test_the_text_protocol(text, requests):
    assert text_requests(text) == requests


def test_instances_that_agree_within_their_task_count_as_one():
    assert clustered_interval(7 * [[1] * 5] + 7 * [[0] * 5]) == pytest.approx(wilson(7, 14))
    assert clustered_interval(14 * [[0] * 5]) == pytest.approx(wilson(0, 14))
    assert clustered_interval(14 * [[1, 1, 0, 0, 0]]) == pytest.approx(wilson(28, 70))
    assert clustered_interval([[1], [0], [0]]) == pytest.approx(wilson(1, 3))


def test_the_clustered_interval_covers_where_the_plain_one_does_not():
    import numpy as np

    random, covered = np.random.default_rng(1), np.zeros(2)
    for _ in range(400):
        tasks = (random.random((14, 5)) < random.beta(0.4, 0.6, (14, 1))).tolist()
        covered += [low <= 0.4 <= high for low, high in (clustered_interval(tasks), wilson(int(np.sum(tasks)), 70))]
    assert covered[0] / 400 > 0.92
    assert covered[1] / 400 < 0.85
