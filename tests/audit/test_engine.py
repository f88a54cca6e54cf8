"""The commands issued to Docker and Podman. The engine is a script that notes them, and is alone on the PATH."""

import asyncio
import json
import sys
from dataclasses import replace

import pytest

from flawline.audit.reading.suites import read_suite
from flawline.audit.records import Trial
from flawline.sandbox import SandboxFault
from resources.audit.engine import Engine, working_engine
from tests.support.auditing import audit, proved
from tests.support.planted import TASK_TOML, TOTAL

FAKE = """#!{python} -S
import json, sys
words = sys.argv[1:]
if words[0] == "cp":
    import tarfile
    words.append([entry.name for entry in tarfile.open(fileobj=sys.stdin.buffer, mode="r|") if entry.isfile()])
print(json.dumps(words), file=open({log!r}, "a"))
if words[0] == {failing!r} or str(words[-1]).endswith("reward.json"):
    sys.exit({message!r})
print({reward} if str(words[-1]).endswith("reward.txt") else "")
"""


@pytest.fixture
def engine(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def install(name="docker", reward=1, failing=None, message="it failed"):
        log = tmp_path / "commands"
        script = FAKE.format(python=sys.executable, log=str(log), reward=reward, failing=failing, message=message)
        (tmp_path / "bin" / name).write_text(script)
        (tmp_path / "bin" / name).chmod(0o755)
        return lambda: [json.loads(line) for line in log.read_text().splitlines()]

    return install


def run(tmp_path, name, trial, task=TOTAL):
    return asyncio.run(Engine(name, 60).run(read_suite(task.write(tmp_path / "task"))[0], [trial]))[0]


def test_an_engine_is_used_only_if_it_answers_and_the_settings_allow_it(engine):
    assert working_engine("auto") is None
    engine("docker", failing="info")
    engine("podman")
    assert [working_engine(setting) for setting in ("auto", "docker", "bubblewrap")] == ["podman", None, None]


@pytest.mark.parametrize(("name", "network"), [("docker", "bridge"), ("podman", "podman")])
def test_a_models_script_runs_cut_off_and_before_the_tests_arrive(engine, tmp_path, name, network):
    commands = engine(name)
    assert run(tmp_path, name, Trial(name="t", answer="true", is_from_model=True)).status == "passed"
    build, start, first_copy, cut, answer, connect, second_copy, grade, _, _, remove = commands()
    container = start[start.index("--name") + 1]
    assert (build[:2], build[3].endswith("environment"), build[2] in start) == (["build", "--tag"], True, True)
    assert not [file for file in first_copy[-1] if file.startswith(("tests/", "solution/"))]
    assert (cut, connect) == (["network", "disconnect", network, container], ["network", "connect", network, container])
    assert ("/flawline/answer.sh" in answer[-1], "/tests/test.sh" in grade[-1]) == (True, True)
    assert sorted(name for name in second_copy[-1] if not name.startswith("flawline/")) == [
        "tests/test.sh",
        "tests/test_outputs.py",
    ]
    assert remove == ["rm", "--force", container]
    assert not {"--volume", "-v", "--mount", "--privileged"} & set(start)


def test_the_reference_gets_its_solution_and_an_offline_task_no_network(engine, tmp_path):
    commands = engine()
    offline = replace(TOTAL, toml=f"{TASK_TOML}[environment]\nallow_internet = false\n")
    run(tmp_path, "docker", Trial(name="t", answer="true", sees_solution=True), offline)
    _, start, first_copy, *_ = commands()
    assert (start[start.index("--network") + 1], "solution/solve.sh" in first_copy[-1]) == ("none", True)


def test_an_engines_own_failure_is_not_the_tasks_and_the_container_is_removed(engine, tmp_path):
    commands = engine(failing="cp")
    with pytest.raises(SandboxFault, match="docker cp"):
        run(tmp_path, "docker", Trial(name="t", answer="true"))
    assert commands()[-1][0] == "rm"


@pytest.mark.parametrize(
    ("behaviour", "verdict"),
    [
        ({"reward": 0}, "awaiting_confirmation"),
        ({"failing": "build", "message": "masses.csv: not found"}, "awaiting_confirmation"),
        ({"failing": "build", "message": "Temporary failure in name resolution"}, "not_audited"),
        ({"failing": "run"}, "not_audited"),
    ],
)
def test_a_reference_that_always_fails_in_its_own_image_is_a_proved_flaw(engine, workdir, behaviour, verdict):
    engine(**behaviour)
    workdir.configure('[sandbox]\nbackend = "docker"\n')
    ruling = audit(workdir, TOTAL.write(workdir.folder / "task"))["task"]
    assert ruling.verdict == verdict
    assert proved(ruling) == ({("cannot_run", "reference")} if verdict == "awaiting_confirmation" else set())


def test_a_separate_verifier_gets_a_container_of_its_own(engine, tmp_path):
    commands = engine()
    task = replace(TOTAL, toml=f'{TASK_TOML}[verifier.environment]\ndocker_image = "grader:1"\n')
    assert run(tmp_path, "docker", Trial(name="t", answer="true"), task).status == "passed"
    started = [words for words in commands() if words[0] == "run"]
    copied = [name for words in commands() if words[0] == "cp" for name in words[-1]]
    assert ["grader:1" in words for words in started] == [False, True]
    assert ("flawline/artifacts" in copied, "tests/test.sh" in copied) == (True, False)
    assert sum(words[0] == "rm" for words in commands()) == 2
