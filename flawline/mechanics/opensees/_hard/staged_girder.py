"""H04, in kN and m: members join the model, free of stress, in the stage that builds them.

The steel is there from the start without its weight, which is the same as joining each segment along the tangent.
"""

from typing import Any

from flawline.mechanics.opensees._hard.stages import cable_material, run_stage, start_pattern
from flawline.mechanics.opensees.analysis import Params, new_frame

_CLAMP, _HANGER, _BEARING, _SLAB, _JACK = 4, 10, 20, 30, 40
_SEGMENTS = {1: (_CLAMP, 1), 2: (1, 2), 3: (2, 3)}
_STEPS = 100
_AXIAL_STIFFNESS = 1e9
_TRUSS_M = 1e4
"""OpenSees adds a joint's displacement to the length of a new truss, so trusses are long enough not to notice."""


def respond(ops: Any, p: Params) -> dict[str, float]:
    new_frame(ops, "Linear")
    length = p["segment_m"]
    ops.node(_CLAMP, 0.0, 0.0)
    ops.fix(_CLAMP, 1, 1, 1)
    for joint, nodes in _SEGMENTS.items():
        ops.node(joint, joint * length, 0.0)
        ops.element("elasticBeamColumn", joint, *nodes, _AXIAL_STIFFNESS, 1.0, 1e3 * p["steel_stiffness_mnm2"], 1)

    def begin(value: float, tag: int = 0) -> None:
        """A pattern that rises to `value` during the next stage."""
        stage = round(ops.getTime())
        start_pattern(ops, tag or 100 + stage, [0] * stage + [value])

    def spread(weight: float, *segments: int) -> None:
        begin(weight)
        ops.eleLoad("-ele", *segments, "-type", "-beamUniform", -1.0)
        run_stage(ops, _STEPS)

    def press(joint: int, load: float, tag: int = 0) -> float:
        """Returns the joint's downward movement, in mm."""
        before = ops.nodeDisp(joint, 2)
        begin(load, tag)
        ops.load(joint, 0.0, -1.0, 0.0)
        run_stage(ops, _STEPS)
        return float(1e3 * (before - ops.nodeDisp(joint, 2)))

    for joint in _SEGMENTS:
        spread(p["steel_weight_kn_per_m"], joint)
        jacking, stiffness = p[f"jacking{joint}_kn"], 1e3 * p[f"stiffness{joint}_kn_per_mm"] * _TRUSS_M
        press(joint, -jacking, _JACK + joint)
        ops.remove("loadPattern", _JACK + joint)
        ops.node(_HANGER + joint, joint * length, _TRUSS_M)
        ops.fix(_HANGER + joint, 1, 1, 1)
        cable_material(ops, joint, stiffness, p[f"strength{joint}_kn"])
        ops.uniaxialMaterial("InitStrainMaterial", _HANGER + joint, joint, jacking / stiffness)
        ops.element("Truss", _HANGER + joint, joint, _HANGER + joint, 1.0, _HANGER + joint)
    run_stage(ops, 1)
    found = {"tension3_kn": ops.basicForce(_HANGER + 2)[0]}

    ops.node(_BEARING, 3 * length, -_TRUSS_M)
    ops.fix(_BEARING, 1, 0, 1)
    stiffness, gap = 1e3 * p["bearing_stiffness_kn_per_mm"] * _TRUSS_M, p["gap_mm"] / 1e3 / _TRUSS_M
    ops.uniaxialMaterial("ElasticPPGap", _BEARING, stiffness, -1e9, -gap)
    ops.element("Truss", _BEARING, _BEARING, 3, 1.0, _BEARING)
    start_pattern(ops, _BEARING, [0] * (round(ops.getTime()) + 3) + [p["lift_mm"]])
    ops.sp(_BEARING, 2, 1e-3)
    spread(p["slab_weight_kn_per_m"], *_SEGMENTS)
    found["bearing4"] = -ops.basicForce(_BEARING)[0] - 1e-6

    added = 1e3 * (p["composite_stiffness_mnm2"] - p["steel_stiffness_mnm2"])
    for joint, nodes in _SEGMENTS.items():
        # A new element is born free of stress along the deflected chord, so the steel must hold its length.
        ops.element("elasticBeamColumn", _SLAB + joint, *nodes, 1.0, 1.0, added, 1)
    found["deflection5_mm"] = press(2, p["load1_kn"])
    press(2, -p["load1_kn"])
    ops.reactions()
    found["clamp_moment6_knm"], found["tension6_kn"] = ops.nodeReaction(_CLAMP, 3), ops.basicForce(_HANGER + 2)[0]
    run_stage(ops, _STEPS)
    found["deflection8_mm"] = press(1, p["load2_kn"])
    found["final_bearing_kn"], found["final_tension_kn"] = -ops.basicForce(_BEARING)[0], ops.basicForce(_HANGER + 2)[0]
    return found
