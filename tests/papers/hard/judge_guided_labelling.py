"""Experiments and refutations of the paper on comparing classifiers with few labels and an unreliable judge."""

import itertools

import numpy as np

DISPUTED, REPLICATES, BUDGET = 600, 200, 450
FAILURE = 0.05
GAPS = np.array([-1, 0, 1])
ONES = np.ones(3)


def pool(wins, losses, quality):
    """The gaps of the disputed items, and the judge's verdict and confidence as one of six cells."""
    rng = np.random.default_rng(4)
    gaps = np.repeat([1, -1, 0], [wins, losses, DISPUTED - wins - losses])
    is_confident = rng.random(DISPUTED) < 0.6
    is_informed = rng.random(DISPUTED) < np.where(is_confident, quality[0], quality[1])
    verdicts = np.where(is_informed, gaps, rng.choice(GAPS, DISPUTED, p=[0.2, 0.2, 0.6]))
    return gaps, verdicts + 1 + 3 * is_confident


def totals(table, values):
    """`table @ values`, which is slow for a stack of small matrices."""
    return (table.reshape(-1, 3) @ values).reshape(table.shape[:-1])


def run(gaps, cells, is_weighted):
    """For each replicate, the label at which the capital against a zero gap reaches its goal, and the estimate."""
    rng = np.random.default_rng(8)
    rows = np.arange(REPLICATES)
    left = np.zeros((REPLICATES, 6, 3))
    np.add.at(left, (slice(None), cells, gaps + 1), 1)
    seen = np.zeros_like(left)
    capital, estimates, stop = np.ones(REPLICATES), [], np.full(REPLICATES, BUDGET + 1)
    for step in range(1, BUDGET + 1):
        law = (seen + 0.5) / (totals(seen, ONES) + 1.5)[..., None]
        guess, sizes = totals(law, GAPS), totals(left, ONES)
        spread = np.sqrt(totals(law, GAPS**2) - guess**2)
        weight = spread + 0.2 if is_weighted else np.ones_like(spread)
        chance = weight / (weight * sizes).sum(axis=1, keepdims=True)
        centre = (totals(seen, GAPS) + sizes * guess).sum(axis=1) / DISPUTED
        variance = (sizes * spread**2 / chance).sum(axis=1) / DISPUTED**2
        floor = centre - np.where(sizes > 0, (1 + guess) / chance, 0).max(axis=1) / DISPUTED
        bet = np.minimum(np.maximum(centre, 0) / (variance + centre**2), 0.75 / np.maximum(-floor, 0.01))
        cumulative = np.cumsum((left * chance[..., None]).reshape(REPLICATES, 18), axis=1)
        cell, kind = np.divmod((cumulative > rng.random((REPLICATES, 1))).argmax(axis=1), 3)
        estimate = centre + (GAPS[kind] - guess[rows, cell]) / chance[rows, cell] / DISPUTED
        left[rows, cell, kind] -= 1
        seen[rows, cell, kind] += 1
        capital *= 1 + bet * estimate
        stop = np.where(capital >= 1 / FAILURE, np.minimum(stop, step), stop)
        estimates.append(estimate)
    weights = 1 / (DISPUTED - np.arange(150)) ** 2
    return stop, weights @ np.array(estimates[:150]) / weights.sum()


def printed():
    judges = {"Good": (0.95, 0.4), "Fair": (0.7, 0.2), "Useless": (0, 0)}
    rows = []
    settings = [("None", False), *itertools.product(judges, (False, True))]
    for judge, is_weighted in settings:
        outcomes = []
        for wins, losses in ((290, 210), (250, 250)):
            gaps, cells = pool(wins, losses, judges.get(judge, (0, 0)))
            outcomes.append((*run(gaps, cells * (judge != "None"), is_weighted), gaps.mean()))
        (stop, estimate, truth), (null_stop, _, _) = outcomes
        labels = f"{np.minimum(stop, BUDGET).mean():.0f} & {(stop <= BUDGET).mean():.2f}"
        error = np.sqrt(((estimate - truth) ** 2).mean())
        design = "weighted" if is_weighted else "uniform"
        rows.append(rf"{judge} & {design} & {labels} & {error:.3f} & {(null_stop <= BUDGET).mean():.2f} \\")
    for judge, quality in judges.items():
        verdicts = [(pool(wins, losses, quality)[1] % 3 - 1).mean() for wins, losses in ((290, 210), (250, 250))]
        rows.append(rf"{judge} & {verdicts[0]:.3f} & {verdicts[1]:.3f} \\")
    return rows


def received_order(altered):
    """The first estimate from a uniform batch of two of three items, entered easiest first, must be unbiased."""
    gaps = np.array([1, 0, -1])
    batches = [sorted(batch) if altered else batch for batch in itertools.permutations(range(3), 2)]
    return bool(np.isclose(np.mean([gaps[batch[0]] for batch in batches]), gaps.mean()))


def least_likely_floor(altered):
    """The largest permitted bet against the true mean must keep every factor nonnegative."""
    gaps, guess, chance = np.array([1, -1]), np.array([-0.9, 0.9]), np.array([0.4, 0.6])
    drops = (1 + guess) / chance / 2
    floor = guess.mean() - (drops[chance.argmin()] if altered else drops.max())
    estimates = guess.mean() + (gaps - guess) / chance / 2
    return bool((1 + 0.75 / (gaps.mean() - floor) * (estimates - gaps.mean()) >= 0).all())


def precision_weights(altered):
    """The exact mean of the estimate from two uniform draws, with the paper's working model in one cell."""
    gaps = np.array([1, 0, 0, 0])
    estimates = []
    for first, second in itertools.permutations(gaps, 2):
        law = (0.5 + (first == GAPS)) / 2.5
        steps = np.array([first, (first + 3 * second) / 4])
        spreads = np.array([2 / 3, law @ GAPS**2 - (law @ GAPS) ** 2])
        weights = 1 / np.array([4, 3]) ** 2 / (spreads if altered else 1)
        estimates.append(weights @ steps / weights.sum())
    return bool(np.isclose(np.mean(estimates), gaps.mean()))


def habitual_lapses(altered):
    """The candidate is right on 9 of 20 items and the incumbent on 11. Lapses must not favour the candidate."""
    truth, candidate, incumbent = np.repeat([[1, 0], [1, 1], [0, 0]], [9, 11], axis=1)
    lapses = np.array([0.1, 0.8, 0.1]) if altered else np.full(3, 1 / 3)
    recorded = 0.7 * np.eye(3) + 0.3 * lapses
    return bool((recorded[truth, candidate] - recorded[truth, incumbent]).mean() <= 0)


def replayed_rival(altered):
    """The best model leads 150 rivals by one of 400 items, and may be eliminated with probability 0.05 at most."""
    rng = np.random.default_rng(0)
    is_right = rng.permuted(np.tile(np.arange(400) < 199, (150, 1)), axis=1)
    table = is_right.astype(int) - (np.arange(400) < 200)
    eliminations = []
    for _ in range(100):
        drawn = table[:, rng.permutation(400)[:60]]
        earlier = np.cumsum(drawn, axis=1) - drawn
        factors = 1 + 0.6 * (earlier + (400 - np.arange(60)) * drawn) / 400
        rival = earlier.argmax(axis=0), np.arange(60)
        capital = np.cumprod(factors, axis=1)[rival] if altered else np.cumprod(factors[rival])
        eliminations.append(capital.max() >= 1 / FAILURE)
    return bool(np.mean(eliminations) <= 2 * FAILURE)


REFUTATIONS = {
    "received-order": received_order,
    "least-likely-floor": least_likely_floor,
    "precision-weights": precision_weights,
    "habitual-lapses": habitual_lapses,
    "replayed-rival": replayed_rival,
}
