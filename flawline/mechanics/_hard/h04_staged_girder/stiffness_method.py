"""Method B: Hermite elements, with springs and the slab added free of stress as they are built. In kN and m.

Each joint has a downward deflection and a slope.
"""

import numpy as np

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.springs import SpringNetwork, yielding
from flawline.mechanics.hermite import assemble, bending_matrix, integral_vector

_ABSENT = -1e3
"""The offset of a spring that is not yet there: a kilometre of slack."""


def respond(data: Data) -> Response:
    length = data["segment_m"]
    bending = assemble([bending_matrix(length)] * 3)
    weights = [assemble([integral_vector(length) * (n == segment) for n in range(3)]) for segment in range(3)]
    stiffnesses = [1000 * data[f"{name}_kn_per_mm"] for name in ("stiffness1", "stiffness2", "stiffness3")]
    stiffnesses.append(1000 * data["bearing_stiffness_kn_per_mm"])
    strengths = [data["strength1_kn"], data["strength2_kn"], data["strength3_kn"], np.inf]
    rows = np.eye(6)[[0, 2, 4, 4]]
    steel = 1000 * data["steel_stiffness_mnm2"] * bending
    girder = SpringNetwork(steel[2:, 2:], rows, yielding(stiffnesses, strengths, can_push=False))

    def install(spring: int, extension: float) -> None:
        girder.offsets[spring] = extension - rows[spring] @ girder.displacements

    def add(loads: np.ndarray) -> np.ndarray:
        """Returns the joints' movements, in mm."""
        before = girder.displacements
        girder.go(girder.loads + loads)
        return 1000 * (girder.displacements - before)[::2]

    for spring in range(4):
        install(spring, _ABSENT)
    for hanger in range(3):
        pull = data[f"jacking{hanger + 1}_kn"]
        add(data["steel_weight_kn_per_m"] * weights[hanger][2:])
        add(-pull * rows[hanger])
        girder.loads = girder.loads + pull * rows[hanger]
        install(hanger, pull / stiffnesses[hanger])
    response = {"tension3_kn": girder.springs.forces[1]}
    install(3, -data["gap_mm"] / 1000)
    add(data["slab_weight_kn_per_m"] * np.sum(weights, axis=0)[2:])
    response["bearing4"] = 1 if girder.springs.forces[3] > 0 else -1

    slab, poured = 1000 * data["composite_stiffness_mnm2"] * bending - steel, girder.displacements
    girder.linear, girder.loads = (steel + slab)[2:, 2:], girder.loads + slab[2:, 2:] @ poured
    response["deflection5_mm"] = add(data["load1_kn"] * rows[1])[1]
    add(-data["load1_kn"] * rows[1])
    fixed_end = (data["steel_weight_kn_per_m"] + data["slab_weight_kn_per_m"]) * weights[0][1]
    by_bending = steel[1, 2:] @ girder.displacements + slab[1, 2:] @ (girder.displacements - poured)
    response["clamp_moment6_knm"], response["tension6_kn"] = fixed_end - by_bending, girder.springs.forces[1]
    girder.go(offsets=girder.offsets + np.array([0, 0, 0, data["lift_mm"] / 1000]))
    response["deflection8_mm"] = add(data["load2_kn"] * rows[0])[0]
    response["final_tension_kn"], response["final_bearing_kn"] = girder.springs.forces[[1, 3]]
    return response
