"""Experiments and refutations for the paper on private bands for occupancy curves."""

import numpy as np
from scipy.special import softmax
from scipy.stats import norm

LEVELS = 14
SLOTS = 2**LEVELS
DAY, OPEN_A_DAY = 5760, 3360
OPEN = np.arange(SLOTS) % DAY < OPEN_A_DAY
CAPS = np.arange(1, 13)
RHO, RHO_CAP, RHO_CURVES = 0.5, 0.025, 0.475
EPSILON = np.sqrt(8 * RHO_CAP)
ALPHA = 0.05
BIN_LENGTHS = (4, 8, 16, 32, 48, 60, 80, 120, 240)


def sensitivities(cap, levels):
    return np.append(1.0, np.sqrt(np.minimum(2 * cap, 2.0 ** np.arange(levels))) / 2)


def noise_scale(cap, levels=LEVELS):
    return sensitivities(cap, levels).sum() / np.sqrt(RHO_CURVES)


def noise_curves(rng, cap, levels, count):
    bounds = sensitivities(cap, levels)
    scales = np.sqrt(bounds * bounds.sum() / RHO_CURVES)
    curves = scales[0] * rng.standard_normal((count, 1))
    for scale in scales[1:]:
        detail = scale * rng.standard_normal(curves.shape)
        curves = np.stack([curves + detail, curves - detail], axis=2).reshape(count, -1)
    return curves


def population(rng, size, break_chance):
    """The person, first slot and end of every stay, in order of person and time."""
    person, day = np.nonzero(rng.random((size, 3)) < 0.55)
    arrival = (OPEN_A_DAY - 600) * rng.beta(2, 4, len(day))
    length = 600 + (OPEN_A_DAY - 600 - arrival) * rng.beta(3, 2, len(day))
    visit, third = np.nonzero(rng.random((len(day), 3)) < break_chance)
    leaves = arrival[visit] + length[visit] * (third + rng.uniform(0.1, 0.4, len(visit))) / 3
    returns = leaves + rng.integers(8, 101, len(visit))
    offset = person * SLOTS + day * DAY
    starts = np.sort(np.append(offset + arrival.astype(int), offset[visit] + returns.astype(int)))
    ends = np.sort(np.append(offset + (arrival + length).astype(int), offset[visit] + leaves.astype(int)))
    return starts // SLOTS, starts % SLOTS, ends % SLOTS


def curve(starts, ends, slots=SLOTS):
    return np.cumsum(np.bincount(starts, minlength=slots + 1) - np.bincount(ends, minlength=slots + 1))[:slots]


def ranks(person, starts, ends):
    tie = np.where(person % 2, starts, SLOTS - starts)
    order = np.argsort((person * SLOTS + SLOTS - (ends - starts)) * 2 * SLOTS + tie)
    rank = np.empty(len(person), int)
    rank[order] = np.arange(len(person)) - np.searchsorted(person, person)
    return rank


def envelope_curves(person, starts, ends):
    same = person[1:] == person[:-1]
    gap_starts, gap_ends = ends[:-1][same], starts[1:][same]
    stay_rank, gap_rank = ranks(person, starts, ends), ranks(person[1:][same], gap_starts, gap_ends)
    inner = [curve(starts[stay_rank < cap], ends[stay_rank < cap]) for cap in CAPS]
    filled = [curve(gap_starts[gap_rank >= cap - 1], gap_ends[gap_rank >= cap - 1]) for cap in CAPS]
    return np.array(inner), curve(starts, ends) + np.array(filled)


def binned_width(person, starts, ends, width):
    bins = len(OPEN[::width])
    first, last = starts // width, (ends - 1) // width + 1
    same = np.append(False, person[1:] == person[:-1])
    first = np.where(same, np.maximum(first, np.roll(last, 1)), first)
    whole_first = -(-starts // width)
    gap = curve(first, last, bins) - curve(whole_first, np.maximum(whole_first, ends // width), bins)
    is_open = OPEN[::width]
    count = is_open.sum()
    return gap[is_open].mean() + 2 * norm.isf(ALPHA / (2 * count)) * np.sqrt(count / RHO)


def peak_failures(rng, runs, use_midpoint):
    """How often the peak bound exceeds the peak of a flat curve."""
    inner, outer = noise_curves(rng, 1, 8, runs), noise_curves(rng, 1, 8, runs)
    slot = np.argmax(inner + outer if use_midpoint else outer, axis=1)
    return np.mean(inner[np.arange(runs), slot] > norm.isf(ALPHA) * noise_scale(1, 8))


def printed():
    rng = np.random.default_rng(11)
    quantile = norm.isf(ALPHA / (2 * OPEN.sum()))
    scales = np.array([noise_scale(cap) for cap in CAPS])
    per_slot = 2 * quantile * np.sqrt(OPEN.sum() / (2 * RHO))
    widths, peaks, caps = [], [], []
    for name, chance in (("steady", 0.1), ("restless", 0.5)):
        for size in (2000, 10000, 40000):
            stays = population(rng, size, chance)
            truth = curve(*stays[1:])[OPEN]
            inner, outer = (each[:, OPEN] for each in envelope_curves(*stays))
            gaps = (outer - inner).mean(axis=1)
            scores = gaps + 2 * quantile * scales
            law = softmax(-EPSILON * scores)
            binned = min(binned_width(*stays, width) for width in BIN_LENGTHS)
            row = f"{name} & {size} & {CAPS[law.argmax()]} & {scores.min():.1f} & {law @ scores:.1f}"
            widths.append(rf"{row} & {binned:.1f} & {per_slot:.1f} \\")
            covered, from_band, from_peak = 0, [], []
            for index in rng.choice(len(CAPS), 50, p=law):
                noise = noise_curves(rng, CAPS[index], LEVELS, 2)[:, OPEN]
                low, high = inner[index] + noise[0], outer[index] + noise[1]
                margin = quantile * scales[index]
                covered += np.all((low - margin <= truth) & (truth <= high + margin))
                from_band.append(low.max() - margin)
                from_peak.append(low[high.argmax()] - norm.isf(ALPHA) * scales[index])
            row = f"{name} & {size} & {covered} & {truth.max()}"
            peaks.append(rf"{row} & {np.mean(from_band):.0f} & {np.mean(from_peak):.0f} \\")
            if size == 10000 and name == "restless":
                caps = [rf"{k} & {gaps[k - 1]:.1f} & {scales[k - 1]:.1f} & {scores[k - 1]:.1f} \\" for k in CAPS[1::2]]
    return [*widths, *peaks, *caps, f"in {100 * peak_failures(rng, 2000, False):.1f}\\% of 2000 runs"]


def within_level_bounds(change, cap):
    """Whether a change of a curve keeps to the sensitivity of every level."""
    levels = int(np.log2(len(change)))
    sizes = [abs(change.mean())]
    for level in range(levels):
        halves = change.reshape(2**level, 2, -1).mean(axis=2)
        sizes.append(np.linalg.norm(halves[:, 0] - halves[:, 1]) / 2)
    return bool(np.all(sizes <= sensitivities(cap, levels) + 1e-12))


def record(stays, slots=64):
    return curve(*np.array(stays).T, slots)


def outer_envelope_is_simple(altered):
    is_open = np.arange(64) % 8 < 4
    outer = record([(0, 60)])  # With a cap of one, a person seen in the first and last sessions.
    return within_level_bounds(outer * is_open if altered else outer, 1)


def cap_law(records, is_open, counted):
    gaps = np.zeros(len(CAPS))
    for stays in records:
        inner, outer = envelope_curves(np.zeros(len(stays), int), *np.array(stays).T)
        gaps += (outer - inner)[:, counted].sum(axis=1) / is_open.sum()
    weights = np.exp(-EPSILON * (gaps + 8 * np.array([noise_scale(cap) for cap in CAPS])))
    return weights / weights.sum()


def has_bounded_range(first, second):
    return bool(np.ptp(np.log(first / second)) <= EPSILON + 1e-9)


def cap_choice_is_private(counted):
    others = [[(10, 50)]]
    newcomer = [(0, 5), (2 * DAY + 3000, 2 * DAY + 3005)]
    laws = [cap_law(records, OPEN, counted) for records in (others, [*others, newcomer])]
    return has_bounded_range(*laws)


def competitor_is_well_tuned(altered):
    """The lengths tried must come within a tenth of the best length that fits the timetable."""
    stays = population(np.random.default_rng(2), 40000, 0.5)
    widths = {length: binned_width(*stays, length) for length in range(1, 481) if 480 % length == 0}
    tried = [length for length in widths if length % 60 == 0] if altered else BIN_LENGTHS
    return bool(min(widths[length] for length in tried) <= 1.1 * min(widths.values()))


def edges_bracket_the_excess(altered):
    above_threshold = np.array([100] + [-5] * 99)
    summary = np.mean if altered else np.sum
    low, truth, high = (summary(each[each > 0]) for each in (above_threshold + shift for shift in (-10, 0, 10)))
    return bool(min(low, high) <= truth <= max(low, high))


REFUTATIONS = {
    "closed-slots-cleared": outer_envelope_is_simple,
    "slack-counts-nights": lambda altered: cap_choice_is_private(np.ones(SLOTS, bool) if altered else OPEN),
    "mean-excess-bracketed": edges_bracket_the_excess,
    "peak-slot-from-estimate": lambda altered: bool(peak_failures(np.random.default_rng(1), 1000, altered) < 0.08),
    "bins-too-coarse": competitor_is_well_tuned,
}
