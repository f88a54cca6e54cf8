"""The rows behind a number, and the numbers in a CSV, on cases whose right reading is plain."""

import csv
import io
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from flawline.contrasts.wording import rate
from flawline.records import Label
from flawline.report.content import AuditReport, Figure, Linked, Numeric, Pooled, Section, Table
from flawline.report.pages import Analyses
from tests.report.counting import follow_every_count
from tests.support.browser import open_page
from tests.support.reports import HASH, downloads_in, draw, run_of, split_of

pytestmark = pytest.mark.xdist_group("report-counts")


@pytest.fixture(scope="module")
def page():
    with open_page() as opened:
        yield opened


def page_with(folder, run, *sections):
    site = draw(folder, split_of(run), analyses=Analyses(contrasts=lambda split: sections))
    return next(site.glob("benchmarks/*"))


def names(page, selector=".row:visible"):
    return [name.removeprefix("s77-") for name in page.locator(f"{selector} .name").all_inner_texts()]


def test_a_count_of_pairs_is_said_in_pairs_and_marks_both_twins(tmp_path, page):
    run = run_of("a", "++-+++--")
    run = replace(run, cases=[replace(c, item=replace(c.item, group=f"p{n % 4}")) for n, c in enumerate(run.cases)])
    cells = [Linked("2/3", run, ["p0", "p1", "p3"], counted=["p0", "p3"]), Linked(1, run, ["p2"])]
    path = page_with(tmp_path, run, Section("Pairs", [Table("", ["Rate", "Count"], [cells])]))
    page.goto(path.as_uri())
    page.get_by_role("link", name="2/3").click()
    expect(page.locator(".behind")).to_contain_text("2 of 3 pairs, listed as 6 items.")
    assert (names(page), names(page, ".counted")) == (list("013457"), list("0347"))
    page.select_option("[name=outcome]", "overlooked")
    page.reload()
    assert names(page) == ["7"]
    page.get_by_role("link", name="Show all").click()
    expect(page.locator(".behind")).to_be_hidden()
    assert (len(names(page)), names(page, ".counted")) == (8, [])
    page.goto(path.as_uri())
    page.locator("#analysis-1").get_by_role("link", name="1", exact=True).click()
    expect(page.locator(".behind")).to_have_text("1 pair, listed as 2 items.")
    assert names(page) == ["2", "6"]


def test_the_leaderboards_counts_leave_out_what_their_numbers_do(tmp_path, page):
    """An unscored item, a confirmed flaw, and a right reply with the label that the failures have."""
    run = run_of("a", "++-?-+")
    run = replace(run, cases=[replace(case, labels=(Label("hasty", ""),)) for case in run.cases])
    audit = AuditReport("own", "", {}, [], (), "slips", "eval", HASH, flawed_item_ids=["s77-0"])
    site = draw(tmp_path, split_of(run), audits=[audit])
    units, faults = follow_every_count(page, site)
    assert units["item"] >= 6 and faults == []
    for selector, shown, counted in (
        (".headline a.value", "01245", "015"),
        ("[data-title='Without flawed items'] a", "1245", "15"),
        ("tr:has-text('hasty') a", "24", ""),
    ):
        page.goto(next(site.glob("benchmarks/*")).as_uri())
        page.locator(selector).first.click()
        expect(page.locator(".row:visible")).to_have_count(len(shown))
        assert (names(page), names(page, ".counted")) == (list(shown), list(counted))


@pytest.mark.parametrize("rows", ["constructor", "metric:gone", "f.x1", "<b>"])
def test_an_address_that_selects_nothing_known_shows_every_row(tmp_path, page, rows):
    page.goto(f"{next(draw(tmp_path, split_of(run_of('a', '+-+'))).glob('runs/*')).as_uri()}#rows={rows}")
    assert names(page) == list("012") and page.locator(".behind").is_hidden()


def test_a_csv_holds_the_numbers_that_its_cells_carry_and_plain_text_as_it_is(tmp_path):
    run = run_of("a", "+-")
    one = Linked(1, run, run.cases[:1])
    rows = [
        [
            "=SUM(A1)",
            Linked(rate(24, 60), run, run.cases),
            Numeric("−$1.50", value=-1.5),
            "3/4",
            Pooled(2, [("a", one)]),
        ],
        ["@b", "–", "-unknown", Linked("+1 of 2", run, run.cases), 0],
    ]
    table = Table("A long caption", ["Model", "Solved", "Cost", "Plain", "All"], rows)
    texts = downloads_in(page_with(tmp_path, run, Section("S", [table])).read_text(), "text/csv")
    heading, first, second = csv.reader(io.StringIO(texts[-1]), quoting=csv.QUOTE_NONNUMERIC)
    solved = [f"Solved: {name}" for name in ("successes", "n", "value", "low", "high")]
    assert heading == ["Model", *solved, "Cost", "Cost: note", "Plain", "All"]
    # Wilson's interval: (24 + 1.9208 ∓ 1.96 √(14.4 + 0.9604)) / 63.8415.
    low, high = (pytest.approx(each, abs=1e-4) for each in (0.2857, 0.5263))
    assert first == ["'=SUM(A1)", 24, 60, 0.4, low, high, -1.5, "", "3/4", 2]
    assert second == ["'@b", "", "", "", "", "", "", "'-unknown", "'+1 of 2", 0]


def test_files_have_short_names_that_differ(tmp_path):
    table = Table("A caption that goes on and on. " * 5, ["A"], [["1"]])
    sections = [
        Section("Accuracy by tier", [table, table, replace(table, name="accuracy tier 2")]),
        Section("The agreement of coders who were asked twice", [Figure("Long. " * 30, "<svg/>", behind=table)]),
        Section("精度", [table]),
    ]
    html = page_with(tmp_path, run_of("a", "+-"), *sections).read_text().partition('id="analysis-1"')[2]
    assert [name.removeprefix("slips-eval-") for name in re.findall('download="(.*?)"', html)] == [
        *("accuracy-tier.csv", "accuracy-tier-2.csv", "accuracy-tier-2-2.csv"),
        *("agreement-coders-who-were.svg", "agreement-coders-who-were.csv", "data.csv"),
    ]
