"""Method B: the stroke and the foot's displacement as freedoms, and the soil's elastic dent as a state. In SI units."""

import math

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.rates import elastic_rate, integrate


def respond(data: Data) -> Response:
    body_mass, foot_mass, length = 1e3 * data["body_mass_t"], 1e3 * data["foot_mass_t"], 1e-3 * data["gas_length_mm"]

    def rates(time: float, stroke: float, _: float, closing: float, sinking: float, dent: float) -> list[float]:
        gas = 1e3 * data["gas_force_kn"] * math.expm1(1.3 * math.log(length / (length - stroke)))
        strut = gas + math.copysign(1e3 * data["orifice_kn_s2_per_m2"] * closing**2, closing)
        soil = 1e6 * data["soil_stiffness_kn_per_mm"] * max(dent, 0)
        phase = min(max((time - 0.8) / data["duration_s"], 0), 1)
        body = (1e3 * data["ram_kn"] * math.sin(math.pi * phase) - strut) / body_mass
        foot = (strut - soil) / foot_mass
        denting = elastic_rate(sinking, soil, -math.inf, 1e3 * data["soil_strength_kn"])
        return [closing, sinking, body - foot, foot + 9.81, denting]

    first = integrate(rates, [0, 0, 0, data["speed_m_per_s"], 0], 0, 0.8)
    second = integrate(rates, first[:, -1].tolist(), 0.8, 1.4)
    return {
        "stroke1_mm": 1e3 * max(first[0]),
        "crush1_mm": 1e3 * (first[1, -1] - first[4, -1]),
        "final_stroke1_mm": 1e3 * first[0, -1],
        "heading": first[2, -1],
        "stroke_mm": 1e3 * max(second[0]),
        "crush_mm": 1e3 * (second[1, -1] - second[4, -1]),
        "final_stroke_mm": 1e3 * second[0, -1],
    }
