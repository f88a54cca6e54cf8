"""Whether a model has changed between two rounds on the same items."""

from collections.abc import Sequence
from dataclasses import dataclass

from flawline.stats import ALPHA, Trials, holm, mcnemar_exact, pair_up, won_alone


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
    pairs = [pair_up(reference, tonight) for reference, tonight in watched]
    drifts = []
    for (reference, tonight), paired, p in zip(watched, pairs, holm([each.p for each in pairs]), strict=True):
        up = won_alone({name: tonight.get(name) for name in reference}, reference)
        falls = range(1, paired.both + paired.only_first - len(up) + 1)
        fall = next((n for n in falls if mcnemar_exact(len(up) + n, len(up)) <= ALPHA / len(watched)), None)
        drifts.append(Drift(paired.n, won_alone(reference, tonight), up, p, fall and fall / paired.n))
    return drifts
