"""Runs rules as a Great Expectations suite: each is an expectation on a column of measures."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from flawline.checks import Finding, Rule
from flawline.errors import name_some

Measured = tuple[Rule[Any], Mapping[str, float]]


def check_content(measured: Sequence[Measured]) -> dict[str, Finding]:
    findings = {rule.name: Finding("passed", "There is nothing for it to apply to.") for rule, _ in measured}
    applying = {rule.name: (rule, measures) for rule, measures in measured if measures}
    if not applying:
        return findings
    gx, batch_definition = _great_expectations()
    import pandas as pd

    # Columns differ in length, and the nulls that pad them are outside every expectation.
    frame = pd.DataFrame({name: pd.Series(list(m.values()), dtype=float) for name, (_, m) in applying.items()})
    expectations = [
        gx.expectations.ExpectColumnValuesToBeBetween(
            column=name, min_value=rule.least, max_value=rule.most, mostly=rule.mostly
        )
        for name, (rule, _) in applying.items()
    ]
    batch = batch_definition.get_batch({"dataframe": frame})
    for result in batch.validate(gx.ExpectationSuite("content", expectations=expectations)).results:
        rule, measures = applying[result.expectation_config.kwargs["column"]]
        findings[rule.name] = _finding(rule, list(measures), result)
    return findings


def _finding(rule: Rule[Any], names: list[str], result: Any) -> Finding:
    if "unexpected_count" not in result.result:
        return Finding("failed", f"The check could not be run: {result.exception_info}")
    count = result.result["unexpected_count"]
    summary = f"{count} of {len(names)} {rule.problem}"
    if result.success:
        return Finding("passed", f"{summary}.")
    examples = [names[index] for index in result.result["partial_unexpected_index_list"][:5]]
    return Finding("failed", f"{summary}: {name_some(examples)}{', …' if count > len(examples) else '.'}")


@cache
def _great_expectations() -> tuple[Any, Any]:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    measures = context.data_sources.add_pandas("flawline").add_dataframe_asset("measures")
    return gx, measures.add_batch_definition_whole_dataframe("all")
