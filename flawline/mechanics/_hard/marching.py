"""What methods A of H07 to H10 share: two freedoms marched in fixed steps, with permanent sets by return mapping."""

import math
from collections.abc import Callable

import numpy as np

Pair = tuple[float, float]
Acceleration = Callable[[float, float, float, float, float], Pair]
"""From the time, two positions and two velocities. It is called once a step, so it may keep a history."""


class March:
    """Velocity Verlet. Damping is taken at a velocity extrapolated to the step's end, which keeps the second order."""

    def __init__(self, accelerate: Acceleration, step: float, position: Pair = (0, 0), velocity: Pair = (0, 0)) -> None:
        self.accelerate, self.step, self.steps_taken = accelerate, step, 0
        self.state = (*position, *velocity, *accelerate(0, *position, *velocity))

    @property
    def velocity(self) -> Pair:
        return self.state[2], self.state[3]

    def run(self, until: float) -> np.ndarray:
        """The two histories of position, from now until then."""
        accelerate, step, half = self.accelerate, self.step, self.step / 2
        x, y, speed_x, speed_y, rate_x, rate_y = self.state
        xs, ys, last = [x], [y], round(until / step)
        for count in range(self.steps_taken + 1, last + 1):
            speed_x += half * rate_x
            speed_y += half * rate_y
            x += step * speed_x
            y += step * speed_y
            rate_x, rate_y = accelerate(count * step, x, y, speed_x + half * rate_x, speed_y + half * rate_y)
            speed_x += half * rate_x
            speed_y += half * rate_y
            xs.append(x)
            ys.append(y)
        if not math.isfinite(x + y):
            raise OverflowError("the motion is too fast for the time step")
        self.state, self.steps_taken = (x, y, speed_x, speed_y, rate_x, rate_y), last
        return np.array([xs, ys])


class Yielding:
    """An elastic-perfectly plastic spring. One that acts one way only has no force at a negative extension."""

    def __init__(self, stiffness: float, strength: float, is_one_way: bool = False) -> None:
        self.stiffness, self.strength, self.is_one_way = stiffness, strength, is_one_way
        self.set = 0.0

    def force(self, extension: float) -> float:
        force = self.stiffness * (extension - self.set)
        if force < 0 and self.is_one_way:
            return 0.0
        if abs(force) > self.strength:
            force = math.copysign(self.strength, force)
            self.set = extension - force / self.stiffness
        return force


def half_sine(time: float, duration: float) -> float:
    return math.sin(math.pi * time / duration) if 0 < time < duration else 0.0
