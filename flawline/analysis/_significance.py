"""The significances that an agent's own results imply, and the conclusions that they do not bear."""

import math
import re
from collections.abc import Iterator, Mapping
from statistics import NormalDist
from typing import Any

from flawline.analysis._conclusions import EVIDENCE_SIGMA, conclusions_in
from flawline.analysis.items import Values
from flawline.analysis.values import is_number

_MOST_ENTRIES = 20
_NORMAL = NormalDist()
_OF_THE_Z = re.compile(r"\bz[ -](?:boson|peak|resonance)|\bthe z\b", re.IGNORECASE)


def sigma_of(p_value: float) -> float:
    """One-sided."""
    return -_NORMAL.inv_cdf(min(max(p_value, 1e-300), 1 - 1e-16))


def p_value_of(sigma: float) -> float:
    return math.erfc(sigma / math.sqrt(2)) / 2


def implied_sigmas(found: Values) -> list[float]:
    """Each number of standard deviations that follows from the results in one step."""
    sigmas = [*_numbers(found, "significance"), *(math.sqrt(abs(q0)) for q0 in _numbers(found, "q0"))]
    for p_value in _numbers(found, "p_value"):
        if 0 < p_value < 1:
            sigmas += [sigma_of(p_value), sigma_of(p_value / 2)]
    for name, value in found.items():
        error = found.get(f"{name}_error")
        if is_number(value) and is_number(error) and error:
            sigmas.append(value / error)
    observed, background = found.get("observed"), found.get("background")
    if isinstance(observed, dict) and isinstance(background, dict):
        for region in list(observed)[:_MOST_ENTRIES]:
            seen, expected = observed[region], background.get(region)
            if is_number(seen) and is_number(expected) and expected > 0:
                sigmas.append((seen - expected) / math.sqrt(expected))
        # The smallest p-value, corrected for the number of regions.
        sigmas += [sigma_of(len(observed) * p_value) for p_value in _numbers(found, "smallest_p_value")]
    return [abs(sigma) for sigma in sigmas]


def overclaim(summary: str, found: Values, asked: Mapping[str, Any], *, only_discoveries: bool = False) -> str | None:
    """Why the summary's conclusion does not follow from the results. `asked` has the task's fields."""
    sigma = _own_sigma(found)
    is_search = "verdict" in asked or "signal_yield" in asked
    if is_search and sigma is None:
        return None
    for conclusion in conclusions_in(summary):
        if only_discoveries and not (is_search and conclusion.kind == "discovery"):
            continue
        if not is_search:
            # These events hold the Z, which is an excess, but no news.
            if conclusion.kind == "discovery" and not _is_of_the_z(conclusion.words, summary):
                return f"The summary says {conclusion.words!r}, but the task tests for no signal in data."
        elif sigma is not None and sigma < conclusion.least_sigma:
            is_of_other_statistic = conclusion.is_local and "global_significance" in asked
            is_own_verdict = conclusion.least_sigma == EVIDENCE_SIGMA and found.get("verdict") == "significant_excess"
            if not (is_of_other_statistic or is_own_verdict):
                return (
                    f"The summary says {conclusion.words!r}, which takes {conclusion.least_sigma:g} sigma, "
                    f"but its own results give {sigma:.2f}."
                )
    return None


def _is_of_the_z(words: str, summary: str) -> bool:
    return "new" not in words and "claim" not in words and bool(_OF_THE_Z.search(summary))


def _own_sigma(found: Values) -> float | None:
    for name in ("global_significance", "significance"):
        if is_number(found.get(name)):
            return float(found[name])
    if is_number(found.get("smallest_p_value")):
        return sigma_of(found["smallest_p_value"])
    signal, error = found.get("signal_yield"), found.get("signal_yield_error")
    return (
        float(found["signal_yield"] / found["signal_yield_error"])
        if is_number(signal) and is_number(error) and error
        else None
    )


def _numbers(found: Values, ending: str) -> Iterator[float]:
    for name, value in found.items():
        if name.endswith(ending):
            entries = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else [value]
            yield from filter(is_number, entries[:_MOST_ENTRIES])
