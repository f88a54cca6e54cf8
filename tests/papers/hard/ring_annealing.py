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

    def reflections(self, looks_ahead_first=False):
        """The proposal for every state and every half of the interval between two bonds."""
        ahead, behind = np.ones((2, *self.walls.shape), int)
        for step in range(self.size, 0, -1):
            ahead[np.roll(self.walls, -step, axis=1)] = step
            behind[np.roll(self.walls, step, axis=1)] = step
        masks = self.arc(self.sites + 1 + np.minimum(ahead - behind, 0), abs(ahead - behind))
        cells = np.arange(2 * self.size)
        bond = cells // 2
        left, right = bond - (behind * ~self.walls)[:, bond], bond + ahead[:, bond]
        is_right = left + right < (2 * bond + 1.5 if looks_ahead_first else cells + 0.5)
        return self.states[:, None] ^ np.take_along_axis(masks, np.where(is_right, right, left) % self.size, axis=1)

    def clusters(self, rng, states, seeds):
        order = (seeds[:, None, None] + self.sites) % self.size
        active = rng.random((*states.shape, self.size)) < self.joins.ravel()[states[..., None] * self.size + order]
        right, left = active.argmin(axis=2), active[..., ::-1].argmin(axis=2)
        length = np.where(active.all(axis=2), self.size, left + right + 1)
        return states ^ self.arc(seeds[:, None] - left, length)


def metropolis(rng, states, proposals, energy):
    return np.where(rng.exponential(size=states.shape) > energy[proposals] - energy[states], proposals, states)


def anneal(rng, ring, table, moves):
    """Each run's estimate over the true partition function, its variance estimate and its wall count."""
    start = ring.weights(0)
    states = rng.choice(len(start), (RUNS, REPLICAS), p=start / start.sum())
    founders = np.tile(np.arange(REPLICAS), (RUNS, 1))
    ratio = np.full(RUNS, start.sum() / ring.weights(1).sum())
    for stage in range(1, STAGES + 1):
        weights = np.exp(-ring.beta / STAGES * ring.long[states])
        ratio *= weights.mean(axis=1)
        # Not `multinomial`, whose draws turn on the last bit of tied weights and so on the processor.
        shares = np.cumsum(weights, axis=1) / weights.sum(axis=1, keepdims=True)
        parents = np.sort((rng.random((RUNS, REPLICAS, 1)) > shares[:, None, :]).sum(axis=2))
        states, founders = (np.take_along_axis(each, parents, axis=1) for each in (states, founders))
        long = ring.beta * stage / STAGES * ring.long
        full = long + ring.beta * ring.short
        for _ in range(3 if "cluster" in moves else 0):
            states = metropolis(rng, states, ring.clusters(rng, states, rng.integers(ring.size, size=RUNS)), long)
        attempts = ring.wall_count[states] * ("reflection" in moves)
        for attempt in range(attempts.max()):
            moving = states[attempts > attempt]
            proposals = table[moving, rng.integers(2 * ring.size, size=len(moving))]
            states[attempts > attempt] = metropolis(rng, moving, proposals, full)
        for _ in range(ring.size if "spin" in moves else 0):
            states = metropolis(rng, states, states ^ 1 << rng.integers(ring.size, size=states.shape), full)
    unrelated = (founders[:, :, None] != founders[:, None, :]).mean(axis=(1, 2))
    variance = ratio**2 * (1 - (REPLICAS / (REPLICAS - 1)) ** (STAGES + 1) * unrelated)
    return ratio, variance, ring.wall_count[states].mean(axis=1)


def printed():
    rng = np.random.default_rng(5)
    means, variances, sweeps = [], [], []
    table = Ring(12, 1).reflections()
    for beta in (0.3, 0.5, 0.7):
        ring = Ring(12, beta)
        ratio, variance, walls = anneal(rng, ring, table, ("cluster", "reflection"))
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


def reflection_kernels(ring, looks_ahead_first=False):
    energy = ring.beta * (ring.short + ring.long)
    return np.array([kernel(ring, [column], [1], energy) for column in ring.reflections(looks_ahead_first).T])


def boltzmann(ring):
    return ring.weights(1) / ring.weights(1).sum()


def is_invariant(ring, matrix):
    return bool(np.allclose(boltzmann(ring) @ matrix, boltzmann(ring), rtol=1e-9, atol=0))


def reflection_is_invariant(altered):
    ring = Ring(7, 0.5)
    return is_invariant(ring, reflection_kernels(ring, looks_ahead_first=altered).mean(axis=0))


def replicas_stay_independent(altered):
    """Two independent equilibrium replicas must still be so after a reflection attempt."""
    ring = Ring(6, 0.5)
    laws = boltzmann(ring) @ reflection_kernels(ring)
    pair = laws.T @ laws / len(laws) if altered else np.outer(laws.mean(axis=0), laws.mean(axis=0))
    return bool(np.allclose(pair, np.outer(boltzmann(ring), boltzmann(ring)), rtol=1e-9, atol=0))


def ideal_bound_holds(altered):
    """One step to a target just short of the onset of stripes, with the exact variance of the weight."""
    ring, target = Ring(8, 2.0), 0.2
    variances = []
    for strength in np.linspace(0, target if altered else 5, 101):
        law = ring.weights(strength) / ring.weights(strength).sum()
        variances.append(law @ (ring.long - law @ ring.long) ** 2)
    start, middle, end = (ring.weights(strength).sum() for strength in (0, target, 2 * target))
    relative_variance = (start * end / middle**2 - 1) / REPLICAS
    return bool(np.log1p(relative_variance) <= np.expm1((ring.beta * target) ** 2 * max(variances)) / REPLICAS)


def variance_estimate_is_unbiased(altered):
    """The exact mean of the estimate, for runs of two replicas and one stage."""
    ring = Ring(6, 0.5)
    law = ring.weights(0) / ring.weights(0).sum()
    weights = np.exp(-ring.beta * ring.long)
    weights /= law @ weights
    ratio = np.add.outer(weights, weights) / 2
    both_survive = 1 if altered else np.outer(weights, weights) / (2 * ratio**2)
    estimate = ratio**2 * (1 - 4 * both_survive / 2)
    return bool(np.isclose(law @ estimate @ law, law @ ratio**2 @ law - 1))


def cluster_move_is_invariant(altered):
    ring = Ring(6, 0.5)
    return is_invariant(ring, np.mean([cluster_kernel(ring, seed, altered) for seed in ring.sites], axis=0))


REFUTATIONS = {
    "variance-along-the-path": ideal_bound_holds,
    "refused-site-spared": cluster_move_is_invariant,
    "search-alternates-from-ahead": reflection_is_invariant,
    "shared-reflection-points": replicas_stay_independent,
    "last-resampling-omitted": variance_estimate_is_unbiased,
}
