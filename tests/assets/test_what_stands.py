"""Edits, mishaps and odd replies, after which the right score and the right cost must stand."""

import shutil

import pytest

from flawline.report.findings import findings_of
from flawline.twins import Twins
from tests.resources.test_money import DOLLAR_A_CALL, costing
from tests.support.arithmetic import careful, careless, freeze_problems, number_in, solved
from tests.support.reports import board_of, everything_in, report_of, run_of

TERSE = '[variants.terse]\nbenchmark = "twins"\nprompt = "{}"'


def test_low_coverage_is_not_ranked_and_displaces_no_whole_round():
    thin = "++" + "?" * 69
    board = board_of(
        run_of("a", "+-" * 35 + "+"), run_of("a", thin, round="nightly-2026-03-09"), run_of("b", thin, day=2)
    )
    assert [(each.model, each.round, board.rank(each)) for each in board.rows] == [("a", "1", 1), ("b", "1", None)]
    assert "Too few items scored to be ranked: b" in findings_of(board)[-1].text
    assert "nobody leads" in findings_of(board_of(run_of("b", thin)))[0].text


@pytest.mark.parametrize("removed", ["variant", "model"])
def test_removing_what_made_a_score_stale_leaves_it_stale(workdir, provider, removed):
    def is_current(*settings):
        workdir.configure(*settings)
        return workdir.score("solve_accuracy")["is_current"]

    freeze_problems(workdir)
    provider.respond, model, variant = careful, provider.model(), TERSE.format("Be brief.")
    workdir.configure(model, variant)
    workdir.evaluate("twins", "own", "m", variants=["terse"])
    kept, edited = (model, TERSE.format("No.")) if removed == "variant" else (variant, f"{model}params.top_p = 0.5")
    assert is_current(kept)
    assert not is_current(kept, edited) and not is_current(kept)
    assert is_current(model, variant) and is_current(kept)


def test_offline_refuses_a_ledger_with_a_file_missing(workdir, provider):
    freeze_problems(workdir)
    provider.respond = careful
    workdir.configure(provider.model())
    workdir.evaluate("twins", "own", "m")
    (lost,) = workdir.data.glob("ledger/**/*.jsonl")
    lost.unlink()
    assert str(lost) in workdir.command("run", "twins", "--split", "own", "--offline", status=2).err
    assert workdir.score("solve_accuracy")["successes"] == 3


@pytest.mark.parametrize("spellings", [("0", "0.0"), ("1.0", "1")])
def test_a_whole_number_is_the_same_parameter_however_it_is_written(workdir, provider, spellings):
    freeze_problems(workdir)
    provider.respond = careful
    first, second = (f"params = {{ temperature = {each}, max_tokens = 9 }}" for each in spellings)
    workdir.configure(provider.model(settings=first))
    workdir.evaluate("twins", "own", "m")
    workdir.configure(provider.model(settings=second), provider.model("alias", "openai/m", second))
    assert workdir.score("solve_accuracy")["is_current"]
    workdir.evaluate("twins", "own", "alias")
    assert len(provider.requests) == 3
    workdir.configure(provider.model(settings="params = { temperature = 0.5, max_tokens = 9 }"))
    workdir.evaluate("twins", "own", "m", round="1")
    assert len(provider.requests) == 6


def test_a_renamed_models_cost_counts_once_and_a_corrected_price_applies(workdir, provider):
    def spent():
        query = "SELECT sum(cost_usd) AS usd FROM {}"
        return [workdir.sql(query.format(table))[0]["usd"] for table in ("replies", "judgements")]

    freeze_problems(workdir, 0, pairs=2)
    provider.respond = costing(0.5, lambda request: careless(request) if request.model == "m" else '{"class": "noted"}')
    judge = provider.model("j", settings=DOLLAR_A_CALL), '[judges]\ncoders = "j"'
    for name in ("old", "new"):
        workdir.configure(provider.model(name, "openai/m", DOLLAR_A_CALL), *judge)
        workdir.evaluate("twins", "own", name)
    assert (len(provider.requests), spent()) == (6, [2, 1])
    assert "2 runs cost $2.00. Judging cost $1.00" in report_of(workdir).read_text()

    workdir.configure(provider.model("new", "openai/m", DOLLAR_A_CALL.replace("output = 1000", "output = 100")), *judge)
    assert spent() == [pytest.approx(0.2), 1] and workdir.score("joint", "new")["is_current"]
    assert "2 runs cost $0.20" in report_of(workdir).read_text()
    assert "Traceback" not in workdir.command("verify").err


def test_a_wrong_answer_whose_right_value_is_in_the_reply_is_flagged(workdir, provider):
    freeze_problems(workdir)
    replies = {1: f"It comes to 2.\n{solved('two-ish')}", 2: solved(5), 3: solved(6)}
    provider.respond = lambda request: replies[number_in(request)]
    workdir.configure(provider.model())
    finding = workdir.evaluate("twins", "own", "m")["results", "parser_census"]
    assert finding.status == "failed" and "q1" in finding.message and "q2" not in finding.message


def test_replies_that_once_stopped_every_run(workdir, provider):
    workdir.write("p.csv", "id,problem,answer,unit,pair,flawed\nv,Valid?,1,N,p,no\nf,Flawed?,,N,p,yes\n")
    workdir.freeze("twins", "own", path="p.csv")
    verdict = r'{"class": "noted", "evidence": "\ud835"}'
    provider.respond = lambda request: solved("1e308 kN", reason="\ud835") if request.model == "m" else verdict
    workdir.configure(provider.model(), provider.model("j"), '[judges]\ncoders = "j"')
    workdir.evaluate("twins", "own", "m")
    assert sorted(row["outcome"] for row in workdir.sql("FROM results")) == ["missed", "wrong"]
    assert workdir.score("noticed_yet_solved")["successes"] == 1 and report_of(workdir).exists()


@pytest.mark.parametrize(
    ("method", "check", "scored"),
    [("grade", ("grades", "graded_without_fault"), 2), ("label", ("labels", "labelled_without_fault"), 3)],
)
def test_a_fault_on_one_reply_marks_it_and_leaves_the_rest(workdir, provider, monkeypatch, method, check, scored):
    sound = getattr(Twins, method)
    monkeypatch.setattr(Twins, method, lambda self, *given: 1 / 0 if "'q2'" in repr(given) else sound(self, *given))
    freeze_problems(workdir)
    provider.respond = careful
    workdir.configure(provider.model())
    assert workdir.evaluate("twins", "own", "m")[check].status == "failed"
    (label,) = workdir.sql("FROM labels")
    assert (label["item_id"], label["label"]) == ("q2", "grader_fault") and "ZeroDivisionError" in label["evidence"]
    score = workdir.score("solve_accuracy")
    assert (score["successes"], score["n"], score["is_current"]) == (scored, scored, True)
    assert "ZeroDivisionError" in everything_in(report_of(workdir).parent)


@pytest.mark.parametrize("method", ["read_judgements", "view", "report_sections"])
def test_a_fault_in_a_judges_reader_or_a_page_stops_no_report(workdir, provider, monkeypatch, method):
    monkeypatch.setattr(Twins, method, lambda *given: 1 / 0)
    freeze_problems(workdir, 0, pairs=1)
    provider.respond = lambda request: careless(request) if request.model == "m" else '{"class": "noted"}'
    workdir.configure(provider.model(), provider.model("j"), '[judges]\ncoders = "j"')
    workdir.evaluate("twins", "own", "m")
    assert workdir.score("joint")["n"] == 1 and "ZeroDivisionError" in everything_in(report_of(workdir).parent)


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_project_that_is_moved_or_copied_forgets_its_old_paths(workdir, tmp_path, carry):
    workdir.command("init")
    carry(workdir.folder, tmp_path / "elsewhere")
    moved = type(workdir)(tmp_path / "elsewhere")
    moved.sql("SELECT 1")
    written = [moved.folder / ".env", moved.folder / "workspace.yaml", *moved.data.glob("workspace/*.py")]
    assert not [path for path in written if str(workdir.folder) in path.read_text()]
    assert str(moved.data / "dagster") in written[0].read_text()
