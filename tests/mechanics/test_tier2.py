import json
import math
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from flawline.mechanics import ImpossibleProblem, OutOfScope, gates, opensees, solve
from flawline.mechanics.families import FAMILIES
from flawline.mechanics.family import Misreading, Solution
from flawline.twins.opensees_check import check_keys
from flawline.twins.problems import Flaw, Key, Problem, make_item

KEYS = json.loads(Path(__file__).with_name("keys.json").read_text())
TIER_2 = ("T02", "T04", "T08", "T11", "T12")
each_key = pytest.mark.parametrize("key", KEYS, ids=[f"{key['family']}-{n}" for n, key in enumerate(KEYS)])


def close_to(answers):
    return {
        name: value if isinstance(value, str) else pytest.approx(value, rel=1e-4) for name, value in answers.items()
    }


def first_key(family):
    return next(key for key in KEYS if key["family"] == family)


def flawed_params(key):
    return key["params"] | key["flawed_twin"]["change"]


@each_key
def test_solve_matches_the_key_and_refuses_its_flawed_twin(key):
    assert solve(key["family"], key["params"]) == close_to(key["answers"])
    with pytest.raises(ImpossibleProblem) as refusal:
        solve(key["family"], flawed_params(key))
    for name, value in key["flawed_twin"]["certificate"].items():
        assert refusal.value.certificate[name] == pytest.approx(value, rel=1e-4)


@each_key
def test_the_second_method_does_too(key):
    family = FAMILIES[key["family"]]
    assert family.method_b(family.inputs(**key["params"])).answers == close_to(key["answers"])
    assert family.method_b(family.inputs(**flawed_params(key))).answers is None


def test_equal_spans_with_central_loads_give_the_textbook_factors():
    spans = {"span1_m": 4, "span2_m": 4, "load1_position_m": 2, "load2_position_m": 2, "load1_kn": 50, "load2_kn": 50}
    sections = {"inertia1_mm4": 1e8, "inertia2_mm4": 1e8, "plastic_modulus1_mm3": 1e6, "plastic_modulus2_mm3": 1e6}
    rest = {"yield_stress_mpa": 200, "settlement_mm": 0, "peak_load_factor": 5.5}
    answers = solve("T02", first_key("T02")["params"] | spans | sections | rest)
    factors = [answers[f"{name}_factor"] for name in ("first_hinge", "collapse", "shakedown")]
    assert factors == pytest.approx([16 / 3, 6, 96 / 19])


def test_one_load_on_a_long_beam_touches_over_pi_by_beta():
    params = first_key("T04")["params"] | {"length_m": 30, "load1_position_m": 15, "load2_position_m": 15}
    beta = (71e3 * 0.48 / (4 * 210e6 * 452e-6)) ** 0.25
    assert solve("T04", params)["contact_length_m"] == pytest.approx(math.pi / beta)


def test_loads_that_lift_the_middle_are_out_of_scope_and_not_impossible():
    with pytest.raises(OutOfScope):
        solve("T04", first_key("T04")["params"] | {"length_m": 30, "load1_position_m": 4, "load2_position_m": 26})


def test_a_true_gauge_reading_is_accepted():
    key = first_key("T04")
    params = key["params"] | {"gauge_end": "left", "gauge_reading_mm": -4.35}
    assert solve("T04", params) == close_to(key["answers"])


@pytest.mark.parametrize(
    ("ratio", "mode"), [(1.17, "symmetric_snap"), (1.84, "symmetric_snap"), (1.87, "asymmetric_bifurcation")]
)
def test_the_strip_changes_mode_at_the_known_rise(ratio, mode):
    assert solve("T08", first_key("T08")["params"] | {"thickness_mm": 1, "rise_mm": ratio})["instability_mode"] == mode


@pytest.mark.parametrize(("family", "change"), [("T99", {}), ("T08", {"rise_mm": -1}), ("T08", {"rise": 1})])
def test_bad_arguments_are_not_taken_for_an_impossible_problem(family, change):
    with pytest.raises(ValueError) as error:
        solve(family, first_key("T08")["params"] | change)
    assert not isinstance(error.value, ImpossibleProblem)


@pytest.mark.parametrize("name", TIER_2)
def test_twins_differ_in_one_word_and_ask_nothing_that_they_reveal(name):
    family = FAMILIES[name]
    pair = gates.draw_pair(family, Random(3))
    valid, flawed = (family.statement(twin).split() for twin in (pair.twins.valid, pair.twins.flawed))
    assert sum(a != b for a, b in zip(valid, flawed, strict=True)) == 1
    assert "max_end_uplift_mm" not in pair.valid.answers


def _off_by(factor):
    def method(self, given):
        answers = self.method_a(given).answers
        return Solution(answers and answers | {"plastic_radius_mm": answers["plastic_radius_mm"] * factor})

    return method


def _steep(self, given):
    solution = FAMILIES["T11"].method_a(given)
    return replace(solution, answers=solution.answers | {"plastic_radius_mm": (given.rim_radius_mm / 190) ** 80})


@pytest.mark.parametrize(
    ("gate", "faults"),
    [
        ("agreement", {"method_b": _off_by(1.0001)}),
        ("shortcut error", {"shortcuts": lambda self, given: {"none": _off_by(1.05)(self, given).answers}}),
        ("sensitivity", {"method_a": _steep}),
        (
            "alternative reading",
            {"misreadings": lambda self, given: {"": Misreading(given.but(blade_stress_mpa=0.0), "?")}},
        ),
        (
            "decision margin",
            {"method_a": lambda self, given: replace(FAMILIES["T11"].method_a(given), decision_margin=0.04)},
        ),
    ],
)
def test_each_gate_rejects_what_it_guards_against(gate, faults):
    sound = FAMILIES["T11"]
    given = sound.inputs(**first_key("T11")["params"])
    assert gates.accept(sound, given).answers
    with pytest.raises(gates.Rejected, match=gate):
        gates.accept(type("Faulty", (type(sound),), faults)(), given)


def test_a_flaw_needs_its_margin_and_both_methods():
    family, key = FAMILIES["T11"], first_key("T11")
    with pytest.raises(gates.Rejected, match="flaw margin"):
        gates.certify(family, family.inputs(**key["params"] | {"overspeed_rpm": 20300}))  # 1% over burst
    unconvinced = type("Faulty", (type(family),), {"method_b": lambda self, given: Solution({})})()
    with pytest.raises(gates.Rejected, match="agreement"):
        gates.certify(unconvinced, family.inputs(**flawed_params(key)))


def _item(name, key, params=None, **fields):
    stored = Key(family=key["family"], params=params or key["params"], **fields)
    return make_item(name, Problem(statement=name, quantities=()), stored)


def test_opensees_confirms_independent_keys_and_flaws():
    keys = [key for key in KEYS if key["family"] in opensees.FAMILIES][::2]
    items = [_item(f"v{n}", key, answers=key["answers"]) for n, key in enumerate(keys)]
    items += [_item(f"f{n}", key, flawed_params(key), flaw=Flaw(description="")) for n, key in enumerate(keys[::3])]
    finding = check_keys(items)
    assert (finding.status, "agrees on 12 items" in finding.message) == ("passed", True)


def test_opensees_disputes_a_wrong_key_and_a_solvable_flaw():
    beam, bed = first_key("T02"), first_key("T04")
    wrong = _item("wrong", beam, answers=beam["answers"] | {"collapse_factor": 1.55})
    finding = check_keys([wrong, _item("solvable", bed, flaw=Flaw(description=""))])
    assert finding.status == "failed"
    assert "wrong (collapse_factor" in finding.message and "solvable (it solves" in finding.message


def test_opensees_that_cannot_load_reads_not_checked(monkeypatch, tmp_path):
    (tmp_path / "openseespy.py").write_text("raise ImportError('no such library')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    finding = check_keys([_item("a", KEYS[0], answers=KEYS[0]["answers"])])
    assert (finding.status, "no such library" in finding.message) == ("not_checked", True)
