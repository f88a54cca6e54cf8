"""`flawline audit`."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from assets.audit.freezing import read_source, split_of
from assets.audit.probing import Prober
from assets.audit.reporting import state_of
from assets.audit.state import SuiteState
from assets.freshness import PartitionState
from flawline.audit.items._no_work import no_work_table
from flawline.audit.reading.suites import suite_name
from flawline.audit.verdicts import suite_wide
from flawline.audit.write_up import VERDICT_TITLES, standing
from flawline.errors import RefusedInput, suggest
from flawline.registry import benchmarks
from pipelines.commands.publish import publish
from pipelines.launcher import Launcher
from pipelines.terminal import plain, print_table, say
from resources.models.catalog import find_model
from resources.project import Project
from schemas.audit_options import AuditOptions
from schemas.freeze_options import FreezeOptions
from schemas.names import check_name


def audit_suites(source: str, splits: Sequence[str], name: str | None, options: AuditOptions) -> int:
    project = Project.from_environment()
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
    with Launcher(project) as launcher:
        for suite in suites:
            split = None if options.path else split_of(suite)
            if (
                split
                and not PartitionState(project, split).is_current()
                and not launcher.freeze(split, FreezeOptions())
            ):
                return 1
            if _has_work(project, suite, options):
                succeeded.append(launcher.audit(suite, options))
            else:
                say(f"{suite}: no task has changed, so none is probed again.")
        if not all(succeeded):
            return 1
        succeeded.append(publish(project, launcher))
    succeeded += [_summarise(SuiteState(project, suite), options.model) for suite in suites]
    print(f"Report: {project.report}")
    return 0 if all(succeeded) else 1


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
    return not is_frozen or any(map(Prober(project, suite, options).is_due, tasks))


def _summarise(state: SuiteState, model: str | None) -> bool:
    """False if something is left to try again."""
    rulings = state.rulings
    print(plain(f"{state.suite}, {len(rulings)} tasks. {state_of(rulings)}"))
    rows = [
        (
            each.task.id,
            VERDICT_TITLES[each.verdict],
            ", ".join(sorted({f.claim.kind for f in each.material})),
            each.reason[:250],
        )
        for each in rulings
        if each.verdict != "clean"
    ]
    if rows:
        print_table(("Task", "Verdict", "Proved", "Why"), rows)
    for finding, shown_by in suite_wide(rulings):
        print(plain(f"{standing(finding)}, on {len(shown_by)} of {len(rulings)} tasks: {finding.claim.summary}"))
    if table := no_work_table(rulings):
        print_table(table.columns, table.rows, table.caption)
    if flags := sum(not finding.is_material for each in rulings for finding in each.own_findings):
        print(f"Flags, which decide no verdict: {flags}. They are in the report, and in the table audit_findings.")
    if pending := next((each for each in rulings if each.verdict == "awaiting_confirmation"), None):
        print(plain(f"To read and decide: flawline confirm {shlex.join([state.suite, pending.task.id])} --by NAME"))
    gaps = [
        each.probing.gap
        for ruling in rulings
        for each in state.store.probings(ruling.task)
        if each.probing.gap and each.probing.model == model
    ]
    if gaps:
        say(f"Tasks not fully probed: {len(gaps)}. Repeat the command to try them again. {gaps[0]}")
    return not gaps
