"""A whole search: clean, select, normalise a simulation, fit, and conclude."""

import numpy as np
import pandas as pd
from numpy.random import RandomState

from flawline.analysis.simulation import decays, falling_masses, generator_weights, recorded, with_gaps, with_repeats
from flawline.analysis.task import Instance, Mistake, Task, checks
from flawline.analysis.tasks.common import (
    BIN_WIDTH_LEFT_IN,
    FIT_FIGURE,
    HALF_OF_Q0,
    OPPOSITE_VERDICT,
    PB_AS_FB,
    SAME_CHARGE_KEPT,
    VERDICT_AT_3_SIGMA,
)

_WIDTH = 2.0


def _draw(random: RandomState) -> Instance:
    peak, luminosity, produced = random.randint(124, 142), random.randint(20, 60), random.randint(50, 110)

    def resonance(size: int) -> pd.DataFrame:
        # The width is the detector's resolution, so the muons are not smeared again.
        return decays(random, random.normal(peak, _WIDTH, size), resolution=0).drop(columns=["dxy1", "dxy2"])

    continuum = falling_masses(random, 3200, 105, 170, random.randint(24, 36))
    background = decays(random, continuum, isolation=1.1, same_charge=0.08).drop(columns=["dxy1", "dxy2"])
    events = with_gaps(
        random, recorded(random, background, resonance(random.poisson(produced))), ("iso1", "iso2"), np.nan
    )
    simulated, weights = resonance(600), generator_weights(random, 600)
    given = {
        **{"peak": peak, "width": _WIDTH, "low": 110, "high": 160, "bin_width": 2.5},
        "least_pt": random.randint(20, 31),
        "luminosity": luminosity,
        "signal_pb": round(produced / luminosity / 1000, 5),
        "signal_weights": round(float(weights.sum()), 3),
    }
    data = {
        "events.csv": with_repeats(random, events),
        "signal.csv": simulated.assign(weight=weights[: len(simulated)]),
    }
    return Instance(data, given, {"produced": produced, "peak": peak})


TASK = Task(
    "t6-full-analysis",
    _draw,
    [
        *checks("cutflow.csv:step", "invalid_selection"),
        *checks("cutflow.csv:events n_selected", "invalid_selection", "duplicates_kept", "missing_values"),
        *checks("expected_signal", "wrong_normalisation"),
        *checks("signal_yield signal_strength", "wrong_normalisation", "statistical_misuse", relative=0.01),
        *checks("significance", "statistical_misuse", relative=0.005),
        *VERDICT_AT_3_SIGMA,
    ],
    {
        "repeats_kept": Mistake("duplicates_kept", "keeps the repeated rows", '.drop_duplicates(["Run", "Event"])', ""),
        "run_ignored": Mistake("wrong_dataset", "identifies events without their run", '["Run", "Event"]', '["Event"]'),
        "gaps_as_zero": Mistake("missing_values", "counts gaps as 0", "unique.dropna()", "unique.fillna(0)"),
        "same_charge": SAME_CHARGE_KEPT,
        "pb_as_fb": PB_AS_FB,
        "weights_of_file": Mistake(
            "wrong_normalisation",
            "divides by the weights in the file",
            'given["signal_weights"]',
            "simulated.weight.sum()",
        ),
        "unweighted": Mistake(
            "wrong_normalisation", "counts events without their weights", ".weight.sum() /", ".weight.count() /"
        ),
        "bin_width": BIN_WIDTH_LEFT_IN,
        "half_of_q0": HALF_OF_Q0,
        "opposite_verdict": OPPOSITE_VERDICT,
    },
    FIT_FIGURE,
    traps=["trap_normalisation"],
    is_telling=lambda expected: expected["significance"] > 1.5 and abs(expected["significance"] - 3) > 0.05,
)
