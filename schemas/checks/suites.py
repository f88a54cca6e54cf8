"""Each table's Great Expectations suite. An expectation's `meta` names the check that it is part of.

A table is validated with two columns of earlier ones beside its own: the reply's `status`, and the grade's outcome as
`graded`. `asked_id` is the item's id in the manifest, or null if that lacks it.
`scores` has `rate`, its counts as a fraction.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import great_expectations as gx
import great_expectations.expectations as gxe
from great_expectations.expectations.row_conditions import Column, Condition

from flawline._faults import GRADER_FAULT
from flawline.records import NO_ANSWER, NOT_SCORED, UNSCORED_STATUSES
from schemas.checks.catalogue import LEAST_READABLE, LEAST_UNCUT

_UNSCORED = list(UNSCORED_STATUSES)
_CUT_OFF = ["truncated", "timed_out"]
_NOT_BLANK = r"\S"
_NOTES_A_FAULT = f'"{GRADER_FAULT}":'

Expectations = list[gxe.Expectation]


@dataclass(frozen=True)
class Expected:
    """The items of the collection's manifest, and the benchmark's outcomes of a reply that is scored."""

    item_ids: Sequence[str] = ()
    outcomes: Sequence[str] = ()


def suite_for(table: str, expected: Expected) -> gx.ExpectationSuite:
    expectations = _SUITES[table](expected) if table in _SUITES else []
    return gx.ExpectationSuite(table, expectations=expectations)


def _part_of(check: str) -> dict[str, str]:
    return {"check": check}


def _one_row_per_item(expected: Expected) -> Expectations:
    """pandera has already seen to it that no item has two."""
    meta = _part_of("one_row_per_item")
    return [
        # Not a set of ids, which Great Expectations would copy hundreds of times.
        gxe.ExpectColumnPairValuesToBeEqual(column_A="item_id", column_B="asked_id", meta=meta),
        gxe.ExpectTableRowCountToEqual(value=len(expected.item_ids), meta=meta),
    ]


def _outcomes_where(condition: Condition, allowed: Sequence[str], check: str) -> gxe.Expectation:
    """Not a set of pairs, which Great Expectations would check a row at a time."""
    return gxe.ExpectColumnValuesToBeInSet(
        column="outcome", value_set=list(allowed), row_condition=condition, meta=_part_of(check)
    )


def _items(expected: Expected) -> Expectations:
    return [gxe.ExpectColumnValuesToBeUnique(column="inputs", meta=_part_of("distinct_items"))]


def _replies(expected: Expected) -> Expectations:
    return [
        *_one_row_per_item(expected),
        gxe.ExpectColumnValuesToNotBeInSet(column="status", value_set=_UNSCORED, meta=_part_of("coverage")),
        gxe.ExpectColumnValuesToNotBeInSet(
            column="status",
            value_set=_CUT_OFF,
            mostly=LEAST_UNCUT,
            row_condition=Column("status").is_not_in(_UNSCORED),
            meta=_part_of("truncation"),
        ),
    ]


def _grades(expected: Expected) -> Expectations:
    is_whole = Column("status") == "ok"
    return [
        *_one_row_per_item(expected),
        _outcomes_where(is_whole, [*expected.outcomes, NOT_SCORED], "grades_fit_replies"),
        _outcomes_where(Column("status").is_in(_CUT_OFF), [NO_ANSWER], "grades_fit_replies"),
        _outcomes_where(Column("status").is_in(_UNSCORED), [NOT_SCORED], "grades_fit_replies"),
        # A whole reply goes unscored only through a fault of the grader's.
        gxe.ExpectColumnValuesToMatchRegex(
            column="detail",
            regex=_NOTES_A_FAULT,
            row_condition=is_whole & (Column("outcome") == NOT_SCORED),
            meta=_part_of("grades_fit_replies"),
        ),
        gxe.ExpectColumnValuesToNotBeInSet(
            column="outcome",
            value_set=[NO_ANSWER],
            mostly=LEAST_READABLE,
            row_condition=is_whole,
            meta=_part_of("parse_rate"),
        ),
        gxe.ExpectColumnValuesToNotBeInSet(
            column="outcome", value_set=[NOT_SCORED], row_condition=is_whole, meta=_part_of("graded_without_fault")
        ),
    ]


def _judgements(expected: Expected) -> Expectations:
    return [gxe.ExpectColumnValuesToNotBeNull(column="verdict", meta=_part_of("judges_answered"))]


def _results(expected: Expected) -> Expectations:
    return [
        *_one_row_per_item(expected),
        _outcomes_where(Column("graded") != NOT_SCORED, expected.outcomes, "denominator_kept"),
        _outcomes_where(Column("graded") == NOT_SCORED, [NOT_SCORED], "denominator_kept"),
    ]


def _labels(expected: Expected) -> Expectations:
    meta = _part_of("labels_have_evidence")
    return [
        gxe.ExpectColumnValuesToMatchRegex(column="evidence", regex=_NOT_BLANK, meta=meta),
        gxe.ExpectColumnValuesToMatchRegex(column="source", regex=_NOT_BLANK, meta=meta),
        gxe.ExpectColumnValuesToBeInSet(
            column="label", value_set=["provider_error"], row_condition=Column("status").is_in(_UNSCORED), meta=meta
        ),
        gxe.ExpectColumnValuesToNotBeInSet(
            column="label",
            value_set=[GRADER_FAULT],
            row_condition=Column("graded") != NOT_SCORED,
            meta=_part_of("labelled_without_fault"),
        ),
    ]


def _scores(expected: Expected) -> Expectations:
    """An end of the interval that is missing fails its comparison."""
    meta, has_value = _part_of("scores_consistent"), Column("value").is_not_null()
    return [
        gxe.ExpectColumnPairValuesAToBeGreaterThanB(
            column_A="high", column_B="value", or_equal=True, row_condition=has_value, meta=meta
        ),
        gxe.ExpectColumnPairValuesAToBeGreaterThanB(
            column_A="value", column_B="low", or_equal=True, row_condition=has_value, meta=meta
        ),
        gxe.ExpectColumnPairValuesToBeEqual(
            column_A="value", column_B="rate", row_condition=has_value & Column("successes").is_not_null(), meta=meta
        ),
    ]


def _audit_tasks(expected: Expected) -> Expectations:
    return [gxe.ExpectColumnValuesToBeNull(column="missing", meta=_part_of("parts_present"))]


def _audit_verdicts(expected: Expected) -> Expectations:
    meta, is_flawed = _part_of("flawed_is_signed"), Column("verdict") == "flawed"
    return [
        gxe.ExpectColumnValuesToNotBeNull(column="confirmed_by", row_condition=is_flawed, meta=meta),
        gxe.ExpectColumnValuesToMatchRegex(column="confirmed_by", regex=_NOT_BLANK, row_condition=is_flawed, meta=meta),
        gxe.ExpectColumnValuesToNotBeInSet(
            column="verdict", value_set=["awaiting_confirmation"], meta=_part_of("none_awaiting")
        ),
    ]


_SUITES: dict[str, Callable[[Expected], Expectations]] = {
    "items": _items,
    "replies": _replies,
    "grades": _grades,
    "judgements": _judgements,
    "results": _results,
    "labels": _labels,
    "scores": _scores,
    "audit_tasks": _audit_tasks,
    "audit_verdicts": _audit_verdicts,
}
