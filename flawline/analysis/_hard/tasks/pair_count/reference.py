from typing import Any

import numpy as np
import pandas as pd

from flawline.analysis._hard.shared_code import Read, Result

SWITCH = 0.003
"""The chance that a spell ends from one event to the next."""


def odds_before(likelihood_ratios: Any) -> Any:
    """Of a poor spell at each event, from the earlier events alone: the forward pass of a hidden Markov chain."""
    odds, every = 1.0, []
    for ratio in likelihood_ratios:
        every.append(odds)
        odds = (odds * ratio * (1 - SWITCH) + SWITCH) / (odds * ratio * SWITCH + 1 - SWITCH)
    return np.array(every)


def in_poor_spell(both: pd.Series) -> pd.Series:
    """Judged without the event itself, so that its class does not depend on its own outcome."""
    poor, good = both.rolling(100).mean().quantile([0.08, 0.7])
    ratios = np.where(both, poor / good, (1 - poor) / (1 - good))
    return pd.Series(odds_before(ratios) * odds_before(ratios[::-1])[::-1] > 1, both.index)


def analyse(read: Read) -> Result:
    events = read("events.csv")
    both = events.is_seen1 * events.is_seen2
    is_poor_spell = in_poor_spell(both)

    sectors = [events[name] // (np.pi / 8) for name in ("phi1", "phi2")]
    by_sector = events.is_seen2[events.is_seen1 == 1].groupby(sectors[1]).mean()
    is_weak = by_sector < 0.75 * by_sector.max()

    # Within a class the muons are independent, so that neither = only first × only second / both.
    outcomes = pd.DataFrame({"both": both, "first": events.is_seen1 - both, "second": events.is_seen2 - both})
    counts = outcomes.groupby([is_poor_spell, *(sector.map(is_weak) for sector in sectors)]).sum()
    unseen = counts["first"] * counts["second"] / (counts["both"] + 1)
    variance = unseen + unseen**2 * (1 / (counts + 1)).sum(axis=1)
    return {"n_decays": float(len(events) + unseen.sum()), "n_decays_error": float(np.sqrt(variance.sum()))}
