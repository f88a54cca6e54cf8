"""Bin a mass after a cut. Values lie on the edges, and beyond the last."""

from numpy.random import RandomState

from flawline.analysis.items import FigureSpec
from flawline.analysis.simulation import z_sample
from flawline.analysis.task import Instance, Mistake, Task, checks
from flawline.analysis.tasks.shared_code import pair_mass


def _draw(random: RandomState) -> Instance:
    events, low = z_sample(random), random.randint(70, 80)
    given = {"least_pt": random.randint(20, 31), "low": low, "high": 98 + low % 2}
    return Instance({"events.csv": events.assign(mass=pair_mass(events).round(1))}, given)


TASK = Task(
    "t2-mass-histogram",
    _draw,
    checks("n_selected", "invalid_selection") + checks("counts underflow overflow tallest_bin", "wrong_formula"),
    {
        "either_muon": Mistake("invalid_selection", "cuts on either muon", ".min(axis=1)", ".max(axis=1)"),
        "cut_inclusive": Mistake(
            "invalid_selection", "cuts with >= for >", '> given["least_pt"]', '>= given["least_pt"]'
        ),
        "upper_edges": Mistake("wrong_formula", "includes each bin's upper edge", 'side="right"', 'side="left"'),
        "last_bin_closed": Mistake(
            "wrong_formula",
            "includes the last bin's upper edge, as numpy does",
            '"counts": counts',
            '"counts": np.histogram(masses, edges)[0]',
        ),
        "overflow_folded": Mistake(
            "wrong_formula",
            "adds the overflow to the last bin",
            '"counts": counts',
            '"counts": [*counts[:-1], counts[-1] + overflow]',
        ),
    },
    FigureSpec(file="histogram.svg", axis_titles=("Dimuon mass [GeV]", "Events")),
)
