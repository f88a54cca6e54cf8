"""Both methods of each Tier 3 family against a textbook's closed form, and the gates that make a key."""

import math
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from flawline.mechanics import ImpossibleProblem, OutOfScope, solve
from flawline.mechanics._hard import gates
from flawline.mechanics._hard.families import TIER_3
from flawline.mechanics._hard.family import Report
from flawline.mechanics._hard.pairs import draw_valid
from flawline.mechanics._hard.statements import statement
from flawline.mechanics.gates import Rejected


def alike(name, members, value):
    return {name.format(member): value for member in members}


def portal():
    """A sway mechanism less P-Δ, and the elastic stiffness 24EI/h³·(12ρ + 1)/(12ρ + 4), here with ρ = 1/4."""
    data = alike("{}_stiffness_mnm2", ("left", "beam", "right"), 20) | alike("strength_{}_knm", "abcde", 200)
    data |= {"height_m": 4, "span_m": 8, "load_position_m": 4, "column_load_kn": 100, "mass_t": 100}
    data |= {"beam_load1_kn": 0, "beam_load2_kn": 0, "sway1_mm": 200, "sway2_mm": -200, "sway3_mm": 300}
    stiffness = 24 * 20e3 / 4**3 * 4 / 7 - 200 / 4
    return data, {
        "jack_force2_kn": (4 * 200 - 200 * 0.2) / 4,
        "jack_force_kn": (4 * 200 - 200 * 0.3) / 4,
        "residual_sway_mm": 300 - 1e3 * 185 / stiffness,
        "frequency_hz": math.sqrt(stiffness / 100) / (2 * math.pi),
    }


def mast():
    """Five taut guys at equal angles have a stiffness of 5k/2 in every direction."""
    data = {f"direction{guy + 1}_deg": 72 * guy for guy in range(5)}
    data |= alike("stiffness{}_kn_per_mm", "12345", 4) | alike("strength{}_kn", "12345", 100)
    data |= alike("force{}_x_kn", "1234", 22) | alike("force{}_y_kn", "1234", -33)
    data |= {"mast_stiffness_kn_per_mm": 1, "take_up_mm": 10, "retightening_mm": 0, "mass_t": 11}
    frequency = math.sqrt(1e3) / (2 * math.pi)
    return data, {"final_x_mm": 2, "final_y_mm": -3, "retightened_tension_kn": 40, "frequency_hz": frequency}


def block():
    """Pushed at its base until every pad slips, it leaves H ∓ μW to a level strut."""
    data = alike("friction{}", "123", 0.3) | alike("{}_stiffness_kn_per_mm", ("normal", "shear", "strut"), 20)
    data |= {"position2_m": 1.5, "position3_m": 3, "weight_kn": 300, "weight_position_m": 1.4}
    data |= {"strut_height_m": 0, "strut_slope_deg": 0, "push_height_m": 0, "ballast_kn": 0, "ballast_position_m": 1}
    data |= {"push1_kn": 290, "push2_kn": -250, "push3_kn": 190}
    return data, {"slide2_mm": (290 - 90) / 20, "strut3_kn": -250 + 90, "slide4_mm": (190 - 90) / 20}


def girder():
    """Hangers with no stiffness keep their forces, and leave a cantilever: PL³/3EI, and wL²/2 less their moments."""
    data = alike("stiffness{}_kn_per_mm", "123", 1e-7) | alike("strength{}_kn", "123", 500)
    data |= alike("jacking{}_kn", "123", 100) | {"steel_weight_kn_per_m": 10, "slab_weight_kn_per_m": 20}
    data |= {"segment_m": 10, "steel_stiffness_mnm2": 1000, "composite_stiffness_mnm2": 2000, "lift_mm": 0}
    data |= {"gap_mm": 1e5, "bearing_stiffness_kn_per_mm": 40, "load1_kn": 60, "load2_kn": 90}
    return data, {
        "deflection5_mm": 60 * 20**3 / (3 * 2000),
        "deflection8_mm": 90 * 10**3 / (3 * 2000),
        "clamp_moment6_knm": 30 * 30**2 / 2 - 100 * (10 + 20 + 30),
    }


def hung_beam():
    """Four like bars take 250 kN each: 2 mm to yield, 5 mm more at a tenth of the stiffness, and 2.5 mm back."""
    data = alike("stiffness{}_kn_per_mm", "1234", 100) | alike("strength{}_kn", "1234", 200)
    data |= {f"position{bar}_m": bar - 1 for bar in (2, 3, 4)} | alike("heating{}_k", "123", 0)
    data |= {"hardening_percent": 10, "expansion_mm_per_k": 0.02, "load_kn": 1000, "load_position_m": 1.5}
    return data, {"tension2_kn": 250, "ratcheted_drop_mm": 7, "final_drop_mm": 4.5}


def sled():
    """Coulomb's oscillator: ½mv² = ½kA² + FA gives A = 18 mm, and each half cycle takes 2F/k = 5 mm from it."""
    data = {"mass_kg": 1656, "friction_kn": 10, "spring_stiffness_kn_per_mm": 4, "spring_strength_kn": 500}
    data |= {"buffer_gap_mm": 90, "buffer_stiffness_kn_per_mm": 10, "buffer_strength_kn": 100}
    data |= {"stop_position_mm": -90, "stop_stiffness_kn_per_mm": 10, "force1_kn": 0, "force2_kn": 0}
    data |= {"end1_ms": 10, "start2_ms": 20, "end2_ms": 30, "blow_m_per_s": 1}
    return data, {"rest2_mm": -2}  # It turns at 18, −13, 8 and −3 mm, and stops 0.5 mm beyond −F/k.


def building():
    """With no roof it is one oscillator, which a cycle of A·sin Ωt leaves at AΩ(sin ωt − sin ω(t − T))/ω(ω² − Ω²)."""
    data = {"base_mass_t": 250, "roof_mass_t": 1e-3, "storey_stiffness_kn_per_mm": 1e-4, "storey_strength_kn": 1e6}
    data |= {"rubber_stiffness_kn_per_mm": 3, "lead_stiffness_kn_per_mm": 1, "lead_strength_kn": 1e6}
    data |= {"damper_kn_s2_per_m2": 0, "gap_mm": 1e5, "wall_stiffness_kn_per_mm": 50}
    data |= {"period1_s": 1, "pulse1_m_per_s2": 3, "period2_s": 1, "pulse2_m_per_s2": 0}
    own, forced = 4, 2 * math.pi
    scale = 1e3 * 3 * forced / (own * (own**2 - forced**2))
    times = {"base1_mm": 2, "final_base_mm": 3.5}
    return data, {name: scale * (math.sin(own * t) - math.sin(own * (t - 1))) for name, t in times.items()}


def dropped_load():
    """It falls 1 m onto the tag line alone, which yields at 0.5 m: W(1 + 0.5 + p) = ½F·0.5 + Fp."""
    data = {"mass_t": 2, "length1_m": 100, "stiffness1_kn_per_m": 300, "strength1_kn": 100, "drag_kn_s_per_m": 0}
    data |= {"anchor_x_m": 1, "anchor_y_m": 2, "length2_m": 4, "stiffness2_kn_per_m": 100, "strength2_kn": 50}
    data |= {"start_x_m": 1, "start_y_m": 5, "duration_s": 0.5, "push_kn": 0}
    return data, {"final_stretch_mm": 1e3 * (1.5 * 19.62 - 12.5) / (50 - 19.62), "final_x_m": 1}


def leg():
    """With no strut the foot lands alone, on soil that yields at 10 mm: ½mv² + W(0.01 + p) = ½F·0.01 + Fp."""
    data = {"body_mass_t": 4, "foot_mass_t": 0.5, "gas_force_kn": 1e-6, "gas_length_mm": 1e6, "speed_m_per_s": 3}
    data |= {"orifice_kn_s2_per_m2": 0, "soil_stiffness_kn_per_mm": 2, "soil_strength_kn": 20}
    data |= {"duration_s": 0.2, "ram_kn": 0}
    return data, {"crush1_mm": 1e3 * (2.25 + 0.04905 - 0.1) / (20 - 4.905)}


def arch():
    """Upright bars make one spring, which a half sine leaves swinging by (P/k)·2β·cos(π/2β)/(β² − 1), here β = 2."""
    data = {"span_m": 0.002, "crown_x_m": 0.001, "rise_m": 1, "mass_t": 2, "strength1_kn": 1e6, "drag_kn_s_per_m": 0}
    data |= alike("stiffness{}_kn_per_mm", "12", 0.4)
    data |= {"duration1_s": math.pi / 40, "blast1_kn": -200, "duration2_s": 0.1, "blast2_kn": 0}
    swing = 1e3 * 200 / 800 * 4 * math.cos(math.pi / 4) / 3
    return data, {"least1_mm": 1000 - swing, "greatest_mm": 1000 + swing}


CLOSED_FORMS = {
    "H01": portal,
    "H02": mast,
    "H03": block,
    "H04": girder,
    "H05": hung_beam,
    "H06": sled,
    "H07": building,
    "H08": dropped_load,
    "H09": leg,
    "H10": arch,
}


@pytest.mark.parametrize("method", ["method_a", "method_b"])
@pytest.mark.parametrize("name", TIER_3)
def test_each_method_meets_a_closed_form(name, method):
    data, expected = CLOSED_FORMS[name]()
    response = getattr(TIER_3[name], method)(data)
    assert {quantity: response[quantity] for quantity in expected} == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("family", TIER_3.values(), ids=list(TIER_3))
def test_a_stand_in_takes_the_place_of_its_datum_in_one_line(family):
    readings = {each.name: getattr(each, "states", [1.0])[0] for each in family.readings}
    whole = Report(family.draw(Random(1)), readings)
    for omitted in family.stand_ins:
        lacking = replace(whole, omitted=omitted)
        lines = zip(statement(family, whole).splitlines(), statement(family, lacking).splitlines(), strict=True)
        assert sum(first != second for first, second in lines) == 1, omitted
        assert omitted not in lacking.params


def test_solve_holds_each_reading_that_is_given_to_its_accuracy():
    data = mast()[0]
    assert solve("H02", data | {"displacement3_y_mm": -3.4, "guy4": "tight"})["final_x_mm"] == pytest.approx(2)
    with pytest.raises(ImpossibleProblem, match="imply -3 mm"):
        solve("H02", data | {"displacement3_y_mm": -3.6})
    with pytest.raises(ImpossibleProblem, match="imply “tight”"):
        solve("H02", data | {"guy4": "slack"})


@pytest.mark.parametrize(
    ("name", "data", "error", "words"),
    [
        ("H01", portal()[0] | {"load_position_m": 9}, ValueError, "inside span_m"),
        ("H01", portal()[0] | {"column_load_kn": 5000}, OutOfScope, "cannot stand"),
        ("H02", mast()[0] | {"mass_t": -1}, ValueError, "mass_t"),
        ("H02", mast()[0] | {"guy4": "loose"}, ValueError, "guy4"),
        ("H04", girder()[0] | {"jacking1_kn": 600}, OutOfScope, "beyond its yield force"),
        ("H06", sled()[0] | {"end1_ms": 25}, ValueError, "in that order"),
    ],
)
def test_solve_refuses_what_its_model_does_not_cover(name, data, error, words):
    with pytest.raises(error, match=words):
        solve(name, data)


@cache
def valid_mast():
    return draw_valid(TIER_3["H02"], Random(1)).problem


@pytest.mark.parametrize(("name", "factor"), [("final_x_mm", 1.001), ("frequency_hz", 1.001), ("guy4", -1)])
def test_method_b_must_agree_on_answers_gauges_and_states(name, factor):
    problem = valid_mast()
    with pytest.raises(Rejected, match="agreement"):
        gates.confirm(TIER_3["H02"], problem.data, problem.response | {name: factor * problem.response[name]})


def test_a_problem_of_one_regime_or_with_a_small_answer_is_rejected():
    with pytest.raises(Rejected, match="small answer"):
        gates.screen(TIER_3["H02"], mast()[0])
    with pytest.raises(Rejected, match="shortcut error"):
        gates.screen(replace(TIER_3["H02"], least_answers={}), mast()[0])


@pytest.mark.parametrize(
    ("gate", "change"),
    [
        ("sensitivity", lambda data: {"final_x_mm": data["mass_t"] ** 25}),
        ("decision margin", lambda data: {"guy4": 0.5}),
    ],
)
def test_an_ill_conditioned_answer_or_a_doubtful_state_is_rejected(gate, change):
    problem = valid_mast()
    family = replace(TIER_3["H02"], method_a=lambda data: problem.response | change(data))
    with pytest.raises(Rejected, match=gate):
        gates.sensitivity(family, replace(problem, response=family.predict(problem.data)))
