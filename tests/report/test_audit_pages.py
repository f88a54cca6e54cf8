"""The page of an audit, on real runs of planted tasks."""

import re

import pytest
from playwright.sync_api import expect

from assets.publishing.audits import read_audits
from flawline.audit.records import KINDS
from tests.report.counting import follow_every_count, tables_on
from tests.support.auditing import audit, function_task, needs_bubblewrap, write_tasks
from tests.support.projects import Workdir
from tests.support.reports import draw

pytestmark = [needs_bubblewrap, pytest.mark.slow, pytest.mark.xdist_group("report-audits")]

TASKS = (
    function_task("a_sound", "Doubles x.", "return 2 * x", *(f"candidate({n}) == {2 * n}" for n in (1, 2, 5, -7))),
    function_task(
        "b_misprint", "Doubles x.\n    b_misprint(3) == 7", "return 2 * x", "candidate(3) == 6", "candidate(5) == 10"
    ),
    function_task("c_unchecked", "Doubles x.", "return 2 * x", "candidate(1) != 5"),
)


@pytest.fixture(scope="module")
def audits(tmp_path_factory):
    workdir = Workdir(tmp_path_factory.mktemp("audited") / "project")
    audit(workdir, write_tasks(workdir, *TASKS))
    return read_audits(workdir.project)


def test_it_says_what_is_wrong_then_what_was_tried_then_how_to_repeat_it(audits, tmp_path, page):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto(next(draw(tmp_path, audits=audits).glob("audits/*")).as_uri())
    expect(page.locator(".outcome")).to_have_text("A flaw was proved in 2 of 3 tasks.")
    expect(page.locator("h2").first).to_have_text("Tasks, worst first")
    expect(page.locator(".row .name")).to_have_text(["c_unchecked", "b_misprint", "a_sound"])
    for summary in page.locator(".row > summary").all():
        summary.press("Enter")
    in_order = (
        *("The task can be passed without doing the work.", "The answer that was tried", "def c_unchecked"),
        *(
            "Its grade: passed",
            "To repeat it",
            "flawline replay suite c_unchecked",
            "flawline confirm suite c_unchecked",
        ),
    )
    expect(page.locator(".row .opened").first).to_have_text(re.compile(r"^\s*" + ".*".join(in_order), re.S))
    assert re.findall("|".join([*KINDS, "material", "prob(?:ed|ing)"]), page.locator("main").inner_text()) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    by_kind = next(rows for _, heading, rows in tables_on(page) if "Proved" in heading)
    assert ["Passing without the work", 1, 0] in by_kind


@pytest.mark.parametrize("is_public", [False, True])
def test_its_counts_lead_to_their_tasks(audits, tmp_path, page, is_public):
    units, faults = follow_every_count(page, draw(tmp_path, audits=audits, is_public=is_public))
    assert units["item"] >= 3 and faults == []


def test_a_public_page_tells_nothing_of_flaws_that_nobody_has_confirmed(audits, tmp_path, page):
    page.goto(next(draw(tmp_path, audits=audits, is_public=True).glob("audits/*")).as_uri())
    expect(page.locator(".row")).to_have_text(
        [re.compile(f"{name}\\s*$") for name in ("b_misprint", "c_unchecked", "a_sound")]
    )
    assert page.locator("[name=kind]").count() == 0
