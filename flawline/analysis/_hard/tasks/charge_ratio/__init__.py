"""A charge ratio at high pt. A twisted tracker adds to every curvature, and leaves the Z's peak where it was."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

from flawline.analysis._hard.events import as_written, chance, folded, run_numbers, z_pairs
from flawline.analysis._hard.task import Experiment, HardTask, oversight

_MUONS, _Z_DECAYS = 38_000, 14_000
_LEAST_PT, _INDEX = 120.0, 3.5
_BARREL = 1.0


def _simulate(random: RandomState, contents: Collection[str]) -> Experiment:
    runs, twist = run_numbers(random, 10), random.choice([-1, 1]) * random.uniform(2.6e-4, 3.0e-4)
    in_barrel = twist * ("curvature_bias" in contents or "regional_curvature" in contents)
    in_endcaps = -1.3 * twist if "regional_curvature" in contents else in_barrel

    def measured(pt: Any, eta: Any, charge: Any) -> Any:
        """The signed curvature q/pt, in 1/GeV."""
        bias = np.where(np.abs(eta) < _BARREL, in_barrel, in_endcaps)
        return charge / pt * random.normal(1, 0.012, len(pt)) + random.normal(bias, 1e-4)

    pt = _LEAST_PT * random.uniform(size=_MUONS) ** (-1 / _INDEX)
    pt = pt[pt < 1_500]
    ratio = random.uniform(1.2, 1.9) * (pt / 200) ** random.uniform(-0.4, 0.6)
    share = ratio / (1 + ratio)
    eta = np.clip(random.normal(0, 0.55, len(pt)), -2.39, 2.39)
    curvature = measured(pt, eta, np.where(chance(random, share), 1, -1))
    muons = pd.DataFrame(
        {
            "Run": random.choice(runs, len(pt)),
            "Q": np.sign(curvature).astype(int),
            "pt": 1 / np.abs(curvature),
            "eta": eta,
            "phi": folded(random.uniform(-np.pi, np.pi, len(pt))),
            "n_hits": random.binomial(20, 0.85, len(pt)),
        }
    )

    z = z_pairs(random, _Z_DECAYS, mean_pt=40)
    for muon, charge in ((1, 1), (2, -1)):
        z[f"pt{muon}"] = 1 / np.abs(measured(z[f"pt{muon}"], z[f"eta{muon}"], charge))
    z.insert(0, "Run", random.choice(runs, len(z)))
    tables = {"muons.csv": as_written(muons[muons.pt > 150], pt=1), "z.csv": as_written(z)}
    return Experiment(tables, share[pt > 200].sum() / (1 - share[pt > 200]).sum())


TASK = HardTask(
    "h-charge-ratio",
    "charge_ratio",
    _simulate,
    {
        "curvature_bias": oversight(
            "leaves a bias of the curvature uncorrected", "ratio_with(bias)\n", "ratio_with(0 * bias)\n"
        ),
        "regional_curvature": oversight(
            "takes one bias of the curvature for the barrel and the endcaps",
            "[is_barrel, ~is_barrel]",
            "[eta < np.inf]",
        ),
    },
    [(), ("curvature_bias",), ("regional_curvature",), ("regional_curvature",)],
)
