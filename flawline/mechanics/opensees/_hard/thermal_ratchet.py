"""H05, in kN and m: `Steel01` trusses of unit length under a very stiff beam. Heating a bar lowers its anchor."""

from typing import Any

from flawline.mechanics.opensees._hard.stages import run_stage, start_pattern
from flawline.mechanics.opensees.analysis import Params, new_frame

_ANCHOR, _LOAD = 10, 5
_RIGID = 1e11
_STEPS = 100


def respond(ops: Any, p: Params) -> dict[str, float]:
    new_frame(ops, "Linear")
    ops.node(_LOAD, p["load_position_m"], -1.0)
    ops.fix(_LOAD, 1, 0, 0)
    hot_bars = [None, *[2, 3, None] * 5, 1, None]
    for bar, x in enumerate((0.0, p["position2_m"], p["position3_m"], p["position4_m"]), 1):
        ops.node(bar, x, 0.0)
        ops.element("elasticBeamColumn", _ANCHOR + bar, _LOAD, bar, _RIGID, 1.0, _RIGID, 1)
        ops.node(_ANCHOR + bar, x, 1.0)
        ops.fix(_ANCHOR + bar, 1, 0, 1)
        stiffness = 1e3 * p[f"stiffness{bar}_kn_per_mm"]
        ops.uniaxialMaterial("Steel01", bar, p[f"strength{bar}_kn"], stiffness, p["hardening_percent"] / 100)
        ops.element("Truss", bar, bar, _ANCHOR + bar, 1.0, bar)
        start_pattern(ops, _ANCHOR + bar, [p[f"heating{bar}_k"] if hot == bar else 0 for hot in hot_bars])
        ops.sp(_ANCHOR + bar, 2, -p["expansion_mm_per_k"] / 1e3)
    start_pattern(ops, _LOAD, [p["load_kn"]] * len(hot_bars) + [0])
    ops.load(_LOAD, 0.0, -1.0, 0.0)

    def run(stages: int) -> None:
        for _ in range(stages):
            run_stage(ops, _STEPS, 1e-11)

    def drop(node: int) -> float:
        return float(-1e3 * ops.nodeDisp(node, 2))

    plastic_stretches = []
    for _ in range(4):
        run(1)
        plastic_stretches.append(abs(drop(4) - ops.basicForce(4)[0] / p["stiffness4_kn_per_mm"]))
    found = {"drop1_mm": drop(1), "bar4": max(plastic_stretches) - 1e-6}
    run(3)
    found["tension2_kn"] = ops.basicForce(3)[0]
    run(6)
    found["drop4_mm"] = drop(4)
    run(3)
    found["ratcheted_drop_mm"] = drop(_LOAD)
    run(3)
    return found | {"final_drop_mm": drop(1), "residual_tension_kn": ops.basicForce(2)[0]}
