"""Method B: Hermite elements under displacement control, up to the first zero eigenvalue of the full tangent."""

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import brentq
from threadpoolctl import threadpool_limits

from flawline.mechanics.families.t08_cosine_strip.strip import ASYMMETRIC, SYMMETRIC, Strip
from flawline.mechanics.family import Answers, OutOfScope, Solution
from flawline.mechanics.hermite import bending_matrix, slope_matrix

ELEMENTS = 80
_STEPS = 40
_CLEAR_STIFFNESS = 0.1


class _Model:
    """In scaled units, with y upward. The freedoms of the clamps are left out."""

    def __init__(self, rise_ratio: float) -> None:
        size = 2 * ELEMENTS + 2
        bending, slope = np.zeros((size, size)), np.zeros((size, size))
        for start in range(0, size - 2, 2):
            bending[start : start + 4, start : start + 4] += bending_matrix(1 / ELEMENTS)
            slope[start : start + 4, start : start + 4] += slope_matrix(1 / ELEMENTS)
        self.bending, self.slope = bending[2:-2, 2:-2], slope[2:-2, 2:-2]
        self._clamp_rows = bending[1, 2:-2], slope[1, 2:-2]
        angle = 2 * np.pi * np.arange(1, ELEMENTS) / ELEMENTS
        self.initial = rise_ratio * np.column_stack([(1 - np.cos(angle)) / 2, np.pi * np.sin(angle)]).ravel()
        self.middle = ELEMENTS - 2
        self.mirror = np.kron(np.eye(ELEMENTS - 1)[::-1], np.diag([1, -1]))
        # The path stays symmetric up to the bifurcation, and solving in that half keeps Newton regular there.
        self._symmetric = (np.eye(size - 4) + self.mirror)[:, : self.middle]
        self._pushed = np.eye(size - 4)[self.middle]
        self.shape = self.initial.copy()

    def thrust(self) -> float:
        return float(6 * (self.initial @ self.slope @ self.initial - self.shape @ self.slope @ self.shape))

    def internal_forces(self) -> np.ndarray:
        return self.bending @ (self.shape - self.initial) - self.thrust() * (self.slope @ self.shape)

    def tangent(self) -> np.ndarray:
        stretch = self.slope @ self.shape
        return self.bending - self.thrust() * self.slope + 12 * np.outer(stretch, stretch)

    def push_to(self, deflection: float) -> None:
        for _ in range(40):
            tangent = self.tangent()
            lag = (self.initial[self.middle] - deflection - self.shape[self.middle]) * self._pushed
            residual = self._symmetric.T @ (self.internal_forces() + tangent @ lag)
            change = lag - self._symmetric @ np.linalg.solve(self._symmetric.T @ tangent @ self._symmetric, residual)
            self.shape = self.shape + change
            if np.abs(change).max() < 1e-7:
                return
        raise OutOfScope("Newton's method did not converge")

    def lowest_mode(self, deflection: float) -> tuple[float, np.ndarray]:
        self.push_to(deflection)
        values, vectors = eigh(self.tangent(), self.slope, subset_by_index=(0, 0))
        return float(values[0]), vectors[:, 0]

    def clamp_curvature(self) -> float:
        bending, slope = self._clamp_rows
        return float(bending @ (self.shape - self.initial) - self.thrust() * (slope @ self.shape))


def solve(strip: Strip) -> Solution:
    # On matrices this small, numpy's and scipy's thread pools only fight each other.
    with threadpool_limits(1):
        return _first_instability(strip)


def _first_instability(strip: Strip) -> Solution:
    rise = strip.rise_mm / strip.thickness_mm
    model = _Model(rise)
    # As far as the mirror image of the initial shape, beyond which the strip only stiffens.
    deflections = np.linspace(0, 2 * rise, max(_STEPS, int(8 * rise)) + 1)
    stiffnesses: list[float] = []
    for index, deflection in enumerate(deflections):
        stiffnesses.append(model.lowest_mode(deflection)[0])
        if stiffnesses[-1] <= 0:
            critical = brentq(lambda at: model.lowest_mode(at)[0], deflections[index - 1], deflection, xtol=1e-9)
            mode = model.lowest_mode(critical)[1]
            name = SYMMETRIC if mode @ model.mirror @ mode > 0 else ASYMMETRIC
            return Solution({"instability_mode": name} | _in_units(strip, model, critical))
    least = min(stiffnesses) / (4 * np.pi**2)
    return Solution(None, {"least_tangent_stiffness": least}, is_clear=least >= _CLEAR_STIFFNESS)


def _in_units(strip: Strip, model: _Model, deflection: float) -> Answers:
    """From the axial stiffness EA and the slenderness t/L, so that no function is shared with method A."""
    axial_stiffness = 1000 * strip.youngs_modulus_gpa * strip.thickness_mm * strip.width_mm
    slenderness = strip.thickness_mm / strip.span_mm
    newtons = axial_stiffness * slenderness**2 / 12
    return {
        "critical_force_n": float(-model.internal_forces()[model.middle]) * newtons * slenderness,
        "critical_deflection_mm": float(deflection) * strip.thickness_mm,
        "axial_force_n": model.thrust() * newtons,
        "clamp_moment_nmm": abs(model.clamp_curvature()) * newtons * strip.thickness_mm,
    }
