"""A search at an unknown mass. Every instance has a bump: a particle, or a fluctuation of over 3 sigma locally."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

from flawline.analysis._hard.events import as_written, folded, run_numbers
from flawline.analysis._hard.task import SIGNAL, Experiment, HardTask, oversight

_RESOLUTION, _EVENTS = 0.012, 9_000
_EDGES = np.geomspace(200, 850, 483)
_MIDDLES = np.sqrt(_EDGES[1:] * _EDGES[:-1])
_PEAK = np.exp(-0.5 * (np.arange(-16, 17) * np.log(_EDGES[1] / _EDGES[0]) / _RESOLUTION) ** 2)


def _with_one_fluctuation(random: RandomState, expected: Any) -> tuple[Any, float]:
    """Background alone, drawn until one place stands out, as in about one spectrum of fifty. Also that place."""
    spread = np.sqrt(np.convolve(expected, _PEAK**2, "same"))
    while True:
        counts = random.poisson(expected)
        local = np.convolve(counts - expected, _PEAK, "same") / spread
        best = int(np.argmax(local))
        elsewhere = local[np.abs(np.arange(len(local)) - best) > 12]
        if 3.3 < local[best] < 3.8 and elsewhere.max() < 2.2 and 250 < _MIDDLES[best] < 700:
            return counts, float(_MIDDLES[best])


def _peak(random: RandomState, mass: float, expected: Any, sigmas: float) -> Any:
    background = expected[np.abs(np.log(_MIDDLES / mass)) < 1.77 * _RESOLUTION].sum()
    return mass * random.normal(1, _RESOLUTION, int(sigmas * np.sqrt(background)))


def _photons(random: RandomState, masses: Any) -> pd.DataFrame:
    size = len(masses)
    phi = random.uniform(-np.pi, np.pi, size)
    eta1, eta2 = random.uniform(-1.4, 1.4, (2, size))
    phi1, phi2 = folded(phi), folded(phi + np.pi + random.normal(0, 0.15, size))
    return pd.DataFrame({"mass": masses, "eta1": eta1, "phi1": phi1, "eta2": eta2, "phi2": phi2})


def _discharges(random: RandomState, masses: Any) -> pd.DataFrame:
    """One board, which reads two opposite towers, now and then gives both the same false pulse."""
    events, towers = _photons(random, masses), _photons(random, [0.0]).iloc[0]
    is_swapped = random.uniform(size=len(masses)) < 0.5
    for name in ("eta", "phi"):
        for own, other in ("12", "21"):
            place = np.where(is_swapped, towers[name + other], towers[name + own])
            events[name + own] = folded(place + random.uniform(-0.04, 0.04, len(masses)))
    return events


def _simulate(random: RandomState, contents: Collection[str]) -> Experiment:
    shape = _MIDDLES ** -random.uniform(1.2, 1.8) * np.exp(-_MIDDLES / random.uniform(500, 900))
    expected = _EVENTS * shape / shape.sum()
    if SIGNAL in contents:
        counts, mass = random.poisson(expected), random.uniform(260, 680)
        masses = [_peak(random, mass, expected, random.uniform(8, 9.5))]
    else:
        counts, mass = _with_one_fluctuation(random, expected)
        masses = []
    bins = np.repeat(np.arange(len(counts)), counts)
    parts = [_photons(random, np.concatenate([random.uniform(_EDGES[bins], _EDGES[bins + 1]), *masses]))]
    if "hot_towers" in contents:
        false_mass = mass * random.uniform(1.2, 1.5) ** (1 if mass < 450 else -1)
        parts.append(_discharges(random, _peak(random, false_mass, expected, random.uniform(11, 12))))
    events = pd.concat(parts, ignore_index=True)
    size = len(events)
    opening = np.cosh(events.eta1 - events.eta2) - np.cos(events.phi1 - events.phi2)
    pt, balance = events.mass / np.sqrt(2 * opening), np.exp(np.abs(random.normal(0, 0.06, size)))
    events = events.assign(pt1=pt * balance, pt2=pt / balance, n_vertices=1 + random.poisson(20, size))
    events = events.assign(Run=random.choice(run_numbers(random, 10), size), time=random.randint(20_000, size=size))
    columns = ["Run", "time", "mass", "pt1", "eta1", "phi1", "pt2", "eta2", "phi2", "n_vertices"]
    return Experiment({"events.csv": as_written(events[columns], mass=2, pt=1)}, mass)


TASK = HardTask(
    "h-bump-hunt",
    "mass",
    _simulate,
    {
        "look_elsewhere": oversight("gives the local significance", "min(tail + crossings, 0.5)", "tail"),
        "hot_towers": oversight("keeps the events of two noisy towers", "events[~is_noisy(events)]", "events"),
    },
    [(SIGNAL,), ("look_elsewhere",), ("hot_towers", SIGNAL), ("look_elsewhere", "hot_towers")],
    is_search=True,
    fixed_tolerance=2 * _RESOLUTION,
)
