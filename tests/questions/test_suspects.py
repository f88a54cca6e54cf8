"""The ranking of suspect keys, on votes whose right reading is plain."""

import pytest

from flawline.questions._items import Question, make_items
from flawline.questions.analyses._structure import key_positions
from flawline.questions.analyses._suspects import Vote, rank_suspects

PETS = ("cat", "dog", "eel", "fox")


def items_keyed(keys):
    return make_items([Question("", str(n), f"Pet {n}?", (key,), PETS) for n, key in enumerate(keys)])


def suspects(keys, **answers):
    """Each model's answers are a letter an item, or - for none. A list holds several rounds."""
    votes = {model: {} for model in answers}
    for model, rounds in answers.items():
        for letters in [rounds] if isinstance(rounds, str) else rounds:
            for n, letter in enumerate(letters):
                if letter != "-":
                    votes[model].setdefault(str(n), []).append(Vote(letter == keys[n], letter))
    return {each.item_id: each for each in rank_suspects(items_keyed(keys), votes)}


def test_agreement_against_the_key_comes_before_mere_difficulty():
    found = suspects("AAAA", a="ABBA", b="ACBA", c="ADBC")
    assert [(name, each.suggested_answer) for name, each in found.items()] == [("2", "B"), ("1", None), ("3", None)]
    assert found["2"].reason == "3 of 3 models went against the key, A (cat). 3 answered B (dog)."


def test_two_able_models_outweigh_three_guessers():
    guesses = {name: "AB" + letters * 2 for name, letters in {"x": "BCDA", "y": "CDAB", "z": "DABC"}.items()}
    found = suspects("A" * 10, a="BA" + "A" * 8, b="BA" + "A" * 8, **guesses)
    assert next(iter(found)) == "0" and found["0"].suggested_answer == "B"
    assert found["1"].suggested_answer is None


def test_one_models_word_accuses_no_key_however_often_it_is_repeated():
    assert suspects("AAAA", a=["BBBB"] * 5) == {}
    assert list(suspects("AAA", a="BBB", b="BA-")) == ["0"]


def test_faults_on_the_sets_face_need_no_model():
    asked = [
        ("Which?", "A", PETS),
        ("which? ", "D", PETS[::-1]),
        ("Other?", "A", PETS),
        ("Other?", "B", PETS),
        ("Which?", "A", ("cat", "cat", "eel")),
        ("Genes?", "A", ("Aa", "AA", "aa")),
        ("Sum?", "1,000", ()),
        ("Sum?", "1000", ()),
    ]
    items = make_items([Question("", str(n), text, (key,), choices) for n, (text, key, choices) in enumerate(asked)])
    assert [(each.item_id, *each.kinds) for each in rank_suspects(items, {})] == [
        ("2", "conflicting_keys"),
        ("3", "conflicting_keys"),
        ("4", "equal_choices"),
        *((name, "duplicate") for name in "0167"),
    ]


def test_a_lopsided_key_position():
    assert not key_positions(items_keyed("ABCD" * 10)).is_lopsided
    # Chi-squared is (15² + 3 · 5²) / 10 = 30 on 3 degrees of freedom.
    lopsided = key_positions(items_keyed("C" * 25 + "ABD" * 5))
    assert lopsided.is_lopsided and lopsided.p == pytest.approx(1.38e-6, rel=0.01)
