"""What methods B of H07 to H10 share: elastic extensions as states of a first-order system, by adaptive Runge–Kutta."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.integrate import solve_ivp

from flawline.mechanics.family import OutOfScope

_SAMPLES = 4001
_LEAST_STEPS = 200
"""So that no brief contact is stepped over."""


def integrate(rates: Callable[..., Sequence[float]], state: Sequence[float], start: float, end: float) -> np.ndarray:
    """A history for each state. `rates` takes the time, and then the states."""
    solution = solve_ivp(
        lambda time, states: rates(time, *states.tolist()),
        (start, end),
        state,
        t_eval=np.linspace(start, end, _SAMPLES),
        max_step=(end - start) / _LEAST_STEPS,
        rtol=1e-8,
        atol=1e-9,
    )
    if not solution.success:
        raise OutOfScope(f"the integration failed: {solution.message}")
    return np.asarray(solution.y)


def elastic_rate(rate: float, force: float, least: float, most: float) -> float:
    """The part of a rate of extension that is elastic: none while the force is at a limit and would pass it."""
    is_flowing = (force >= most and rate > 0) or (force <= least and rate < 0)
    return 0.0 if is_flowing else rate
