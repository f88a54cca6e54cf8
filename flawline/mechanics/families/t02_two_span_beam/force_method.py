"""Method A: support moments as redundants, mechanisms, and hinges tracked from event to event."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from flawline.mechanics.families.t02_two_span_beam.beam import Beam, collapsed, standing
from flawline.mechanics.family import OutOfScope, Solution

_TINY = 1e-9
_MAX_EVENTS = 20


def solve(beam: Beam) -> Solution:
    spread, flexibility, free, load_rotations, settlement_rotations = _redundant_system(beam)
    by_load = free - spread @ np.linalg.solve(flexibility, load_rotations)
    by_settlement = spread @ np.linalg.solve(flexibility, settlement_rotations)
    elastic, capacity = by_load.sum(axis=1), beam.plastic_moments

    mechanisms = list(_mechanisms(spread))
    collapse = _least_factor(mechanisms, capacity, elastic, elastic)
    if beam.peak_load_factor > collapse * (1 + _TINY):
        return collapsed(beam, collapse)
    if np.any(np.abs(by_settlement) >= capacity):
        raise OutOfScope("the settlement alone makes the beam yield")

    most, least = by_load.clip(min=0).sum(axis=1), by_load.clip(max=0).sum(axis=1)
    alternating = 1 / np.max((most - least) / (2 * capacity))
    shakedown = min(_least_factor(mechanisms, capacity, most, least), float(alternating))

    hinge_stiffness = spread @ np.linalg.solve(flexibility, spread.T)
    at_peak = _load(by_settlement, elastic, hinge_stiffness, capacity, beam.peak_load_factor)
    hinge_factors = _steps_to_yield(by_settlement, elastic, capacity)
    return standing(beam, hinge_factors, collapse, shakedown, at_peak - beam.peak_load_factor * elastic)


def _redundant_system(beam: Beam) -> tuple[np.ndarray, ...]:
    """S, the flexibilities, the simply supported moments and end rotations of each load, and the settlement's."""
    spread, flexibility = np.zeros((5, 3)), np.zeros((3, 3))
    free, rotations, settlement = np.zeros((5, 2)), np.zeros((3, 2)), np.zeros(3)
    spread[0, 0] = spread[2, 1] = spread[4, 2] = 1
    spans = ((beam.span1_m, beam.load1_position_m, beam.load1_kn), (beam.span2_m, beam.load2_position_m, beam.load2_kn))
    for index, ((length, left, load), stiffness) in enumerate(zip(spans, beam.stiffnesses, strict=True)):
        right, ends = length - left, slice(index, index + 2)
        spread[2 * index + 1, ends] = right / length, left / length
        flexibility[ends, ends] += length / (6 * stiffness) * np.array([[2, 1], [1, 2]])
        free[2 * index + 1, index] = load * left * right / length
        rotations[ends, index] = load * left * right / (6 * stiffness * length) * (length + np.array([right, left]))
        settlement[[1, 2 * index]] += np.array([1, -1]) * beam.settlement_mm * 1e-3 / length
    kept = [index for index, end in enumerate((beam.end_a, "fixed", beam.end_c)) if end == "fixed"]
    return spread[:, kept], flexibility[np.ix_(kept, kept)], free, rotations[kept], settlement[kept]


def _mechanisms(spread: np.ndarray) -> Iterator[np.ndarray]:
    """The minimal sets of hinge rotations θ with Sᵀθ = 0, in both signs."""
    sections = np.flatnonzero(spread.any(axis=1))
    for size in range(2, spread.shape[1] + 2):
        for hinges in map(list, combinations(sections, size)):
            _, singular, basis = np.linalg.svd(spread[hinges].T)
            if np.sum(singular > _TINY) == size - 1 and np.all(np.abs(basis[-1]) > _TINY):
                rotations = np.zeros(5)
                rotations[hinges] = basis[-1]
                yield from (rotations, -rotations)


def _least_factor(mechanisms: list[np.ndarray], capacity: np.ndarray, most: np.ndarray, least: np.ndarray) -> float:
    """The least ΣMp|θ| / Σmθ, with m the greatest moment where θ > 0 and the least elsewhere."""
    works = [(capacity @ np.abs(theta), np.where(theta > 0, most, least) @ theta) for theta in mechanisms]
    return float(min(dissipated / done for dissipated, done in works if done > _TINY))


def _steps_to_yield(moments: np.ndarray, rates: np.ndarray, capacity: np.ndarray) -> np.ndarray:
    moving = np.abs(rates) > _TINY * capacity
    return np.divide(np.sign(rates) * capacity - moments, rates, out=np.full(5, np.inf), where=moving)


def _load(
    moments: np.ndarray, elastic: np.ndarray, hinge_stiffness: np.ndarray, capacity: np.ndarray, peak: float
) -> np.ndarray:
    remaining = peak
    for _ in range(_MAX_EVENTS):
        rates = _moment_rates(moments, elastic, hinge_stiffness, capacity)
        step = min(remaining, float(_steps_to_yield(moments, rates, capacity).min()))
        moments, remaining = moments + step * rates, remaining - step
        if remaining <= 2 * _TINY * peak:
            return moments
    raise OutOfScope("the hinges did not settle")


def _moment_rates(
    moments: np.ndarray, elastic: np.ndarray, hinge_stiffness: np.ndarray, capacity: np.ndarray
) -> np.ndarray:
    """Hinges can unload, so find the ones that turn with their moment while no other passes Mp."""
    signs = np.sign(moments)
    yielded = np.flatnonzero(np.abs(moments) >= capacity * (1 - _TINY))
    for size in range(len(yielded) + 1):
        for turning in map(list, combinations(yielded, size)):
            block = hinge_stiffness[np.ix_(turning, turning)]
            if turning and np.linalg.cond(block) > 1e10:
                continue
            rotations = np.linalg.solve(block, elastic[turning])
            rates = elastic - hinge_stiffness[:, turning] @ rotations
            if np.all(signs[turning] * rotations >= 0) and np.all((signs * rates / capacity)[yielded] <= _TINY):
                return rates
    raise OutOfScope("the hinges form a mechanism before the peak")
