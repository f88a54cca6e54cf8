"""Method A: the cantilever's influence lines, with the hangers' and the bearing's forces as redundants.

In kN and m, with deflections in mm. A segment that is yet to come moves as a weightless extension of the tip.
"""

import math

import numpy as np

from flawline.mechanics._hard.events import EventTracker
from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics.family import OutOfScope

# The state: three deflections, the clamp's moment, the forces in three hangers and the bearing, three plastic stretches
# and the rise of the bearing's seat. The flows are those forces and stretches.
_MOMENT, _FORCES, _STRETCHES, _SEAT = 3, 4, 8, 11
_BEARING = 3


def respond(data: Data) -> Response:
    segment, steel, composite = data["segment_m"], data["steel_stiffness_mnm2"], data["composite_stiffness_mnm2"]
    joints, unit = segment * np.arange(1, 4), np.eye(12)
    springs = [*(data[f"stiffness{hanger}_kn_per_mm"] for hanger in (1, 2, 3)), data["bearing_stiffness_kn_per_mm"]]
    strengths = [data[f"strength{hanger}_kn"] for hanger in (1, 2, 3)]

    def point_load(joint: int, rigidity: float) -> np.ndarray:
        near, far = np.minimum(joints, joints[joint]), np.maximum(joints, joints[joint])
        return np.concatenate([near**2 * (3 * far - near) / (6 * rigidity), [joints[joint]], np.zeros(8)])

    def uniform_load(reach: float) -> np.ndarray:
        """On the steel, from the clamp to `reach`."""
        x = np.minimum(joints, reach)
        deflections = x**2 * (6 * reach**2 - 4 * reach * x + x**2) / 24 + reach**3 * (joints - x) / 6
        return np.concatenate([deflections / steel, [reach**2 / 2], np.zeros(8)])

    def influence(rigidity: float) -> np.ndarray:
        props = [unit[_FORCES + prop] - point_load(joint, rigidity) for prop, joint in enumerate((0, 1, 2, 2))]
        return np.column_stack([*props, *unit[_STRETCHES:_SEAT]])

    # The reserves are each hanger's slack, the bearing's gap, and each hanger's spare strength.
    slacks = [unit[_FORCES + n] / springs[n] + unit[_STRETCHES + n] - unit[n] for n in range(3)]
    gap = unit[_FORCES + _BEARING] / springs[_BEARING] - unit[2] - unit[_SEAT]
    limits = np.array([*slacks, gap, *-unit[_FORCES : _FORCES + 3]])
    girder = EventTracker(limits, [math.inf] * 4 + strengths, [True] * 4 + [False] * 3)
    on_steel, on_composite = influence(steel), influence(composite)

    for n in range(3):
        jacking = data[f"jacking{n + 1}_kn"]
        if jacking >= strengths[n]:
            raise OutOfScope("a hanger is jacked beyond its yield force")
        weight = data["steel_weight_kn_per_m"] * (uniform_load(joints[n]) - uniform_load(joints[n] - segment))
        girder.follow(weight, on_steel)
        girder.follow(jacking * on_steel[:, n], on_steel)
        girder.flow[n], girder.capacity[n] = jacking, -slacks[n] @ girder.state
    erected = girder.state
    girder.capacity[_BEARING] = data["gap_mm"] + erected[2]
    poured = girder.follow(data["slab_weight_kn_per_m"] * uniform_load(joints[2]), on_steel)[-1]
    bearing = girder.flow[_BEARING] - springs[_BEARING] * girder.reserve()[_BEARING]
    loaded = girder.follow(data["load1_kn"] * point_load(1, composite), on_composite)[-1]
    unloaded = girder.follow(-data["load1_kn"] * point_load(1, composite), on_composite)[-1]
    lifted = girder.follow(data["lift_mm"] * unit[_SEAT], on_composite)[-1]
    final = girder.follow(data["load2_kn"] * point_load(0, composite), on_composite)[-1]
    return {
        "tension3_kn": erected[_FORCES + 1],
        "bearing4": bearing,
        "deflection5_mm": loaded[1] - poured[1],
        "clamp_moment6_knm": unloaded[_MOMENT],
        "tension6_kn": unloaded[_FORCES + 1],
        "final_bearing_kn": final[_FORCES + _BEARING],
        "deflection8_mm": final[0] - lifted[0],
        "final_tension_kn": final[_FORCES + 1],
    }
