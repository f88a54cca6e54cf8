"""Experiments and refutations of the paper on priority sampling under a byte budget with tenant reserves."""

import itertools

import numpy as np
from scipy.optimize import brentq

COUNTS = (2400, 450, 120, 30)
LARGEST, BUDGET, RESERVE = 400, 24_000, 2_400
REPLICATES = 600


def workload():
    rng = np.random.default_rng(5)
    tenant = np.repeat(np.arange(len(COUNTS)), COUNTS)
    size = np.clip(np.ceil(rng.lognormal(4, 0.9, tenant.size)), 16, LARGEST)
    value = 1 + rng.pareto(1.1, tenant.size)
    return tenant, size, value, rng.random(tenant.size) < 0.3


def first_overflow(rank, load, room):
    """For each row of sorted ranks, the first at which the load exceeds the room."""
    return np.where(load > room, rank, np.inf).min(axis=1)


def cut_offs(rank, tenant, size, reserve):
    """Each record's cut-off, in each replicate."""
    order = rank.argsort(axis=1)[:, :1200]
    lowest = np.take_along_axis(rank, order, axis=1)
    sizes, tenants = size[order], tenant[order]
    charge = sum(np.maximum(reserve, np.cumsum(sizes * (tenants == each), axis=1)) for each in range(len(COUNTS)))
    shared = first_overflow(lowest, charge, BUDGET)
    assert np.isfinite(shared).all()
    own = []
    for each in range(len(COUNTS)):
        ranks = rank[:, tenant == each]
        load = np.cumsum(size[tenant == each][ranks.argsort(axis=1)], axis=1)
        own.append(first_overflow(np.sort(ranks, axis=1), load, reserve))
    return np.maximum(shared, own).T[:, tenant]


def poisson_level(weight, size):
    return brentq(lambda level: size @ np.minimum(1, weight * level) - BUDGET, 0, 1e3)


def printed():
    tenant, size, value, is_selected = workload()
    uniform = np.random.default_rng(6).random((REPLICATES, tenant.size))
    weight = value / np.sqrt(size)
    rank = uniform / weight
    slots = BUDGET // LARGEST
    designs = {
        "Fixed slots": (value, np.partition(uniform / value, slots, axis=1)[:, [slots]]),
        "Poisson oracle": (weight, poisson_level(weight, size)),
        "Ours, no reserves": (weight, cut_offs(rank, tenant, size, 0)),
        "Ours, with reserves": (weight, cut_offs(rank, tenant, size, RESERVE)),
    }
    queries = np.array([is_selected, *(is_selected & (tenant == each) for each in range(len(COUNTS)))]).T
    truth = value @ queries
    rows = []
    for name, (weights, level) in designs.items():
        chance = np.minimum(1, weights * level)
        is_kept = uniform / weights < level
        estimates = (is_kept * value / chance) @ queries
        errors = " & ".join(f"{each:.1f}" for each in 100 * np.sqrt(((estimates / truth - 1) ** 2).mean(axis=0)))
        footprint = is_kept @ size
        rows.append(rf"{name} & {errors} & {footprint.mean() / BUDGET:.2f} & {footprint.max() / BUDGET:.2f} \\")
    variances = (is_kept * value**2 * (1 - chance) / chance**2) @ queries
    is_covered = np.abs(estimates - truth) <= 1.96 * np.sqrt(variances)
    for column, name in enumerate(("All tenants", "Tenant 1", "Tenant 2", "Tenant 3")):
        spread = estimates[:, column].std(ddof=1)
        bias = (estimates[:, column].mean() - truth[column]) / spread * np.sqrt(REPLICATES)
        ratio = variances[:, column].mean() / spread**2
        rows.append(rf"{name} & ${bias:.1f}$ & {ratio:.2f} & {is_covered[:, column].mean():.3f} \\")
    return [*rows, f"{size.sum():,.0f} bytes", f"holds {size[tenant == 3].sum():,.0f} bytes"]


def thresholds(records, reserves, budget, charges_spill=False):
    """The own thresholds and then the shared one, of records (rank, tenant, size)."""
    levels = [np.inf] * (len(reserves) + 1)
    loads, spills = [0] * len(reserves), [0] * len(reserves)
    for rank, tenant, size in sorted(records):
        loads[tenant] += size
        if loads[tenant] > reserves[tenant]:
            levels[tenant] = min(levels[tenant], rank)
            spills[tenant] += size
        charge = sum(reserves) + sum(spills) if charges_spill else sum(map(max, reserves, loads))
        if charge > budget:
            levels[-1] = min(levels[-1], rank)
    return levels


def below(records, levels):
    return {record for record in records if record[0] < max(levels[record[1]], levels[-1])}


def spill_charge(altered):
    """The expected estimate of a record of size 1 among sizes 2, 2, 2, exactly, for unit weights."""
    expectation = 0
    orders = list(itertools.permutations((1, 2, 2, 2)))
    for sizes in orders:
        records = [(place, 0, size) for place, size in enumerate(sizes, 1)]
        levels = thresholds(records, [2], 5, charges_spill=altered)
        if any(size == 1 for _, _, size in below(records, levels)):
            # The reciprocal of the k-th smallest of n uniforms has mean n / (k - 1).
            expectation += 4 / (max(levels) - 1) / len(orders)
    return bool(abs(expectation - 1) < 1e-9)


def streamed(versions, reserves, budget, keeps_maxima=False):
    """The final sample of Algorithm 1 on versions (key, rank, tenant, size)."""
    stored = {}
    levels = [np.inf] * (len(reserves) + 1)
    for key, rank, tenant, size in versions:
        if not below([(rank, tenant, size)], levels):
            continue
        old_rank, _, old_size = stored.get(key, (rank, tenant, size))
        stored[key] = (min(rank, old_rank), tenant, max(size, old_size))
        fresh = thresholds(stored.values(), reserves, budget)
        if keeps_maxima:
            fresh = [max(own, fresh[-1]) for own in fresh[:-1]] + [0]
        levels = list(map(min, levels, fresh))
        stored = {key: record for key, record in stored.items() if below([record], levels)}
    return set(stored.values())


def random_records(rng):
    return list(
        zip(rng.random(12).tolist(), rng.integers(0, 2, 12).tolist(), rng.integers(1, 4, 12).tolist(), strict=True)
    )


def offline(records):
    return below(records, thresholds(records, [6, 6], 14))


def largest_size(altered):
    """Every key comes twice, the second time with a larger weight, and with a smaller size if that is allowed."""
    rng = np.random.default_rng(0)
    for _ in range(100):
        records = random_records(rng)
        early = [(key, rank + 1, tenant, size) for key, (rank, tenant, size) in enumerate(records)]
        late = [(key, rank, tenant, 1 if altered else size) for key, (rank, tenant, size) in enumerate(records)]
        if streamed(early + late, [6, 6], 14) != offline(records):
            return False
    return True


def cut_off_registers(altered):
    rng = np.random.default_rng(1)
    for _ in range(600):
        records = random_records(rng)
        versions = [(key, *record) for key, record in enumerate(records)]
        if streamed(versions, [6, 6], 14, keeps_maxima=altered) != offline(records):
            return False
    return True


def dominating_shard(altered):
    """A shard with a larger first reserve, and the least budget that dominates, must keep the target's sample."""
    rng = np.random.default_rng(2)
    for _ in range(200):
        records = random_records(rng)
        shipped = below(records, thresholds(records, [8, 6], 14 if altered else 16))
        if not offline(records) <= shipped:
            return False
    return True


def poisson_level_is_fair(altered):
    """The oracle's expected footprint on the paper's workload is the budget."""
    _, size, value, _ = workload()
    weight = value / np.sqrt(size)
    level = BUDGET / (size @ weight) if altered else poisson_level(weight, size)
    return bool(abs(size @ np.minimum(1, weight * level) / BUDGET - 1) < 0.02)


REFUTATIONS = {
    "spill-charge": spill_charge,
    "largest-size": largest_size,
    "cut-off-registers": cut_off_registers,
    "dominating-shard": dominating_shard,
    "poisson-level": poisson_level_is_fair,
}
