"""A run's trials, packed small enough to keep in its tally, so that nights are compared without their replies."""

import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass
from functools import lru_cache

from flawline.benchmark import Benchmark
from flawline.digests import digest
from flawline.records import Json
from flawline.report.content import Evaluation

GOOD, BAD, ABSENT = "+", "-", " "


@dataclass(frozen=True)
class Names:
    """`ids` and `groups` are those of the items, in the order of the run's list. A trial is mostly one or the other."""

    ids: list[str]
    groups: list[str]
    trials: list[str]


def conditions_of(run: Evaluation) -> dict[str, str]:
    """Those that the pipeline found, or else what the record itself shows."""
    if run.conditions is not None:
        return dict(run.conditions)
    return {"asking": digest(run.settings), "judging": digest(run.judge)}


def pack_trials(benchmark: Benchmark, run: Evaluation) -> Json:
    """Each rate has a mark for each name. `GOOD` is the better result, whichever way the metric runs."""
    rates = [m for m in benchmark.metrics if m.is_rate and m.name in run.scores]
    trials = {m: dict(run.scores[m.name].trials.items()) for m in rates if run.scores[m.name].value is not None}
    ids, groups = [case.item.id for case in run.cases], [case.item.group for case in run.cases]
    names = list(dict.fromkeys([*ids, *groups, *(name for results in trials.values() for name in results)]))
    marks = {}
    for metric, results in trials.items():
        mark_of = {metric.is_higher_better: GOOD, not metric.is_higher_better: BAD, None: ABSENT}
        marks[metric.name] = _packed("".join(mark_of[results.get(name)] for name in names))
    return {
        "conditions": conditions_of(run),
        "names": _packed(json.dumps([ids, groups, names])),
        "marks": marks,
        "items": _packed("".join(GOOD if benchmark.is_correct(case.outcome) else BAD for case in run.cases)),
    }


@lru_cache(maxsize=16)
def names_in(packed: str) -> Names:
    """Cached, because nearly every night has the same."""
    return Names(*json.loads(unpacked(packed)))


def _packed(text: str) -> str:
    return b64encode(zlib.compress(text.encode())).decode()


def unpacked(packed: str) -> str:
    return zlib.decompress(b64decode(packed)).decode()
