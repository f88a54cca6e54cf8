"""F08: a symmetric three-bar truss is loaded past first yield, and unloaded."""

import math
from random import Random

import numpy as np
from scipy.optimize import linprog

from flawline.mechanics.family import Inputs, OutOfScope, Solution
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, positive
from flawline.mechanics.worked.steps import RATIO, Least, Require, Slip, Step


class Truss(Inputs, frozen=True):
    height_mm: float = positive("L")
    side_angle_deg: float = positive("theta", lt=90)
    middle_area_mm2: float = positive("Am")
    side_area_mm2: float = positive("As")
    middle_yield_stress_mpa: float = positive("Ym")
    side_yield_stress_mpa: float = positive("Ys")
    youngs_modulus_mpa: float = positive("E")
    load_kn: float = positive("P")


class ThreeBarTruss(WorkedFamily[Truss]):
    name = "F08"
    title = "Elastic-plastic three-bar truss"
    inputs = Truss
    defect_type = "physically_impossible"
    flaw_words = ("collapse", "mechanism", "capacity", "limit load")
    text = (
        "Three pin-ended bars hang from a rigid, level ceiling and meet at one joint. The middle bar is vertical, of "
        "length L = {L} mm. One side bar lies on each side of it, in one plane, at theta = {theta} degrees to the "
        "vertical.\n"
        "The middle bar has area Am = {Am} mm^2 and yield stress Ym = {Ym} MPa. Each side bar has area As = {As} mm^2 "
        "and yield stress Ys = {Ys} MPa. E = {E} MPa for all three.\n"
        "The bars start free of stress and are elastic-perfectly plastic, with no hardening and no buckling. "
        "Displacements are small, and the joint moves vertically.\n"
        "A downward load on the joint is raised slowly to P = {P} kN, held there in equilibrium, and removed."
    )
    lines = (
        Step(
            "c",
            "the cosine of the angle",
            "cos(pi*theta/180)",
            slips=(
                Slip("sine_for_cosine", "formula", "sin(pi*theta/180)"),
                Slip("degrees_as_radians", "unit", "abs(cos(theta))"),
            ),
        ),
        Step("km", "the stiffness of the middle bar", "E*Am/L/1000", "kN/mm"),
        Step(
            "ks",
            "the vertical stiffness of the two side bars",
            "2*E*As*c^3/L/1000",
            "kN/mm",
            slips=(Slip("side_bars_as_short_as_middle", "shortcut", "2*E*As*c^2/L/1000"),),
        ),
        Step("Nm", "the yield force of the middle bar", "Ym*Am/1000", "kN"),
        Step(
            "Vs",
            "the vertical load that the two side bars carry at yield",
            "2*Ys*As*c/1000",
            "kN",
            slips=(Slip("forces_not_resolved", "formula", "2*Ys*As/1000"),),
        ),
        Step("Pc", "the plastic collapse load", "Nm + Vs", "kN", "collapse_load_kn"),
        Step(RATIO, "the load over the collapse load", "P/Pc"),
        Least("first_to_yield", "which yields first", {"middle_bar": "Nm/km", "side_bars": "Vs/ks"}),
        Step("Py", "the load at first yield", "(km + ks)*min(Nm/km, Vs/ks)", "kN", "first_yield_load_kn"),
        Step(
            "u",
            "the downward displacement of the joint at full load",
            "max(P/(km + ks), (P - Nm)/ks, (P - Vs)/km)",
            "mm",
            "displacement_mm",
            (Slip("stay_elastic", "shortcut", "P/(km + ks)"),),
        ),
        Step("N", "the force in the middle bar at full load", "min(km*u, Nm)", "kN"),
        Step(
            "Nr",
            "the force in the middle bar after unloading (tension positive)",
            "N - P*km/(km + ks)",
            "kN",
            "residual_middle_force_kn",
            (Slip("unloading_reversed", "sign", "P*km/(km + ks) - N"),),
        ),
        Require("min(Nm, Vs) - abs(Nr)", "a bar yields again as the load is removed"),
    )
    premise = Premise(
        "load_kn",
        "ratio*Pc",
        "All three bars yield and the truss collapses at {Pc} kN, so it cannot hold {P} kN.",
        valid=(0.8, 0.94),
        flawed=(1.11, 1.2),
        margin=1.1,
    )
    other_readings = (OtherReading("area of both side bars", "Each side bar", {"side_area_mm2": 0.5}),)

    def draw_data(self, random: Random) -> Truss:
        middle, side = random.choice(
            ((235, 355), (275, 275), (355, 355), (275, 460), (690, 235), (890, 275), (890, 235))
        )
        return Truss(
            height_mm=100 * random.randint(8, 30),
            side_angle_deg=random.randint(25, 55),
            middle_area_mm2=10 * random.randint(15, 70),
            side_area_mm2=10 * random.randint(25, 90),
            middle_yield_stress_mpa=middle,
            side_yield_stress_mpa=side,
            youngs_modulus_mpa=205_000,
            load_kn=1,
        )

    def draw(self, random: Random) -> Truss:
        truss = super().draw(random)
        if truss.load_kn < 1.04 * self.working(truss).values["Py"]:
            raise OutOfScope("the load is too near first yield to leave a residual force")
        return truss

    def method_b(self, given: Truss) -> Solution:
        """A linear program gives the collapse load, and the tangent stiffness, from yield to yield, the path."""
        offset = given.height_mm * math.tan(math.radians(given.side_angle_deg))
        bars = np.array([[offset, given.height_mm], [0, given.height_mm], [-offset, given.height_mm]])
        lengths = np.linalg.norm(bars, axis=1)
        directions = bars / lengths[:, None]
        areas = np.array([given.side_area_mm2, given.middle_area_mm2, given.side_area_mm2]) / 1e3
        capacities = areas * [given.side_yield_stress_mpa, given.middle_yield_stress_mpa, given.side_yield_stress_mpa]
        program = linprog(
            -directions[:, 1], A_eq=[directions[:, 0]], b_eq=[0], bounds=[(-most, most) for most in capacities]
        )
        if not program.success:
            raise OutOfScope("the linear program failed")
        ratio = given.load_kn / -program.fun
        if ratio > 1:
            return self.conclude(ratio)

        def rates(is_elastic: np.ndarray) -> tuple[float, np.ndarray]:
            springs = is_elastic * given.youngs_modulus_mpa * areas / lengths
            movement = np.linalg.lstsq(directions.T * springs @ directions, [0, 1], rcond=1e-12)[0]
            return movement[1], springs * (directions @ movement)

        elastic = rates(np.ones(3))[1]
        load, displacement, forces = 0.0, 0.0, np.zeros(3)
        while load < given.load_kn * (1 - 1e-12):
            is_elastic = forces < capacities * (1 - 1e-9)
            movement, growth = rates(is_elastic)
            step = min(given.load_kn - load, *((capacities - forces)[is_elastic] / growth[is_elastic]))
            load, displacement, forces = load + step, displacement + step * movement, forces + step * growth
        answers = {
            "collapse_load_kn": -program.fun,
            "first_to_yield": "middle_bar" if np.argmin(capacities / elastic) == 1 else "side_bars",
            "first_yield_load_kn": (capacities / elastic).min(),
            "displacement_mm": displacement,
            "residual_middle_force_kn": (forces - load * elastic)[1],
        }
        return self.conclude(ratio, answers)
