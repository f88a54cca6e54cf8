"""F03: torsional resonance of three disks on a stepped shaft."""

import math
from random import Random

import numpy as np
from scipy.optimize import brentq

from flawline.mechanics.family import Inputs, OutOfScope, Solution
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, between, positive
from flawline.mechanics.worked.steps import RATIO, Least, Slip, Step


class Rotor(Inputs, frozen=True):
    inertia1_kg_m2: float = positive("J1")
    inertia2_kg_m2: float = positive("J2")
    inertia3_kg_m2: float = positive("J3")
    length1_mm: float = positive("L1")
    length2_mm: float = positive("L2")
    diameter1_mm: float = positive("d1")
    diameter2_mm: float = positive("d2")
    shear_modulus_mpa: float = positive("G")
    pulses_per_revolution: float = positive("z")
    measured_resonance_hz: float = positive("fm")


class TorsionalRotor(WorkedFamily[Rotor]):
    name = "F03"
    title = "Three-disk rotor"
    inputs = Rotor
    defect_type = "contradictory_data"
    flaw_words = ("measure", "resonance", "the test", "natural frequenc")
    text = (
        "Three rigid disks, of polar inertias J1 = {J1}, J2 = {J2} and J3 = {J3} kg·m^2, sit in that order on a "
        "massless, solid round shaft that turns freely. Between disks 1 and 2 (segment 1) it has length L1 = {L1} mm "
        "and diameter d1 = {d1} mm; between disks 2 and 3 (segment 2), L2 = {L2} mm and d2 = {d2} mm. G = {G} MPa. "
        "The system is linear and undamped.\n"
        "In service the torque has z = {z} sinusoidal pulses per revolution. Modes are counted without the rigid "
        "rotation.\n"
        "A test finds one of this rotor's torsional natural frequencies at {fm} Hz, to within 3%."
    )
    lines = (
        Step(
            "k1",
            "the stiffness of segment 1",
            "G*pi*d1^4/(32*L1)/1000",
            "N·m/rad",
            slips=(Slip("bending_second_moment", "formula", "G*pi*d1^4/(64*L1)/1000"),),
        ),
        Step(
            "k2",
            "the stiffness of segment 2",
            "G*pi*d2^4/(32*L2)/1000",
            "N·m/rad",
            slips=(Slip("ignore_step", "shortcut", "G*pi*d1^4/(32*L2)/1000"),),
        ),
        Step("B", "the sum of the two squared circular frequencies", "k1*(1/J1 + 1/J2) + k2*(1/J2 + 1/J3)", "1/s^2"),
        Step(
            "C",
            "their product",
            "k1*k2*(J1 + J2 + J3)/(J1*J2*J3)",
            "1/s^4",
            slips=(Slip("middle_disk_left_out", "formula", "k1*k2*(J1 + J3)/(J1*J2*J3)"),),
        ),
        Step(
            "w1",
            "the first circular frequency",
            "sqrt((B - sqrt(B^2 - 4*C))/2)",
            "rad/s",
            slips=(
                Slip("two_disks_only", "shortcut", "sqrt(k1*k2/(k1 + k2)*(1/J1 + 1/J3))"),
                Slip("wrong_root", "sign", "sqrt((B + sqrt(B^2 - 4*C))/2)"),
            ),
        ),
        Step(
            "f1",
            "the first natural frequency",
            "w1/(2*pi)",
            "Hz",
            "first_frequency_hz",
            (Slip("radians_as_cycles", "unit", "w1"),),
        ),
        Step("f2", "the second natural frequency", "sqrt((B + sqrt(B^2 - 4*C))/2)/(2*pi)", "Hz", "second_frequency_hz"),
        Step(
            RATIO,
            "the test's distance from the nearest frequency, over its accuracy",
            "min(abs(fm/f1 - 1), abs(fm/f2 - 1))/0.03",
        ),
        Step(
            "n",
            "the lowest shaft speed at which the pulses resonate",
            "60*f1/z",
            "rpm",
            "critical_speed_rpm",
            (Slip("once_per_revolution", "shortcut", "60*f1"),),
        ),
        Step(
            "a3",
            "the amplitude of disk 3 over that of disk 1 in the first mode, with its sign",
            "1 - J1*w1^2/k1 - w1^2*(J1 + J2*(1 - J1*w1^2/k1))/k2",
            "",
            "amplitude_ratio",
        ),
        Least("node", "where the first mode's node lies", {"segment_1": "k1/J1", "segment_2": "k2/J3"}),
    )
    revealed = ("second_frequency_hz",)
    premise = Premise(
        "measured_resonance_hz",
        "f2*(1 + 0.03*ratio)",
        "The rotor's only natural frequencies are {f1} and {f2} Hz, so a test cannot find one within 3% of {fm} Hz.",
        valid=(-0.4, 0.4),
        flawed=(5.5, 9),
        margin=5,
    )
    other_readings = (OtherReading("radii", "diameter d1", {"diameter1_mm": 2, "diameter2_mm": 2}),)

    def draw_data(self, random: Random) -> Rotor:
        diameter = random.randint(45, 75)
        return Rotor(
            inertia1_kg_m2=between(random, 0.5, 3, 2),
            inertia2_kg_m2=between(random, 0.5, 3, 2),
            inertia3_kg_m2=between(random, 0.3, 2, 2),
            length1_mm=10 * random.randint(30, 90),
            length2_mm=10 * random.randint(25, 70),
            diameter1_mm=diameter,
            diameter2_mm=round(diameter * random.uniform(0.68, 0.92)),
            shear_modulus_mpa=80_000,
            pulses_per_revolution=random.choice((2, 3, 4)),
            measured_resonance_hz=1,
        )

    def method_b(self, given: Rotor) -> Solution:
        """Holzer's table: march along the shaft at a trial frequency, until no torque is left at the far end."""
        inertias = (given.inertia1_kg_m2, given.inertia2_kg_m2, given.inertia3_kg_m2)
        segments = ((given.length1_mm, given.diameter1_mm), (given.length2_mm, given.diameter2_mm))
        twists = [
            2e3 * length / (math.pi * (diameter / 2) ** 4 * given.shear_modulus_mpa) for length, diameter in segments
        ]

        def march(hertz: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
            torque, angles = np.zeros_like(hertz), [np.ones_like(hertz)]
            for inertia, twist in zip(inertias, (*twists, 0), strict=True):
                torque = torque + inertia * (2 * math.pi * hertz) ** 2 * angles[-1]
                angles.append(angles[-1] - torque * twist)
            return torque, angles

        trials = np.geomspace(0.01, 1e5, 4000)
        crossings = np.flatnonzero(np.diff(np.sign(march(trials)[0])))
        if len(crossings) != 2:
            raise OutOfScope("the search did not find both frequencies")
        found = [brentq(lambda hertz: march(np.array(hertz))[0], trials[at], trials[at + 1]) for at in crossings]
        angles = march(np.array(found[0]))[1]
        answers = {
            "first_frequency_hz": found[0],
            "second_frequency_hz": found[1],
            "critical_speed_rpm": found[0] / given.pulses_per_revolution * 60,
            "amplitude_ratio": angles[2],
            "node": "segment_1" if angles[1] < 0 else "segment_2",
        }
        return self.conclude(min(abs(given.measured_resonance_hz - each) / (0.03 * each) for each in found), answers)
