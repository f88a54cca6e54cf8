"""Experiments and refutations of the paper on learning a solver and its timeout under a budget of time."""

import itertools

import numpy as np
from scipy.stats import lognorm

OVERHEAD, LONGEST, FAILURE = 4, 32, 0.05
BUDGET, REPLICATES = 10**8, 20
SOLVERS = ((0.55, 2, 0.7), (0.9, 7, 0.6), (0.7, 4, 1.2), (0.35, 1.2, 0.5))
TICKS = np.arange(1, LONGEST + 2)


def laws():
    """Each solver's law of the running time in ticks. The last entry stands for every time above LONGEST."""
    finished = np.array([share * lognorm.cdf(TICKS[:-1], shape, scale=median) for share, median, shape in SOLVERS])
    return np.diff(finished, prepend=0, append=1)


def outcome_tables(timeouts):
    """The reward and the duration of a run, by running time and timeout."""
    return 1.0 * (TICKS[:, None] <= timeouts), OVERHEAD + np.minimum(TICKS[:, None], timeouts)


def true_values(law, timeouts):
    rewards, durations = (law @ table for table in outcome_tables(timeouts))
    best = (rewards / durations).max()
    return best, durations, best * durations - rewards


def eliminate(rng, law, timeouts, is_shared):
    """The summed losses of one execution, and the number of arms that are active at its end."""
    reward_table, duration_table = outcome_tables(timeouts)
    _, _, losses = true_values(law, timeouts)
    active = np.ones(losses.shape, bool)
    counts = np.zeros((*losses.shape, len(TICKS)))
    clock = regret = 0
    for phase in range(1, 60):
        runs = 2 ** (phase - 1) + (phase == 1)
        if is_shared:
            played = active & (np.cumsum(active[:, ::-1], axis=1)[:, ::-1] == 1)
            fresh = np.array([[rng.multinomial(runs, each)] for each in law])
        else:
            played = active
            fresh = np.array([rng.multinomial(runs, each, size=len(timeouts)) for each in law])
        length = ((fresh * duration_table.T).sum(axis=2) * played).sum()
        regret += min(1, (BUDGET - clock) / length) * runs * losses[played].sum()
        clock += length
        if clock >= BUDGET:
            break
        counts += fresh * active[..., None]
        reward, duration = ((counts * table.T).sum(axis=2) / 2**phase for table in (reward_table, duration_table))
        radius = np.sqrt(np.log(4 * active.size * phase * (phase + 1) / FAILURE) / 2 ** (phase + 1))
        lower = np.maximum(reward - radius, 0) / (duration + timeouts * radius)
        active &= reward + radius >= lower[active].max() * (duration - timeouts * radius)
    return regret, active.sum(), bool(active[losses < 1e-12].all())


def printed():
    rng = np.random.RandomState(np.random.PCG64(9))  # A Generator's multinomial differs from NumPy 2.5 on.
    law = laws()
    rows = []
    for solver, each in enumerate(law, 1):
        rewards, durations = (each @ table for table in outcome_tables(TICKS[:-1]))
        rates = rewards / durations
        rows.append(rf"{solver} & {rates.argmax() + 1} & {rates.max():.4f} & {rates[-1]:.4f} \\")
    for spacing in (8, 4, 2, 1):
        timeouts = np.arange(spacing, LONGEST + 1, spacing)
        cells = []
        for is_shared in (True, False):
            regret, left, kept = np.transpose([eliminate(rng, law, timeouts, is_shared) for _ in range(REPLICATES)])
            assert kept.all()
            error = regret.std(ddof=1) / np.sqrt(REPLICATES)
            cells.append(f"{regret.mean() / 1000:.1f} ({error / 1000:.1f}) & {left.mean():.1f}")
        rows.append(rf"{len(timeouts)} & {true_values(law, timeouts)[0]:.4f} & {' & '.join(cells)} \\")
    return rows


def requeued_tasks(altered):
    """Half of the tasks can never be solved. With a queue of ten, the share of successful runs must stay a half."""
    arrivals = iter(np.random.default_rng(0).random(3000) < 0.5)
    queue = [next(arrivals) for _ in range(10)]
    successes = 0
    for _ in range(2000):
        is_solvable = queue.pop(0)
        successes += is_solvable
        queue.append(is_solvable if altered and not is_solvable else next(arrivals))
    return bool(abs(successes / 2000 - 0.5) < 0.05)


def grid_tail(altered):
    """Nine tasks in ten take 1 and pay 0.01, and the rest take 20 and pay 1. The grid may lose a tenth."""
    times, chances, rewards = np.array([1, 20]), np.array([0.9, 0.1]), np.array([0.01, 1])
    mass = chances if altered else chances * rewards
    top = min(time for time in times if mass[times > time].sum() <= 0.1 * mass.sum() + 1e-12)
    rates = np.array(
        [chances @ (rewards * (times <= each)) / (1 + chances @ np.minimum(times, each)) for each in times]
    )
    return bool(rates[times <= top].max() >= 0.9 * rates.max())


def first_to_finish(altered):
    """With 64 workers, the first 32 runs counted must estimate a success probability of a half."""
    is_quick = np.random.default_rng(1).random((200, 64)) < 0.5
    if altered:
        # With overhead 4 and times 1 or 2, the whole first wave ends before any run of the second.
        is_quick = np.take_along_axis(is_quick, np.argsort(~is_quick, axis=1, kind="stable"), axis=1)
    return bool(abs(is_quick[:, :32].mean() - 0.5) < 0.05)


def determined_runs(altered):
    """A log of 100 runs at timeout 10 and 900 at timeout 1 must give the success probability at timeout 10."""
    rng = np.random.default_rng(2)
    times = rng.choice([1, np.inf], 1000, p=[0.3, 0.7])
    timeouts = np.repeat([10, 1], [100, 900])
    is_used = (timeouts >= 10) | (altered & (times <= timeouts))
    radius = np.sqrt(np.log(2 / 0.001) / (2 * is_used.sum()))
    return bool(abs((times[is_used] <= 10).mean() - 0.3) <= radius)


def classwise_rates(altered):
    """Two equally likely classes with two arms each. The fitted rule must match the best of the four rules."""
    rewards, durations = np.array([[1, 1], [0, 1]]), np.array([[2, 2], [2, 100]])

    def rate(rule):
        return rewards[(0, 1), rule].sum() / durations[(0, 1), rule].sum()

    if altered:
        fitted = rate((rewards / durations).argmax(axis=1))
    else:
        fitted = 0
        while (improved := rate((rewards - fitted * durations).argmax(axis=1))) > fitted:
            fitted = improved
    return bool(np.isclose(fitted, max(map(rate, itertools.product((0, 1), repeat=2)))))


REFUTATIONS = {
    "requeued-tasks": requeued_tasks,
    "grid-tail": grid_tail,
    "first-to-finish": first_to_finish,
    "determined-runs": determined_runs,
    "classwise-rates": classwise_rates,
}
