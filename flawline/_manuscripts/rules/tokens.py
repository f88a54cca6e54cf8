"""A manuscript's formulae as one row of tokens, without what only sets their look."""

import re
from dataclasses import dataclass, field

from flawline._manuscripts.rules.layout import Layout
from flawline.papers.latex.outline import Span

BREAK = ""
"""Between two statements. It agrees with nothing, not even with another break."""
INEQUALITIES = frozenset({"<", ">", "\\le", "\\ge", "\\ll", "\\gg", "\\preceq", "\\succeq"})
RELATIONS = INEQUALITIES | {"=", "\\approx", "\\equiv", "\\gets", "\\sim", "\\propto"}

_TOKEN = re.compile(
    r"(?P<skipped>\\(?:[a-z]*label|tag|[a-z]*ref|[hv]space|phantom)\*?\{[^{}]*\}|\\(?:begin|end)\{[^{}]*\}"
    r"|\\(?:left|right|[bB]igg?[lrm]?|nonumber|notag|displaystyle|textstyle|limits)(?![A-Za-z])|\\[,;:! ]|[~{}])"
    r"|(?P<stop>\\(?:text|mbox|intertext)\{[^{}]*\s[^{}]*\}|\\q?quad|\\\\(?:\[[^\]]*\])?|\\[\[\]()]|\$+)"
    r"|\\(?:text[a-z]*|mathrm|operatorname|code)\{[^{}]{2,}\}|\\[A-Za-z]+|\\.|:=|\d+(?:\.\d+)?|\S"
)
_SYNONYMS = {
    **{"\\leq": "\\le", "\\leqslant": "\\le", "\\geq": "\\ge", "\\geqslant": "\\ge", "\\leftarrow": "\\gets"},
    **{":=": "=", "\\coloneq": "=", "\\coloneqq": "=", "\\dfrac": "\\frac", "\\tfrac": "\\frac", "−": "-"},
}
_SUBSCRIPT = re.compile(r"_(?:[A-Za-z]|\{(?:(?![A-Za-z]{3})[^{}]){1,30}\})")
_MATRIX = re.compile(r"\\begin\{([a-zA-Z]?matrix)\}.*?\\end\{\1\}", re.DOTALL)


@dataclass
class Tokens:
    """It starts and ends with a break."""

    texts: list[str] = field(default_factory=lambda: [BREAK])
    spans: list[Span] = field(default_factory=lambda: [Span(0, 0)])
    formulae: list[Span] = field(default_factory=lambda: [Span(0, 0)])
    """The formula that each token is in."""
    in_subscripts: set[int] = field(default_factory=set)

    def add(self, text: str, span: Span, formula: Span) -> None:
        self.texts.append(text)
        self.spans.append(span)
        self.formulae.append(formula)

    def end_statement(self, formula: Span) -> None:
        while self.texts[-1] in (",", ".", ";"):
            for row in (self.texts, self.spans, self.formulae):
                row.pop()
        if self.texts[-1] != BREAK:
            self.add(BREAK, Span(formula.end, formula.end), formula)


def tokens_of(layout: Layout) -> Tokens:
    tokens = Tokens()
    for formula in layout.formulae:
        matrices = [Span(*matrix.span()) for matrix in _MATRIX.finditer(layout.text, *formula)]
        subscripts = {at for each in _SUBSCRIPT.finditer(layout.text, *formula) for at in range(*each.span())}
        is_stopped = False
        for match in _TOKEN.finditer(layout.written, *formula):
            text = _SYNONYMS.get(match[0], match[0])
            is_in_matrix = any(matrix.holds(match.start()) for matrix in matrices)
            if is_in_matrix and text.startswith(("&", "\\\\")):
                tokens.add("&", Span(*match.span()), formula)
            elif match["stop"]:
                is_stopped = True
            elif not match["skipped"] and text != "&":
                goes_on = text in RELATIONS or text in "+-"
                if is_stopped and not goes_on:
                    tokens.end_statement(formula)
                is_stopped = False
                if match.start() in subscripts:
                    tokens.in_subscripts.add(len(tokens.texts))
                tokens.add(text, Span(*match.span()), formula)
        tokens.end_statement(formula)
    return tokens
