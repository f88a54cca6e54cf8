"""Whether a model has changed between two rounds on the same items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flawline.stats import ALPHA, holm, mcnemar_exact

Trials = Mapping[str, bool | None]


@dataclass(frozen=True)
class Drift:
    """`lost` succeeded in the reference round alone, and `gained` tonight alone, among the `paired` scored in both.

    `detectable` is the smallest fall, as a share of `paired`, that would have tripped the check on top of tonight's
    gains. It is None if not even losing every success would have.
    """

    paired: int
    lost: tuple[str, ...]
    gained: tuple[str, ...]
    p_adjusted: float
    detectable: float | None

    @property
    def change(self) -> float:
        return (len(self.gained) - len(self.lost)) / self.paired if self.paired else 0.0

    @property
    def is_significant(self) -> bool:
        return self.p_adjusted <= ALPHA


def find_drift(watched: Sequence[tuple[Trials, Trials]]) -> list[Drift]:
    """For each (reference, tonight): the exact McNemar test, with Holm's correction over all that is watched."""
    outcomes = [
        {name: (before, tonight[name]) for name, before in reference.items() if None not in (before, tonight.get(name))}
        for reference, tonight in watched
    ]
    lost, gained = (
        [tuple(name for name, pair in paired.items() if pair == flip) for paired in outcomes]
        for flip in ((True, False), (False, True))
    )
    adjusted = holm([mcnemar_exact(len(down), len(up)) for down, up in zip(lost, gained, strict=True)])
    drifts = []
    for paired, down, up, p in zip(outcomes, lost, gained, adjusted, strict=True):
        successes = sum(bool(before) for before, _ in paired.values())
        falls = range(1, successes - len(up) + 1)
        fall = next((n for n in falls if mcnemar_exact(len(up) + n, len(up)) <= ALPHA / len(watched)), None)
        drifts.append(Drift(len(paired), down, up, p, fall and fall / len(paired)))
    return drifts
