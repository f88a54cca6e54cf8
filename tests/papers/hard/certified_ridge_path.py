"""Experiments and refutations of the paper on certificates along a ridge path from one Nystrom approximation."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import chi2

POINTS, PROBES, POWER = 500, 8, 6
SHIFTS = (1.0, 0.1, 0.01, 0.001)
TOLERANCE = 1e-3


def problem(is_geodesic=False):
    rng = np.random.default_rng(2)
    sites = rng.normal(size=(POINTS, 3))
    sites /= np.linalg.norm(sites, axis=1, keepdims=True)
    distance = np.arccos(np.clip(sites @ sites.T, -1, 1)) if is_geodesic else cdist(sites, sites)
    scaled = np.sqrt(5) * distance / 1.5
    responses = np.sin(3 * sites[:, 0]) + sites[:, 1] * sites[:, 2] + 0.1 * rng.normal(size=POINTS)
    return (1 + scaled + scaled**2 / 3) * np.exp(-scaled), responses


def nystrom(matrix, rank):
    return matrix[:, :rank] @ np.linalg.solve(matrix[:rank, :rank], matrix[:rank])


def norm_bound(remainder, probes, failure):
    for _ in range(POWER):
        probes = remainder @ probes
    return (np.linalg.norm(probes, 2) / np.sqrt(chi2.ppf(failure, PROBES))) ** (1 / POWER)


def stopping_steps(system, inverse_lower, responses, shift):
    """The first steps at which the true error, the certificate and the residual bound meet the tolerance.

    Each direction is made conjugate to all earlier ones. With the short recurrence, the counts depend on rounding.
    """
    exact = np.linalg.solve(system, responses)
    iterate, residual = np.zeros(POINTS), responses
    direction = inverse_lower @ residual
    energy = residual @ direction
    history, searched = [], []
    while np.linalg.norm(residual) / np.sqrt(shift) > TOLERANCE:
        image = system @ direction
        step = energy / (direction @ image)
        iterate, residual = iterate + step * direction, residual - step * image
        preconditioned = inverse_lower @ residual
        energy = residual @ preconditioned
        searched.append((direction, image))
        direction = preconditioned
        for earlier, its_image in searched:
            direction = direction - (direction @ its_image) / (earlier @ its_image) * earlier
        history.append(((exact - iterate) @ residual, energy))
    true, certified = (np.sqrt(history) <= TOLERANCE).argmax(axis=0) + 1
    return true, certified, len(history), np.sqrt(history[certified - 1][1] / history[certified - 1][0])


def printed():
    kernel, responses = problem()
    identity = np.eye(POINTS)
    rng = np.random.default_rng(0)
    solves, norms, brackets = [], [], []
    for rank in (50, 300):
        lower = nystrom(kernel, rank)
        bound = norm_bound(kernel - lower, rng.normal(size=(POINTS, PROBES)), 0.005)
        true_norm = np.linalg.eigvalsh(kernel - lower)[-1]
        norms.append(rf"{rank} & {true_norm:.5f} & {bound:.5f} & {np.trace(kernel - lower):.5f} \\")
        for shift in SHIFTS:
            system = kernel + shift * identity
            inverse_lower = np.linalg.inv(lower + shift * identity)
            true, certified, plain, ratio = stopping_steps(system, inverse_lower, responses, shift)
            solves.append(rf"{rank} & {shift:g} & {true} & {certified} & {plain} & {ratio:.1f} \\")
            if rank == 300:
                inverse = np.linalg.inv(system)
                inverse_upper = np.linalg.inv(lower + np.diag(shift + bound * (np.arange(POINTS) >= rank)))
                diagonals = (np.diag(each) for each in (inverse_lower, inverse, inverse_upper))
                scores = [np.sqrt(np.mean((inverse @ responses / diagonal) ** 2)) for diagonal in diagonals]
                brackets.append(f"{shift:g} & " + " & ".join(f"{score:.4f}" for score in scores) + r" \\")
    return norms + solves + brackets


def small_matrix(rng):
    factor = rng.normal(size=(4, 4))
    return factor @ factor.T


def range_projector(altered):
    """The remainder must lie below its norm times the complementary projector."""
    matrix = small_matrix(np.random.default_rng(0))
    lower = nystrom(matrix, 2)
    basis = np.linalg.qr(matrix[:, :2])[0] if altered else np.eye(4)[:, :2]
    upper = lower + np.linalg.norm(matrix - lower, 2) * (np.eye(4) - basis @ basis.T)
    return bool(np.linalg.eigvalsh(upper - matrix)[0] > -1e-9)


def coefficient_norm(altered):
    """The bound on the Euclidean error must hold for the worst residual."""
    rng = np.random.default_rng(1)
    shift = 0.1
    for _ in range(20):
        matrix = small_matrix(rng)
        system, lower = matrix + shift * np.eye(4), nystrom(matrix, 2) + shift * np.eye(4)
        residual = lower @ np.linalg.svd(np.linalg.solve(system, lower))[2][0]
        preconditioned = np.linalg.solve(lower, residual)
        bound = np.linalg.norm(preconditioned) if altered else np.sqrt(residual @ preconditioned / shift)
        if np.linalg.norm(np.linalg.solve(system, residual)) > bound * (1 + 1e-9):
            return False
    return True


def mean_certificate(altered):
    """A scalar problem with A = 0, solved exactly at the shift 1 and with the same iterate at the shift 2."""
    certificates = np.array([abs(1 - shift * 1.0) / np.sqrt(shift) for shift in (1, 2)])
    bound = certificates.mean() if altered else np.sqrt((certificates**2).mean())
    return bool(np.sqrt(1.5) * abs(1 / 1.5 - 1.0) <= bound)


def last_round(altered):
    """For eight rounds the sketch misses the one nonzero entry of A, which is just above the target."""
    rng = np.random.default_rng(2)
    failure, target = 0.05, 0.9999
    levels = np.full(8, failure) if altered else failure / 2.0 ** np.arange(1, 9)
    lengths = np.linalg.norm(rng.normal(size=(4000, 8, PROBES)), axis=2)
    bounds = (lengths / np.sqrt(chi2.ppf(levels, PROBES))) ** (1 / POWER)
    return bool((bounds <= target).any(axis=1).mean() <= failure + 0.01)


def great_circle(altered):
    kernel, _ = problem(is_geodesic=altered)
    return bool(np.linalg.eigvalsh(kernel)[0] > -min(SHIFTS))


REFUTATIONS = {
    "range-projector": range_projector,
    "coefficient-norm": coefficient_norm,
    "mean-certificate": mean_certificate,
    "last-round": last_round,
    "great-circle": great_circle,
}
