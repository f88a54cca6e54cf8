"""What the families' methods B share: nonlinear springs on a linear structure, by return mapping and Newton's method.

A step is exact unless some spring changes its regime within it, so such a step is halved until it is very short.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from flawline.mechanics.family import OutOfScope

_HALVINGS = 18
_ITERATIONS = 12
_MAX_STEPS = 4000
_RESIDUAL = 1e-8
_OVERSHOOT = 1e-9


@dataclass(frozen=True)
class SpringState:
    """`sets` are the permanent extensions, and `regimes` tell the branches of each spring's law apart."""

    forces: np.ndarray
    tangent: np.ndarray
    sets: np.ndarray
    regimes: tuple[int, ...]


Law = Callable[[np.ndarray, np.ndarray], SpringState]
"""From the extensions, and the permanent extensions at the start of the step."""


def yielding(stiffnesses: Sequence[float], strengths: Sequence[float], can_push: bool = True) -> Law:
    """Elastic-perfectly plastic springs. Those that cannot push go slack instead, which leaves no trace."""
    stiffness, strength = np.array(stiffnesses), np.array(strengths)

    def law(extensions: np.ndarray, sets: np.ndarray) -> SpringState:
        trial = stiffness * (extensions - sets)
        is_slack = (trial < 0) & (not can_push)
        is_yielding = (np.abs(trial) > strength + _OVERSHOOT) & ~is_slack
        forces = np.where(is_yielding, np.copysign(strength, trial), trial * ~is_slack)
        regimes = np.sign(trial) * is_yielding + 2 * is_slack
        tangent = np.diag(stiffness * (regimes == 0))
        return SpringState(forces, tangent, sets + is_yielding * (trial - forces) / stiffness, tuple(regimes.tolist()))

    return law


class SpringNetwork:
    """A spring's extension is its row times the displacements, plus its offset. `linear` is all other stiffness."""

    def __init__(self, linear: np.ndarray, rows: np.ndarray, law: Law) -> None:
        self.linear, self.rows, self.law = linear, rows, law
        self.displacements, self.loads = np.zeros(len(linear)), np.zeros(len(linear))
        self.offsets = np.zeros(len(rows))
        self.springs = law(self.offsets, self.offsets)
        self.has_yielded = np.zeros(len(rows), dtype=bool)

    def resistance(self) -> np.ndarray:
        return self.linear @ self.displacements + self.rows.T @ self.springs.forces

    def go(
        self, loads: np.ndarray | None = None, offsets: np.ndarray | None = None, held: dict[int, float] | None = None
    ) -> None:
        """Change the loads, the offsets and the `held` displacements steadily to these values."""
        held = held or {}
        start = np.concatenate([self.loads, self.offsets, self.displacements[list(held)]])
        end = np.concatenate(
            [self.loads if loads is None else loads, self.offsets if offsets is None else offsets, [*held.values()]]
        )
        # A stage starts on the elastic branches, lest a softening structure be sent on along its falling one.
        self.springs = self.law(self.rows @ self.displacements + self.offsets, self.springs.sets)
        done, targets, regimes = 0.0, [1.0], None
        for _ in range(_MAX_STEPS):
            is_shortest = targets[-1] - done <= 0.5**_HALVINGS
            actions = start + targets[-1] * (end - start)
            next_loads, next_offsets, positions = np.split(actions, [len(self.loads), len(end) - len(held)])
            found = self._equilibrium(next_loads, next_offsets, positions, list(held))
            if found and (is_shortest or found[1].regimes == regimes):
                self.has_yielded |= found[1].sets != self.springs.sets
                self.displacements, self.springs = found
                self.loads, self.offsets = next_loads, next_offsets
                done, regimes = targets.pop(), self.springs.regimes
                if not targets:
                    return
            elif is_shortest:
                raise OutOfScope("Newton's method did not converge")
            elif regimes is None:
                targets.append(0.5**_HALVINGS)
            else:
                targets.append((done + targets[-1]) / 2)
        raise OutOfScope("a stage took too many steps")

    def _equilibrium(
        self, loads: np.ndarray, offsets: np.ndarray, positions: np.ndarray, held: list[int]
    ) -> tuple[np.ndarray, SpringState] | None:
        displacements = self.displacements.copy()
        # The first iteration carries on along the branches of the last step.
        tangent = self.springs.tangent
        forces = self.springs.forces + tangent @ (offsets - self.offsets)
        residual = loads - self.linear @ displacements - self.rows.T @ forces
        for _ in range(_ITERATIONS):
            stiffness = self.linear + self.rows.T @ tangent @ self.rows
            if held:
                stiffness[held] = np.eye(len(loads))[held]
                residual[held] = positions - displacements[held]
            try:
                displacements = displacements + np.linalg.solve(stiffness, residual)
            except np.linalg.LinAlgError:
                return None
            springs = self.law(self.rows @ displacements + offsets, self.springs.sets)
            tangent, residual = springs.tangent, loads - self.linear @ displacements - self.rows.T @ springs.forces
            residual[held] = 0
            if np.abs(residual).max() < _RESIDUAL:
                return displacements, springs
        return None
