"""Experiments and refutations for the paper on finding tidal modulation of seismicity by pairing weeks."""

from itertools import product

import numpy as np
from scipy.special import expit
from scipy.stats import f as fisher

WEEK, PAIRS, TRIALS = 168.0, 20, 300
SPAN = 2 * PAIRS * WEEK
LUNAR, SOLAR = 2 * np.pi / 12.4206, 2 * np.pi / 24
PERIODS = {"M_2": 12.4206, "S_2": 12.0, "N_2": 12.6583, "K_1": 23.9345, "O_1": 25.8193}
WINDOW, DELAY = 1.0, 3.0


def tide(times):
    return np.array([np.cos(LUNAR * times), np.sin(LUNAR * times)])


def catalogue(rng, aftershocks, amplitude, growth=0.0, thins_parents_only=False, trials=TRIALS):
    """Sorted times in hours. The trials follow one another, each of length SPAN."""
    weeks = np.arange(2 * PAIRS * trials)
    levels = np.repeat(rng.uniform(0.5, 1.5, PAIRS * trials), 2) * np.exp(growth * (weeks % (2 * PAIRS) - PAIRS))
    counts = rng.poisson(levels * 1.5 * 30 * np.exp(amplitude) / (1 + aftershocks))
    times = WEEK * (np.repeat(weeks, counts) + rng.random(counts.sum()))
    times = times[1.5 * rng.random(len(times)) < 1 + 0.5 * np.cos(SOLAR * times)]

    def thinned(events):
        return events[rng.random(len(events)) < np.exp(amplitude * (np.cos(LUNAR * (events % SPAN)) - 1))]

    times = thinned(times) if thins_parents_only else times
    parents = np.repeat(times, rng.geometric(1 / (1 + aftershocks), len(times)) - 1)
    children = parents + rng.exponential(DELAY, len(parents))
    times = np.sort(np.concatenate([times, children[children // SPAN == parents // SPAN]]))
    return times if thins_parents_only else thinned(times)


def partner(times):
    return np.where(times // WEEK % 2 == 0, times + WEEK, times - WEEK)


def observe(rng, times, tidal_noise):
    """The recorded events and the matched ones."""
    is_down = rng.random(14 * PAIRS * TRIALS) < 0.05
    magnitudes = rng.exponential(1 / np.log(10), len(times))

    def limit(at):
        level = 0.2 + 0.1 * np.sin(SOLAR * at) + tidal_noise * np.cos(LUNAR * (at % SPAN))
        return np.where(is_down[(at // 24).astype(int)], np.inf, level)

    is_recorded = magnitudes >= limit(times)
    recorded = times[is_recorded]
    return recorded, recorded[magnitudes[is_recorded] >= limit(partner(recorded))]


def declustered(times):
    is_new_week = np.diff(times // WEEK, prepend=-1) > 0
    return times[is_new_week | (np.diff(times, prepend=-np.inf) > WINDOW)]


def by_pair(times, values=None, trials=TRIALS):
    return np.bincount((times // (2 * WEEK)).astype(int), values, trials * PAIRS).reshape(trials, PAIRS)


def contrasts(times):
    """The tide at each event less the tide at its partner instant."""
    return tide(times % SPAN) - tide(partner(times) % SPAN)


def scores(times, counted, trials=TRIALS):
    sums = np.stack([by_pair(times, each, trials) for each in contrasts(times)], axis=-1)
    return sums / np.sqrt(1 + by_pair(counted, trials=trials))[..., None]


def paired_tests(rng, events):
    """The rejection rates of the sign test and of its closed-form bound."""
    vectors = scores(declustered(events), events)
    whitened = np.linalg.svd(vectors, full_matrices=False)[0]
    observed = (whitened.sum(axis=1) ** 2).sum(axis=1)
    flipped = ((rng.choice([-1.0, 1.0], (TRIALS, 99, PAIRS)) @ whitened) ** 2).sum(axis=2)
    p_values = (1 + (flipped >= observed[:, None] - 1e-9).sum(axis=1)) / 100
    halves = np.maximum(observed / 2, 1)
    return np.mean(p_values <= 0.05), np.mean(halves * np.exp(1 - halves) <= 0.05)


def schuster(times):
    lengths = sum(by_pair(times, each).sum(axis=1) ** 2 for each in tide(times % SPAN))
    return np.mean(np.exp(-lengths / by_pair(times).sum(axis=1)) <= 0.05)


def fit(times, trials=TRIALS):
    """Each trial's estimate and its sandwich covariance."""
    trial, contrast, estimate = (times // SPAN).astype(int), contrasts(times), np.zeros((trials, 2))
    for _ in range(4):
        other = expit(-(estimate[trial].T * contrast).sum(axis=0))
        terms = np.stack([by_pair(times, each * other, trials) for each in contrast], axis=-1)
        entries = [np.bincount(trial, a * b * other * (1 - other)) for a, b in product(contrast, repeat=2)]
        inverse = np.linalg.inv(np.transpose(entries).reshape(trials, 2, 2))
        estimate += (inverse @ terms.sum(axis=1)[..., None])[..., 0]
    return estimate, inverse @ terms.transpose(0, 2, 1) @ terms @ inverse * PAIRS / (PAIRS - 1)


def printed():
    rng = np.random.default_rng(1)
    gains = [
        rf"${name}$ & {period:.2f} & {WEEK / period:.2f} & {abs(np.sin(np.pi * WEEK / period)):.2f} \\"
        for name, period in PERIODS.items()
    ]
    rates, fits = [], []
    critical = 2 * (PAIRS - 1) / (PAIRS - 2) * fisher.ppf(0.95, 2, PAIRS - 2)
    for name, aftershocks, tidal_noise, growth, amplitude in (
        ("plain", 0, 0, 0, 0),
        ("clustered", 1.5, 0, 0, 0),
        ("noisy", 1.5, 0.1, 0, 0),
        ("drifting", 1.5, 0.1, 0.03, 0),
        ("weak", 1.5, 0.1, 0, 0.2),
        ("strong", 1.5, 0.1, 0, 0.4),
    ):
        recorded, matched = observe(rng, catalogue(rng, aftershocks, amplitude, growth), tidal_noise)
        shares = schuster(recorded), schuster(declustered(recorded)), paired_tests(rng, recorded)[0]
        shares += paired_tests(rng, matched)
        rates.append(f"{name} & " + " & ".join(f"{100 * share:.1f}" for share in shares) + r" \\")
        if tidal_noise and not growth:
            estimate, covariance = fit(matched)
            miss = estimate - [amplitude, 0]
            distance = (miss * np.linalg.solve(covariance, miss[..., None])[..., 0]).sum(axis=1)
            means = " & ".join(f"${each:.3f}$" for each in estimate.mean(axis=0))
            spread = f"{estimate[:, 0].std(ddof=1):.3f} & {100 * np.mean(distance <= critical):.1f}"
            fits.append(rf"{amplitude:.1f} & {means} & {spread} & {len(matched) / TRIALS:.0f} \\")
    return [*gains, *rates, *fits]


def swap_reverses_the_score(events, limits, counts_recorded=False, declusters_first=False, shortfall=0.0):
    """Events are (hour, magnitude) of one week, the other being empty. The two weeks have constant limits."""
    hours, magnitudes = np.transpose(events)
    both = []
    for week, limit in enumerate(limits):
        times = hours + week * WEEK
        recorded = times[magnitudes >= limit]
        matched = np.intersect1d(recorded, times[magnitudes >= max(limits) - shortfall])
        kept = np.intersect1d(declustered(recorded), matched) if declusters_first else declustered(matched)
        both.append(scores(kept, recorded if counts_recorded else matched, trials=1)[0, 0])
    return both[0].any() and np.allclose(both[0], -both[1])


def weights_survive_the_swap(altered):
    return swap_reverses_the_score([(10, 1.0), (30, 0.2), (50, 0.3)], (0.0, 0.5), counts_recorded=altered)


def declustering_survives_the_swap(altered):
    return swap_reverses_the_score([(9.5, 0.2), (10, 1.0), (50, 0.8)], (0.0, 0.5), declusters_first=altered)


def far_events_survive_the_swap(altered):
    """Events at the far edge of the volume, where the limit is 0.3 above that of the centroid."""
    return swap_reverses_the_score([(10, 1.0), (30, 0.4)], (0.0, 0.5), shortfall=0.3 if altered else 0.0)


def recovers_the_amplitude(thins_parents_only=False, declusters=False):
    times = catalogue(np.random.default_rng(2), 1.5, 0.4, thins_parents_only=thins_parents_only, trials=60)
    estimate, _ = fit(declustered(times) if declusters else times, trials=60)
    return np.allclose(estimate.mean(axis=0), [0.4, 0], atol=0.03)


REFUTATIONS = {
    "weights-from-recorded-counts": weights_survive_the_swap,
    "declustered-on-arrival": declustering_survives_the_swap,
    "limit-at-the-centroid": far_events_survive_the_swap,
    "fit-to-the-test-events": lambda altered: recovers_the_amplitude(declusters=altered),
    "tide-acts-on-parents": lambda altered: recovers_the_amplitude(thins_parents_only=altered),
}
