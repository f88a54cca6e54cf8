"""From the two names on a command line to the collections that they mean."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flawline.errors import RefusedInput, name_some, suggest
from flawline.report.content import Evaluation, SplitReport
from flawline.report.standing import standing_round

KINDS = ("model", "variant", "round", "split")

Selection = Mapping[str, str]
"""Names by their kind."""


@dataclass(frozen=True)
class Match:
    split: SplitReport
    first: Evaluation
    second: Evaluation


def read_selection(text: str, splits: Sequence[SplitReport]) -> Selection:
    """`sonnet`, `sonnet,terse` or `round=2`. No name holds a comma, so none needs quoting."""
    known = {kind: {getattr(each, kind) for split in splits for each in split.evaluations} for kind in KINDS}
    selection: dict[str, str] = {}
    for term in map(str.strip, text.split(",")):
        kinds, name = [kind for kind in KINDS if term in known[kind]], term
        stated, _, rest = term.partition("=")
        if not kinds and stated in KINDS:
            kinds, name = [stated] if rest in known[stated] else [], rest
        if not kinds and f"import/{name}" in known["model"]:
            kinds, name = ["model"], f"import/{name}"
        if not kinds:
            choices = known.get(stated) or {*known["model"], *known["variant"], *known["round"]}
            raise RefusedInput(f"No model, variant or round named {name!r} has been scored.{suggest(name, choices)}")
        if len(kinds) > 1:
            raise RefusedInput(f"{name!r} is both a {kinds[0]} and a {kinds[1]}. Write it as {kinds[0]}={name}.")
        if kinds[0] in selection:
            raise RefusedInput(f"{text!r} names two {kinds[0]}s. Each side of a comparison has one.")
        selection[kinds[0]] = name
    return selection


def find_matches(splits: Sequence[SplitReport], first: Selection, second: Selection) -> list[Match]:
    """Everything that the two have in common: each dataset, and on it each model or variant that neither names."""
    if first == second:
        raise RefusedInput("The two sides are the same.")
    sides = [_by_dataset(splits, selection) for selection in (first, second)]
    shared = [dataset for dataset in sides[0] if dataset in sides[1]]
    if not shared:
        places = [
            name_some(
                dict.fromkeys(f"{name} {e.split} (hash {hash[:12]})" for (name, hash), es in side.items() for e in es)
            )
            for side in sides
        ]
        raise RefusedInput(
            f"The two were asked different datasets, which cannot be paired: {_describe(first)} was asked {places[0]}, "
            f"and {_describe(second)} was asked {places[1]}. Run both on one split."
        )
    free = [kind for kind in ("model", "variant") if kind not in first or kind not in second]
    by_name = {(split.benchmark.name, split.split): split for split in splits}
    matches = [
        Match(by_name[dataset[0], pair[0].split], *pair)
        for dataset in shared
        for pair in _pairs(sides[0][dataset], sides[1][dataset], free)
    ]
    if not matches:
        raise RefusedInput(
            f"{_describe(first)} and {_describe(second)} have no two runs that differ only in what was named. Name "
            "more of each side, with commas: sonnet,terse,2."
        )
    return matches


def _describe(selection: Selection) -> str:
    return ", ".join(f"{kind} {name}" for kind, name in selection.items())


def _by_dataset(splits: Sequence[SplitReport], selection: Selection) -> dict[tuple[str, str], list[Evaluation]]:
    found = defaultdict(list)
    for split in splits:
        for each in split.evaluations:
            is_named = all(getattr(each, kind) == name for kind, name in selection.items())
            if is_named and ("model" in selection or not each.is_baseline):
                found[split.benchmark.name, split.dataset_hash].append(each)
    if not found:
        raise RefusedInput(f"Nothing has been scored with {_describe(selection)}.")
    return found


def _pairs(firsts: list[Evaluation], seconds: list[Evaluation], free: list[str]) -> list[tuple[Evaluation, Evaluation]]:
    """Of several rounds, each side takes the one that would stand for it on the leaderboard."""
    groups: list[dict[tuple[str, ...], list[Evaluation]]] = [defaultdict(list), defaultdict(list)]
    for group, side in zip(groups, (firsts, seconds), strict=True):
        for each in side:
            group[tuple(getattr(each, kind) for kind in free)].append(each)
    pairs = []
    for place in (place for place in groups[0] if place in groups[1]):
        ones, others = groups[0][place], groups[1][place]
        # If a side names its round, the other side is the rest.
        ones, others = _besides(ones, others), _besides(others, ones)
        if ones and others:
            pairs.append((standing_round(ones), standing_round(others)))
    return pairs


def _besides(rounds: list[Evaluation], others: list[Evaluation]) -> list[Evaluation]:
    return [each for each in rounds if len(others) > 1 or each is not others[0]]
