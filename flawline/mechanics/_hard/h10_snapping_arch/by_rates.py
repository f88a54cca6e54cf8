"""Method B: the crown as a complex number, with both bars' elastic extensions as states. In SI units."""

import math

import numpy as np

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.rates import elastic_rate, integrate


def respond(data: Data) -> Response:
    start, limit = complex(data["crown_x_m"], data["rise_m"]), 1e3 * data["strength1_kn"]

    def rates(time: float, x: float, y: float, speed_x: float, speed_y: float, *bars: float) -> list[float]:
        crown, velocity = complex(x, y), complex(speed_x, speed_y)
        left, right = ((crown - pin) / abs(crown - pin) for pin in (0, data["span_m"]))
        first, second = (1e6 * data[f"stiffness{n}_kn_per_mm"] * each for n, each in enumerate(bars, 1))
        blast, age = (1, time) if time < 0.5 else (2, time - 0.5)
        force = 1e3j * data[f"blast{blast}_kn"] * math.sin(math.pi * min(age / data[f"duration{blast}_s"], 1))
        force -= first * left + second * right + 1e3 * data["drag_kn_s_per_m"] * velocity
        acceleration = force / (1e3 * data["mass_t"])
        stretching = elastic_rate((velocity / left).real, first, -limit, limit)
        return [speed_x, speed_y, acceleration.real, acceleration.imag, stretching, (velocity / right).real]

    def set_mm(history: np.ndarray) -> float:
        return 1e3 * float(abs(complex(*history[:2, -1])) - abs(start) - history[4, -1])

    early = integrate(rates, [start.real, start.imag, 0, 0, 0, 0], 0, 0.5)
    late = integrate(rates, early[:, -1].tolist(), 0.5, 0.9)
    return {
        "least1_mm": 1e3 * min(early[1]),
        "y1_mm": 1e3 * early[1, -1],
        "set1_mm": set_mm(early),
        "heading": early[3, -1],
        "greatest_mm": 1e3 * max(late[1]),
        "final_y_mm": 1e3 * late[1, -1],
        "final_set_mm": set_mm(late),
    }
