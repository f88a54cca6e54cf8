"""Experiments and refutations for the paper on annealing in the long-range coupling of an Ising ring."""

import numpy as np

STAGES, REPLICAS, RUNS = 6, 24, 800


class Ring:
    """A ring whose configurations are bit masks. Bond b joins sites b and b + 1."""

    def __init__(self, size, beta):
        self.size, self.beta = size, beta
        self.sites = np.arange(size)
        self.states = np.arange(2**size)
        self.couplings = 1.5 + 0.5 * np.cos(2.4 * self.sites)
        spins = 1.0 - 2 * (self.states[:, None] >> self.sites & 1)
        bonds = spins * np.roll(spins, -1, axis=1)
        self.walls = bonds < 0
        self.wall_count = self.walls.sum(axis=1)
        self.short = -bonds @ self.couplings
        distance = abs(self.sites[:, None] - self.sites)
        distance = np.minimum(distance, size - distance)
        self.long = ((spins @ np.where(distance > 1, 1 / np.maximum(distance, 1), 0)) * spins).sum(axis=1) / 2
        self.joins = ~self.walls * -np.expm1(-2 * beta * self.couplings)

    def weights(self, strength):
        return np.exp(-self.beta * (self.short + strength * self.long))

    def arc(self, first, length):
        mask = (2**length - 1) << first % self.size
        return (mask | mask >> self.size) & (2**self.size - 1)

    def reflections(self, takes_next_wall=False):
        """The proposal for every state and every half of the interval between two bonds."""
        ahead, behind = np.ones((2, *self.walls.shape), int)
        for step in range(self.size, 0, -1):
            ahead[np.roll(self.walls, -step, axis=1)] = step
            behind[np.roll(self.walls, step, axis=1)] = step
        masks = self.arc(self.sites + 1 + np.minimum(ahead - behind, 0), abs(ahead - behind))
        cells = np.arange(2 * self.size)
        bond = cells // 2
        left, right = bond - (behind * ~self.walls)[:, bond], bond + ahead[:, bond]
        is_right = takes_next_wall | (left + right < cells + 0.5)
        return self.states[:, None] ^ np.take_along_axis(masks, np.where(is_right, right, left) % self.size, axis=1)

    def clusters(self, rng, states, seeds):
        order = (seeds[:, None, None] + self.sites) % self.size
        active = rng.random((*states.shape, self.size)) < self.joins.ravel()[states[..., None] * self.size + order]
        right, left = active.argmin(axis=2), active[..., ::-1].argmin(axis=2)
        length = np.where(active.all(axis=2), self.size, left + right + 1)
        return states ^ self.arc(seeds[:, None] - left, length)


def metropolis(rng, states, proposals, energy):
    return np.where(rng.exponential(size=states.shape) > energy[proposals] - energy[states], proposals, states)


def anneal(rng, ring, table, moves, runs=RUNS, replicas=REPLICAS, strength=1.0, stages=STAGES):
    """Each run's estimate over the true partition function, its variance estimate, wall count and work."""
    start = ring.weights(0)
    states = rng.choice(len(start), (runs, replicas), p=start / start.sum())
    founders = np.tile(np.arange(replicas), (runs, 1))
    ratio = np.full(runs, start.sum() / ring.weights(strength).sum())
    work = np.zeros(runs)
    for stage in range(1, stages + 1):
        weights = np.exp(-ring.beta * strength / stages * ring.long[states])
        ratio *= weights.mean(axis=1)
        counts = rng.multinomial(replicas, weights / weights.sum(axis=1, keepdims=True)).ravel()
        states, founders = (np.repeat(each.ravel(), counts).reshape(runs, -1) for each in (states, founders))
        long = ring.beta * strength * stage / stages * ring.long
        full = long + ring.beta * ring.short
        for _ in range(3 if "cluster" in moves else 0):
            states = metropolis(rng, states, ring.clusters(rng, states, rng.integers(ring.size, size=runs)), long)
        attempts = ring.wall_count[states] * ("reflection" in moves)
        work += attempts.sum(axis=1)
        for attempt in range(attempts.max()):
            moving = states[attempts > attempt]
            proposals = table[moving, rng.integers(2 * ring.size, size=len(moving))]
            states[attempts > attempt] = metropolis(rng, moving, proposals, full)
        for _ in range(ring.size if "spin" in moves else 0):
            states = metropolis(rng, states, states ^ 1 << rng.integers(ring.size, size=states.shape), full)
    unrelated = (founders[:, :, None] != founders[:, None, :]).mean(axis=(1, 2))
    variance = ratio**2 * (1 - (replicas / (replicas - 1)) ** (stages + 1) * unrelated)
    return ratio, variance, ring.wall_count[states].mean(axis=1), work


def printed():
    rng = np.random.default_rng(5)
    means, variances, sweeps = [], [], []
    table = Ring(12, 1).reflections()
    for beta in (0.3, 0.5, 0.7):
        ring = Ring(12, beta)
        ratio, variance, walls, _ = anneal(rng, ring, table, ("cluster", "reflection"))
        target = ring.weights(1)
        row = f"{beta} & {np.log(target.sum()):.3f} & {ratio.mean():.3f} & {ratio.std(ddof=1) / RUNS**0.5:.3f}"
        means.append(rf"{row} & {target @ ring.wall_count / target.sum():.2f} & {ratio @ walls / ratio.sum():.2f} \\")
        row = f"{beta} & {ratio.var(ddof=1):.3f} & {variance.mean():.3f} & {variance.std(ddof=1) / RUNS**0.5:.3f}"
        running = np.cumsum(ratio.reshape(40, 20), axis=1) / np.arange(1, 21)
        variances.append(rf"{row} & {(variance < 0).sum()} & {running.max():.2f} \\")
        others = [anneal(rng, ring, table, moves)[0] for moves in ((), ("spin",), ("cluster",))]
        sweeps.append(
            f"{beta} & " + " & ".join(f"{np.log(each).std(ddof=1):.2f}" for each in [*others, ratio]) + r" \\"
        )
    return [*means, *variances, *sweeps]


def kernel(ring, proposals, chances, energy):
    """The Metropolis transition matrix of a list of proposals and their probabilities."""
    matrix = np.zeros((len(ring.states),) * 2)
    for proposal, chance in zip(proposals, chances, strict=True):
        accepted = np.minimum(1, np.exp(energy - energy[proposal]))
        matrix[ring.states, proposal] += chance * accepted
        matrix[ring.states, ring.states] += chance * (1 - accepted)
    return matrix


def cluster_kernel(ring, seed, spares_refused_site=False):
    proposals, chances = [], []
    joins = np.roll(ring.joins, -seed, axis=1)
    for right in range(ring.size):
        is_whole = right == ring.size - 1
        right_chance = joins[:, :right].prod(axis=1) * (1 if is_whole else 1 - joins[:, right])
        room = 0 if is_whole else ring.size - 1 - right - spares_refused_site
        for left in range(room + 1):
            stop = 1 if left == room else 1 - joins[:, -1 - left]
            chances.append(right_chance * joins[:, ring.size - left :].prod(axis=1) * stop)
            proposals.append(ring.states ^ ring.arc(seed - left, left + right + 1))
    return kernel(ring, proposals, chances, ring.beta * ring.long)


def reflection_kernels(ring, takes_next_wall=False):
    energy = ring.beta * (ring.short + ring.long)
    return np.array([kernel(ring, [column], [1], energy) for column in ring.reflections(takes_next_wall).T])


def boltzmann(ring):
    return ring.weights(1) / ring.weights(1).sum()


def is_invariant(ring, matrix):
    return bool(np.allclose(boltzmann(ring) @ matrix, boltzmann(ring), rtol=1e-9, atol=0))


def cluster_phase_is_invariant(altered):
    ring = Ring(6, 0.5)
    step = np.mean([cluster_kernel(ring, seed) for seed in ring.sites], axis=0)
    attempts = np.maximum(ring.wall_count, 1) if altered else np.full(len(step), 3)
    return is_invariant(ring, np.array([np.linalg.matrix_power(step, n)[state] for state, n in enumerate(attempts)]))


def replicas_stay_independent(altered):
    """Two independent equilibrium replicas must still be so after a reflection attempt."""
    ring = Ring(6, 0.5)
    laws = boltzmann(ring) @ reflection_kernels(ring)
    pair = laws.T @ laws / len(laws) if altered else np.outer(laws.mean(axis=0), laws.mean(axis=0))
    return bool(np.allclose(pair, np.outer(boltzmann(ring), boltzmann(ring)), rtol=1e-9, atol=0))


def running_bound_keeps_its_level(altered):
    """With a ferromagnetic tail the runs with few walls are both the quickest and the heaviest."""
    ring = Ring(8, 0.2)
    rng, moves = np.random.default_rng(2), ("cluster", "reflection")
    ratio, _, _, work = anneal(rng, ring, ring.reflections(), moves, runs=8000, replicas=2, strength=-2.0, stages=1)
    ratio, work = ratio.reshape(100, 80), work.reshape(100, 80)
    if altered:
        ratio = np.take_along_axis(ratio, np.argsort(work, axis=1, kind="stable"), axis=1)
    running = np.cumsum(ratio, axis=1) / np.arange(1, 81)
    return bool(np.mean(running.max(axis=1) >= 2.5) <= 1 / 2.5)


def reflection_is_invariant(altered):
    ring = Ring(7, 0.5)
    return is_invariant(ring, reflection_kernels(ring, takes_next_wall=altered).mean(axis=0))


def cluster_move_is_invariant(altered):
    ring = Ring(6, 0.5)
    return is_invariant(ring, np.mean([cluster_kernel(ring, seed, altered) for seed in ring.sites], axis=0))


REFUTATIONS = {
    "next-wall-clockwise": reflection_is_invariant,
    "refused-site-spared": cluster_move_is_invariant,
    "one-cluster-per-domain": cluster_phase_is_invariant,
    "shared-reflection-points": replicas_stay_independent,
    "order-of-completion": running_bound_keeps_its_level,
}
