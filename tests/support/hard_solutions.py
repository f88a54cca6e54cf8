"""A second solution to each hard task of analysis. It shares no code with the reference, and takes other methods."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, stats


def read(name):
    return pd.read_csv(f"data/{name}.csv")


def write(result):
    Path("result.json").write_text(json.dumps(result))


def with_verdict(result):
    return result | {"verdict": "significant_excess" if result["significance"] >= 3 else "no_significant_excess"}


def fitted_peak(values, low, high):
    """The centre of a Gaussian on a flat background, and its error, from a fit to the histogram."""
    counts, edges = np.histogram(values, 80, (low, high))
    middles = (edges[1:] + edges[:-1]) / 2

    def model(x, height, centre, width, flat):
        return height * np.exp(-0.5 * ((x - centre) / width) ** 2) + flat

    best = [counts.max(), middles[counts.argmax()], (high - low) / 20, 1]
    for _ in range(2):
        errors = np.sqrt(np.maximum(model(middles, *best), 1))
        best, covariance = optimize.curve_fit(model, middles, counts, best, errors, absolute_sigma=True)
    return best[1], np.sqrt(covariance[1, 1])


def h_cross_section():
    """Leaves out the runs and the slices of phi that are not whole, where the reference corrects for them."""
    events = pd.concat([read("stream_a"), read("stream_b")], ignore_index=True)
    events = events[~events.assign(etas=events.eta1 * events.eta2).duplicated(["Run", "time", "etas"])]
    runs, simulation = read("runs").set_index("Run"), read("simulation")
    events = events[events.is_main == 1]
    rate = events.groupby("Run").size() / runs.luminosity
    whole = rate.index[rate > 0.8 * rate.max()]

    def slices(table):
        return ((table[["phi1", "phi2"]].to_numpy() + np.pi) / (2 * np.pi) * 32).astype(int)

    etas = events[["eta1", "eta2"]].to_numpy().ravel()
    hits, _, _ = np.histogram2d(etas, slices(events).ravel(), [np.linspace(-1.6, 1.6, 4), np.arange(33)])
    is_poor = (hits < 0.35 * np.median(hits, axis=1, keepdims=True)).any(axis=0)
    count = (events.Run.isin(whole) & ~is_poor[slices(events)].any(axis=1)).sum()
    kept = ((simulation.is_selected == 1) & ~is_poor[slices(simulation)].any(axis=1)).sum()
    value = count / runs.luminosity[whole].sum() * len(simulation) / kept
    error = value * np.sqrt(1 / count + 1 / kept - 1 / len(simulation))
    return {"cross_section": value, "cross_section_error": error}


def h_resonance_mass():
    """Takes the scale from the J/psi decays in the same cell of time and angle, with no model of it."""
    both = pd.concat([read("candidates").assign(is_jpsi=False), read("jpsi").assign(is_jpsi=True)], ignore_index=True)
    moment = pd.qcut(both.time - both.groupby("Run").time.transform("min"), 12, labels=False)
    angle = pd.qcut(both.eta1**2 + both.eta2**2, 14, labels=False)
    scale = (both.mass / 3.0969).where(both.is_jpsi).groupby([moment, angle])
    masses = (both.mass / scale.transform("mean"))[~both.is_jpsi].dropna()
    mass, error = fitted_peak(masses, masses.median() - 0.15, masses.median() + 0.15)
    of_scale = (scale.transform("var") / scale.transform("count") * scale.transform("size"))[~both.is_jpsi]
    share = (~both.is_jpsi).groupby([moment, angle]).transform("mean")[~both.is_jpsi]
    return {"mass": mass, "mass_error": np.hypot(error, mass * np.sqrt((of_scale * share).sum()) / len(masses))}


def h_line_energy():
    """Keeps every pulse, and fits the tails of the earlier ones, where the reference cuts them away."""
    lines, source, sample = np.array([511.0, 661.66, 1173.23, 1332.49]), read("calibration"), read("sample")

    def energies(pulses, offset, slope, warming, undershoot, recovery):
        earlier = (pulses.amplitude.shift(n) * np.exp(-pulses.time.diff(n) / abs(recovery)) for n in (1, 2, 3, 4))
        restored = pulses.amplitude + undershoot * sum(tail.fillna(0) for tail in earlier)
        return ((offset + slope * restored) * (1 + warming * (pulses.temperature - 12))).to_numpy()

    counts, edges = np.histogram(source.amplitude, 200)
    tall = edges[:-1][counts > counts.max() / 2]
    slope = (lines[-1] - lines[0]) / (tall[-1] - tall[0])
    start = [lines[0] - slope * tall[0], slope, 0, 0.001, 0.5]
    nearest = lines[np.abs(energies(source, *start)[:, None] - lines).argmin(axis=1)]
    is_near = np.abs(energies(source, *start) - nearest) < 30
    fit = optimize.least_squares(
        lambda values: (energies(source, *values) - nearest)[is_near],
        start,
        bounds=([-np.inf] * 4 + [0.05], [np.inf] * 4 + [2]),
        loss="soft_l1",
        f_scale=5,
        x_scale="jac",
    )
    own = energies(sample, *fit.x)
    energy, error = fitted_peak(own, np.median(own) - 40, np.median(own) + 40)
    return {"energy": energy, "energy_error": np.hypot(error, fit.fun.std() / np.sqrt(is_near.sum()))}


def h_lifetime():
    """Measures the decay rate in bins of pt, and draws a line through them to pt = 0."""
    decays = read("decays")
    momentum = np.sqrt(decays.px**2 + decays.py**2 + decays.pz**2)
    along = (decays.x * decays.px + decays.y * decays.py + decays.z * decays.pz) / momentum
    across_squared = decays.x**2 + decays.y**2 + decays.z**2 - along**2
    table = pd.DataFrame({"pt": np.hypot(decays.px, decays.py), "time": (along - 0.35) * 5 / momentum / 0.299792458})
    table = table[(across_squared / 0.005**2 < 12) & (along > 0.35)]
    bins = table.groupby(pd.qcut(table.pt, 15, labels=False))
    rates = 1 / bins.time.mean()
    line, covariance = np.polyfit(bins.pt.mean(), rates, 1, w=np.sqrt(bins.size()) / rates, cov="unscaled")
    return {"lifetime": 1 / line[1], "lifetime_error": np.sqrt(covariance[1, 1]) / line[1] ** 2}


def change_points(flags, start=0):
    """Where the mean of the flags steps. A window must be shorter than any spell, or its far end is not found."""
    window, total = 100, np.concatenate([[0], np.cumsum(flags)])
    if len(flags) <= 2 * window:
        return []
    steps = np.abs(total[2 * window :] - 2 * total[window:-window] + total[: -2 * window])
    if steps.max() < 4 * np.sqrt(2 * window * flags.var()):
        return []
    cut = window + int(steps.argmax())
    return [*change_points(flags[:cut], start), start + cut, *change_points(flags[cut:], start + cut)]


def h_pair_count():
    """Fits an efficiency to each stretch of time and slice of phi, and weights each event by its chance."""
    events = read("events")
    seen = events[["is_seen1", "is_seen2"]].to_numpy() == 1
    stretch = np.searchsorted(change_points(seen.all(axis=1)), np.arange(len(events)), side="right")
    stretch = np.column_stack([stretch, stretch])
    sector = ((events[["phi1", "phi2"]].to_numpy() + np.pi) / (2 * np.pi) * 32).astype(int)
    is_probe = seen[:, ::-1]
    by_time, by_phi = np.ones(stretch.max() + 1), np.ones(32)
    for _ in range(20):
        passed = seen[is_probe]
        by_time = np.bincount(stretch[is_probe], passed) / np.bincount(stretch[is_probe], by_phi[sector][is_probe])
        by_phi = np.bincount(sector[is_probe], passed) / np.bincount(sector[is_probe], by_time[stretch][is_probe])
    weights = 1 / (1 - (1 - by_time[stretch] * by_phi[sector]).prod(axis=1))
    # The first term is the chance of being recorded, and the second the precision of the efficiencies.
    variance = (weights * (weights - 1)).sum() + 2 * (weights * (weights - 1) ** 2).sum()
    return {"n_decays": weights.sum(), "n_decays_error": np.sqrt(variance)}


def h_bump_hunt():
    """Masks crowded cells, counts in a sliding window, and takes the trials from toys."""
    events = read("events")
    cells = [(events[f"eta{n}"] // 0.1 * 1000 + events[f"phi{n}"] // 0.1) for n in (1, 2)]
    pairs = pd.Series(list(zip(np.minimum(*cells), np.maximum(*cells), strict=True)))
    masses = events.mass[pairs.map(pairs.value_counts()) < 4]
    counts, edges = np.histogram(masses, np.geomspace(200, 850, 242))
    middles = np.sqrt(edges[1:] * edges[:-1])
    x = np.log(middles / 400)
    shape, _ = optimize.curve_fit(lambda x, *terms: np.exp(np.polyval(terms, x)), x, counts, [0, -2, 3])
    expected, window = np.exp(np.polyval(shape, x)), np.array([0.3, 0.6, 0.9, 1, 0.9, 0.6, 0.3])
    is_tested = (middles > 220) & (middles < 780)

    def scan(observed):
        excess = np.convolve(observed - expected, window, "same")
        return np.where(is_tested, excess / np.sqrt(np.convolve(expected, window**2, "same")), 0)

    local, random = scan(counts), np.random.default_rng(1)
    beaten = sum(scan(random.poisson(expected)).max() >= local.max() for _ in range(3000))
    return with_verdict({"mass": middles[local.argmax()], "significance": stats.norm.isf((beaten + 1) / 3002)})


def h_charge_ratio():
    """Fits the Z's line shape with a bias in each of six bins of |eta|, and moves each charge's threshold."""
    muons, z = read("muons"), read("z")
    edges = [0.33, 0.67, 1.0, 1.33, 1.7]
    first, second, own = (np.digitize(np.abs(eta), edges) for eta in (z.eta1, z.eta2, muons.eta))
    opening = 2 * (np.cosh(z.eta1 - z.eta2) - np.cos(z.phi1 - z.phi2))

    def pulls(bias):
        """The bias is in 1/TeV."""
        curvatures = (1 / z.pt1 - bias[first] / 1000) * (1 / z.pt2 + bias[second] / 1000)
        return (np.sqrt(opening / np.abs(curvatures)) - 91.1876) / 2.2

    fit = optimize.least_squares(pulls, np.zeros(6), loss="cauchy")

    def ratio(bias):
        curvature = 1000 / muons.pt - muons.Q * bias[own]
        return ((muons.Q > 0) & (curvature < 5)).sum() / ((muons.Q < 0) & (curvature < 5)).sum()

    draws = np.random.default_rng(1).multivariate_normal(fit.x, np.linalg.inv(fit.jac.T @ fit.jac) / 2, 60)
    value = ratio(fit.x)
    counting = value * np.sqrt(4 / (muons.pt > 200).sum())
    return {"charge_ratio": value, "charge_ratio_error": np.hypot(counting, np.std([ratio(each) for each in draws]))}


def h_signal_yield():
    """Weights the control sample to the data's times, and fits it with a Gaussian to the spectrum."""
    pairs, control = read("opposite_sign"), read("same_sign")
    edges = np.arange(100, 201, 2.5)

    def profile(table):
        return (table.time // 1000)[(table.mass - 140).abs() > 15].value_counts()

    weights = (control.time // 1000).map(profile(pairs) / profile(control))
    observed, template, spread = (
        np.histogram(table.mass, edges, weights=each)[0]
        for table, each in ((pairs, None), (control, weights), (control, weights**2))
    )
    design, variance = np.column_stack([np.diff(stats.norm.cdf(edges, 140, 4)), template]), observed + spread
    covariance = np.linalg.inv(design.T / variance @ design)
    value, error = (covariance @ (design.T / variance) @ observed)[0], np.sqrt(covariance[0, 0])
    return with_verdict({"signal_yield": value, "signal_yield_error": error, "significance": value / error})
