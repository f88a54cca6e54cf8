"""What the hard tasks' simulations share. Energies and momenta are in GeV, and times in seconds."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

from flawline.analysis.simulation import z_masses

_DECIMALS = {"pt": 2, "eta": 3, "phi": 3, "time": 3}


def folded(phi: Any) -> Any:
    return np.clip((phi + np.pi) % (2 * np.pi) - np.pi, -3.141, 3.141)


def two_body(random: RandomState, masses: Any, pt: Any, rapidity: Any) -> pd.DataFrame:
    """The pt, eta and phi of two massless daughters of each parent, which decays isotropically."""
    size = len(masses)
    azimuth, transverse_mass = random.uniform(-np.pi, np.pi, size), np.hypot(masses, pt)
    parent = np.array([pt * np.cos(azimuth), pt * np.sin(azimuth), transverse_mass * np.sinh(rapidity)])
    energy = transverse_mass * np.cosh(rapidity)
    direction = random.normal(size=(3, size))
    at_rest = masses / 2 * direction / np.sqrt((direction**2).sum(axis=0))
    first = at_rest + parent * ((parent * at_rest).sum(axis=0) / (masses * (energy + masses)) + 0.5)
    columns = {}
    for daughter, (px, py, pz) in enumerate((first, parent - first), start=1):
        columns[f"pt{daughter}"] = np.hypot(px, py)
        columns[f"eta{daughter}"] = np.arcsinh(pz / np.hypot(px, py))
        columns[f"phi{daughter}"] = folded(np.arctan2(py, px))
    return pd.DataFrame(columns)


def accepted(pairs: pd.DataFrame, least_pt: float) -> pd.DataFrame:
    is_hard = np.minimum(pairs.pt1, pairs.pt2) > least_pt
    is_central = np.maximum(pairs.eta1.abs(), pairs.eta2.abs()) < 2.399
    return pairs[is_hard & is_central].reset_index(drop=True)


def z_pairs(random: RandomState, size: int, mean_pt: float = 14.0) -> pd.DataFrame:
    """Z decays in which both muons have pt over 25 GeV and |eta| under 2.4."""
    drawn = 3 * size + 100
    pairs = two_body(
        random, z_masses(random, drawn), random.gamma(1.5, mean_pt / 1.5, drawn), random.normal(0, 1.1, drawn)
    )
    return accepted(pairs, least_pt=25).head(size)


def run_numbers(random: RandomState, count: int) -> Any:
    return random.randint(1000, 9000) + np.cumsum(random.randint(1, 5, count))


def chance(random: RandomState, probabilities: Any, size: int | None = None) -> Any:
    return random.uniform(size=len(probabilities) if size is None else size) < probabilities


def as_written(table: pd.DataFrame, **decimals: int) -> pd.DataFrame:
    """Rounded, by the columns' names without their 1 or 2, and in the order of time where there is one."""
    places = _DECIMALS | decimals
    rounded = table.round({name: places[name.rstrip("12")] for name in table if name.rstrip("12") in places}) + 0
    order = [name for name in ("Run", "time") if name in table]
    return rounded.sort_values(order, kind="stable").reset_index(drop=True) if order else rounded
