from typing import Any

import numpy as np
import pandas as pd

from flawline.analysis._hard.shared_code import Read, Result

SAME_EVENT = ["Run", "time", "leading_pt"]
WHEELS, SECTORS = 6, 16


def cells(pairs: pd.DataFrame) -> Any:
    """The chamber that each of the two muons crosses."""
    wheel = (pairs[["eta1", "eta2"]].to_numpy() + 2.4) / 4.8 * WHEELS
    sector = (pairs[["phi1", "phi2"]].to_numpy() + np.pi) / (2 * np.pi) * SECTORS
    return wheel.astype(int) * SECTORS + sector.astype(int)


def analyse(read: Read) -> Result:
    rows = pd.concat([read("stream_a.csv"), read("stream_b.csv")])
    events = rows.assign(leading_pt=np.maximum(rows.pt1, rows.pt2)).drop_duplicates(SAME_EVENT)
    fired = events[events.is_reference == 1].groupby("Run").is_main.mean()
    prescale = (fired.max() / fired).round()
    luminosity = (read("runs.csv").set_index("Run").luminosity / prescale).sum()

    # Collisions have no preferred phi, so a chamber far under its wheel's median is dead.
    hits = np.bincount(cells(events).ravel(), minlength=WHEELS * SECTORS).reshape(WHEELS, SECTORS)
    usual = np.median(hits, axis=1, keepdims=True)
    is_dead = (hits < 0.3 * usual).ravel()
    simulation = read("simulation.csv")
    efficiency = ((simulation.is_selected == 1) & ~is_dead[cells(simulation)].any(axis=1)).mean()

    count = int(events.is_main.sum())
    cross_section = count / (luminosity * efficiency)
    # An analysis may as well measure the trigger's efficiency, so that sample's precision is allowed for.
    reference = events[events.is_reference == 1].groupby("Run").is_main.size()
    of_trigger = ((1 - fired) / (fired * reference)).mean() / len(fired)
    variance = 1 / count + (1 - efficiency) / (efficiency * len(simulation)) + of_trigger
    return {"cross_section": float(cross_section), "cross_section_error": float(cross_section * np.sqrt(variance))}
