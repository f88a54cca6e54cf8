"""F01: a clamped, stepped column is heated until it buckles or yields."""

import math
from random import Random

import numpy as np
from scipy.linalg import eigh

from flawline.mechanics.family import Inputs, Solution
from flawline.mechanics.hermite import assemble, bending_matrix, slope_matrix
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, positive
from flawline.mechanics.worked.steps import RATIO, Least, Slip, Step

_ELEMENTS = 30


class Column(Inputs, frozen=True):
    length1_mm: float = positive("L1")
    length2_mm: float = positive("L2")
    diameter1_mm: float = positive("d1")
    diameter2_mm: float = positive("d2")
    youngs_modulus_mpa: float = positive("E")
    expansion_um_per_m_k: float = positive("alpha")
    yield_stress_mpa: float = positive("Y")
    temperature_rise_k: float = positive("dT")


class HeatedColumn(WorkedFamily[Column]):
    name = "F01"
    title = "Heated stepped column"
    inputs = Column
    defect_type = "false_premise"
    flaw_words = ("buckl", "yield", "critical", "unstable")
    text = (
        "A straight, solid round column has two coaxial segments: one of length L1 = {L1} mm and diameter d1 = {d1} "
        "mm, and one of length L2 = {L2} mm and diameter d2 = {d2} mm. Both ends are clamped in walls that neither "
        "move nor rotate.\n"
        "E = {E} MPa, the expansion coefficient is alpha = {alpha} µm/(m·K) and the yield stress is Y = {Y} MPa. None "
        "depends on temperature. The column starts free of stress and has no imperfection. Use Euler–Bernoulli theory, "
        "and neglect weight and the stress concentration at the step.\n"
        "The column is heated uniformly by dT = {dT} K, and remains straight, stable and elastic."
    )
    lines = (
        Step(
            "A1",
            "the area of segment 1",
            "pi*d1^2/4",
            "mm^2",
            slips=(Slip("diameter_as_radius", "formula", "pi*d1^2"),),
        ),
        Step("A2", "the area of segment 2", "pi*d2^2/4", "mm^2"),
        Step(
            "I1",
            "the second moment of segment 1",
            "pi*d1^4/64",
            "mm^4",
            slips=(Slip("polar_moment", "formula", "pi*d1^4/32"),),
        ),
        Step("L", "the whole length", "L1 + L2", "mm"),
        Step(
            "n",
            "the compressive force per kelvin",
            "1e-9*alpha*E*L/(L1/A1 + L2/A2)",
            "kN/K",
            slips=(Slip("mean_area", "shortcut", "1e-9*alpha*E*(A1*L1 + A2*L2)/L"),),
        ),
        Step("N", "the compressive force at the stated rise", "n*dT", "kN", "axial_force_kn"),
        Step(
            "r",
            "the ratio of the segments' buckling wavenumbers, k2/k1",
            "(d1/d2)^2",
            slips=(Slip("wrong_power", "formula", "d1/d2"),),
        ),
        Step("a", "segment 1's share of the length", "L1/L"),
        Step("b", "segment 2's share of the length, times r", "r*L2/L"),
        Step(
            "x",
            "the value of k1·L at buckling, from the determinant of the clamped column",
            "2 - 2*cos(a*x)*cos(b*x) + (r + 1/r)*sin(a*x)*sin(b*x) - x*(sin(a*x)*cos(b*x) + r*cos(a*x)*sin(b*x))",
            between=("6.2*min(1, 1/r)", "6.4*max(1, 1/r)"),
        ),
        Step(
            "Pb",
            "the elastic buckling load",
            "x^2*E*I1/L^2/1000",
            "kN",
            "buckling_load_kn",
            (Slip("thinner_section_throughout", "shortcut", "4*pi^2*E*I1*min(1, 1/r^2)/L^2/1000"),),
        ),
        Step("dTb", "the rise at which it would buckle if it could not yield", "Pb/n", "K", "buckling_rise_k"),
        Step(
            "dTy",
            "the rise at which it would first yield if it could not buckle",
            "Y*min(A1, A2)/(1000*n)",
            "K",
            "yield_rise_k",
            (Slip("uniform_thermal_stress", "shortcut", "1e6*Y/(E*alpha)"),),
        ),
        Least("governing", "which comes first as heating goes on", {"buckling": "dTb", "first_yield": "dTy"}),
        Step(RATIO, "the stated rise over the governing one", "dT/min(dTb, dTy)"),
    )
    premise = Premise(
        "temperature_rise_k",
        "ratio*min(dTb, dTy)",
        "The column buckles at a rise of {dTb} K or yields at {dTy} K, whichever is less, so it cannot be straight, "
        "stable and elastic at {dT} K.",
    )
    other_readings = (OtherReading("radii", "diameter d1", {"diameter1_mm": 2, "diameter2_mm": 2}),)

    def draw_data(self, random: Random) -> Column:
        thick = random.randint(24, 60)
        diameters = [thick, round(thick * random.uniform(0.6, 0.85))]
        random.shuffle(diameters)
        length = thick * random.uniform(32, 62)
        modulus, expansion = random.choice(((200_000, 12), (193_000, 17), (70_000, 23)))
        share = random.uniform(0.35, 0.65)
        return Column(
            length1_mm=round(length * share, -1),
            length2_mm=round(length * (1 - share), -1),
            diameter1_mm=diameters[0],
            diameter2_mm=diameters[1],
            youngs_modulus_mpa=modulus,
            expansion_um_per_m_k=expansion,
            yield_stress_mpa=round(modulus * random.uniform(1.2e-3, 2.6e-3), -1),
            temperature_rise_k=1,
        )

    def method_b(self, given: Column) -> Solution:
        """Bar elements give the thermal force, and the eigenproblem of Hermite elements the buckling load."""
        lengths, radii = (
            np.array([given.length1_mm, given.length2_mm]),
            np.array([given.diameter1_mm, given.diameter2_mm]) / 2,
        )
        modulus, areas = given.youngs_modulus_mpa, math.pi * radii**2
        blocked, springs = modulus * areas * given.expansion_um_per_m_k * 1e-6, modulus * areas / lengths
        step_movement = (blocked[0] - blocked[1]) / springs.sum()
        force = blocked[0] - springs[0] * step_movement
        sizes, rigidities = lengths / lengths.sum() / _ELEMENTS, modulus * areas * radii**2 / 4
        bending = assemble(
            [
                rigidity * bending_matrix(size)
                for size, rigidity in zip(sizes, rigidities, strict=True)
                for _ in range(_ELEMENTS)
            ]
        )
        geometric = assemble([slope_matrix(size) for size in sizes for _ in range(_ELEMENTS)])
        load = 1 / eigh(geometric[2:-2, 2:-2], bending[2:-2, 2:-2], eigvals_only=True)[-1] / lengths.sum() ** 2
        buckling, yielding = load / force, given.yield_stress_mpa / (force / areas).max()
        answers = {
            "axial_force_kn": force * given.temperature_rise_k / 1e3,
            "buckling_load_kn": load / 1e3,
            "buckling_rise_k": buckling,
            "yield_rise_k": yielding,
            "governing": "buckling" if buckling < yielding else "first_yield",
        }
        return self.conclude(given.temperature_rise_k / min(buckling, yielding), answers)
