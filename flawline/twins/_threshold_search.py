"""Learns the thresholds that `_thresholds.py` applies, and measures them on twins that they were not learned on."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from flawline.records import Item
from flawline.twins._thresholds import Threshold, form_of, printed_numbers
from flawline.twins.problems import problem_of

_FOLDS = 10


def by_form(twins: Sequence[Item]) -> dict[str, list[Item]]:
    forms = defaultdict(list)
    for twin in twins:
        forms[form_of(problem_of(twin))].append(twin)
    return dict(forms)


def learn(twins: Sequence[Item]) -> Threshold:
    """The threshold that is right most often on these twins, which are of one form."""
    numbers = np.array([printed_numbers(problem_of(twin)) for twin in twins])
    is_flawed = np.array([twin.kind == "flawed_twin" for twin in twins])
    varying = np.flatnonzero(np.ptp(numbers, axis=0)).tolist()
    # Single numbers come first, so that one wins a tie with a ratio.
    features: list[tuple[int, int | None]] = [(top, None) for top in varying]
    features += [(top, bottom) for top in varying for bottom in varying if top != bottom]
    best, most_right = Threshold(0, None, float(numbers[0, 0]), is_flawed_above=True), 0
    for top, bottom in features:
        divisors = np.ones(len(twins)) if bottom is None else numbers[:, bottom]
        values = np.divide(numbers[:, top], divisors, out=np.zeros(len(twins)), where=divisors != 0)
        right, cut, is_flawed_above = _best_cut(values, is_flawed)
        if right > most_right:
            best, most_right = Threshold(top, bottom, cut, is_flawed_above), right
    return best


def _best_cut(values: np.ndarray, is_flawed: np.ndarray) -> tuple[int, float, bool]:
    """How many it gets right, where it lies, and whether the flawed are above it."""
    order = np.argsort(values)
    values, is_flawed = values[order], is_flawed[order]
    valid_below = np.cumsum(~is_flawed)[:-1]
    flawed_above = is_flawed.sum() - np.cumsum(is_flawed)[:-1]
    right_if_above = valid_below + flawed_above
    right = np.maximum(right_if_above, len(values) - right_if_above) * (np.diff(values) > 0)
    place = int(right.argmax())
    cut = (values[place] + values[place + 1]) / 2
    return int(right[place]), float(cut), bool(right[place] == right_if_above[place])


def is_right(threshold: Threshold, twin: Item) -> bool:
    return threshold.calls_flawed(printed_numbers(problem_of(twin))) == (twin.kind == "flawed_twin")


def cross_validate(twins: Sequence[Item]) -> dict[str, bool]:
    """Whether each twin is told rightly by a threshold, and a choice of numbers, learned without its pair."""
    verdicts = {}
    for alike in by_form(twins).values():
        pairs = dict.fromkeys(twin.group for twin in alike)
        fold_of = {pair: index % _FOLDS for index, pair in enumerate(pairs)}
        for fold in set(fold_of.values()):
            training = [twin for twin in alike if fold_of[twin.group] != fold]
            threshold = learn(training) if training else None
            for twin in alike:
                if fold_of[twin.group] == fold:
                    verdicts[twin.id] = is_right(threshold, twin) if threshold else twin.kind == "valid_twin"
    return verdicts
