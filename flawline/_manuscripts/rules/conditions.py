"""Conditions that contradict their neighbours: in the cases of a definition, or in a search for a least value."""

import re
from collections.abc import Iterator

from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.layout import Layout
from flawline.papers.latex.outline import Span

_TERM = r"-?(?:\\?[A-Za-z]+|\d+(?:\.\d+)?)(?:_(?:\w|(?:\\[a-z]+)?\{[^{}]{1,20}\}))?"
_COMPARISON = rf"(?P<left>{_TERM})\s*(?P<sign>[<>]|\\[lg]eq?(?![A-Za-z]))\s*(?P<right>{_TERM})"
_CASES = re.compile(
    r"(?:\\begin\{d?cases\}|\\\{\s*\\begin\{array\}\{[^{}]*\})(.{0,2000}?)\\end\{(?:d?cases|array)\}", re.S
)
_CONDITION = re.compile(rf"(?:\A|&)[\s,]*(?:\\[a-z]+\{{\s*(?:if|for|when)\s*\}}[\s~]*)?{_COMPARISON}[\s,.;]*(?:&|\Z)")
_ROW = re.compile(r"(.+?)(?:\\\\|\Z)", re.DOTALL)
_TEST = re.compile(rf"\\(?:If|IF|uIf|lIf)\s*\{{\s*\${_COMPARISON}\$")
_ASSIGNED = r"\s*(?:\\gets|\\leftarrow|:?=)\s*"
_NEARBY_CHARS = 1000


def wrong_conditions(layout: Layout) -> Iterator[Remark]:
    yield from _overlapping_cases(layout)
    yield from _tests_that_never_hold(layout)


def _is_less(comparison: re.Match[str]) -> bool:
    return comparison["sign"].startswith(("<", "\\l"))


def _overlapping_cases(layout: Layout) -> Iterator[Remark]:
    for cases in _CASES.finditer(layout.written):
        seen: dict[tuple[str, str, bool], Span] = {}
        for row in _ROW.finditer(cases[1]):
            if condition := _CONDITION.search(row[1]):
                start = cases.start(1) + row.start()
                span = Span(start + condition.start("left"), start + condition.end("right"))
                first = seen.setdefault((condition["left"], condition["right"], _is_less(condition)), span)
                for own, other in ((first, span), (span, first)) if first != span else ():
                    reason = f"The case {own.of(layout.text)} overlaps the case {other.of(layout.text)}."
                    yield layout.remark("overlapping_cases", own, reason)


def _tests_that_never_hold(layout: Layout) -> Iterator[Remark]:
    """best ← ∞, and later: if value > best, then best ← value."""
    text = layout.written
    for test in _TEST.finditer(text):
        for best, value, must_be_less in (
            (test["right"], test["left"], _is_less(test)),
            (test["left"], test["right"], not _is_less(test)),
        ):
            assigned = rf"\${re.escape(best)}{_ASSIGNED}"
            starts = re.findall(rf"{assigned}([^$]*)\$", text[max(test.start() - _NEARBY_CHARS, 0) : test.start()])
            unbeatable = ("-\\infty",) if must_be_less else ("\\infty", "+\\infty")
            is_updated = re.search(rf"{assigned}{re.escape(value)}\$", text[test.end() : test.end() + _NEARBY_CHARS])
            if is_updated and starts and starts[-1].replace(" ", "") in unbeatable:
                reason = f"This test never holds, since {best} starts at {starts[-1]} and changes only when it does."
                yield layout.remark("test_never_holds", Span(test.start("left"), test.end("right")), reason)
