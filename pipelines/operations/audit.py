"""Probe each task of a suite for flaws, and give it a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from assets.audit.prober import Prober
from assets.audit.sources import read_source, split_of
from assets.audit.state import SuiteState
from flawline.audit.reading.suites import suite_name
from flawline.audit.verdicts import Ruling
from flawline.errors import RefusedInput, suggest
from flawline.registry import benchmarks
from pipelines.instance.launcher import Launcher
from pipelines.operations.report import publish
from resources.calls import Caller
from resources.models.catalog import find_model
from resources.progress import Log
from resources.project import Project
from schemas.names import check_name
from schemas.options.audit import AuditOptions


@dataclass(frozen=True)
class AuditedSuite:
    """`gaps` say what is left to try again, through a model or a sandbox that failed."""

    suite: str
    rulings: Sequence[Ruling]
    gaps: Sequence[str]


@dataclass(frozen=True)
class Audited:
    suites: Sequence[AuditedSuite]
    is_complete: bool


def audit(
    project: Project, source: str, splits: Sequence[str], name: str | None, options: AuditOptions, log: Log
) -> Audited:
    """`source` is a path, whose suite may be given a `name`, or a benchmark, of which `splits` may be chosen."""
    options.check()
    if options.model:
        find_model(project.config, options.model)
    if source in benchmarks():
        suites = _suites_of(project, source, splits, name)
    elif not source or not Path(source).exists():
        raise RefusedInput(f"{source}: there is no such file, folder or benchmark.{suggest(source, benchmarks())}")
    elif splits:
        raise RefusedInput("--split goes with a benchmark, and not with a path.")
    else:
        suites = [check_name("suite", name) if name is not None else _default_name(Path(source))]
        options = options.model_copy(update={"path": str(Path(source).resolve())})
    succeeded = []
    with Launcher(project, log) as launcher:
        for suite in suites:
            split = None if options.path else split_of(suite)
            if split and not launcher.freeze_if_needed([split]):
                return Audited([], is_complete=False)
            if _has_work(project, suite, options):
                succeeded.append(launcher.audit(suite, options))
            else:
                log(f"{suite}: no task has changed, so none is probed again.")
        succeeded.append(publish(launcher))
    states = [SuiteState(project, suite) for suite in suites]
    audited = [_audited(state, options.model) for state in states if state.is_current()]
    return Audited(audited, all(succeeded) and not any(each.gaps for each in audited))


def _audited(state: SuiteState, model: str | None) -> AuditedSuite:
    probings = [stored.probing for ruling in state.rulings for stored in state.store.probings(ruling.task)]
    gaps = [probing.gap for probing in probings if probing.gap and probing.model == model]
    return AuditedSuite(state.suite, state.rulings, gaps)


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
