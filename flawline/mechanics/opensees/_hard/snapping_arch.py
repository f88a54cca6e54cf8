"""H10, in kN, t, m and s: two corotational trusses."""

import math
from typing import Any

from flawline.mechanics.opensees._hard.transient import anchored_bar, distance, new_model, record, sine_pattern
from flawline.mechanics.opensees.analysis import Params

_LEFT, _RIGHT, _CROWN = range(1, 4)
_STEP_S = 1.25e-4


def respond(ops: Any, p: Params) -> dict[str, float]:
    new_model(ops, 2)
    crown, mass, pin = (float(p["crown_x_m"]), float(p["rise_m"])), float(p["mass_t"]), (p["span_m"], 0)
    ops.node(_CROWN, *crown, "-mass", mass, mass)
    length, stiffness = math.hypot(*crown), 1e3 * p["stiffness1_kn_per_mm"]
    ops.uniaxialMaterial("Steel01", _LEFT, float(p["strength1_kn"]), stiffness * length, 0.0)
    ops.uniaxialMaterial("Elastic", _RIGHT, 1e3 * p["stiffness2_kn_per_mm"] * math.dist(crown, pin))
    anchored_bar(ops, _LEFT, (0, 0), _CROWN)
    anchored_bar(ops, _RIGHT, pin, _CROWN)
    ops.rayleigh(p["drag_kn_s_per_m"] / mass, 0.0, 0.0, 0.0)
    for blast, start in ((1, 0), (2, 0.5)):
        sine_pattern(ops, blast, start, p[f"duration{blast}_s"])
        ops.load(_CROWN, 0.0, float(p[f"blast{blast}_kn"]))

    def y_mm() -> float:
        return float(1e3 * (crown[1] + ops.nodeDisp(_CROWN, 2)))

    def set_mm() -> float:
        return float(1e3 * (distance(ops, _LEFT, _CROWN) - length - ops.basicForce(_LEFT)[0] / stiffness))

    first = record(ops, 0.5, _STEP_S, y_mm)
    found = {"least1_mm": first.min(), "y1_mm": first[-1], "set1_mm": set_mm(), "heading": ops.nodeVel(_CROWN, 2)}
    second = record(ops, 0.9, _STEP_S, y_mm)
    return found | {"greatest_mm": second.max(), "final_y_mm": second[-1], "final_set_mm": set_mm()}
