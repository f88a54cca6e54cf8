"""A reader's ways through a report of several models and nights: by link, on a phone, and by keyboard."""

import re

import pytest
from playwright.sync_api import expect

from flawline.report.charts import chart, to_figure
from flawline.report.content import Section, Table
from flawline.report.pages import Analyses
from tests.support.arithmetic import careful, careless, freeze_problems
from tests.support.report_pages import PHONE, broken_links, faults_on_a_phone
from tests.support.reports import draw, night_named, nights_of, report_of, run_of, split_of

pytestmark = pytest.mark.xdist_group("report-browser")

LONG_NAME = "some-provider/a-model-with-a-very-long-name-2026-01-15-preview"


def crowded_sections(split):
    """What a benchmark of someone else's may draw."""
    with chart(3) as axes:
        for row in range(4):
            axes.barh([f"{LONG_NAME} {row}"], [row + 1], label=f"A long name for the kind of failure number {row}")
        axes.set_xticks(range(8), [f"Column number {n}" for n in range(8)])
        axes.legend(ncols=2)
        figure = to_figure(axes, "Crowded")
    wide = Table("Wide", [f"Column {n}" for n in range(12)], [["24/60 (29–53%)"] * 12] * 9)
    return [Section("Crowded", [figure, wide], is_public=True)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    runs = [*nights_of("a", 36, 16, 36, text="Alpha."), *nights_of(LONG_NAME, 20, 20, 20, text="Beta.\n" * 60, cost=1)]
    runs += [run_of("a", "+-", variant="terse", text="Gamma.", is_partial=True), run_of("baseline/x", "+---" * 10)]
    return draw(tmp_path_factory.mktemp("nights"), split_of(*runs), analyses=Analyses(contrasts=crowded_sections))


def tab_to(page, wanted):
    for _ in range(120):
        page.keyboard.press("Tab")
        if wanted.evaluate("(each) => each === document.activeElement"):
            return expect(wanted).to_have_css("outline-style", "solid")
    pytest.fail("the keyboard does not reach it")


def test_every_link_resolves_and_every_page_fits_a_phone(site, page):
    assert broken_links(page, site) == []
    for path in [site / "index.html", *(next(folder.iterdir()) for folder in site.iterdir() if folder.is_dir())]:
        assert path.suffix != ".html" or faults_on_a_phone(page, path) == [], path


@pytest.mark.slow
def test_a_broken_link_and_a_chart_that_is_cut_off_would_be_noticed(tmp_path, page):
    (tmp_path / "index.html").write_text(
        '<a href="gone.html">a</a><a href="#gone">b</a><a href="#outcome=odd">c</a><a href="#rows=1">d</a>'
        '<div class="chart" aria-label="C"><svg width="600"><text y="20" font-size="6">tiny</text></svg></div>'
    )
    assert len(broken_links(page, tmp_path)) == 4
    faults = faults_on_a_phone(page, tmp_path / "index.html")
    assert faults == ["the page is wider than the screen", "cut off: C", "too small: tiny in C"]


@pytest.mark.slow
@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 800}])
def test_the_keyboard_leads_from_the_mark_of_a_drop_to_the_reply_before_it(size, site, page):
    page.set_viewport_size(size)
    page.goto(next(site.glob("trends/*")).as_uri())
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    tab_to(page, page.get_by_role("link", name="Drop of a (plain) in Accuracy on 2026-02-02"))
    page.keyboard.press("Enter")
    expect(page.locator(".row:visible .name")).to_have_text([f"s77-{n}" for n in range(16, 36)])
    tab_to(page, page.locator(".row:visible > summary").first)
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_role("link", name="Every model's reply to this item"))
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Item s77-16")
    tab_to(page, page.locator(".answered[open] .reply .text", has_text="Beta."))
    nights = page.locator(".replies", has_text="Before and at a drop")
    expect(nights.locator(".outcome")).to_have_text(["found", "overlooked"])
    tab_to(page, nights.locator("summary").first)
    page.keyboard.press("Enter")
    expect(nights.locator(".reply")).to_contain_text("Alpha.")


def test_an_item_has_its_question_and_key_once_and_every_models_reply(site, page):
    address = next(site.glob("items/*")).as_uri()
    page.goto(f"{address}#item=s77-30")
    expect(page.locator(".shared .question")).to_contain_text("Asked: 1.")
    expect(page.get_by_text(re.compile(r"Line \d is wrong\."))).to_have_count(1)
    expect(page.locator(".answered[open] .outcome")).to_have_text(["found", "overlooked"])
    expect(page.locator(".answered[open] .reply")).to_contain_text(["Alpha. Line:", "Beta."])
    expect(page.locator(".answered", has_text="terse").locator(".outcome")).to_have_text("not asked")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("h1")).to_have_text("Item s77-31")
    page.get_by_label("Go to an item").fill("<b>none</b>")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Item <b>none</b>")
    expect(page.get_by_role("status")).to_contain_text("None of the runs")
    expect(page.locator(".reply:visible")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.parametrize("is_public", [False, True])
def test_a_real_report_of_nights_links_and_fits(is_public, workdir, provider, page):
    freeze_problems(workdir, 2, pairs=12)
    price = "usd_per_million_tokens = { input = 3.0, output = 15.0 }"
    models = [provider.model(name, settings=price) for name in "abcd"]
    workdir.configure(*models, '[nightly]\nsplit = "own"\nbenchmarks = ["twins"]')
    for day in (1, 2):
        for model in "abcd":
            provider.respond = careless if (model, day) == ("b", 2) else careful
            workdir.evaluate("twins", "own", model, round=night_named(day))
    site = report_of(workdir, is_public).parent
    assert broken_links(page, site) == []
    for path in site.rglob("*.html"):
        assert faults_on_a_phone(page, path) == [], path
    page.goto(next(site.glob("trends/*")).as_uri())
    expect(page.locator("tr", has_text="DRIFTED")).to_contain_text("b (unwarned)")
    page.get_by_role("link", name="The 12 items that it lost").click()
    expect(page.locator(".row:visible .tag")).to_have_text(["missed"] * 12)
