"""Method A: each pad's gap and its slips each way are flows, followed from event to event.

In kN, m and milliradians, so displacements are in mm. The block's freedoms are those of the point (0, 0): right, up
and anticlockwise.
"""

import math
from itertools import product

import numpy as np

from flawline.mechanics._hard.events import EventTracker, spring_influences
from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics.family import OutOfScope

_NORMALS, _SHEARS, _STRUT = slice(3, 6), slice(6, 9), 9
_PAD_REGIMES = np.array([(1, 1, 0), (1, 0, 1), (1, 0, -1), (0, 0, 0)])
"""Whether it touches, whether it sticks, and which way it slips."""
_REGIMES = np.array([each for each in product(_PAD_REGIMES, repeat=3) if sum(pad[0] for pad in each) >= 2])


def respond(data: Data) -> Response:
    slope = math.radians(data["strut_slope_deg"])
    rows = np.array(
        [(0, -1, -x) for x in (0, data["position2_m"], data["position3_m"])]
        + [(1, 0, 0)] * 3
        + [(math.cos(slope), math.sin(slope), -data["strut_height_m"] * math.cos(slope))]
    )
    stiffnesses = np.repeat([data[f"{part}_stiffness_kn_per_mm"] for part in ("normal", "shear", "strut")], (3, 3, 1))
    friction = np.array([data[f"friction{pad}"] for pad in (1, 2, 3)])
    _require_one_path(rows, stiffnesses, friction)
    by_load, by_extension = spring_influences(rows, stiffnesses, np.zeros((3, 3)))

    normals, shears = np.eye(10)[_NORMALS], np.eye(10)[_SHEARS]
    grips = friction[:, None] * normals
    block = EventTracker(np.vstack([normals, grips - shears, grips + shears]), [0.0] * 9, [True] * 3 + [False] * 6)
    influence = np.hstack([by_extension[:, :3], -by_extension[:, 3:6], by_extension[:, 3:6]])

    def add(load: tuple[float, float, float], size: float) -> np.ndarray:
        states = block.follow(by_load @ load * size, influence)
        if any(np.sum(state[_NORMALS] > 1e-6) < 2 for state in states if state.any()):
            raise OutOfScope("the block tips onto one pad")
        return states[-1]

    push = (1, 0, -data["push_height_m"])
    add((0, -1, -data["weight_position_m"]), data["weight_kn"])
    pushed = add(push, data["push1_kn"])
    pad1 = pushed[_NORMALS][0] - stiffnesses[0] * block.flow[0]
    pulled = add(push, data["push2_kn"] - data["push1_kn"])
    pushed_again = add(push, data["push3_kn"] - data["push2_kn"])
    add((0, -1, -data["ballast_position_m"]), data["ballast_kn"])
    final = add(push, -data["push3_kn"])
    return {
        "slide2_mm": pushed[0],
        "strut3_kn": pulled[_STRUT],
        "pad1": pad1,
        "normal4_kn": pushed_again[_NORMALS][0],
        "slide4_mm": pushed_again[0],
        "final_strut_kn": final[_STRUT],
        "final_friction1_kn": -final[_SHEARS][0],
        "final_friction3_kn": -final[_SHEARS][2],
    }


def _require_one_path(rows: np.ndarray, stiffnesses: np.ndarray, friction: np.ndarray) -> None:
    """Friction can allow two responses to one load. It does not if every regime's stiffness has one sign."""
    touches, sticks, slips = _REGIMES.transpose(2, 0, 1)
    tangents = np.tile(np.diag(stiffnesses), (len(_REGIMES), 1, 1))
    pads = np.arange(3)
    tangents[:, pads, pads] *= touches
    tangents[:, pads + 3, pads + 3] *= sticks
    tangents[:, pads + 3, pads] = slips * friction * stiffnesses[:3]
    if np.linalg.det(rows.T @ tangents @ rows).min() <= 0:
        raise OutOfScope("the friction is high enough to wedge the block, so its path may not be unique")
