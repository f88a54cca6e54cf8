"""Each data check, failing."""

from dataclasses import replace

import pytest

from assets.evaluation.stages import STAGES
from assets.evaluation.state import PartitionState
from assets.tables.builder import build_outdated
from flawline.checks import Finding, KeyCheck
from flawline.records import Dataset
from flawline.registry import find_benchmark
from flawline.twins.problems import Flaw, Key, Problem, Quantity, make_item
from schemas.names import Partition
from tests.support.arithmetic import careful, freeze_problems, number_in, solved
from tests.support.loopback import Say, error

PARTITION = Partition("twins", "own", "m")
ANSWERED, FLAWED = Key(answers={"answer": 1}), Key(flaw=Flaw(description="No."))


def changed(**values):
    return lambda rows: [rows[0] | values, *rows[1:]]


def test_broken_rows_are_refused_keep_the_previous_table_and_mark_the_score(workdir, provider, monkeypatch):
    freeze_problems(workdir, 2)
    provider.respond = lambda request: solved(2)
    workdir.configure(provider.model())
    assert {finding.status for finding in workdir.evaluate(*PARTITION).values()} == {"passed"}
    faults = [
        ("replies", "shape", changed(status="fine")),
        ("replies", "shape", changed(cost_usd=-1.0)),
        ("replies", "shape", changed(cost_usd=float("nan"))),
        ("replies", "shape", changed(input_tokens="many")),
        ("replies", "one_row_per_item", lambda rows: rows[1:]),
        ("grades", "shape", lambda rows: rows + rows),
        ("grades", "shape", changed(surplus=1)),
        ("grades", "one_row_per_item", changed(item_id="stranger")),
        ("grades", "grades_fit_replies", changed(outcome="splendid")),
        ("judgements", "shape", lambda rows: [{"item_id": "q1"}]),
        ("results", "shape", changed(outcome=None)),
        ("results", "denominator_kept", changed(outcome="not_scored")),
        ("labels", "labels_have_evidence", changed(evidence=" ")),
        ("scores", "shape", changed(coverage=1.5)),
        ("scores", "scores_consistent", changed(successes=2)),
        ("scores", "scores_consistent", changed(high=0.1)),
    ]
    store, key = workdir.project.tables, PARTITION.collection("unwarned", "1")
    for name, check, spoil in faults:
        stage, before = next(stage for stage in STAGES if stage.name == name), store.entries(name, PARTITION)[key].file
        faulty = replace(stage, build=lambda collection, stage=stage, spoil=spoil: spoil(stage.build(collection)))
        state = PartitionState(workdir.project, PARTITION)
        monkeypatch.setattr(state, "problem", lambda table, key, name=name: "forced" if table == name else None)
        (update,) = build_outdated(faulty, state)
        assert [result.name for result in update.checks if result.is_error] == [check], (name, check)
        store.commit(name, PARTITION, [update])
        assert store.entries(name, PARTITION)[key].file == before
    score = workdir.score("solve_accuracy")
    assert (score["value"], score["is_current"]) == (0.5, False) and "failed a check" in score["stale_reason"]
    workdir.evaluate(*PARTITION)
    assert workdir.score("solve_accuracy")["is_current"]


def test_a_model_that_answers_badly_is_a_warning_in_plain_words(workdir, provider):
    freeze_problems(workdir, 4)
    responses = {1: Say("", "length"), 2: "Dunno.", 3: error(400, "Odd")}
    provider.respond = lambda request: responses.get(number_in(request)) or careful(request)
    workdir.configure(provider.model())
    failed = {
        name: found.message for (_, name), found in workdir.evaluate(*PARTITION).items() if found.status != "passed"
    }
    assert failed.keys() == {"coverage", "truncation", "parse_rate"}
    assert failed["parse_rate"] == "1 of 2 whole replies hold no readable answer: q2."
    assert workdir.score("solve_accuracy")["is_current"]
    assert {row["label"] for row in workdir.sql("FROM labels")} == {"truncated", "unreadable"}


def test_a_missing_ledger_is_an_error_and_not_an_empty_table(workdir, provider, monkeypatch):
    freeze_problems(workdir, 1)
    provider.respond = careful
    workdir.configure(provider.model())
    workdir.evaluate(*PARTITION)
    next(workdir.data.glob("ledger/**/*.jsonl")).unlink()
    next(workdir.data.glob("tables/twins/replies/**/*.parquet")).unlink()
    finding = workdir.evaluate(*PARTITION, rebuild_only=True)["replies", "inputs_intact"]
    assert finding.status == "failed" and "the ledger lacks" in finding.message


def problem(name, key, statement=None, pair=None):
    return make_item(name, Problem(statement=statement or name, quantities=(Quantity(name="answer"),)), key, pair)


@pytest.mark.parametrize(
    ("check", "is_frozen", "items"),
    [
        ("shape", False, [problem("a", ANSWERED), problem("a", ANSWERED, "other")]),
        ("complete_pairs", False, [problem(name, ANSWERED, pair="p") for name in "ab"]),
        ("usable_keys", False, [problem("a", Key(answers={"unasked": 1}))]),
        ("distinct_items", True, [problem("a", ANSWERED, "same"), problem("b", ANSWERED, "same")]),
        ("twins_differ_once", True, [problem("a", ANSWERED, "1\n2", "p"), problem("b", FLAWED, "3\n4", "p")]),
    ],
)
def test_broken_items_are_not_frozen_and_doubtful_ones_warn(workdir, monkeypatch, check, is_frozen, items):
    monkeypatch.setattr(find_benchmark("twins"), "generate", lambda seed, size: Dataset(items, "a test"))
    findings = workdir.freeze("twins", "x", seed=1)
    assert [name for name, finding in findings.items() if finding.status == "failed"] == [check]
    assert (workdir.project.splits.find("twins", "x") is not None) == is_frozen


def test_a_failed_check_of_the_keys_stops_the_freeze_and_shows_as_an_error(workdir, monkeypatch):
    disputing = KeyCheck("opensees", "", lambda items: Finding("failed", "OpenSees disagrees."))
    monkeypatch.setattr(find_benchmark("twins"), "key_checks", [disputing])
    assert "OpenSees disagrees" in workdir.command("freeze", "twins", "--split", "x", "--size", "1", status=1).err
    assert workdir.project.splits.find("twins", "x") is None
