"""Method B: guys as springs that cannot push, by return mapping. In kN and mm."""

from math import cos, radians, sin

import numpy as np

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.springs import SpringNetwork, yielding


def respond(data: Data) -> Response:
    guys = "12345"
    away_from_anchors = [radians(data[f"direction{guy}_deg"] + 180) for guy in guys]
    law = yielding(
        [data[f"stiffness{guy}_kn_per_mm"] for guy in guys], [data[f"strength{guy}_kn"] for guy in guys], can_push=False
    )
    rows = np.array([(cos(angle), sin(angle)) for angle in away_from_anchors])
    mast = SpringNetwork(np.diag([data["mast_stiffness_kn_per_mm"]] * 2), rows, law)

    def blow(gust: int) -> None:
        mast.go(loads=np.array([data[f"force{gust}_{axis}_kn"] for axis in "xy"]))

    response = {}
    mast.go(offsets=np.full(5, data["take_up_mm"]))
    blow(1)
    blow(2)
    response["displacement3_y_mm"] = mast.displacements[1]
    blow(3)
    response["tension4_kn"] = mast.springs.forces[4]
    mast.go(loads=np.zeros(2))
    response["guy4"] = 1 if mast.springs.forces[3] > 0 else -1
    stiffness_n_per_m = 1e6 * (mast.linear + rows.T @ mast.springs.tangent @ rows)
    response["frequency_hz"] = np.sqrt(np.linalg.eigvalsh(stiffness_n_per_m / (1e3 * data["mass_t"]))[0]) / (2 * np.pi)
    mast.go(offsets=mast.offsets + np.array([0, 0, data["retightening_mm"], 0, 0]))
    response["retightened_tension_kn"] = mast.springs.forces[2]
    blow(4)
    response["final_x_mm"], response["final_y_mm"] = mast.displacements
    return response
