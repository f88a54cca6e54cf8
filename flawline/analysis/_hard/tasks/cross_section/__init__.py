"""A fiducial cross-section, from two streams of a detector that may not have run as it was designed."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

from flawline.analysis._hard.events import as_written, chance, run_numbers, z_pairs
from flawline.analysis._hard.task import Experiment, HardTask, oversight

_RUNS, _SIMULATED = 12, 8_000
_TRIGGER_EFFICIENCY = 0.92
_SECTOR = np.pi / 8


def _are_reconstructed(random: RandomState, pairs: pd.DataFrame) -> Any:
    first, second = (np.where(pairs[name].abs() < 1.2, 0.97, 0.92) for name in ("eta1", "eta2"))
    return chance(random, first * second)


def _hit_dead_region(random: RandomState, pairs: pd.DataFrame) -> Any:
    """Three sectors in phi, of two wheels in eta."""
    eta, phi = -1.6 + 0.8 * random.randint(3), -np.pi + _SECTOR * random.randint(14)
    first, second = (
        pairs[f"eta{muon}"].between(eta, eta + 1.6) & pairs[f"phi{muon}"].between(phi, phi + 3 * _SECTOR)
        for muon in (1, 2)
    )
    return first | second


def _streams(random: RandomState, events: pd.DataFrame, do_overlap: bool) -> dict[str, pd.DataFrame]:
    """A stream lists first the muon that sent the event to it, so a copy may have them the other way round."""
    is_in_a = chance(random, 0.5, len(events))
    is_in_both = is_in_a & chance(random, random.uniform(0.3, 0.4) * do_overlap, len(events))
    swap = {f"{name}{muon}": f"{name}{3 - muon}" for name in ("pt", "eta", "phi") for muon in (1, 2)}
    second = pd.concat([events[~is_in_a], events[is_in_both].rename(columns=swap)])
    streams = {"stream_a.csv": as_written(events[is_in_a], pt=1), "stream_b.csv": as_written(second, pt=1)}
    for stream in streams.values():
        stream.insert(1, "Event", stream.groupby("Run").cumcount() + 1)
    return streams


def _simulate(random: RandomState, contents: Collection[str]) -> Experiment:
    cross_section, runs = random.uniform(450, 750), run_numbers(random, _RUNS)
    luminosity = np.round(random.uniform(0.6, 1.4, _RUNS) * 1500 / cross_section, 4)
    run = np.repeat(np.arange(_RUNS), random.poisson(cross_section * luminosity))
    events = z_pairs(random, len(run))
    events.insert(0, "Run", runs[run])
    events.insert(1, "time", random.uniform(0, 20_000, len(run)))

    # In the busiest runs the reference trigger is cut back, whether or not the main one is.
    is_busy = random.permutation(_RUNS) < 5
    prescale = np.where(is_busy & ("prescale" in contents), 2, 1)
    events["is_main"] = chance(random, _TRIGGER_EFFICIENCY / prescale[run]).astype(int)
    events["is_reference"] = chance(random, np.where(is_busy, 0.15, 0.5)[run]).astype(int)
    is_recorded = _are_reconstructed(random, events) & (events.is_main + events.is_reference > 0)
    if "dead_region" in contents:
        is_recorded &= ~_hit_dead_region(random, events)

    simulation = z_pairs(random, _SIMULATED)
    is_selected = _are_reconstructed(random, simulation) & chance(random, _TRIGGER_EFFICIENCY, _SIMULATED)
    tables = _streams(random, events[is_recorded], "overlap" in contents)
    tables["runs.csv"] = pd.DataFrame({"Run": runs, "luminosity": luminosity})
    tables["simulation.csv"] = as_written(simulation.assign(is_selected=is_selected.astype(int)), pt=1)
    return Experiment(tables, cross_section)


TASK = HardTask(
    "h-cross-section",
    "cross_section",
    _simulate,
    {
        "prescale": oversight("takes no run to be prescaled", "(fired.max() / fired).round()", "fired * 0 + 1"),
        "dead_region": oversight("leaves a dead region out of the efficiency", "< 0.3 * usual", "< 0"),
        "overlap": oversight("counts twice the events that are in both streams", ".drop_duplicates(SAME_EVENT)", ""),
    },
    [(), ("prescale", "dead_region"), ("overlap",), ("prescale", "dead_region")],
)
