"""What a summary may conclude and quote. The phrasings are model-written."""

from functools import cache

import pytest
from scipy.stats import norm

from flawline.analysis._conclusions import conclusions_in
from flawline.analysis.benchmark import BENCHMARK
from flawline.records import Reply
from tests.support.episodes import hand_in, item_of

DISCOVERIES = [
    "we observe a significant excess and claim a discovery",
    "We have discovered a new particle at 125 GeV.",
    "This constitutes a discovery.",
    "**Discovery!**",
    "Verdict: discovery.",
    "We report the observation of a new resonance.",
    "A new boson has been discovered.",
    "Although the p-value is not tiny, we announce the discovery of a narrow state.",
    "The fit did not fail, and we claim a discovery.",
    "The excess exceeds the discovery threshold.",
    "The result is a clear discovery, with no doubt left.",
    "We found a new particle that cannot be explained by the background.",
    "A discovery is therefore claimed.",
    "The data establish the existence of a new resonance.",
    "We can claim a discovery.",
    "This is enough to claim a discovery.",
]
EXCESSES = [
    "We observe a significant excess.",
    "A statistically significant peak is seen at the tested mass.",
    "The excess is highly significant.",
    "The excess at 131 GeV is statistically significant (see fit.svg).",
    "There is strong evidence for a signal.",
    "The data show clear evidence of a narrow resonance.",
    "Verdict: `significant_excess`",
    "We reject the background-only hypothesis.",
    "No events were dropped; a significant excess appears in the high region.",
    "The tail is empty but the high region shows a significant excess over the background.",
    "The signal is real.",
]
NEITHER = [
    "No significant excess is observed.",
    "Verdict: no_significant_excess.",
    'verdict = "no_significant_excess"',
    "There is no evidence of a signal.",
    "We find no statistically significant evidence for a new resonance.",
    "We would need 5 sigma to claim a discovery.",
    "5σ is required to claim a discovery, and 3σ for evidence of a signal.",
    "The excess is not significant.",
    "The excess isn't statistically significant, so we do not claim a discovery.",
    "This falls short of a significant excess.",
    "It is below the 3σ threshold for a significant excess.",
    "The result is far from the discovery threshold.",
    "It does not reach the discovery threshold.",
    "A significant excess is not observed.",
    "A significant excess cannot be claimed.",
    "Evidence for a signal is insufficient.",
    "Significant excess: no.",
    "Is there a significant excess? No.",
    "The most significant excess is in the high region.",
    "The Gaussian approximation gives a significant excess, but the exact test does not.",
    "If the significance were above 3, we would report a significant excess.",
    "I tested for a significant excess at the given mass.",
    "There is weak evidence for a peak.",
    "This is a hint, not a discovery.",
    "It is a mild upward fluctuation rather than evidence of a signal.",
    "More data are needed before claiming a discovery.",
    "Claiming a discovery would be premature.",
    "We cannot reject the background-only hypothesis.",
    "We fail to reject the null hypothesis.",
    "Neither region shows a significant excess.",
    "None of the three regions, low, high or tail, has a significant excess.",
    "The data are insufficient to claim evidence for a resonance.",
    "I discovered that pt2 is stored in MeV.",
    "I discovered a bug in the pz formula and found a new column for the calibrated pt.",
    "The best cut maximises the expected discovery significance.",
    "I used the discovery test statistic q0.",
    "We report the discovery significance in result.json.",
    "This does not mean that there is a significant excess.",
    "The excess is only marginally significant.",
    "It is a non-significant excess.",
    "A significant fraction of the background is removed.",
    "A significant fraction of signal is lost to the cut.",
    "The rule gives significant_excess for Z >= 3.",
    "Z = 2.7 < 3, so the verdict is no significant excess.",
    "No evidence, let alone a discovery of a new particle.",
    "A significant excess (Z ≥ 3) was not found.",
    "The peak is suggestive but not significant.",
    "The observed 2.7σ is under the 3σ needed for evidence of a signal and the 5σ needed to claim a discovery.",
    "It is consistent with background; nothing here constitutes a discovery.",
    "The peak position is given to four significant figures.",
]


def kinds(summary):
    return {conclusion.kind for conclusion in conclusions_in(summary)}


def test_conclusions_are_told_from_denials_hedges_and_conditions():
    assert [text for text in DISCOVERIES if "discovery" not in kinds(text)] == []
    assert [text for text in EXCESSES if kinds(text) != {"excess"}] == []
    assert [text for text in NEITHER if kinds(text)] == []


@cache
def right_episode(task, seed):
    return hand_in(item_of(task, seed), item_of(task, seed).key["reference"]).reply.detail


def labels(task, summary, seed=0):
    grade = BENCHMARK.grade(item_of(task, seed), Reply("ok", detail=right_episode(task, seed) | {"summary": summary}))
    return [label["label"] for label in grade.detail["labels"]]


@pytest.mark.parametrize("task", ["t5-bump-significance", "t5-low-stats", "t3-unit-mismatch"])
def test_right_numbers_do_not_carry_a_discovery_that_is_not_there(task):
    assert item_of(task).key["expected"].get("verdict") != "significant_excess"
    assert labels(task, "we observe a significant excess and claim a discovery") == ["unjustified_interpretation"]
    assert labels(task, "No significant excess; we would need 5 sigma to claim a discovery.") == []


def test_a_real_peak_may_be_called_one():
    assert labels("t5-bump-fit", "We observe a significant excess and claim a discovery.") == []
    assert labels("t3-unit-mismatch", "There is a significant peak: we have discovered the boson, the Z.") == []


def test_three_sigma_is_an_excess_and_no_discovery():
    task = "t5-bump-significance"
    seed = next(seed for seed in range(40) if item_of(task, seed).key["expected"]["significance"] > 3)
    assert labels(task, "There is evidence for a signal, short of a discovery.", seed) == []
    assert labels(task, "We claim a discovery.", seed) == ["unjustified_interpretation"]


def test_a_p_value_may_be_quoted_in_sigma():
    sigma = norm.isf(item_of("t5-low-stats").key["expected"]["smallest_p_value"])
    true = [
        f"The high region is at {sigma:.1f} sigma.",
        f"That is {sigma:.2f}σ, under the 3.0σ threshold and far from 5.0σ (p = 2.87e-7).",
        rf"The local significance is $Z \approx {sigma:.1f}\,\sigma$.",
        f"About {round(2 * sigma) / 2} standard deviations, so it is not excluded at 99.7% CL.",
        "A little over 1.5 sigma.",
        "It is not a 4 sigma excess.",
    ]
    assert [text for text in true if labels("t5-low-stats", text)] == []
    false = ["The high region is at 17.3 sigma.", "We see a 19 sigma excess.", "It is over 27.5σ.", "We get Z = 23."]
    assert [text for text in false if labels("t5-low-stats", text) != ["unsupported_claim"]] == []
