"""The beam's data, in kN and m with w downward, and the form of method A's solution."""

from typing import Literal, Self

from pydantic import PositiveFloat, model_validator

from flawline.mechanics.family import Answers, Inputs, Solution

LIFT_OFF = ("none", "left_end", "right_end", "both_ends")
LEAST_UPLIFT_MM = 1.0
LEAST_FALSE_READING_MM = 0.8


class BeddedBeam(Inputs, frozen=True):
    length_m: PositiveFloat
    load1_position_m: PositiveFloat
    load2_position_m: PositiveFloat
    load1_kn: PositiveFloat
    load2_kn: PositiveFloat
    youngs_modulus_gpa: PositiveFloat
    inertia_mm4: PositiveFloat
    width_m: PositiveFloat
    subgrade_modulus_mn_per_m3: PositiveFloat
    gauge_end: Literal["left", "right"] | None = None
    gauge_reading_mm: float | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if max(self.load1_position_m, self.load2_position_m) >= self.length_m:
            raise ValueError("both loads must lie inside the beam")
        if (self.gauge_end is None) != (self.gauge_reading_mm is None):
            raise ValueError("gauge_end and gauge_reading_mm go together")
        return self

    @property
    def stiffness(self) -> float:
        """EI, in kN·m²."""
        return self.youngs_modulus_gpa * self.inertia_mm4 * 1e-6

    @property
    def bed_stiffness(self) -> float:
        """k, in kN/m²."""
        return self.subgrade_modulus_mn_per_m3 * 1e3 * self.width_m

    @property
    def wavenumber(self) -> float:
        """β = (k/4EI)^¼, in 1/m."""
        return float((self.bed_stiffness / (4 * self.stiffness)) ** 0.25)

    @property
    def loads(self) -> list[tuple[float, float]]:
        """Position and force, from left to right."""
        return sorted([(self.load1_position_m, self.load1_kn), (self.load2_position_m, self.load2_kn)])


def answers_of(beam: BeddedBeam, ends: tuple[float, float], contact: float, deepest: float, moment: float) -> Answers:
    """From the deflections of the two ends and of the deepest point, in m."""
    return {
        "lift_off": LIFT_OFF[int(ends[0] < 0) + 2 * int(ends[1] < 0)],
        "contact_length_m": float(contact),
        "max_reaction_kn_per_m": float(beam.bed_stiffness * deepest),
        "max_sagging_moment_knm": float(moment),
        "max_end_uplift_mm": float(-1e3 * min(ends)),
    }


def solution_of(beam: BeddedBeam, ends: tuple[float, float], contact: float, deepest: float, moment: float) -> Solution:
    """The contact solution is unique, so a gauge that disagrees with it contradicts the other data."""
    answers = answers_of(beam, ends, contact, deepest, moment)
    margin = float(min(map(abs, ends)) / deepest)
    if beam.gauge_reading_mm is None:
        return Solution(answers, decision_margin=margin)
    true_mm = 1e3 * float(ends[beam.gauge_end == "right"])
    certificate = {"true_end_displacement_mm": true_mm}
    if abs(beam.gauge_reading_mm - true_mm) <= max(0.05 * abs(true_mm), 0.05):
        return Solution(answers, certificate, decision_margin=margin)
    return Solution(None, certificate, true_mm <= -LEAST_UPLIFT_MM and beam.gauge_reading_mm >= LEAST_FALSE_READING_MM)
