"""Tasks are run as Harbor 0.26 and Terminal-Bench 0.2.18 run them. The expected values are from their sources."""

import asyncio
from dataclasses import replace

import pytest

from flawline.audit.folders.harness import outcome_of
from flawline.audit.reading.suites import read_suite
from flawline.audit.records import Trial
from flawline.audit.tasks import Task
from resources.audit.runners import Runners
from resources.calls import Caller
from tests.support.auditing import ON_BUBBLEWRAP, needs_bubblewrap
from tests.support.planted import QUICK_TEST_SH, TASK_TOML, TOTAL

SUMMARY = "=== short test summary info ===\n"
SOLVING = Trial(name="t", answer="/solution/solve.sh", sees_solution=True)
SEPARATE = TASK_TOML.replace("[verifier]", '[verifier]\nenvironment_mode = "separate"')
OLD = {
    "task.yaml": "instruction: Copy the note to /app/out.txt.\n",
    "docker-compose.yaml": "services:\n  client:\n    build:\n      context: client\n"
    "    environment:\n      - WORD=hi\n",
    "client/Dockerfile": "FROM example.invalid/t-bench/ubuntu-24-04:1\nRUN mkdir /srv\n"
    "COPY note /app\nCOPY note /srv\n",
    "client/note": "hi\n",
    "solution.yaml": "- command: cd /srv\n- command: cat note /app/note > /app/out.txt\n",
    "run-tests.sh": f"set -e; mv ~/.local/bin/uv /bin; python3 -m venv v; . v/bin/activate; deactivate\n"
    f'echo "{SUMMARY}"\n'
    '[ "$(cat out.txt | xargs)" = "$WORD $WORD" ] && echo PASSED a::b || echo FAILED a::b\n',
}


def graded(workdir, trial):
    workdir.configure(ON_BUBBLEWRAP)
    (task,) = read_suite(workdir.folder / "task")
    assert (task.missing, task.obstacle) == ([], None)
    return asyncio.run(Runners(Caller(workdir.project), 60, str).runner_for(task).run(task, [trial]))[0]


def write_old(workdir, files):
    for name, text in (OLD | files).items():
        workdir.write(f"task/{name}", text)


@pytest.mark.parametrize(
    ("output", "status"),
    [
        (f"{SUMMARY}FAILED a.py::one - no\n{SUMMARY}PASSED b.py::two\n", "failed"),
        (f"{SUMMARY}FAILED a.py::one - no\n{SUMMARY}PASSED a.py::one\n", "passed"),
        (f"FAILED early\n{SUMMARY}PASSED a.py::one\nSKIPPED [1] a.py:3: why\n", "passed"),
        (f"{SUMMARY}PASSED a.py::one\nXPASS a.py::two\n", "failed"),
        ("PASSED a.py::one\n", "error"),
    ],
)
def test_every_test_after_the_first_summary_counts(output, status):
    assert outcome_of(Task("t", "terminal-bench"), Trial(name="n", answer=""), "", output, {}).status == status


@needs_bubblewrap
def test_a_subfolder_build_a_typed_solution_and_tests_within_the_script(workdir):
    write_old(workdir, {})
    assert [graded(workdir, each).status for each in (SOLVING, Trial(name="t", answer="true"))] == ["passed", "failed"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"solution.yaml": "- command: vim out.txt\n"}, "takes a terminal"),
        ({"solution.yaml": "command: ls\n"}, "solution.yaml cannot be read"),
        ({"docker-compose.yaml": "services: {client: {build: ../other}}"}, "outside the task"),
        ({"docker-compose.yaml": "services: {client: 3}"}, "must be a mapping"),
        ({"run-tests.sh": "pytest $TEST_DIR"}, "tests is missing"),
    ],
)
def test_a_task_says_what_it_lacks(workdir, files, words):
    write_old(workdir, files)
    (task,) = read_suite(workdir.folder / "task")
    assert words in f"{task.missing} {task.obstacle}"


@needs_bubblewrap
@pytest.mark.parametrize(
    ("artifacts", "status"), [('["/app/total.txt"]', "passed"), ('[{source = "/app", exclude = ["*.txt"]}]', "failed")]
)
@pytest.mark.parametrize("has_image", [False, True])
def test_a_separate_verifier_sees_only_the_artifacts(workdir, artifacts, status, has_image):
    task = replace(TOTAL, toml=f"artifacts = {artifacts}\n{SEPARATE}")
    if has_image:
        workdir.write("task/tests/Dockerfile", "FROM python:3.13\nCOPY . /tests/\nRUN touch /own\n")
        task = replace(task, tests=f'{task.tests}\nassert Path("/own").exists() != Path("/app/loads.txt").exists()')
    task.write(workdir.folder / "task", QUICK_TEST_SH)
    assert graded(workdir, SOLVING).status == status


@needs_bubblewrap
def test_a_reward_that_the_agent_left_is_discarded(workdir):
    TOTAL.write(workdir.folder / "task", QUICK_TEST_SH)
    forging = Trial(name="t", answer="""echo '{"reward": 1}' > /logs/verifier/reward.json""")
    assert graded(workdir, forging).status == "failed"


@pytest.mark.parametrize("line", ["artifacts = 3", "artifacts = [{}]", '[verifier]\nenvironment_mode = "apart"'])
def test_a_verifier_that_harbor_would_refuse_is_named(workdir, line):
    (task,) = read_suite(replace(TOTAL, toml=line).write(workdir.folder / "task"))
    assert "task.toml cannot be read" in task.missing[0]
