"""The beam's data, in kN and m, and the form of method A's solution. Method B uses none of these functions."""

from typing import Literal, Self

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, model_validator

from flawline.mechanics.family import Inputs, OutOfScope, Solution

SECTIONS = ("A", "under_load1", "B", "under_load2", "C")
"""The only places where a hinge can form."""
FLAW_MARGIN = 1.10
VALID_MARGIN = 0.95


class Beam(Inputs, frozen=True):
    end_a: Literal["pinned", "fixed"]
    end_c: Literal["pinned", "fixed"]
    span1_m: PositiveFloat
    span2_m: PositiveFloat
    load1_position_m: PositiveFloat
    load2_position_m: PositiveFloat
    load1_kn: PositiveFloat
    load2_kn: PositiveFloat
    youngs_modulus_gpa: PositiveFloat
    inertia1_mm4: PositiveFloat
    inertia2_mm4: PositiveFloat
    plastic_modulus1_mm3: PositiveFloat
    plastic_modulus2_mm3: PositiveFloat
    yield_stress_mpa: PositiveFloat
    settlement_mm: float
    peak_load_factor: NonNegativeFloat

    @model_validator(mode="after")
    def _loads_lie_inside(self) -> Self:
        if self.load1_position_m >= self.span1_m or self.load2_position_m >= self.span2_m:
            raise ValueError("each load must lie inside its span")
        return self

    @property
    def stiffnesses(self) -> tuple[float, float]:
        """EI of each span, in kN·m²."""
        modulus = self.youngs_modulus_gpa * 1e-6
        return modulus * self.inertia1_mm4, modulus * self.inertia2_mm4

    @property
    def plastic_moments(self) -> np.ndarray:
        """Mp at each section, in kN·m. The weaker span governs at B."""
        first, second = self.plastic_modulus1_mm3, self.plastic_modulus2_mm3
        return self.yield_stress_mpa * 1e-6 * np.array([first, first, min(first, second), second, second])


def collapsed(beam: Beam, collapse_factor: float) -> Solution:
    ratio = beam.peak_load_factor / collapse_factor
    return Solution(None, {"collapse_factor": collapse_factor, "peak_over_collapse": ratio}, ratio >= FLAW_MARGIN)


def standing(
    beam: Beam, hinge_factors: np.ndarray, collapse: float, shakedown: float, residual: np.ndarray
) -> Solution:
    """`hinge_factors` holds the factor at which each section would yield in an elastic beam."""
    if np.any(np.abs(residual) > beam.plastic_moments * (1 + 1e-9)):
        raise OutOfScope("the beam yields again while it is unloaded")
    first, second = np.sort(hinge_factors)[:2]
    return Solution(
        {
            "first_hinge_factor": float(first),
            "first_hinge_location": SECTIONS[int(np.argmin(hinge_factors))],
            "collapse_factor": collapse,
            "shakedown_factor": shakedown,
            "residual_moment_b_knm": float(residual[2]),
        },
        {"collapse_factor": collapse, "peak_over_collapse": beam.peak_load_factor / collapse},
        is_clear=1.05 * first <= beam.peak_load_factor <= VALID_MARGIN * collapse,
        decision_margin=float(second / first - 1),
    )
