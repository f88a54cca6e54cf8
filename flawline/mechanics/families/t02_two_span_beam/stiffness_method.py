"""Method B: four stiffness elements, the static theorems as linear programs, and return mapping in small steps."""

import numpy as np
from scipy.linalg import orth
from scipy.optimize import linprog

from flawline.mechanics.families.t02_two_span_beam.beam import FLAW_MARGIN, SECTIONS, Beam
from flawline.mechanics.family import Answers, OutOfScope, Solution
from flawline.mechanics.hermite import bending_matrix

_STEPS = 400
_MAX_SWEEPS = 20_000


def solve(beam: Beam) -> Solution:
    first, second, settled, kinks = _elastic_fields(beam)
    left, right = (
        beam.yield_stress_mpa * size / 1e6 for size in (beam.plastic_modulus1_mm3, beam.plastic_modulus2_mm3)
    )
    elastic, capacity = first + second, np.minimum([left] * 3 + [np.inf] * 2, [np.inf] * 2 + [right] * 3)
    self_stress = orth(kinks, rcond=1e-8)
    collapse = _greatest_safe_factor([elastic], self_stress, capacity)
    certificate = {"collapse_factor": collapse, "peak_over_collapse": beam.peak_load_factor / collapse}
    if beam.peak_load_factor > collapse:
        return Solution(None, certificate, is_clear=certificate["peak_over_collapse"] >= FLAW_MARGIN)
    if np.any(np.abs(settled) >= capacity):
        raise OutOfScope("the settlement alone makes the beam yield")
    shakedown = _greatest_safe_factor([0 * elastic, first, second, elastic], self_stress, capacity)
    hinge_factors = np.array(
        [
            max((limit - start) / rate, (-limit - start) / rate) if abs(rate) > 1e-9 * limit else np.inf
            for start, rate, limit in zip(settled, elastic, capacity, strict=True)
        ]
    )
    at_peak = _return_mapping(settled, beam.peak_load_factor * elastic / _STEPS, kinks, capacity)
    unloaded = at_peak - beam.peak_load_factor * elastic
    if np.max(np.abs(unloaded) / capacity) > 1 + 1e-9:
        raise OutOfScope("unloading is not elastic")
    first_factor, first_place = min(zip(hinge_factors.tolist(), SECTIONS, strict=True))
    answers: Answers = {"first_hinge_factor": first_factor, "first_hinge_location": first_place}
    answers |= {"collapse_factor": collapse, "shakedown_factor": shakedown, "residual_moment_b_knm": float(unloaded[2])}
    return Solution(answers, certificate)


def _elastic_fields(beam: Beam) -> tuple[np.ndarray, ...]:
    """Sagging moments at the five nodes from each load, the settlement, and a unit kink at each node.

    Each node has an upward deflection and a slope.
    """
    lengths = (
        beam.load1_position_m,
        beam.span1_m - beam.load1_position_m,
        beam.load2_position_m,
        beam.span2_m - beam.load2_position_m,
    )
    stiffness, to_moments = np.zeros((10, 10)), np.zeros((5, 10))
    kink_forces, locked_kinks = np.zeros((10, 5)), np.zeros((5, 5))
    for index, length in enumerate(lengths):
        inertia_m4 = (beam.inertia1_mm4 if index < 2 else beam.inertia2_mm4) / 1e12
        element = 1e6 * beam.youngs_modulus_gpa * inertia_m4 * bending_matrix(length)
        freedoms = slice(2 * index, 2 * index + 4)
        stiffness[freedoms, freedoms] += element
        # A node's moment is read, and its kink is put, at the start of the next element; C's at the end of the last.
        ends = [(index, 1, -1)] + ([(4, 3, 1)] if index == 3 else [])
        for node, row, sign in ends:
            to_moments[node, freedoms] = sign * element[row]
            kink_forces[freedoms, node] = sign * element[:, row]
            for other, other_row, other_sign in ends:
                locked_kinks[other, node] = -sign * other_sign * element[other_row, row]

    held = [0, 4, 8] + [1] * (beam.end_a == "fixed") + [9] * (beam.end_c == "fixed")
    free = [freedom for freedom in range(10) if freedom not in held]
    forces, displacements = np.zeros((10, 8)), np.zeros((10, 8))
    forces[2, 0], forces[6, 1], forces[:, 3:] = -beam.load1_kn, -beam.load2_kn, kink_forces
    displacements[4, 2] = -beam.settlement_mm * 1e-3
    displacements[free] = np.linalg.solve(stiffness[np.ix_(free, free)], (forces - stiffness @ displacements)[free])
    moments = to_moments @ displacements
    return moments[:, 0], moments[:, 1], moments[:, 2], moments[:, 3:] + locked_kinks


def _greatest_safe_factor(cases: list[np.ndarray], self_stress: np.ndarray, capacity: np.ndarray) -> float:
    """The greatest λ for which one residual field keeps |λm + residual| ≤ Mp in every load case."""
    rows = np.vstack([np.column_stack([case, self_stress]) for case in cases])
    objective = [-1.0] + [0.0] * self_stress.shape[1]
    result = linprog(objective, np.vstack([rows, -rows]), np.tile(capacity, 2 * len(cases)), bounds=(None, None))
    if not result.success:
        raise OutOfScope(f"the linear program failed: {result.message}")
    return float(result.x[0])


def _return_mapping(moments: np.ndarray, increment: np.ndarray, kinks: np.ndarray, capacity: np.ndarray) -> np.ndarray:
    """Each step's trial moments are brought back within Mp by adjusting one hinge's rotation at a time."""
    hinges = [node for node in range(5) if -kinks[node, node] > 1e-8 * np.abs(kinks).max()]
    rotations = np.zeros(5)
    for _ in range(_STEPS):
        moments = moments + increment + kinks @ rotations  # The last step's rotations are the first guess.
        for _ in range(_MAX_SWEEPS):
            largest_change = 0.0
            for node in hinges:
                stiffness = -kinks[node, node]
                trial = moments[node] + stiffness * rotations[node]
                excess = trial - max(-capacity[node], min(capacity[node], trial))
                if change := excess / stiffness - rotations[node]:
                    rotations[node] += change
                    moments = moments + kinks[:, node] * change
                    largest_change = max(largest_change, abs(change) * stiffness / capacity[node])
            if largest_change < 1e-11:
                break
        else:
            raise OutOfScope("the return mapping did not converge")
    return moments
