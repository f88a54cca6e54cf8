"""Method A: the load's coordinates in fixed steps. In kN, t, m and s."""

import math

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.marching import March, Pair, Yielding, half_sine

_STEP_S = 1.25e-3
_GRAVITY = 9.81


def respond(data: Data) -> Response:
    hoist, tag = (Yielding(data[f"stiffness{n}_kn_per_m"], data[f"strength{n}_kn"], is_one_way=True) for n in (1, 2))
    mass, drag, anchor_x, anchor_y = data["mass_t"], data["drag_kn_s_per_m"], data["anchor_x_m"], data["anchor_y_m"]

    def accelerate(time: float, x: float, y: float, speed_x: float, speed_y: float) -> Pair:
        to_hook, to_anchor = math.hypot(x, y), math.hypot(x - anchor_x, y - anchor_y)
        first = hoist.force(to_hook - data["length1_m"]) / to_hook
        second = tag.force(to_anchor - data["length2_m"]) / to_anchor
        push = data["push_kn"] * half_sine(time - 2.5, data["duration_s"])
        return (
            (push - first * x - second * (x - anchor_x) - drag * speed_x) / mass,
            _GRAVITY - (first * y + second * (y - anchor_y) + drag * speed_y) / mass,
        )

    load = March(accelerate, _STEP_S, position=(data["start_x_m"], data["start_y_m"]))
    xs, ys = load.run(2.5)
    response = {
        "leftmost1_m": xs.min(),
        "x1_m": xs[-1],
        "stretch1_mm": 1e3 * tag.set,
        "hoist": math.hypot(xs[-1], ys[-1]) - data["length1_m"] - hoist.set,
    }
    xs, ys = load.run(4)
    return response | {"final_x_m": xs[-1], "final_y_m": ys[-1], "final_stretch_mm": 1e3 * tag.set}
