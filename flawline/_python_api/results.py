"""What the methods of `Project` return."""

from dataclasses import dataclass, field
from pathlib import Path

import polars as pl


@dataclass(frozen=True)
class Run:
    """The run's rows of `scores` and `results`, the baselines' too. A dry run has none, and `estimates` instead.

    It is complete where the command would exit with 0. `problems` say what was not scored, and which checks failed.
    """

    scores: pl.DataFrame
    results: pl.DataFrame
    estimates: pl.DataFrame
    is_complete: bool
    problems: list[str]
    report: Path


@dataclass(frozen=True)
class Check:
    """`remarks` has the rows of `flawline check --json`, and `calibration` one for each planted error.

    Unless it is complete, `problems` say what went unchecked. A dry run has only `estimates`, and is not complete.
    """

    remarks: pl.DataFrame
    calibration: pl.DataFrame
    estimates: pl.DataFrame
    is_complete: bool
    problems: list[str]
    page: Path | None


@dataclass(frozen=True)
class Audit:
    """The suites' rows of `audit_verdicts` and `audit_findings`, or for questions, of `audit_suspects`."""

    verdicts: pl.DataFrame
    findings: pl.DataFrame
    is_complete: bool
    report: Path
    suspects: pl.DataFrame = field(default_factory=pl.DataFrame)
