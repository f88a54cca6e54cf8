"""H07, in kN, t, m and s: zero-length springs, with the ground's motion as inertial loads."""

from typing import Any

from flawline.mechanics.opensees._hard.transient import new_model, record, sine_pattern
from flawline.mechanics.opensees.analysis import Params

_GROUND, _BASE, _ROOF = range(1, 4)
_STOREY, _RUBBER, _LEAD, _DAMPER, _RIGHT_WALL, _LEFT_WALL = range(1, 7)
_STEP_S = 5e-4


def respond(ops: Any, p: Params) -> dict[str, float]:
    new_model(ops, 1)
    masses = {_BASE: float(p["base_mass_t"]), _ROOF: float(p["roof_mass_t"])}
    ops.node(_GROUND, 0.0)
    ops.fix(_GROUND, 1)
    for node, mass in masses.items():
        ops.node(node, 0.0, "-mass", mass)
    stiffness = {part: 1e3 * p[f"{part}_stiffness_kn_per_mm"] for part in ("storey", "rubber", "lead", "wall")}
    ops.uniaxialMaterial("Steel01", _STOREY, float(p["storey_strength_kn"]), stiffness["storey"], 0.0)
    ops.uniaxialMaterial("Elastic", _RUBBER, stiffness["rubber"])
    ops.uniaxialMaterial("Steel01", _LEAD, float(p["lead_strength_kn"]), stiffness["lead"], 0.0)
    ops.uniaxialMaterial("Viscous", _DAMPER, float(p["damper_kn_s2_per_m2"]), 2.0)
    for wall, side in ((_RIGHT_WALL, 1), (_LEFT_WALL, -1)):
        ops.uniaxialMaterial("ElasticPPGap", wall, stiffness["wall"], side * 1e9, side * p["gap_mm"] / 1e3)
    ops.element("zeroLength", _STOREY, _BASE, _ROOF, "-mat", _STOREY, "-dir", 1)
    for part in (_RUBBER, _LEAD, _DAMPER, _RIGHT_WALL, _LEFT_WALL):
        ops.element("zeroLength", part, _GROUND, _BASE, "-mat", part, "-dir", 1)
    for pulse, start in ((1, 0), (2, 2)):
        sine_pattern(ops, pulse, start, p[f"period{pulse}_s"], cycles=1)
        for node, mass in masses.items():
            ops.load(node, -mass * p[f"pulse{pulse}_m_per_s2"])

    def base_mm() -> float:
        return float(1e3 * ops.nodeDisp(_BASE, 1))

    def permanent_drift_mm() -> float:
        return float(1e3 * (ops.nodeDisp(_ROOF, 1) - ops.basicForce(_STOREY)[0] / stiffness["storey"])) - base_mm()

    first = record(ops, 2, _STEP_S, base_mm)
    found = {"greatest1_mm": first.max(), "base1_mm": first[-1], "drift1_mm": permanent_drift_mm()}
    found["left_wall"] = -p["gap_mm"] - first.min()
    second = record(ops, 3.5, _STEP_S, base_mm)
    return found | {"greatest_mm": second.max(), "final_base_mm": second[-1], "final_drift_mm": permanent_drift_mm()}
