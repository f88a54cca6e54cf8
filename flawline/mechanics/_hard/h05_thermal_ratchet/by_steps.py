"""Method B: each hardening bar as a perfectly plastic spring beside an elastic one, by return mapping. In kN and mm.

The beam's freedoms are the drops at bars 1 and 4.
"""

import numpy as np

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.springs import SpringNetwork, yielding


def respond(data: Data) -> Response:
    def drop_at(x: float) -> np.ndarray:
        return np.array([data["position4_m"] - x, x]) / data["position4_m"]

    elastic_share = 0.01 * data["hardening_percent"]
    stiffnesses = np.array([data[f"stiffness{bar}_kn_per_mm"] for bar in "1234"])
    strengths = [(1 - elastic_share) * data[f"strength{bar}_kn"] for bar in "1234"]
    law = yielding([*(1 - elastic_share) * stiffnesses, *elastic_share * stiffnesses], strengths + [np.inf] * 4)
    rows = [drop_at(x) for x in (0, data["position2_m"], data["position3_m"], data["position4_m"])]
    beam = SpringNetwork(np.zeros((2, 2)), np.array(rows * 2), law)

    def heat_only(hot_bar: int | None) -> None:
        kelvins = [data[f"heating{bar}_k"] if bar == hot_bar else 0 for bar in (1, 2, 3, 4)]
        beam.go(offsets=-data["expansion_mm_per_k"] * np.array(kelvins * 2))

    def cycle() -> None:
        for bar in (2, 3, None):
            heat_only(bar)

    response = {}
    beam.go(loads=data["load_kn"] * drop_at(data["load_position_m"]))
    cycle()
    response["drop1_mm"], response["bar4"] = beam.displacements[0], 1 if beam.has_yielded[3] else -1
    cycle()
    response["tension2_kn"] = beam.springs.forces[2::4].sum()
    cycle()
    cycle()
    response["drop4_mm"] = beam.displacements[1]
    cycle()
    response["ratcheted_drop_mm"] = drop_at(data["load_position_m"]) @ beam.displacements
    heat_only(1)
    heat_only(None)
    beam.go(loads=np.zeros(2))
    response["final_drop_mm"], response["residual_tension_kn"] = beam.displacements[0], beam.springs.forces[1::4].sum()
    return response
