"""F05: fatigue against first-cycle yield of a notched shaft, and the diameter that a redesign needs."""

import math
from random import Random

import numpy as np
from scipy.optimize import brentq

from flawline.mechanics.family import Inputs, Solution
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, between, positive
from flawline.mechanics.worked.steps import RATIO, Least, Slip, Step


class Shaft(Inputs, frozen=True):
    diameter_mm: float = positive("d")
    moment_amplitude_nm: float = positive("Ma")
    steady_torque_nm: float = positive("T")
    bending_concentration: float = positive("Kt")
    torsion_concentration: float = positive("Kts")
    notch_sensitivity: float = positive("q", le=1)
    ultimate_strength_mpa: float = positive("Su")
    yield_strength_mpa: float = positive("Sy")
    endurance_limit_mpa: float = positive("Se")
    design_factor: float = positive("nd")


class NotchedShaft(WorkedFamily[Shaft]):
    name = "F05"
    title = "Notched shaft"
    inputs = Shaft
    defect_type = "physically_impossible"
    flaw_words = ("endurance", "ultimate", "fatigue limit")
    text = (
        "A solid round shaft has diameter d = {d} mm at a notch. There it carries a fully reversed bending moment of "
        "amplitude Ma = {Ma} N·m and a steady torque T = {T} N·m.\n"
        "The elastic stress concentration factors are Kt = {Kt} in bending and Kts = {Kts} in torsion, and the notch "
        "sensitivity is q = {q} for both.\n"
        "The steel's ultimate strength is Su = {Su} MPa and its yield strength is Sy = {Sy} MPa.\n"
        "Its fully corrected endurance limit, without the notch, is Se = {Se} MPa.\n"
        "Apply the fatigue notch factors to the alternating and the mean stress, and form a von Mises stress of each. "
        "Use the modified Goodman line for fatigue and the Langer line (alternating plus mean) for first-cycle yield, "
        "with both loads rising in proportion. A redesign changes only the diameter, and needs a factor of nd = {nd} "
        "against both."
    )
    lines = (
        Step(RATIO, "the endurance limit over the ultimate strength", "Se/Su"),
        Step(
            "Kf",
            "the fatigue notch factor in bending",
            "1 + q*(Kt - 1)",
            slips=(Slip("ignore_notch", "shortcut", "1"), Slip("sensitivity_times_factor", "formula", "q*Kt")),
        ),
        Step("Kfs", "the fatigue notch factor in torsion", "1 + q*(Kts - 1)"),
        Step(
            "sa",
            "the alternating von Mises stress",
            "Kf*32000*Ma/(pi*d^3)",
            "MPa",
            "alternating_stress_mpa",
            (Slip("polar_section_modulus", "formula", "Kf*16000*Ma/(pi*d^3)"),),
        ),
        Step(
            "sm",
            "the mean von Mises stress",
            "sqrt(3)*Kfs*16000*T/(pi*d^3)",
            "MPa",
            slips=(Slip("shear_as_normal_stress", "shortcut", "Kfs*16000*T/(pi*d^3)"),),
        ),
        Step(
            "nf",
            "the factor of safety against fatigue",
            "1/(sa/Se + sm/Su)",
            "",
            "fatigue_factor",
            (Slip("soderberg_line", "formula", "1/(sa/Se + sm/Sy)"),),
        ),
        Step(
            "ny",
            "the factor of safety against first-cycle yield",
            "Sy/(sa + sm)",
            "",
            "yield_factor",
            (Slip("mean_subtracted", "sign", "Sy/abs(sa - sm)"),),
        ),
        Least("governing", "which governs", {"fatigue": "nf", "first_cycle_yield": "ny"}),
        Step(
            "dmin",
            "the least diameter of the redesign",
            "d*(nd/min(nf, ny))^(1/3)",
            "mm",
            "least_diameter_mm",
            (Slip("square_root", "formula", "d*(nd/min(nf, ny))^(1/2)"),),
        ),
    )
    premise = Premise(
        "endurance_limit_mpa",
        "ratio*Su",
        "An endurance limit of {Se} MPa is above the ultimate strength of {Su} MPa: a stress that breaks the steel at "
        "once cannot be endured for ever.",
        valid=(0.28, 0.46),
    )
    other_readings = (OtherReading("range of the moment", "of amplitude", {"moment_amplitude_nm": 0.5}),)

    def draw_data(self, random: Random) -> Shaft:
        diameter, ultimate = random.randint(25, 60), 10 * random.randint(55, 105)
        capacity = ultimate * diameter**3 / 1e4
        return Shaft(
            diameter_mm=diameter,
            moment_amplitude_nm=between(random, 0.03 * capacity, 0.11 * capacity),
            steady_torque_nm=between(random, 0.08 * capacity, 0.3 * capacity),
            bending_concentration=between(random, 1.6, 2.6, 2),
            torsion_concentration=between(random, 1.3, 2.0, 2),
            notch_sensitivity=between(random, 0.7, 0.92, 2),
            ultimate_strength_mpa=ultimate,
            yield_strength_mpa=round(ultimate * random.uniform(0.55, 0.85), -1),
            endurance_limit_mpa=1,
            design_factor=random.choice((2, 2.5, 3)),
        )

    def method_b(self, given: Shaft) -> Solution:
        """Principal stresses, a search for where the load line crosses each limit, and one for the diameter."""

        def load_point(diameter: float) -> np.ndarray:
            radius, sensitivity = diameter / 2, given.notch_sensitivity
            bending, torsion = (
                sensitivity * peak + (1 - sensitivity)
                for peak in (given.bending_concentration, given.torsion_concentration)
            )
            normal = bending * 1e3 * given.moment_amplitude_nm * radius / (math.pi * radius**4 / 4)
            shear = torsion * 1e3 * given.steady_torque_nm * radius / (math.pi * radius**4 / 2)
            first, second = np.linalg.eigvalsh(np.array([[[0, shear], [shear, 0]], [[normal, 0], [0, 0]]])).T
            return np.sqrt((first**2 + second**2 + (first - second) ** 2) / 2)

        def crossing(point: np.ndarray, mean_limit: float, alternating_limit: float) -> float:
            def excess(factor: float) -> float:
                return float(factor * point[1] - np.interp(factor * point[0], [0, mean_limit], [alternating_limit, 0]))

            return float(brentq(excess, 0, 2 * alternating_limit / point[1]))

        def factors(point: np.ndarray) -> tuple[float, float]:
            strength = given.yield_strength_mpa
            return crossing(point, given.ultimate_strength_mpa, given.endurance_limit_mpa), crossing(
                point, strength, strength
            )

        point = load_point(given.diameter_mm)
        fatigue, yielding = factors(point)
        diameter = brentq(
            lambda trial: min(factors(load_point(trial))) - given.design_factor,
            given.diameter_mm / 20,
            given.diameter_mm * 20,
        )
        answers = {
            "alternating_stress_mpa": point[1],
            "fatigue_factor": fatigue,
            "yield_factor": yielding,
            "governing": "fatigue" if fatigue < yielding else "first_cycle_yield",
            "least_diameter_mm": diameter,
        }
        # A fully reversed stress at the ultimate strength breaks at once, so its fatigue factor cannot exceed 1.
        return self.conclude(factors(np.array([0, given.ultimate_strength_mpa]))[0], answers)
