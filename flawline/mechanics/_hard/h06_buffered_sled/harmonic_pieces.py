"""Method A: between events the motion is harmonic or uniformly accelerated, and is solved exactly.

In kN, mm, ms and kg, so velocities are in m/s.
"""

import math

from scipy.optimize import brentq

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics.family import OutOfScope

_TINY = 1e-9
_MAX_EVENTS = 2000
_UNTIL_REST_MS = 1e6


class _Sled:
    def __init__(self, data: Data) -> None:
        self.data = data
        self.x = self.velocity = self.spring_set = self.crush = self.leftmost = 0.0
        self.deepest_in_buffer = -math.inf
        self.spring_reach = data["spring_strength_kn"] / data["spring_stiffness_kn_per_mm"]
        self.buffer_reach = data["buffer_strength_kn"] / data["buffer_stiffness_kn_per_mm"]

    @property
    def buffer_face(self) -> float:
        return self.data["buffer_gap_mm"] + self.crush

    def resistance(self) -> float:
        data = self.data
        return (
            data["spring_stiffness_kn_per_mm"] * (self.x - self.spring_set)
            + data["buffer_stiffness_kn_per_mm"] * max(self.x - self.buffer_face, 0)
            + data["stop_stiffness_kn_per_mm"] * min(self.x - data["stop_position_mm"], 0)
        )

    def piece_ahead(self, way: float) -> tuple[float, float]:
        """The stiffness that the sled meets if it moves that way, and how far it stays so."""
        data, ahead = self.data, self.x + way * _TINY
        elastic_ranges = (
            ("spring", self.spring_set - self.spring_reach, self.spring_set + self.spring_reach),
            ("buffer", self.buffer_face, self.buffer_face + self.buffer_reach),
            ("stop", -math.inf, data["stop_position_mm"]),
        )
        stiffness = sum(data[f"{part}_stiffness_kn_per_mm"] for part, low, high in elastic_ranges if low < ahead < high)
        distances = [way * (edge - self.x) for _, *edges in elastic_ranges for edge in edges]
        return stiffness, min((distance for distance in distances if distance > _TINY), default=math.inf)

    def run(self, force: float, duration: float) -> None:
        friction, mass = self.data["friction_kn"], self.data["mass_kg"]
        for _ in range(_MAX_EVENTS):
            net = force - self.resistance()
            if duration <= 0 or (self.velocity == 0 and abs(net) <= friction):
                return
            way = math.copysign(1, self.velocity or net)
            stiffness, room = self.piece_ahead(way)
            time, travel, speed = _glide(
                abs(self.velocity), (way * net - friction) / mass, stiffness / mass, room, duration
            )
            duration -= time
            self.x, self.velocity = self.x + way * travel, way * speed
            self.deepest_in_buffer = max(self.deepest_in_buffer, self.x - self.buffer_face)
            self.spring_set = min(max(self.spring_set, self.x - self.spring_reach), self.x + self.spring_reach)
            self.crush += max(self.x - self.buffer_face - self.buffer_reach, 0)
            self.leftmost = min(self.leftmost, self.x)
        raise OutOfScope("the sled did not come to rest")


def _glide(speed: float, push: float, omega_squared: float, room: float, duration: float) -> tuple[float, float, float]:
    """Time, travel and speed when s″ = push − ω²s first stops, reaches `room` or has lasted `duration`."""
    omega = math.sqrt(omega_squared)

    def motion(time: float) -> tuple[float, float]:
        if not omega:
            return speed * time + push * time**2 / 2, speed + push * time
        cos, sin = math.cos(omega * time), math.sin(omega * time)
        return push / omega**2 * (1 - cos) + speed / omega * sin, push / omega * sin + speed * cos

    if omega:
        to_stop = math.atan2(speed * omega, -push) / omega
    elif push < 0:
        to_stop = -speed / push
    else:
        to_stop = math.inf
    time = min(to_stop, duration)
    if motion(time)[0] > room:
        time = brentq(lambda at: motion(at)[0] - room, 0, time, xtol=1e-13)
    travel, speed_then = motion(time)
    return time, travel, 0.0 if time == to_stop else speed_then


def respond(data: Data) -> Response:
    if not data["end1_ms"] <= data["start2_ms"] <= data["end2_ms"]:
        raise ValueError("end1_ms, start2_ms and end2_ms must come in that order")
    sled, response = _Sled(data), {}
    sled.run(data["force1_kn"], data["end1_ms"])
    sled.run(0, data["start2_ms"] - data["end1_ms"])
    response["velocity_m_per_s"] = sled.velocity
    sled.run(data["force2_kn"], data["end2_ms"] - data["start2_ms"])
    response["position_mm"], sled.deepest_in_buffer = sled.x, sled.x - sled.buffer_face
    sled.run(0, _UNTIL_REST_MS)
    response |= {"leftmost1_mm": sled.leftmost, "buffer": sled.deepest_in_buffer, "rest1_mm": sled.x}
    sled.velocity = data["blow_m_per_s"]
    sled.run(0, _UNTIL_REST_MS)
    return response | {"crush_mm": sled.crush, "rest2_mm": sled.x}
