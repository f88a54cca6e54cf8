"""`list`, `show`, `cost` and `remove`, and what the others leave alone."""

import json
import os
import subprocess

import dagster as dg
import pytest

from tests.support.arithmetic import careful, careless, freeze_problems
from tests.support.projects import EXECUTABLE, contents_of

PRICE = "usd_per_million_tokens = { input = 1000, output = 5000 }"
"""A call of 100 and 20 tokens costs $0.20."""
TERSE = '[variants.terse]\nbenchmark = "twins"\nsystem = "You are terse."\nprompt = "{}"'


@pytest.fixture
def asked(workdir, provider):
    freeze_problems(workdir, 2, pairs=1)
    provider.respond = lambda request: careful(request) if request.model == "m" else careless(request)
    models = [provider.model(name, settings=PRICE) for name in ("m", "rash")]
    workdir.configure(*models, TERSE.format("Be brief."))
    workdir.evaluate("twins", "own", "m", variants=["terse"])
    workdir.evaluate("twins", "own", "rash", limit=1)
    return workdir


def printed(workdir, *arguments):
    return json.loads(workdir.command(*arguments, "--json").out)


def test_list_says_what_there_is_and_what_is_out_of_date(asked, provider):
    splits = {(row["benchmark"], row["split"]): row["items"] for row in printed(asked, "list", "splits")}
    assert (splits["twins", "own"], splits["papers", "eval"]) == (4, None)
    assert {"model": "m", "id": "openai/m", "use": "evaluated by default", "runs": 1} in printed(
        asked, "list", "models"
    )
    terse = {"benchmark": "twins", "variant": "terse", "base": "unwarned", "origin": "flawline.toml"}
    assert terse in printed(asked, "list", "variants")
    asked.configure(provider.model(), provider.model("rash"), TERSE.format("Be long."))
    first, second = printed(asked, "list", "runs")
    assert (first["model"], first["answered"], second["state"]) == ("m", 4, "complete")
    assert first["state"].startswith("out of date: the prompt has changed")
    assert "terse" in asked.command("list", "runs").out


def test_show_prints_exactly_what_was_sent(asked, provider):
    sent = next(request for request in provider.requests if "What is 2 doubled" in request.prompt)
    shown = asked.command("show", "twins", "q2", "--split", "own", "--prompt", "--variant", "terse")
    assert shown.out == f"You are terse.\n{sent.prompt}\n"


def test_show_gives_the_key_and_a_reply_with_its_grade(asked):
    asked.evaluate("twins", "own", "rash", limit=4)
    alone = asked.command("show", "twins", "q2", "--split", "own").out
    assert "What is 2 doubled?" in alone and "4 ± 0.04" in alone.partition("== Key")[2]
    answered = asked.command("show", "twins", "f101", "--split", "own", "--model", "rash").out
    assert '"answer": 202' in answered and "== Grade: missed" in answered


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "twins", "q22", "--split", "own"], "has no item 'q22'. Did you mean 'q2'?"),
        (["show", "twins", "q1", "--split", "none"], "'none'"),
        (["show", "twins", "q1", "--split", "own", "--model", "rsh"], "Did you mean 'rash'?"),
        (["remove", "twins", "--split", "own", "--model", "m", "--round", "2", "--yes"], "It has terse in round 1"),
        (["remove", "twins", "--split", "own", "--model", "m"], "Nothing was removed"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(asked, arguments, message):
    assert message in asked.command(*arguments, status=2).err
    assert len(asked.project.manifests.collections()) == 2


def test_cost_counts_each_call_once_with_judges_apart_and_superseded_ones_too(workdir, provider):
    freeze_problems(workdir, 0, pairs=1)
    provider.respond = lambda request: careless(request) if request.model == "m" else "No verdict."
    models = [provider.model(name, settings=PRICE) for name in ("m", "first", "second", "third")]
    judges = '[judges]\ncoders = ["first", "second"]\nadjudicator = "third"'
    for prompt in ("Be brief.", "Be long."):
        workdir.configure(*models, judges, TERSE.format(prompt))
        workdir.evaluate("twins", "own", "m", variants=["terse"])
    rows = printed(workdir, "cost")
    assert sum(row["calls"] for row in rows) == len(provider.requests)
    assert sum(row["cost_usd"] for row in rows) == pytest.approx(0.2 * len(provider.requests))
    answers = [(row["split"], row["is_in_tables"], row["input_tokens"]) for row in rows if row["role"] == "answer"]
    assert answers == [("own", True, 200), ("own", False, 200)]
    assert {"first", "second"} <= {row["model"] for row in rows if row["role"] == "judge"}
    assert "Models: $0.80" in workdir.command("cost").out


@pytest.mark.slow
def test_remove_takes_a_run_out_of_tables_report_and_partitions_and_keeps_the_ledger(asked, provider):
    asked.command("run", "twins", "--split", "own", "--model", "rash", "--round", "oops")
    calls = len(provider.requests)
    asked.command("remove", "twins", "--split", "own", "--model", "rash", "--round", "oops", "--yes")
    assert asked.sql("SELECT DISTINCT round FROM results UNION SELECT round FROM scores") == [{"round": "1"}]

    asked.command("remove", "twins", "--split", "own", "--model", "rash", "--yes")
    assert asked.sql("SELECT DISTINCT model FROM replies") == [{"model": "m"}]
    assert "rash" not in asked.project.report.read_text()
    with dg.DagsterInstance.from_config(str(asked.data / "dagster")) as instance:
        assert "rash" not in instance.get_dynamic_partitions("twins_models")
    assert sum(row["calls"] for row in printed(asked, "cost")) == calls
    asked.command("verify")

    asked.evaluate("twins", "own", "rash", round="oops")
    assert len(provider.requests) == calls and asked.score("joint", "rash")["n"] == 1


def test_verify_and_export_change_nothing_in_the_project(asked, tmp_path):
    before = contents_of(asked.folder)
    asked.command("export", "--out", tmp_path / "bundle.zip")
    asked.command("verify")
    assert contents_of(asked.folder) == before


def test_the_shell_completes_commands():
    asking = {"_FLAWLINE_COMPLETE": "complete_bash", "COMP_WORDS": "flawline re", "COMP_CWORD": "1"}
    offered = subprocess.run([EXECUTABLE], env=os.environ | asking, capture_output=True, text=True).stdout
    assert set(offered.split()) == {"remove", "replay", "report", "review"}
