from typing import Any

import numpy as np

from flawline.analysis._hard.shared_code import Read, Result, regression


def regions(eta: Any) -> Any:
    is_barrel = np.abs(eta) < 1.0
    return np.column_stack([is_barrel, ~is_barrel]).astype(float)


def analyse(read: Read) -> Result:
    muons, z = read("muons.csv"), read("z.csv")
    log_mass = np.log(2 * z.pt1 * z.pt2 * (np.cosh(z.eta1 - z.eta2) - np.cos(z.phi1 - z.phi2)) / 91.1876**2) / 2

    # Adding a bias to q/pt changes ln(mass) by bias × (pt of the negative - pt of the positive muon) / 2.
    lever = (regions(z.eta2) * z[["pt2"]].to_numpy() - regions(z.eta1) * z[["pt1"]].to_numpy()) / 2
    bias = np.zeros(lever.shape[1])
    for _ in range(25):
        left = log_mass.to_numpy() - lever @ bias
        step, covariance = regression(lever, np.clip(left, -0.04, 0.04))
        bias += step
    covariance /= np.mean(np.abs(left) < 0.04) ** 2

    def ratio_with(shift: Any) -> float:
        curvature = muons.Q / muons.pt - regions(muons.eta) @ shift
        hard = curvature[curvature.abs() < 1 / 200]
        return float((hard > 0).sum() / (hard < 0).sum())

    ratio = ratio_with(bias)
    count = (muons.pt > 200).sum()
    slopes = np.array([np.log(ratio_with(bias + d) / ratio_with(bias - d)) / 2e-4 for d in 1e-4 * np.eye(len(bias))])
    variance = (1 + ratio) ** 2 / (ratio * count) + slopes @ covariance @ slopes
    return {"charge_ratio": ratio, "charge_ratio_error": float(ratio * np.sqrt(variance))}
