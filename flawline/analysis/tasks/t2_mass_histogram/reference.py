from typing import Any

import numpy as np

from flawline.analysis.tasks.shared_code import Named, Read


def analyse(given: Named, read: Read) -> Named:
    events = read("events.csv")
    masses = events.mass[events[["pt1", "pt2"]].min(axis=1) > given["least_pt"]]
    edges = np.arange(given["low"], given["high"] + 1, 2.0)
    places = np.searchsorted(edges, masses, side="right")
    underflow, *counts, overflow = np.bincount(places, minlength=len(edges) + 1)
    result = {
        "n_selected": len(masses),
        "counts": counts,
        "underflow": underflow,
        "overflow": overflow,
        "tallest_bin": edges[np.argmax(counts)],
    }
    return {"result.json": result, "edges": edges}


def draw(axes: Any, outputs: Named) -> None:
    axes.stairs(outputs["result.json"]["counts"], outputs["edges"])
