import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flawline.papers import similarity
from flawline.papers.matching import Words, best_match, score_of
from tests.papers.plain import plain_similarity
from tests.support.projects import shared

TEXTS = st.lists(st.sampled_from(["a", "B", "b", "c.", "d", "e?", "f", "g!", "h", "i"]), max_size=24).map(" ".join)


def test_it_equals_the_values_of_the_original_code():
    pairs = [json.loads(line) for line in shared("papers/similarity.jsonl").read_bytes().splitlines()]
    assert len(pairs) == 407
    assert [similarity(pair["prediction"], pair["truth"]) for pair in pairs] == [pair["similarity"] for pair in pairs]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("", "a b", 0),
        (" \n", "", 0),
        ("We", "It holds. We show it.", 1),
        ("holds", "It holds today", 0.5),
        ("A  b\nC", "a b c", 1),
        ("a b,", "a b", 0.5),
        ("b c d e", "a b c d e", 0.8),
    ],
)
def test_values_worked_out_from_the_definition(a, b, expected):
    assert similarity(a, b) == similarity(b, a) == expected


@settings(max_examples=600)
@given(TEXTS, TEXTS, st.integers(1, 8))
def test_no_skipped_window_could_have_won(a, b, least):
    assert similarity(a, b) == plain_similarity(a, b)
    assert score_of(best_match(Words(a), Words(b), least=least)) == plain_similarity(a, b, least)


def test_a_vocabulary_of_many_thousand_words_stays_distinct():
    words = [f"w{n}" for n in range(3000)]
    assert similarity(" ".join(words), " ".join([*words[:1500], "x", *words[1501:]])) == 1 - 1 / 3000
