"""Flipped inequalities and signs, and swapped indices, in formulae that the paper states more than once."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from flawline.papers.latex.outline import CODE, DISPLAYS, Outline, Span
from flawline.papers.planting.edits import Edit

_MATH = re.compile(
    r"\$\$.{1,4000}?\$\$|\$(?:[^$\\]|\\.){1,2000}\$|\\\[.{1,4000}?\\\]|\\\(.{1,2000}?\\\)|(?P<escaped>\\.)", re.DOTALL
)
_TOKEN = re.compile(
    r"(?P<skipped>\\(?:label|tag|begin|end|[a-z]*ref)\*?\{[^{}]*\}"
    r"|\\(?:left|right|[bB]igg?[lr]?|nonumber|notag|displaystyle)(?![A-Za-z])|\\[,;:! ]|[&~])"
    r"|(?P<stop>\\(?:text|mbox|intertext)\{[^{}]*\}|\\q?quad|\\\\|\\[\[\]()]|\$+)"
    r"|\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\S"
)
_OPPOSITES = [("<", ">"), ("\\le", "\\ge"), ("\\leq", "\\geq"), ("\\leqslant", "\\geqslant"), ("\\ll", "\\gg")]
FLIPPED = {a: b for pair in [*_OPPOSITES, ("\\preceq", "\\succeq"), ("+", "-")] for a, b in (pair, pair[::-1])}
_RELATIONS = {"=", "\\approx", "\\equiv", "\\coloneqq", "\\leftarrow", "\\gets", *FLIPPED} - {"+", "-"}
_INDICES = ("ijkl", "mn", "st")
_LEAST_TOKENS = 9
_LONG_EXPRESSION = 16
_MOST_TOKENS = 400


@dataclass(frozen=True)
class _Statement:
    """A relation, or a long stretch of a formula. The relations of a chain a = b < c are a = b, b < c and a < c."""

    tokens: tuple[str, ...]
    spans: tuple[Span, ...]
    formula: Span

    @property
    def span(self) -> Span:
        return Span(self.spans[0].start, self.spans[-1].end)


def formula_edits(outline: Outline) -> Iterator[Edit]:
    """Only a statement that stands twice is changed. A short term that two formulae share may rightly differ."""
    stated = defaultdict(list)
    for statement in _statements(outline):
        stated[statement.tokens].append(statement)
    for tokens, statements in stated.items():
        for statement in statements if len(statements) > 1 else ():
            witness = next((other for other in statements if not other.formula.overlaps(statement.formula)), None)
            if witness is None:
                continue
            for index, rule, replacement in _changes(tokens):
                opens_cell = (
                    outline.text[statement.formula.start : statement.spans[index].start]
                    .rstrip()
                    .endswith(("&", "\\\\"))
                )
                if opens_cell and rule == "flipped_sign":
                    continue
                if (*tokens[:index], replacement, *tokens[index + 1 :]) not in stated:
                    explanation = (
                        f"{tokens[index]} became {replacement}. Under “{outline.heading_at(witness.span.start).title}” "
                        f"the paper still has {' '.join(witness.span.of(outline.text).split())}"
                    )
                    span, category = statement.spans[index], "algorithm or proof"
                    yield Edit(rule, category, span, replacement, witness.span, explanation, statement.formula)


def math_spans(outline: Outline) -> list[Span]:
    displays, code = outline.environments(DISPLAYS), outline.environments(CODE)
    inline = [Span(*match.span()) for match in _MATH.finditer(outline.text, *outline.body) if not match["escaped"]]
    return sorted([*displays, *(span for span in inline if not any(map(span.overlaps, [*displays, *code])))])


def _statements(outline: Outline) -> Iterator[_Statement]:
    for formula in math_spans(outline):
        run: list[re.Match[str]] = []
        tokens = [token for token in _TOKEN.finditer(outline.text, *formula) if not token["skipped"]]
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            goes_on = token[0] == "\\\\" and following is not None and following[0] in (*_RELATIONS, "+", "-")
            if not token["stop"]:
                run.append(token)
            if (token["stop"] and not goes_on) or following is None:
                yield from _relations(run, formula) if len(run) <= _MOST_TOKENS else ()
                run = []


def _relations(run: list[re.Match[str]], formula: Span) -> Iterator[_Statement]:
    while run and run[-1][0] in ",.;":
        run = run[:-1]
    depth, places = 0, []
    for index, token in enumerate(run):
        depth += (token[0] in ("{", "(", "[", "\\{")) - (token[0] in ("}", ")", "]", "\\}"))
        if depth == 0 and token[0] in _RELATIONS:
            places.append(index)
    edges = [-1, *places, len(run)]
    stretches = [run[before + 1 : after] for before, after in zip(edges, edges[2:], strict=False)]
    if len(places) > 1 and len({run[place][0] for place in places[:-1]} - {"=", run[places[-1]][0]}) == 0:
        stretches.append([*run[: places[0]], *run[places[-1] :]])
    stretches = [stretch for stretch in stretches if len(stretch) >= _LEAST_TOKENS]
    marks = [index for index, token in enumerate(run) if token[0] not in "{}^_"]
    stretches += [run[first : last + 1] for first, last in zip(marks, marks[_LONG_EXPRESSION - 1 :], strict=False)]
    for stretch in stretches:
        yield _Statement(tuple(token[0] for token in stretch), tuple(Span(*t.span()) for t in stretch), formula)


def _changes(tokens: tuple[str, ...]) -> Iterator[tuple[int, str, str]]:
    """A plus is never put where no one writes it, and an index only becomes another that the formula has."""
    indices = _index_places(tokens)
    for place, token in enumerate(tokens):
        if token in ("+", "-"):
            is_binary = place > 0 and (tokens[place - 1] in ")]}|" or tokens[place - 1].lstrip("\\").isalnum())
            if is_binary and tokens[place - 1] not in _RELATIONS and tokens[place + 1 : place + 2] != ("}",):
                yield place, "flipped_sign", FLIPPED[token]
        elif token in FLIPPED:
            yield place, "flipped_inequality", FLIPPED[token]
        elif place in indices:
            family = next(letters for letters in _INDICES if token in letters)
            others = sorted({tokens[other] for other in indices if tokens[other] in family} - {token})
            # A letter that stands once may be a dummy. In a_{ij}, a swap would make a glaring a_{jj}.
            is_bound = tokens[place + 1 : place + 2] == ("=",) or "\\sum" in tokens[max(place - 3, 0) : place]
            if (
                others
                and tokens.count(token) > 1
                and not is_bound
                and not {place - 2, place - 1, place + 1, place + 2} & indices
            ):
                yield place, "swapped_index", others[0]


def _index_places(tokens: tuple[str, ...]) -> set[int]:
    places = set()
    for place in (place for place, token in enumerate(tokens[:-1]) if token == "_"):
        is_group = tokens[place + 1] == "{" and "}" in tokens[place:]
        group = range(place + 2, tokens.index("}", place)) if is_group else range(place + 1, place + 2)
        letters = [index for index in group if tokens[index].isalpha()]
        if all(tokens[index] in "".join(_INDICES) for index in letters) and len(letters) <= 2:
            places.update(letters)
    return places
