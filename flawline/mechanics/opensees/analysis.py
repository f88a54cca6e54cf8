"""The set-up that the OpenSees models share."""

from typing import Any

Params = dict[str, Any]


class NotConverged(Exception):
    """An analysis failed, which proves nothing about the problem."""


def new_frame(ops: Any, transformation: str) -> None:
    ops.wipe()
    ops.model("basic", "-ndm", 2, "-ndf", 3)
    ops.geomTransf(transformation, 1)
    ops.timeSeries("Linear", 1)


def prepare(ops: Any, integrator: tuple[Any, ...], system: str = "BandGeneral", tolerance: float = 1e-9) -> None:
    ops.wipeAnalysis()
    ops.constraints("Transformation")
    ops.numberer("RCM")
    ops.system(system)
    ops.test("NormDispIncr", tolerance, 200)
    ops.algorithm("Newton")
    ops.integrator(*integrator)
    ops.analysis("Static")


def advance(ops: Any, steps: int = 1) -> None:
    if ops.analyze(steps) != 0:
        raise NotConverged("the analysis did not converge")
