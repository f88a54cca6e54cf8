"""No text stops the grader, the reader of its judge, or what is made of their results."""

import json
from dataclasses import asdict
from random import Random

from hypothesis import example, given, settings
from hypothesis import strategies as st

from flawline.papers import similarity
from flawline.papers.benchmark import BENCHMARK
from flawline.papers.grading import graded_excerpts
from tests.papers.plain import plain_similarity
from tests.papers.support import ELSEWHERE, TRUTH, case_of, item, reply, scores_of, verdicts

SUBJECT = item(originals=[TRUTH.replace("grows", "falls")], witnesses=[ELSEWHERE])
PIECES = [
    *(":error_text:", "\n:error_text:\n", "\n:explanation:", "\n:no_error:\n", "**", "```", "\n\n", "---", '"', "“"),
    *("<think>", "</think>", "$", "\\", "\\\\", "&", "\\begin{", "}", ". ", "\0", "\ud835", "İ", "\u2028", "\r"),
    *(TRUTH, ELSEWHERE, '{"verdicts": [', '{"excerpt": 1, "verdict": "same", "reason": ', "]}", verdicts("same")),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=8), max_size=14).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | TEXTS | st.just("same"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["excerpt", "verdict"]), inner),
    max_leaves=4,
)
ENTRIES = st.fixed_dictionaries({"excerpt": st.just(1) | VALUES, "verdict": st.just("same") | VALUES, "reason": VALUES})
JUDGED = TEXTS | st.builds(lambda value: json.dumps({"verdicts": value}), VALUES | st.lists(ENTRIES, max_size=2))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(TEXTS | TEXTS.map(reply), JUDGED)
@example(reply("\ud835 x"), verdicts("same").replace("So.", "\\ud835"))
@example(reply(TRUTH), '{"verdicts": [{excerpt: 0x' + "f" * 4000 + "}]}")
def test_any_reply_and_any_verdict_give_a_case_that_can_be_stored_and_shown(text, judged):
    case = case_of(text, judged, SUBJECT)
    assert case.outcome in ("hit", "miss", "no_answer")
    assert scores_of([case])["strict_similarity_at_10"].n == 1
    assert BENCHMARK.view(case).statement
    stored = [asdict(each) for each in (case.grade, *case.judgements, *case.labels)]
    assert json.dumps(stored, ensure_ascii=False, allow_nan=False).encode()


def test_an_endless_excerpt_keeps_its_exact_published_similarity_from_the_threshold_up():
    random, hits = Random(0), 0
    for _ in range(60):
        garbled = [word if random.random() < 0.7 else "x y" for word in TRUTH.split()]
        before, after = (random.choices(["x", "the", "x."], [9, 1, 2], k=550) for _ in range(2))
        excerpt = " ".join([*before, *garbled, *after])
        found, exact = graded_excerpts(case_of(reply(excerpt)))[0].similarity, similarity(excerpt, TRUTH)
        assert found == exact if exact >= 0.5 else found <= exact
        hits += exact >= 0.5
    assert 10 < hits < 50


def test_a_truth_far_into_one_long_sentence_has_the_similarity_of_the_plain_method():
    excerpt = f"{'x ' * 70}{TRUTH[:-1]}{' x' * 200}"
    assert similarity(excerpt, TRUTH) == plain_similarity(excerpt, TRUTH) > 0
