"""Method A: the shape as a series of the symmetric buckling modes 1 − cos 2nπx, n odd.

Mode n has the amplitude aₙ, the buckling load Nₙ = 4n²π² and ∫y′² = Gₙ = Nₙ/2. Equilibrium is
aₙGₙ(Nₙ − N) = a0ₙNₙGₙ − 2P, with N = 6ΣGₙ(a0ₙ² − aₙ²). The path is followed in a₁, never in N, which has a pole.
"""

import math

import numpy as np
from scipy.optimize import brentq

from flawline.mechanics.families.t08_cosine_strip.strip import ASYMMETRIC, SYMMETRIC, Strip, answers_of
from flawline.mechanics.family import Answers, Solution

MODES = 2000
FLAW_MARGIN = 0.85
LEAST_VALID_RISE = 1.33
BIFURCATION_RISE = 1.856
"""Above this Q the bifurcation comes before the peak. It sets only the decision margin, not the answer."""

_FIRST_LOAD = 4 * math.pi**2
_ANTISYMMETRIC_LOAD = (2 * brentq(lambda x: math.tan(x) - x, 4.4, 4.6)) ** 2
_ORDERS = np.arange(3.0, 2 * MODES, 2)
SNAP_RISE = 2 / math.sqrt(3 * (1 - np.sum(1 / (_ORDERS**2 * (_ORDERS**2 - 1) ** 2))))
"""Q*: below it the force rises all the way, and nothing snaps."""


class _Path:
    def __init__(self, strip: Strip, modes: int) -> None:
        self.strip, self.start = strip, strip.rise_ratio / 2
        self.loads = _FIRST_LOAD * _ORDERS[: modes - 1] ** 2

    def force(self, amplitude: float, thrust: float) -> float:
        return _FIRST_LOAD / 4 * (self.start * _FIRST_LOAD - amplitude * (_FIRST_LOAD - thrust))

    def higher_modes(self, amplitude: float, thrust: float) -> np.ndarray:
        return -4 * self.force(amplitude, thrust) / (self.loads * (self.loads - thrust))

    def thrust(self, amplitude: float) -> float:
        first_mode = 3 * _FIRST_LOAD * (self.start**2 - amplitude**2)

        def mismatch(thrust: float) -> float:
            return float(thrust - first_mode + 3 * self.loads @ self.higher_modes(amplitude, thrust) ** 2)

        if self.loads.size == 0:
            return first_mode
        return float(brentq(mismatch, 0, min(first_mode, self.loads[0] * (1 - 1e-9)), xtol=1e-13))

    def softening(self, amplitude: float) -> float:
        """Negative while the force rises, and zero at its peak."""
        thrust = self.thrust(amplitude)
        yielding = 6 * np.sum(self.loads * self.higher_modes(amplitude, thrust) ** 2 / (self.loads - thrust))
        return float(thrust - _FIRST_LOAD - 6 * _FIRST_LOAD * amplitude**2 / (1 + yielding))

    def first_instability(self, may_bifurcate: bool) -> Answers:
        lowest, highest = 0.0, self.start * (1 - 1e-9)
        if may_bifurcate and self.thrust(lowest) > _ANTISYMMETRIC_LOAD:
            lowest = brentq(lambda amplitude: self.thrust(amplitude) - _ANTISYMMETRIC_LOAD, lowest, highest, xtol=1e-14)
            if self.softening(lowest) < 0:
                return self._answers(ASYMMETRIC, lowest)
        return self._answers(SYMMETRIC, brentq(self.softening, lowest, highest, xtol=1e-14))

    def _answers(self, mode: str, amplitude: float) -> Answers:
        thrust = self.thrust(amplitude)
        force = self.force(amplitude, thrust)
        deflection = 2 * (self.start - amplitude - self.higher_modes(amplitude, thrust).sum())
        curvature = (amplitude - self.start) * _FIRST_LOAD
        if self.loads.size:
            # Σ1/(Nₙ − N) converges slowly, so its part Σ1/Nₙ is summed exactly.
            exact_part = (math.pi**2 / 8 - 1) / _FIRST_LOAD
            curvature -= 4 * force * (exact_part + np.sum(thrust / (self.loads * (self.loads - thrust))))
        return answers_of(self.strip, mode, force, deflection, thrust, curvature)


def solve(strip: Strip) -> Solution:
    certificate = {"q_over_q_star": strip.rise_ratio / SNAP_RISE}
    if strip.rise_ratio <= SNAP_RISE:
        return Solution(None, certificate, is_clear=strip.rise_ratio <= FLAW_MARGIN * SNAP_RISE)
    return Solution(
        first_instability(strip),
        certificate,
        is_clear=strip.rise_ratio >= LEAST_VALID_RISE,
        decision_margin=abs(strip.rise_ratio / BIFURCATION_RISE - 1),
    )


def first_instability(strip: Strip, modes: int = MODES, may_bifurcate: bool = True) -> Answers:
    return _Path(strip, modes).first_instability(may_bifurcate)
