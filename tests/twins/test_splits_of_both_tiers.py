from collections import Counter
from functools import cache
from random import Random

import pytest

from flawline.mechanics.families import TIER_2
from flawline.mechanics.gates import draw_pair, draw_problem
from flawline.twins import Twins, generating
from flawline.twins.problems import tier_of
from flawline.twins.sketches import sketch


@pytest.fixture
def quick_tier_2(monkeypatch):
    """Tier 2's gates take most of a split's time, and have their own tests. Here each family is drawn once."""
    for draw in (draw_problem, draw_pair):
        monkeypatch.setattr(generating, draw.__name__, lambda family, _, draw=draw: drawn_once(draw, family))


@cache
def drawn_once(draw, family):
    return draw(family, Random(2))


def test_the_make_up_of_eval(quick_tier_2):
    items = Twins().builtin("eval").items
    assert Counter((tier_of(item), item.kind) for item in items) == {
        (1, "solve"): 52,
        (1, "valid_twin"): 20,
        (1, "flawed_twin"): 20,
        (1, "clean_solution"): 21,
        (1, "flawed_solution"): 21,
        (2, "solve"): 25,
        (2, "valid_twin"): 30,
        (2, "flawed_twin"): 30,
    }
    for kind in ("solve", "flawed_twin"):
        assert len({item.key["family"] for item in items if item.kind == kind}) == 18
    assert len({item.id for item in items}) == len(items)
    for rule in Twins().rules:
        assert rule.stage != "items" or set(rule.measure(items).values()) == {1}, rule.name


def test_any_size_is_met_exactly_and_a_seed_gives_the_same_items(quick_tier_2):
    assert [len(Twins().generate(5, size).items) for size in range(1, 14)] == list(range(1, 14))
    first, again, other = ([i for i in Twins().generate(seed, 20).items if tier_of(i) == 1] for seed in (5, 5, 6))
    assert first == again
    assert not {item.inputs["statement"] for item in first} & {item.inputs["statement"] for item in other}


@pytest.mark.parametrize("family", TIER_2, ids=lambda family: family.name)
def test_a_sketch_shows_the_datum_of_its_own_twin(family):
    twins = drawn_once(draw_pair, family).twins
    for own, other in ((twins.valid, twins.flawed), (twins.flawed, twins.valid)):
        svg = sketch(family.name, tuple(own)).svg
        (orange,) = [text for text in svg.split("<text")[1:] if "#d55e00" in text.partition(">")[0]]
        written = orange.partition(">")[2].partition("<")[0]
        assert f"{getattr(own, twins.changed):g}" in written and f" {getattr(other, twins.changed):g} " not in written
