"""The momentum and opening angles of each pair. An azimuth must be folded, and pz takes sinh."""

import pandas as pd

from flawline.analysis.items import FigureSpec
from flawline.analysis.simulation import z_sample
from flawline.analysis.task import Instance, Mistake, Task, checks


def _from_events(events: pd.DataFrame) -> Instance:
    return Instance({"events.csv": events})


TASK = Task(
    "t3-dimuon-kinematics",
    lambda random: _from_events(z_sample(random)),
    [
        *checks("mean_pair_pt mean_abs_pair_pz mean_delta_phi mean_delta_r", "wrong_formula"),
        *checks("derived.csv:Event", "wrong_dataset"),
        *checks(
            "derived.csv:pair_pt derived.csv:pair_pz derived.csv:delta_phi derived.csv:delta_r",
            "wrong_formula",
            absolute=1e-4,
        ),
    ],
    {
        "unfolded": Mistake(
            "wrong_formula", "leaves delta_phi unfolded", "np.abs((apart + np.pi) % (2 * np.pi) - np.pi)", "apart"
        ),
        "unfolded_in_delta_r": Mistake(
            "wrong_formula", "takes the unfolded angle for delta_r", "eta2, delta_phi)", "eta2, apart)"
        ),
        "sin_for_sinh": Mistake("wrong_formula", "takes pz = pt sin(eta)", "np.sinh(", "np.sin("),
        "scalar_sum": Mistake(
            "wrong_formula", "adds the muons' pt as scalars", "np.hypot(px, py)", "events.pt1 + events.pt2"
        ),
    },
    FigureSpec(file="delta_phi.svg", axis_titles=("Delta phi [rad]", "Events")),
    from_events=_from_events,
)
