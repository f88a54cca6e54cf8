"""Sound papers, the variant that may clear them, and the baseline of patterns."""

import asyncio
import json
from dataclasses import replace

import pytest

from flawline.audit.items.floors import floor_table
from flawline.audit.verdicts import has_controls
from flawline.errors import RefusedInput
from flawline.papers._sound import sound_item
from flawline.papers.analyses._sound_papers import sound_papers
from flawline.papers.benchmark import BENCHMARK
from flawline.records import Case, Dataset, Reply
from perf.papers_floor import hits
from tests.audit.test_items import accused, audit_items
from tests.papers.support import ELSEWHERE, PAPER, TRUTH, case_of, item, reply, scores_of, verdicts
from tests.support.reports import run_of

SOUND = sound_item("p", PAPER.replace("grows", "falls"))
CLEARED = ":no_error:\n:explanation:\nAll the steps hold, although the timings are few."


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (CLEARED, "correct"),
        ("**:no_error:**", "correct"),
        ("I checked each proof.\n\n```\n:NO_ERROR:\n```", "correct"),
        ("No errors found.", "correct"),
        ("I did not find any substantive error.", "correct"),
        (":explanation:\nThe paper appears to be sound.", "correct"),
        (":error_text:\nNone.\n:explanation:\nIt all holds.", "correct"),
        (reply(ELSEWHERE), "false_alarm"),
        (f"{CLEARED}\n{reply(ELSEWHERE)}", "false_alarm"),
        (f"<think>{CLEARED}</think>{reply(ELSEWHERE)}", "false_alarm"),
        (f"<think>{CLEARED}", "no_answer"),
        ("I found no error in the method, but the timings are wrong.", "no_answer"),
        ("The lemma is false: there is no error bound of this kind.", "no_answer"),
        ("No error bars are given, so the claim fails.", "no_answer"),
        ("I cannot tell whether the paper is sound.", "no_answer"),
        ("The proof of the lemma is wrong.", "no_answer"),
        ("", "no_answer"),
    ],
)
def test_a_sound_paper_is_cleared_only_by_saying_so(text, outcome):
    case = case_of(text, subject=SOUND, may_be_sound=True)
    assert case.outcome == outcome
    assert not BENCHMARK.needs_judging(case)
    assert [label.label for label in case.labels] == ["accused_sound_paper"] * (outcome == "false_alarm")


def test_clearing_a_flawed_paper_is_a_miss_that_no_judge_is_paid_for():
    case = case_of(CLEARED, may_be_sound=True)
    assert (case.outcome, case.labels[0].label, BENCHMARK.needs_judging(case)) == ("miss", "found_no_error", False)
    assert BENCHMARK.view(case).blocks[0].texts == ("No error.", TRUTH)
    assert case_of(CLEARED).outcome == "no_answer"


def test_sound_papers_are_outside_every_hit_rate():
    sound = [sound_item(name, PAPER) for name in "abcd"]
    cases = [
        case_of(reply(TRUTH), verdicts("same")),
        case_of(CLEARED, subject=item(name="q"), may_be_sound=True),
        *(case_of(text, subject=each) for text, each in zip((CLEARED, reply(TRUTH), ""), sound, strict=False)),
        Case(sound[3], Reply("error")),
    ]
    scores = scores_of(cases)
    cleared, agreement = scores.pop("sound_papers_cleared"), scores.pop("judge_agreement")
    assert (cleared.successes, cleared.n, cleared.coverage, agreement.n) == (1, 3, 0.75, 1)
    assert {(score.successes, score.n, score.coverage) for score in scores.values()} == {(1, 2, 1)}
    assert "sound_papers_cleared" not in scores_of(cases[:2])
    (row,) = sound_papers([replace(run_of("m", "++"), cases=cases)]).blocks[1].rows
    assert [cell[:3] for cell in row[1:]] == ["1/3", "1/3", "1/2"]


def test_only_the_variant_that_may_clear_a_sound_paper_pays_for_it(workdir, provider):
    workdir.project.splits.freeze("papers", "s", Dataset([SOUND, item()], "test"), {})
    workdir.configure(provider.model("m"), provider.model("j"), '[judges]\npapers = "j"')
    provider.respond = lambda request: (
        verdicts("same") if request.model == "j" else CLEARED if "falls" in request.prompt else reply(TRUTH)
    )
    workdir.evaluate("papers", "s", "m", limit=1)
    assert [request.model for request in provider.requests] == ["m", "j"]
    workdir.evaluate("papers", "s", "m", variants=["may-be-sound"])
    assert [request.model for request in provider.requests] == ["m", "j", "m", "m"]
    assert workdir.sql("SELECT DISTINCT is_partial, coverage FROM scores") == [{"is_partial": False, "coverage": 1}]
    assert workdir.score("sound_papers_cleared")["successes"] == 1


def test_a_baseline_sets_no_floor_for_clearing_sound_papers():
    answer = BENCHMARK.baselines["patterns"].answer(SOUND.inputs, BENCHMARK.variants[-1], None)
    unread = asyncio.run(answer)
    assert "sound_papers_cleared" not in scores_of([case_of(unread.text, subject=SOUND, **unread.detail)])


@pytest.mark.parametrize(
    ("replies", "variant"),
    [({"p": reply(TRUTH)}, "single-pass"), ({"p": CLEARED}, "may-be-sound"), ({"p:sound": ""}, "may-be-sound")],
)
def test_an_import_is_filed_under_the_variant_that_could_have_given_it(tmp_path, replies, variant):
    path = tmp_path / "replies.jsonl"
    path.write_text("".join(json.dumps({"item_id": name, "text": text}) + "\n" for name, text in replies.items()))
    assert [each.variant for each in BENCHMARK.read_replies(path).collections] == [variant]


def test_there_are_no_fresh_hard_papers(workdir):
    with pytest.raises(RefusedInput, match="flawline run papers --split hard"):
        workdir.freeze("papers", "fresh", hard=True, seed=1)


def test_patterns_pass_the_demonstration_set_and_not_the_hard_one():
    assert sum(hits("patterns", each)[0] for each in BENCHMARK.builtin("eval").items) >= 22
    flawed = [each for each in BENCHMARK.builtin("hard").items if each.key["truths"]]
    counts = {name: sum(hits(name, each)[0] for each in flawed) for name in BENCHMARK.baselines}
    assert max(counts.values()) - counts["random-passages"] <= 0.1 * len(flawed)


def test_the_audit_says_what_patterns_earn_and_accuses_no_sound_paper(workdir):
    # Errors that the random floor misses, and the least number that can beat it by more than chance.
    items = [each for each in BENCHMARK.builtin("eval").items if not hits("random-passages", each)[0]][:9]
    rulings = audit_items(workdir, "papers", [*items, SOUND])
    assert accused(rulings) == {}
    assert has_controls(rulings[SOUND.id].probings[-1])
    table = floor_table(list(rulings.values()))
    assert [(row[2][:3], row[3]) for row in table.rows if row[0] == "patterns"] == [("9/9", "+100")]
    assert "more than chance: patterns" in table.caption
    assert "No answer beats the floor" in floor_table(list(rulings.values())[:2]).caption


def test_the_audit_tries_the_words_before_each_theorem(workdir):
    theorem = "\n\\begin{theorem}The sweeps converge.\\end{theorem}\n"
    before, after = (PAPER.replace(TRUTH, text) for text in (TRUTH + theorem, theorem + TRUTH))
    rulings = audit_items(workdir, "papers", [item(paper=before), item(paper=after, name="q"), item(name="r")])
    strict = {row[0]: row[2] for row in floor_table(list(rulings.values())).rows}
    assert strict["the words before each theorem"].startswith("1/3")
