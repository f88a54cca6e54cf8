"""Method A: the crown's coordinates in fixed steps. In kN, t, m and s."""

import math

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.marching import March, Pair, Yielding, half_sine

_STEP_S = 2.5e-4


def respond(data: Data) -> Response:
    span, crown, rise = data["span_m"], data["crown_x_m"], data["rise_m"]
    left, right = Yielding(1e3 * data["stiffness1_kn_per_mm"], data["strength1_kn"]), 1e3 * data["stiffness2_kn_per_mm"]
    left_length, right_length = math.hypot(crown, rise), math.hypot(span - crown, rise)
    mass, drag = data["mass_t"], data["drag_kn_s_per_m"]
    start, peak, duration = 0.0, data["blast1_kn"], data["duration1_s"]

    def accelerate(time: float, x: float, y: float, speed_x: float, speed_y: float) -> Pair:
        to_left = math.hypot(x, y)
        first, second = (
            left.force(to_left - left_length) / to_left,
            right * (1 - right_length / math.hypot(span - x, y)),
        )
        return (
            (second * (span - x) - first * x - drag * speed_x) / mass,
            (peak * half_sine(time - start, duration) - (first + second) * y - drag * speed_y) / mass,
        )

    if duration > 0.5:
        raise ValueError("duration1_s must be at most 0.5, when the second blast begins")
    arch = March(accelerate, _STEP_S, position=(crown, rise))
    ys = 1e3 * arch.run(0.5)[1]
    response = {"least1_mm": ys.min(), "y1_mm": ys[-1], "set1_mm": 1e3 * left.set, "heading": arch.velocity[1]}
    start, peak, duration = 0.5, data["blast2_kn"], data["duration2_s"]
    ys = 1e3 * arch.run(0.9)[1]
    return response | {"greatest_mm": ys.max(), "final_y_mm": ys[-1], "final_set_mm": 1e3 * left.set}
