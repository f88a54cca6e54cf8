"""The report's comparisons of one split, for any benchmark."""

from flawline.contrasts import Declared, Scored
from flawline.contrasts.declared import declared_blocks, run_contrasts
from flawline.contrasts.exploring import panel_blocks, repeat_blocks
from flawline.digests import digest
from flawline.report.content import Evaluation, Section, SplitReport
from flawline.report.standing import night_of
from resources.project import Project
from resources.storage.declarations import read_declarations, with_present_settings


def contrast_sections(project: Project, split: SplitReport) -> list[Section]:
    """Declared contrasts, Cochran's Q with all pairs of models, and repeats. An empty section is left out."""
    benchmark, scored = split.benchmark, [_scored(each) for each in split.evaluations]
    declarations = [
        Declared(each.name, each.contrast, each.declared_at, each.withdrawn_at)
        for each in with_present_settings(project)
        if each.contrast.benchmark == benchmark.name and each.contrast.split in (None, split.split)
    ]
    sides = {each.side for each in scored}
    # A contrast that names no split is no business of one on which nothing that it names was asked.
    if not any(each.contrast.split or {each.contrast.first, each.contrast.second} & sides for each in declarations):
        declarations = []
    # Nights are watched for drift, and are not repeats of one experiment.
    rounds = [each for each in scored if not night_of(each.side.round)]
    tests, (repeats, flips) = run_contrasts(benchmark, declarations, scored), repeat_blocks(benchmark, rounds)
    sections = [
        Section("Declared contrasts", declared_blocks(benchmark, tests), is_public=True),
        Section("Models against each other", panel_blocks(benchmark, rounds), is_public=True),
        Section("Repeats", repeats, is_public=True),
        Section("Trials that flipped between rounds", flips, is_folded=True),
    ]
    return [section for section in sections if section.blocks]


def contrasts_digest(project: Project) -> str:
    """Of what `contrast_sections` reads beside the warehouse. A report is out of date once it changes."""
    settings = {name: each.model_dump(mode="json") for name, each in project.config.contrasts.items()}
    return digest([settings, [each.model_dump(mode="json") for each in read_declarations(project)]])


def _scored(each: Evaluation) -> Scored:
    current = {name: score for name, score in each.scores.items() if name not in each.stale}
    return Scored(each, {name: score.trials for name, score in current.items() if score.successes is not None})
