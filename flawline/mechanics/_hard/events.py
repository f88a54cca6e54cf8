"""What the families' methods A share: a piecewise linear structure, followed exactly from one event to the next.

The state y is a vector of forces and displacements. Each limit has a reserve, capacity + limits·y ≥ 0, and a flow that
changes only while the reserve is zero. A plastic flow or a slip can only grow. A reversible flow, such as a cable's
slack, can also shrink back to zero.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from flawline.mechanics.family import OutOfScope

_TINY = 1e-8
_MAX_EVENTS = 60
_LARGEST_RATE = 1e7


class EventTracker:
    def __init__(self, limits: np.ndarray, capacity: Sequence[float], is_reversible: Sequence[bool]) -> None:
        self.limits, self.capacity = limits, np.array(capacity, dtype=float)
        self.is_reversible = np.array(is_reversible)
        self.state, self.flow = np.zeros(limits.shape[1]), np.zeros(len(limits))
        self.least_reserve = self.capacity.copy()

    def reserve(self) -> np.ndarray:
        return self.capacity + self.limits @ self.state

    def follow(self, change: np.ndarray, influence: np.ndarray) -> list[np.ndarray]:
        """The states at the start of a stage, at each event and at its end.

        `change` is what the stage would do to the state if nothing flowed, and `influence` what a unit of each flow
        does to it.
        """
        drive, coupling = self.limits @ change, self.limits @ influence
        remaining, states, flowing = 1.0, [self.state], np.zeros(len(self.flow), dtype=bool)
        for _ in range(_MAX_EVENTS):
            reserve = self.reserve()
            is_open = self.is_reversible & (self.flow > _TINY)
            is_at_limit = (reserve <= _TINY) & ~is_open
            flowing, rates = _flow_rates(drive, coupling, is_open, is_at_limit, flowing)

            reserve_rates = drive + coupling @ rates
            nearing = ~is_open & ~is_at_limit & (reserve_rates < -_TINY)
            closing = is_open & (rates < -_TINY)
            step = min(
                [remaining, *(-reserve[nearing] / reserve_rates[nearing]), *(-self.flow[closing] / rates[closing])]
            )

            self.state = self.state + step * (change + influence @ rates)
            self.flow = self.flow + step * rates
            self.least_reserve = np.minimum(self.least_reserve, reserve + step * reserve_rates)
            states.append(self.state)
            remaining -= step
            if remaining <= 0:
                return states
            flowing = (flowing & ~closing) | (nearing & (reserve + step * reserve_rates <= _TINY))
        raise OutOfScope("the events of a stage did not come to an end")


def _flow_rates(
    drive: np.ndarray, coupling: np.ndarray, is_open: np.ndarray, is_at_limit: np.ndarray, guess: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which limits flow, and how fast: none flows backwards, and no other is passed. The likeliest sets come first."""
    undecided = np.flatnonzero(is_at_limit).tolist()
    for count in range(len(undecided) + 1):
        for switched in combinations(undecided, count):
            flowing = is_open | (guess & is_at_limit)
            flowing[list(switched)] ^= True
            rates = np.zeros(len(drive))
            try:
                rates[flowing] = np.linalg.solve(coupling[flowing][:, flowing], -drive[flowing])
            except np.linalg.LinAlgError:
                continue
            least_rate = np.where(flowing, rates, drive + coupling @ rates)[is_at_limit].min(initial=0)
            if least_rate >= -_TINY and np.abs(rates).max() < _LARGEST_RATE:
                return flowing, rates
    raise OutOfScope("the structure becomes a mechanism")


def spring_influences(rows: np.ndarray, stiffnesses: np.ndarray, support: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The state (displacements, then spring forces) per unit load, and per unit of extension forced into a spring.

    A spring's extension is its row times the displacements. `support` is the stiffness of all else.
    """
    forces_by_displacement = stiffnesses[:, None] * rows
    flexibility = np.linalg.inv(support + rows.T @ forces_by_displacement)
    by_load = np.vstack([flexibility, forces_by_displacement @ flexibility])
    locked = np.vstack([np.zeros(rows.T.shape), np.diag(stiffnesses)])
    return by_load, locked - by_load @ forces_by_displacement.T
