import csv
import io
import os
import re
from dataclasses import replace
from html import unescape
from xml.etree import ElementTree

import pytest

from flawline.benchmark import Metric
from flawline.checks import Finding
from flawline.report import site as site_module
from flawline.report._cost_chart import cost_chart
from flawline.report.content import AuditedTask, AuditReport, Paragraph, Section, Table, Verbatim
from flawline.report.pages import Analyses
from tests.support.reports import HASH, SLIPS, board_of, downloads_in, draw, everything_in, run_of, split_of, unreadable

LONG = "Checked again. " * 2000
AUDIT = AuditReport(
    "slips/eval",
    "One item is flawed, and one awaits confirmation.",
    {"flawed": 1, "awaiting_confirmation": 1},
    [
        AuditedTask("s77-3", "flawed", "Its key is SECRET.", [Verbatim("Key", "SECRET")], ["weak_tests"]),
        AuditedTask("s77-2", "awaiting_confirmation", "SECRET", [], ["fragile_grading"]),
    ],
    *((), "slips", "eval", HASH, ["s77-3"], "flawline audit slips --split eval"),
)


def states(site):
    return {str(path.relative_to(site)): path.stat().st_mtime_ns for path in site.rglob("*.*")}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    runs = [run_of("a", "++--"), run_of("a", "+---", round="nightly-2026-02-01"), run_of("baseline/x", "+---")]
    runs += [run_of("few", "++", is_partial=True), run_of("old", "++++", stale={"accuracy": "the prompt has changed"})]
    return draw(tmp_path_factory.mktemp("whole"), split_of(*runs), audits=[AUDIT])


def test_every_link_leads_somewhere_and_every_page_says_how_to_repeat_it(whole):
    pages = list(whole.rglob("*.html"))
    assert {page.parent.name for page in pages} == {"site", "benchmarks", "trends", "models", "runs", "items", "audits"}
    for page in pages:
        html = page.read_text()
        assert HASH in html and re.search("<code>flawline (run|audit) slips --split eval", html), page
        for link in re.findall(r'<a [^>]*href="(?!data:)([^"#]+)', html):
            assert (page.parent / unescape(link)).is_file(), (page, link)


def test_the_leaderboard_marks_what_cannot_be_taken_at_face_value(whole):
    board = re.search(r'<table class="scores">.*?</table>', (whole / "index.html").read_text(), re.S)[0]
    rows = [" ".join(re.sub("<.*?>", " ", row).split()) for row in re.findall(r"<tr.*?</tr>", board, re.S)]
    assert rows[1:] == [
        "1 a plain · round 1 50% 15–85% 2/4 67% 21–94% 2/3 100% $0.0400",
        "few partial: 2 of 4 items plain · round 1 100% 34–100% 2/2 100% 34–100% 2/2 100% $0.0200",
        "old plain · round 1 100% stale 51–100% 4/4 100% stale 44–100% 3/3 100% $0.0400",
        "Floor the best baseline 25%",
    ]


def test_the_leaderboard_leads_with_one_row_a_model_and_folds_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(SLIPS, "metrics", [*SLIPS.metrics, Metric("other", "Second metric", "")])
    runs = [
        run_of("a", "+++-", variant="terse"),
        run_of("a", "+---"),
        run_of("b", "++--"),
        run_of("baseline/x", "+---"),
    ]
    runs = [replace(run, scores=run.scores | {"other": run.scores["accuracy"]}) for run in runs]
    page = next(draw(tmp_path, split_of(*runs)).glob("benchmarks/*")).read_text()
    shown, variants, baselines, metrics = page.partition('id="leaderboard"')[2].split("<details>")[:4]

    def rows(html):
        return re.findall(r'<th scope="row"><a [^>]*>(.*?)</a>.*?<small>(\w+)', html, re.S)

    assert rows(shown) == [("a", "terse"), ("b", "plain")] and "Floor" in shown and "Second metric" not in shown
    assert (rows(variants), rows(baselines)) == ([("a", "plain")], [("baseline/x", "plain")])
    assert len(rows(metrics)) == 4 and "Second metric" in metrics


def test_score_against_cost_leaves_out_an_unknown_cost_and_says_so():
    runs = [run_of("dear", "++++", cost=1), run_of("cheap", "++--", cost=0.05), run_of("vague", "+++-", cost=None)]
    figure = cost_chart(board_of(*runs))
    assert "dear, $4.00" in figure.svg and "cheap, $0.20" in figure.svg and "vague" not in figure.svg
    assert figure.caption.endswith("because the cost is unknown: vague.")
    assert cost_chart(board_of(*runs[1:])) is None


def test_figures_and_tables_download_and_the_summary_suits_a_pull_request(whole):
    index = (whole / "index.html").read_text()
    figures = [ElementTree.fromstring(svg).tag for svg in downloads_in(index, r"image/svg\+xml")]
    assert figures == ["{http://www.w3.org/2000/svg}svg"] * 2
    first = next(csv.DictReader(io.StringIO(downloads_in(index, "text/csv")[0])))
    assert (first["model"], first["successes"], first["n"], first["dataset_hash"]) == ("a", "2", "4", HASH)
    summary = (whole / "summary.md").read_text()
    assert "| a | plain | 1 | 50% | 15–85% | 2/4 | 100% | \\$0.0400 |" in summary and "| old (stale) |" in summary


def test_a_small_report_is_whole_in_its_first_page_and_a_large_one_stays_light(tmp_path):
    small = (draw(tmp_path, split_of(run_of("a", "+-"))) / "index.html").read_text()
    assert small.count("I checked. Line:") == small.count("Asked: 1.") == 2 and "is wrong." in small
    site = draw(tmp_path / "large", split_of(*(run_of(name, "+-" * 20, text=f"{name} {LONG}") for name in "ab")))
    assert max(page.stat().st_size for page in site.rglob("*.html")) < 200_000
    texts = "".join(path.read_text() for path in site.glob("texts/*"))
    assert texts.count(LONG) == 80 and texts.count("Asked: 1.") == 40, "the two models share their prompts' file"


def test_leaderboards_that_do_not_fit_the_first_page_are_left_to_their_own(tmp_path, monkeypatch):
    monkeypatch.setattr(site_module, "_MOST_OVERVIEW_BYTES", 1000)
    index = (draw(tmp_path, split_of(run_of("a", "+-"))) / "index.html").read_text()
    assert '<table class="scores">' not in index and "The other leaderboards" in index and "a scores 50%" in index


def test_a_public_report_gives_away_nothing_of_the_items(tmp_path):
    checks = {"grades: some_rule": Finding("failed", "s77-0 has the key SECRET")}
    run = run_of("a", "+-?--", text="SECRET", checks=checks)
    sections = [
        Section("Quoting", [Table("Items", ["Item"], [["SECRET"]])]),
        Section("Counting", [Paragraph("Two were overlooked."), Verbatim("Reply", "SECRET")], is_public=True),
    ]
    given = {"audits": [AUDIT], "analyses": Analyses(contrasts=lambda split: sections)}
    full = everything_in(draw(tmp_path / "full", split_of(run), **given))
    public = everything_in(draw(tmp_path / "public", split_of(run), is_public=True, **given))
    private = ["SECRET", "s77-", "seed 77", "is wrong.", "Asked:", "and not line", "Overloaded", "private/id"]
    for text in (*private, "fragile grading"):
        assert text in full and text not in public, text
    for text in ("a scores 25%", "Two were overlooked.", "too early", "weak tests", "1 more analysis", HASH):
        assert text in public, text


def test_a_new_night_reads_no_earlier_night_and_rewrites_none(tmp_path):
    nights = [run_of("a", "+-" * 20, round=f"nightly-2026-02-0{day}", text=f"{day} {LONG}") for day in (1, 2, 3)]
    before = states(draw(tmp_path, split_of(*nights[:2])))
    assert states(draw(tmp_path, split_of(*map(unreadable, nights[:2])))) == before
    after = states(draw(tmp_path, split_of(*map(unreadable, nights[:2]), nights[2])))
    rewritten = {name.partition("/")[0] for name in before if after[name] != before[name]}
    assert rewritten == {"index.html", "summary.md", "scores.csv", "benchmarks", "trends", "models", "items"}


def test_a_page_that_is_lost_or_edited_is_drawn_again(tmp_path):
    split = split_of(run_of("a", "+-"))
    site = draw(tmp_path, split)
    lost, edited = next(site.glob("runs/*")), next(site.glob("models/*"))
    originals = lost.read_text(), edited.read_text()
    lost.unlink()
    edited.write_text("torn")
    next((tmp_path / "cache").glob("*.json")).write_text("{")
    draw(tmp_path, split)
    assert (lost.read_text(), edited.read_text()) == originals


def test_a_build_that_fails_leaves_the_site_as_it_was(tmp_path):
    before = states(draw(tmp_path, split_of(run_of("a", "+-"))))
    with pytest.raises(ZeroDivisionError):
        draw(tmp_path, split_of(run_of("a", "++")), analyses=Analyses(contrasts=lambda split: 1 / 0))
    assert states(tmp_path / "site") == before
    assert "2/2" in next(draw(tmp_path, split_of(run_of("a", "++"))).glob("runs/*")).read_text()


def test_what_is_no_longer_shown_goes_but_texts_wait_for_open_pages(tmp_path):
    site = draw(tmp_path, split_of(run_of("gone", "+-" * 6, text=LONG)))
    texts = list(site.glob("texts/*"))

    def age():
        for path in texts:
            os.utime(path, (0, 0))

    age()
    draw(tmp_path, split_of(run_of("a", "+-")))
    assert not list(site.rglob("*gone*")) and texts and all(path.exists() for path in texts)
    age()
    draw(tmp_path, split_of(run_of("a", "+-")))
    assert not any(path.exists() for path in texts)


def test_an_empty_project_has_a_report(tmp_path):
    assert "No model has been evaluated yet" in (draw(tmp_path) / "index.html").read_text()
