"""Method A: the body's and the foot's displacements in fixed steps. In kN, t, m and s."""

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.marching import March, Pair, Yielding, half_sine
from flawline.mechanics.family import OutOfScope

_STEP_S = 4e-4
_GRAVITY = 9.81


def respond(data: Data) -> Response:
    soil = Yielding(1e3 * data["soil_stiffness_kn_per_mm"], data["soil_strength_kn"], is_one_way=True)
    length, gas, orifice = data["gas_length_mm"] / 1e3, data["gas_force_kn"], data["orifice_kn_s2_per_m2"]

    def accelerate(time: float, body: float, foot: float, body_speed: float, foot_speed: float) -> Pair:
        room, closing = 1 - (body - foot) / length, body_speed - foot_speed
        if room <= 0:
            raise OutOfScope("the strut closes completely")
        strut = gas * (room**-1.3 - 1) + orifice * closing * abs(closing)
        ram = data["ram_kn"] * half_sine(time - 0.8, data["duration_s"])
        on_body, on_foot = ram - strut, strut - soil.force(foot)
        return _GRAVITY + on_body / data["body_mass_t"], _GRAVITY + on_foot / data["foot_mass_t"]

    leg = March(accelerate, _STEP_S, velocity=(data["speed_m_per_s"], data["speed_m_per_s"]))
    body, foot = 1e3 * leg.run(0.8)
    response = {
        "stroke1_mm": (body - foot).max(),
        "crush1_mm": 1e3 * soil.set,
        "final_stroke1_mm": body[-1] - foot[-1],
        "heading": leg.velocity[0] - leg.velocity[1],
    }
    body, foot = 1e3 * leg.run(1.4)
    return response | {
        "stroke_mm": (body - foot).max(),
        "crush_mm": 1e3 * soil.set,
        "final_stroke_mm": body[-1] - foot[-1],
    }
