"""The process in which OpenSees runs: reads problems from one file and writes results to another."""

import ctypes
import json
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from flawline.mechanics.opensees import beam_on_bed, cosine_strip, two_span_beam
from flawline.mechanics.opensees._hard import MODELS as HARD_MODELS
from flawline.mechanics.opensees.analysis import NotConverged

_MODELS = {"T02": two_span_beam.solve, "T04": beam_on_bed.solve, "T08": cosine_strip.solve} | HARD_MODELS


def _load_opensees() -> Any:
    # The Linux wheels do not find the libraries that they ship. Each of these needs those before it.
    if (spec := find_spec("openseespylinux")) and spec.origin:
        for name in ("libquadmath", "libgomp", "libgfortran", "libblas", "liblapack"):
            for library in (Path(spec.origin).parent / "lib").glob(f"{name}.so.*"):
                ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
    import openseespy.opensees

    return openseespy.opensees


def main(request: Path, response: Path) -> None:
    ops = _load_opensees()
    results: list[dict[str, Any]] = []
    for family, params in json.loads(request.read_text(encoding="utf-8")):
        try:
            results.append({"answers": _MODELS[family](ops, params)})
        except NotConverged as error:
            results.append({"error": str(error)})
    response.write_text(json.dumps(results), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
