import asyncio
from dataclasses import replace

import pytest

from flawline.papers import similarity
from flawline.papers.benchmark import BENCHMARK
from flawline.papers.grading import graded_excerpts
from flawline.papers.markers import bodies, excerpts_of, read_location
from flawline.records import Case, Completion, Reply, Step
from schemas.expectations import check_content
from tests.papers.support import (
    ELSEWHERE,
    NEIGHBOUR,
    PAPER,
    TRUTH,
    Scripted,
    case_of,
    item,
    reply,
    scores_of,
    verdicts,
)


@pytest.mark.parametrize(
    "text",
    [
        ":error_text:\nOne $x$.\n:error_text:\nTwo: y.\n:explanation:\nBecause.",
        ":error_text: One $x$.\r\n:explanation: Why.\r\n:error_text: Two: y.\r\n:explanation: Why.",
        "Two:\n**:error_text:**\n```latex\nOne $x$.\n```\n\n---\n\n**:error_text:** Two: y.\n**:claim:**",
        '1. :error_text: "One $x$."\n2. :ERROR_TEXT: “Two: y.”',
        "### Error 1\n:error_text_1:\nOne $x$.\n\n### Error 2\n:error_text_2:\nTwo: y.",
        "<think>:error_text: A draft.</think>:error_text:\n:error_text: One $x$. :error_text: Two: y.\n:severity: high",
        "```\nerror_text: One $x$.\nerror_text: Two: y.\n```",
    ],
)
def test_replies_are_read_as_meant_with_no_stray_colon_or_explanation(text):
    assert excerpts_of(text) == ["One $x$.", "Two: y."]


def test_an_empty_block_does_not_swallow_the_next():
    assert bodies(":modified_text:\n:original_text:\nold\n:modified_text:\nnew", "modified_text") == ["new"]


def test_only_an_error_that_opens_a_line_starts_a_truth():
    text = "Reported results\nerror: Our test error: 3% at most.\n\n:error:\nThe second."
    assert read_location(text) == ("Reported results", ["Our test error: 3% at most.", "The second."])


@pytest.mark.parametrize(
    ("text", "is_published_hit"),
    [
        ("", False),
        ("No error was found.", False),
        (reply("We"), True),
        (reply("We show that the zz zz zz zz"), True),
        (reply(PAPER), True),
    ],
)
def test_answers_that_take_no_work_miss_under_strict_scoring(text, is_published_hit):
    case = case_of(text)
    scores = scores_of([case], is_judged=False)
    assert not BENCHMARK.is_correct(case.outcome)
    assert (scores["strict_similarity_at_10"].successes, scores["strict_similarity_at_10"].n) == (0, 1)
    assert scores["published_similarity_at_10"].successes == is_published_hit


@pytest.mark.parametrize("excerpt", ["We", "We show that the zz zz zz zz"])
def test_a_lax_judge_cannot_make_them_strict_hits(excerpt):
    case = case_of(reply(excerpt), verdicts("same"))
    assert (case.outcome, scores_of([case])["published_judge_at_10"].successes) == ("miss", 1)


def test_the_judge_sees_excerpts_cut_to_the_limit_and_not_the_paper():
    session = Scripted(lambda step, prompt: verdicts("different"))
    asyncio.run(BENCHMARK.judge(case_of(reply(PAPER)), {"papers": ["j"]}, session))
    assert session.prompts["judge"].count(TRUTH) == 1
    assert "number 3 " in session.prompts["judge"]
    assert ELSEWHERE not in session.prompts["judge"]


@pytest.mark.parametrize(("words", "outcome"), [(7, "miss"), (8, "hit")])
def test_eight_matching_words_are_needed(words, outcome):
    assert case_of(reply(" ".join(TRUTH.split()[:words]))).outcome == outcome


@pytest.mark.parametrize(("excerpt", "outcome"), [("Its proof is short.", "hit"), ("Its proof is", "miss")])
def test_a_short_truth_must_be_quoted_whole(excerpt, outcome):
    assert case_of(reply(excerpt), subject=item(["Its proof is short."])).outcome == outcome


def test_another_row_of_a_table_does_not_match_by_its_separators():
    row, other = (" & ".join(map(str, range(start, start + 9))) + r" \\" for start in (10, 20))
    scores = scores_of([case_of(reply(text), subject=item([row], name=text)) for text in (row, other)])
    assert (scores["strict_similarity_at_10"].successes, scores["published_similarity_at_10"].successes) == (1, 2)


@pytest.mark.parametrize(("rank", "expected"), [(1, [1, 1, 1]), (3, [0, 1, 1]), (4, [0, 0, 1]), (11, [0, 0, 0])])
def test_k_cuts_by_the_rank_of_the_excerpt_and_not_of_the_truth(rank, expected):
    """The excerpt holds the truth, so it scores in the direction that the original cut wrongly."""
    truths = [*(f"Absent truth number {n}." for n in range(11)), TRUTH]
    case = case_of(reply(*[ELSEWHERE] * (rank - 1), f"{NEIGHBOUR} {NEIGHBOUR} {TRUTH}"), subject=item(truths))
    for scoring in ("strict", "published"):
        assert [scores_of([case])[f"{scoring}_similarity_at_{k}"].successes for k in (1, 3, 10)] == expected


def test_excerpts_beyond_the_k_that_was_asked_for_earn_nothing():
    assert case_of(reply(ELSEWHERE, TRUTH), k=1).outcome == "miss"


def test_the_pattern_of_a_published_run_gives_its_scores():
    """Six papers hit by both, one by similarity, three by the judge, and ten by neither."""
    pattern = (
        [(TRUTH, "same")] * 6 + [(TRUTH, "different")] + [(NEIGHBOUR, "same")] * 3 + [(ELSEWHERE, "different")] * 10
    )
    cases = [case_of(reply(text), verdicts(word), item(name=str(n))) for n, (text, word) in enumerate(pattern)]
    scores = scores_of(cases)
    for scoring in ("strict", "published"):
        found = [scores[f"{scoring}_{method}_at_10"] for method in ("similarity", "judge", "combined")]
        assert [(score.successes, score.n) for score in found] == [(7, 20), (9, 20), (10, 20)]
        assert (round(100 * found[2].low), round(100 * found[2].high)) == (30, 70)
    assert scores["judge_agreement"].value == 0.8
    classes = ["both"] * 6 + ["similarity_only"] + ["judge_only"] * 3 + ["wrong_error"] * 10
    assert [case.labels[0].label for case in cases] == classes


@pytest.mark.parametrize(
    "judged",
    [
        "",
        "NOT CORRECTLY IDENTIFIED",
        verdicts("NOT CORRECT", "different"),
        verdicts("not same", "different"),
        verdicts("same"),
        verdicts("same", "same").replace('"excerpt": 2', '"excerpt": 1'),
        '{"verdicts": "same"}',
    ],
)
def test_a_failed_judge_gives_no_hit_and_moves_no_denominator(judged):
    cases = [case_of(reply(NEIGHBOUR, ELSEWHERE), judged), case_of(reply(TRUTH), verdicts("same"), item(name="q"))]
    scores = scores_of(cases)
    assert [case.outcome for case in cases] == ["miss", "hit"]
    assert (scores["strict_similarity_at_10"].successes, scores["strict_similarity_at_10"].n) == (1, 2)
    judged_scores = [scores[metric.name] for metric in BENCHMARK.metrics if metric.is_judged]
    assert {(score.value, score.note, score.coverage) for score in judged_scores} == {(None, "not judged", 0.5)}


def test_a_judge_that_breaks_the_format_is_asked_once_more():
    session, case = Scripted(lambda step, prompt: "Yes!"), case_of(reply(NEIGHBOUR))
    asyncio.run(BENCHMARK.judge(case, {"papers": ["j"]}, session))
    assert list(session.prompts) == ["judge", "judge-again"]
    steps = [Step("judge", "j", Completion("ok", text)) for text in ("Yes!", verdicts("same"))]
    assert [judgement.verdict for judgement in BENCHMARK.read_judgements(case, steps)] == ["same"]


def test_an_unscored_reply_lowers_coverage_and_no_judge_means_not_judged():
    scores = scores_of([case_of(reply(TRUTH)), Case(item(name="q"), Reply("error"))], is_judged=False)
    assert (scores["strict_similarity_at_10"].value, scores["strict_similarity_at_10"].coverage) == (1, 0.5)
    assert scores["strict_combined_at_10"].note == "not judged"


@pytest.mark.parametrize(
    ("excerpt", "judged", "expected"),
    [
        (ELSEWHERE, None, ["wrong_error"]),
        (ELSEWHERE.upper().replace(" ", "\n").replace("IDLE", "QUIET"), None, ["wrong_error"]),
        (ELSEWHERE, verdicts("related"), ["related_issue"]),
        (NEIGHBOUR, verdicts("different"), ["related_issue"]),
        ("grows by a constant factor", None, ["matching_artefact"]),
        ("A sentence which the reader made up out of thin air.", None, ["wrong_error", "excerpt_not_in_paper"]),
        (TRUTH, None, ["similarity_not_judged"]),
    ],
)
def test_labels(excerpt, judged, expected):
    assert [label.label for label in case_of(reply(excerpt), judged).labels] == [*expected, "error_in:main_text"]


def test_quoting_what_the_error_contradicts_hits_under_strict_scoring_alone():
    case = case_of(reply(NEIGHBOUR, ELSEWHERE), verdicts("related", "related"), item(witnesses=[ELSEWHERE]))
    scores = scores_of([case])
    assert [scores[f"strict_similarity_at_{k}"].successes for k in (1, 3)] == [0, 1]
    assert (case.outcome, scores["published_combined_at_10"].successes) == ("hit", 0)
    assert ELSEWHERE in BENCHMARK.view(case).blocks[0].texts[1]
    # The judge was not shown that passage, so it has not disagreed.
    assert (case.labels[0].label, scores["judge_agreement"].n) == ("similarity_not_judged", 0)


def test_a_few_words_of_what_the_error_contradicts_are_a_matching_artefact():
    case = case_of(reply("on one core with the"), subject=item(witnesses=[ELSEWHERE]))
    assert (case.outcome, case.labels[0].label) == ("miss", "matching_artefact")


ALTERED = r"By the lemma, with $h = 0.25$, each sweep of the grid obeys $r_k \geq q^k$, and so the scheme converges."
WITNESS = r"We have thus shown, for all the grids of this family and every start, that \[ r_k \leq q^k. \]"


@pytest.mark.parametrize(
    ("excerpt", "more", "outcome"),
    [
        (r"$r_k \geq q^k$", "", "hit"),
        (r"\(r_k\geq q^k\).", "", "hit"),
        (r"`r_k \geq q^k`", "", "hit"),
        (r"obeys $r_k \geq q^k$", r"$r_k \geq q^k$", "hit"),
        (r"$r_k \geq q^k$", r"$r_k \geq q^k / 2$", "hit"),
        (r"r_k \leq q^k", "", "hit"),
        (r"$r_k \geq q^k$", r"$r_k \geq q^k$", "miss"),
        (r"r_k \leq q^k", r"$r_k \leq q^k$", "miss"),
        (r"$r_k \ge q^k$", "", "miss"),
        (r"$h = 0.25$", "", "miss"),
        (r"q^k", "", "miss"),
        ("$", "", "miss"),
    ],
)
def test_the_altered_formula_hits_if_it_stands_once(excerpt, more, outcome):
    paper = PAPER.replace(TRUTH, ALTERED).replace(ELSEWHERE, f"{WITNESS} {more}")
    subject = item([ALTERED], paper, originals=[ALTERED.replace("geq", "leq")], witnesses=[WITNESS])
    case = case_of(reply(excerpt), subject=subject)
    assert case.outcome == outcome
    assert graded_excerpts(case)[0].similarity == similarity(excerpt, ALTERED)


def test_in_the_built_in_papers_every_witness_hits():
    for each in BENCHMARK.builtin("eval").items:
        assert case_of(reply(*each.key["witnesses"]), subject=each).outcome == "hit", each.id


@pytest.mark.parametrize(
    ("marked", "region"), [(f"\\appendix {TRUTH}", "appendix"), (f"\\begin{{table*}}{TRUTH}\\end{{table*}}", "table")]
)
def test_where_the_error_lay(marked, region):
    case = case_of(reply(ELSEWHERE), subject=item(paper=PAPER.replace(TRUTH, marked)))
    assert case.labels[-1].label == f"error_in:{region}"


GOOD = case_of(reply(*[TRUTH] * 10), verdicts(*["same"] * 10))
FAULTY = {
    "usable_keys": replace(item(), key=item().key | {"truths": [" "]}),
    "truths_in_paper": item(["Nothing like this stands anywhere in that document."]),
    "paper_read_whole": case_of(reply(TRUTH), seems_cut=True),
    "steps_finished": case_of(reply(TRUTH), unfinished_steps=["rank"]),
    "candidates_per_paper": case_of(reply(TRUTH, ELSEWHERE)),
    "excerpts_in_paper": case_of(reply("A sentence which the reader made up out of thin air.")),
    "judge_agreement": case_of(reply(TRUTH), verdicts("different")),
}


@pytest.mark.parametrize("rule", BENCHMARK.rules, ids=lambda rule: rule.name)
def test_each_check_passes_on_good_data_and_fails_on_its_fault(rule):
    subjects = [GOOD.item if rule.stage == "items" else GOOD, FAULTY[rule.name]]
    statuses = [check_content([(rule, rule.measure([each]))])[rule.name].status for each in subjects]
    assert statuses == ["passed", "failed"]
