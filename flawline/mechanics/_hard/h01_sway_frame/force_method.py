"""Method A: the five hinge moments as unknowns, from event to event. In kN, m and milliradians, so sways are in mm.

A moment is positive with tension inside the frame. Equilibrium gives the load on C and the columns' shear from the
moments, and virtual work gives compatibility: flexibility·M + hinge rotations = equilibriumᵀ·(deflection, sway).
"""

import math
from itertools import pairwise

import numpy as np

from flawline.mechanics._hard.events import EventTracker
from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics.family import OutOfScope

_DEFLECTION, _SWAY = 5, 6
_FULL_RELEASE_MM = 150.0


def respond(data: Data) -> Response:
    shear_of, by_load, by_sway, by_hinge = _influences(data)
    strengths = [data[f"strength_{hinge}_knm"] for hinge in "abcde"]
    moments = np.eye(5, 7)
    frame = EventTracker(np.vstack([-moments, moments]), strengths * 2, [False] * 10)
    influence = np.hstack([by_hinge, -by_hinge])

    def softening(beam_load: float) -> float:
        """ΣP/h, in kN/mm."""
        return (2 * data["column_load_kn"] + beam_load) / (1e3 * data["height_m"])

    def jack_force(state: np.ndarray, beam_load: float) -> float:
        return float(shear_of @ state[:5] - softening(beam_load) * state[_SWAY])

    def sway_to(sway: float) -> np.ndarray:
        return frame.follow(by_sway * (sway - frame.state[_SWAY]), influence)[-1]

    first_load, second_load = data["beam_load1_kn"], data["beam_load2_kn"]
    frame.follow(by_load * first_load, influence)
    pushed, pulled = sway_to(data["sway1_mm"]), sway_to(data["sway2_mm"])
    hinge_b = -by_hinge[1, 1] * frame.flow[[1, 6]].sum() - frame.least_reserve[[1, 6]].min()
    frame.follow(by_load * (second_load - first_load), influence)
    held = jack_force(sway_to(data["sway3_mm"]), second_load)

    # Easing the jack is moving the sway back until the force is zero, so long as the force falls all the way.
    for before, after in pairwise(frame.follow(-by_sway * math.copysign(_FULL_RELEASE_MM, held), influence)):
        share_before, share_after = jack_force(before, second_load) / held, jack_force(after, second_load) / held
        if share_after > share_before:
            break
        if share_after <= 0:
            released = before + (after - before) * share_before / (share_before - share_after)
            stiffness = shear_of @ by_sway[:5] - softening(second_load)
            return {
                "jack_force2_kn": jack_force(pushed, first_load),
                "deflection3_mm": pulled[_DEFLECTION],
                "hinge_b": hinge_b,
                "frequency_hz": math.sqrt(1e3 * stiffness / data["mass_t"]) / (2 * math.pi),
                "jack_force_kn": held,
                "residual_sway_mm": released[_SWAY],
                "final_deflection_mm": released[_DEFLECTION],
            }
    raise OutOfScope("the frame cannot stand without the jack")


def _influences(data: Data) -> tuple[np.ndarray, ...]:
    """The shear per unit moment; then the state (moments, deflection, sway) per unit load, sway and hinge rotation."""
    height, left = data["height_m"], data["load_position_m"]
    right = data["span_m"] - left
    if right <= 0:
        raise ValueError("load_position_m must lie inside span_m")
    members = (
        (height, data["left_stiffness_mnm2"]),
        (left, data["beam_stiffness_mnm2"]),
        (right, data["beam_stiffness_mnm2"]),
        (height, data["right_stiffness_mnm2"]),
    )
    load_of = np.array([0, -1 / left, 1 / left + 1 / right, -1 / right, 0])
    shear_of = np.array([-1, 1, 0, -1, 1]) / height
    system = np.zeros((7, 7))
    for start, (length, stiffness) in enumerate(members):
        system[start : start + 2, start : start + 2] += length / (6 * stiffness) * np.array([[2, 1], [1, 2]])
    system[:5, _DEFLECTION], system[:5, _SWAY] = -load_of, -shear_of
    system[_DEFLECTION, :5], system[_SWAY, _SWAY] = load_of, 1
    inverse = np.linalg.inv(system)
    return shear_of, inverse[:, _DEFLECTION], inverse[:, _SWAY], -inverse[:, :5]
