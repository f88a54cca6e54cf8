"""A count by tag and probe. Whatever makes both muons of a decay fail together hides decays from the method."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.random import RandomState

from flawline.analysis._hard.events import as_written, chance, run_numbers, z_pairs
from flawline.analysis._hard.task import Experiment, HardTask, oversight

_RUNS, _RUN_S = 8, 12_000
_SAGS_A_RUN, _SAG_S = 3, 1_330
_SECTOR = np.pi / 8


def _is_sagging(random: RandomState, run: Any, since_start: Any) -> Any:
    """The high voltage sags as often in every run, so the runs look alike."""
    stretch_s = _RUN_S / _SAGS_A_RUN
    onsets = random.uniform(300, stretch_s - _SAG_S - 300, (_RUNS, _SAGS_A_RUN))
    since_onset = since_start % stretch_s - onsets[run, (since_start // stretch_s).astype(int)]
    return (since_onset > 0) & (since_onset < _SAG_S)


def _simulate(random: RandomState, contents: Collection[str]) -> Experiment:
    size = random.randint(22_000, 28_000)
    events, run, since_start = z_pairs(random, size), random.randint(_RUNS, size=size), random.uniform(0, _RUN_S, size)
    efficiency = np.full(size, random.uniform(0.74, 0.8)) + random.normal(0, 0.01, _RUNS)[run]
    if "intermittent_loss" in contents:
        efficiency *= np.where(_is_sagging(random, run, since_start), random.uniform(0.38, 0.44), 1)
    first_weak, weakness = random.randint(8), random.uniform(0.3, 0.36)
    for muon in (1, 2):
        # One supply feeds sectors that face each other, as the two muons do.
        is_weak = (events[f"phi{muon}"] // _SECTOR - first_weak) % 8 < 3
        own = efficiency * np.where(is_weak & ("facing_sectors" in contents), weakness, 1)
        events.insert(4 * muon - 1, f"is_seen{muon}", chance(random, own).astype(int))
    events.insert(0, "Run", run_numbers(random, _RUNS)[run])
    events.insert(1, "time", (run * (_RUN_S + 3_000) + since_start).round(1))
    events["n_vertices"] = 1 + random.poisson(20, size)
    recorded = events[events.is_seen1 + events.is_seen2 > 0]
    return Experiment({"events.csv": as_written(recorded, pt=1, eta=2)}, size)


TASK = HardTask(
    "h-pair-count",
    "n_decays",
    _simulate,
    {
        "intermittent_loss": oversight(
            "averages the efficiency over spells in which it is low", "= in_poor_spell(both)", "= both < 0"
        ),
        "facing_sectors": oversight(
            "averages the efficiency over weak sectors that face each other", "< 0.75 * by_sector.max()", "< 0"
        ),
    },
    [(), ("intermittent_loss",), ("facing_sectors",), ("intermittent_loss",)],
)
