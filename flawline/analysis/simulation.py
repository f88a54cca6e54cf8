"""Dimuon events as a collider detector would record them. Energies and momenta are in GeV."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

Z_MASS, Z_WIDTH, MUON_MASS = 91.1876, 2.4952, 0.1056584
_LEAST_PT, _MOST_ETA = 8.0, 2.5
_DECIMALS = {"pt": 1, "eta": 2, "phi": 3, "dxy": 3, "iso": 2}


def falling_masses(random: RandomState, size: int, low: float, high: float, scale: float) -> Any:
    """From the density exp(-m / scale) between `low` and `high`."""
    return low - scale * np.log1p(random.uniform(size=size) * np.expm1(-(high - low) / scale))


def z_masses(random: RandomState, size: int) -> Any:
    """From the relativistic Breit-Wigner shape, which is a Cauchy density in m², between 60 and 120 GeV."""
    low, high = np.arctan((np.array([60.0, 120.0]) ** 2 - Z_MASS**2) / (Z_MASS * Z_WIDTH))
    return np.sqrt(Z_MASS**2 + Z_MASS * Z_WIDTH * np.tan(random.uniform(low, high, size)))


def decays(
    random: RandomState, masses: Any, *, resolution: float = 0.015, isolation: float = 0.8, same_charge: float = 0.0
) -> pd.DataFrame:
    """The two muons of each parent that the detector accepts, in no order of momentum.

    `resolution` is that of pt, relative; `isolation` is the mean activity round a muon; `same_charge` is a share.
    """
    size = len(masses)
    charge = random.choice([-1, 1], size)
    charges = charge, np.where(random.uniform(size=size) < same_charge, charge, -charge)
    columns: dict[str, Any] = {}
    for muon, (px, py, pz) in enumerate(_muon_momenta(random, masses), start=1):
        pt = np.hypot(px, py)
        measured = {
            "pt": pt * random.normal(1, resolution, size),
            "eta": np.arcsinh(pz / pt),
            "phi": np.clip(np.arctan2(py, px), -3.141, 3.141),
            "Q": charges[muon - 1],
            "dxy": random.normal(0, 0.02 + 0.01 * isolation, size),
            "iso": random.exponential(isolation, size),
        }
        columns |= {f"{name}{muon}": np.round(value, _DECIMALS.get(name, 0)) + 0 for name, value in measured.items()}
    events = pd.DataFrame(columns)
    is_seen = (events[["pt1", "pt2"]].min(axis=1) > _LEAST_PT) & (
        events[["eta1", "eta2"]].abs().max(axis=1) < _MOST_ETA
    )
    return events[is_seen].reset_index(drop=True)


def _muon_momenta(random: RandomState, masses: Any) -> tuple[Any, Any]:
    """A spin-1 decay, 1 + cos²θ about the beam in the parent's rest frame, boosted to the laboratory."""
    size = len(masses)
    pt, rapidity, azimuth = random.gamma(1.5, 9, size), random.normal(0, 1.1, size), random.uniform(-np.pi, np.pi, size)
    transverse_mass = np.hypot(masses, pt)
    parent = np.array([pt * np.cos(azimuth), pt * np.sin(azimuth), transverse_mass * np.sinh(rapidity)])
    energy = transverse_mass * np.cosh(rapidity)

    # Cardano's root of c³ + 3c = 8u - 4, which inverts the distribution function of cos θ.
    cos_theta = 2 * np.sinh(np.arcsinh(4 * random.uniform(size=size) - 2) / 3)
    sin_theta, phi = np.sqrt(1 - cos_theta**2), random.uniform(-np.pi, np.pi, size)
    at_rest = np.sqrt(masses**2 / 4 - MUON_MASS**2) * np.array(
        [sin_theta * np.cos(phi), sin_theta * np.sin(phi), cos_theta]
    )
    first = at_rest + parent * ((parent * at_rest).sum(axis=0) / (masses * (energy + masses)) + 0.5)
    return first, parent - first


def recorded(random: RandomState, *samples: pd.DataFrame) -> pd.DataFrame:
    """The samples mixed, and numbered as four runs. Each run counts its events from the start."""
    events = pd.concat(samples).sample(frac=1, random_state=random).reset_index(drop=True)
    runs = np.sort(random.randint(160_000, 170_000) + random.randint(0, 4, len(events)))
    numbers = pd.Series(random.randint(1, 12, len(events))).groupby(runs).cumsum()
    return pd.concat([pd.DataFrame({"Run": runs, "Event": numbers}), events], axis=1)


def z_sample(random: RandomState) -> pd.DataFrame:
    """About 1,200 events: the Z peak, on a continuum that is less isolated and often of one charge."""
    peak = decays(random, z_masses(random, random.randint(1150, 1450)))
    continuum = decays(random, falling_masses(random, 300, 50, 140, 35), isolation=3.0, same_charge=0.3)
    return recorded(random, peak, continuum)


def generator_weights(random: RandomState, size: int) -> Any:
    """As a next-to-leading-order generator gives them: of unequal size, and a few negative."""
    return np.round(random.lognormal(0.6, 0.3, size) * np.where(random.uniform(size=size) < 0.06, -1, 1), 3)


def with_gaps(random: RandomState, events: pd.DataFrame, columns: tuple[str, ...], filler: float) -> pd.DataFrame:
    """A few per cent of each column replaced by `filler`."""
    share = random.uniform(0.02, 0.05)
    return events.assign(
        **{name: events[name].mask(random.uniform(size=len(events)) < share, filler) for name in columns}
    )


def with_repeats(random: RandomState, events: pd.DataFrame) -> pd.DataFrame:
    """As a faulty merge leaves them: a few per cent of the rows twice, anywhere in the file."""
    repeats = events.sample(frac=random.uniform(0.03, 0.06), random_state=random)
    return pd.concat([events, repeats]).sample(frac=1, random_state=random)
