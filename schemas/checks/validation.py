"""Runs a table's suite and a benchmark's rules through Great Expectations, and puts the results in plain words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import great_expectations as gx
import pandas as pd
import polars as pl
from great_expectations.data_context.types.base import ProgressBarsConfig

from flawline.checks import Finding, Rule
from flawline.errors import name_some
from flawline.records import NOT_SCORED
from schemas.checks.catalogue import CONTENT_CHECKS, Check
from schemas.checks.suites import Expected, suite_for

Measured = tuple[Rule[Any], Mapping[str, float]]

_NOTHING = Finding("passed", "There is nothing for it to apply to.")
_ROW_NAMES = ("item_id", "metric", "task_id")
_UNCHECKED_TEXTS = ("text", "prompt", "prompt_parts", "reasoning", "answer_key", "charges")
_DIGITS = 9
"""Floats are compared to this many places."""
_MOST_EXAMPLES = 5


def check_table(table: str, frame: pl.DataFrame, expected: Expected) -> dict[str, Finding]:
    """By the names of the table's checks. `frame` has the further columns that its suite asks for."""
    checks = CONTENT_CHECKS.get(table, ())
    if not checks or (frame.is_empty() and not expected.item_ids):
        return {check.name: _NOTHING for check in checks}
    names = next(frame[column].to_list() for column in _ROW_NAMES if column in frame.columns)
    checked = frame.drop(_UNCHECKED_TEXTS, strict=False).with_columns(pl.col(pl.Float64).round(_DIGITS))
    if "detail" in checked.columns:
        # It may be most of a table, and only an unscored grade's is checked.
        is_checked = pl.col("outcome") == NOT_SCORED if table == "grades" else pl.lit(False)
        checked = checked.with_columns(detail=pl.when(is_checked).then(pl.col("detail")))
    if "item_id" in checked.columns:
        is_asked = pl.col("item_id").is_in(pl.Series(expected.item_ids, dtype=pl.String).implode())
        checked = checked.with_columns(asked_id=pl.when(is_asked).then(pl.col("item_id")))
    batch = _batch(checked.to_pandas())
    results = _results(batch, suite_for(table, expected))
    return {check.name: _finding(check, results[check.name], names) for check in checks}


def check_rules(measured: Sequence[Measured]) -> dict[str, Finding]:
    """A rule gives a number for each thing that it measures, which is expected to lie within its bounds."""
    findings = {rule.name: _NOTHING for rule, _ in measured}
    applying = [(rule, measures) for rule, measures in measured if measures]
    if not applying:
        return findings
    # Columns differ in length, and the nulls that pad them are outside every expectation.
    columns = {rule.name: pd.Series(list(measures.values()), dtype=float) for rule, measures in applying}
    batch = _batch(pd.DataFrame(columns))
    expectations = [
        gx.expectations.ExpectColumnValuesToBeBetween(
            column=rule.name, min_value=rule.least, max_value=rule.most, mostly=rule.mostly, meta={"check": rule.name}
        )
        for rule, _ in applying
    ]
    results = _results(batch, gx.ExpectationSuite("rules", expectations=expectations))
    for rule, measures in applying:
        findings[rule.name] = _finding(Check.of(rule), results[rule.name], list(measures))
    return findings


def _results(batch: Any, suite: Any) -> dict[str, list[Any]]:
    by_check = defaultdict(list)
    # Naming the rows is a quarter of the work, and only a failure needs it.
    validated = batch.validate(suite, result_format="BASIC")
    if not validated.success:
        validated = batch.validate(suite, result_format="SUMMARY")
    for result in validated.results:
        by_check[result.expectation_config.meta["check"]].append(result)
    return by_check


def _finding(check: Check, results: Sequence[Any], names: Sequence[str]) -> Finding:
    """Of the first expectation that failed, or else of the one that covered most rows."""
    failed = [result for result in results if not result.success]
    shown = failed[0] if failed else max(results, key=lambda result: result.result.get("element_count", 0))
    found = shown.result
    if "observed_value" in found:
        rows = f"The table has {found['observed_value']} rows for {shown.expectation_config.kwargs['value']} items."
        return Finding("failed" if failed else "passed", rows)
    if "unexpected_count" not in found:
        return Finding("failed", f"The check could not be run: {shown.exception_info}")
    count, among = found["unexpected_count"], min(found["element_count"], len(names))
    if not failed:
        return Finding("passed", f"{count} of {among} {check.problem}.") if among else _NOTHING
    examples = [names[index] for index in found["partial_unexpected_index_list"][:_MOST_EXAMPLES]]
    ending = ", …" if count > len(examples) else "."
    return Finding("failed", f"{count} of {among} {check.problem}: {name_some(examples)}{ending}")


def _batch(frame: pd.DataFrame) -> Any:
    return _batch_definition().get_batch({"dataframe": frame})


@cache
def _batch_definition() -> Any:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    tables = context.data_sources.add_pandas("flawline").add_dataframe_asset("table")
    return tables.add_batch_definition_whole_dataframe("all")
