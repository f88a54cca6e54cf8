"""T08 in OpenSees: 80 corotational elements, in N and mm. Its kinematics are exact, not shallow."""

from typing import Any

import numpy as np
from scipy.linalg import eigh
from threadpoolctl import threadpool_limits

from flawline.mechanics.opensees.analysis import Params, advance, new_frame, prepare

ELEMENTS = 80
_MIDDLE = ELEMENTS // 2
_STEPS = 40
_REFINEMENT = 8


def solve(ops: Any, params: Params) -> Params | None:
    _build(ops, params)
    step = 2 * params["rise_mm"] / _STEPS
    with threadpool_limits(1):
        if not _push_until_unstable(ops, step, _STEPS):
            return None
        # The strip is elastic, so it can be backed up and brought to the same point in finer steps.
        ops.integrator("DisplacementControl", _MIDDLE, 2, step)
        advance(ops)
        stable = _state(ops)
        states = [stable, *_push_until_unstable(ops, step / _REFINEMENT, _REFINEMENT + 1)]
        mode = _lowest_mode(ops)[1]
    before, after = states[-2:]
    force, deflection, thrust, moment = (before + (after - before) * before[0] / (before[0] - after[0]))[1:]
    left, right = (mode[ops.nodeDOFs(node)[1]] for node in (ELEMENTS // 4, ELEMENTS - ELEMENTS // 4))
    return {
        "instability_mode": "symmetric_snap" if left * right > 0 else "asymmetric_bifurcation",
        "critical_force_n": float(force),
        "critical_deflection_mm": float(deflection),
        "axial_force_n": float(thrust),
        "clamp_moment_nmm": float(abs(moment)),
    }


def _build(ops: Any, params: Params) -> None:
    new_frame(ops, "Corotational")
    for node, share in enumerate(np.linspace(0, 1, ELEMENTS + 1)):
        ops.node(node, share * params["span_mm"], params["rise_mm"] / 2 * (1 - np.cos(2 * np.pi * share)))
    width, thickness = params["width_mm"], params["thickness_mm"]
    section = width * thickness, params["youngs_modulus_gpa"] * 1e3, width * thickness**3 / 12
    for element in range(ELEMENTS):
        ops.element("elasticBeamColumn", element, element, element + 1, *section, 1)
    for clamp in (0, ELEMENTS):
        ops.fix(clamp, 1, 1, 1)
    ops.pattern("Plain", 1, 1)
    ops.load(_MIDDLE, 0.0, -1.0, 0.0)
    prepare(ops, ("LoadControl", 0.0), system="FullGeneral", tolerance=1e-8)


def _push_until_unstable(ops: Any, step: float, most: int) -> list[np.ndarray]:
    """The states up to the first unstable one, or nothing if all are stable."""
    ops.integrator("DisplacementControl", _MIDDLE, 2, -step)
    states = []
    for _ in range(most):
        advance(ops)
        states.append(_state(ops))
        if states[-1][0] <= 0:
            return states
    return []


def _state(ops: Any) -> np.ndarray:
    """The lowest eigenvalue, force, deflection, thrust and clamp moment."""
    thrust, _, moment = ops.eleForce(0)[:3]
    return np.array([_lowest_mode(ops)[0], ops.getLoadFactor(1), -ops.nodeDisp(_MIDDLE, 2), thrust, moment])


def _lowest_mode(ops: Any) -> tuple[float, np.ndarray]:
    size = ops.systemSize()
    values, vectors = eigh(np.reshape(ops.printA("-ret"), (size, size)), subset_by_index=(0, 0))
    return float(values[0]), vectors[:, 0]
