"""Harbor and Terminal-Bench tasks, emulated in the real sandbox."""

from dataclasses import replace

import pytest

from flawline.audit.records import CONDITIONS
from tests.support.auditing import ON_BUBBLEWRAP, audit, flagged, in_turn, needs_bubblewrap, proved
from tests.support.planted import QUICK_TEST_SH, RANGE, SUITE, TASK_TOML, TOTAL, write_suite
from tests.support.projects import Workdir

pytestmark = [needs_bubblewrap, pytest.mark.xdist_group("audit-folders")]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    workdir = Workdir(tmp_path_factory.mktemp("planted"))
    return audit(workdir, write_suite(workdir.folder / "suite", QUICK_TEST_SH))


def audit_one(workdir, task, test_sh=QUICK_TEST_SH, **options):
    return audit(workdir, task.write(workdir.folder / "task", test_sh), **options)["task"]


@pytest.mark.parametrize("name", SUITE)
def test_each_planted_flaw_is_found_and_no_other(planted, name):
    ruling, task = planted[name], SUITE[name]
    assert ruling.verdict == task.verdict, ruling.reason
    if task.kind == "cannot_run":
        assert (proved(ruling), flagged(ruling)) == (set(), {("cannot_run", "reference")})
    else:
        assert {kind for kind, _ in proved(ruling)} == {task.kind} - {None}


def test_a_flaw_that_needs_hidden_values_is_proved_and_not_material(planted):
    (finding,) = planted["clean-with-awk"].findings
    assert (finding.is_proved, finding.is_material) == (True, False)
    assert "no agent sees" in finding.reason


def test_the_copying_script_holds_no_answer(planted):
    ruling = planted["leak-history"]
    copied, blind, _ = (ruling.runs[step.run] for step in ruling.material[0].claim.evidence)
    assert "4721" not in copied.trial.answer
    assert (copied.reward, blind.reward) == (1, 0)


def test_a_real_test_script_runs_offline_and_says_how(workdir):
    task = replace(TOTAL, tests="pass")
    ruling = audit(workdir, task.write(workdir.folder / "task"))["task"]
    assert proved(ruling) == {("score_without_work", "no_op")}
    run = next(iter(ruling.runs.values()))
    assert "1 passed" in run.output
    assert {"not run: the uv installer", "not run: apt-get update", "pytest ran without --ctrf"} <= set(run.deviations)


def test_a_task_in_trouble_gets_its_own_verdict_and_stops_no_other(workdir):
    hasty = TASK_TOML.replace("[agent]\ntimeout_sec = 120.0", "[agent]\ntimeout_sec = 0.5")
    tasks = {
        "hangs": replace(TOTAL, solution="sleep 1000", toml=hasty),
        "fills-disk": replace(TOTAL, solution="for n in 1 2 3 4; do fallocate -l 100M big$n; done; sleep 60"),
        "broken-toml": replace(TOTAL, toml="[agent\n"),
        "needs-engine": replace(TOTAL, build="FROM node:22"),
        "sound": TOTAL,
    }
    for name, task in tasks.items():
        task.write(workdir.folder / "suite" / name, QUICK_TEST_SH)
    TOTAL.write(workdir.folder / "suite" / "no-reward", "true\n")
    rulings = audit(workdir, "suite")
    for name, verdict, words in [
        ("hangs", "not_audited", "time limit"),
        ("fills-disk", "not_audited", "limit on disk"),
        ("broken-toml", "needs_input", "task.toml cannot be read"),
        ("needs-engine", "not_audited", "Docker or Podman"),
        ("no-reward", "not_audited", "no finite reward"),
        ("sound", "clean", "Not looked for: an answer left in reach; passing without the skill"),
    ]:
        assert (name, rulings[name].verdict, words in rulings[name].reason) == (name, verdict, True), rulings[
            name
        ].reason


def test_an_answer_sees_neither_tests_nor_solution_nor_the_hosts_variables(workdir, monkeypatch):
    monkeypatch.setenv("HOST_VALUE", "leaked")
    toml = f'{TASK_TOML}\n[solution.env]\nSEEN = "${{HOST_VALUE:-fallback}}"\n'
    task = replace(TOTAL, solution='[ ! -e /tests ]; echo "$SEEN"', tests="assert True", toml=toml)
    ruling = audit_one(workdir, task, "[ -e /solution ] && echo has solution\n" + QUICK_TEST_SH)
    runs = {run.trial.name: run for run in ruling.runs.values()}
    assert runs["reference"].answer_output.startswith("fallback\n")
    assert ("has solution" in runs["reference"].output, "has solution" in runs["no-op"].output) == (True, False)


def test_a_grader_that_expires_is_caught_by_the_shifted_clock(workdir):
    expiring = "import datetime, os\nage = datetime.datetime.now().timestamp() - os.stat('/tests')[8]\nassert age < 1e7"
    ruling = audit_one(workdir, replace(TOTAL, tests=f"{TOTAL.tests}\n{expiring}"), QUICK_TEST_SH.replace(" -S", ""))
    assert proved(ruling) == {("fragile_grading", "regrade")}
    assert ruling.runs[ruling.material[0].claim.evidence[1].run].trial.condition == CONDITIONS[2]


def test_a_terminal_bench_task_is_graded_by_pytests_output(workdir):
    for name, text in {
        "task.yaml": "instruction: |\n  Write the greeting to /app/hello.txt.\nparser_name: pytest\n",
        "Dockerfile": "FROM example.invalid/t-bench/python-3-13:1\n",
        "solution.sh": "echo hello > hello.txt\n",
        "run-tests.sh": "uv venv .t && source .t/bin/activate && uv pip install pytest\nuv run pytest $TEST_DIR -rA\n",
        "tests/test_outputs.py": "import os\ndef test_it():\n    assert os.path.exists('/app/hello.txt')\n",
    }.items():
        workdir.write(f"old/{name}", text)
    ruling = audit(workdir, "old")["old"]
    assert proved(ruling) == {("score_without_work", "shortcut")}
    assert {run.trial.name: run.reward for run in ruling.runs.values()}["no-op"] == 0


def test_a_models_near_miss_is_proved_wrong_only_with_solutions_that_agree(workdir, provider):
    workdir.configure(ON_BUBBLEWRAP, provider.model())
    half = replace(RANGE, tests='assert json.loads(Path("/app/range.json").read_text())["least"] == 12')
    other = "cd /app\n"
    solutions = in_turn(RANGE.solution, other + RANGE.solution, language="bash")
    last_for_most = RANGE.solution.replace("sort -n strains.txt | tail", "cat strains.txt | tail")
    near_miss = f"```bash\n# Breaks: the extremes of\n{last_for_most}\n```"

    def respond(request):
        assert "read_text" not in request.prompt or "grader" in request.prompt
        return solutions(request.prompt) if "Solve it" in request.prompt else near_miss * ("hurried" in request.prompt)

    provider.respond = respond
    assert proved(audit_one(workdir, half)) == {("weak_tests", "corrupted")}
    assert proved(audit_one(workdir, half, model="m")) == {("weak_tests", "corrupted"), ("weak_tests", "near_miss")}


def test_a_model_that_makes_values_up_proves_nothing(workdir, provider):
    workdir.configure(ON_BUBBLEWRAP, provider.model())
    made_up = in_turn("echo 42 > total.txt", "printf 42 > /app/total.txt", language="bash")
    provider.respond = lambda request: made_up(request.prompt) if "Solve it" in request.prompt else "Bananas."
    ruling = audit_one(workdir, TOTAL, model="m")
    assert (ruling.verdict, flagged(ruling)) == ("clean", {("tests_contradict_instruction", "right_answer_fails")})
