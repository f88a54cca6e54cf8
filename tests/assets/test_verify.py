import shutil

import duckdb
import polars as pl
import pytest

from assets.evaluation import state as freshness
from flawline.records import Grade
from flawline.registry import find_benchmark
from tests.support.arithmetic import careful, freeze_problems


@pytest.fixture
def evaluated(workdir, provider):
    freeze_problems(workdir, 1, pairs=1)
    provider.respond = careful
    workdir.configure(provider.model())
    workdir.evaluate("twins", "own", "m")
    assert workdir.score("joint")["value"] == 1
    yield workdir
    assert len(provider.requests) == 3


def test_verify_passes_after_a_built_in_template_has_changed(evaluated, monkeypatch):
    monkeypatch.setitem(find_benchmark("twins").variants[0].templates, "prompt", "Now: {problem} {reply_format}")
    assert "all 7 tables" in evaluated.command("verify").out
    assert "prompt has changed" in evaluated.score("joint")["stale_reason"]


def test_verify_passes_in_a_copy_elsewhere_with_no_settings(evaluated, tmp_path):
    copy = type(evaluated)(tmp_path / "copy")
    shutil.copytree(evaluated.data, copy.data)
    copy.command("verify")
    assert copy.score("joint")["is_current"]


def test_verify_fails_on_an_altered_table_which_a_run_then_mends(evaluated):
    path = next(evaluated.data.glob("tables/twins/results/**/*.parquet"))
    pl.read_parquet(path).with_columns(outcome=pl.lit("wrong")).write_parquet(path)
    for _ in range(2):
        assert path.name in evaluated.command("verify", status=1).out
    assert not evaluated.score("joint")["is_current"]
    evaluated.evaluate("twins", "own", "m")
    evaluated.command("verify")


def test_verify_fails_on_an_altered_warehouse(evaluated):
    with duckdb.connect(evaluated.project.warehouse) as connection:
        connection.execute("UPDATE scores SET value = 0.5")
    assert "the table scores differs" in evaluated.command("verify", status=1).out


@pytest.mark.parametrize("pattern", ["ledger/**/*.jsonl", "collections/**/replies.jsonl"])
def test_verify_fails_on_altered_stored_data(evaluated, pattern):
    path = next(evaluated.data.glob(pattern))
    path.write_text(path.read_text().replace('"ok"', '"truncated"', 1))
    assert path.name in evaluated.command("verify", status=1).out


def test_a_changed_grader_marks_scores_and_regrades_without_a_call(evaluated, monkeypatch):
    monkeypatch.setattr(freshness, "stage_version", lambda owner, stage: "next")
    twins = find_benchmark("twins")
    monkeypatch.setattr(twins, "grade", lambda item, reply: Grade("no_answer"))
    evaluated.project.warehouse.unlink()
    assert not evaluated.score("joint")["is_current"]
    assert "outdated" in evaluated.command("verify", status=1).out
    evaluated.command("report")
    assert (evaluated.score("joint")["value"], evaluated.score("joint")["is_current"]) == (0, True)
