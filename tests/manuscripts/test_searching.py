import asyncio
from dataclasses import replace

import pytest

from flawline._manuscripts.calibration import calibrate
from flawline._manuscripts.page import page_of
from flawline._manuscripts.quotations import Quotations
from flawline._manuscripts.remarks import Findings
from flawline._manuscripts.rules import apply_rules
from flawline.papers.asking.variants import ENSEMBLE, SECTIONS, SINGLE_PASS
from flawline.papers.latex.outline import Span
from flawline.records import Completion
from tests.manuscripts.support import (
    FILLER,
    REFUTED,
    STANDS,
    TABLE,
    Scripted,
    document,
    is_challenge,
    manuscript_of,
    remarked,
)

BOUND = "The error is at most $a + b$, which is \\emph{below} 0.25 for every input of the ﬁrst kind that we tried."
MEAN = "The mean is therefore\nunbiased."
PAPER = manuscript_of(
    document(
        f"\\begin{{abstract}}We bound an error.\\end{{abstract}}\n\\section{{One}}\n{FILLER}\n{BOUND}\n\n"
        f"\\section{{Two}}\n{FILLER}\n{MEAN}\n\n\\section{{Three}}\n{FILLER}\n\n{TABLE}\n"
        "In Table~\\ref{tab:scores} the best score is 83.3."
    )
)


def rows_of(findings):
    return [(row["line"], row["reason"], row["models"]) for row in (each.as_row(PAPER) for each in findings.remarks)]


@pytest.mark.parametrize(
    ("quotation", "is_there"),
    [
        (BOUND, True),
        ("the error is at most a+b, which is below 0.25 for every input of the first kind", True),
        ("The error is at most $a + b$, which is below 0.25 for each input of the first kind that we tried", True),
        ("The error is at most [...] that we tried.", True),
        ("The mean is there-\nfore unbiased.", True),
        (BOUND.replace("+", "-"), False),
        (BOUND.replace("0.25", "0.52"), False),
        (BOUND.replace("0.25", "02.5"), False),
        ("that we tried ... The error is at most", False),
        ("The variance is therefore finite.", False),
        ("$", False),
    ],
)
def test_a_quotation_may_differ_in_form_and_not_in_substance(quotation, is_there):
    assert bool(Quotations(PAPER.text).find(quotation, Span(0, len(PAPER.text)))) == is_there


def test_remarks_are_located_merged_and_challenged_by_another_model():
    searches = {
        "a": remarked((BOUND, "The bound lacks a term."), ("This is made up.", "So is this."), (MEAN, "It is biased.")),
        "b": remarked(("at most $a + b$", "A term is lacking from the bound.")),
    }

    def respond(model, prompt):
        return (REFUTED if "It is biased" in prompt else STANDS) if is_challenge(prompt) else searches[model]

    script = Scripted(respond)
    found = script.search(PAPER, models=("a", "b"))
    assert rows_of(found) == [(6, "The bound lacks a term.", ["a", "b"])]
    assert (found.misquoted, [each.span.of(PAPER.text) for each in found.refuted], found.gaps) == (1, [MEAN], [])
    assert [model for model, step, _ in script.calls if step == "challenge"] == ["a", "b"]


@pytest.mark.parametrize("reply", [":no_error:", "**:no_error:**\n", "<think>:error_text: x</think>No errors found."])
def test_a_model_may_find_nothing(reply):
    assert Scripted(lambda model, prompt: reply).search(PAPER) == Findings()


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("An interesting paper.", "not in the form asked for"),
        ("", "not in the form asked for"),
        (Completion("truncated", ":no_error:"), "cut off"),
        (Completion("timed_out"), "timed_out"),
        (Completion("blocked", error="A filter."), "A filter."),
        (Completion("ok", ":no_error:", input_tokens=1024), "cut the prompt"),
    ],
)
def test_a_search_that_fails_is_a_gap(reply, cause):
    (gap,) = Scripted(lambda model, prompt: reply).search(manuscript_of(PAPER.text + FILLER * 30)).gaps
    assert cause in gap


def test_a_paper_beyond_the_window_is_not_sent_whole_and_fits_in_parts():
    script, long = Scripted(lambda model, prompt: ":no_error:", 2500), manuscript_of(document(f"{FILLER}\n\n" * 30))
    assert "--variant sections" in script.search(long).gaps[0] and not script.calls
    assert script.search(long, variant=SECTIONS).gaps == []
    assert sum(prompt.count("We go on") for _, _, prompt in script.calls) == 150


def test_a_reply_that_is_cut_off_gives_its_whole_remarks():
    cut = Completion("truncated", remarked((BOUND, "Wrong."), (MEAN, "It is bi")))
    found = Scripted(lambda model, prompt: STANDS if is_challenge(prompt) else cut).search(PAPER)
    assert (rows_of(found), len(found.gaps)) == ([(6, "Wrong.", ["a"])], 1)


@pytest.mark.parametrize("verdict", ['{"verdict": "not refuted"}', "It stands.", Completion("error", error="Down.")])
def test_a_remark_with_no_verdict_is_kept_and_marked(verdict):
    def respond(model, prompt):
        return remarked((BOUND, "Wrong.")) if prompt.startswith("You are checking") else verdict

    found = Scripted(respond).search(PAPER)
    assert (rows_of(found), len(found.gaps)) == ([(6, "Wrong. (Not challenged.)", ["a"])], 1)


def test_an_edit_changes_the_prompt_of_its_own_part_alone():
    def prompts_of(text):
        script = Scripted(lambda model, prompt: STANDS if is_challenge(prompt) else remarked((MEAN, "Biased.")))
        script.search(manuscript_of(text), variant=SECTIONS)
        return {call[1:] for call in script.calls}

    before, after = prompts_of(PAPER.text), prompts_of(PAPER.text.replace(BOUND, f"{FILLER}\n\n" * 3))
    assert sorted(step for step, _ in before) == ["challenge", "search", "search", "search"]
    assert len(after - before) == 1


def test_one_model_reads_thrice_as_an_ensemble_and_an_own_prompt_is_used():
    script = Scripted(lambda model, prompt: ":no_error:")
    script.search(PAPER, variant=ENSEMBLE)
    assert len({prompt for _, _, prompt in script.calls}) == 3
    script.search(PAPER, variant=replace(SINGLE_PASS, templates={"prompt": "Be terse. {paper} {reply_format}"}))
    assert script.calls[-1][2].startswith(f"Be terse. {PAPER.text} Report only")


@pytest.mark.parametrize(
    ("search", "verdict", "said"),
    [
        (remarked(("the best score is", "No."), ("Lattice &", "No.")), STANDS, "The models found 1 of 1"),
        (remarked(("the best score is", "No."), ("Lattice &", "No.")), REFUTED, "The models found 0 of 1"),
        (remarked((BOUND, "Elsewhere.")), STANDS, "The models found 0 of 1 (0%; 95% interval 0–79%)"),
        (Completion("not_asked", error="No budget."), STANDS, "The models checked none of the copies whole."),
    ],
)
def test_calibration_counts_the_models_apart_from_the_rules(search, verdict, said):
    script = Scripted(lambda model, prompt: verdict if is_challenge(prompt) else search)
    calibration = asyncio.run(calibrate(PAPER, Findings(), 5, script.setup(), advance=lambda: None))
    planted, rules, models, caveat = calibration.sentences()
    assert planted.startswith("1 error planted") and "easier than real ones" in caveat
    assert rules == "The rules found 1 of 1 (100%; 95% interval 21–100%)."
    assert models.startswith(said) and bool(calibration.gaps) == ("none" in said)


def test_markdown_can_be_calibrated():
    paper = manuscript_of("Table 1: A.\n\nx | y\n-|-\nOurs | 83.3\n\nThe best in Table 1 is 83.3.", "markdown")
    (trial,) = asyncio.run(calibrate(paper, Findings(), 3, None, advance=lambda: None)).trials
    assert (trial.where, trial.by_rules, trial.by_models) == ("paper:7", True, None)


@pytest.mark.parametrize("kind", ["latex", "markdown", "pdf"])
def test_the_page_shows_text_as_text(kind):
    tag = "<img src=x onerror=alert(1)>"
    paper = manuscript_of(f"\\section{{{tag}}}\n\n{tag} $\\text{{{tag}}}$ <math>x</math> 3 of 4 (50%).", kind)
    script = Scripted(lambda model, prompt: STANDS if is_challenge(prompt) else remarked((tag, tag)))
    findings = replace(script.search(paper, models=(tag,)), by_rules=apply_rules(paper), gaps=[tag])
    page = page_of(paper, findings, None, [tag], "single-pass")
    assert "<img" not in page and page.count("<aside") == 2 and "<mark>" in page
