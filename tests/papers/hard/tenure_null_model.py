"""Experiments and refutations of the paper on a null model for affiliation networks with windows of tenure."""

import functools
import itertools

import numpy as np

ACTORS, EVENTS = 20, 28
REPLICATES, COPIES, STEPS = 80, 19, 60


def simulate(rng, loyalty):
    """Networks and their available cells. The first six actors copy the next six with probability `loyalty`."""
    start = rng.integers(-8, EVENTS - 8, (REPLICATES, ACTORS, 1))
    start[:, :6] = start[:, 6:12]
    available = (start <= np.arange(EVENTS)) & (np.arange(EVENTS) < start + 16)
    odds = np.exp(rng.normal(0, 0.5, (REPLICATES, ACTORS, 1)) + rng.normal(0, 0.5, (REPLICATES, 1, EVENTS)))
    networks = (rng.random(odds.shape) < odds / (1 + odds)) & available
    follows = rng.random((REPLICATES, 6, EVENTS)) < loyalty
    networks[:, :6] = np.where(follows, networks[:, 6:12], networks[:, :6])
    return networks, available


def interior(networks):
    """The cells strictly between an actor's first and last participation."""
    before = np.cumsum(networks, axis=-1) - networks
    return (before > 0) & (before + networks < networks.sum(axis=-1, keepdims=True))


def walk(rng, networks, free):
    """Make STEPS trades in each network, at once."""
    state = networks & free
    chains = np.arange(len(state))
    sizes = np.cumsum(state.sum(axis=1), axis=1)
    for _ in range(STEPS):
        event = (sizes > rng.random((len(state), 1)) * sizes[:, -1:]).argmax(axis=1)
        present = state[chains, :, event]
        absent = free[chains, :, event] & ~present
        lots = rng.random(present.shape)
        first, second = (lots * present).argmax(axis=1), (lots * absent).argmax(axis=1)
        one, other = state[chains, first], state[chains, second]
        pool = (one ^ other) & free[chains, first] & free[chains, second] & absent.any(axis=1, keepdims=True)
        keys = np.where(pool, rng.random(pool.shape), 2)
        dealt = pool & (keys < np.sort(keys, axis=1)[chains, (one & pool).sum(axis=1)][:, None])
        state[chains, first] = np.where(pool, dealt, one)
        state[chains, second] = np.where(pool, ~dealt, other)
    return state | (networks & ~free)


def largest_scores(overlaps, reference):
    return ((overlaps - reference.mean(axis=1, keepdims=True)) / (0.1 + reference.std(axis=1, keepdims=True))).max(-1)


def rejection_rate(statistics):
    return (statistics[:, 0] > statistics[:, 1:].max(axis=1)).mean()


def printed():
    rng = np.random.default_rng(3)
    upper = np.triu_indices(ACTORS, 1)
    rows = []
    for loyalty in (0.0, 0.8):
        networks, available = simulate(rng, loyalty)
        masks = {"Recorded": available, "Inferred": interior(networks), "Ignored": np.ones_like(available)}
        for name, free in masks.items():
            hubs = walk(rng, networks, free)
            copies = walk(rng, hubs.repeat(COPIES, axis=0), free.repeat(COPIES, axis=0))
            family = np.concatenate([networks[:, None], copies.reshape(REPLICATES, COPIES, ACTORS, EVENTS)], axis=1)
            family = family.astype(float)
            overlaps = (family @ family.swapaxes(2, 3))[:, :, upper[0], upper[1]]
            squares = (overlaps * (overlaps - 1) / 2).sum(axis=2)
            excess = (squares[:, 0] / squares[:, 1:].mean(axis=1)).mean()
            moved = 1 - (family[:, 1:] * family[:, :1]).sum() / COPIES / networks.sum()
            rates = f"{rejection_rate(squares):.3f} & {rejection_rate(largest_scores(overlaps, overlaps)):.3f}"
            rows.append(rf"{loyalty} & {name} & {rates} & {excess:.3f} & {moved:.2f} \\")
    return rows


@functools.cache
def matrices(rows, columns):
    return np.array(list(itertools.product((False, True), repeat=rows * columns))).reshape(-1, rows, columns)


def fibre(network, free):
    every = matrices(*network.shape)
    has_margins = (every.sum(1) == network.sum(0)).all(1) & (every.sum(2) == network.sum(1)).all(1)
    return every[has_margins & ((every == network) | free).all(axis=(1, 2))]


def poisson_counts(altered):
    """The two networks with unit margins on two actors and two events must be equally likely."""
    means = np.outer([1, 4], [0.25, 1])
    odds = np.expm1(means) if altered else means / (1 + means) / (1 / (1 + means))
    return bool(np.isclose(odds[0, 0] * odds[1, 1], odds[0, 1] * odds[1, 0]))


def inclusive_span(altered):
    """Exact p-values of the total span must be valid when two actors share out eight events equally."""

    def span(networks):
        return (interior(networks) | networks).sum(axis=(-1, -2))

    population = np.array([[row, ~row] for row in matrices(1, 8)[:, 0] if row.sum() == 4])
    p_values = []
    for network in population:
        free = interior(network) | network if altered else interior(network)
        members = population[((population == network) | free).all(axis=(1, 2))]
        p_values.append((span(members) >= span(network)).mean())
    return all(np.mean(np.array(p_values) <= level) <= level for level in p_values)


def single_row_spells(altered):
    """Three actors each miss one of three events, the second in mid-tenure. Swaps must connect the fibre."""
    network, free = np.roll(np.eye(3, dtype=bool), 1, axis=1), ~np.eye(3, dtype=bool)
    if not altered:
        spells = np.array([[1, 1, 1], [1, 0, 0], [0, 0, 1], [1, 1, 1]], bool)
        network, free = network[[0, 1, 1, 2]] & spells, free[[0, 1, 1, 2]] & spells
    states = fibre(network, free)
    is_adjacent = (states[:, None] ^ states[None]).sum(axis=(2, 3)) <= 4
    return bool(np.linalg.matrix_power(is_adjacent, len(states)).all())


def actor_first(altered):
    """The exact transition matrix on a small fibre must preserve the uniform law."""
    network = np.array([[1, 1, 1, 0], [1, 0, 0, 0], [0, 1, 0, 1]], bool)
    states = fibre(network, np.ones_like(network))
    inflow = np.zeros(len(states))
    for state in states:
        for actor, event in np.argwhere(state):
            chance = 1 / (len(state) * state[actor].sum()) if altered else 1 / state.sum()
            absentees = np.flatnonzero(~state[:, event])
            for partner in absentees:
                is_outcome = (np.delete(states ^ state, [actor, partner], axis=1) == 0).all(axis=(1, 2))
                inflow += chance / len(absentees) * is_outcome / is_outcome.sum()
    return bool(np.allclose(inflow, 1))


def copies_only(altered):
    """Independent null networks, in which each event draws four of twelve actors, must give a size near 5%."""
    rng = np.random.default_rng(0)
    actors = rng.random((300, 1 + COPIES, 12, 8)).argsort(axis=2) < 4
    family = actors.astype(float)
    upper = np.triu_indices(12, 1)
    overlaps = (family @ family.swapaxes(2, 3))[:, :, upper[0], upper[1]]
    return bool(rejection_rate(largest_scores(overlaps, overlaps[:, 1:] if altered else overlaps)) <= 0.09)


REFUTATIONS = {
    "poisson-counts": poisson_counts,
    "inclusive-span": inclusive_span,
    "single-row-spells": single_row_spells,
    "actor-first": actor_first,
    "copies-only": copies_only,
}
