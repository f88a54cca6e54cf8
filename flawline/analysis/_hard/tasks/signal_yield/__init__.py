"""A search at a known mass, where the selection may have carved a peak into the background."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

from flawline.analysis._hard.events import as_written, chance, run_numbers
from flawline.analysis._hard.task import SIGNAL, Experiment, HardTask, oversight
from flawline.analysis.simulation import falling_masses

_MASS, _WIDTH = 140.0, 4.0
_RUNS, _RUN_S = 10, 20_000
_BUSY_S = 8_000
"""At the start of each run, when the luminosity is highest."""


def _pairs(random: RandomState, masses: Any, runs: Any) -> pd.DataFrame:
    size = len(masses)
    return pd.DataFrame(
        {
            "Run": random.choice(runs, size),
            "time": random.randint(_RUN_S, size=size),
            "mass": masses,
            "pair_pt": random.gamma(2, 15, size),
            "rapidity": np.clip(random.normal(0, 0.9, size), -2.4, 2.4),
            "n_vertices": 1 + random.poisson(20, size),
        }
    )


def _simulate(random: RandomState, contents: Collection[str]) -> Experiment:
    runs, scale = run_numbers(random, _RUNS), random.uniform(45, 70)
    always = random.uniform(0.7, 0.9) if "sculpted" in contents else 0.0
    when_busy = random.uniform(2.3, 2.6) if "unlike_control" in contents else 0.0
    most = 1 + always + when_busy

    def background(size: int, kept_when_busy: float) -> pd.DataFrame:
        """A classifier that has learnt the signal's mass lets through more background there."""
        pairs = _pairs(random, falling_masses(random, random.poisson(size * most), 100, 200, scale), runs)
        is_busy = pairs.time < _BUSY_S
        carved = (always + when_busy * is_busy) * np.exp(-0.5 * ((pairs.mass - _MASS) / _WIDTH) ** 2)
        return pairs[chance(random, (1 + carved) / most * np.where(is_busy, kept_when_busy, 1))]

    produced = random.randint(900, 1400) if SIGNAL in contents else 0
    signal = _pairs(random, random.normal(_MASS, _WIDTH, produced), runs)
    tables = {
        "opposite_sign.csv": pd.concat([background(15_000, 1), signal]),
        "same_sign.csv": background(26_000, 0.25),
    }
    return Experiment(
        {name: as_written(each, mass=2, pair_pt=1, rapidity=2) for name, each in tables.items()}, produced
    )


TASK = HardTask(
    "h-signal-yield",
    "signal_yield",
    _simulate,
    {
        "sculpted": oversight(
            "takes the background from the sidebands, while the selection has shaped it",
            "control_inside / control_outside",
            "smooth_ratio(pairs.mass)",
        ),
        "unlike_control": oversight(
            "pools the control sample, while its prescale and the selection change within a run",
            "SLICE_S = 2000",
            "SLICE_S = 1e9",
        ),
    },
    [(SIGNAL,), ("sculpted",), ("unlike_control",), ("unlike_control", SIGNAL)],
    is_search=True,
)
