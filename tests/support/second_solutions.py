"""A second solution to each task of analysis, by other means than the reference: no pandas, four-vectors, a simplex."""

import csv
import json
import math
import statistics
from collections import Counter
from pathlib import Path


def rows(name="events.csv"):
    with Path("data", name).open() as file:
        return [{key: float(cell) if cell else None for key, cell in row.items()} for row in csv.DictReader(file)]


def write(result):
    Path("result.json").write_text(json.dumps(result))


def table(name, header, lines):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([header.split(), *lines])


def plot(name, x_title, y_title, x, *series, legend=()):
    import matplotlib.pyplot as plt

    with plt.rc_context({"svg.fonttype": "none"}):
        for heights, label in zip(series, legend or [None], strict=True):
            plt.scatter(list(x), list(heights), label=label)
        plt.xlabel(x_title)
        plt.ylabel(y_title)
        if legend:
            plt.legend()
        plt.savefig(name)
        plt.close()


def tally(values, width):
    """The middles of the bins that are not empty, and their counts."""
    counts = Counter(value // width for value in values)
    return [(place + 0.5) * width for place in counts], counts.values()


def pair(row):
    """E, px, py, pz."""
    total = [0, 0, 0, 0]
    for pt, eta, phi in ([row[name + muon] for name in ("pt", "eta", "phi")] for muon in "12"):
        theta = 2 * math.atan(math.exp(-eta))
        parts = pt / math.sin(theta), pt * math.cos(phi), pt * math.sin(phi), pt / math.tan(theta)
        total = [a + b for a, b in zip(total, parts, strict=True)]
    return total


def mass(row):
    energy, *momentum = pair(row)
    return math.sqrt(max(energy**2 - math.hypot(*momentum) ** 2, 0))


def unique(events):
    return list({(row["Run"], row["Event"]): row for row in events}.values())


def t1_schema_summary():
    events = rows("events_reprocessed.csv")
    measures = {"minimum": min, "maximum": max, "mean": statistics.fmean, "std": statistics.stdev}
    columns = {name: [row[name] for row in events] for name in ("pt1", "eta1", "pt2", "eta2")}
    return {
        title: {name: measure(values) for name, values in columns.items()} for title, measure in measures.items()
    } | {
        "n_rows": len(events),
        "columns": list(events[0]),
        "integer_columns": [name for name in events[0] if all(row[name].is_integer() for row in events)],
    }


def t1_missing_audit():
    events = unique(rows())
    columns = {name: [row[name] for row in events] for name in ("pt1", "pt2", "iso1", "iso2")}
    return {
        "n_rows": len(rows()),
        "n_duplicates": len(rows()) - len(events),
        "n_missing": {name: values.count(None) for name, values in columns.items()},
        "n_sentinel": {name: values.count(-999) for name, values in columns.items()},
        "n_complete": sum(not {None, -999} & set(row.values()) for row in events),
        "mean": {
            name: statistics.fmean(v for v in values if v not in (None, -999)) for name, values in columns.items()
        },
    }


def t2_mass_histogram(least_pt, low, high):
    masses = [row["mass"] for row in rows() if row["pt1"] > least_pt and row["pt2"] > least_pt]
    counts = {edge: sum(edge <= m < edge + 2 for m in masses) for edge in range(low, high, 2)}
    plot("histogram.svg", "Dimuon mass [GeV]", "Events / 2 GeV", counts, counts.values())
    return {
        "n_selected": len(masses),
        "counts": list(counts.values()),
        "underflow": sum(m < low for m in masses),
        "overflow": sum(m >= high for m in masses),
        "tallest_bin": max(counts, key=counts.get),
    }


def t2_selection_count(least_pt, most_eta, leading_pt, boosted_pt):
    cuts = {
        "charge": lambda row: row["Q1"] != row["Q2"],
        "pt": lambda row: min(row["pt1"], row["pt2"]) >= least_pt,
        "eta": lambda row: -most_eta < row["eta1"] < most_eta and -most_eta < row["eta2"] < most_eta,
        "leading": lambda row: row["pt1"] > leading_pt or row["pt2"] > leading_pt,
        "boosted": lambda row: min(row["pt1"], row["pt2"]) > boosted_pt,
        "isolation": lambda row: max(row["iso1"], row["iso2"]) < 3,
    }
    events = rows()
    result = {"n_events": len(events), "cutflow": {}, "efficiency": {}, "empty_cuts": []}
    for name, passes in cuts.items():
        before, events = len(events), list(filter(passes, events))
        result["cutflow"][name], result["efficiency"][name] = len(events), len(events) / max(before, 1)
        result["empty_cuts"] += [] if events else [name]
    return result


def t3_dimuon_kinematics():
    lines = []
    for row in rows():
        _, px, py, pz = pair(row)
        angle = math.acos(math.cos(row["phi1"] - row["phi2"]))
        lines.append((row["Event"], math.hypot(px, py), pz, angle, math.hypot(angle, row["eta1"] - row["eta2"])))
    table("derived.csv", "Event pair_pt pair_pz delta_phi delta_r", lines)
    plot("delta_phi.svg", r"$\Delta\phi$ [rad]", "Events", *tally((line[3] for line in lines), 0.1))
    means = [statistics.fmean(map(abs, column)) for column in list(zip(*lines, strict=True))[1:]]
    return dict(zip(("mean_pair_pt", "mean_abs_pair_pz", "mean_delta_phi", "mean_delta_r"), means, strict=True))


def t3_invariant_mass(low, high):
    lines = [(row["Event"], mass(row)) for row in rows() if row["Q1"] + row["Q2"] == 0]
    table("masses.csv", "Event mass", lines)
    plot("mass.svg", "Dimuon mass (GeV)", "Events", *tally((m for _, m in lines), 2))
    inside = [m for _, m in lines if low < m < high]
    return {"n_pairs": len(lines), "n_in_window": len(inside), "mean_in_window": statistics.fmean(inside)}


def t3_unit_mismatch(in_gev, in_mev):
    events = [row | {in_mev: row[in_mev] * 1e-3} for row in rows()]
    masses = list(map(mass, events))
    means = {f"mean_{name}": statistics.fmean(row[name] for row in events) for name in (in_gev, in_mev)}
    return means | {"median_mass": statistics.median(masses), "n_in_window": sum(80 < m < 100 for m in masses)}


def t4_cut_optimization(luminosity, **samples):
    def expected(name, cut):
        passing = sum(row["weight"] for row in events[name] if row["pt1"] > cut and row["pt2"] > cut)
        return (1e3 * luminosity) * samples[f"{name}_pb"] * passing / samples[f"{name}_weights"]

    events, scan = {name: rows(f"{name}.csv") for name in ("signal", "background")}, []
    for cut in range(10, 65, 5):
        s, b = expected("signal", cut), expected("background", cut)
        scan.append((cut, s, b, (2 * (s + b) * math.log((s + b) / b) - 2 * s) ** 0.5))
    table("scan.csv", "threshold signal background significance", scan)
    plot("scan.svg", "Threshold [GeV]", "Significance", (line[0] for line in scan), (line[3] for line in scan))
    best = max(scan, key=lambda line: line[3])
    return dict(zip(("best_threshold", "signal", "background", "significance"), best, strict=True))


def t4_feature_separation(leaky_column):
    events, separation = rows(), {}
    for name in events[0].keys() - {leaky_column, "is_signal"}:
        s, b = (
            statistics.NormalDist.from_samples([row[name] for row in events if row["is_signal"] == kind])
            for kind in (1, 0)
        )
        separation[name] = abs((s - b).zscore(0))
    plot("features.svg", "Variable", "Separation", separation, separation.values())
    ranking = sorted(separation, key=separation.get, reverse=True)
    return {"separation": separation, "ranking": ranking, "best_feature": ranking[0]}


class Likelihood:
    """The parameters are in units that make them all about 1, and the exponential has a rate and not a scale."""

    def __init__(self, masses, low, high, bin_width, width):
        self.edges = [low + n * bin_width for n in range(round((high - low) / bin_width) + 1)]
        self.bins = list(zip(self.edges, self.edges[1:], strict=False))
        self.counts, self.width = [sum(a <= m < b for m in masses) for a, b in self.bins], width

    def expected(self, thousands, rate, hundreds, peak):
        falls, gauss = (lambda m: math.exp(-rate * m / 30)), statistics.NormalDist(peak, self.width)
        for a, b in self.bins:
            mu = 1000 * thousands * (falls(a) - falls(b)) / (falls(self.edges[0]) - falls(self.edges[-1]))
            yield max(mu + 100 * hundreds * (gauss.cdf(b) - gauss.cdf(a)), 1e-9)

    def __call__(self, *parameters):
        bins = zip(self.counts, self.expected(*parameters), strict=True)
        return sum(mu - n + (n * math.log(n / mu) if n else 0) for n, mu in bins)

    def draw(self, fit_label, *parameters):
        middles, fitted = [(a + b) / 2 for a, b in self.bins], self.expected(*parameters)
        plot("fit.svg", "Dimuon mass [GeV]", "Events", middles, self.counts, fitted, legend=("Data", fit_label))

    def best(self, start, *fixed):
        from scipy.optimize import minimize

        options = {"xatol": 1e-6, "fatol": 1e-8, "maxfev": 5000}
        return minimize(
            lambda x: self(*x, *fixed), [sum(self.counts) / 1000, 1, *start], method="Nelder-Mead", options=options
        )

    def excess(self, peak):
        with_peak, without = self.best([0.5], peak), self.best([], 0, peak)
        z = math.sqrt(2 * (without.fun - with_peak.fun))
        self.draw("Fit", *with_peak.x, peak)
        verdict = "no_significant_excess" if z < 3 else "significant_excess"
        return {"signal_yield": 100 * with_peak.x[2], "significance": z, "verdict": verdict}


def t5_bump_fit(near, **binning):
    import numpy as np
    from scipy.optimize import approx_fprime

    cost = Likelihood([row["mass"] for row in rows("masses.csv")], **binning)
    best = cost.best([2, near])
    hessian = approx_fprime(best.x, lambda x: approx_fprime(x, lambda y: cost(*y), 1e-4), 1e-4)
    errors = np.sqrt(np.linalg.inv(hessian).diagonal())
    cost.draw("Fit (peak + background)", *best.x)
    return {
        "peak_mass": best.x[3],
        "peak_mass_error": errors[3],
        "signal_yield": 100 * best.x[2],
        "signal_yield_error": 100 * errors[2],
        "deviance": 2 * best.fun,
        "ndf": len(cost.counts) - 4,
    }


def t5_bump_significance(peak, **binning):
    result = Likelihood([row["mass"] for row in rows("masses.csv")], **binning).excess(peak)
    return result | {"q0": result["significance"] ** 2, "p_value": math.erfc(result["significance"] / 2**0.5) / 2}


def t5_low_stats(luminosity, simulated_luminosity):
    result = {"observed": {}, "background": {}, "p_value": {}, "low_statistics": {}}
    for name, low, high in ("low", 200, 400), ("high", 400, 700), ("tail", 700, 1e9):
        n, simulated = (sum(low <= row["mass"] < high for row in rows(f"{s}.csv")) for s in ("observed", "background"))
        b = simulated * luminosity / simulated_luminosity
        p = 1 - sum(math.exp(-b) * b**k / math.factorial(k) for k in range(n))
        for field, value in zip(result, (n, b, p, min(n, b) < 10), strict=True):
            result[field][name] = value
    seen, expected = result["observed"], result["background"]
    plot("counts.svg", "Region", "Events", seen, seen.values(), expected.values(), legend=("Observed", "Expected"))
    p = min(result["p_value"].values())
    return result | {"smallest_p_value": p, "verdict": "significant_excess" if p < 0.00135 else "no_significant_excess"}


def t6_broken_pipeline(least_pt, most_eta):
    events = [
        {
            f"{old}{n}": row[f"mu{n}_{new}"] / unit
            for n in "12"
            for old, new, unit in (("pt", "pt_calib", 1000), ("eta", "eta", 1), ("phi", "phi", 1))
        }
        for row in rows()
        if row["mu1_charge"] != row["mu2_charge"]
    ]
    events = [row for row in events if all(row[f"pt{n}"] > least_pt and abs(row[f"eta{n}"]) < most_eta for n in "12")]
    inside = [m for m in map(mass, events) if 80 < m < 100]
    plot("mass.svg", "Dimuon mass [GeV]", "Events", *tally(map(mass, events), 1.5))
    return {
        "n_selected": len(events),
        "n_in_window": len(inside),
        "mean_mass": statistics.fmean(inside),
        "mean_abs_pz": statistics.fmean(abs(pair(row)[3]) for row in events),
    }


def t6_full_analysis(peak, least_pt, luminosity, signal_pb, signal_weights, **binning):
    cuts = {
        "complete": lambda row: None not in row.values(),
        "charge": lambda row: row["Q1"] != row["Q2"],
        "pt": lambda row: min(row["pt1"], row["pt2"]) > least_pt,
        "isolation": lambda row: max(row["iso1"], row["iso2"]) < 3,
    }
    events, simulated = unique(rows()), rows("signal.csv")
    flow = [("all", len(rows())), ("unique", len(events))]
    for name, passes in cuts.items():
        events, simulated = list(filter(passes, events)), list(filter(passes, simulated))
        flow.append((name, len(events)))
    table("cutflow.csv", "step events", flow)
    expected = signal_pb * 1e3 * luminosity * sum(row["weight"] for row in simulated) / signal_weights
    result = Likelihood(list(map(mass, events)), **binning).excess(peak)
    return result | {
        "n_selected": len(events),
        "expected_signal": expected,
        "signal_strength": result["signal_yield"] / expected,
    }
