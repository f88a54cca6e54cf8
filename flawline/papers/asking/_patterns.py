"""Places where a paper's surface betrays an edit. Nothing here reads what the paper says."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise, zip_longest

from flawline.papers.latex.outline import DISPLAYS, TABLES, THEOREMS, Outline
from flawline.papers.planting.formulae import FLIPPED, math_spans

_TOKEN = re.compile(r"\\(?:label|begin|end|text)\{[^{}]*\}|\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\S")
_LAYOUT = re.compile(r"\\(?:label|begin|end)\{.*|\\(?:left|right|[bB]igg?[lr]?|[,;:! \\\[\]()])|[&~$]")
_NUMBER = re.compile(r"(?<![\w.^])\d[\d.]{1,12}\d(?!\w)")
_LINE = re.compile(r"[^\n]+")
_CONTEXT, _MOST_ALIKE = 8, 12
_LEAST_DIGITS = 3
_WRAPPED_SHARE, _SHORT_BY = 0.98, 4


def suspect_places(outline: Outline) -> Iterator[int]:
    """The kinds of sign take turns, each with its strongest first."""
    theorems = [span.start for span in outline.environments(THEOREMS)]
    kinds = (_near_formulae(outline), _stray_numbers(outline), _odd_lines(outline), theorems)
    return (place for turn in zip_longest(*kinds) for place in turn if place is not None)


def _near_formulae(outline: Outline) -> list[int]:
    """Stretches of formulae that differ from another in one sign, relation or index, longest first."""
    alike = defaultdict(list)
    for span in math_spans(outline):
        found = [token for token in _TOKEN.finditer(outline.text, *span) if not _LAYOUT.fullmatch(token[0])]
        tokens = [token[0] for token in found]
        for index, token in enumerate(tokens):
            is_index = len(token) == 1 and token.isalpha() and "_" in tokens[max(index - 2, 0) : index]
            for before in range(min(index, _CONTEXT) + 1) if token in FLIPPED or is_index else ():
                context = (*tokens[index - before : index], None, *tokens[index + 1 : index + 1 + _CONTEXT - before])
                if len(context) > _CONTEXT:
                    alike[context].append((token, found[index].start(), span))
    shared: Counter[tuple[int, int]] = Counter()
    for places in alike.values():
        for (one, first, formula), (other, second, other_formula) in combinations(places[:_MOST_ALIKE], 2):
            is_flipped = FLIPPED.get(one) == other
            if formula != other_formula and (is_flipped or (one != other and one.isalpha() and other.isalpha())):
                shared[first, second] += _CONTEXT if is_flipped else 1
    return [second for (_, second), _ in shared.most_common()]


def _stray_numbers(outline: Outline) -> list[int]:
    """Numbers of the text that no table has. Those that are one digit from a table's come first."""
    tables, in_tables, in_text = outline.environments(TABLES), set(), []
    for number in _NUMBER.finditer(outline.text, *outline.body):
        if any(table.holds(number.start()) for table in tables):
            in_tables.add(number[0])
        elif len(number[0].replace(".", "").lstrip("0")) >= _LEAST_DIGITS:
            in_text.append(number)
    near_tables = {blanked for number in in_tables for blanked in _blanked(number)}
    counts = Counter(number[0] for number in in_text)
    stray = [number for number in in_text if number[0] not in in_tables]
    stray.sort(key=lambda number: (near_tables.isdisjoint(_blanked(number[0])), counts[number[0]]))
    return [number.start() for number in stray]


def _blanked(number: str) -> list[str]:
    return [f"{number[:place]}?{number[place + 1 :]}" for place in range(1, len(number))]


def _odd_lines(outline: Outline) -> list[int]:
    """Lines of wrapped prose that are too long, or that end where the next word had room, oddest first."""
    blocks = outline.environments(DISPLAYS | TABLES)
    lines = [
        line for line in _LINE.finditer(outline.text, *outline.body) if not any(b.holds(line.start()) for b in blocks)
    ]
    if not lines:
        return []
    width = sorted(len(line[0]) for line in lines)[int(_WRAPPED_SHARE * (len(lines) - 1))]
    oddness = {}
    for line, following in pairwise(lines):
        is_prose = following.start() == line.end() + 1 and line[0][0] != "\\" and following[0][0].isalnum()
        room = width - len(line[0]) - len(following[0].split()[0]) - 1 if is_prose else 0
        if max(room, len(line[0]) - width) >= _SHORT_BY:
            oddness[line.start()] = max(room, len(line[0]) - width)
    return sorted(oddness, key=lambda start: -oddness[start])
