"""Method B: march (w, w′, w″, w‴) along the beam, switching the bed on and off, and shoot on the left end's state."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq, root

from flawline.mechanics.families.t04_beam_on_bed.beam import LEAST_FALSE_READING_MM, LEAST_UPLIFT_MM, BeddedBeam
from flawline.mechanics.family import Answers, OutOfScope, Solution

_STEPS = 80
_COARSE_NODES = 101


class _Beam:
    """The data in kN and m, converted here so that no function is shared with method A."""

    def __init__(self, given: BeddedBeam) -> None:
        self.length_m = given.length_m
        self.stiffness = (1e6 * given.youngs_modulus_gpa) * (given.inertia_mm4 / 1e12)
        self.bed_stiffness = given.width_m * 1000 * given.subgrade_modulus_mn_per_m3
        first, second = (given.load1_position_m, given.load1_kn), (given.load2_position_m, given.load2_kn)
        self.loads = [min(first, second), max(first, second)]


@dataclass
class _March:
    state: np.ndarray
    contact: float = 0.0
    deepest: float = 0.0
    sagging: float = 0.0


def solve(beam: BeddedBeam) -> Solution:
    converted = _Beam(beam)
    left, march = _shoot(converted)
    ends_mm = {"left": 1000 * left, "right": 1000 * float(march.state[0])}
    lifted = [end for end, deflection in ends_mm.items() if deflection < 0]
    answers: Answers = {
        "lift_off": "both_ends" if len(lifted) == 2 else f"{lifted[0]}_end" if lifted else "none",
        "contact_length_m": float(march.contact),
        "max_reaction_kn_per_m": float(march.deepest * converted.bed_stiffness),
        "max_sagging_moment_knm": float(march.sagging),
        "max_end_uplift_mm": max(-deflection for deflection in ends_mm.values()),
    }
    if beam.gauge_end is None or beam.gauge_reading_mm is None:
        return Solution(answers)
    at_gauge, reading = ends_mm[beam.gauge_end], beam.gauge_reading_mm
    certificate = {"true_end_displacement_mm": at_gauge}
    if abs(reading - at_gauge) > 0.05 * max(abs(at_gauge), 1):
        return Solution(None, certificate, is_clear=-at_gauge >= LEAST_UPLIFT_MM and reading >= LEAST_FALSE_READING_MM)
    return Solution(answers, certificate)


def _shoot(beam: _Beam) -> tuple[float, _March]:
    """The left end's deflection, and the march that leaves the right end free."""
    wavenumber = (beam.bed_stiffness / beam.stiffness / 4) ** 0.25
    # Unknowns and residuals are scaled to order one.
    typical = sum(force for _, force in beam.loads) * wavenumber / beam.bed_stiffness
    scale = typical * wavenumber ** np.arange(4)

    def free_end_error(start: np.ndarray) -> np.ndarray:
        return _march(beam, *(start * scale[:2])).state[2:] / scale[2:]

    result = root(free_end_error, _coarse_start(beam) / scale[:2], tol=1e-13)
    if np.abs(result.fun).max() > 1e-8:
        raise OutOfScope("shooting did not converge")
    deflection, slope = result.x * scale[:2]
    return float(deflection), _march(beam, deflection, slope)


def _advance(state: np.ndarray, distance: float, ratio: float) -> np.ndarray:
    """The transfer matrix of w⁗ = −ratio·w, by its power series, applied to the state."""
    series = [
        sum((-ratio) ** term * distance ** (4 * term + order) / math.factorial(4 * term + order) for term in range(4))
        for order in range(4)
    ]
    matrix = [[series[j - i] if j >= i else -ratio * series[4 + j - i] for j in range(4)] for i in range(4)]
    return np.array(matrix) @ state


def _zero_of(order: int, state: np.ndarray, distance: float, ratio: float) -> float:
    return float(brentq(lambda x: _advance(state, x, ratio)[order], 0, distance, xtol=1e-14))


def _march(beam: _Beam, deflection: float, slope: float) -> _March:
    march = _March(np.array([deflection, slope, 0.0, 0.0]), deepest=deflection)
    position, is_bedded = 0.0, deflection > 0
    for stop, force in [*beam.loads, (beam.length_m, 0.0)]:
        while stop - position > 1e-13:
            ratio = beam.bed_stiffness / beam.stiffness if is_bedded else 0.0
            distance = min(beam.length_m / _STEPS, stop - position)
            after = _advance(march.state, distance, ratio)
            switches = (after[0] > 0) != is_bedded
            if switches and after[0] * march.state[0] < 0:
                distance = _zero_of(0, march.state, distance, ratio)
                after = _advance(march.state, distance, ratio)
            if march.state[1] > 0 > after[1]:
                crest = _advance(march.state, _zero_of(1, march.state, distance, ratio), ratio)
                march.deepest = max(march.deepest, crest[0])
            march.state, march.deepest = after, max(march.deepest, after[0])
            march.sagging = max(march.sagging, -beam.stiffness * after[2])
            march.contact += distance * is_bedded
            position, is_bedded = position + distance, is_bedded != switches
        march.state[3] += force / beam.stiffness
    return march


def _coarse_start(beam: _Beam) -> np.ndarray:
    """w(0) and w′(0) by finite differences, dropping the springs that pull until none does."""
    places, spacing = np.linspace(0, beam.length_m, _COARSE_NODES, retstep=True)
    curvature = np.diff(np.eye(_COARSE_NODES), 2, axis=0)
    bending = beam.stiffness / spacing**3 * curvature.T @ curvature
    forces = sum(force * np.clip(1 - np.abs(places - at) / spacing, 0, None) for at, force in beam.loads)
    springs = beam.bed_stiffness * spacing * np.r_[0.5, np.ones(_COARSE_NODES - 2), 0.5]
    w = np.ones(_COARSE_NODES)
    for _ in range(_COARSE_NODES):
        touching = w > 0
        w = np.linalg.solve(bending + np.diag(springs * touching), forces)
        if np.array_equal(w > 0, touching):
            break
    return np.array([w[0], (w[1] - w[0]) / spacing])
