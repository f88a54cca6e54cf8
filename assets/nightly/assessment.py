"""Compares one night with the reference round. It reads those two rounds alone, however long the history."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from assets.evaluation.collection import Collection
from assets.evaluation.state import PartitionState
from assets.nightly.plan import night_collections, nightly_settings
from flawline.benchmark import Metric
from flawline.drift import Drift, Trials, find_drift
from flawline.errors import RefusedInput, name_some
from flawline.records import NOT_SCORED, Score
from flawline.report._falls import Watch
from flawline.report.content import Linked, Paragraph, Section, SplitReport, Table
from flawline.report.wording import counted
from resources.models.meaning import meaning_of
from resources.project import Project
from resources.storage.manifests import set_alike
from schemas.names import CollectionKey
from schemas.settings.nightly import ROUND_PREFIX


@dataclass(frozen=True)
class Watched:
    """One metric of one collection. `versions` are those that the provider reported then and now."""

    key: CollectionKey
    reference: str
    metric: Metric
    versions: tuple[str, str]
    drift: Drift

    def __str__(self) -> str:
        drift = self.drift
        direction = "rose" if drift.change > 0 else "fell"
        verdict = f"{direction} by" if drift.is_significant else "shows no significant change, moving by"
        flips = [
            f" {name}: {name_some(ids, 20)}." for name, ids in (("Lost", drift.lost), ("Gained", drift.gained)) if ids
        ]
        version = f" The provider's version went from {' to '.join(self.versions)}." * (len(set(self.versions)) > 1)
        return (
            f"{self.key}: {self.metric.title} {verdict} {100 * abs(drift.change):.1f} points from round "
            f"{self.reference} (n = {drift.paired}, adjusted p = {drift.p_adjusted:.2g}). Smallest drop that would "
            f"have shown: {self.detectable}.{''.join(flips)}{version}"
        )

    @property
    def detectable(self) -> str:
        return (
            "none, with so few items" if self.drift.detectable is None else f"{100 * self.drift.detectable:.1f} points"
        )


@dataclass
class Night:
    """`gaps` say what was missed or is partial, and `uncompared` what could not be tested, and why."""

    round: str
    watched: list[Watched] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    uncompared: list[str] = field(default_factory=list)

    @property
    def drifted(self) -> list[str]:
        return [str(each) for each in self.watched if each.drift.is_significant]

    @property
    def alerts(self) -> list[str]:
        return [*self.gaps, *self.drifted]


def latest_night(project: Project) -> str | None:
    return max(
        (key.round for key in project.manifests.collections() if key.round.startswith(ROUND_PREFIX)), default=None
    )


def assess_night(project: Project, round: str) -> Night:
    night = Night(round)
    pairs: list[tuple[Collection, Collection, Metric, Trials, Trials]] = []
    for key in night_collections(project, round):
        state = PartitionState(project, key.partition)
        if project.manifests.header(key) is None:
            night.gaps.append(f"{key} was missed.")
        elif problem := state.first_problem(key):
            night.gaps.append(f"{key} is unfinished: {problem}.")
        else:
            tonight = Collection(state, key)
            night.gaps += _unscored(tonight)
            if isinstance(reference := _reference(tonight), str):
                night.uncompared.append(f"{key}: {reference}.")
            else:
                pairs += _pairs(reference, tonight, night)
    drifts = find_drift([(before, after) for *_, before, after in pairs])
    for (reference, tonight, metric, _, _), drift in zip(pairs, drifts, strict=True):
        versions = _versions(reference), _versions(tonight)
        night.watched.append(Watched(tonight.key, reference.key.round, metric, versions, drift))
    return night


def _unscored(tonight: Collection) -> list[str]:
    missing = {row["item_id"] for row in tonight.rows("results") if row["outcome"] == NOT_SCORED}
    cause = next((row["error"] for row in tonight.rows("replies") if row["item_id"] in missing and row["error"]), "")
    summary = f"{tonight.key} is partial: {len(missing)} of {len(tonight.rows('results'))} items are not scored."
    return [f"{summary} {cause}".strip()] if missing else []


def _reference(tonight: Collection) -> Collection | str:
    """The collection to compare with, or why there is none."""
    key, state = tonight.key, tonight.state
    nights = [each.round for each in state.keys if each.variant == key.variant and each.round.startswith(ROUND_PREFIX)]
    pinned = key._replace(round=nightly_settings(state.project).reference or min(nights, default=key.round))
    header = state.project.manifests.header(pinned)
    if pinned == key:
        return "this is the reference round"
    if header is None:
        return f"the reference round {pinned.round} has not been collected"
    if not set_alike(header, tonight.header):
        return f"the prompt or the model's settings differ from those of round {pinned.round}; set another reference"
    if problem := state.first_problem(pinned):
        return f"in the reference round {pinned.round}, {problem}"
    return Collection(state, pinned)


def _pairs(
    reference: Collection, tonight: Collection, night: Night
) -> list[tuple[Collection, Collection, Metric, Trials, Trials]]:
    before, after = _scores(reference), _scores(tonight)
    rates = [metric for metric in tonight.benchmark.metrics if metric.is_rate and metric.name in after]
    judges = [each.judging and meaning_of(each.judging.header.settings) for each in (reference, tonight)]
    pairs = []
    for metric in [each for each in rates if each.name in nightly_settings(tonight.project).metrics] or rates[:1]:
        if metric.is_judged and judges[0] != judges[1]:
            night.uncompared.append(f"{tonight.key}: {metric.title} had other judges in round {reference.key.round}.")
        elif metric.name not in before or None in (before[metric.name].value, after[metric.name].value):
            night.uncompared.append(f"{tonight.key}: {metric.title} has no value in one of the two rounds.")
        else:
            pairs.append((reference, tonight, metric, before[metric.name].trials, after[metric.name].trials))
    return pairs


def _scores(collection: Collection) -> dict[str, Score]:
    return {score.metric: score for score in collection.benchmark.score(collection.cases("labels"), collection.panel)}


def _versions(collection: Collection) -> str:
    return ", ".join(sorted({row["model_version"] for row in collection.rows("replies")} - {None})) or "unknown"


def nightly_watch(project: Project, split: str) -> Watch:
    """What the check of this split tests, so that the report's drops agree with it."""
    settings = project.config.nightly
    if settings is None or settings.split != split:
        return Watch()
    try:
        keys = night_collections(project, ROUND_PREFIX)
    except RefusedInput:
        return Watch(settings.reference, settings.metrics)
    return Watch(settings.reference, settings.metrics, {(key.benchmark, key.model, key.variant) for key in keys})


def drift_sections(project: Project, split: SplitReport, is_public: bool = False) -> list[Section]:
    """The latest night, for the report. Its notes may quote a provider's error, and so are never public."""
    rounds = [each.round for each in split.evaluations if each.round.startswith(ROUND_PREFIX)]
    if not rounds or project.config.nightly is None or project.config.nightly.split != split.split:
        return []
    try:
        night = assess_night(project, max(rounds))
    except RefusedInput as error:
        return [Section("Drift", [Paragraph(f"Not checked. {error}")])]
    own = [each for each in night.watched if each.key.benchmark == split.benchmark.name]
    notes = [note for note in (*night.gaps, *night.uncompared) if note.startswith(f"{split.benchmark.name} ")]
    sections = []
    if own:
        table = _table(split, own, len(night.watched), is_public)
        sections.append(Section(f"Drift in {night.round}", [table], is_public=True))
    if notes:
        sections.append(Section(f"Notes on {night.round}", [Paragraph(note) for note in notes]))
    return sections


def _table(split: SplitReport, watched: Sequence[Watched], tests: int, is_public: bool) -> Table:
    runs = {(each.model, each.variant, each.round): each for each in split.evaluations}
    columns = ["Model", "Metric", "Against", "Verdict", "Change, points", "Paired", "Lost", "Gained", "Adjusted p"]
    columns += ["Smallest drop that would show, points", *([] if is_public else ["Provider's version"])]
    rows = []
    for each in watched:
        drift, run = each.drift, runs.get((each.key.model, each.key.variant, each.key.round))
        flips = [Linked(len(names), run, names) if run else str(len(names)) for names in (drift.lost, drift.gained)]
        rows.append(
            [
                f"{each.key.model} ({each.key.variant})",
                each.metric.title,
                each.reference.removeprefix(ROUND_PREFIX),
                "DRIFTED" if drift.is_significant else "no change shown",
                f"{100 * drift.change:+.1f}",
                str(drift.paired),
                *flips,
                f"{drift.p_adjusted:.2g}",
                "none" if drift.detectable is None else f"{100 * drift.detectable:.1f}",
                *([] if is_public else [" → ".join(dict.fromkeys(each.versions))]),
            ]
        )
    caption = f"Exact McNemar tests on what both rounds scored, with Holm's correction for {counted(tests, 'test')}."
    return Table(caption, columns, rows)
