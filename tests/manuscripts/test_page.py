"""The page of a check, as a reader meets it."""

import pytest
from playwright.sync_api import expect

from flawline._manuscripts.page import page_of
from flawline._manuscripts.remarks import Findings, Remark
from flawline.papers.latex.outline import Span
from tests.manuscripts.support import FILLER, document, manuscript_of

PASSAGES = ("The estimator is unbiased.", "So the bound is tight.")
PAPER = manuscript_of(document("\n\n".join(f"{FILLER * 3} {passage}" for passage in PASSAGES)))
REMARKS = [
    Remark(Span(start := PAPER.text.index(passage), start + len(passage)), "It is not so.", models=("m",))
    for passage in PASSAGES
]


@pytest.mark.parametrize(
    ("findings", "models", "answer"),
    [
        (Findings(), [], "The rules found no error."),
        (Findings(), ["m"], "No error was found."),
        (Findings(by_models=REMARKS), ["m"], "2 passages may be in error."),
        (Findings(gaps=["The key was refused."]), ["m"], "The check is incomplete."),
        (
            Findings([], REMARKS[:1], gaps=["Cut off."]),
            ["m"],
            "The check is incomplete. So far, 1 passage may be in error.",
        ),
    ],
)
def test_it_opens_with_the_answer_and_claims_no_more_than_was_checked(findings, models, answer):
    assert f"<h1>{answer}</h1>" in page_of(PAPER, findings, None, models, "single-pass")


def test_the_keyboard_goes_from_remark_to_remark_and_back_on_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.set_content(page_of(PAPER, Findings(by_models=REMARKS), None, ["m"], "single-pass"))
    expect(page.locator(".list .quote")).to_have_text(list(PASSAGES))
    for tabs, target in ((1, "#remark-1"), (2, "#remark-2"), (1, "#listed-2")):
        for _ in range(tabs):
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator(target)).to_be_focused()
        expect(page.locator(target)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
