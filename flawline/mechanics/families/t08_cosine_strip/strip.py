"""The strip's data, and the scaling of shallow-arch theory: x by L, y by t, N by EI/L² and P by EIt/L³."""

from pydantic import PositiveFloat

from flawline.mechanics.family import Answers, Inputs

SYMMETRIC, ASYMMETRIC = MODES = ("symmetric_snap", "asymmetric_bifurcation")


class Strip(Inputs, frozen=True):
    span_mm: PositiveFloat
    rise_mm: PositiveFloat
    thickness_mm: PositiveFloat
    width_mm: PositiveFloat
    youngs_modulus_gpa: PositiveFloat

    @property
    def rise_ratio(self) -> float:
        """Q = h/t."""
        return self.rise_mm / self.thickness_mm

    @property
    def stiffness(self) -> float:
        """EI, in N·mm²."""
        return self.youngs_modulus_gpa * 1e3 * self.width_mm * self.thickness_mm**3 / 12


def answers_of(strip: Strip, mode: str, force: float, deflection: float, thrust: float, curvature: float) -> Answers:
    """From scaled values. `curvature` is its change at a clamp."""
    axial_scale = strip.stiffness / strip.span_mm**2
    return {
        "instability_mode": mode,
        "critical_force_n": float(force * axial_scale * strip.thickness_mm / strip.span_mm),
        "critical_deflection_mm": float(deflection * strip.thickness_mm),
        "axial_force_n": float(thrust * axial_scale),
        "clamp_moment_nmm": float(abs(curvature) * axial_scale * strip.thickness_mm),
    }
