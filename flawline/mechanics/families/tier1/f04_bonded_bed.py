"""F04: a finite, free-free beam on a bed that pushes and pulls, under an off-centre load. Method A is Hetényi's."""

from random import Random

import numpy as np

from flawline.mechanics.family import Inputs, Solution
from flawline.mechanics.hermite import assemble, bending_matrix, integral_vector, square_matrix
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, between, positive
from flawline.mechanics.worked.steps import RATIO, Require, Slip, Step

_ELEMENTS = 24


class BondedBeam(Inputs, frozen=True):
    length_m: float = positive("L")
    load_position_m: float = positive("a")
    load_kn: float = positive("P")
    rigidity_knm2: float = positive("EI")
    bed_stiffness_kn_per_m2: float = positive("k")
    mean_settlement_mm: float = positive("wm")


class BondedBed(WorkedFamily[BondedBeam]):
    name = "F04"
    title = "Beam on a bonded bed"
    inputs = BondedBeam
    defect_type = "contradictory_data"
    flaw_words = ("mean deflection", "mean settlement", "average", "survey", "equilibrium")
    text = (
        "A weightless Euler–Bernoulli beam of length L = {L} m, with EI = {EI} kN·m^2, is free at both ends and "
        "bonded to a Winkler bed, which both pushes and pulls. The bed's reaction per metre of beam is k = {k} kN/m^2 "
        "times the deflection.\n"
        "The only load is a downward force P = {P} kN, at a = {a} m from the left end. Deflections are small, and "
        "positive downward.\n"
        "A survey, accurate to 2%, finds that the deflection averaged over the whole length is {wm} mm."
    )
    lines = (
        Require("L - a", "the load must lie inside the beam"),
        Step("w0", "the mean deflection, by equilibrium", "1000*P/(k*L)", "mm"),
        Step(RATIO, "the survey's error over its accuracy", "abs(wm/w0 - 1)/0.02"),
        Step(
            "b",
            "the characteristic wavenumber",
            "(k/(4*EI))^0.25",
            "1/m",
            slips=(Slip("factor_four_left_out", "formula", "(k/EI)^0.25"),),
        ),
        Step("u", "the scaled distance from the load to the left end", "b*a"),
        Step(
            "v",
            "the scaled distance from the load to the right end",
            "b*(L - a)",
            slips=(Slip("whole_length", "formula", "b*L"),),
        ),
        Step(
            "D",
            "the denominator of Hetényi's solution",
            "sinh(b*L)^2 - sin(b*L)^2",
            slips=(Slip("terms_added", "sign", "sinh(b*L)^2 + sin(b*L)^2"),),
        ),
        Step("C1", "its first constant", "(sinh(b*L)*cos(u)*cosh(v) - sin(b*L)*cosh(u)*cos(v))/D"),
        Step(
            "C2",
            "its second constant",
            "(sinh(b*L)*(sin(u)*cosh(v) - cos(u)*sinh(v)) + sin(b*L)*(sinh(u)*cos(v) - cosh(u)*sin(v)))/D",
        ),
        Step(
            "wL",
            "the deflection of the left end",
            "2000*P*b*C1/k",
            "mm",
            "left_deflection_mm",
            (Slip("rigid_beam", "shortcut", "1000*P*(4 - 6*a/L)/(k*L)"),),
        ),
        Step(
            "wP",
            "the deflection under the load",
            "1000*P*b/k*(2*cosh(u)*cos(u)*C1 + (cosh(u)*sin(u) + sinh(u)*cos(u))*C2)",
            "mm",
            "load_deflection_mm",
            (Slip("infinite_beam_deflection", "shortcut", "1000*P*b/(2*k)"),),
        ),
        Step(
            "M",
            "the moment under the load (sagging positive)",
            "P/(2*b)*(2*sinh(u)*sin(u)*C1 + (cosh(u)*sin(u) - sinh(u)*cos(u))*C2)",
            "kN·m",
            "load_moment_knm",
            (Slip("infinite_beam_moment", "shortcut", "P/(4*b)"),),
        ),
    )
    premise = Premise(
        "mean_settlement_mm",
        "w0*(1 + 0.02*ratio)",
        "Vertical equilibrium fixes the mean deflection at P/(kL) = {w0} mm, so a survey accurate to 2% cannot find "
        "{wm} mm.",
        valid=(-0.3, 0.3),
        flawed=(10.5, 15),
        margin=10,
    )
    other_readings = (
        OtherReading("modulus of a bed 0.5 m wide", "per metre of beam", {"bed_stiffness_kn_per_m2": 0.5}),
    )

    def draw_data(self, random: Random) -> BondedBeam:
        length, bed = between(random, 3, 8, 2), 1000 * random.randint(12, 45)
        wavenumber = random.uniform(2.2, 4.2) / length
        return BondedBeam(
            length_m=length,
            load_position_m=round(length * random.uniform(0.12, 0.36), 1),
            load_kn=10 * random.randint(12, 55),
            rigidity_knm2=round(bed / (4 * wavenumber**4), -1),
            bed_stiffness_kn_per_m2=bed,
            mean_settlement_mm=1,
        )

    def method_b(self, given: BondedBeam) -> Solution:
        """Hermite elements with a consistent bed matrix, and a node under the load."""
        parts = (given.load_position_m, given.length_m - given.load_position_m)
        sizes = [part / _ELEMENTS for part in parts for _ in range(_ELEMENTS)]
        elements = [
            given.rigidity_knm2 * bending_matrix(size) + given.bed_stiffness_kn_per_m2 * square_matrix(size)
            for size in sizes
        ]
        loaded, loads = 2 * _ELEMENTS, np.zeros(2 * len(sizes) + 2)
        loads[loaded] = given.load_kn
        movement = np.linalg.solve(assemble(elements), loads)
        mean = 1e3 * assemble([integral_vector(size) for size in sizes]) @ movement / given.length_m
        answers = {
            "left_deflection_mm": 1e3 * movement[0],
            "load_deflection_mm": 1e3 * movement[loaded],
            "load_moment_knm": (elements[_ELEMENTS] @ movement[loaded : loaded + 4])[1],
        }
        return self.conclude(abs(given.mean_settlement_mm - mean) / (0.02 * mean), answers)
