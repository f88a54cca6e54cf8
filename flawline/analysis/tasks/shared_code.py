"""What the reference solutions have in common. The parts that one uses are copied into its script."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

Named = dict[str, Any]
Read = Callable[[str], pd.DataFrame]


def pair_mass(events: pd.DataFrame) -> Any:
    """Of two massless muons: m² = 2 pt1 pt2 (cosh Δη - cos Δφ)."""
    opening = np.cosh(events.eta1 - events.eta2) - np.cos(events.phi1 - events.phi2)
    return np.sqrt(2 * events.pt1 * events.pt2 * opening)


def bin_masses(masses: Any, given: Named) -> tuple[Any, Any]:
    edges = np.arange(given["low"], given["high"] + given["bin_width"] / 2, given["bin_width"])
    return np.histogram(masses[masses < edges[-1]], edges)[0], edges


def spectrum(edges: Any, background: float, scale: float, signal: float, peak: float, width: float) -> Any:
    """Expected counts: exp(-m / scale) and a Gaussian, each integrated over the bins."""
    from scipy.special import ndtr

    falling = -np.diff(np.exp(-(edges - edges[0]) / scale))
    return background * falling / falling.sum() + signal * np.diff(ndtr((edges - peak) / width))


def residuals(observed: Any, expected: Any) -> Any:
    """Their squares sum to the Poisson deviance, which is -2 ln L but for a constant."""
    from scipy.special import kl_div

    return np.sign(observed - expected) * np.sqrt(2 * np.abs(kl_div(observed, np.maximum(expected, 1e-9))))


def fit(observed: Any, model: Callable[..., Any], start: list[float]) -> tuple[Any, float]:
    """The best parameters, and the deviance there."""
    from scipy.optimize import least_squares

    best = least_squares(lambda at: residuals(observed, model(*at)), start, method="lm", ftol=1e-13, xtol=1e-13)
    return best.x, 2 * best.cost


def excess_at_fixed_mass(masses: Any, given: Named) -> Named:
    """The likelihood-ratio test of a peak against background alone (Cowan et al. 2011, q0)."""
    observed, edges = bin_masses(masses, given)

    def model(background: float, scale: float, signal: float = 0.0) -> Any:
        return spectrum(edges, background, scale, signal, given["peak"], given["width"])

    alone, deviance_alone = fit(observed, model, [observed.sum(), 30])
    best, deviance = fit(observed, model, [*alone, 20])
    q0 = max(deviance_alone - deviance, 0.0) if best[2] > 0 else 0.0
    return {"signal": best[2], "q0": q0, "edges": edges, "observed": observed, "fitted": model(*best)}


def draw_fit(axes: Any, outputs: Named) -> None:
    edges, observed = outputs["edges"], outputs["observed"]
    axes.errorbar((edges[1:] + edges[:-1]) / 2, observed, np.sqrt(observed), fmt="o", label="Data")
    axes.stairs(outputs["fitted"], edges, label="Fit")


def read_data(name: str) -> pd.DataFrame:
    return pd.read_csv(f"data/{name}")


def as_texts(outputs: Named) -> dict[str, str]:
    """Outputs whose names are not those of files are for the figure."""
    tables = {name: pd.DataFrame(table).to_csv(index=False) for name, table in outputs.items() if name.endswith(".csv")}
    return tables | {"result.json": json.dumps(outputs["result.json"], indent=1, default=lambda value: value.tolist())}


def write_outputs(outputs: Named) -> None:
    for name, text in as_texts(outputs).items():
        Path(name).write_text(text)


def draw_figure(draw: Callable[[Any, Named], None], outputs: Named, file: str, axis_titles: Any, legend: Any) -> None:
    from matplotlib.figure import Figure

    figure = Figure()
    axes = figure.subplots()
    draw(axes, outputs)
    axes.set(**dict(zip(("xlabel", "ylabel"), axis_titles, strict=True)))
    if legend:
        axes.legend()
    figure.savefig(file)
