"""H01, in kN and m: elastic members with the P-Δ transformation, joined by elastic-plastic rotational springs."""

import math
from typing import Any

from flawline.mechanics.opensees._hard.stages import run_stage, start_pattern
from flawline.mechanics.opensees.analysis import Params, new_frame

_A, _B, _C, _D, _E = range(1, 6)
_HINGE = 10
"""Added to a joint's number, it gives the node on the far side of its hinge, and the hinge's element."""
_AXIAL_STIFFNESS = 1e10
_SPRING = 12
"""A hinge's elastic stiffness, in EI/L. Its member is stiffened by the factors below, so that the two make one beam."""
_WITH_TWO_SPRINGS = (36 / 5, 36 / 5, 24 / 5)
_WITH_SPRING_AT_END = (9 / 2, 6.0, 3.0)
_JACK = 20


def respond(ops: Any, p: Params) -> dict[str, float]:
    _build(ops, p)
    start_pattern(ops, 2, [p["column_load_kn"]])
    for joint in (_B, _D):
        ops.load(joint, 0.0, -1.0, 0.0)
    start_pattern(ops, 3, [p["beam_load1_kn"]] * 3 + [p["beam_load2_kn"]])
    ops.load(_C, 0.0, -1.0, 0.0)
    start_pattern(ops, _JACK, [0, p["sway1_mm"], p["sway2_mm"], p["sway2_mm"], p["sway3_mm"]])
    ops.sp(_B, 1, 1e-3)

    def jack_force() -> float:
        ops.reactions()
        return float(-ops.nodeReaction(_A, 1) - ops.nodeReaction(_E, 1))

    run_stage(ops)
    run_stage(ops)
    found = {"jack_force2_kn": jack_force()}
    hinge_b = _plastic_rotation_at_b(ops, p)
    run_stage(ops)
    found["deflection3_mm"] = -1e3 * ops.nodeDisp(_C, 2)
    found["hinge_b"] = max(hinge_b, _plastic_rotation_at_b(ops, p)) - 1e-8
    run_stage(ops)
    run_stage(ops)
    found["jack_force_kn"] = jack_force()

    ops.remove("loadPattern", _JACK)
    start_pattern(ops, _JACK + 1, [found["jack_force_kn"]] * 5 + [0])
    ops.load(_B, 1.0, 0.0, 0.0)
    run_stage(ops, starts_elastic=True)
    found["residual_sway_mm"], found["final_deflection_mm"] = 1e3 * ops.nodeDisp(_B, 1), -1e3 * ops.nodeDisp(_C, 2)
    return found | {"frequency_hz": _frequency(ops, p)}


def _build(ops: Any, p: Params, has_hinges: bool = True) -> None:
    new_frame(ops, "PDelta")
    ops.geomTransf("Linear", 2)
    height, span, to_c = p["height_m"], p["span_m"], p["load_position_m"]
    left, beam, right = (1e3 * p[f"{name}_stiffness_mnm2"] for name in ("left", "beam", "right"))
    places = ((0.0, 0.0), (0.0, height), (to_c, height), (span, height), (span, 0.0))
    springs = [_SPRING * each for each in (left / height, left / height, beam / to_c, right / height, right / height)]
    for joint, place, name, spring in zip((_A, _B, _C, _D, _E), places, "abcde", springs, strict=True):
        ops.node(joint, *place)
        ops.node(_HINGE + joint, *place)
        ops.uniaxialMaterial("Steel01", joint, p[f"strength_{name}_knm"] if has_hinges else 1e9, spring, 0.0)
        ops.uniaxialMaterial("Elastic", _HINGE + joint, _AXIAL_STIFFNESS)
        materials = (_HINGE + joint, _HINGE + joint, joint)
        ops.element("zeroLength", _HINGE + joint, joint, _HINGE + joint, "-mat", *materials, "-dir", 1, 2, 3)
    ops.fix(_A, 1, 1, 1)
    ops.fix(_E, 1, 1, 1)
    section = (_AXIAL_STIFFNESS, 1.0)
    ops.element("ModElasticBeam2d", 1, _HINGE + _A, _HINGE + _B, *section, left, *_WITH_TWO_SPRINGS, 1)
    ops.element("ModElasticBeam2d", 2, _B, _HINGE + _C, *section, beam, *_WITH_SPRING_AT_END, 2)
    ops.element("elasticBeamColumn", 3, _C, _D, *section, beam, 2)
    ops.element("ModElasticBeam2d", 4, _HINGE + _E, _HINGE + _D, *section, right, *_WITH_TWO_SPRINGS, 1)


def _plastic_rotation_at_b(ops: Any, p: Params) -> float:
    spring = _SPRING * 1e3 * p["left_stiffness_mnm2"] / p["height_m"]
    rotation = ops.nodeDisp(_HINGE + _B, 3) - ops.nodeDisp(_B, 3)
    return float(abs(rotation - ops.basicForce(_HINGE + _B)[2] / spring))


def _frequency(ops: Any, p: Params) -> float:
    """Of a frame whose hinges are locked, under the last loads."""
    _build(ops, p, has_hinges=False)
    start_pattern(ops, 2, [1])
    for joint, load in ((_B, "column_load_kn"), (_C, "beam_load2_kn"), (_D, "column_load_kn")):
        ops.load(joint, 0.0, -p[load], 0.0)
    run_stage(ops, steps=1)
    ops.mass(_B, p["mass_t"], 0.0, 0.0)
    return math.sqrt(ops.eigen("-fullGenLapack", 1)[0]) / (2 * math.pi)
