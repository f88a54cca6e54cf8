"""F10: principal stresses from a rosette of four gauges, one more than the strain needs."""

import math
from random import Random

import numpy as np
from scipy.optimize import linprog

from flawline.mechanics.family import Inputs, OutOfScope, Solution
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, positive, signed
from flawline.mechanics.worked.steps import RATIO, Slip, Step


class Rosette(Inputs, frozen=True):
    strain_0_um_per_m: float = signed("e0")
    strain_45_um_per_m: float = signed("e45")
    strain_90_um_per_m: float = signed("e90")
    strain_135_um_per_m: float = signed("e135")
    gauge_error_um_per_m: float = positive("err")
    youngs_modulus_mpa: float = positive("E")
    poisson_ratio: float = positive("nu", le=0.5)


class StrainRosette(WorkedFamily[Rosette]):
    name = "F10"
    title = "Four-gauge strain rosette"
    inputs = Rosette
    defect_type = "contradictory_data"
    flaw_words = ("invariant", "sums", "sum of", "compatib", "redundant", "e135", "residual")
    text = (
        "Four strain gauges lie at one point of the free surface of an isotropic, elastic part, at 0, 45, 90 and 135 "
        "degrees anticlockwise from the x axis. E = {E} MPa and Poisson's ratio is nu = {nu}. The surface is in plane "
        "stress, and tension is positive.\n"
        "The first three read e0 = {e0}, e45 = {e45} and e90 = {e90} µm/m.\n"
        "The fourth reads e135 = {e135} µm/m.\n"
        "Every reading is within {err} µm/m of the true strain. Use the least-squares strain of all four."
    )
    lines = (
        Step(
            "gap", "the difference between the two sums of perpendicular strains", "abs(e0 + e90 - e45 - e135)", "µm/m"
        ),
        Step(RATIO, "that difference over the most that four errors can explain", "gap/(4*err)"),
        Step("c", "the centre of Mohr's circle of strain", "(e0 + e45 + e90 + e135)/4", "µm/m"),
        Step("n", "half the difference of the normal strains in x and y", "(e0 - e90)/2", "µm/m"),
        Step(
            "s",
            "the tensor shear strain",
            "(e45 - e135)/2",
            "µm/m",
            slips=(
                Slip("engineering_shear", "shortcut", "e45 - e135"),
                Slip("gauges_exchanged", "sign", "(e135 - e45)/2"),
            ),
        ),
        Step(
            "R",
            "the radius of the circle",
            "sqrt(n^2 + s^2)",
            "µm/m",
            slips=(Slip("axes_as_principal", "shortcut", "abs(n)"),),
        ),
        Step(
            "s1",
            "the greater in-plane principal stress",
            "1e-6*E*(c/(1 - nu) + R/(1 + nu))",
            "MPa",
            "major_stress_mpa",
            (Slip("uniaxial_hooke", "shortcut", "1e-6*E*(c + R)"),),
        ),
        Step(
            "s2", "the lesser in-plane principal stress", "1e-6*E*(c/(1 - nu) - R/(1 + nu))", "MPa", "minor_stress_mpa"
        ),
        Step(
            "phi",
            "the direction of the greater, anticlockwise from x, between −90 and 90 degrees",
            "90/pi*atan2(s, n)",
            "deg",
            "major_angle_deg",
            (Slip("angle_not_halved", "formula", "180/pi*atan2(s, n)"),),
        ),
        Step(
            "sv",
            "the von Mises stress",
            "sqrt(s1^2 - s1*s2 + s2^2)",
            "MPa",
            "von_mises_stress_mpa",
            (Slip("cross_term_added", "sign", "sqrt(s1^2 + s1*s2 + s2^2)"),),
        ),
    )
    premise = Premise(
        "strain_135_um_per_m",
        "e0 + e90 - e45 + 4*err*ratio",
        "In any state of strain e0 + e90 equals e45 + e135. Here they differ by {gap} µm/m, which four errors of at "
        "most {err} µm/m cannot explain.",
        valid=(-0.4, 0.4),
        flawed=(2.7, 6),
        margin=2.5,
    )
    other_readings = (OtherReading("Poisson's ratio neglected", "Poisson's ratio is", {"poisson_ratio": 1e-6}),)

    def draw_data(self, random: Random) -> Rosette:
        centre, radius = random.choice((-1, 1)) * random.uniform(100, 420), random.uniform(180, 520)
        angle = random.choice((-1, 1)) * random.uniform(10, 80)
        strains = [round(centre + radius * math.cos(2 * math.radians(gauge - angle))) for gauge in (0, 45, 90, 135)]
        modulus, poisson = random.choice(((205_000, 0.3), (70_000, 0.33), (114_000, 0.34)))
        return Rosette(
            strain_0_um_per_m=strains[0],
            strain_45_um_per_m=strains[1],
            strain_90_um_per_m=strains[2],
            strain_135_um_per_m=strains[3],
            gauge_error_um_per_m=random.choice((5, 8, 10)),
            youngs_modulus_mpa=modulus,
            poisson_ratio=poisson,
        )

    def method_b(self, given: Rosette) -> Solution:
        """Fits the strain tensor and takes the stress tensor's eigenvalues. A linear program finds the least error."""
        angles = np.radians([0, 45, 90, 135])
        design = np.column_stack([np.cos(angles) ** 2, np.sin(angles) ** 2, np.sin(2 * angles)])
        read = np.array(
            [given.strain_0_um_per_m, given.strain_45_um_per_m, given.strain_90_um_per_m, given.strain_135_um_per_m]
        )
        within = np.column_stack([np.vstack([design, -design]), -np.ones(8)])
        program = linprog([0, 0, 0, 1], within, np.concatenate([read, -read]), bounds=(None, None))
        if not program.success:
            raise OutOfScope("the linear program failed")
        xx, yy, xy = np.linalg.lstsq(design, read * 1e-6)[0]
        poisson = given.poisson_ratio
        stress = (
            given.youngs_modulus_mpa
            / (1 - poisson**2)
            * ((1 - poisson) * np.array([[xx, xy], [xy, yy]]) + poisson * (xx + yy) * np.eye(2))
        )
        principal, directions = np.linalg.eigh(stress)
        deviator = np.append(principal, 0) - principal.sum() / 3
        answers = {
            "major_stress_mpa": principal[1],
            "minor_stress_mpa": principal[0],
            "major_angle_deg": (math.degrees(math.atan2(directions[1, 1], directions[0, 1])) + 90) % 180 - 90,
            "von_mises_stress_mpa": math.sqrt(1.5 * deviator @ deviator),
        }
        return self.conclude(program.fun / given.gauge_error_um_per_m, answers)
