"""Method B: the base's displacement and the drift as freedoms, and the yielding forces as states. In SI units."""

import math

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.rates import elastic_rate, integrate


def respond(data: Data) -> Response:
    parts = ("storey", "lead", "rubber", "wall")
    storey, lead, rubber, wall = (1e6 * data[f"{part}_stiffness_kn_per_mm"] for part in parts)
    storey_limit, lead_limit = 1e3 * data["storey_strength_kn"], 1e3 * data["lead_strength_kn"]
    gap = 1e-3 * data["gap_mm"]

    def rates(
        time: float, x: float, _: float, speed: float, drifting: float, strain: float, core: float
    ) -> list[float]:
        pulse, age = (1, time) if time < 2 else (2, time - 2)
        cycles = min(age / data[f"period{pulse}_s"], 1)
        ground = data[f"pulse{pulse}_m_per_s2"] * math.sin(math.tau * cycles)
        damping = math.copysign(1e3 * data["damper_kn_s2_per_m2"] * speed**2, speed)
        isolation = rubber * x + lead * core + damping + wall * (x - min(max(x, -gap), gap))
        base = (storey * strain - isolation) / (1e3 * data["base_mass_t"])
        roof = -storey * strain / (1e3 * data["roof_mass_t"])
        straining = elastic_rate(drifting, storey * strain, -storey_limit, storey_limit)
        return [
            speed,
            drifting,
            base - ground,
            roof - base,
            straining,
            elastic_rate(speed, lead * core, -lead_limit, lead_limit),
        ]

    first = integrate(rates, [0.0] * 6, 0, 2)
    second = integrate(rates, first[:, -1].tolist(), 2, 3.5)
    return {
        "greatest1_mm": 1e3 * max(first[0]),
        "base1_mm": 1e3 * first[0, -1],
        "drift1_mm": 1e3 * (first[1, -1] - first[4, -1]),
        "left_wall": 1 if min(first[0]) < -gap else -1,
        "greatest_mm": 1e3 * max(second[0]),
        "final_base_mm": 1e3 * second[0, -1],
        "final_drift_mm": 1e3 * (second[1, -1] - second[4, -1]),
    }
