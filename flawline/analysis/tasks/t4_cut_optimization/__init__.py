"""Scan a cut for the best expected significance, from weighted samples with cross-sections in pb."""

from numpy.random import RandomState

from flawline.analysis.items import FigureSpec
from flawline.analysis.simulation import decays, falling_masses, generator_weights
from flawline.analysis.task import Instance, Mistake, Task, checks
from flawline.analysis.tasks.common import PB_AS_FB


def _draw(random: RandomState) -> Instance:
    masses = {
        "signal": random.normal(random.randint(110, 150), 2, 1000),
        "background": falling_masses(random, 3000, 60, 300, random.randint(25, 40)),
    }
    given = {
        "luminosity": random.randint(20, 60),
        "signal_pb": round(random.uniform(0.002, 0.005), 4),
        "background_pb": round(random.uniform(0.05, 0.12), 3),
    }
    data = {}
    for name, generated in masses.items():
        events, weights = decays(random, generated), generator_weights(random, len(generated))
        data[f"{name}.csv"] = events[["pt1", "eta1", "pt2", "eta2"]].assign(weight=weights[: len(events)])
        given[f"{name}_weights"] = round(float(weights.sum()), 3)
    return Instance(data, given)


TASK = Task(
    "t4-cut-optimization",
    _draw,
    [
        *checks("best_threshold scan.csv:threshold", "invalid_selection"),
        *checks("signal background scan.csv:signal scan.csv:background", "wrong_normalisation"),
        *checks("significance scan.csv:significance", "statistical_misuse"),
    ],
    {
        "pb_as_fb": PB_AS_FB,
        "no_luminosity": Mistake("wrong_normalisation", "leaves out the luminosity", ' * given["luminosity"]', ""),
        "weights_of_file": Mistake(
            "wrong_normalisation",
            "divides by the weights in the file",
            'given[f"{name}_weights"]',
            "events.weight.sum()",
        ),
        "unweighted": Mistake(
            "wrong_normalisation", "counts events without their weights", "threshold].sum()", "threshold].count()"
        ),
        "unsigned_weights": Mistake(
            "wrong_normalisation", "drops the weights' signs", "threshold].sum()", "threshold].abs().sum()"
        ),
        "either_muon": Mistake("invalid_selection", "cuts on either muon", ".min(axis=1)", ".max(axis=1)"),
        "cut_inclusive": Mistake(
            "invalid_selection", "cuts with >= for >", "softer > threshold", "softer >= threshold"
        ),
        "gaussian": Mistake(
            "statistical_misuse", "takes s / sqrt(b)", "np.sqrt(2 * ((s + b) * np.log1p(s / b) - s))", "s / np.sqrt(b)"
        ),
    },
    FigureSpec(file="scan.svg", axis_titles=("Threshold [GeV]", "Significance")),
    traps=["trap_normalisation"],
    is_telling=lambda expected: 10 < expected["best_threshold"] < 60 and min(expected["scan.csv:background"]) > 0,
)
