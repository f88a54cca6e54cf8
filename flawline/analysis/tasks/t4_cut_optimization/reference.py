from typing import Any

import numpy as np

from flawline.analysis.tasks.shared_code import Named, Read

FB_PER_PB = 1000


def yields(name: str, thresholds: Any, given: Named, read: Read) -> Any:
    """N = σ L Σw(passing) / Σw(generated)."""
    events = read(f"{name}.csv")
    scale = given[f"{name}_pb"] * FB_PER_PB * given["luminosity"] / given[f"{name}_weights"]
    softer = events[["pt1", "pt2"]].min(axis=1)
    return scale * np.array([events.weight[softer > threshold].sum() for threshold in thresholds])


def analyse(given: Named, read: Read) -> Named:
    thresholds = np.arange(10.0, 61, 5)
    s, b = (yields(name, thresholds, given, read) for name in ("signal", "background"))
    significance = np.sqrt(2 * ((s + b) * np.log1p(s / b) - s))
    best = np.argmax(significance)
    result = {
        "best_threshold": thresholds[best],
        "signal": s[best],
        "background": b[best],
        "significance": significance[best],
    }
    scan = {"threshold": thresholds, "signal": s, "background": b, "significance": significance}
    return {"result.json": result, "scan.csv": scan}


def draw(axes: Any, outputs: Named) -> None:
    axes.plot(outputs["scan.csv"]["threshold"], outputs["scan.csv"]["significance"], "o-")
