"""Method A: each guy's plastic stretch and slack are flows, followed from event to event. In kN and mm."""

import math

import numpy as np

from flawline.mechanics._hard.events import EventTracker, spring_influences
from flawline.mechanics._hard.family import Data, Response

_GUYS = range(1, 6)


def respond(data: Data) -> Response:
    angles = np.radians([data[f"direction{guy}_deg"] for guy in _GUYS])
    stiffnesses = np.array([data[f"stiffness{guy}_kn_per_mm"] for guy in _GUYS])
    rows = -np.column_stack([np.cos(angles), np.sin(angles)])
    by_force, by_shortening = spring_influences(rows, stiffnesses, data["mast_stiffness_kn_per_mm"] * np.eye(2))

    # The state is x, y and the five tensions. The flows are five plastic stretches, then five slacks.
    tensions = np.eye(7)[2:]
    capacity = [data[f"strength{guy}_kn"] for guy in _GUYS] + [0.0] * 5
    mast = EventTracker(np.vstack([-tensions, tensions]), capacity, [False] * 5 + [True] * 5)
    influence = np.hstack([-by_shortening, by_shortening])
    gusts = [np.array([data[f"force{gust}_x_kn"], data[f"force{gust}_y_kn"]]) for gust in range(1, 5)]

    mast.follow(by_shortening.sum(axis=1) * data["take_up_mm"], influence)
    changes = (gusts[0], gusts[1] - gusts[0], gusts[2] - gusts[1], -gusts[2])
    _, second, third, calm = [mast.follow(by_force @ change, influence)[-1] for change in changes]
    tautness = calm[2:] - stiffnesses * mast.flow[5:]
    retightened = mast.follow(by_shortening[:, 2] * data["retightening_mm"], influence)[-1]
    final = mast.follow(by_force @ gusts[3], influence)[-1]

    # Mohr's circle of the stiffness of the taut guys.
    taut = stiffnesses * (tautness > 0)
    least_stiffness = data["mast_stiffness_kn_per_mm"] + (taut.sum() - abs(taut @ np.exp(2j * angles))) / 2
    return {
        "displacement3_y_mm": second[1],
        "tension4_kn": third[6],
        "frequency_hz": math.sqrt(1e3 * least_stiffness / data["mass_t"]) / (2 * math.pi),
        "guy4": tautness[3],
        "retightened_tension_kn": retightened[4],
        "final_x_mm": final[0],
        "final_y_mm": final[1],
    }
