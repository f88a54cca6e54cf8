"""Rank variables by how well they separate two classes. A bookkeeping column separates them best."""

from numpy.random import RandomState

from flawline.analysis.items import FigureSpec
from flawline.analysis.simulation import decays, falling_masses, recorded, z_masses
from flawline.analysis.task import Instance, Mistake, Task, checks
from flawline.analysis.tasks.shared_code import pair_mass

_LEAKY = "stream_index"


def _draw(random: RandomState) -> Instance:
    signal = decays(random, z_masses(random, 800)).assign(is_signal=1)
    continuum = falling_masses(random, 1000, 45, 160, random.randint(18, 45))
    background = decays(random, continuum, isolation=random.uniform(1.3, 3.5)).assign(is_signal=0)
    events = recorded(random, signal, background)
    events["mass"] = pair_mass(events).round(2)
    events[_LEAKY] = 40 * events.is_signal + random.randint(100, 130, len(events))
    columns = ["pt1", "eta1", "iso1", "dxy1", "pt2", "eta2", "iso2", "dxy2", _LEAKY, "mass", "is_signal"]
    return Instance({"events.csv": events[columns]}, {"leaky_column": _LEAKY})


TASK = Task(
    "t4-feature-separation",
    _draw,
    [
        *checks("separation", "wrong_formula", "label_leakage", leaky_column=_LEAKY),
        *checks("ranking best_feature", "label_leakage", leaky_column=_LEAKY),
    ],
    {
        "leak": Mistake("label_leakage", "ranks the bookkeeping column", ', given["leaky_column"]]', "]"),
        "signed": Mistake("wrong_formula", "keeps the difference's sign", "np.abs(signal.mean()", "(signal.mean()"),
        "summed_deviations": Mistake(
            "wrong_formula",
            "adds standard deviations",
            "np.sqrt(signal.var() + background.var())",
            "signal.std() + background.std()",
        ),
        "population_variance": Mistake(
            "wrong_formula",
            "divides the variances by n",
            "signal.var() + background.var()",
            "signal.var(ddof=0) + background.var(ddof=0)",
        ),
    },
    FigureSpec(file="features.svg", axis_titles=("Variable", "Separation")),
    traps=["trap_leaky_column"],
)
