"""Method A: plastic extensions as flows that shift each bar's elastic range, from event to event. In kN, m and mm."""

import numpy as np

from flawline.mechanics._hard.events import EventTracker, spring_influences
from flawline.mechanics._hard.family import Data, Response

_BARS = (1, 2, 3, 4)
_CYCLES = 5


def respond(data: Data) -> Response:
    rows = np.array([(1, 0), *((1, data[f"position{bar}_m"]) for bar in _BARS[1:])])
    stiffnesses = np.array([data[f"stiffness{bar}_kn_per_mm"] for bar in _BARS])
    ratio = data["hardening_percent"] / 100
    if ratio >= 1:
        raise ValueError("hardening_percent must be below 100")
    by_load, by_extension = spring_influences(rows, stiffnesses, np.zeros((2, 2)))

    # The state is the drop at x = 0, the tilt, four tensions, and the centres of their elastic ranges.
    by_yielding = np.vstack([-by_extension, np.diag(stiffnesses * ratio / (1 - ratio))])
    by_kelvin = np.vstack([-by_extension, np.zeros((4, 4))]) * data["expansion_mm_per_k"]
    at_load = np.array([1, data["load_position_m"]])
    loading = np.concatenate([by_load @ at_load * data["load_kn"], np.zeros(4)])
    off_centre = np.eye(10)[2:6] - np.eye(10)[6:]
    strengths = [data[f"strength{bar}_kn"] for bar in _BARS]
    beam = EventTracker(np.vstack([-off_centre, off_centre]), strengths * 2, [False] * 8)
    influence = np.hstack([by_yielding, -by_yielding])
    first, second, third = (by_kelvin[:, bar - 1] * data[f"heating{bar}_k"] for bar in (1, 2, 3))

    beam.follow(loading, influence)
    ends, yielding_of_bar4 = [], []
    for _ in range(_CYCLES):
        for change in (second, third - second, -third):
            beam.follow(change, influence)
        ends.append(beam.state)
        yielding_of_bar4.append(by_extension[5, 3] * beam.flow[[3, 7]].sum() - beam.least_reserve[[3, 7]].min())
    for change in (first, -first, -loading):
        beam.follow(change, influence)
    return {
        "drop1_mm": ends[0][0],
        "bar4": yielding_of_bar4[0],
        "tension2_kn": ends[1][4],
        "drop4_mm": rows[3] @ ends[3][:2],
        "ratcheted_drop_mm": at_load @ ends[4][:2],
        "final_drop_mm": beam.state[0],
        "residual_tension_kn": beam.state[3],
    }
