"""Method B: polar coordinates about the hook, with the ropes' elastic extensions as states. In SI units."""

import cmath
import math

import numpy as np

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.rates import elastic_rate, integrate


def respond(data: Data) -> Response:
    anchor, start = complex(data["anchor_x_m"], data["anchor_y_m"]), complex(data["start_x_m"], data["start_y_m"])
    mass, drag = 1e3 * data["mass_t"], 1e3 * data["drag_kn_s_per_m"]

    def rates(time: float, radius: float, angle: float, outward: float, spin: float, *ropes: float) -> list[float]:
        hoist, tag = (1e3 * data[f"stiffness{n}_kn_per_m"] * max(each, 0) for n, each in enumerate(ropes, 1))
        radial = cmath.rect(1, angle)
        velocity, away = complex(outward, radius * spin) * radial, radius * radial - anchor
        away /= abs(away)
        phase = min(max((time - 2.5) / data["duration_s"], 0), 1)
        force = 1e3 * data["push_kn"] * math.sin(math.pi * phase) + 9.81j * mass - drag * velocity - tag * away
        polar = (force / radial - hoist) / mass
        return [
            outward,
            spin,
            polar.real + radius * spin**2,
            (polar.imag - 2 * outward * spin) / radius,
            elastic_rate(outward, hoist, -math.inf, 1e3 * data["strength1_kn"]),
            elastic_rate((velocity / away).real, tag, -math.inf, 1e3 * data["strength2_kn"]),
        ]

    def tag_stretch_mm(history: np.ndarray) -> float:
        return 1e3 * float(abs(cmath.rect(*history[:2, -1]) - anchor) - data["length2_m"] - history[5, -1])

    slacks = abs(start) - data["length1_m"], abs(start - anchor) - data["length2_m"]
    first = integrate(rates, [*cmath.polar(start), 0, 0, *slacks], 0, 2.5)
    second = integrate(rates, first[:, -1].tolist(), 2.5, 4)
    xs, final = first[0] * np.cos(first[1]), cmath.rect(*second[:2, -1])
    return {
        "leftmost1_m": min(xs),
        "x1_m": xs[-1],
        "stretch1_mm": tag_stretch_mm(first),
        "hoist": first[4, -1],
        "final_x_m": final.real,
        "final_y_m": final.imag,
        "final_stretch_mm": tag_stretch_mm(second),
    }
