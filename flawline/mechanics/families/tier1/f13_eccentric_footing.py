"""F13: a rigid footing on ground that cannot pull, under a load outside its middle third."""

from random import Random

import numpy as np

from flawline.mechanics.family import Inputs, Solution
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, between, positive
from flawline.mechanics.worked.steps import RATIO, Require, Slip, Step

_SPRINGS = 20_000


class Footing(Inputs, frozen=True):
    length_m: float = positive("B")
    width_m: float = positive("W")
    own_weight_kn: float = positive("G")
    column_load_kn: float = positive("N")
    shear_kn: float = positive("H")
    shear_height_m: float = positive("h")
    subgrade_modulus_mn_per_m3: float = positive("ks")
    moment_knm: float = positive("M")


class EccentricFooting(WorkedFamily[Footing]):
    name = "F13"
    title = "Eccentrically loaded footing"
    inputs = Footing
    defect_type = "physically_impossible"
    flaw_words = ("overturn", "outside", "eccentric", "topple", "tipping", "tips")
    text = (
        "A rigid rectangular footing, B = {B} m long in the plane of loading and W = {W} m wide, rests on level "
        "Winkler ground. The pressure is ks = {ks} MN/m^3 times the settlement, without limit. The ground cannot "
        "pull, and nothing holds the footing down. It does not slide, and its rotation is small.\n"
        "Its own weight, G = {G} kN, and a downward column load, N = {N} kN, act through its centre. A horizontal "
        "force H = {H} kN acts h = {h} m above its base.\n"
        "The column also applies a moment M = {M} kN·m, in the same sense as the moment of H.\n"
        "The footing stands in equilibrium under these loads."
    )
    lines = (
        Step(
            "V", "the vertical load on the ground", "N + G", "kN", slips=(Slip("ignore_own_weight", "shortcut", "N"),)
        ),
        Step(
            "e",
            "the eccentricity of the resultant at the base",
            "(M + H*h)/V",
            "m",
            "eccentricity_m",
            (Slip("ignore_shear", "shortcut", "M/V"), Slip("moments_opposed", "sign", "(M - H*h)/V")),
        ),
        Step(RATIO, "the eccentricity over half the length", "2*e/B"),
        Step(
            "Lc",
            "the length of base in contact",
            "3*(B/2 - e)",
            "m",
            "contact_length_m",
            (Slip("uniform_pressure_block", "formula", "2*(B/2 - e)"),),
        ),
        Require("B - Lc", "the resultant lies in the middle third, so the whole base is in contact"),
        Step(
            "q",
            "the greatest pressure",
            "2*V/(W*Lc)",
            "kPa",
            "greatest_pressure_kpa",
            (
                Slip("ground_also_pulls", "shortcut", "V*(1 + 6*e/B)/(B*W)"),
                Slip("mean_pressure", "formula", "V/(W*Lc)"),
            ),
        ),
        Step(
            "t",
            "the footing's rotation",
            "q/(ks*Lc)",
            "mrad",
            "rotation_mrad",
            (Slip("whole_base", "formula", "q/(ks*B)"),),
        ),
    )
    premise = Premise(
        "moment_knm",
        "ratio*V*B/2 - H*h",
        "The resultant acts {e} m from the centre of a base {B} m long, which is beyond its edge, so the footing "
        "overturns.",
        valid=(0.45, 0.8),
        flawed=(1.11, 1.2),
        margin=1.1,
    )
    other_readings = (OtherReading("weight within the column load", "Its own weight", {"own_weight_kn": 1e-6}),)

    def draw_data(self, random: Random) -> Footing:
        length, width = between(random, 2.4, 4.8, 2), between(random, 1.6, 3, 2)
        load = between(random, 25 * length * width, 70 * length * width)
        return Footing(
            length_m=length,
            width_m=width,
            own_weight_kn=round(length * width * random.uniform(14, 24)),
            column_load_kn=load,
            shear_kn=between(random, 0.1 * load, 0.25 * load, 2),
            shear_height_m=between(random, 1, 2.5, 2),
            subgrade_modulus_mn_per_m3=random.randint(25, 80),
            moment_knm=1,
        )

    def method_b(self, given: Footing) -> Solution:
        """Discrete springs. Those that would pull leave the active set, until none does."""
        places = ((np.arange(_SPRINGS) + 0.5) / _SPRINGS - 0.5) * given.length_m
        spring = 1e3 * given.subgrade_modulus_mn_per_m3 * given.width_m * given.length_m / _SPRINGS
        loads = np.array(
            [given.column_load_kn + given.own_weight_kn, given.moment_knm + given.shear_kn * given.shear_height_m]
        )
        # Springs that only push resist the most moment when the outermost carries the whole load.
        ratio = loads[1] / (loads[0] * places[-1])
        if ratio > 1:
            return self.conclude(ratio)
        while True:
            stiffness = spring * np.array([[len(places), places.sum()], [places.sum(), (places**2).sum()]])
            settlement, rotation = np.linalg.solve(stiffness, loads)
            if (pushing := settlement + rotation * places >= 0).all():
                break
            places = places[pushing]
        toe = settlement + rotation * given.length_m / 2
        answers = {
            "eccentricity_m": np.average(places, weights=settlement + rotation * places),
            "contact_length_m": min(toe / rotation, given.length_m),
            "greatest_pressure_kpa": 1e3 * given.subgrade_modulus_mn_per_m3 * toe,
            "rotation_mrad": 1e3 * rotation,
        }
        return self.conclude(ratio, answers)
