from typing import Any

import numpy as np

from flawline.analysis.tasks.shared_code import Named, Read, bin_masses, draw_fit, fit, residuals, spectrum


def standard_errors(cost: Any, best: Any) -> Any:
    """From the Hessian of `cost`, by central differences."""
    steps = np.diag(1e-4 * np.abs(best))
    hessian = [
        [
            (cost(best + a + b) - cost(best + a - b) - cost(best - a + b) + cost(best - a - b))
            / (4 * a.sum() * b.sum())
            for b in steps
        ]
        for a in steps
    ]
    return np.sqrt(np.diag(np.linalg.inv(hessian)))


def analyse(given: Named, read: Read) -> Named:
    observed, edges = bin_masses(read("masses.csv").mass, given)

    def model(background: float, scale: float, signal: float, peak: float) -> Any:
        return spectrum(edges, background, scale, signal, peak, given["width"])

    best, deviance = fit(observed, model, [observed.sum(), 30, 200, given["near"]])
    errors = standard_errors(lambda at: 0.5 * np.sum(residuals(observed, model(*at)) ** 2), best)
    result = {
        "peak_mass": best[3],
        "peak_mass_error": errors[3],
        "signal_yield": best[2],
        "signal_yield_error": errors[2],
        "deviance": deviance,
        "ndf": len(observed) - len(best),
    }
    return {"result.json": result, "edges": edges, "observed": observed, "fitted": model(*best)}


def draw(axes: Any, outputs: Named) -> None:
    draw_fit(axes, outputs)
