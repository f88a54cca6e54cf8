"""A user's own agent, started by Flawline on each task."""

import json
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from assets.evaluation.planner import plan_run
from assets.nightly.plan import night_work
from flawline.analysis.benchmark import BENCHMARK
from flawline.errors import RefusedInput
from flawline.records import Case, Dataset
from pipelines.operations.doctor import _examine_model
from resources.calls import Caller
from resources.event_loop import wait_for
from resources.models import agent_process
from resources.sandbox.landlock import landlock_version
from resources.session import LedgerSession
from schemas.options.run import RunOptions
from tests.support.episodes import InProcess, item_of, labels_of, second_solution

EXAMPLE = Path(__file__).parents[2] / "examples" / "agent.py"
SOLVE = 'cp "$1" solution.py\n'


def entry(agent, version="1", name="mine", **more):
    settings = {"agent": agent, "version": version, **more}
    return "\n".join([f"[models.{name}]", *(f"{key} = {json.dumps(value)}" for key, value in settings.items())])


def shell_agent(workdir, script, **more):
    """`$1` is a right solution, and each run adds a line to runs.log."""
    workdir.write("right.py", second_solution(item_of("t1-missing-audit")))
    workdir.write("agent.sh", f'echo ran >> "$2/runs.log"\n{script}\n')
    workdir.configure(entry(["sh", "agent.sh", "right.py", "{project}"], **more))


def runs(workdir):
    return len((workdir.folder / "runs.log").read_text().split())


def episode(workdir, round="1", name="mine"):
    """Through the real ledger and backend. The case is as the pipeline would hold it after `labels`."""
    item = item_of("t1-missing-audit")
    with Caller(workdir.project, open_sandbox=lambda project: InProcess()) as caller:
        session = LedgerSession(caller, "analysis", round, item, "answer", name)
        reply = wait_for(BENCHMARK.ask_agent(item.inputs, BENCHMARK.variants[0], session))
    if reply.status in ("error", "not_asked"):
        return Case(item, reply)
    case = Case(item, reply, outcome="no_answer")
    if reply.status == "ok":
        grade = BENCHMARK.grade(item, reply)
        case = Case(item, reply, grade, outcome=grade.outcome)
    return Case(item, reply, case.grade, outcome=case.outcome, labels=tuple(BENCHMARK.label(case)))


def test_it_gets_the_instruction_and_the_data_and_no_way_to_the_keys(workdir, monkeypatch):
    monkeypatch.setenv("FLAWLINE_PROJECT", str(workdir.folder))
    monkeypatch.setenv("MY_API_KEY", "a-secret-of-the-users")
    shell_agent(
        workdir, 'pwd; find . -type f | sort | xargs; echo "[$FLAWLINE_PROJECT] $MY_API_KEY" >&2; cat\n' + SOLVE
    )
    case = episode(workdir)
    folder, files, variables, instruction = case.reply.text.split("\n", 3)
    assert case.outcome == "success"
    assert not Path(folder).is_relative_to(workdir.folder) and not Path(folder).exists()
    assert files.split() == [f"./{name}" for name in sorted([*case.item.inputs["files"], "prompt.txt"])]
    assert variables == "[] [redacted]"
    assert case.item.inputs["instruction"] in instruction


@pytest.mark.parametrize(
    ("script", "outcome", "labels", "evidence"),
    [
        ("true", "no_answer", ["no_output"], "solution.py is absent"),
        ("echo Out of ideas; exit 3", "no_answer", ["agent_crashed", "no_output"], "status 3 (Out of ideas)"),
        (SOLVE + "kill -9 $$", "failure", ["agent_crashed"], "status 137"),
        ("sleep 60", "no_answer", ["step_budget_exhausted"], "time limit of 1 s"),
        (SOLVE + "trap '' TERM; sleep 60", "failure", ["step_budget_exhausted"], "time limit of 1 s"),
        ('ln -s "$1" solution.py', "no_answer", ["no_output", "spec_not_followed"], "solution.py is a link"),
        (SOLVE + "mkfifo result.json", "failure", ["spec_not_followed"], "not a plain file"),
        (SOLVE + "dd if=/dev/null of=summary.txt bs=1M seek=25", "failure", ["spec_not_followed"], "limit of 24 MB"),
        ('rm -r "$PWD"', "no_answer", ["no_output"], "solution.py is absent"),
        (SOLVE + f"mkdir -p {'d/' * 1500}", "success", [], ""),
        (SOLVE + "echo {} > result.json", "failure", ["spec_not_followed"], ""),
    ],
    ids=range(11),
)
def test_however_it_ends_it_has_an_outcome_and_is_not_run_again(
    workdir, monkeypatch, script, outcome, labels, evidence
):
    monkeypatch.setattr(agent_process, "GRACE_S", 0.1)
    shell_agent(workdir, script, timeout_s=1 if "sleep" in script else 60)
    case = episode(workdir)
    assert (case.outcome, labels_of(case)) == (outcome, labels)
    assert evidence in " ".join(label.evidence for label in case.labels)
    assert BENCHMARK.view(case).blocks
    shell_agent(workdir, SOLVE, timeout_s=100)
    assert (episode(workdir), runs(workdir)) == (case, 1)


def test_only_a_new_version_or_round_runs_it_again(workdir):
    shell_agent(workdir, "true")
    episode(workdir)
    shell_agent(workdir, "true", name="renamed", concurrency=7)
    episode(workdir, name="renamed")
    assert runs(workdir) == 1
    episode(workdir, "2", "renamed")
    shell_agent(workdir, "true", version=2)
    episode(workdir)
    assert runs(workdir) == 3


@pytest.mark.parametrize("status", [75, 127])
def test_an_agent_that_could_not_work_is_not_scored_and_is_tried_again(workdir, status):
    shell_agent(workdir, f"echo No provider; exit {status}")
    case = episode(workdir)
    assert (case.outcome, case.reply.error) == ("not_scored", f"The agent ended with status {status}: No provider")
    shell_agent(workdir, SOLVE)
    assert episode(workdir).outcome == "success"


def test_a_huge_output_loses_its_middle_and_not_the_work(workdir):
    shell_agent(workdir, f"echo first; yes | head -c 30000000; printf '\\377\\0'; {SOLVE}echo last")
    case = episode(workdir)
    assert case.outcome == "success"
    assert case.reply.text.startswith("first\n") and case.reply.text.endswith("\ufffdlast\n")
    assert "[27,902,861 bytes of output left out]" in case.reply.text  # 30,000,013 less 2 × 2^20


def test_a_child_that_it_leaves_behind_is_ended_and_not_waited_for(workdir):
    shell_agent(workdir, "sleep 600 & echo $!")
    child = int(episode(workdir).reply.text)
    with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
        psutil.Process(child).wait(2)
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(("agent", "kind"), [("agents.mine:run", "def"), ("agents/mine.py:run", "async def")])
def test_a_function_is_an_agent(workdir, agent, kind):
    script = second_solution(item_of("t1-missing-audit"))
    body = f"print(instruction[:6]); (folder / 'solution.py').write_text({script!r}); return 'All done.'"
    workdir.write("agents/mine.py", f"import secrets\nsecrets.token_hex()\n{kind} run(instruction, folder): {body}")
    workdir.configure(entry(agent))
    case = episode(workdir)
    assert (case.outcome, case.reply.text, case.reply.detail["summary"]) == ("success", "# Task\n", "All done.")


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (["no-such-agent"], "is not found"),
        ([sys.executable, "absent.py"], "there is no file"),
        ("absent:run", "No module named 'absent'"),
        ("mine:run", "a function of two arguments"),
    ],
)
def test_an_agent_that_is_not_there_is_never_scored(workdir, agent, message):
    workdir.write("mine.py", "def run(): pass")
    workdir.configure(entry(agent))
    (diagnosis,) = _examine_model(workdir.project, "mine")
    case = episode(workdir)
    assert (diagnosis.state, case.outcome) == ("failed", "not_scored")
    assert message in diagnosis.message and message in case.reply.error


def test_the_doctor_does_not_run_it(workdir):
    shell_agent(workdir, "true")
    (diagnosis,) = _examine_model(workdir.project, "mine")
    assert diagnosis.state == "ok" and "your rights" in diagnosis.message
    assert not (workdir.folder / "runs.log").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('[models.a]\nagent = ["x"]', "an agent needs a version"),
        (entry(["x"], 1.10), "quotation marks"),
        (entry("my-agent --flag"), "write a program as"),
        (entry([]), "write a program as"),
        (entry(["x"], id="openai/x"), "either id or command, or else agent"),
        (entry(["x"], api_base="http://127.0.0.1:1"), "an agent takes no api_base"),
        ('[models.a]\ncommand = ["x"]\nversion = "1"', "version is for an agent"),
        (entry(["x"]) + '\n[judges]\npapers = "mine"', "is an agent, and cannot judge"),
    ],
    ids=range(8),
)
def test_bad_settings_are_refused(workdir, settings, message):
    assert tomllib.loads(settings)
    workdir.configure(settings)
    with pytest.raises(RefusedInput, match=message):
        _ = workdir.project.config


def test_it_is_planned_on_analysis_alone_and_once(workdir):
    workdir.configure(entry(["x"]), "[nightly]")
    work = plan_run(workdir.project, [], ["mine"], "smoke", RunOptions(variants=["single-shot", "self-debugging"]))
    assert {(each.benchmark, *options.variants) for each, options in work.items()} == {("analysis", "react")}
    night = night_work(workdir.project, "tonight")
    assert [(each.benchmark, *options.variants) for each, options in night.items()] == [("analysis", "react")]
    with pytest.raises(RefusedInput, match="works on analysis and not on twins"):
        plan_run(workdir.project, ["twins"], ["mine"], "smoke", RunOptions())


@pytest.mark.skipif(not landlock_version(), reason="Landlock is not available")
@pytest.mark.slow
def test_the_example_agent_goes_through_the_command_and_the_sandbox_once(workdir, provider, monkeypatch):
    item = item_of("t1-missing-audit")
    workdir.project.splits.freeze("analysis", "one", Dataset([item], "test"), {})
    provider.respond = lambda request: f"Here.\n```python\n{second_solution(item)}```"
    for name, value in {"AGENT_MODEL": "openai/m", "AGENT_API_BASE": provider.url, "OPENAI_API_KEY": "dummy"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    workdir.configure(entry(f"{EXAMPLE}:run"))
    workdir.command("run", "--split", "one")
    assert workdir.sql("SELECT variant, outcome FROM results WHERE model = 'mine'") == [
        {"variant": "react", "outcome": "success"}
    ]
    assert workdir.sql("SELECT text FROM replies WHERE model = 'mine'")[0]["text"].count("Here.") == 2
    workdir.command("run", "--split", "one", "--variant", "planner-executor")
    workdir.command("verify")
    assert len(provider.requests) == 2

    workdir.configure(entry(f"{EXAMPLE}:run", version="2"))
    assert workdir.sql("SELECT DISTINCT is_current FROM scores WHERE model = 'mine'") == [{"is_current": False}]
