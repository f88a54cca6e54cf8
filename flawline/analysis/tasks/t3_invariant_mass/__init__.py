"""The mass of each pair that could come from a Z. Pairs of one charge are mixed in."""

from numpy.random import RandomState

from flawline.analysis.simulation import z_sample
from flawline.analysis.task import Instance, Mistake, Task, checks
from flawline.analysis.tasks.common import MASS_FIGURE, SAME_CHARGE_KEPT


def _draw(random: RandomState) -> Instance:
    return Instance({"events.csv": z_sample(random)}, {"low": random.randint(76, 86), "high": random.randint(97, 106)})


TASK = Task(
    "t3-invariant-mass",
    _draw,
    [
        *checks("n_pairs masses.csv:Event", "invalid_selection"),
        *checks("n_in_window", "invalid_selection", "wrong_formula"),
        *checks("mean_in_window masses.csv:mass", "wrong_formula", "unit_error"),
    ],
    {
        "same_charge": SAME_CHARGE_KEPT,
        "transverse_mass": Mistake(
            "wrong_formula", "leaves out the muons' eta", "np.cosh(events.eta1 - events.eta2)", "1"
        ),
        "factor_two": Mistake(
            "wrong_formula", "leaves the factor 2 out of m²", "np.sqrt(2 * events.pt1", "np.sqrt(events.pt1"
        ),
        "squared": Mistake("wrong_formula", "gives m² for m", "= pair_mass(pairs)", "= pair_mass(pairs) ** 2"),
        "gev_as_mev": Mistake(
            "unit_error", "converts from MeV what is in GeV", "= pair_mass(pairs)", "= pair_mass(pairs) / 1000"
        ),
    },
    MASS_FIGURE,
    from_events=lambda events: Instance({"events.csv": events}, {"low": 80, "high": 100}),
)
