"""T02 in OpenSees: elastic elements joined by stiff, perfectly plastic rotational springs, in kN and m.

It checks every answer but the shakedown factor.
"""

from contextlib import suppress
from itertools import accumulate, product
from typing import Any

import numpy as np

from flawline.mechanics.opensees.analysis import NotConverged, Params, advance, new_frame, prepare

_SECTIONS = ("A", "under_load1", "B", "under_load2", "C")
_HARDENING = 1e-11
_FAR_SIDE = 10
"""Added to a section's node to give the node on the other side of its hinge."""
_SMALL_FACTOR = 0.01
_ATTEMPTS = (
    (1e4, 200, "Newton"),
    (1e4, 200, "BFGS"),
    (3e3, 200, "BFGS"),
    (1e3, 200, "BFGS"),
    (1e3, 61, "BFGS"),
    (1e3, 1000, "BFGS"),
)
"""Hinge stiffness, load steps and algorithm. BFGS copes with one hinge unloading as another forms."""


def solve(ops: Any, params: Params) -> Params | None:
    collapse = _collapse_factor(ops, params)
    if collapse < params["peak_load_factor"]:
        return None
    return _first_hinge(ops, params) | {
        "collapse_factor": collapse,
        "residual_moment_b_knm": _residual_at_b(ops, params),
    }


def _first_hinge(ops: Any, params: Params) -> Params:
    capacities = _build_and_settle(ops, params, hinge_stiffness=1e4)
    settled = _moments(ops)
    _load_by(ops, _SMALL_FACTOR, 1, "Newton")
    rates = (_moments(ops) - settled) / _SMALL_FACTOR
    with np.errstate(divide="ignore", invalid="ignore"):
        factors = np.where(np.abs(rates) > 1e-3, (np.sign(rates) * capacities - settled) / rates, np.inf)
    return {"first_hinge_factor": float(factors.min()), "first_hinge_location": _SECTIONS[int(factors.argmin())]}


def _residual_at_b(ops: Any, params: Params) -> float:
    # Stiff hinges can set Newton's method cycling. A failed step spoils the model, so each attempt starts afresh.
    for hinge_stiffness, steps, algorithm in _ATTEMPTS:
        with suppress(NotConverged):
            _build_and_settle(ops, params, hinge_stiffness)
            _load_by(ops, params["peak_load_factor"], steps, algorithm)
            # Newton's method would start to unload from the hinges' plastic tangent, and diverge.
            _load_by(ops, -params["peak_load_factor"], 10, "ModifiedNewton", "-initial")
            return float(_moments(ops)[2])
    raise NotConverged("the load test did not converge")


def _collapse_factor(ops: Any, params: Params) -> float:
    """The plateau that the load reaches as a load point is pushed down. Only a span that collapses has one."""
    span = max(params["span1_m"], params["span2_m"])
    # Collapse does not depend on stiffness, and soft hinges converge more readily.
    for algorithm, node in product((("Newton",), ("ModifiedNewton", "-initial")), (1, 3)):
        _build_and_settle(ops, params, hinge_stiffness=3.0)
        prepare(ops, ("DisplacementControl", node, 2, -span / 5000))
        ops.algorithm(*algorithm)
        ops.test("NormUnbalance", 1e-6, 5000 if len(algorithm) > 1 else 50)
        for _ in range(2000):
            before = ops.getLoadFactor(2)
            # If the other span runs away, the hinges' trace of hardening carries any load.
            if ops.analyze(1) != 0 or max(abs(ops.nodeDisp(loaded, 2)) for loaded in (1, 3)) > span:
                break
            if abs(ops.getLoadFactor(2) - before) < 1e-7:
                return float(ops.getLoadFactor(2))
    raise NotConverged("no mechanism was reached")


def _build_and_settle(ops: Any, params: Params, hinge_stiffness: float) -> np.ndarray:
    """Returns the sections' plastic moments. `hinge_stiffness` is in EI per metre."""
    first, second = params["load1_position_m"], params["load2_position_m"]
    places = accumulate((0.0, first, params["span1_m"] - first, second, params["span2_m"] - second))
    modulus = params["youngs_modulus_gpa"] * 1e6
    inertias = [params[f"inertia{span}_mm4"] * 1e-12 for span in (1, 1, 2, 2)]
    left, right = (params["yield_stress_mpa"] * params[f"plastic_modulus{span}_mm3"] * 1e-6 for span in (1, 2))
    capacities = np.array([left, left, min(left, right), right, right])
    is_pinned = {0: params["end_a"] == "pinned", 4: params["end_c"] == "pinned"}

    new_frame(ops, "Linear")
    for section, x in enumerate(places):
        ops.node(section, x, 0.0)
        ops.node(section + _FAR_SIDE, x, 0.0)
        stiffness = hinge_stiffness * modulus * max(inertias)
        ops.uniaxialMaterial("Steel01", section + 1, capacities[section], stiffness, _HARDENING)
        ops.element("zeroLength", section + _FAR_SIDE, section, section + _FAR_SIDE, "-mat", section + 1, "-dir", 3)
        if section in is_pinned:
            outer, inner = (section, section + _FAR_SIDE) if section == 0 else (section + _FAR_SIDE, section)
            ops.fix(outer, 1, 1, int(not is_pinned[section]))
            ops.fix(inner, 1, 1, 0)
        elif section != 2:
            ops.equalDOF(section, section + _FAR_SIDE, 1, 2)
    for element, inertia in enumerate(inertias):
        ops.element("elasticBeamColumn", element, element + _FAR_SIDE, element + 1, 0.01, modulus, inertia, 1)

    ops.pattern("Plain", 1, 1)
    for node in (2, 2 + _FAR_SIDE):
        ops.sp(node, 2, -params["settlement_mm"] * 1e-3)
    prepare(ops, ("LoadControl", 0.1))
    ops.algorithm("ModifiedNewton", "-initial")
    advance(ops, 10)
    ops.loadConst("-time", 0.0)
    ops.pattern("Plain", 2, 1)
    ops.load(1, 0.0, -params["load1_kn"], 0.0)
    ops.load(3, 0.0, -params["load2_kn"], 0.0)
    return capacities


def _load_by(ops: Any, factor: float, steps: int, *algorithm: str) -> None:
    prepare(ops, ("LoadControl", factor / steps))
    ops.algorithm(*algorithm)
    advance(ops, steps)


def _moments(ops: Any) -> np.ndarray:
    """Sagging moments at the five sections."""
    return np.array([-ops.eleForce(0, 3), *(ops.eleForce(element, 6) for element in range(4))])
