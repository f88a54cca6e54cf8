from typing import Any

import numpy as np

from flawline.analysis.tasks.shared_code import Named, Read, draw_fit, excess_at_fixed_mass


def analyse(given: Named, read: Read) -> Named:
    from scipy.special import ndtr

    excess = excess_at_fixed_mass(read("masses.csv").mass, given)
    significance = np.sqrt(excess["q0"])
    is_significant = significance >= 3
    result = {
        "signal_yield": excess["signal"],
        "q0": excess["q0"],
        "significance": significance,
        "p_value": ndtr(-significance),
        "verdict": "significant_excess" if is_significant else "no_significant_excess",
    }
    return excess | {"result.json": result}


def draw(axes: Any, outputs: Named) -> None:
    draw_fit(axes, outputs)
