"""Splits from a family that a user wrote, and from chosen built-in families."""

import json
import math
import re
from pathlib import Path

import pytest

from flawline.errors import RefusedInput
from flawline.records import Case, Reply
from flawline.twins import Twins
from flawline.twins._own.family_split import draw_from_file

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "family.py"
BAR = """
import math
from flawline.mechanics import ImpossibleProblem
ANSWERS = {"stress": {"unit": "MPa"}}
def draw(random):
    return {"force": round(random.uniform(10, 390), 1), "area": round(random.uniform(1, 2), 2)}
def state(given):
    return f"A bar of {given['area']} mm^2 breaks at 200 MPa.\\nIt holds {given['force']} N."
def solve(given):
    if given["force"] / given["area"] > 200:
        raise ImpossibleProblem("It breaks.")
    return {"stress": given["force"] / given["area"]}
def make_impossible(given, random):
    return {"force": round(given["area"] * random.uniform(201, 260), 1)}
"""


@pytest.fixture
def draw(tmp_path, monkeypatch):
    monkeypatch.setattr("flawline.twins._own.family_split.MAX_DRAWS", 60)

    def drawn(more="", seed=1, size=4):
        (tmp_path / "bar.py").write_text(BAR + more)
        return draw_from_file(tmp_path / "bar.py", seed, size)

    return drawn


def numbers_in(item):
    return [float(number) for number in re.findall(r"(?<![\^\d])\d+\.?\d*", item.inputs["statement"])]


def test_the_examples_keys_follow_from_its_statements():
    dataset = draw_from_file(EXAMPLE, 1, 21)
    assert [item.kind for item in dataset.items] == ["valid_twin", "flawed_twin"] * 10 + ["solve"]
    for item in dataset.items:
        mass, slope, g, friction, push = numbers_in(item)
        # By the angle of friction, which the example's solver does not use.
        tilt, cone = math.radians(slope), math.atan(friction)
        acceleration = (push / mass * math.cos(tilt + cone) - g * math.sin(tilt + cone)) / math.cos(cone)
        if item.kind == "flawed_twin":
            assert acceleration < 0 and "too small" in item.key["flaw"]["description"]
        else:
            assert item.key["answers"]["acceleration"] == pytest.approx(acceleration, rel=1e-5)
    assert dataset.source.endswith("gates not applied: agreement, shortcut error, alternative readings")
    manual = (ROOT / "docs" / "own-family.md").read_text()
    assert "\n".join(dataset.notes) in manual


def test_a_seed_gives_one_split_and_a_larger_one_extends_it(draw):
    assert draw().items == draw(size=6).items[:4]
    assert not {item.inputs["statement"] for item in draw().items} & {i.inputs["statement"] for i in draw(seed=2).items}


def test_no_twin_is_within_the_margin_unless_that_gate_is_off(draw):
    def closest(dataset):
        return min(abs(force / area / limit - 1) for area, limit, force in map(numbers_in, dataset.items))

    without = draw("MARGIN = 0", size=100)
    assert closest(draw(size=100)) > 0.047 > closest(without)
    assert "Gate not applied: decision margin. MARGIN is 0." in without.notes


def test_a_family_with_every_function_meets_every_gate(draw):
    dataset = draw(
        "solve_again = solve\nshortcuts = lambda given: {'halved': {'stress': solve(given)['stress'] / 2}}\n"
        "misreadings = lambda given: {'mm^2': {'area': given['area'] * 100}}"
    )
    assert "not applied" not in dataset.source + " ".join(dataset.notes)
    item = dataset.items[0]
    reply = Reply("ok", json.dumps({"status": "solved", "answers": {"stress": item.key["answers"]["stress"] / 2}}))
    grade = Twins().grade(item, reply)
    assert [each.label for each in Twins().label(Case(item, reply, grade, outcome=grade.outcome))] == [
        "shortcut:halved"
    ]


def test_draws_on_which_the_methods_differ_are_left_out_and_told(draw):
    dataset = draw("solve_again = lambda g: {'stress': solve(g)['stress'] + (g['area'] > 1.5)}", size=20)
    assert max(numbers_in(item)[0] for item in dataset.items) <= 1.5
    assert any("one of them has a fault. For {'force'" in note for note in dataset.notes)


def test_a_tiny_answer_keeps_its_digits_and_exact_data_are_named(draw):
    dataset = draw("plain = solve\nsolve = lambda g: {'stress': plain(g)['stress'] * 1e-20}\nEXACT = ['area']")
    area, _, force = numbers_in(dataset.items[0])
    assert dataset.items[0].key["answers"]["stress"] / 1e-20 == pytest.approx(force / area, rel=1e-5)
    assert "The gates take these data as exact, and do not vary them: area." in dataset.notes


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("solve_again = lambda g: {'stress': 1.01 * solve(g)['stress']}", "at agreement: solve and solve_again differ"),
        ("solve_again = lambda g: {'stress': g['force'] / g['area']}", "solve gives impossible and solve_again"),
        ("make_impossible = lambda g, r: {'force': 1.5}", "at certificate: solve does not raise"),
        ("make_impossible = lambda g, r: {'force': round(g['area'] * 202, 1)}", "decision margin (force, flawed twin)"),
        ("plain = solve\nsolve = lambda g: {'stress': plain(g)['stress'] ** 60}", "at sensitivity"),
        ("shortcuts = lambda g: {'same': solve(g)}", "at shortcut error"),
        ("misreadings = lambda g: {'unsaid': {'area': 2 * g['area']}}", "at alternative reading"),
        ("draw = lambda r: {'force': 50.0, 'area': 1.0}", "at distinct"),
        ("draw = lambda r: {'force': 500.0, 'area': 1.0}", "60 at valid"),
        ("def broken(:", "bar.py, line 15: this is not valid Python"),
        ("import nowhere", "bar.py, line 15: ModuleNotFoundError"),
        ("raise SystemExit(0)", "bar.py, line 15: SystemExit"),
        ("def solve(given):\n    return 1 / 0", "line 16: ZeroDivisionError: division by zero (in solve, given {"),
        ("del solve, state", "does not define state(given), solve(given)"),
        ("ANSWERS = ['stress']", "it needs ANSWERS"),
        ("ANSWERS = {'stress': {'units': 'Pa'}}", "Did you mean 'unit'?"),
        ("ANSWERS = {'strain': {}}", "line 9: solve gives no 'strain'"),
        ("ANSWERS = {'stress': {'choices': ['a', 'b']}}", "not one of 'a', 'b'"),
        ("solve = lambda g: None", "solve raises ImpossibleProblem"),
        ("solve = lambda g: {'stress': math.nan}", "gives stress = nan, not a finite number"),
        ("draw = lambda r: {'force': [1, 2]}", "A datum is one finite number"),
        ("EXACT = ['aera']", "Did you mean 'area'?"),
        ("state = lambda g: f\"{g['area']:.0f} {g['force']}\"", "state does not print area = 1."),
        ("make_impossible = lambda g, r: {'force': 900.0, 'area': 0.5}", "Twins differ in one datum"),
        ("make_impossible = lambda g, r: {'forse': 900.0}", "Did you mean 'force'?"),
        ("import random as chance\nplain = draw\ndraw = lambda r: plain(chance)", "one seed gave different problems"),
    ],
    ids=range(26),
)
def test_a_faulty_family_is_refused_with_its_cause(draw, more, message):
    with pytest.raises(RefusedInput) as refusal:
        draw(more)
    assert "bar.py" in str(refusal.value) and message in str(refusal.value)


def test_only_the_chosen_families_are_drawn():
    items = Twins().generate_families(["f13", "F08"], 3, 9, False).items
    assert len(items) == 9 and {item.key["family"] for item in items} == {"F08", "F13"}
    assert Twins().generate_families(["F08", "F13", "F08"], 3, 9, False).items == items
    for names, is_hard, message in (
        (["T99"], False, "no family 'T99'. Known: F01"),
        (["T04", "H01"], False, "T04 is not of Tier 3"),
        (["T04"], True, "T04 is not of Tier 3"),
    ):
        with pytest.raises(RefusedInput, match=message):
            Twins().generate_families(names, 3, 2, is_hard)


@pytest.mark.slow
def test_the_command_freezes_a_family_and_chosen_families(workdir):
    said = workdir.command("freeze", "twins", "--split", "crates", "--from", EXAMPLE, "--seed", 1, "--size", 5)
    assert "Gate not applied: agreement" in said.err and "5 items" in said.out
    workdir.command("freeze", "twins", "--split", "mast", "--family", "H02", "--size", 2)
    assert [item.key["family"] for item in workdir.project.splits.items("twins", "mast")] == ["H02", "H02"]
    assert "no families" in workdir.command("freeze", "analysis", "--split", "x", "--family", "T04", status=2).err
