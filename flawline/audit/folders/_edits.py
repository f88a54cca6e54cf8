"""One-edit mutants of a pattern, a query or a program in any language, made from its text."""

import re
from collections.abc import Iterator, Mapping

from flawline.audit.python.mutants import Mutant

_COMPARISONS = {">=": ">", "<=": "<", ">": ">=", "<": "<="}
_OF_QUERIES = {
    "AND": "OR",
    "DESC": "ASC",
    "DISTINCT": "",
    "LEFT JOIN": "JOIN",
    "MAX": "MIN",
    "SUM": "MAX",
    "AVG": "MAX",
}
_OF_PROGRAMS = {
    "-ge": "-gt",
    "-gt": "-ge",
    "-le": "-lt",
    "-lt": "-le",
    "==": "!=",
    "sort -n": "sort",
    "sort -u": "sort",
}
_PATTERN_PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d+,?\d*\}|.", re.S)
_LOOKAROUND = re.compile(r"(?<!\\)\(\?<?[=!](?:\\.|\[(?:\\.|[^\]\\])*\]|[^()\\\[])*\)")
_PLAIN_ALTERNATIVE = re.compile(r"(?<!\\)\|(?:\w|\[[\w-]+\]|\\d)+(?=[|)])")


def query_mutants(query: str) -> list[Mutant]:
    return [
        *_swaps(query, _COMPARISONS, r"(?<![<>-])({})(?![<>=])"),
        *_swaps(query, _OF_QUERIES, r"(?i)\b({})\b"),
    ]


def program_mutants(source: str) -> list[Mutant]:
    """A comparison must have a number after it, or it may be a redirection."""
    return [
        *_swaps(source, _COMPARISONS, r"(?<![<>=-])({})(?= ?\d)"),
        *_swaps(source, _OF_PROGRAMS, r"(?<!\S)({})(?!\S)"),
    ]


def pattern_mutants(pattern: str) -> list[Mutant]:
    edits = [(found, "") for rule in (_PLAIN_ALTERNATIVE, _LOOKAROUND) for found in rule.finditer(pattern)]
    edits += [(piece, new) for piece in _PATTERN_PIECE.finditer(pattern) for new in _other_pieces(piece[0])]
    return [_spliced(pattern, *found.span(), new) for found, new in edits]


def _other_pieces(piece: str) -> Iterator[str]:
    if piece in (r"\b", "^", "$"):
        yield ""
    elif piece == r"\.":
        yield "."
    elif count := re.fullmatch(r"\{(\d+),(\d+)\}", piece):
        least, most = map(int, count.groups())
        yield from (f"{{{low},{high}}}" for low, high in ((least + 1, most), (least, most - 1), (least, most + 1)))
    elif re.fullmatch(r"\{\d+\}", piece):
        yield f"{piece[:-1]},}}"
    elif piece.startswith("[") and not piece.startswith("[^"):
        for span in re.finditer(r"(\d)-(\d)", piece):
            first, last = int(span[1]), int(span[2])
            for low, high in ((first, last - 1), (first + 1, last), (first, last + 1)):
                if 0 <= low <= high <= 9:
                    yield f"{piece[: span.start()]}{low}-{high}{piece[span.end() :]}"
        if re.fullmatch(r"\[\w{2,}\]", piece):
            yield from (f"{piece[:-2]}]", f"[{piece[2:]}")


def _swaps(source: str, swaps: Mapping[str, str], form: str) -> Iterator[Mutant]:
    by_folded = {old.casefold(): new for old, new in swaps.items()}
    for found in re.finditer(form.format("|".join(map(re.escape, swaps))), source):
        line = source[source.rfind("\n", 0, found.start()) + 1 :]
        if not line.lstrip().startswith(("#", "--", "//")):
            yield _spliced(source, *found.span(1), by_folded[found[1].casefold()])


def _spliced(source: str, start: int, end: int, new: str) -> Mutant:
    before, after = source[:start].rpartition("\n")[2][-10:], source[end:].partition("\n")[0][:10]
    edit = f"`{before}{new}{after}` in place of `{before}{source[start:end][:60]}{after}`"
    return Mutant(source[:start] + new + source[end:], source.count("\n", 0, start) + 1, edit)
