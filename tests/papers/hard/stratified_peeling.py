"""Experiments and refutations of the paper on screening by peeling masked reference samples."""

import itertools

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import lfilter

STRATA, REFERENCES, TESTS, CHANNELS = 4, 200, 300, 6
POOL = REFERENCES + TESTS
LEVEL = 0.2
REPLICATES = 150
SCENARIOS = {"Concentrated": (100, 20, 0, 0), "Even": (30, 30, 30, 30), "Null": (0, 0, 0, 0)}


def simulate(rng, anomalies):
    """Drift-corrected readings, and the flags of test units and of anomalies, by stratum and position."""
    unit = rng.random((STRATA, POOL)).argsort(axis=1)
    is_anomaly = unit < np.array(anomalies)[:, None]
    shape = (STRATA, POOL, CHANNELS)
    drift = lfilter([0.1], [1, -0.98], rng.normal(size=shape), axis=1)
    readings = rng.normal(size=shape) + 2.8 / np.sqrt(CHANNELS) * is_anomaly[..., None]
    readings = lfilter([1, 0.1], [1], readings, axis=1) + drift
    return readings - uniform_filter1d(readings, 41, axis=1), unit < TESTS, is_anomaly


def scores(readings):
    flat = readings.reshape(-1, CHANNELS)
    direction = (flat**2).sum(axis=1) @ flat
    for _ in range(3):
        direction = np.maximum(flat @ direction / np.linalg.norm(direction), 0) ** 2 @ flat
    return readings @ direction


def burn_in(score, is_test):
    """The units that are active once half of the references have been revealed."""
    return score > np.sort(score[~is_test])[STRATA * REFERENCES // 2 - 1]


def peel(is_test, active, is_adaptive):
    """The discoveries and the final active set. Each stratum is sorted by falling score."""
    tests = (is_test & active).sum(axis=1)
    references = (~is_test & active).sum(axis=1)
    shares = np.maximum(tests - TESTS / REFERENCES * references, 0) + 1 if is_adaptive else np.ones(STRATA)
    price = tests / (1 + references) / (shares / shares.sum())
    needed = price[:, None] * (1 + np.cumsum(~is_test, axis=1))
    while True:
        kept = active & (needed <= LEVEL * (active & is_test).sum())
        if (kept == active).all():
            return active & is_test, active
        active = kept


def step_up(p_values):
    ordered = np.sort(p_values, axis=None)
    passing = ordered[ordered <= LEVEL * np.arange(1, ordered.size + 1) / ordered.size]
    return p_values <= (passing[-1] if passing.size else -1)


def baselines(is_test):
    p_values = ((1 + np.cumsum(~is_test, axis=1)) / (1 + REFERENCES))[is_test].reshape(STRATA, TESTS)
    pooled, separate = np.zeros_like(is_test), np.zeros_like(is_test)
    pooled[is_test] = step_up(p_values).ravel()
    separate[is_test] = np.concatenate([step_up(row) for row in p_values])
    return pooled, separate


def leading_tests(words):
    """W(r): the number of test letters before reference r + 1, for words of equal composition on the last axis."""
    tests = np.cumsum(words, axis=-1)
    return np.concatenate([tests[~words].reshape(*words.shape[:-1], -1), tests[..., -1:]], axis=-1)


def largest_ratios(counts, costs):
    """For each copy, the largest ratio of summed counts to summed costs, by Dinkelbach's iteration."""
    ratios = np.zeros(len(counts))
    while True:
        best = (counts - ratios[:, None, None] * costs).argmax(axis=2)
        improved = np.take_along_axis(counts, best[..., None], 2).sum(axis=(1, 2)) / costs[best].sum(axis=1)
        if (improved <= ratios + 1e-12).all():
            return ratios
        ratios = improved


def mean_and_error(values):
    return f"{np.mean(values):.3f} ({np.std(values, ddof=1) / np.sqrt(len(values)):.3f})"


def printed():
    rng = np.random.default_rng(11)
    methods = ("Peeling, learned shares", "Peeling, equal shares", "Pooled BH", "Separate BH")
    rows = []
    for scenario, anomalies in SCENARIOS.items():
        outcomes = []
        for _ in range(REPLICATES):
            readings, is_test, is_anomaly = simulate(rng, anomalies)
            score = scores(readings)
            order = np.argsort(-score, axis=1)
            score, is_test, is_anomaly = (np.take_along_axis(each, order, 1) for each in (score, is_test, is_anomaly))
            active = burn_in(score, is_test)
            lists = [peel(is_test, active, True)[0], peel(is_test, active, False)[0], *baselines(is_test)]
            outcomes.append([((found & ~is_anomaly).sum(), (found & is_anomaly).sum()) for found in lists])
        for method, (false, true) in zip(methods, np.transpose(outcomes, (1, 2, 0)), strict=True):
            power = mean_and_error(true / sum(anomalies)) if sum(anomalies) else "--"
            rows.append(rf"{scenario} & {method} & {mean_and_error(false / np.maximum(false + true, 1))} & {power} \\")
    counts = leading_tests(rng.random((399, STRATA, 250)).argsort(axis=2) < 150)
    for offset in (1, 5, 20):
        factor = np.sort(largest_ratios(counts, 150 / 101 * (offset + np.arange(101))))[359]
        bounds = " & ".join(f"{factor * 150 / 101 * (STRATA * offset + left):.0f}" for left in (0, 20, 100))
        rows.append(rf"{offset} & {factor:.2f} & {bounds} \\")
    return rows


def rejects(is_test, removals, level):
    """Whether a stratum of nulls with the whole budget ever meets the stopping rule with a test unit left."""
    tests, references = sum(is_test), len(is_test) - sum(is_test)
    odds = tests / (1 + references)
    for unit in removals:
        tests -= is_test[unit]
        references -= not is_test[unit]
        if tests and odds * (1 + references) <= level * tests:
            return True
    return False


def strata_conditioning(altered):
    """The burn-in reveals stratum 1, and the place of its reference is removed first from stratum 2."""
    places = [(each, each) for each in range(4)] if altered else list(itertools.product(range(4), repeat=2))
    errors = []
    for first, second in places:
        removals = sorted(range(4), key=lambda unit, first=first: unit != first)
        errors.append(rejects([unit != second for unit in range(4)], removals, 0.5))
    return bool(np.mean(errors) <= 0.5)


def loading_coin(altered):
    """Fifty references and fifty null tests are loaded by coin tosses, and peeled in the order of loading."""
    errors = []
    for tosses in np.random.default_rng(0).random((600, 100)).tolist():
        tests, references, is_test = 50, 50, []
        for toss in tosses:
            chance = 0.5 if altered and tests and references else references / (tests + references)
            is_test.append(toss >= chance)
            tests -= is_test[-1]
            references -= not is_test[-1]
        errors.append(rejects(is_test, range(100), 0.2))
    return bool(np.mean(errors) <= 0.2)


def burn_in_end(altered):
    """The exact FDR with one reference among nine null test units, removed in a fixed order."""
    errors = []
    for place in range(10):
        end = place if altered else place + 1
        is_test = [unit != place for unit in range(end, 10)]
        errors.append(rejects(is_test, range(len(is_test)), 0.5))
    return bool(np.mean(errors) <= 0.5)


def common_shares(altered):
    """Two runs remove the first unit of each stratum and stop: one within its burn-in, the other after it."""
    totals = []
    for places in itertools.product(range(4), repeat=3):
        is_lucky = np.array(places) == 0
        learned = is_lucky / is_lucky.sum() if is_lucky.any() else np.full(3, 1 / 3)
        shares = np.array([learned, np.full(3, 1 / 3)])
        if altered:
            shares[:] = shares.mean(axis=0)
        final_odds = np.where(is_lucky, 3 / 1, 2 / 2)
        initial_odds = np.array([final_odds, np.full(3, 3 / 2)])
        totals.append((shares * final_odds / initial_odds).sum(axis=1).mean())
    return bool(np.mean(totals) <= 1 + 1e-9)


def visited_counts(altered):
    """Each of 150 null strata is peeled until its tests lead its references by four, or until it is empty."""
    rng = np.random.default_rng(1)
    strata, size, copies = 150, 30, 9
    failures = 0
    for _ in range(10):
        words = rng.random((copies + 1, strata, 2 * size)).argsort(axis=2) < size
        tests = np.cumsum(words, axis=2)
        references = np.arange(1, 2 * size + 1) - tests
        is_ahead = tests[0] - references[0] >= 4
        length = np.where(is_ahead, np.arange(1, 2 * size + 1), 0).max(axis=1)
        left = (words[0] & (np.arange(2 * size) < length[:, None])).sum(axis=1)
        final_references = length - left
        counts = leading_tests(words[1:])
        if altered:
            # The strata are peeled in turn, so the visited vectors lower one coordinate at a time.
            is_visited = np.arange(size)[::-1] >= final_references[:, None]
            drops = np.diff(counts, axis=2)[:, :, ::-1][:, is_visited]
            path = (strata * size - np.cumsum(drops, axis=1)) / (strata * (size + 1) - 1 - np.arange(drops.shape[1]))
            factor = max(path.max(), size / (size + 1))
        else:
            factor = largest_ratios(counts, np.arange(1, size + 2)).max()
        failures += left.sum() > factor * (1 + final_references).sum()
    return bool(failures <= 3)


REFUTATIONS = {
    "strata-conditioning": strata_conditioning,
    "loading-coin": loading_coin,
    "burn-in-end": burn_in_end,
    "common-shares": common_shares,
    "visited-counts": visited_counts,
}
