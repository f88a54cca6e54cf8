"""Experiments and refutations for the paper on a greedy auction that buys water licences for wetlands."""

import heapq
from itertools import combinations

import numpy as np

SELLERS, WETLANDS, YEARS, MARKETS = 12, 4, 10, 200
FEE = 0.05


def members(count):
    """One row for each set of sellers. Sets are bit masks."""
    return np.arange(2**count)[:, None] >> np.arange(count) & 1


def market(rng):
    """The value of every set, and each seller's cost with the fee included."""
    dryness = rng.uniform(0.5, 1.5, YEARS)
    deficits = dryness[:, None] * rng.uniform(1, 2, WETLANDS)
    volumes = rng.uniform(0.3, 1.2, SELLERS)
    distances = np.arange(WETLANDS) - rng.integers(WETLANDS, size=SELLERS)[:, None]
    reaching = volumes[:, None] * np.where(distances >= 0, 0.7**distances, 0)
    is_junior = rng.random(SELLERS) < 0.5
    yields = np.where(is_junior[:, None] & (dryness > 1.2), 0.3, 1.0)
    flows = (yields[:, :, None] * reaching[:, None, :]).reshape(SELLERS, -1)
    values = np.minimum(members(SELLERS) @ flows, deficits.ravel()).sum(axis=1) / YEARS
    return values, volumes * rng.uniform(0.1, 0.9, SELLERS) + FEE


class Auction:
    """The lazy selection. Bids and payments include the fee."""

    def __init__(self, values, bids, ceilings):
        self.values, self.bids, self.ceilings = values, bids, np.broadcast_to(ceilings, len(bids))
        self.evaluations, self.latest_keys, self.rounds = 0, {}, []
        queue = sorted((self.score(seller, 0), seller) for seller in range(len(bids)))
        queue = [entry for entry in queue if entry[0] <= self.ceilings[entry[1]]]
        self.bought = 0
        while (choice := self.next_choice(queue, self.bought)) is not None:
            self.rounds.append((choice[1], self.bought, list(queue)))
            self.bought |= 1 << choice[1]
        self.final_keys = dict(self.latest_keys)

    def marginal(self, seller, bought):
        self.evaluations += 1
        return self.values[bought | 1 << seller] - self.values[bought]

    def score(self, seller, bought):
        marginal = self.marginal(seller, bought)
        self.latest_keys[seller] = self.bids[seller] / marginal if marginal > 1e-12 else np.inf
        return self.latest_keys[seller]

    def next_choice(self, queue, bought):
        while queue:
            seller = heapq.heappop(queue)[1]
            entry = self.score(seller, bought), seller
            if entry[0] > self.ceilings[seller]:
                continue
            if not queue or entry <= queue[0]:
                return entry
            heapq.heappush(queue, entry)
        return None

    def payments(self, uses_final_keys=False, stops_at_first_fall=False):
        paid = {}
        for seller, bought, saved in self.rounds:
            queue = sorted((self.final_keys[rival] if uses_final_keys else key, rival) for key, rival in saved)
            ceiling, best = self.ceilings[seller], 0.0
            while ceiling * (marginal := self.marginal(seller, bought)) > best:
                score, rival = self.next_choice(queue, bought) or (np.inf, None)
                candidate = marginal * min(score, ceiling)
                has_fallen, best = candidate <= best, max(best, candidate)
                if rival is None or (stops_at_first_fall and has_fallen):
                    break
                bought |= 1 << rival
            paid[seller] = best
        return paid

    def certificate(self, counts_queue_only=False):
        everyone = range(len(self.bids))
        stages = [(bought, [seller, *(rival for _, rival in saved)]) for seller, bought, saved in self.rounds]
        bounds = []
        for bought, queued in [*stages, (self.bought, [])]:
            offers = queued if counts_queue_only else everyone
            gains = sum(max(self.marginal(seller, bought) - self.bids[seller], 0) for seller in offers)
            bounds.append(self.values[bought] + gains)
        return min(bounds)


def eager_winners(values, bids, ceiling):
    """The rule as it is defined, with no queue."""
    winners, bought = [], 0
    while True:
        marginals = values[bought | 1 << np.arange(len(bids))] - values[bought]
        scores = bids / np.maximum(marginals, 1e-15)
        if scores.min() > ceiling:
            return winners
        winners.append(int(scores.argmin()))
        bought |= 1 << winners[-1]


def eager_evaluations(values, bids, ceiling):
    """A full scan in every round of the selection, and of a rerun from the start for each winner."""
    winners = eager_winners(values, bids, ceiling)
    reruns = [eager_winners(values, np.where(np.arange(SELLERS) == each, np.inf, bids), ceiling) for each in winners]
    return sum(SELLERS - taken for run in (winners, *reruns) for taken in range(len(run) + 1))


def printed():
    rng, sets = np.random.default_rng(1), members(SELLERS)
    outcomes, checks = {name: [] for name in ("VCG", 1.0, 0.8, 0.6, 0.4)}, {}
    for _ in range(MARKETS):
        values, costs = market(rng)
        surplus = values - sets @ costs
        best, optimum = surplus.argmax(), surplus.max()
        rents = sum(optimum - surplus[sets[:, seller] == 0].max() for seller in np.flatnonzero(sets[best]))
        outcomes["VCG"].append((sets[best].sum(), 1, 1, optimum, rents, optimum - rents))
        for ceiling in list(outcomes)[1:]:
            auction = Auction(values, costs, ceiling)
            saving = values[auction.bought] - sum(auction.payments().values())
            gained, work = surplus[auction.bought], auction.evaluations
            share = gained / optimum
            outcomes[ceiling].append((len(auction.rounds), share, share, gained, gained - saving, saving))
            value, cost = values[best], sets[best] @ costs
            floor = value - cost / ceiling - cost * np.log(ceiling * value / cost) if ceiling * value >= cost else 0
            counts = work, eager_evaluations(values, costs, ceiling)
            checks.setdefault(ceiling, []).append((floor / optimum, gained / auction.certificate(), *counts))
    rows = []
    for name, results in outcomes.items():
        count, share, _, *money = np.mean(results, axis=0)
        row = f"{name} & {count:.1f} & {100 * share:.1f} & {100 * np.min(results, axis=0)[2]:.1f}"
        rows.append(f"{row} & " + " & ".join(f"{each:.2f}" for each in money) + r" \\")
    for ceiling, results in checks.items():
        floor, certified, lazy, eager = np.mean(results, axis=0)
        rows.append(rf"{ceiling} & {100 * floor:.1f} & {100 * certified:.1f} & {lazy:.0f} & {eager:.0f} \\")
    differences = np.array(outcomes[0.6])[:, -1] - np.array(outcomes["VCG"])[:, -1]
    error = differences.std(ddof=1) / MARKETS**0.5
    return [*rows, f"${differences.mean():.2f}$, with a standard error of ${error:.2f}$"]


def payments_are_thresholds(**options):
    rng = np.random.default_rng(2)
    for _ in range(30):
        values, costs = market(rng)
        for seller, paid in Auction(values, costs, 1.0).payments(**options).items():
            below, above = (np.where(np.arange(SELLERS) == seller, paid + shift, costs) for shift in (-1e-7, 1e-7))
            if seller not in eager_winners(values, below, 1.0) or seller in eager_winners(values, above, 1.0):
                return False
    return True


def cautious_value_is_submodular(altered):
    """Five years, of which two have a bill, and two licences that each yield in one of those."""
    bills = np.array([1.1, 1.0]) - members(2)
    worse = bills.max(axis=1) if altered else bills[:, bills[0].argmax()]
    weighted = (bills.sum(axis=1) + worse) / 6
    values = weighted[0] - weighted
    return all(values[a] + values[b] >= values[a | b] + values[a & b] - 1e-12 for a, b in combinations(range(4), 2))


def truth_is_best(altered):
    """Two substitutes in different districts. A ceiling is 1.2 times the score of the other district."""
    values, costs = np.array([0, 1.0, 1, 1]), np.array([0.35, 0.4])

    def profit(bid):
        bids = np.array([bid, costs[1]])
        ceilings = np.minimum(1.2 * (bids if altered else costs)[::-1], 1)
        return Auction(values, bids, ceilings).payments().get(0, costs[0]) - costs[0]

    return all(profit(bid) <= profit(costs[0]) + 1e-12 for bid in np.linspace(0.05, 1, 20))


def certificate_bounds_the_optimum(altered):
    values, costs = members(3) @ np.ones(3), np.array([0.1, 0.6, 0.6])
    optimum = (values - members(3) @ costs).max()
    return Auction(values, costs, 0.5).certificate(counts_queue_only=altered) >= optimum - 1e-12


REFUTATIONS = {
    "worst-years-after-purchase": cautious_value_is_submodular,
    "ceilings-from-other-districts": truth_is_best,
    "latest-keys-reused": lambda altered: payments_are_thresholds(uses_final_keys=altered),
    "rerun-stops-at-first-fall": lambda altered: payments_are_thresholds(stops_at_first_fall=altered),
    "certificate-from-the-queue": certificate_bounds_the_optimum,
}
