"""F02: a two-span beam, warmer on top, whose middle bearing has settled and cannot pull."""

from random import Random

import numpy as np

from flawline.mechanics.family import Inputs, OutOfScope, Solution
from flawline.mechanics.hermite import assemble, bending_matrix, integral_vector
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, between, positive, signed
from flawline.mechanics.worked.steps import RATIO, Require, Slip, Step


class Girder(Inputs, frozen=True):
    span1_m: float = positive("L1")
    span2_m: float = positive("L2")
    rigidity_knm2: float = positive("EI")
    depth_mm: float = positive("h")
    load_kn_per_m: float = positive("w")
    expansion_um_per_m_k: float = positive("alpha")
    top_warmer_by_k: float = signed("dT")
    settlement_mm: float = positive("s")


class SettlingBearing(WorkedFamily[Girder]):
    name = "F02"
    title = "Beam on a settling bearing"
    inputs = Girder
    defect_type = "false_premise"
    flaw_words = ("lift", "gap", "contact", "tension", "negative reaction")
    text = (
        "A prismatic elastic beam ABC is continuous over two spans, AB = L1 = {L1} m and BC = L2 = {L2} m. It is "
        "simply supported at A and C, and free to lengthen. The rigid bearing at B can push the beam up but cannot "
        "pull it down.\n"
        "EI = {EI} kN·m^2, the depth is h = {h} mm and the expansion coefficient is alpha = {alpha} µm/(m·K). "
        "Deflections are small. Neglect shear deformation.\n"
        "A downward load of w = {w} kN/m, self-weight included, acts on both spans. The top is dT = {dT} K warmer "
        "than the bottom, with a linear variation between. Without load or gradient the beam is straight.\n"
        "The bearing has settled to s = {s} mm below the line AC.\n"
        "A load cell shows that the bearing is in compression."
    )
    lines = (
        Step("L", "the whole length", "L1 + L2", "m"),
        Step(
            "vw",
            "the sag at B from the load, with no bearing",
            "1000*w*L1*L2*(L^2 + L1*L2)/(24*EI)",
            "mm",
            slips=(Slip("midspan_deflection", "formula", "1000*5*w*L^4/(384*EI)"),),
        ),
        Step(
            "c",
            "the upward bow at B per kelvin of gradient",
            "alpha*L1*L2/(2*h)",
            "mm/K",
            slips=(Slip("half_depth", "formula", "alpha*L1*L2/h"),),
        ),
        Step(
            "v",
            "the sag at B with no bearing",
            "vw - c*dT",
            "mm",
            slips=(Slip("ignore_gradient", "shortcut", "vw"), Slip("gradient_reversed", "sign", "vw + c*dT")),
        ),
        Require("v", "the beam bows upward even under its load"),
        Step(RATIO, "the settlement over the free sag", "s/v"),
        Step(
            "f",
            "the flexibility at B",
            "1000*L1^2*L2^2/(3*EI*L)",
            "mm/kN",
            slips=(Slip("midspan_flexibility", "formula", "1000*L^3/(48*EI)"),),
        ),
        Step(
            "RB",
            "the upward reaction at B",
            "(v - s)/f",
            "kN",
            "reaction_b_kn",
            (Slip("ignore_settlement", "shortcut", "v/f"), Slip("settlement_reversed", "sign", "(v + s)/f")),
        ),
        Step(
            "RA",
            "the upward reaction at A",
            "w*L/2 - RB*L2/L",
            "kN",
            "reaction_a_kn",
            (Slip("wrong_lever_arm", "formula", "w*L/2 - RB*L1/L"),),
        ),
        Step("MB", "the moment at B (sagging positive)", "RA*L1 - w*L1^2/2", "kN·m", "moment_b_knm"),
        Step(
            "dT0",
            "the top-to-bottom difference at which the beam would leave the bearing",
            "(vw - s)/c",
            "K",
            "lift_off_gradient_k",
        ),
    )
    premise = Premise(
        "settlement_mm",
        "ratio*v",
        "With no bearing the beam sags {v} mm at B, which is less than the settlement of {s} mm, so the gap is open "
        "and the bearing cannot be in compression.",
        valid=(0.35, 0.85),
    )
    other_readings = (OtherReading("bottom warmer", "The top is", {"top_warmer_by_k": -1}),)

    def draw_data(self, random: Random) -> Girder:
        first, second, load = between(random, 4, 8, 2), between(random, 4, 8, 2), random.randint(8, 24)
        length = first + second
        rigidity = 5 * load * length**3 / 384 * between(random, 220, 420)
        return Girder(
            span1_m=first,
            span2_m=second,
            rigidity_knm2=round(rigidity, -2),
            depth_mm=round(length * random.uniform(32, 45), -1),
            load_kn_per_m=load,
            expansion_um_per_m_k=12,
            top_warmer_by_k=random.randint(12, 32),
            settlement_mm=1,
        )

    def method_b(self, given: Girder) -> Solution:
        """Two stiffness elements, w downward. The bearing joins the active set only if the free beam would pass it."""
        spans, rigidity, gap = (given.span1_m, given.span2_m), given.rigidity_knm2, given.settlement_mm / 1e3
        stiffness = rigidity * assemble([bending_matrix(span) for span in spans])
        by_load = given.load_kn_per_m * assemble([integral_vector(span) for span in spans])
        per_kelvin = rigidity * given.expansion_um_per_m_k * 1e-3 / given.depth_mm * np.array([0, -1, 0, 0, 0, 1])

        def solve(gradient: float, is_touching: bool) -> tuple[np.ndarray, np.ndarray]:
            free, loads = [1, 3, 5] if is_touching else [1, 2, 3, 5], by_load + gradient * per_kelvin
            movement = np.array([0, 0, gap * is_touching, 0, 0, 0])
            movement[free] = np.linalg.solve(stiffness[np.ix_(free, free)], (loads - stiffness @ movement)[free])
            return movement, loads - stiffness @ movement

        gradient = given.top_warmer_by_k
        free_sag = solve(gradient, is_touching=False)[0][2]
        if free_sag <= 0:
            raise OutOfScope("the beam bows upward even under its load")
        movement, reactions = solve(gradient, is_touching=True)
        end_forces = rigidity * bending_matrix(spans[0]) @ movement[:4] - given.load_kn_per_m * integral_vector(
            spans[0]
        )
        answers = {
            "reaction_b_kn": reactions[2],
            "reaction_a_kn": reactions[0],
            "moment_b_knm": gradient * per_kelvin[5] - end_forces[3],
            "lift_off_gradient_k": gradient
            + reactions[2] / (reactions[2] - solve(gradient + 1, is_touching=True)[1][2]),
        }
        return self.conclude(gap / free_sag, answers)
