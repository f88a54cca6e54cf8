"""Compares two models, variants or rounds of a project."""

from collections.abc import Sequence
from dataclasses import asdict

from assets.publishing.evaluations import current_splits
from flawline.comparison._clusters import Clustered
from flawline.comparison.choosing import Match, Selection, find_matches, read_selection
from flawline.comparison.comparing import Comparison, Difference, compare
from flawline.contrasts.timing import NOT_INTERLEAVED, were_interleaved
from flawline.errors import RefusedInput
from flawline.records import Json
from resources.project import Project
from schemas.names import CollectionKey


def compare_named(
    project: Project, names: tuple[str, str], benchmark: str | None, shared: Selection, metrics: Sequence[str]
) -> list[Comparison]:
    """`shared` narrows both sides, but for what a side names itself."""
    splits = current_splits(project, [benchmark] if benchmark else [])
    if not any(split.evaluations for split in splits):
        raise RefusedInput(f"{project.data} holds no scores to compare. Start with `flawline run`.")
    common = {kind: read_selection(f"{kind}={name}", splits)[kind] for kind, name in shared.items()}
    first, second = ({**common, **read_selection(name, splits)} for name in names)
    matches = find_matches(splits, first, second)
    for match in matches:
        _check_judges(project, match)
    return compare(matches, metrics)


def _check_judges(project: Project, match: Match) -> None:
    """Judges are told apart by their models' settings and their prompts. Baselines are never judged."""
    sides = (match.first, match.second)
    if any(each.is_baseline for each in sides):
        return
    judges, names = [], []
    for each in sides:
        key = CollectionKey(match.split.benchmark.name, each.split, each.model, each.variant, each.round)
        header = project.manifests.header(key, "judging")
        settings = header.settings if header else {"panel": {}}
        panel = {role: [settings["models"][name] for name in named] for role, named in settings["panel"].items()}
        judges.append([panel, panel and settings["templates"]])
        names.append(" + ".join(settings.get("models", ())) or "nobody")
    if judges[0] != judges[1]:
        other = " under other settings or prompts" if names[0] == names[1] else ""
        raise RefusedInput(
            f"{match.split.benchmark.name} {match.split.split}: the two had different judges. {sides[0].title} was "
            f"judged by {names[0]}, and {sides[1].title} by {names[1]}{other}. Repeat both runs: their replies are "
            "kept, and only the judging is done again."
        )


def cautions_of(match: Match) -> list[str]:
    sides = {"A": match.first, "B": match.second}
    cautions = [f"{name} was asked only part of the split." for name, each in sides.items() if each.is_partial]
    cautions += [f"{name} is among its own judges." for name, each in sides.items() if each.is_self_judged]
    is_of_variants = match.first.model == match.second.model and match.first.variant != match.second.variant
    if is_of_variants and not were_interleaved(match.first, match.second):
        cautions.append(f"The two were {NOT_INTERLEAVED}.")
    return cautions


def comparison_rows(comparisons: Sequence[Comparison]) -> list[Json]:
    """One for each split and metric."""
    return [_as_json(comparison, each) for comparison in comparisons for each in comparison.differences]


def _as_json(comparison: Comparison, each: Difference) -> Json:
    match = comparison.match
    return {
        "benchmark": match.split.benchmark.name,
        "split": match.split.split,
        "dataset_hash": match.split.dataset_hash,
        "metric": each.metric.name,
        **{
            name: {"model": side.model, "variant": side.variant, "round": side.round, "value": rate}
            for name, side, rate in zip("ab", (match.first, match.second), each.rates, strict=True)
        },
        "n": each.paired.n,
        "both": each.paired.both,
        "only_a": each.paired.only_first,
        "only_b": each.paired.only_second,
        "neither": each.paired.neither,
        "clusters": len(each.paired.clusters) if isinstance(each.paired, Clustered) else None,
        "p": each.paired.p,
        **{
            name: getattr(each, name)
            for name in ("p_adjusted", "difference", "low", "high", "unpaired", "verdict", "items_to_settle")
        },
        "cautions": cautions_of(match),
        "changed_items": [asdict(change) for change in comparison.changes],
        "changed_labels": comparison.labels,
    }
