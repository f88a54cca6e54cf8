"""A mass, calibrated on J/psi decays that were recorded at other moments and other angles than the signal."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

from flawline.analysis._hard.events import accepted, as_written, run_numbers, two_body
from flawline.analysis._hard.task import Experiment, HardTask, oversight
from flawline.analysis.tasks.shared_code import pair_mass

_JPSI_MASS = 3.0969
_RUNS, _RUN_S = 14, 20_000
_RESOLUTION = 0.008


@dataclass(frozen=True)
class _Spectrometer:
    runs: Any
    starts: Any
    scale_by_run: Any
    drift: float
    """Of the scale, from a run's start to its end, as the magnet warms."""
    forward_shift: float
    """Of the scale, from eta = 0 to 2."""

    def record(self, random: RandomState, pairs: pd.DataFrame, share_of_run: Any) -> pd.DataFrame:
        size = len(pairs)
        run = random.randint(_RUNS, size=size)
        scale = self.scale_by_run[run] + self.drift * (share_of_run - 0.5)
        for muon in (1, 2):
            own_scale = scale + self.forward_shift * (pairs[f"eta{muon}"] / 2) ** 2
            pairs[f"pt{muon}"] *= own_scale * random.normal(1, _RESOLUTION, size)
        when = pd.DataFrame({"Run": self.runs[run], "time": (self.starts[run] + _RUN_S * share_of_run).astype(int)})
        recorded = when.join(pairs).assign(n_vertices=1 + random.poisson(20, size), mass=pair_mass(pairs))
        return as_written(recorded, mass=4, pt=3)


def _pairs(random: RandomState, masses: Any, rapidity_spread: float) -> pd.DataFrame:
    size = len(masses)
    return accepted(two_body(random, masses, 8 + random.gamma(2, 4, size), random.normal(0, rapidity_spread, size)), 3)


def _simulate(random: RandomState, contents: Collection[str]) -> Experiment:
    mass, sign = random.uniform(3.62, 3.78), random.choice([-1, 1])
    spectrometer = _Spectrometer(
        runs=run_numbers(random, _RUNS),
        starts=np.cumsum(_RUN_S + random.uniform(2_000, 15_000, _RUNS)) - _RUN_S,
        scale_by_run=random.uniform(0.99, 1.01) + random.normal(0, 0.0015, _RUNS),
        drift=sign * random.uniform(0.0078, 0.0086) * ("drift" in contents),
        forward_shift=sign * random.uniform(0.013, 0.015) * ("uneven_scale" in contents),
    )
    candidates = _pairs(random, np.concatenate([np.full(8_000, mass), random.uniform(3.4, 4.0, 1_500)]), 0.7)
    jpsi = _pairs(random, np.full(20_000, _JPSI_MASS), 1.5)
    tables = {
        # The signal follows the falling luminosity, and the J/psi's trigger takes up the bandwidth that this frees.
        "candidates.csv": spectrometer.record(random, candidates, random.beta(1, 2, len(candidates))),
        "jpsi.csv": spectrometer.record(random, jpsi, random.beta(2, 1, len(jpsi))),
    }
    return Experiment(tables, mass)


TASK = HardTask(
    "h-resonance-mass",
    "mass",
    _simulate,
    {
        "drift": oversight("calibrates by run, while the scale drifts within each", ", since_start / 1e4", ""),
        "uneven_scale": oversight("takes the momentum scale to be the same at every eta", ", forwardness]", "]"),
    },
    [(), ("drift",), ("drift", "uneven_scale"), ("drift", "uneven_scale")],
)
