import csv
import shutil
from pathlib import Path

import pytest
from markupsafe import escape
from playwright.sync_api import expect

from assets.publishing.evaluations import read_splits
from flawline.registry import benchmarks
from tests.support.arithmetic import freeze_problems, number_in, solved
from tests.support.browser import open_page
from tests.support.report_pages import faults_on_a_phone
from tests.support.reports import draw, everything_in, report_of, run_of, split_of

pytestmark = pytest.mark.xdist_group("report-browser")

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'></div></details>"


@pytest.fixture(scope="module")
def _browser():
    with open_page() as page:
        yield page.context.browser


@pytest.fixture
def page(_browser):
    """Fails the test on any console error, and on any request but for the report's own files."""
    page, problems = _browser.new_page(), []
    page.on("console", lambda message: message.type in ("error", "warning") and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))
    yield page
    page.close()
    assert not problems


def open_first_failure(page):
    row = page.locator(".row:visible").filter(has_not=page.locator(".tag.good")).first
    if row.get_attribute("open") is None:
        row.locator("summary").first.click()
    return row


@pytest.mark.parametrize("name", [name for name, each in benchmarks().items() if each.builtin_splits])
def test_the_leaderboard_leads_to_a_failing_reply_that_the_public_report_withholds(name, workdir, provider, page):
    provider.respond = lambda request: f":error_text: The moon is made of cheese.\n{solved(-1)}"
    workdir.configure(provider.model())
    workdir.evaluate(name, "smoke", "m", limit=2)
    index = report_of(workdir)
    (benchmark_page,) = index.parent.glob("benchmarks/*")
    for start in (index, benchmark_page):
        page.goto(start.as_uri())
        page.locator(".leaderboard .headline a.value").first.click()
        expect(open_first_failure(page)).to_contain_text("The moon is made of cheese.")
    page.get_by_role("link", name="Every model's reply to this item").first.click()
    expect(page.locator(".answered[open] .reply")).to_contain_text("The moon is made of cheese.")
    for path in index.parent.rglob("*.html"):
        assert faults_on_a_phone(page, path) == [], path
    public = everything_in(report_of(workdir, is_public=True).parent)
    for case in read_splits(workdir.project)[0].evaluations[0].cases:
        view = benchmarks()[name].view(case)
        assert not [text for text in (case.item.id, view.statement[:60], view.key, "cheese") if escape(text) in public]


@pytest.mark.parametrize("is_public", [False, True])
def test_a_count_in_an_analysis_leads_to_its_items(is_public, workdir, provider, page):
    freeze_problems(workdir, 11)
    wrong = {"a": {3}, "b": {1, 3, 6, 11}}
    provider.respond = lambda request: solved(2 * number_in(request) * (number_in(request) not in wrong[request.model]))
    workdir.configure(provider.model("a"), provider.model("b"))
    for model in wrong:
        workdir.evaluate("twins", "own", model)
    (benchmark_page,) = report_of(workdir, is_public).parent.glob("benchmarks/*")
    page.goto(benchmark_page.as_uri())
    page.locator("tr", has_text="a against b").first.get_by_role("link", name="3", exact=True).click()
    expect(page.locator("h1")).to_contain_text("b on")
    expect(page.locator(".row:visible .tag")).to_have_text(["wrong"] * 3)
    if not is_public:
        assert set(page.locator(".row:visible .name").all_inner_texts()) == {"q1", "q6", "q11"}
    page.select_option("[name=outcome]", "wrong")
    page.reload()
    expect(page.locator(".row:visible")).to_have_count(3)
    page.get_by_role("link", name="Show all").click()
    expect(page.locator(".row:visible")).to_have_count(11)


def test_a_small_report_works_when_its_first_page_is_sent_alone(tmp_path, page):
    site = draw(tmp_path, split_of(run_of("a", "++-"), run_of("b", "+--", text="Second.")))
    page.goto(Path(shutil.copy(site / "index.html", tmp_path / "alone.html")).as_uri())
    page.locator(".leaderboard .headline a.value").nth(1).click()
    row = open_first_failure(page)
    expect(row.locator(".reply")).to_contain_text("Second. Line: 0")
    expect(row.locator(".question math").first).to_be_visible()


def test_a_long_list_filters_and_loads_its_rows(tmp_path, page):
    text = r"So \[\frac{1}{2}\] " + SCRIPT + " and on." * 3000
    site = draw(tmp_path, split_of(run_of("a", "+" * 60 + "-" * 39 + "?", text=text)))
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name="Failure", exact=True).click()
    expect(page.locator(".row:visible")).to_have_count(39)
    row = open_first_failure(page)
    expect(row.locator(".reply mfrac")).to_be_visible()
    expect(row.locator(".reply")).to_contain_text(SCRIPT)
    assert page.evaluate("window.ran") is None
    page.get_by_label("Show mathematics as typed").check()
    expect(row.get_by_text(r"\[\frac{1}{2}\]")).to_be_visible()
    for fields, count in [
        ({"outcome": "", "label": "too_early"}, 39),
        ({"outcome": "found"}, 0),
        ({"outcome": "", "label": "", "metric": "accuracy"}, 99),
        ({"metric": "accuracy:yes"}, 60),
    ]:
        for field, value in fields.items():
            page.select_option(f"[name={field}]", value)
        expect(page.locator("output")).to_have_text(str(count))
    page.fill("[name=find]", "S77-59")
    page.reload()
    expect(page.locator(".row:visible .reply")).to_contain_text("and on.")


def test_hostile_names_and_replies_stay_text_from_the_provider_to_the_download(workdir, provider, page):
    model = "../x'y"
    provider.respond = lambda request: f"{SCRIPT}\n{solved(1)}"
    workdir.configure(provider.model(model, id="openai/m"))
    workdir.write("p.csv", f'id,problem,answer\n=1+1,"{SCRIPT}",2\n')
    workdir.freeze("twins", "=own", path="p.csv")
    workdir.evaluate("twins", "=own", model, round="<b>")
    page.goto(report_of(workdir).as_uri())
    expect(page.locator(".findings .lead")).to_contain_text(model)
    expect(page.locator(".leaderboard svg").first).to_contain_text(model)
    page.locator(".leaderboard").get_by_role("link", name=model).first.click()
    page.get_by_role("link", name="round <b>").click()
    row = open_first_failure(page)
    for part in (".reply", ".question"):
        expect(row.locator(part)).to_contain_text(SCRIPT)
    assert page.evaluate("window.ran") is None
    with page.expect_download() as download:
        page.locator(".listing .download").click()
    with Path(download.value.path()).open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1][:2] == ["'=1+1", "wrong"]
    assert '"\'=own","../x\'y"' in workdir.project.report.with_name("scores.csv").read_text()
    rows = workdir.sql("SELECT model, item_id, text FROM replies WHERE model = '../x''y'")
    assert rows == [{"model": model, "item_id": "=1+1", "text": f"{SCRIPT}\n{solved(1)}"}]
    assert not [path for path in workdir.folder.parent.rglob("*") if "x'y" in path.name]
