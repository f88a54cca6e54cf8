"""Method B: leapfrog steps in SI units, with the forces updated by increments and friction as a bounded impulse."""

import math

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics.family import OutOfScope

_STEP_S = 2.5e-5
_LONGEST_S = 20.0


class _Motion:
    def __init__(self, data: Data) -> None:
        self.data = data
        self.x = self.velocity = self.spring_force = 0.0
        self.buffer_face = data["buffer_gap_mm"] / 1e3

    def integrate(self, force_kn: float, seconds: float) -> tuple[float, float]:
        """Returns the least x and the greatest force in the buffer."""
        data, steps = self.data, max(1, math.ceil(seconds / _STEP_S))
        spring, buffer, stop = (1e6 * data[f"{part}_stiffness_kn_per_mm"] for part in ("spring", "buffer", "stop"))
        yield_force, crush_force = 1e3 * data["spring_strength_kn"], 1e3 * data["buffer_strength_kn"]
        step, stop_face = seconds / steps, data["stop_position_mm"] / 1e3
        half_kick = step / (2 * data["mass_kg"])
        grip = 1e3 * data["friction_kn"] * half_kick
        x, velocity, spring_force, face = self.x, self.velocity, self.spring_force, self.buffer_face
        least, hardest = x, 0.0
        for half in range(2 * steps):
            if half % 2:
                x += velocity * step
                spring_force = max(-yield_force, min(yield_force, spring_force + spring * velocity * step))
                least = min(least, x)
            net = 1e3 * force_kn - spring_force
            if x > face:
                face = max(face, x - crush_force / buffer)
                hardest = max(hardest, buffer * (x - face))
                net -= buffer * (x - face)
            if x < stop_face:
                net += stop * (stop_face - x)
            unhindered = velocity + net * half_kick
            if abs(unhindered) > grip:
                velocity = unhindered - math.copysign(grip, unhindered)
            elif velocity:
                velocity = 0.0
            else:
                break
        else:
            if seconds == _LONGEST_S:
                raise OutOfScope("the sled is still moving")
        self.x, self.velocity, self.spring_force, self.buffer_face = x, velocity, spring_force, face
        return least, hardest


def respond(data: Data) -> Response:
    sled, response = _Motion(data), {}
    first, _ = sled.integrate(data["force1_kn"], data["end1_ms"] / 1e3)
    pause, _ = sled.integrate(0, (data["start2_ms"] - data["end1_ms"]) / 1e3)
    response["velocity_m_per_s"] = sled.velocity
    second, _ = sled.integrate(data["force2_kn"], (data["end2_ms"] - data["start2_ms"]) / 1e3)
    response["position_mm"] = 1e3 * sled.x
    free, buffer_force = sled.integrate(0, _LONGEST_S)
    response["leftmost1_mm"], response["rest1_mm"] = 1e3 * min(first, pause, second, free), 1e3 * sled.x
    response["buffer"] = 1 if buffer_force else -1
    sled.velocity = data["blow_m_per_s"]
    sled.integrate(0, _LONGEST_S)
    return response | {"crush_mm": 1e3 * sled.buffer_face - data["buffer_gap_mm"], "rest2_mm": 1e3 * sled.x}
