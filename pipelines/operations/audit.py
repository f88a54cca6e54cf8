"""Probe each task of a suite for flaws, and give it a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from assets.audit.forecast import Forecast, forecast
from assets.audit.prober import Prober
from assets.audit.sources import read_source, split_of
from assets.audit.state import SuiteState
from assets.evaluation.item_sources import dataset_of
from assets.publishing.suspects import has_suspects
from flawline.audit._changes import Change
from flawline.audit.items.tasks import item_tasks
from flawline.audit.reading.suites import suite_name
from flawline.audit.records import Verdict
from flawline.audit.tasks import Task
from flawline.audit.verdicts import Ruling
from flawline.errors import RefusedInput, suggest
from flawline.registry import benchmarks
from pipelines.instance.launcher import Launcher
from pipelines.operations.report import publish
from pipelines.operations.suspects import AuditedKeys, audit_keys
from resources.calls import Caller
from resources.models.catalog import find_model
from resources.progress import Log
from resources.project import Project
from schemas.names import check_name
from schemas.options.audit import AuditOptions
from schemas.options.freeze import FreezeOptions

_FAILING: dict[str, tuple[Verdict, ...]] = {
    "flawed": ("flawed",),
    "awaiting_confirmation": ("awaiting_confirmation", "flawed"),
    "not_audited": ("not_audited", "needs_input"),
    "needs_input": ("needs_input",),
}


@dataclass(frozen=True)
class AuditedSuite:
    """`gaps` say what is left to try again, through a model or a sandbox that failed. `changes` are by edited task."""

    suite: str
    rulings: Sequence[Ruling]
    gaps: Sequence[str]
    changes: Mapping[str, Sequence[Change]]


@dataclass(frozen=True)
class Audited:
    suites: Sequence[AuditedSuite]
    is_complete: bool
    keys: AuditedKeys | None = None


def _named_suites(
    project: Project, source: str, splits: Sequence[str], name: str | None, options: AuditOptions
) -> tuple[list[str], AuditOptions]:
    """With the options checked, and given the path if there is one."""
    options.check()
    for model in options.all_models():
        find_model(project.config, model)
    if source in benchmarks():
        return _suites_of(project, source, splits, name), options
    if not source or not Path(source).exists():
        raise RefusedInput(f"{source}: there is no such file, folder or benchmark.{suggest(source, benchmarks())}")
    if splits:
        raise RefusedInput("--split goes with a benchmark, and not with a path.")
    suite = check_name("suite", name) if name is not None else _default_name(Path(source))
    return [suite], options.model_copy(update={"path": str(Path(source).resolve())})


def dry_run(
    project: Project, source: str, splits: Sequence[str], name: str | None, options: AuditOptions
) -> list[Forecast]:
    if has_suspects(source):
        raise RefusedInput(f"This audit is free. For what a --model would cost, use `flawline run {source} --dry-run`.")
    suites, options = _named_suites(project, source, splits, name, options)
    return [forecast(project, suite, _unfrozen_tasks(project, suite, options), options) for suite in suites]


def _unfrozen_tasks(project: Project, suite: str, options: AuditOptions) -> list[Task]:
    split = None if options.path else split_of(suite)
    if split and not project.splits.find(split.benchmark, split.split):
        caller, benchmark = Caller(project, is_offline=True), benchmarks()[split.benchmark]
        dataset = dataset_of(caller, benchmark, split.split, FreezeOptions(), is_frozen=False)
        return item_tasks(split.benchmark, dataset.items if dataset else [])
    return read_source(project, suite, options.path)[1]


def failing_verdicts(source: str, names: Sequence[str]) -> set[Verdict]:
    """Each name covers its worse form too, so that a job does not turn green when a flaw is confirmed."""
    if names and has_suspects(source):
        raise RefusedInput(f"--fail-on does not go with {source}: a suspect key is a flag, and has no verdict.")
    for name in names:
        if name not in _FAILING:
            raise RefusedInput(f"--fail-on takes one of {', '.join(_FAILING)}.{suggest(name, _FAILING)}")
    return {verdict for name in names for verdict in _FAILING[name]}


def audit(
    project: Project, source: str, splits: Sequence[str], name: str | None, options: AuditOptions, log: Log
) -> Audited:
    """`source` is a path, whose suite may be given a `name`, or a benchmark, of which `splits` may be chosen."""
    if has_suspects(source):
        options.check()
        keys = audit_keys(project, source, splits, name, options.all_models(), options, log)
        return Audited([], keys.is_complete, keys)
    suites, options = _named_suites(project, source, splits, name, options)
    succeeded = []
    with Launcher(project, log) as launcher:
        for suite in suites:
            split = None if options.path else split_of(suite)
            if split and not launcher.freeze_if_needed([split]):
                return Audited([], is_complete=False)
            if _has_work(project, suite, options):
                succeeded.append(launcher.audit(suite, options))
            else:
                log(f"{suite}: no task has changed, so none is audited again.")
        succeeded.append(publish(launcher))
    states = [SuiteState(project, suite) for suite in suites]
    audited = [_audited(state, options.all_models() or [None]) for state in states if state.is_current()]
    return Audited(audited, all(succeeded) and not any(each.gaps for each in audited))


def _audited(state: SuiteState, models: Sequence[str | None]) -> AuditedSuite:
    gaps = []
    for ruling in state.rulings:
        latest = {stored.probing.model: stored.probing for stored in state.store.probings(ruling.task)}
        gaps += [probing.gap for model, probing in latest.items() if probing.gap and model in models][:1]
    return AuditedSuite(state.suite, state.rulings, gaps, state.changes)


def _default_name(path: Path) -> str:
    try:
        return check_name("suite", suite_name(path))
    except RefusedInput as error:
        raise RefusedInput(f"{error} Choose another with --suite.") from error


def _suites_of(project: Project, benchmark: str, splits: Sequence[str], name: str | None) -> list[str]:
    if name is not None:
        raise RefusedInput(f"--suite goes with a path. To audit a folder named {benchmark}, write ./{benchmark}.")
    for split in splits:
        if split not in benchmarks()[benchmark].builtin_splits:
            project.splits.manifest(benchmark, check_name("split", split))
    chosen = splits or [each.split for each in project.splits.all(benchmark)] or ["smoke"]
    return [f"{benchmark}/{split}" for split in dict.fromkeys(chosen)]


def _has_work(project: Project, suite: str, options: AuditOptions) -> bool:
    (manifest, tasks), state = read_source(project, suite, options.path), SuiteState(project, suite)
    is_frozen = state.store.find() == manifest and state.is_current()
    return not is_frozen or any(map(Prober(Caller(project, is_offline=True), suite, options).is_due, tasks))
