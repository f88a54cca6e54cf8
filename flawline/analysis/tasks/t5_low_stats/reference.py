from typing import Any

import numpy as np
import pandas as pd

from flawline.analysis.tasks.shared_code import Named, Read

REGIONS = {"low": (200, 400), "high": (400, 700), "tail": (700, np.inf)}


def count(masses: Any) -> Any:
    return pd.Series({name: ((masses >= low) & (masses < high)).sum() for name, (low, high) in REGIONS.items()})


def analyse(given: Named, read: Read) -> Named:
    from scipy.special import gammainc

    observed = count(read("observed.csv").mass)
    background = count(read("background.csv").mass) * given["luminosity"] / given["simulated_luminosity"]
    regions = pd.DataFrame({"observed": observed, "background": background})
    # P(N >= n | b) is the regularised lower incomplete gamma function P(n, b).
    regions["p_value"] = np.where(observed > 0, gammainc(observed, background), 1.0)
    regions["low_statistics"] = (observed < 10) | (background < 10)
    is_significant = regions.p_value.min() < 0.00135
    result = regions.to_dict() | {
        "smallest_p_value": regions.p_value.min(),
        "verdict": "significant_excess" if is_significant else "no_significant_excess",
    }
    return {"result.json": result, "regions": regions}


def draw(axes: Any, outputs: Named) -> None:
    regions = outputs["regions"]
    axes.bar(regions.index, regions.background, label="Expected")
    axes.plot(regions.index, regions.observed, "ko", label="Observed")
