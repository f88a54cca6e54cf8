"""The experiments that the demonstration papers describe. Each function gives the rows of one table."""

from itertools import count
from math import ceil, comb, cos, exp, factorial, log, log2, pi, sin, sqrt

import numpy as np

TABLES = {}


def table(rows):
    TABLES[rows.__name__] = rows
    return rows


def as_latex(row):
    return " & ".join(map(str, row)) + r" \\"


def _descend(kappa, step, momentum=0.0):
    """The relative errors of the iterates."""
    spectrum, error, previous = np.linspace(1, kappa, 50), np.ones(50), np.ones(50)
    while True:
        yield np.linalg.norm(error) / sqrt(50)
        error, previous = error - step * spectrum * error + momentum * (error - previous), error


def _first_below(values, tolerance):
    return next(k for k, value in enumerate(values) if value <= tolerance)


def _heavy(kappa):
    return _descend(kappa, 4 / (sqrt(kappa) + 1) ** 2, ((sqrt(kappa) - 1) / (sqrt(kappa) + 1)) ** 2)


@table
def descent_counts():
    for kappa in (5, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300, 400, 500, 750, 1000):
        runs = _descend(kappa, 1 / kappa), _descend(kappa, 2 / (kappa + 1)), _heavy(kappa)
        safe, best, heavy = (_first_below(run, 1e-6) for run in runs)
        yield kappa, safe, best, ceil(kappa / 2 * log(1e6)), heavy, f"{best / heavy:.2f}"


@table
def descent_steps():
    for scaled in (0.2, 0.4, 0.6, 0.8, 1.0, 1.2, 1.4, 1.6, 1.7, 1.8, 1.85, 1.9, 1.93, 1.95, 1.97, 1.99):
        counts = [_first_below(_descend(40, scaled / 40), tolerance) for tolerance in (1e-2, 1e-4, 1e-6, 1e-8)]
        yield f"{scaled:.2f}", f"{max(1 - scaled / 40, abs(1 - scaled)):.4f}", *counts


@table
def descent_history():
    runs = zip(_descend(100, 0.01), _descend(100, 2 / 101), _heavy(100), strict=False)
    for k, errors in zip(range(61), runs, strict=False):
        if k % 2 == 0:
            yield (
                k,
                *(f"{error:.4f}" for error in errors),
                f"{(99 / 101) ** k:.4f}",
                f"{(1 + 20 * k / 11) * (9 / 11) ** k:.4f}",
            )


def _queue(load, capacity):
    """The loss, the mean number and the mean stay."""
    weights = load ** np.arange(capacity + 1.0)
    law = weights / weights.sum()
    number = law @ np.arange(capacity + 1)
    return law[-1], number, number / (load * (1 - law[-1]))


@table
def queue_sizes():
    for capacity in (*range(1, 17), 20, 24, 28, 32):
        loss, number, stay = _queue(0.9, capacity)
        yield (
            capacity,
            f"{100 * loss:.2f}",
            f"{90 * 0.9 ** (capacity - 1):.2f}",
            f"{0.9 * (1 - loss):.4f}",
            f"{number:.3f}",
            f"{stay:.3f}",
        )


@table
def queue_needs():
    for load in (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99):
        needs = [next(k for k in count(1) if _queue(load, k)[0] <= loss) for loss in (1e-2, 1e-3, 1e-4, 1e-6)]
        yield f"{load:.2f}", *needs, ceil(log(1e6) / (1 - load))


@table
def queue_pooling():
    for load in np.arange(0.55, 1.96, 0.05):
        weights = [(2 * load) ** n / factorial(min(n, 2)) / 2 ** max(n - 2, 0) for n in range(11)]
        losses = _queue(load, 5)[0], weights[-1] / sum(weights), _queue(load, 10)[0], max(1 - 1 / load, 0)
        yield f"{load:.2f}", *(f"{100 * loss:.3f}" for loss in losses)


def _heat_error(cells, steps, theta):
    """The largest error at t = 0.1, in millionths, from the initial value sin(pi x)."""
    symbol = 4 * (0.1 / steps) * cells**2 * sin(pi / (2 * cells)) ** 2
    return 1e6 * abs(((1 - (1 - theta) * symbol) / (1 + theta * symbol)) ** steps - exp(-0.1 * pi**2))


@table
def heat_refinement():
    for cells in range(10, 161, 10):
        explicit = [_heat_error(cells, share * cells**2 // 10, 0) for share in (2, 4)]
        others = [_heat_error(cells, cells, theta) for theta in (1, 0.5)]
        yield cells, 2 * cells**2 // 10, *(f"{error:.1f}" for error in (*explicit, *others))


@table
def heat_growth():
    for ratio in np.arange(0.40, 0.555, 0.01):
        values, peaks = np.eye(21)[10], []
        for _ in range(200):
            values[1:-1] += ratio * np.diff(values, 2)
            peaks.append(abs(values).max())
        factor = abs(1 - 4 * ratio * sin(19 * pi / 40) ** 2)
        yield f"{ratio:.2f}", f"{factor:.4f}", *(f"{peaks[n - 1]:.4g}" for n in (10, 25, 50, 100))


@table
def heat_modes():
    for mode in range(1, 32):
        symbol = 8 * sin(mode * pi / 64) ** 2
        factors = exp(-2 * (mode * pi / 32) ** 2), 1 / (1 + symbol), (1 - symbol / 2) / (1 + symbol / 2), 1 - symbol
        yield mode, f"{symbol:.4f}", *(f"${factor:.4f}$" for factor in factors)


def _weights(shape, n):
    pairs = {
        "ring": [(i, (i + 1) % n) for i in range(n)],
        "path": [(i, i + 1) for i in range(n - 1)],
        "star": [(0, i) for i in range(1, n)],
        "cube": [(i, i ^ 2**bit) for i in range(n) for bit in range(round(log2(n)))],
    }[shape]
    links = np.zeros((n, n))
    for i, j in pairs:
        links[i, j] = links[j, i] = 1
    weights = links / (1 + np.maximum.outer(links.sum(0), links.sum(0)))
    return weights + np.diag(1 - weights.sum(0))


def _gossip(weights, values):
    start = np.linalg.norm(values - values.mean())
    while True:
        yield np.linalg.norm(values - values.mean()) / start
        values = weights @ values


def _second(weights):
    return sorted(abs(np.linalg.eigvalsh(weights)))[-2]


@table
def gossip_graphs():
    for shape in ("path", "ring", "star", "cube"):
        for n in (8, 16, 32, 64):
            weights = _weights(shape, n)
            rounds = [_first_below(_gossip(weights, np.eye(n)[-1]), tolerance) for tolerance in (1e-2, 1e-4)]
            yield shape, n, f"{_second(weights):.4f}", *rounds, ceil(log(1e4) / (1 - _second(weights)))


@table
def gossip_laziness():
    for own in (0.01, 0.02, 0.03, 0.05, 0.08, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8):
        weights = own * np.eye(16) + (1 - own) / 2 * (np.roll(np.eye(16), 1, 0) + np.roll(np.eye(16), -1, 0))
        rounds = [_first_below(_gossip(weights, np.eye(16)[0]), tolerance) for tolerance in (1e-2, 1e-4, 1e-6)]
        yield f"{own:.2f}", f"{own + (1 - own) * cos(pi / 8):.4f}", f"{abs(1 - 2 * own):.2f}", *rounds


@table
def gossip_history():
    runs = [_gossip(_weights(shape, 32), np.eye(32)[-1]) for shape in ("path", "ring", "star", "cube")]
    for t, errors in zip(range(61), zip(*runs, strict=False), strict=False):
        if t % 2 == 0:
            yield t, *(f"{error:.4f}" for error in errors), f"{_second(_weights('ring', 32)) ** t:.4f}"


def _machine(discount, values):
    """The values of keeping and of replacing, in each of 25 states of wear."""
    wear = np.arange(25)
    keep = 1 - (wear / 24) ** 2 + discount * (0.6 * values + 0.4 * values[np.minimum(wear + 1, 24)])
    return keep, np.full(25, -2 + discount * values[0])


def _iterates(discount):
    values = np.zeros(25)
    while True:
        yield values
        values = np.maximum(*_machine(discount, values))


def _policy_values(discount, replaces):
    rewards = np.where(replaces, *_machine(discount, np.zeros(25))[::-1])
    moves = np.array([np.where(replaces, *_machine(discount, unit)[::-1]) - rewards for unit in np.eye(25)]).T
    return np.linalg.solve(np.eye(25) - moves, rewards)


def _greedy(discount, values):
    return np.less(*_machine(discount, values))


def _optimal(discount):
    """The optimal values, and the number of policies that were evaluated."""
    replaces = np.zeros(25, bool)
    for rounds in count(1):
        values = _policy_values(discount, replaces)
        if (_greedy(discount, values) == replaces).all():
            return values, rounds
        replaces = _greedy(discount, values)
    return None


@table
def planning_counts():
    for discount in (0.7, 0.75, 0.8, 0.85, 0.88, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.985, 0.99):
        best, rounds = _optimal(discount)
        sweeps = _first_below((abs(values - best).max() for values in _iterates(discount)), 1e-4)
        bound = ceil(log(2e4 / (1 - discount)) / (1 - discount))
        yield discount, f"{best[0]:.2f}", _greedy(discount, best).argmax(), sweeps, bound, rounds


@table
def planning_history():
    best = _optimal(0.95)[0]
    for k, values in zip(range(61), _iterates(0.95), strict=False):
        if k % 3 == 0:
            residual = abs(np.maximum(*_machine(0.95, values)) - values).max()
            loss = abs(best - _policy_values(0.95, _greedy(0.95, values))).max()
            yield k, *(f"{each:.3f}" for each in (abs(values - best).max(), residual, 20 * residual, loss))


@table
def planning_values():
    best = {discount: _optimal(discount)[0] for discount in (0.8, 0.9, 0.95)}
    for wear in range(25):
        yield (
            wear,
            f"{1 - (wear / 24) ** 2:.3f}",
            *(f"${values[wear]:.3f}$" for values in best.values()),
            ("replace" if _greedy(0.95, best[0.95])[wear] else "keep"),
        )


_SPECTRUM = 100 / np.arange(1, 31) ** 2


def _ridge(penalty, noise=1.0):
    """The squared bias, the variance and the degrees of freedom, with every coefficient equal to 1."""
    kept = _SPECTRUM / (_SPECTRUM + penalty)
    return ((1 - kept) ** 2).sum(), noise * (kept**2 / _SPECTRUM).sum(), kept.sum()


@table
def ridge_path():
    for penalty in (0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20, 50, 100, 500):
        bias, variance, freedom = _ridge(penalty)
        yield penalty, *(f"{each:.2f}" for each in (bias, variance, bias + variance, freedom))


@table
def ridge_noise():
    for noise in (0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12):
        truncated = min(noise * (1 / _SPECTRUM[:kept]).sum() + 30 - kept for kept in range(31))
        risks = [sum(_ridge(penalty, noise)[:2]) for penalty in (0, noise, noise / 4, 4 * noise)]
        yield noise, *(f"{risk:.2f}" for risk in (*risks, truncated))


@table
def ridge_directions():
    for j, value in enumerate(_SPECTRUM, 1):
        parts = value, value / (value + 1), 1 / (value + 1) ** 2, value / (value + 1) ** 2, 1 / value
        yield j, *(f"{part:.4f}" for part in parts)


@table
def mean_errors():
    for n in (10, 20, 40, 80):
        chances = [comb(n, heads) / 2**n for heads in range(n + 1)]
        far = sum(chance for heads, chance in enumerate(chances) if 10 * abs(2 * heads - n) >= 4 * n)
        yield n, f"{100 * far:.2f}", f"{100 / (4 * n * 0.04):.2f}"
