"""Experiments and refutations for the paper on adaptive tracing of participants lost from a trial."""

from itertools import combinations, product

import numpy as np

SIZE, TRIALS, BATCHES = 1200, 800, 6
FLOOR, PRIOR_WEIGHT, BUDGET_SHARE = 0.05, 5, 0.3
NEAR_COST, REMOTE_COST = 1.0, 6.0


class Cohort:
    """Fixed participants. Potential responses have one row for each arm, control first."""

    def __init__(self, risk_ratio, treated_loss):
        rng = np.random.default_rng(3)
        ill, remote = rng.random(SIZE) < 0.2, rng.random(SIZE) < 0.25
        self.cell = 2 * ill + remote
        self.cost = np.where(remote, REMOTE_COST, NEAR_COST)
        self.dead = rng.random(SIZE) < np.where(ill, 0.45, 0.04) * np.array([[1], [risk_ratio]])
        self.lost = rng.random(SIZE) < np.where(self.dead, 0.7, [[0.3], [treated_loss]])
        unfound = self.lost & (rng.random(SIZE) < 0.04)
        self.results = np.array([self.dead & ~unfound, self.dead | unfound], float)


def assignments(rng, count):
    return rng.permuted(np.tile(np.arange(SIZE) % 2, (count, 1)), axis=1)


def uniform_chance(budget, costs, lost, uses_mean_tariff=False):
    if uses_mean_tariff:
        return budget / (lost.sum(axis=1) * (NEAR_COST + REMOTE_COST) / 2)
    return budget / (lost @ costs)


def trace(rng, cohort, lost, results, design):
    """The lower and upper completed outcomes of every trial, and the share of its budget spent."""
    cells = np.eye(4)[cohort.cell]
    budget = BUDGET_SHARE * (lost @ cohort.cost)
    start = ((results[0] * ~lost) @ cells + 0.5) / (~lost @ cells + 1)
    totals, counts = PRIOR_WEIGHT * np.array([start, start]), np.full(start.shape, float(PRIOR_WEIGHT))
    completed, spent = results.copy(), np.zeros(len(lost))
    for batch in np.split(np.arange(SIZE), BATCHES):
        here, cell = slice(batch[0], batch[-1] + 1), cohort.cell[batch]
        prediction = totals / counts
        middle = prediction.mean(axis=0)
        tariffs = np.array([NEAR_COST, REMOTE_COST] * 2)
        score = np.sqrt(middle * (1 - middle) / tariffs)
        waiting = lost[:, batch[0] :] @ cells[batch[0] :]
        multiplier = np.maximum(budget - spent, 0) / ((waiting * score) @ tariffs)
        chance = np.clip(multiplier[:, None] * score, FLOOR, 1)[:, cell]
        if design != "adaptive":
            chance = uniform_chance(budget, cohort.cost, lost)[:, None]
        selected = lost[:, here] & (rng.random((len(lost), len(batch))) < chance)
        guess = prediction[:, :, cell] * (design != "weighted")
        filled = guess + selected / chance * (results[:, :, here] - guess)
        completed[:, :, here] = np.where(lost[:, here], filled, results[:, :, here])
        totals += (results[:, :, here] * selected) @ cells[here]
        counts += selected @ cells[here]
        spent += selected @ cohort.cost[here]
    return completed, spent / budget


def contrast(arms, treated_values, control_values):
    """The difference of the arms' means, and its standard error."""
    treated = treated_values[arms == 1].reshape(len(arms), -1)
    control = control_values[arms == 0].reshape(len(arms), -1)
    variance = (treated.var(axis=1, ddof=1) + control.var(axis=1, ddof=1)) / treated.shape[1]
    return treated.mean(axis=1) - control.mean(axis=1), np.sqrt(variance)


def printed():
    rng = np.random.default_rng(8)
    facts, rows, tests = [], [], []
    for name, cohort in (("null", Cohort(1, 0.3)), ("benefit", Cohort(0.5, 0.15))):
        arms = assignments(rng, TRIALS)
        lost = np.where(arms, *cohort.lost[::-1])
        results = np.where(arms, cohort.results[:, None, 1], cohort.results[:, None, 0])
        means = 100 * cohort.results.mean(axis=2)
        effect, upper = 100 * np.diff(cohort.dead.mean(axis=1))[0], means[1, 1] - means[0, 0]
        retained = [(results[0] * ~lost * (arms == z)).sum(1) / (~lost * (arms == z)).sum(1) for z in (0, 1)]
        figures = [100 * lost.mean(), effect, means[0, 1] - means[1, 0], upper, 100 * np.diff(retained, axis=0).mean()]
        facts.append(f"{name} & " + " & ".join(f"${each:.2f}$" for each in figures) + r" \\")
        signs = 2.0 * assignments(rng, 999).T - 1
        rejections = []
        for design in ("weighted", "augmented", "adaptive", "complete"):
            completed = results if design == "complete" else trace(rng, cohort, lost, results, design)[0]
            high, high_error = 100 * np.array(contrast(arms, completed[1], completed[0]))
            covers = np.mean(high + 1.96 * high_error >= upper)
            row = f"{name} & {design} & ${high.mean():.2f}$ & {high.std(ddof=1):.2f}"
            rows.append(rf"{row} & {np.sqrt(np.mean(high_error**2)):.2f} & {100 * covers:.1f} \\")
            middle = completed.mean(axis=0)
            observed = abs((middle * (2 * arms - 1)).sum(axis=1))
            p_values = (1 + (abs(middle @ signs) >= observed[:, None] - 1e-9).sum(axis=1)) / 1000
            rejections.append(f"{100 * np.mean(p_values <= 0.05):.1f}")
        tests.append(f"{name} & " + " & ".join(rejections) + r" \\")
    spent = trace(rng, cohort, lost, results, "adaptive")[1]
    return [*facts, *rows, *tests, f"{100 * spent.mean():.0f}\\% of its budget on average"]


def completed_outcome(result, prediction, chance, is_selected):
    return prediction + is_selected / chance * (result - prediction)


def coin(chance):
    return (1, chance), (0, 1 - chance)


def returner_is_unbiased(altered):
    """A survivor who turns up after the week of her batch, unless she was visited in it."""
    mean = 0.0
    for is_selected, weight in coin(0.3):
        chance, entry = (1, 1) if altered and not is_selected else (0.3, is_selected)
        mean += weight * completed_outcome(0, 0.4, chance, entry)
    return bool(np.isclose(mean, 0))


def overflow_is_unbiased(altered):
    """Two people who have died, and a team that can make one visit a week."""
    mean = 0.0
    for (first, first_weight), (second, second_weight), (again, again_weight) in product(coin(0.5), repeat=3):
        is_tossed_again = altered and first and second
        outcome = completed_outcome(1, 0.2, 0.5, again if is_tossed_again else second)
        mean += first_weight * second_weight * again_weight * outcome
    return bool(np.isclose(mean, 1))


def returners_match_the_target(altered):
    """Every kind of lost survivor that the assumption admits, when the unfound are counted as dead."""
    for returns_early, is_unfound in product((False, True), repeat=2):
        if returns_early and is_unfound and not altered:
            continue
        result, chance = (0, 1) if returns_early else (is_unfound, 0.3)
        mean = sum(weight * completed_outcome(result, 0.1, chance, selected) for selected, weight in coin(chance))
        if not np.isclose(mean, is_unfound):
            return False
    return True


def permutation_test_keeps_its_level(altered):
    """Fourteen lost survivors in one batch. Half return early: the treated, or a half that is fixed."""
    arms = np.array([np.isin(np.arange(14), treated) for treated in combinations(range(14), 7)])
    rng = np.random.default_rng(4)
    signs, rejections = 2.0 * arms - 1, []
    for arm in arms[rng.integers(len(arms), size=300)]:
        chances = np.where(arm if altered else arms[0], 1, FLOOR)
        values = completed_outcome(0, 0.2, chances, rng.random(14) < chances)
        rejections.append(np.mean(abs(signs @ values) >= abs((2 * arm - 1) @ values) - 1e-9) <= 0.05)
    return bool(np.mean(rejections) <= 0.08)


def baseline_spends_its_budget(altered):
    cohort = Cohort(0.5, 0.15)
    lost = np.where(assignments(np.random.default_rng(6), 20), *cohort.lost[::-1])
    full_cost = lost @ cohort.cost
    budget = BUDGET_SHARE * full_cost
    return bool(np.allclose(uniform_chance(budget, cohort.cost, lost, altered) * full_cost, budget, rtol=0.05))


REFUTATIONS = {
    "late-returns-recoded": returner_is_unbiased,
    "overflow-tossed-again": overflow_is_unbiased,
    "null-leaves-returns-free": permutation_test_keeps_its_level,
    "baseline-mean-tariff": baseline_spends_its_budget,
    "returners-may-be-unfound": returners_match_the_target,
}
