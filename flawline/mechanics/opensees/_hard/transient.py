"""Motion by Newmark's average acceleration, and the elements that the models of H07 to H10 have in common."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from flawline.mechanics.opensees.analysis import NotConverged


def new_model(ops: Any, dimensions: int) -> None:
    ops.wipe()
    ops.model("basic", "-ndm", dimensions, "-ndf", dimensions)


def sine_pattern(ops: Any, tag: int, start: float, duration: float, cycles: float = 0.5) -> None:
    ops.timeSeries("Trig", tag, float(start), float(start + duration), duration / cycles)
    ops.pattern("Plain", tag, tag)


def steady_pattern(ops: Any, tag: int) -> None:
    ops.timeSeries("Constant", tag)
    ops.pattern("Plain", tag, tag)


def anchored_bar(ops: Any, tag: int, anchor: tuple[float, float], node: int) -> None:
    """Of unit area and of the material `tag`, so that its modulus is its stiffness times its initial length."""
    ops.node(tag, *map(float, anchor))
    ops.fix(tag, 1, 1)
    ops.element("corotTruss", tag, tag, node, 1.0, tag)


def distance(ops: Any, anchor: int, node: int) -> float:
    return math.dist(ops.nodeCoord(anchor), np.add(ops.nodeCoord(node), ops.nodeDisp(node)))


def record(ops: Any, until: float, step: float, look: Callable[[], float]) -> np.ndarray:
    """What `look` sees now, and after each step until then."""
    if ops.getTime() == 0:
        ops.constraints("Plain")
        ops.numberer("Plain")
        ops.system("FullGeneral")
        ops.test("NormDispIncr", 1e-10, 50)
        ops.algorithm("Newton")
        ops.integrator("Newmark", 0.5, 0.25)
        ops.analysis("Transient")
    seen = [look()]
    for _ in range(round((until - ops.getTime()) / step)):
        if ops.analyze(1, step) != 0:
            raise NotConverged("the analysis did not converge")
        seen.append(look())
    return np.array(seen)
