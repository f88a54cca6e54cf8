"""H09, in kN, t, m and s: zero-length springs, with the gas law as a table. Closing is an element's extension."""

from typing import Any

import numpy as np

from flawline.mechanics.opensees._hard.transient import new_model, record, sine_pattern, steady_pattern
from flawline.mechanics.opensees.analysis import Params

_GROUND, _FOOT, _BODY = range(1, 4)
_SOIL, _GAS, _ORIFICE = range(1, 4)
_STEP_S = 2.5e-4


def respond(ops: Any, p: Params) -> dict[str, float]:
    new_model(ops, 1)
    ops.node(_GROUND, 0.0)
    ops.fix(_GROUND, 1)
    steady_pattern(ops, 1)
    for node, mass in ((_FOOT, float(p["foot_mass_t"])), (_BODY, float(p["body_mass_t"]))):
        ops.node(node, 0.0, "-mass", mass)
        ops.load(node, 9.81 * mass)
        ops.setNodeVel(node, 1, float(p["speed_m_per_s"]), "-commit")
        ops.setNodeAccel(node, 1, 9.81, "-commit")
    sine_pattern(ops, 2, 0.8, p["duration_s"])
    ops.load(_BODY, float(p["ram_kn"]))
    soil, strength = 1e3 * p["soil_stiffness_kn_per_mm"], float(p["soil_strength_kn"])
    ops.uniaxialMaterial("ElasticPPGap", _SOIL, soil, strength, 0.0, 0.0, "damage")
    volumes = np.geomspace(3, 0.05, 600)
    strokes, forces = (1 - volumes) * p["gas_length_mm"] / 1e3, p["gas_force_kn"] * (volumes**-1.3 - 1)
    ops.uniaxialMaterial("ElasticMultiLinear", _GAS, 0.0, "-strain", *strokes.tolist(), "-stress", *forces.tolist())
    ops.uniaxialMaterial("Viscous", _ORIFICE, float(p["orifice_kn_s2_per_m2"]), 2.0)
    for part, nodes in ((_SOIL, (_GROUND, _FOOT)), (_GAS, (_FOOT, _BODY)), (_ORIFICE, (_FOOT, _BODY))):
        ops.element("zeroLength", part, *nodes, "-mat", part, "-dir", 1)
    depths = [strength / soil]

    def stroke_mm() -> float:
        depths.append(ops.nodeDisp(_FOOT, 1))
        return float(1e3 * (ops.nodeDisp(_BODY, 1) - depths[-1]))

    first = record(ops, 0.8, _STEP_S, stroke_mm)
    found = {"stroke1_mm": first.max(), "crush1_mm": 1e3 * (max(depths) - depths[0]), "final_stroke1_mm": first[-1]}
    found["heading"] = ops.nodeVel(_BODY, 1) - ops.nodeVel(_FOOT, 1)
    second = record(ops, 1.4, _STEP_S, stroke_mm)
    return found | {
        "stroke_mm": second.max(),
        "crush_mm": 1e3 * (max(depths) - depths[0]),
        "final_stroke_mm": second[-1],
    }
