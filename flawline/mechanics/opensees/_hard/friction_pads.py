"""H03, in kN and m: a block of very stiff members on penalty contacts with Coulomb friction."""

import math
from typing import Any

from flawline.mechanics.opensees._hard.stages import run_stage, start_pattern
from flawline.mechanics.opensees.analysis import Params, new_frame

_GROUND, _STRUT, _ANCHOR, _HUB = 10, 20, 21, 30
_RIGID = 1e10


def respond(ops: Any, p: Params) -> dict[str, float]:
    new_frame(ops, "Linear")
    ops.node(_HUB, p["position3_m"] / 2, -1.0)

    def point(tag: int, x: float, y: float) -> int:
        ops.node(tag, x, y)
        ops.element("elasticBeamColumn", 100 + tag, _HUB, tag, _RIGID, 1.0, _RIGID, 1)
        return tag

    springs = [1e3 * p[f"{part}_stiffness_kn_per_mm"] for part in ("normal", "shear")]
    for pad, x in enumerate((0.0, p["position2_m"], p["position3_m"]), 1):
        ops.node(_GROUND + pad, x, 0.0)
        ops.fix(_GROUND + pad, 1, 1, 1)
        nodes = (_GROUND + pad, point(pad, x, 0.0))
        ops.element("zeroLengthContactASDimplex", pad, *nodes, *springs, p[f"friction{pad}"], "-orient", 0.0, 1.0, 0.0)
    slope = math.radians(p["strut_slope_deg"])
    ops.node(_ANCHOR, -math.cos(slope), p["strut_height_m"] - math.sin(slope))
    ops.fix(_ANCHOR, 1, 1, 1)
    ops.uniaxialMaterial("Elastic", _STRUT, 1e3 * p["strut_stiffness_kn_per_mm"])
    ops.element("Truss", _STRUT, _ANCHOR, point(_STRUT, 0.0, p["strut_height_m"]), 1.0, _STRUT)

    pushes = [p[f"push{number}_kn"] for number in (1, 2, 3, 3)]
    actions = (
        (point(4, p["weight_position_m"], 1.0), (0.0, -1.0), [p["weight_kn"]]),
        (point(5, 0.0, p["push_height_m"]), (1.0, 0.0), [0, *pushes, 0]),
        (point(6, p["ballast_position_m"], 1.0), (0.0, -1.0), [0, 0, 0, 0, p["ballast_kn"]]),
    )
    for node, direction, values in actions:
        start_pattern(ops, node, values)
        ops.load(node, *direction, 0.0)

    def ground_force(pad: int, axis: int) -> float:
        ops.reactions()
        return float(ops.nodeReaction(_GROUND + pad, axis))

    run_stage(ops)
    run_stage(ops)
    found = {"slide2_mm": 1e3 * ops.nodeDisp(1, 1), "pad1": -ops.nodeDisp(1, 2)}
    run_stage(ops)
    found["strut3_kn"] = ops.basicForce(_STRUT)[0]
    run_stage(ops)
    found["normal4_kn"], found["slide4_mm"] = ground_force(1, 2), 1e3 * ops.nodeDisp(1, 1)
    run_stage(ops)
    run_stage(ops)
    found["final_strut_kn"] = ops.basicForce(_STRUT)[0]
    return found | {f"final_friction{pad}_kn": ground_force(pad, 1) for pad in (1, 3)}
