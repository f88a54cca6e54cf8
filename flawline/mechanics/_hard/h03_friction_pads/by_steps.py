"""Method B: Coulomb's law by return mapping, in kN and mm.

The block's freedoms are its slide, and how far its base sinks at pads 1 and 3.
"""

import numpy as np

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.springs import Law, SpringNetwork, SpringState

_OVERSHOOT = 1e-10


def respond(data: Data) -> Response:
    base = data["position3_m"]

    def sinking(x: float) -> np.ndarray:
        return np.array([0, 1 - x / base, x / base])

    def sliding(y: float) -> np.ndarray:
        return np.array([1, -y / base, y / base])

    slope = np.radians(data["strut_slope_deg"])
    strut = np.cos(slope) * sliding(data["strut_height_m"]) - np.sin(slope) * sinking(0)
    strut_force = data["strut_stiffness_kn_per_mm"] * strut
    rows = np.array([sinking(0), sinking(data["position2_m"]), sinking(base), *[sliding(0)] * 3])
    block = SpringNetwork(np.outer(strut, strut_force), rows, _pads(data))

    weight = data["weight_kn"] * sinking(data["weight_position_m"])
    ballast = data["ballast_kn"] * sinking(data["ballast_position_m"])
    push = sliding(data["push_height_m"])
    response = {}
    block.go(weight)
    block.go(weight + data["push1_kn"] * push)
    response["slide2_mm"], response["pad1"] = block.displacements[:2]
    block.go(weight + data["push2_kn"] * push)
    response["strut3_kn"] = strut_force @ block.displacements
    block.go(weight + data["push3_kn"] * push)
    response["normal4_kn"], response["slide4_mm"] = block.springs.forces[0], block.displacements[0]
    block.go(weight + ballast + data["push3_kn"] * push)
    block.go(weight + ballast)
    response["final_strut_kn"] = strut_force @ block.displacements
    response["final_friction1_kn"], response["final_friction3_kn"] = -block.springs.forces[[3, 5]]
    return response


def _pads(data: Data) -> Law:
    """Three normal springs, then three shear springs."""
    normal_stiffness, shear_stiffness = data["normal_stiffness_kn_per_mm"], data["shear_stiffness_kn_per_mm"]

    def law(extensions: np.ndarray, sets: np.ndarray) -> SpringState:
        forces, tangent, slips, regimes = np.zeros(6), np.zeros((6, 6)), sets.copy(), []
        for pad in range(3):
            shear, friction = pad + 3, data[f"friction{pad + 1}"]
            trial = shear_stiffness * (extensions[shear] - sets[shear])
            if extensions[pad] < 0:
                slips[shear] = extensions[shear]
                regimes.append(2)
                continue
            forces[pad], tangent[pad, pad] = normal_stiffness * extensions[pad], normal_stiffness
            if abs(trial) <= friction * forces[pad] + _OVERSHOOT:
                forces[shear], tangent[shear, shear] = trial, shear_stiffness
                regimes.append(0)
            else:
                way = 1 if trial > 0 else -1
                forces[shear], tangent[shear, pad] = way * friction * forces[pad], way * friction * normal_stiffness
                slips[shear] = extensions[shear] - forces[shear] / shear_stiffness
                regimes.append(way)
        return SpringState(forces, tangent, slips, tuple(regimes))

    return law
