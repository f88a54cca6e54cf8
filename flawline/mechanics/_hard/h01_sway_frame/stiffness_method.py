"""Method B: slope-deflection members with a geometric stiffness, in kN and m, and the release under force control.

A rigid-plastic hinge is exactly an elastic-plastic spring whose flexibility is taken out of the member beside it.
"""

import numpy as np

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.springs import SpringNetwork, yielding

_SWAY, _DROP, _TURN_B, _TURN_C, _TURN_D, *_HINGES = range(10)
"""The freedoms. Joints and chords turn clockwise."""


def respond(data: Data) -> Response:
    members, hinge_stiffnesses = _members(data)
    law = yielding(hinge_stiffnesses, [data[f"strength_{hinge}_knm"] for hinge in "abcde"])
    frame = SpringNetwork(members, np.eye(10)[_HINGES], law)

    def load_beam(load: float) -> None:
        frame.go(loads=load * np.eye(10)[_DROP], held={_SWAY: frame.displacements[_SWAY]})
        frame.linear = members.copy()
        frame.linear[_SWAY, _SWAY] -= (load + data["column_load_kn"] + data["column_load_kn"]) / data["height_m"]

    response = {}
    load_beam(data["beam_load1_kn"])
    frame.go(held={_SWAY: data["sway1_mm"] / 1000})
    response["jack_force2_kn"] = frame.resistance()[_SWAY]
    frame.go(held={_SWAY: data["sway2_mm"] / 1000})
    response["deflection3_mm"] = 1000 * frame.displacements[_DROP]
    response["hinge_b"] = 1 if frame.has_yielded[1] else -1
    load_beam(data["beam_load2_kn"])
    frame.go(held={_SWAY: data["sway3_mm"] / 1000})
    response["jack_force_kn"] = frame.resistance()[_SWAY]

    gravity, frame.loads = frame.loads, frame.resistance()
    frame.go(loads=gravity)
    response["residual_sway_mm"], response["final_deflection_mm"] = 1000 * frame.displacements[[_SWAY, _DROP]]
    locked = frame.linear + frame.rows.T @ np.diag(hinge_stiffnesses) @ frame.rows
    response["frequency_hz"] = (np.linalg.inv(locked)[_SWAY, _SWAY] * data["mass_t"]) ** -0.5 / (2 * np.pi)
    return response


def _members(data: Data) -> tuple[np.ndarray, list[float]]:
    """The stiffness matrix of the members, and the stiffness of the springs at A to E."""
    unit, fixed = np.eye(10), np.zeros(10)
    height, to_c = data["height_m"], data["load_position_m"]
    from_c = data["span_m"] - to_c
    # Each has a length, EI, a chord's rotation, and at each end the joint's rotation and any hinge.
    members = (
        (height, "left", unit[_SWAY] / height, ((fixed, 0), (unit[_TURN_B], 1))),
        (to_c, "beam", unit[_DROP] / to_c, ((unit[_TURN_B], None), (unit[_TURN_C], 2))),
        (from_c, "beam", -unit[_DROP] / from_c, ((unit[_TURN_C], None), (unit[_TURN_D], None))),
        (height, "right", unit[_SWAY] / height, ((unit[_TURN_D], 3), (fixed, 4))),
    )
    matrix, springs = np.zeros((10, 10)), [0.0] * 5
    for length, name, chord, ends in members:
        rigidity = 1000 * data[f"{name}_stiffness_mnm2"]
        flexibility = np.linalg.inv(rigidity / length * np.array([[4, 2], [2, 4]]))
        bending = np.array([joint - chord for joint, _ in ends])
        for end, (_, hinge) in enumerate(ends):
            if hinge is not None:
                springs[hinge] = 12 * rigidity / length
                flexibility[end, end] -= 1 / springs[hinge]
                bending[end] -= unit[_HINGES[hinge]]
        matrix += bending.T @ np.linalg.solve(flexibility, bending)
    return matrix, springs
