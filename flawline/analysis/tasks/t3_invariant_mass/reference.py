from typing import Any

from flawline.analysis.tasks.shared_code import Named, Read, pair_mass


def analyse(given: Named, read: Read) -> Named:
    events = read("events.csv")
    pairs = events[events.Q1 * events.Q2 < 0]
    masses = pair_mass(pairs)
    in_window = masses[(masses > given["low"]) & (masses < given["high"])]
    result = {"n_pairs": len(pairs), "n_in_window": len(in_window), "mean_in_window": in_window.mean()}
    return {"result.json": result, "masses.csv": {"Event": pairs.Event, "mass": masses}}


def draw(axes: Any, outputs: Named) -> None:
    axes.hist(outputs["masses.csv"]["mass"], bins=60, histtype="step")
