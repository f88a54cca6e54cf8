"""Every count of every benchmark against the list behind it, and every table against its CSV."""

import re
import shutil

import pytest

from tests.report import studies
from tests.report.counting import follow_every_count, tables_on
from tests.support.browser import open_page
from tests.support.loopback import Loopback
from tests.support.projects import Workdir
from tests.support.reports import report_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report-counts")]

STUDIES = ("twins", "hard_twins", "papers", "hard_papers", "analysis", "hard_analysis", "questions")
# A cell that opens with a number, and holds nothing but numbers and the words that go between them.
FIGURES = re.compile(r"[$+−-]?\d(?:[\d.,/%–→=()$+−e -]|of|to|not scored|no interval|p)*")
DATE = re.compile(r"\d{4}-\d\d-\d\d.*")
# What a user or a model wrote, and digests: text, even where it is all digits.
VERBATIM = {"Prompt", "Time limit (s)", "Output cap", "Prediction", "Truth"}


@pytest.fixture(scope="module")
def page():
    with open_page() as opened:
        yield opened


@pytest.fixture(scope="module", params=STUDIES)
def study(request, tmp_path_factory):
    """Its name, and its report's folders, by whether they are public."""
    folder, provider = tmp_path_factory.mktemp(request.param), Loopback()
    workdir = Workdir(folder / "project")
    getattr(studies, request.param)(workdir, provider)
    provider.close()
    assert not provider.failures
    sites = {
        each: shutil.copytree(report_of(workdir, each).parent, folder / f"public-{each}") for each in (False, True)
    }
    return request.param, sites


@pytest.mark.parametrize("is_public", [False, True], ids=["whole", "public"])
def test_each_count_agrees_with_the_list_behind_it(study, is_public, page):
    name, sites = study
    units, faults = follow_every_count(page, sites[is_public])
    print(name, dict(units), len(faults))
    assert faults == []
    assert units["item"] >= 5 and bool(units["pair"]) == name.endswith("twins")


def test_figures_and_pooled_counts_lead_to_items(study, page):
    name, sites = study
    (path,) = sites[False].glob("benchmarks/*")
    page.goto(path.as_uri())
    for section in page.locator("[id^=analysis-]:has(svg)").all():
        assert section.locator("td a").count(), section.locator("h2").text_content()
    pooling = {"twins": "Agreement of the coders", "analysis": "Causes of failure"}
    if name == "analysis":
        assert all(caption in path.read_text() for caption in ("Label × tier", "Label × task", "By tier"))
    if name == "hard_analysis":
        assert "By trap" in path.read_text() and "By tier" not in path.read_text()
    if name in pooling:
        section = page.locator("[id^=analysis-]", has=page.locator("h2", has_text=pooling[name]))
        cell = section.locator("td details:visible").first
        cell.locator("summary").press("Enter")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        page.wait_for_url("**/runs/**")


def test_each_table_downloads_as_plain_numbers_under_a_short_name_of_its_own(study, page):
    site, tables = study[1][False], 0
    for path in (*site.glob("benchmarks/*"), *site.glob("audits/*")):
        page.goto(path.as_uri())
        names = page.locator("[id^=analysis-] .download").evaluate_all("links => links.map((link) => link.download)")
        assert len(set(names)) == len(names)
        assert [name for name in names if not re.fullmatch(r"[a-z0-9-]{1,60}\.(csv|svg)", name)] == []
        for shown, heading, rows in tables_on(page):
            tables += 1
            assert len(set(heading)) == len(heading)
            for cells, row in zip(shown, rows, strict=True):
                _check_row(cells, dict(zip(heading, row, strict=True)))
    assert tables


def _check_row(shown, saved):
    texts = [value for title, value in saved.items() if isinstance(value, str) and title not in VERBATIM]
    assert [text for text in texts if (FIGURES.fullmatch(text) and not DATE.match(text)) or text == "–"] == []
    assert [text for text in texts if text.startswith(("=", "+", "-", "@"))] == []
    numbers = [value for value in saved.values() if isinstance(value, float)]
    as_shown = {f"{scale * abs(n):.{digits}f}" for n in numbers for scale in (1, 100) for digits in range(5)}
    as_shown |= {f"{n:.3g}" for n in numbers}
    for cell in (cell for cell in shown if FIGURES.fullmatch(cell) and cell not in saved.values()):
        written = re.findall(r"\d+(?:\.\d+)?(?:e-\d+)?", re.sub(r",(?=\d{3})", "", cell))
        assert set(written) <= as_shown, (cell, saved)
