import asyncio
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flawline.errors import RefusedInput
from flawline.papers.asking.parts import divide
from flawline.papers.asking.variants import ENSEMBLE, FLAWS, SINGLE_PASS
from flawline.papers.benchmark import BENCHMARK
from flawline.papers.demonstration import load_paper
from flawline.papers.latex.outline import Outline
from flawline.papers.markers import excerpts_of
from flawline.records import Completion
from tests.papers.support import ELSEWHERE, NEIGHBOUR, PAPER, TRUTH, Scripted, item, reply

INPUTS = item().inputs
LONG = INPUTS | {"paper": load_paper("heat-equation").text}


def test_the_two_protocols_state_their_own_limits():
    session = Scripted(lambda step, prompt: reply(TRUTH))
    session.ask(INPUTS, "single-pass")
    assert all(part in session.prompts["answer"] for part in (PAPER, "exactly 10", "at most 100 words"))
    answer = session.ask(INPUTS, "flaws")
    assert all(part in session.prompts["answer"] for part in (PAPER, "at most 10 ", "at most 20 words"))
    assert BENCHMARK.grade(item(), answer).detail["word_limit"] == len(TRUTH.split()) == 20


@pytest.mark.parametrize("variant", ["single-pass", "flaws", "ensemble"])
def test_a_paper_beyond_the_window_is_not_sent(variant):
    session = Scripted(lambda step, prompt: reply(TRUTH), context_tokens=2000)
    answer = session.ask(LONG, variant)
    assert (answer.status, session.prompts) == ("too_long", {})
    assert "sections" in answer.error


@pytest.mark.parametrize(("tokens", "is_cut"), [(2048, True), (6000, False), (None, False)])
def test_a_server_that_cut_the_prompt_is_noticed(tokens, is_cut):
    session = Scripted(lambda step, prompt: Completion("ok", reply(TRUTH), input_tokens=tokens))
    assert session.ask(LONG, "single-pass").detail["seems_cut"] is is_cut


@given(st.text("aé \n", max_size=300), st.integers(1, 40), st.integers(4, 100))
def test_parts_make_up_the_paper_and_fit(text, words, size):
    parts = [span.of(text) for span in divide(Outline(text), words, size)]
    assert "".join(parts) == text
    assert all(len(part.split()) <= words and len(part.encode()) <= size for part in parts)


def by_sections(step, prompt):
    if step.startswith("part"):
        return f":error_text:\nSuspect of {step}.\n:explanation:\nReason of {step}."
    return '{"ranking": [3, 99, "1", 3]}' if step == "rank" else f"1. Claim of {step}."


def test_sections_reads_all_of_a_paper_that_is_beyond_the_window():
    session = Scripted(by_sections, context_tokens=2500)
    answer = session.ask(LONG, "sections")
    parts = [prompt.partition("<part>\n")[2].partition("\n</part>")[0] for prompt in session.prompts.values()]
    assert "".join(parts) == LONG["paper"].partition("\\begin{document}")[2].partition("\\end{document}")[0]
    assert max(len(prompt) for prompt in session.prompts.values()) <= 7500
    assert "Claim of claims-2." in session.prompts["part-1"]
    assert "Reason of part-2." in session.prompts["rank"]
    assert excerpts_of(answer.text)[:3] == [f"Suspect of part-{n}." for n in (3, 1, 2)]


def test_a_part_comes_with_the_definitions_that_it_needs():
    preamble = "\\newcommand{\\used}{u}\n\\newcommand{\\unused}{v}\n\\begin{document}"
    lemmas = "\\begin{lemma}\\label{a}Cited.\\end{lemma}\\begin{lemma}Other.\\end{lemma}"
    lemmas += "\\begin{definition}D.\\end{definition}"
    paper = PAPER.replace("\\begin{document}", preamble + lemmas).replace(ELSEWHERE, "By \\ref{a}, $\\used$ is small.")
    session = Scripted(by_sections)
    session.ask(INPUTS | {"paper": paper}, "sections", part_words=100)
    (last,) = (prompt for prompt in session.prompts.values() if "is small.\n\n</part>" in prompt)
    assert [text in last for text in ("{u}", "Cited.", "D.", "{v}", "Other.")] == [True, True, True, False, False]


@pytest.mark.parametrize("failing", ["claims-1", "part-2", "rank"])
def test_a_provider_error_in_any_step_leaves_the_paper_unscored(failing):
    session = Scripted(lambda step, p: Completion("error", error="Down.") if step == failing else by_sections(step, p))
    answer = session.ask(LONG, "sections")
    assert (answer.status, answer.error) == ("error", "Down.")


def test_steps_that_are_cut_off_keep_their_whole_candidates_and_are_reported():
    cut_off = Completion("truncated", f":error_text:\n{TRUTH}\n:error_text:\nHalf a sen")
    answer = Scripted(lambda step, p: cut_off if step in ("part-1", "rank") else by_sections(step, p)).ask(
        LONG, "sections"
    )
    assert excerpts_of(answer.text)[:2] == [TRUTH, "Suspect of part-2."]
    assert "Half" not in answer.text
    assert answer.detail["unfinished_steps"] == ["part-1", "rank"]
    assert Scripted(lambda step, prompt: Completion("truncated", "Well")).ask(LONG, "sections").status == "truncated"


def test_an_ensemble_merges_what_its_models_share_and_puts_it_first():
    said = {"read": reply(ELSEWHERE, ELSEWHERE, TRUTH), "read-1": reply(NEIGHBOUR, TRUTH[:-12]), "rank": "No idea."}
    session = Scripted(lambda step, prompt: said[step])
    answer = session.ask(INPUTS, "ensemble", models=["other"])
    assert session.models == {"read": None, "read-1": "other", "rank": None}
    assert excerpts_of(answer.text) == [TRUTH, ELSEWHERE, NEIGHBOUR]


def test_an_ensemble_of_one_reads_through_three_lenses():
    session = Scripted(lambda step, prompt: reply(TRUTH))
    assert excerpts_of(session.ask(INPUTS, "ensemble").text) == [TRUTH]
    assert len(set(session.prompts.values())) == 3


@pytest.mark.parametrize(
    ("base", "settings"),
    [
        (SINGLE_PASS, {"k": 0}),
        (SINGLE_PASS, {"word_limit": 10**6}),
        (FLAWS, {"word_limit": "9"}),
        (ENSEMBLE, {"models": [1]}),
    ],
)
def test_unusable_settings_are_refused(base, settings):
    with pytest.raises(RefusedInput, match=next(iter(settings))):
        BENCHMARK.check_variant(replace(base, settings=base.settings | settings))


@pytest.mark.parametrize("name", BENCHMARK.baselines)
def test_baselines_quote_the_paper_within_the_limits(name):
    first, again = (asyncio.run(BENCHMARK.baselines[name].answer(LONG, SINGLE_PASS, None)) for _ in range(2))
    excerpts = excerpts_of(first.text)
    assert (len(excerpts), first) == (10, again)
    assert all(excerpt in LONG["paper"] and len(excerpt.split()) <= 100 for excerpt in excerpts)
    assert all(text.startswith(("\\begin{theorem}", "\\begin{lemma}")) for text in excerpts[:5]) == ("theorems" in name)
