"""OpenSees on Tier 3 items. Its models only predict; here the predictions are held against each report."""

from collections.abc import Mapping
from typing import Any

from flawline.mechanics._hard.families import TIER_3
from flawline.mechanics._hard.family import Gauge, Reading
from flawline.records import Json
from flawline.twins.problems import Key

_COMPLETIONS = ("first", "second")
_MISFIT = 2
"""In accuracies. A true reading is within one and a false one beyond three, so OpenSees's steps may err by one."""


def structures(key: Key) -> list[dict[str, Any]]:
    """The data to analyse: the statement's, or both completions of a statement that lacks a datum."""
    names = [datum.name for datum in TIER_3[str(key.family)].data]
    data = {name: key.params[name] for name in names if name in key.params}
    if key.flaw is None or len(data) == len(names):
        return [data]
    omitted = str(key.flaw.changed)
    return [data | {omitted: key.flaw.certificate[f"{which}_{omitted}"]} for which in _COMPLETIONS]


def dispute_of_flaw(key: Key, responses: list[Json]) -> str | None:
    """Why OpenSees does not bear out what the key says of the readings or of a missing datum, if it does not."""
    readings = TIER_3[str(key.family)].readings
    keyed = {each.name for each in readings if key.flaw and each.name == key.flaw.changed}
    for response in responses:
        misfits = {each.name for each in readings if _misfits(each, key.params[each.name], response[each.name])}
        if misfits != keyed:
            return f"the readings that it contradicts are {sorted(misfits)}, not {sorted(keyed)}"
    if key.flaw and not keyed:
        return _dispute_of_completions(key, key.flaw.certificate, responses)
    return None


def _misfits(reading: Reading, stated: float | str, predicted: float) -> bool:
    if isinstance(reading, Gauge):
        return abs(float(stated) - predicted) > _MISFIT * reading.accuracy
    return not reading.fits(stated, predicted)


def _dispute_of_completions(key: Key, certificate: Mapping[str, float], responses: list[Json]) -> str | None:
    (name,) = [name for name in key.tolerances if f"first_{name}" in certificate]
    certified = [certificate[f"{which}_{name}"] for which in _COMPLETIONS]
    # The second answer may lie near zero, so both are held to the tolerance of the larger.
    allowed = key.tolerance(name).around(max(certified, key=abs))
    found = [response[name] for response in responses]
    if any(abs(value - expected) > allowed for value, expected in zip(found, certified, strict=True)):
        return f"the two completions make {name} {found}, not {certified}"
    return None
