"""H02, in kN and mm: guys as trusses of unit length, shortened by moving their anchors outward."""

import math
from typing import Any

from flawline.mechanics.opensees._hard.stages import cable_material, run_stage, start_pattern
from flawline.mechanics.opensees.analysis import Params

_HEAD, _FOOT = 10, 11


def respond(ops: Any, p: Params) -> dict[str, float]:
    ops.wipe()
    ops.model("basic", "-ndm", 2, "-ndf", 2)
    ops.node(_HEAD, 0.0, 0.0, "-mass", p["mass_t"] / 1e3, p["mass_t"] / 1e3)
    ops.node(_FOOT, 0.0, 0.0)
    ops.fix(_FOOT, 1, 1)
    ops.uniaxialMaterial("Elastic", _FOOT, p["mast_stiffness_kn_per_mm"])
    ops.element("zeroLength", _FOOT, _FOOT, _HEAD, "-mat", _FOOT, _FOOT, "-dir", 1, 2)
    for guy in range(1, 6):
        angle = math.radians(p[f"direction{guy}_deg"])
        ops.node(guy, math.cos(angle), math.sin(angle))
        cable_material(ops, guy, p[f"stiffness{guy}_kn_per_mm"], p[f"strength{guy}_kn"])
        ops.element("Truss", guy, _HEAD, guy, 1.0, guy)
        start_pattern(ops, guy, [p["take_up_mm"]] * 5 + [p["take_up_mm"] + p["retightening_mm"] * (guy == 3)])
        ops.sp(guy, 1, math.cos(angle))
        ops.sp(guy, 2, math.sin(angle))
    for tag, axis, load in ((6, "x", (1.0, 0.0)), (7, "y", (0.0, 1.0))):
        gusts = [p[f"force{gust}_{axis}_kn"] for gust in range(1, 5)]
        start_pattern(ops, tag, [0, *gusts[:3], 0, 0, gusts[3]])
        ops.load(_HEAD, *load)

    for _ in range(3):
        run_stage(ops)
    found = {"displacement3_y_mm": ops.nodeDisp(_HEAD, 2)}
    run_stage(ops)
    found["tension4_kn"] = ops.basicForce(5)[0]
    run_stage(ops)
    found["guy4"] = ops.basicForce(4)[0] - 1e-6
    found["frequency_hz"] = math.sqrt(ops.eigen("-fullGenLapack", 1)[0]) / (2 * math.pi)
    run_stage(ops)
    found["retightened_tension_kn"] = ops.basicForce(3)[0]
    run_stage(ops)
    found["final_x_mm"], found["final_y_mm"] = ops.nodeDisp(_HEAD)
    return found
