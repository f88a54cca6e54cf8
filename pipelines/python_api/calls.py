"""Each method of `flawline.Project`: one call of an operation, and its result as frames."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import ConfigDict, validate_call

from flawline._python_api.results import Audit, Check, Run
from flawline.errors import RefusedInput
from flawline.records import Json
from pipelines.operations.audit import audit
from pipelines.operations.check import check, estimate_check
from pipelines.operations.compare import compare_named, comparison_rows
from pipelines.operations.freeze import freeze
from pipelines.operations.import_replies import import_replies
from pipelines.operations.report import report
from pipelines.operations.run import Evaluated, run
from pipelines.operations.sql import querying
from resources.progress import Log
from resources.project import Project
from schemas.options.audit import AuditOptions
from schemas.options.check import CheckOptions
from schemas.options.freeze import FreezeOptions
from schemas.options.run import RunOptions
from schemas.tables import RESULTS, SCORES

_REMARKS = pl.Schema(
    {"file": pl.String(), "line": pl.Int64(), "quote": pl.String(), "reason": pl.String(), "models": pl.List(pl.String)}
)
_TRIALS = pl.Schema({"where": pl.String(), "change": pl.String(), "by_rules": pl.Boolean(), "by_models": pl.Boolean()})


def _run(project: Project, log: Log, benchmarks: list[str], models: list[str], split: str, options: RunOptions) -> Run:
    return _as_run(project, run(project, benchmarks, models, split, options, log), log)


def _freeze(project: Project, log: Log, benchmark: str, split: str, options: FreezeOptions) -> pl.DataFrame:
    lines: list[str] = []

    def note(line: str) -> None:
        lines.append(line)
        log(line)

    frozen = freeze(project, benchmark, split, options, note)
    if not frozen.is_complete:
        raise RefusedInput(f"The split {split!r} is not frozen. {lines[-1]}")
    return _rows(project, "items", [{"benchmark": each.benchmark, "split": each.split} for each in frozen.splits])


def _import_replies(
    project: Project, log: Log, benchmark: str, path: Path, split: str, model: str | None, offline: bool, options: Json
) -> Run:
    return _as_run(project, import_replies(project, benchmark, path, split, model, offline, log, **options), log)


def _compare(
    project: Project,
    log: Log,
    names: tuple[str, str],
    benchmark: str | None,
    shared: dict[str, str],
    metrics: list[str],
) -> pl.DataFrame:
    rows = comparison_rows(compare_named(project, names, benchmark, shared, metrics))
    return pl.DataFrame(rows, infer_schema_length=None, strict=False)


def _audit(
    project: Project, log: Log, source: str, splits: list[str], suite: str | None, options: AuditOptions
) -> Audit:
    audited = audit(project, source, splits, suite, options, log)
    suites = [{"suite": each.suite} for each in audited.suites]
    verdicts, findings = _rows(project, "audit_verdicts", suites), _rows(project, "audit_findings", suites)
    keyed = [{"suite": each.suite} for each, _ in audited.keys.audits] if audited.keys else []
    return Audit(verdicts, findings, audited.is_complete, project.report, _rows(project, "audit_suspects", keyed))


def _check(project: Project, log: Log, options: CheckOptions, dry_run: bool) -> Check:
    if dry_run:
        estimates = [
            {"model": model, "calls": each.calls, "input_tokens": each.input_tokens, "cost": asdict(each.cost)}
            for model, each in estimate_check(project, options, log).items()
        ]
        remarks, trials = pl.DataFrame(schema=_REMARKS), pl.DataFrame(schema=_TRIALS)
        return Check(remarks, trials, pl.DataFrame(estimates), is_complete=False, problems=[], page=None)
    checked = check(project, options, log)
    for line in (*checked.gaps, *(checked.calibration.sentences() if checked.calibration else ())):
        log(line)
    planted = [asdict(trial) for trial in checked.calibration.trials] if checked.calibration else []
    remarks, trials = pl.DataFrame(checked.rows, schema=_REMARKS), pl.DataFrame(planted, schema=_TRIALS)
    return Check(remarks, trials, pl.DataFrame(), not checked.gaps, checked.gaps, checked.page)


def _report(project: Project, log: Log, is_public: bool) -> Path:
    return report(project, is_public, log).path


def _sql(project: Project, log: Log, query: str) -> pl.DataFrame:
    with querying(project, query) as result:
        return pl.DataFrame() if result is None else result.pl()


def _as_run(project: Project, evaluated: Evaluated, log: Log) -> Run:
    keys = [summary.key._asdict() for summary in evaluated.summaries]
    problems = [problem for summary in evaluated.summaries for problem in summary.problems]
    for problem in problems:
        log(problem)
    estimates = pl.DataFrame([each._asdict() | asdict(estimate) for each, estimate in evaluated.estimates.items()])
    if keys:
        scores, results = _rows(project, "scores", keys), _rows(project, "results", keys)
    else:  # Nothing may change, not even the warehouse.
        scores, results = pl.DataFrame(schema=list(SCORES.columns)), pl.DataFrame(schema=list(RESULTS.columns))
    return Run(scores, results, estimates, evaluated.is_complete, problems, project.report)


def _rows(project: Project, table: str, keys: Sequence[Json]) -> pl.DataFrame:
    """Those that match any of the keys."""
    conditions = [" AND ".join(f"{column} = ?" for column in key) for key in keys]
    values = [value for key in keys for value in key.values()]
    with querying(project, f"FROM {table} WHERE {' OR '.join(conditions) or 'false'}", values) as result:
        return pl.DataFrame() if result is None else result.pl()


_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))
CALLS: dict[str, Callable[..., Any]] = {
    call.__name__.removeprefix("_"): _checked(call)
    for call in (_run, _freeze, _import_replies, _compare, _audit, _check, _report, _sql)
}
