"""F12: a damped oscillator under a harmonic force, and what a sweep of the frequency can reach."""

import math
from random import Random

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from flawline.mechanics.family import Inputs, OutOfScope, Solution, significant
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, between, positive
from flawline.mechanics.worked.steps import RATIO, Require, Slip, Step

_STEPS = 1024


class Oscillator(Inputs, frozen=True):
    mass_kg: float = positive("m")
    stiffness_kn_per_m: float = positive("k")
    damping_n_s_per_m: float = positive("c")
    force_amplitude_n: float = positive("F")
    operating_frequency_hz: float = positive("f")
    trip_amplitude_mm: float = positive("Xt")


class ForcedOscillator(WorkedFamily[Oscillator]):
    name = "F12"
    title = "Forced damped oscillator"
    inputs = Oscillator
    defect_type = "false_premise"
    flaw_words = ("peak", "maximum", "never", "reach", "resonan")
    text = (
        "A mass m = {m} kg stands on a linear spring, k = {k} kN/m, and a viscous damper, c = {c} N·s/m, in parallel "
        "on a rigid floor. A sinusoidal force acts on it, with an amplitude (zero to peak) of F = {F} N at every "
        "frequency. Consider steady states only.\n"
        "The operating frequency is f = {f} Hz.\n"
        "In a separate test the frequency rises very slowly from zero, and an alarm trips when the amplitude of "
        "motion reaches Xt = {Xt} mm. The alarm is seen to trip."
    )
    lines = (
        Step(
            "fn",
            "the undamped natural frequency",
            "sqrt(1000*k/m)/(2*pi)",
            "Hz",
            slips=(Slip("radians_as_cycles", "unit", "sqrt(1000*k/m)"),),
        ),
        Step(
            "z",
            "the damping ratio",
            "c/(2*sqrt(1000*k*m))",
            slips=(Slip("factor_two_left_out", "formula", "c/sqrt(1000*k*m)"), Slip("ignore_damping", "shortcut", "0")),
        ),
        Require("0.7 - z", "with this much damping the response has no peak"),
        Step("X0", "the static deflection", "F/k", "mm"),
        Step("Xp", "the greatest amplitude at any frequency", "X0/max(2*z*sqrt(abs(1 - z^2)), 1e-9)", "mm"),
        Step(RATIO, "the alarm's level over the greatest amplitude", "Xt/Xp"),
        Require("Xt - X0", "the static deflection alone trips the alarm"),
        Step("r", "the frequency ratio in operation", "f/fn"),
        Step(
            "X",
            "the amplitude of motion in operation",
            "X0/sqrt((1 - r^2)^2 + (2*z*r)^2)",
            "mm",
            "amplitude_mm",
            (Slip("inertia_added", "sign", "X0/sqrt((1 + r^2)^2 + (2*z*r)^2)"),),
        ),
        Step(
            "phi",
            "the lag of the motion behind the force in operation, from 0 to 180 degrees",
            "180/pi*atan2(2*z*r, 1 - r^2)",
            "deg",
            "phase_lag_deg",
        ),
        Step(
            "FT",
            "the amplitude of the force on the floor in operation",
            "k*X*sqrt(1 + (2*z*r)^2)",
            "N",
            "transmitted_force_n",
            (Slip("spring_force_only", "shortcut", "k*X"),),
        ),
        Step("g", "the squared frequency ratio of the peak", "1 - 2*z^2"),
        Step(
            "ft",
            "the frequency at which the alarm trips",
            "fn*sqrt(g - sqrt(g^2 - 1 + (X0/Xt)^2))",
            "Hz",
            "trip_frequency_hz",
            (Slip("upper_crossing", "sign", "fn*sqrt(g + sqrt(g^2 - 1 + (X0/Xt)^2))"),),
        ),
    )
    premise = Premise(
        "trip_amplitude_mm",
        "ratio*Xp",
        "The steady amplitude never exceeds {Xp} mm at any frequency, so it cannot reach the {Xt} mm that trips the "
        "alarm.",
        valid=(0.65, 0.92),
        flawed=(1.21, 1.35),
        margin=1.2,
    )
    other_readings = (OtherReading("peak to peak", "zero to peak", {"force_amplitude_n": 0.5}),)

    def draw_data(self, random: Random) -> Oscillator:
        mass, natural, damping = random.randint(20, 400), random.uniform(4, 25), random.uniform(0.07, 0.28)
        stiffness = mass * (2 * math.pi * natural) ** 2 / 1e3
        return Oscillator(
            mass_kg=mass,
            stiffness_kn_per_m=significant(stiffness),
            damping_n_s_per_m=significant(4 * math.pi * damping * mass * natural),
            force_amplitude_n=between(random, 0.3 * stiffness, 2 * stiffness),
            operating_frequency_hz=between(random, 0.7 * natural, 1.9 * natural),
            trip_amplitude_mm=1,
        )

    def method_b(self, given: Oscillator) -> Solution:
        """Runge-Kutta steps over one period, with the force among the states, and the start that the period repeats."""
        mass, spring, damper = given.mass_kg, 1e3 * given.stiffness_kn_per_m, given.damping_n_s_per_m

        def start(hertz: float) -> np.ndarray:
            """The displacement and the velocity over ω, at the force's crest."""
            omega = 2 * math.pi * hertz
            acceleration = np.array([-spring, -damper * omega, given.force_amplitude_n, 0]) / (mass * omega**2)
            rates = np.array([[0, 1, 0, 0], acceleration, [0, 0, 0, -1], [0, 0, 1, 0]]) * 2 * math.pi / _STEPS
            step = np.eye(4)
            for stage in (4, 3, 2, 1):
                step = np.eye(4) + rates @ step / stage
            period = np.linalg.matrix_power(step, _STEPS)
            return np.linalg.solve(np.eye(2) - period[:2, :2], period[:2, 2])

        def amplitude(hertz: float) -> float:
            return 1e3 * math.hypot(*start(hertz))

        scale = math.sqrt(spring / mass) / 6
        peak = minimize_scalar(lambda hertz: -amplitude(hertz), bounds=(scale / 30, 2 * scale), options={"xatol": 1e-7})
        ratio = given.trip_amplitude_mm / -peak.fun
        if ratio > 1:
            return self.conclude(ratio)
        if amplitude(scale / 30) >= given.trip_amplitude_mm:
            raise OutOfScope("the alarm trips almost at once")
        omega, (now, quarter_later) = 2 * math.pi * given.operating_frequency_hz, start(given.operating_frequency_hz)
        answers = {
            "amplitude_mm": amplitude(given.operating_frequency_hz),
            "phase_lag_deg": math.degrees(math.atan2(quarter_later, now)),
            "transmitted_force_n": math.hypot(
                spring * now + damper * omega * quarter_later, spring * quarter_later - damper * omega * now
            ),
            "trip_frequency_hz": brentq(lambda hertz: amplitude(hertz) - given.trip_amplitude_mm, scale / 30, peak.x),
        }
        return self.conclude(ratio, answers)
