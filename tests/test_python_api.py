"""`flawline.Project`, from a script and from a notebook."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import flawline
from tests.support.arithmetic import careful, careless, problems_csv, solved
from tests.support.loopback import Say, error
from tests.support.services import wait_until

pytestmark = pytest.mark.xdist_group("python-api")  # They share one worker, and so its imports.
NOTEBOOK = Path(__file__).parents[1] / "examples" / "notebook.ipynb"


@pytest.fixture
def project(workdir, provider):
    provider.respond = lambda request: careful(request) if request.model == "m" else careless(request)
    workdir.configure(provider.model(), provider.model("rash"))
    project = flawline.Project(workdir.folder)
    items = project.freeze("twins", "own", path=workdir.write("problems.csv", problems_csv(2, pairs=1)))
    assert sorted(items["item_id"]) == ["f101", "q1", "q2", "v101"]
    return project


@pytest.mark.slow
def test_each_job_gives_frames(project, workdir, provider):
    planned = project.run("twins", models="m", split="own", dry_run=True)
    assert (planned.estimates["calls"].to_list(), planned.scores.height, provider.requests) == ([4], 0, [])

    run = project.run("twins", models=["m", "rash"], split="own")
    joint = {row["model"]: row["value"] for row in run.scores.filter(metric="joint").to_dicts()}
    assert run.is_complete and (joint["m"], joint["rash"]) == (1, 0)
    assert run.results.filter(model="rash", item_id="f101")["outcome"].item() == "missed"
    assert project.sql("SELECT count(*) FROM replies WHERE model = 'm'").item() == 4
    assert project.compare("m", "rash").select("only_a", "only_b").row(0) == (1, 0)

    replies = workdir.write("old.jsonl", json.dumps({"item_id": "q1", "text": solved(2)}))
    imported = project.import_replies("twins", replies, split="own", model="old")
    assert imported.results.filter(model="import/old", item_id="q1")["is_correct"].item()
    assert project.audit("twins", split="own").verdicts.height == 4
    assert "import/old" in project.report().read_text()


@pytest.mark.slow
def test_refused_input_raises_one_exception_and_a_stopped_model_returns(project, provider, monkeypatch):
    refusals = {
        "Did you mean 'twins'": lambda: project.run("twin"),
        "limit: ": lambda: project.run("twins", split="own", limit="many"),
        "The query failed": lambda: project.sql("SELECT nothing"),
        "absent.csv": lambda: project.freeze("twins", "other", path="absent.csv"),
        "no such folder": lambda: flawline.Project(project.path / "absent"),
    }
    for message, refused in refusals.items():
        with pytest.raises(flawline.RefusedInput, match=message):
            refused()
    provider.respond = lambda request: error(401, "Bad API key")
    run = project.run("twins", models="m", split="own")
    assert not run.is_complete and any("Bad API key" in problem for problem in run.problems)


@pytest.mark.slow
def test_an_interrupt_reaches_the_caller_and_keeps_what_was_answered(project, provider):
    def interrupt():
        wait_until(lambda: len(provider.requests) == 2, "the second call")
        os.kill(os.getpid(), signal.SIGINT)

    (project.path / "flawline.toml").write_text(provider.model(settings="concurrency = 1"))
    provider.respond = lambda request: Say(careful(request), delay=30 if len(provider.requests) == 2 else 0)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        project.run("twins", split="own")
    signal.signal(signal.SIGINT, before)
    assert project.run("twins", split="own").is_complete and len(provider.requests) == 5


def test_a_script_with_its_own_assets_package_works_and_the_import_is_light(workdir):
    workdir.write("assets/__init__.py", "MINE = True")
    workdir.write("schemas.py", "raise RuntimeError('not ours')")
    script = """
import sys, assets, flawline
project = flawline.Project()
assert not {"polars", "dagster", "pydantic", "numpy", "duckdb"} & set(sys.modules)
print(project.sql("SELECT count(*) FROM scores").item(), assets.MINE)
"""
    ran = subprocess.run([sys.executable, workdir.write("mine.py", script)], cwd=workdir.folder, capture_output=True)
    assert (ran.stdout.split(), ran.stderr) == ([b"0", b"True"], b"")


@pytest.mark.live
def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert "index.html" in str(notebook.cells[-1].outputs)
