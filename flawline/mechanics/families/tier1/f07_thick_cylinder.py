"""F07: a thick cylinder is pressurised past first yield, and released."""

from random import Random

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

from flawline.mechanics.family import Inputs, Solution
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, positive
from flawline.mechanics.worked.steps import RATIO, Require, Slip, Step


class Cylinder(Inputs, frozen=True):
    bore_radius_mm: float = positive("a")
    outer_radius_mm: float = positive("b")
    yield_stress_mpa: float = positive("Y")
    pressure_mpa: float = positive("p")


class ThickCylinder(WorkedFamily[Cylinder]):
    name = "F07"
    title = "Pressurised thick cylinder"
    inputs = Cylinder
    defect_type = "physically_impossible"
    flaw_words = ("fully plastic", "burst", "collapse", "limit pressure")
    text = (
        "A long cylinder with closed ends has a bore radius of a = {a} mm and an outer radius of b = {b} mm. It "
        "starts free of stress.\n"
        "The material is elastic-perfectly plastic, with no hardening, and obeys Tresca's criterion with a yield "
        "stress of Y = {Y} MPa. The axial stress is the intermediate principal stress. Strains are small, and tension "
        "is positive.\n"
        "The internal pressure is raised slowly to p = {p} MPa, held there in equilibrium, and released."
    )
    lines = (
        Require("b - a", "the bore must be smaller than the outside"),
        Step(RATIO, "the pressure over the fully plastic one", "p/(Y*ln(b/a))"),
        Step(
            "py",
            "the pressure at first yield",
            "Y*(1 - a^2/b^2)/2",
            "MPa",
            "first_yield_pressure_mpa",
            (Slip("thin_wall", "shortcut", "Y*(b - a)/a"), Slip("von_mises", "formula", "Y*(1 - a^2/b^2)/sqrt(3)")),
        ),
        Require("p - py", "the cylinder stays elastic"),
        Require("2*py - p", "the bore yields again as the pressure is released"),
        Step(
            "c",
            "the outer radius of the plastic zone at full pressure",
            "Y*(ln(c/a) + (1 - c^2/b^2)/2) - p",
            "mm",
            "plastic_radius_mm",
            (Slip("elastic_ring_left_out", "formula", "Y*ln(c/a) - p"),),
            between=("a", "b"),
        ),
        Step(
            "so",
            "the hoop stress at the outer surface at full pressure",
            "Y*c^2/b^2",
            "MPa",
            "outer_hoop_stress_mpa",
            (Slip("stay_elastic", "shortcut", "2*p*a^2/(b^2 - a^2)"),),
        ),
        Step(
            "sb",
            "the hoop stress at the bore at full pressure",
            "Y - p",
            "MPa",
            slips=(Slip("hoop_stress_at_yield", "shortcut", "Y"), Slip("radial_stress_reversed", "sign", "Y + p")),
        ),
        Step(
            "se",
            "the fall in that stress as the pressure is released",
            "p*(b^2 + a^2)/(b^2 - a^2)",
            "MPa",
            slips=(Slip("outer_surface_formula", "formula", "2*p*a^2/(b^2 - a^2)"),),
        ),
        Step("sr", "the residual hoop stress at the bore", "sb - se", "MPa", "residual_bore_hoop_stress_mpa"),
    )
    premise = Premise(
        "pressure_mpa",
        "ratio*Y*ln(b/a)",
        "The pressure of {p} MPa is {ratio} times the Y·ln(b/a) at which the whole wall is plastic, so the cylinder "
        "cannot hold it.",
        valid=(0.74, 0.94),
        flawed=(1.11, 1.2),
        margin=1.1,
    )
    other_readings = (OtherReading("diameters", "bore radius", {"bore_radius_mm": 0.5, "outer_radius_mm": 0.5}),)

    def draw_data(self, random: Random) -> Cylinder:
        bore = random.randint(20, 90)
        return Cylinder(
            bore_radius_mm=bore,
            outer_radius_mm=round(bore * random.uniform(1.6, 2.2)),
            yield_stress_mpa=10 * random.randint(35, 110),
            pressure_mpa=1,
        )

    def method_b(self, given: Cylinder) -> Solution:
        """Integrates equilibrium and compatibility inward in (σr, σθ − σr), and shoots on the outer hoop stress."""
        bore, outer, strength = given.bore_radius_mm, given.outer_radius_mm, given.yield_stress_mpa

        def yields(radius: float, state: np.ndarray) -> float:
            return float(state[1] - 1)

        yields.terminal = True  # type: ignore[attr-defined]

        def integrate(
            start: float, state: list[float], is_elastic: bool, may_yield: bool = False
        ) -> tuple[float, float, float]:
            found = solve_ivp(
                lambda radius, stress: [stress[1] / radius, -2 * is_elastic * stress[1] / radius],
                (start, bore),
                state,
                "DOP853",
                events=yields if may_yield else None,
                rtol=1e-10,
                atol=1e-12,
            )
            return found.t[-1], found.y[0, -1], found.y[1, -1]

        def pressure_and_front(outer_hoop: float) -> tuple[float, float]:
            front, radial, difference = integrate(outer, [0, outer_hoop], is_elastic=True, may_yield=True)
            return -strength * (
                integrate(front, [radial, difference], is_elastic=False)[1] if front > bore else radial
            ), front

        ratio = given.pressure_mpa / (-strength * integrate(outer, [0, 1], is_elastic=False)[1])
        if ratio > 1:
            return self.conclude(ratio)
        _, radial, difference = integrate(outer, [0, 1], is_elastic=True)
        outer_hoop = brentq(lambda trial: pressure_and_front(trial)[0] - given.pressure_mpa, 1e-3, 1 - 1e-9, xtol=1e-10)
        answers = {
            "first_yield_pressure_mpa": -strength * radial / difference,
            "plastic_radius_mm": pressure_and_front(outer_hoop)[1],
            "outer_hoop_stress_mpa": strength * outer_hoop,
            # The radial stress returns to zero, so the hoop stress is what is left of the difference.
            "residual_bore_hoop_stress_mpa": strength + given.pressure_mpa * difference / radial,
        }
        return self.conclude(ratio, answers)
