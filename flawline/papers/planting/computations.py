"""Flips whose witness is beside them: in the cases of a definition, a search for a minimum, or a worked session."""

import itertools
import re
from collections.abc import Iterator

from flawline.papers.latex.outline import CODE, Outline, Span
from flawline.papers.planting.edits import Edit
from flawline.papers.planting.formulae import FLIPPED, math_spans

_CATEGORY = "algorithm or proof"
_TERM = r"(?:\\?[A-Za-z]+|[\d.]+)(?:_(?:\w|(?:\\text)?\{[^{}]{1,20}\}))?"
_COMPARISON = re.compile(rf"(?<![\w\\^_])({_TERM})\s*([<>]|\\[lg]eq?(?![A-Za-z]))\s*({_TERM})(?=\s*[,.&$\\\n])")
_SESSION = re.compile(r"^>>> (.+)\n(?!>>>|\.\.\.|\\end)(\S.*)$", re.MULTILINE)
_BINARY_SIGN = re.compile(r"(?<=[\w)\]] )[+-](?= [\w(\[])")
_VARIABLE = re.compile(r"\b[A-Za-z]\b(?!\()")
_NEARBY_CHARS = 600


def computation_edits(outline: Outline) -> Iterator[Edit]:
    for formula in math_spans(outline):
        yield from _cases(outline.text, formula)
        yield from _running_minimum(outline.text, formula)
    for code in outline.environments(CODE):
        yield from _outputs(outline.text, code)


def _flip(comparison: re.Match[str], witness: Span, because: str, unit: Span | None = None) -> Edit:
    old, new = comparison[2], FLIPPED[comparison[2]]
    explanation = f"{old} became {new}, {because}."
    return Edit("flipped_inequality", _CATEGORY, Span(*comparison.span(2)), new, witness, explanation, unit)


def _is_less(comparison: re.Match[str]) -> bool:
    return comparison[2].startswith(("<", "\\l"))


def _cases(text: str, formula: Span) -> Iterator[Edit]:
    if "\\begin{cases}" in formula.of(text) or "\\begin{array}" in formula.of(text):
        comparisons = list(_COMPARISON.finditer(text, *formula))
        for one, other in itertools.pairwise(comparisons):
            if (one[1], one[3]) == (other[1], other[3]) and _is_less(one) != _is_less(other):
                yield _flip(other, Span(*one.span()), "so that two cases overlap and leave a gap", formula)


def _running_minimum(text: str, formula: Span) -> Iterator[Edit]:
    """best ← ∞, and later: if value < best, then best ← value."""
    if (comparison := _COMPARISON.search(text, *formula)) and _is_less(comparison):
        assigned = rf"\${re.escape(comparison[3])}\s*\\(?:gets|leftarrow)\s*"
        start = re.compile(rf"{assigned}\\infty\$").search(text, max(formula.start - _NEARBY_CHARS, 0), formula.start)
        update = re.compile(rf"{assigned}{re.escape(comparison[1])}\$")
        if start and update.search(text, formula.end, formula.end + _NEARBY_CHARS):
            yield _flip(comparison, Span(*start.span()), "which never holds of a best value that starts at infinity")


def _outputs(text: str, code: Span) -> Iterator[Edit]:
    """Only where the line of input has every variable of the output, so that a reader can redo the computation."""
    for step in _SESSION.finditer(text, *code):
        variables = set(_VARIABLE.findall(step[2]))
        if variables and variables <= set(_VARIABLE.findall(step[1])):
            for sign in _BINARY_SIGN.finditer(text, *step.span(2)):
                explanation = f"{sign[0]} became {FLIPPED[sign[0]]}, which is not the result of {step[1]}"
                span, witness = Span(*sign.span()), Span(*step.span(1))
                yield Edit("flipped_sign", "reported results", span, FLIPPED[sign[0]], witness, explanation, code)
