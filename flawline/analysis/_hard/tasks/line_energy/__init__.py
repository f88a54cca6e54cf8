"""A line's energy. The calibration source is a hundred times as active as the sample, and warms the cryostat."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

from flawline.analysis._hard.events import as_written, chance, run_numbers
from flawline.analysis._hard.task import Experiment, HardTask, oversight

_LINES_KEV = (511.0, 661.66, 1173.23, 1332.49)
_RESOLUTION_KEV, _RECOVERY_S = 4.0, 0.3
_RUNS = 11


def _tails(times: Any, energies: Any) -> Any:
    """What is left of the earlier pulses under each, in keV."""
    left, tails = 0.0, [0.0]
    for fading, energy in zip(np.exp(-np.diff(times) / _RECOVERY_S), energies, strict=False):
        left = (left + energy) * fading
        tails.append(left)
    return np.array(tails)


def _simulate(random: RandomState, contents: Collection[str]) -> Experiment:
    energy, gain, pedestal = random.uniform(880, 1020), random.uniform(3, 6), random.uniform(-40, 40)
    undershoot = random.uniform(0.0042, 0.005) * ("pile_up" in contents)
    per_millikelvin = random.uniform(0.009, 0.011) * ("thermal_gain" in contents)
    runs: dict[str, list[pd.DataFrame]] = {"calibration.csv": [], "sample.csv": []}
    clock = 0.0
    for place, run in enumerate(run_numbers(random, _RUNS)):
        is_source = place % 2 == 0
        size, rate, lines = (3_600, 1.0, _LINES_KEV) if is_source else (1_500, 0.01, (energy,))
        times = clock + 600 + np.cumsum(random.exponential(1 / rate, size))
        energies = np.where(chance(random, 0.75, size), random.choice(lines, size), random.uniform(100, 1500, size))
        cycle = 0.15 * np.sin(times / random.uniform(100, 200) + random.uniform(0, 7))
        temperature = 12 + 0.1 * is_source + cycle
        seen = random.normal(energies, _RESOLUTION_KEV) - undershoot * _tails(times, energies)
        pulses = {
            "Run": run,
            "time": times,
            "amplitude": pedestal + gain * seen * (1 - per_millikelvin * (temperature - 12)),
            "rise_time": random.normal(20, 1, size),
            "temperature": temperature,
        }
        runs["calibration.csv" if is_source else "sample.csv"].append(pd.DataFrame(pulses))
        clock = times[-1]
    places = {"amplitude": 1, "rise_time": 1, "temperature": 3}
    return Experiment({name: as_written(pd.concat(parts), **places) for name, parts in runs.items()}, energy)


TASK = HardTask(
    "h-line-energy",
    "energy",
    _simulate,
    {
        "pile_up": oversight("keeps the pulses that ride on the tail of another", "QUIET_S = 1.3", "QUIET_S = -1"),
        "thermal_gain": oversight("takes the gain to be the same at every temperature", ", energy * warmth]", "]"),
    },
    [(), ("pile_up",), ("pile_up", "thermal_gain"), ("pile_up", "thermal_gain")],
)
