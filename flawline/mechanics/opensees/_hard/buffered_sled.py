"""H06, in kN, mm, ms and kg: central differences, with friction as a very stiff elastic-plastic spring."""

from typing import Any

from flawline.mechanics.opensees.analysis import NotConverged, Params

_SPRING, _BUFFER, _STOP, _FRICTION = range(1, 5)
_GROUND, _SLED = 1, 2
_STEP_MS = 0.02
_STEPS_A_LOOK = 25
_SLIP_MM = 2e-5
_STILL_MS, _LONGEST_MS = 30, 20_000


def respond(ops: Any, p: Params) -> dict[str, float]:
    _build(ops, p)
    places: list[float] = []
    buffer_forces: list[float] = []

    def run(force: float, duration: float) -> None:
        ops.remove("loadPattern", 1)
        ops.pattern("Plain", 1, 1)
        ops.load(_SLED, float(force))
        for _ in range(round(duration / _STEP_MS / _STEPS_A_LOOK)):
            if ops.analyze(_STEPS_A_LOOK, _STEP_MS) != 0:
                raise NotConverged("the analysis did not converge")
            places.append(ops.nodeDisp(_SLED, 1))
            buffer_forces.append(ops.basicForce(_BUFFER)[0])

    def come_to_rest() -> float:
        while ops.getTime() < _LONGEST_MS:
            start = len(places)
            run(0, _STILL_MS)
            if max(places[start:]) - min(places[start:]) <= 2.5 * _SLIP_MM:
                return places[-1]
        raise NotConverged("the sled did not come to rest")

    run(p["force1_kn"], p["end1_ms"])
    run(0, p["start2_ms"] - p["end1_ms"])
    found = {"velocity_m_per_s": ops.nodeVel(_SLED, 1)}
    run(p["force2_kn"], p["end2_ms"] - p["start2_ms"])
    found["position_mm"], released = places[-1], len(places) - 1
    found["rest1_mm"] = come_to_rest()
    found["leftmost1_mm"], found["buffer"] = min(0.0, *places), max(buffer_forces[released:]) - 1e-6
    ops.setNodeVel(_SLED, 1, p["blow_m_per_s"], "-commit")
    _prepare(ops)
    found["rest2_mm"] = come_to_rest()
    elastic_reach = p["buffer_gap_mm"] + p["buffer_strength_kn"] / p["buffer_stiffness_kn_per_mm"]
    return found | {"crush_mm": max(0.0, max(places) - elastic_reach)}


def _build(ops: Any, p: Params) -> None:
    ops.wipe()
    ops.model("basic", "-ndm", 1, "-ndf", 1)
    ops.node(_GROUND, 0.0)
    ops.node(_SLED, 0.0, "-mass", p["mass_kg"])
    ops.fix(_GROUND, 1)
    ops.timeSeries("Constant", 1)
    ops.uniaxialMaterial("Steel01", _SPRING, p["spring_strength_kn"], p["spring_stiffness_kn_per_mm"], 0.0)
    buffer = (p["buffer_stiffness_kn_per_mm"], p["buffer_strength_kn"], p["buffer_gap_mm"])
    ops.uniaxialMaterial("ElasticPPGap", _BUFFER, *buffer, 0.0, "damage")
    ops.uniaxialMaterial("ElasticPPGap", _STOP, p["stop_stiffness_kn_per_mm"], -1e9, p["stop_position_mm"])
    ops.uniaxialMaterial("Steel01", _FRICTION, p["friction_kn"], p["friction_kn"] / _SLIP_MM, 0.0)
    for part in (_SPRING, _BUFFER, _STOP, _FRICTION):
        ops.element("zeroLength", part, _GROUND, _SLED, "-mat", part, "-dir", 1)
    _prepare(ops)


def _prepare(ops: Any) -> None:
    ops.wipeAnalysis()
    ops.constraints("Plain")
    ops.numberer("Plain")
    ops.system("FullGeneral")
    ops.algorithm("Linear")
    ops.integrator("NewmarkExplicit", 0.5)
    ops.analysis("Transient")
