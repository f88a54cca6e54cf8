import csv
import subprocess
import sys

import pytest

from tests.support.arithmetic import REJECTED, careful, freeze_problems, number_in, problems_csv, solved
from tests.support.loopback import Say, error

HEAVY = "{'dagster', 'litellm', 'great_expectations', 'pandera', 'scipy'}"


@pytest.mark.slow
def test_a_run_from_freezing_to_verifying(workdir, provider):
    faults = {3: error(400, "Something odd"), 7: Say(None, "content_filter")}
    provider.respond = lambda request: faults.get(number_in(request)) or careful(request)
    workdir.configure(provider.model("../x'y", "openai/m"), provider.model("judge", settings="evaluate = false"))
    workdir.write("problems.csv", problems_csv(10))
    workdir.command("freeze", "twins", "--split", "own", "--from", "problems.csv")
    assert "10 calls to make" in workdir.command("run", "--split", "own", "--dry-run").out
    assert provider.requests == []

    finished = workdir.command("run", "--split", "own", status=1)
    score = workdir.score("solve_accuracy", "../x''y")
    assert (score["successes"], score["n"], score["coverage"]) == (8, 8, 0.8)
    assert (score["low"], score["high"]) == pytest.approx((8 / (8 + 1.959964**2), 1))
    assert "8/8" in finished.out and "Something odd" in finished.err
    assert finished.out.splitlines()[-1] == f"Report: {workdir.project.report}" and workdir.project.report.exists()
    models = {row["model"]: row["is_baseline"] for row in workdir.sql("FROM scores")}
    baselines = ("baseline/always-reject", "baseline/constant-guess")
    assert models == {"../x'y": False} | dict.fromkeys(baselines, True)

    faults.clear()
    workdir.command("run", "--split", "own", status=1)  # The block was a paid reply, and stands.
    assert [number_in(request) for request in provider.requests[10:]] == [3]

    program = "import sys, atexit; from pipelines.cli import main; "
    program += f"atexit.register(lambda: print({HEAVY} & sys.modules.keys())); main()"
    arguments = [sys.executable, "-c", program, "run", "--split", "own"]
    unchanged = subprocess.run(arguments, cwd=workdir.folder, capture_output=True, text=True)
    assert (unchanged.stdout.splitlines()[-1], len(provider.requests)) == ("set()", 11)
    workdir.command("verify")


@pytest.mark.slow
def test_plain_replies_are_imported_graded_and_never_overwritten(workdir):
    def write(*rows):
        with (workdir.folder / "theirs.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("item_id", "text"), *rows])

    freeze_problems(workdir, 0, pairs=1)
    command = "import", "twins", "theirs.csv", "--split", "own"
    write(("v101", solved(202)), ("x", ""))
    assert "has no item 'x'" in workdir.command(*command, status=2).err
    write(("v101", solved(202)))
    workdir.command(*command, status=1)
    assert workdir.score("joint", "import/theirs")["value"] is None
    write(("f101", REJECTED))
    workdir.command(*command)
    assert workdir.score("joint", "import/theirs")["value"] == 1
    write(("v101", solved(1)), ("f101", REJECTED))
    assert "kept aside" in workdir.command(*command).err
    assert workdir.score("joint", "import/theirs")["value"] == 0
    assert len(workdir.sql("FROM collections WHERE is_superseded")) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run twin", "Did you mean 'twins'?"),
        ("run twins --split onw", "no frozen split 'onw'"),
        ("run twins --split own --model sonet", "Did you mean 'sonnet'?"),
        ("run twins --split own --model sonnet", "needs a key in SONNET_KEY"),
        ("run twins --split own --model anthropic/claude-sonnet-4-6", "needs a key in ANTHROPIC_API_KEY"),
        ("run twins --split own --model cli", "'no-such-program' is not found"),
        ("run twins --split own --model a|b", "holds '|'"),
        ("run twins --split own --model import/none", "Nothing has been imported"),
        ("run twins --split own --model baseline/none", "has no baseline/none"),
        ("run twins --variant unwarnd", "Did you mean 'unwarned'?"),
        ("run twins --limit 0", "limit must be at least 1"),
        ("freeze twins --split x --from gone.csv", "gone.csv: cannot be read"),
        ("freeze twins --split x", "--from PATH or --seed N"),
        ("import twins gone.csv --split own", "gone.csv: cannot be read"),
        ("sql SELEC", "The query failed"),
    ],
)
def test_refused_input_names_its_cause_and_starts_nothing(workdir, arguments, message):
    freeze_problems(workdir, 1)
    sonnet = '[models.sonnet]\nid = "openai/m"\napi_key_env = "SONNET_KEY"'
    workdir.configure(sonnet, '[models.cli]\ncommand = ["no-such-program"]')
    finished = workdir.command(*arguments.split(), status=2)
    assert message in finished.err and "Traceback" not in finished.err
    assert workdir.project.manifests.collections() == []


def test_sql_is_read_only_and_its_json_is_valid_in_an_empty_project(workdir):
    assert workdir.sql("FROM scores") == []
    row = {"a": 1.5, "a_1": None, "d": "2026-01-02"}
    assert workdir.sql("SELECT 1.5 AS a, 'nan'::DOUBLE AS a, DATE '2026-01-02' AS d") == [row]
    assert "read-only" in workdir.command("sql", "DROP TABLE scores", status=2).err


def test_init_overwrites_nothing(workdir):
    workdir.write("workspace.yaml", "load_from: []\n")
    workdir.write(".env", "MY_KEY=1")
    assert "add this entry" in workdir.command("init").out
    assert (workdir.folder / "workspace.yaml").read_text() == "load_from: []\n"
    assert (workdir.folder / ".env").read_text().startswith("MY_KEY=1\nDAGSTER_HOME=")
    assert workdir.project.config.models == {}
