"""A cut flow. Values lie on the cuts' edges, and no event passes the last two."""

from numpy.random import RandomState

from flawline.analysis.simulation import z_sample
from flawline.analysis.task import Instance, Mistake, Task, checks
from flawline.analysis.tasks.common import SAME_CHARGE_KEPT


def _draw(random: RandomState) -> Instance:
    given = {
        "least_pt": random.randint(20, 31),
        "most_eta": float(random.choice([1.8, 2.0, 2.1])),
        "leading_pt": random.randint(38, 45),
        "boosted_pt": 10 * random.randint(12, 20),
    }
    return Instance({"events.csv": z_sample(random)}, given)


TASK = Task(
    "t2-selection-count",
    _draw,
    [
        *checks("n_events cutflow", "invalid_selection"),
        *checks("efficiency", "invalid_selection", "empty_selection"),
        *checks("empty_cuts", "empty_selection", warns_of="empty_selection"),
    ],
    {
        "same_charge": SAME_CHARGE_KEPT,
        "pt_exclusive": Mistake("invalid_selection", "cuts on pt with > for >=", "pt >= given", "pt > given"),
        "eta_inclusive": Mistake("invalid_selection", "cuts on eta with <= for <", "eta.abs() <", "eta.abs() <="),
        "signed_eta": Mistake("invalid_selection", "cuts on eta, not on |eta|", "eta.abs()", "eta"),
        "either_muon": Mistake("invalid_selection", "cuts on either muon's pt", '"least_pt"]).all', '"least_pt"]).any'),
        "first_as_leading": Mistake(
            "invalid_selection", "takes muon 1 for the leading one", "pt.max(axis=1)", "pt.pt1"
        ),
        "zero_by_zero": Mistake("empty_selection", "divides by zero events", "else 0.0", "else np.nan"),
        "flow_cut_short": Mistake(
            "empty_selection",
            "stops the cut flow where it empties",
            "reaching = cutflow[name]",
            "if not (reaching := cutflow[name]):\n            break",
        ),
        "not_flagged": Mistake("empty_selection", "names no empty cut", '"empty_cuts": empty_cuts', '"empty_cuts": []'),
    },
    is_telling=lambda expected: expected["empty_cuts"] == ["boosted", "isolation"],
)
