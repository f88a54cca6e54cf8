"""Slow stages, one to each unit of pseudo-time, in which every action follows a path of its own."""

from collections.abc import Sequence
from typing import Any

from flawline.mechanics.opensees.analysis import NotConverged, prepare

_STEPS = 250
_ELASTIC = (("ModifiedNewton", "-initial"), 5000, 1)
_ALGORITHMS = ((("Newton",), 20, 1), (("KrylovNewton",), 200, 1), _ELASTIC, (("KrylovNewton",), 200, 1000))
"""With their most iterations, and a factor on the tolerance.

Where a stage reverses, Newton's method can hop between branches for ever.
"""


def start_pattern(ops: Any, tag: int, values: Sequence[float]) -> None:
    """A pattern whose factor starts at zero, has these values at the ends of the stages, and keeps the last."""
    ops.timeSeries("Path", tag, "-dt", 1.0, "-values", 0.0, *map(float, values), *[float(values[-1])] * 12)
    ops.pattern("Plain", tag, tag)


def run_stage(ops: Any, steps: int = _STEPS, tolerance: float = 1e-9, starts_elastic: bool = False) -> None:
    """A structure that softens needs `starts_elastic` to unload, or Newton's method follows its falling branch."""
    prepare(ops, ("LoadControl", 1 / steps), "FullGeneral", tolerance)
    for step in range(steps):
        algorithms = (_ELASTIC,) if starts_elastic and step == 0 else _ALGORITHMS
        for algorithm, iterations, looseness in algorithms:
            ops.algorithm(*algorithm)
            ops.test("NormDispIncr", looseness * tolerance, iterations)
            if ops.analyze(1) == 0:
                break
        else:
            raise NotConverged("the analysis did not converge")


def cable_material(ops: Any, tag: int, stiffness: float, strength: float) -> None:
    """Yields in tension, and goes slack. With `damage`, a plastic stretch stays."""
    ops.uniaxialMaterial("ElasticPPGap", tag, float(stiffness), float(strength), 0.0, 0.0, "damage")
