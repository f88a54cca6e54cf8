import csv
import json
import shutil
from dataclasses import replace

import openpyxl
import pytest

from assets.evaluation.state import PartitionState
from flawline.errors import RefusedInput
from flawline.records import Judgement
from flawline.review.agreement import agreement_of, reviews_of
from flawline.review.correcting import Correction, corrected
from flawline.review.sheet import pool_of, read_sheet, sample, sheet_bytes
from pipelines.operations.review import store_sheet
from schemas.names import Partition
from tests.support.arithmetic import careless, freeze_problems
from tests.support.reports import SLIPS, run_of, split_of

MODEL = "model-under-test"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill_in(path, verdicts):
    rows = rows_of(path)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"verdict": verdict} for row, verdict in zip(rows, verdicts, strict=True))


@pytest.fixture
def judged(workdir, provider):
    """Four missed flaws, which both coders call silent."""
    provider.respond = lambda r: careless(r) if r.model == MODEL else '{"class": "silent", "evidence": "JUDGE SAYS"}'
    models = (provider.model(name) for name in (MODEL, "first-coder", "second-coder"))
    workdir.configure(*models, '[judges]\ncoders = ["first-coder", "second-coder"]')
    freeze_problems(workdir, 0, pairs=4)
    workdir.evaluate("twins", "own", MODEL)
    return workdir


@pytest.mark.slow
def test_a_review_overrides_the_judges_and_survives_a_rebuild(judged, provider):
    judged.command("review")
    sheet, asked = judged.folder / "review.csv", len(provider.requests)
    assert len(rows_of(sheet)) == 4 and "It is odd." in sheet.read_text()
    assert not any(word in sheet.read_text() for word in (MODEL, "coder", "JUDGE SAYS", "f101,", '"f101"', '"silent"'))
    assert "may hold someone's verdicts" in judged.command("review", status=2).err
    assert "--by NAME" in judged.command("review", "--read", sheet, status=2).err

    fill_in(sheet, ["Noted ", "silent", "silent", ""])
    out = judged.command("review", "--read", sheet, "--by", "A. Reviewer").out
    assert "Of the 3 that the judges had settled, they agreed on 2: 67%" in out
    assert out.splitlines()[-1] == f"Report: {judged.project.report}"
    assert "they agreed on 2: 67%" in next(judged.project.report.parent.glob("benchmarks/*")).read_text()

    shutil.rmtree(judged.data / "tables" / "twins" / "judgements")
    judged.evaluate("twins", "own", MODEL, rebuild_only=True)
    assert judged.score("noticed_yet_solved", MODEL)["successes"] == 1
    assert judged.sql("SELECT source FROM labels WHERE label = 'noted'") == [{"source": "review by A. Reviewer"}]
    assert judged.sql("SELECT DISTINCT verdict FROM judgements WHERE role LIKE 'coder%'") == [{"verdict": "silent"}]
    judged.command("verify")
    assert len(provider.requests) == asked


def test_any_change_to_corrections_outdates_the_tables(judged):
    def is_current():
        return PartitionState(judged.project, Partition("twins", "own", MODEL)).is_current()

    judged.command("review")
    sheet = judged.folder / "review.csv"
    for verdict, noted in (("noted", 4), ("adopted", 0)):
        fill_in(sheet, [verdict] * 4)
        store_sheet(judged.project, sheet, "A")
        assert not is_current() and not judged.score("noticed_yet_solved", MODEL)["is_current"]
        judged.evaluate("twins", "own", MODEL)
        assert judged.score("noticed_yet_solved", MODEL)["successes"] == noted
    store_sheet(judged.project, sheet, "A")
    assert is_current()

    latest = max(judged.data.glob("corrections/*/*/*.json"), key=lambda path: json.loads(path.read_text())["at"])
    latest.write_text(latest.read_text().replace("adopted", "silent"))
    assert "these corrections have been changed" in judged.command("verify", status=1).out
    latest.unlink()
    assert "is outdated" in judged.command("verify", status=1).out


def judged_run(model, text="I checked.", count=12):
    run = run_of(model, "-" * count, text=text)
    verdicts = [(Judgement("judge", "j", "sloppy" if n % 2 else "near miss"),) for n in range(count)]
    return replace(run, cases=[replace(case, judgements=j) for case, j in zip(run.cases, verdicts, strict=True)])


POOL = pool_of([split_of(judged_run("a"), judged_run("same replies"), judged_run("b", "=1+1\0"))])
FIRST, SECOND = list(POOL)[:2]


def test_the_sample_hangs_on_the_seed_alone():
    assert len(POOL) == 24
    assert list(sample(dict(reversed(POOL.items())), 5, 1)) == list(sample(POOL, 9, 1))[:5] != list(sample(POOL, 5, 2))


def test_a_verdict_holds_only_for_its_reply():
    corrections = {POOL[FIRST].hash: Correction(POOL[FIRST].hash, "sloppy", "A")}
    case = judged_run("a").cases[0]
    changed = replace(case, judgements=tuple(corrected(SLIPS, case, corrections)))
    assert [j.verdict for j in changed.judgements] == ["sloppy"] and reviews_of(changed)[0].judges_said == "near miss"
    other = judged_run("a", "Other words.").cases[0]
    assert corrected(SLIPS, other, corrections) == other.judgements


def test_a_workbook_holds_no_formula_and_comes_back(tmp_path):
    path, pool = tmp_path / "sheet.xlsx", pool_of([split_of(judged_run("b", "=1+1\0" + "x" * 50_000, count=2))])
    path.write_bytes(sheet_bytes(pool, is_workbook=True))
    workbook = openpyxl.load_workbook(path)
    reply = workbook.active["E2"]
    assert reply.data_type == "s" and reply.value.endswith("Line: 0") and len(reply.value) < 32_767
    workbook.active["H2"], workbook.active["I2"] = "Near_Miss", "Close."
    workbook.save(path)
    assert [(c.verdict, c.note) for c in read_sheet(path, pool, "A").values()] == [("near miss", "Close.")]
    assert b"\"'=1+1 " in sheet_bytes(pool, is_workbook=False)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (f"{FIRST},sloppy\n{SECOND},slopy", "line 3: 'slopy' is not a verdict. Did you mean 'sloppy'"),
        ("q0123,sloppy", "line 2: no judged reply has the id 'q0123'"),
        (f"{FIRST},sloppy\n{FIRST},near miss", "line 3: an earlier row gives"),
        (f"{FIRST},", "no row has a verdict"),
        (f"{FIRST},sloppy,{'x' * 10_001}", "the note is over the limit"),
    ],
    ids=range(5),
)
def test_a_sheet_that_cannot_be_used_is_refused_whole(tmp_path, rows, cause):
    (tmp_path / "sheet.csv").write_text(f"id,verdict,note\n{rows}\n")
    with pytest.raises(RefusedInput, match=cause):
        read_sheet(tmp_path / "sheet.csv", POOL, "A")


def test_agreement_leaves_out_what_the_judges_had_not_settled():
    # 70% observed and 50% by chance.
    pairs = [("yes", "yes")] * 20 + [("yes", "no")] * 5 + [("no", "yes")] * 10 + [("no", "no")] * 15 + [(None, "no")]
    (agreement,) = agreement_of([("A", *pair) for pair in pairs])
    assert (agreement.reviewed, agreement.rate.successes, agreement.rate.n) == (51, 35, 50)
    assert agreement.kappa == pytest.approx(0.4) and agreement.changes == [("no", "yes", 10), ("yes", "no", 5)]


def test_there_is_nothing_to_review_without_judges(workdir):
    assert "No current reply has been judged" in workdir.command("review", status=2).err


def test_a_person_turns_the_judges_hit_on_a_paper_into_a_miss(workdir, provider):
    workdir.configure(provider.model(), provider.model("judge"), '[judges]\npapers = "judge"')
    workdir.freeze("papers", "smoke")
    opening = workdir.project.splits.items("papers", "smoke")[0].inputs["paper"].partition("abstract}")[2][:200]
    verdicts = json.dumps({"verdicts": [{"excerpt": 1, "verdict": "different"}, {"excerpt": 2, "verdict": "same"}]})
    provider.respond = lambda r: f":error_text: None.\n:error_text: {opening}" if r.model == "m" else verdicts
    workdir.evaluate("papers", "smoke", "m", limit=1)
    assert workdir.sql("SELECT outcome FROM results") == [{"outcome": "hit"}]

    workdir.command("review", "papers", "--size", 1)
    assert rows_of(workdir.folder / "review.csv")[0]["reply"] == "None."
    fill_in(workdir.folder / "review.csv", ["", "related"])
    store_sheet(workdir.project, workdir.folder / "review.csv", "A")
    workdir.evaluate("papers", "smoke", "m", limit=1)
    assert workdir.sql("SELECT outcome FROM results") == [{"outcome": "miss"}]
    assert [row["judge"] for row in workdir.sql("FROM judgements ORDER BY role")] == ["judge", "review by A"]
