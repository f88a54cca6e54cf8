import json
import sys

import huggingface_hub
import pytest

from tests.support.arithmetic import freeze_problems


def command_reply(workdir, source, settings=""):
    freeze_problems(workdir, 1)
    workdir.write("model.py", source)
    workdir.configure(f"[models.m]\ncommand = {json.dumps([sys.executable, 'model.py'])}\n{settings}")
    workdir.evaluate("twins", "own", "m")
    return workdir.sql("FROM replies")[0]


def test_a_command_reads_the_prompt_and_writes_the_reply(workdir):
    row = command_reply(workdir, "import sys; print(sys.stdin.read().upper())")
    assert (row["status"], row["text"], row["cost_usd"]) == ("ok", row["prompt"].upper(), None)


def test_a_command_that_fails_is_not_scored_and_says_why(workdir):
    row = command_reply(workdir, "raise SystemExit('not logged in')")
    assert row["status"] == "error" and "status 1: not logged in" in row["error"]


def test_a_command_that_hangs_is_timed_out(workdir):
    row = command_reply(workdir, "import time; time.sleep(600)", "timeout_s = 0.5")
    assert row["error"].startswith("No reply came within 0.5 s.")


@pytest.mark.xdist_group("embedded")
def test_the_embedded_model_answers_through_litellm(workdir):
    workdir.write("p.csv", f"id,problem,answer\nshort,What is 2 + 2?,4\nlong,{'word ' * 9000},4")
    workdir.freeze("twins", "own", path="p.csv")
    workdir.configure('[models.m]\nid = "local"\nparams = { max_tokens = 8 }')
    workdir.evaluate("twins", "own", "m")
    long, short = workdir.sql("FROM replies ORDER BY item_id")
    if "could not be downloaded" in (short["error"] or ""):
        pytest.skip(short["error"])
    assert short["text"].strip() and 0 < short["output_tokens"] <= 8 and short["cost_usd"] == 0
    assert long["status"] == "too_long"


@pytest.mark.slow
def test_if_the_download_fails_it_is_said_and_the_baselines_still_run(workdir, monkeypatch):
    def unreachable(*arguments, **options):
        raise OSError("no route to the hub")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", unreachable)
    freeze_problems(workdir, 1, pairs=1)
    finished = workdir.command("run", "twins", "--split", "own", status=1)
    assert "could not be downloaded: no route to the hub" in finished.err and "too small to score" in finished.err
    assert workdir.score("rejection", "baseline/always-reject")["value"] == 1
    assert workdir.score("joint", "baseline/always-reject")["value"] == 0
    assert workdir.score("joint", "local")["value"] is None
