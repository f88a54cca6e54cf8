import math
import re
from dataclasses import replace
from random import Random

import pytest

from flawline.mechanics import ImpossibleProblem, OutOfScope, solve
from flawline.mechanics.families import FAMILIES, TIER_1
from flawline.mechanics.gates import Rejected, accept, certify, draw_pair, draw_problem
from flawline.mechanics.hardness import draw_pool, hardest, hardness
from flawline.mechanics.worked.critique import implant_error
from flawline.mechanics.worked.steps import Step

PI, ROOT2 = math.pi, math.sqrt(2)
each_family = pytest.mark.parametrize("family", TIER_1, ids=lambda family: family.name)

# Inputs by their symbols, and the closed form of a special case.
TEXTBOOK = {
    "F01 Euler's clamped column": (
        "L1=700 L2=1300 d1=20 d2=20 E=200000 alpha=12 Y=300 dT=10",
        {
            "buckling_load_kn": 4 * PI**2 * 200_000 * (PI * 20**4 / 64) / 2000**2 / 1e3,
            "axial_force_kn": 200_000 * 100 * PI * 12e-6 * 10 / 1e3,
            "yield_rise_k": 125,
            "governing": "buckling",
        },
    ),
    "F02 equal spans: 5wL/4, 3wL/8, wL²/8": (
        "L1=6 L2=6 EI=50000 h=400 w=10 alpha=12 dT=0 s=1e-9",
        {"reaction_b_kn": 75, "reaction_a_kn": 22.5, "moment_b_knm": -45},
    ),
    "F02 a gradient adds 1.5·EI·κ at B, and a settlement 3·EI·s/L²": (
        "L1=6 L2=6 EI=50000 h=400 w=10 alpha=12 dT=20 s=3",
        {"moment_b_knm": -45 + 1.5 * 50_000 * 6e-4 + 3 * 50_000 * 0.003 / 36},
    ),
    "F03 equal disks and springs: k/J and 3k/J": (
        f"J1=2 J2=2 J3=2 L1=500 L2=500 d1=50 d2=50 G={80_000 * 500e3 * 32 / (PI * 50**4)} z=2 fm=55",
        {
            "first_frequency_hz": 200 / (2 * PI),
            "second_frequency_hz": 200 * math.sqrt(3) / (2 * PI),
            "amplitude_ratio": -1,
        },
    ),
    "F04 a long beam: Pβ/2k and P/4β": (
        "L=16 a=8 P=100 EI=5000 k=20000 wm=0.3125",
        {"load_deflection_mm": 2.5, "load_moment_knm": 25},
    ),
    "F05 the distortion-energy Goodman formula for a rotating shaft": (
        "d=30 Ma=100 T=200 Kt=2 Kts=1.5 q=1 Su=700 Sy=500 Se=200 nd=2",
        {
            "fatigue_factor": PI * 30**3 / 16 / (2 * 2 * 100e3 / 200 + math.sqrt(3) * 1.5 * 200e3 / 700),
            "least_diameter_mm": (16 * 2 / PI * (2 * 2 * 100e3 / 200 + math.sqrt(3) * 1.5 * 200e3 / 700)) ** (1 / 3),
        },
    ),
    "F06 a short edge crack: 1.1215·σ·√(πa)": (
        "W=1e6 a=10 E=200000 alpha=10 Sy=500 Kc=60 dT=50",
        {"gross_stress_mpa": 100, "stress_intensity_mpa_sqrt_m": 1.1215 * 100 * math.sqrt(PI * 0.01)},
    ),
    "F07 b = 2a: first yield at 3Y/8, and a front at 1.5a": (
        f"a=50 b=100 Y=800 p={800 * (math.log(1.5) + 7 / 32)}",
        {"first_yield_pressure_mpa": 300, "plastic_radius_mm": 75, "outer_hoop_stress_mpa": 450},
    ),
    "F08 equal bars at 45°: (1 + 1/√2) and (1 + √2) times one bar's yield force": (
        "L=1000 theta=45 Am=400 As=400 Ym=250 Ys=250 E=200000 P=200",
        {
            "first_yield_load_kn": 100 * (1 + 1 / ROOT2),
            "collapse_load_kn": 100 * (1 + ROOT2),
            "first_to_yield": "middle_bar",
            "residual_middle_force_kn": 100 - 200 / (1 + 1 / ROOT2),
        },
    ),
    "F09 a sleeve three times as stiff as the bolt: C = 1/4": (
        "Ld=30 Lt=20 Ad=100 At=100 As=300 Eb=200000 Es=200000 ab=12 asl=12 Fi=30 dT=50 P=20",
        {"warm_preload_kn": 30, "separation_load_kn": 40, "bolt_force_kn": 35, "sleeve_force_kn": 15},
    ),
    "F10 uniaxial stress at 45°": (
        "e0=350 e45=1000 e90=350 e135=-300 err=5 E=200000 nu=0.3",
        {"major_stress_mpa": 200, "minor_stress_mpa": 0, "major_angle_deg": 45, "von_mises_stress_mpa": 200},
    ),
    "F11 the catenary y = 10·cosh(x/10), from x = −5 to 15": (
        f"S=20 h={10 * (math.cosh(1.5) - math.cosh(0.5))} w=7 L={10 * (math.sinh(1.5) + math.sinh(0.5))}",
        {
            "horizontal_tension_n": 70,
            "lowest_point_m": 5,
            "dip_m": 10 * (math.cosh(0.5) - 1),
            "greatest_tension_n": 70 * math.cosh(1.5),
        },
    ),
    "F12 at resonance: 1/2ζ and 90°": (
        f"m=100 k=40 c=400 F=80 f={20 / (2 * PI)} Xt=5",
        {"amplitude_mm": 10, "phase_lag_deg": 90},
    ),
    "F12 at √2 times the natural frequency, the whole force is transmitted": (
        f"m=100 k=40 c=400 F=80 f={20 * ROOT2 / (2 * PI)} Xt=5",
        {"transmitted_force_n": 80},
    ),
    "F13 e = B/3: half the base, and four times the mean pressure": (
        "B=3 W=2 G=100 N=500 H=50 h=2 ks=40 M=500",
        {"eccentricity_m": 1, "contact_length_m": 1.5, "greatest_pressure_kpa": 400},
    ),
}


def agrees(found, expected, relative):
    return all(
        found[name] == (value if isinstance(value, str) else pytest.approx(value, rel=relative, abs=1e-6))
        for name, value in expected.items()
    )


def params_of(family, written):
    values = dict(part.split("=") for part in written.split())
    return {name: float(values[symbol]) for name, symbol in family.symbols.items()}


@pytest.mark.parametrize("case", TEXTBOOK)
def test_both_methods_give_the_textbook_value(case):
    family, (written, expected) = FAMILIES[case[:3]], TEXTBOOK[case]
    params = params_of(family, written)
    for answers in (solve(family.name, params), family.method_b(family.inputs(**params)).answers):
        assert agrees(answers, expected, 0.01 if family.name == "F06" else 1e-4), answers


def test_every_family_has_a_textbook_case():
    assert {case[:3] for case in TEXTBOOK} == {family.name for family in TIER_1} and len(TIER_1) == 13


@each_family
def test_only_the_flawed_twin_is_certified_and_one_line_tells_them_apart(family):
    for seed in range(4):
        twins = draw_pair(family, Random(seed)).twins
        with pytest.raises(ImpossibleProblem):
            solve(family.name, dict(twins.flawed))
        first, second = (method(twins.flawed).certificate for method in (family.method_a, family.method_b))
        assert second == pytest.approx(first, rel=max(family.agreement, 1e-4))
        with pytest.raises(Rejected):
            certify(family, twins.valid)
        assert [name for name, value in twins.valid if value != getattr(twins.flawed, name)] == [twins.changed]
        lines = zip(*(family.statement(twin).splitlines() for twin in (twins.valid, twins.flawed)), strict=True)
        assert sum(a != b for a, b in lines) == 1


@each_family
def test_the_statement_gives_every_input_and_no_symbol_is_used_twice(family):
    symbols = [*family.symbols.values(), *(line.symbol for line in family.lines if isinstance(line, Step))]
    assert len(symbols) == len(set(symbols))
    assert set(re.findall(r"\{(\w+)\}", family.text)) == set(family.symbols.values())


@each_family
def test_method_b_catches_each_slip_that_is_written_into_method_a(family):
    given = draw_problem(family, Random(1)).given
    caught = 0
    for mistake in family.mistakes:
        broken = type(family)()
        broken.lines = tuple(
            replace(line, formula=mistake.slip.formula) if line is mistake.step else line for line in family.lines
        )
        with pytest.raises((Rejected, OutOfScope)) as refusal:
            accept(broken, given)
        caught += str(refusal.value) == "agreement"
    assert caught


def test_data_outside_a_model_are_not_called_impossible():
    with pytest.raises(OutOfScope, match="stays elastic"):
        solve("F07", params_of(FAMILIES["F07"], "a=50 b=100 Y=800 p=100"))


def test_the_hardest_tenth_of_the_pool_is_kept():
    family = FAMILIES["F05"]
    pool = sorted(map(hardness, draw_pool(family, Random(3), 30)))
    kept = hardest(family, Random(3), 3, lambda accepted: accepted)
    assert sorted(map(hardness, kept)) == pool[-3:] and pool[-3] > pool[15]


def test_hardness_is_the_sum_of_its_three_terms():
    accepted = draw_problem(FAMILIES["F05"], Random(0))
    assert hardness(replace(accepted, shortcut_errors=(0.2, 7), decision_margin=0.25, condition_number=10)) == 2.35


def wrong_steps(family, given, solution):
    """Redoes a printed solution with Python's own arithmetic. Returns the steps whose number does not follow."""
    known, wrong = vars(math) | {"ln": math.log} | family.data(given), []
    for number, line in enumerate(solution.splitlines(), 1):
        line = line.replace("·", "*").replace("π", "pi").replace("^", "**")
        if root := re.search(r"root of (.+) = 0 is (\w+) = (\S+?)\.?(?: |$)", line):
            known[root[2]] = value = float(root[3])
            below, above = (eval(root[1], known | {root[2]: value * factor}) for factor in (0.998, 1.002))
            wrong += [number] * (below * above > 0)
        elif step := re.search(r": (\w+) = (.+) = (\S+?)\.?(?: |$)", line):
            value = float(step[3])
            wrong += [number] * (eval(step[2], known) != pytest.approx(value, rel=5e-3, abs=0 if value else 0.05))
            known[step[1]] = value
        else:
            assert "the least of" in line
    return wrong


@each_family
def test_an_implanted_error_starts_at_its_step_and_is_carried_through(family):
    for seed in range(8):
        accepted = draw_problem(family, Random(seed))
        critique = implant_error(family, accepted, Random(seed))
        clean, flawed = critique.clean.splitlines(), critique.flawed.splitlines()
        differing = [n for n, (a, b) in enumerate(zip(clean, flawed, strict=True), 1) if a != b]
        assert differing[0] == critique.step
        assert wrong_steps(family, accepted.given, critique.clean) == []
        # A wrong formula is evaluated faithfully, so only a slip of arithmetic fails to follow.
        expected = [critique.step] if critique.slip.category == "arithmetic" else []
        assert wrong_steps(family, accepted.given, critique.flawed) == expected
        assert not agrees(critique.answers, accepted.answers, 0.09)
