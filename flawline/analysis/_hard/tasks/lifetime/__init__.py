"""A lifetime. An efficiency that falls with the distance from the beam leaves the decay times exponential."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.random import RandomState

from flawline.analysis._hard.events import as_written, chance, run_numbers
from flawline.analysis._hard.task import Experiment, HardTask, oversight

_MASS, _MM_PER_PS = 5.0, 0.299792458
_PRODUCED, _RESOLUTION_MM, _LEAST_FLIGHT_MM = 32_000, 0.005, 0.3


def _simulate(random: RandomState, contents: Collection[str]) -> Experiment:
    lifetime, size = random.uniform(1.1, 1.9), _PRODUCED
    pt, eta = 2 + random.gamma(1.6, 5, size), random.uniform(-2.2, 2.2, size)
    phi = random.uniform(-np.pi, np.pi, size)
    momentum = pt * np.array([np.cos(phi), np.sin(phi), np.sinh(eta)])
    place = momentum / _MASS * _MM_PER_PS * random.exponential(lifetime, size)

    if "secondaries" in contents:
        # The parent flies at an angle to its daughter, which therefore does not point back to the collision.
        parent = momentum + np.sqrt((momentum**2).sum(axis=0)) * random.normal(0, 0.12, (3, size))
        flight = parent / _MASS * _MM_PER_PS * random.exponential(1.3 * lifetime, size)
        place += flight * chance(random, random.uniform(0.22, 0.28), size)
    is_seen = np.ones(size, dtype=bool)
    if "fading_efficiency" in contents:
        # Tracking assumes that tracks start near the beam.
        is_seen = chance(random, np.exp(-np.hypot(place[0], place[1]) / (lifetime * random.uniform(3.4, 4.0))))
    place += random.normal(0, _RESOLUTION_MM, (3, size))
    is_seen &= np.sqrt((place**2).sum(axis=0)) > _LEAST_FLIGHT_MM

    columns = dict(zip(("px", "py", "pz", "x", "y", "z"), (*momentum, *place), strict=True))
    decays = pd.DataFrame({"Run": random.choice(run_numbers(random, 10), size), **columns})
    decays["n_vertices"] = 1 + random.poisson(20, size)
    return Experiment({"decays.csv": as_written(decays[is_seen], px=3, py=3, pz=3, x=3, y=3, z=3)}, lifetime)


TASK = HardTask(
    "h-lifetime",
    "lifetime",
    _simulate,
    {
        "fading_efficiency": oversight(
            "takes the efficiency to be the same at every distance from the beam", ", transverse_speed]", "]"
        ),
        "secondaries": oversight("keeps the decays that do not point to the collision", "miss < 0.02", "miss < np.inf"),
    },
    [(), ("fading_efficiency",), ("secondaries",), ("fading_efficiency",)],
)
