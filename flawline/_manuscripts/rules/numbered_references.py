"""A table, figure, section or panel that is cited by a number or a letter beyond the last one's."""

import re
from collections.abc import Iterator

from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.layout import Layout, blanked
from flawline.papers.latex.outline import Span

_CITED = re.compile(r"\b(Table|Fig(?:ure|\.)|Section)(?:[ ~\xa0]+|\n)(\d{1,3})(\.\d+)?(?![\d-])")
_CAPTIONED = re.compile(
    r"(?:^[\s*_:#>]{0,6}|!\[\**)(Table|Fig(?:ure|\.))[ \xa0]+(\d{1,3})(?:[*_]*\s*[:.|—–](?!\d)|[*_]+ | (?-i:[A-Z])|$)",
    re.IGNORECASE | re.MULTILINE,
)
# What marks it as another work's.
_FOREIGN_AFTER = re.compile(
    r"[^.]{0,20}?\b(?:of|in|from)[\s~]+(?:[A-Z\[@(\\]|the (?i:supp|online|appendix|main)|their|that)|[^.]{0,20}there"
)
_FOREIGN_BEFORE = re.compile(
    r"(?:\d{4}[a-z]?[)\]]?|\[\d+|\\cite\w*\{[^{}]*\}|\b(?:their|his|her|its|Supplementa\w+|Data|Appendix|SI))"
    r"[,;]?[\s~(]+(?:see |in )?\Z"
)
_RENUMBERED = re.compile(r"\\(?:set|addto)counter\{(?:section|table|figure)\}|\\chapter\b|\\externaldocument")
_PANEL = re.compile(r"\\[a-zA-Z]*ref\{([^{}]+)\}\(?([a-z])(?:-+([a-z]))?(?![\w'])")
_PANEL_IN_CAPTION = re.compile(r"(?<![\w\\$])([a-z])(?:(?:-+|–|, ?| and )([a-z]))?\}?\)|\\textbf\{([a-z])[.,:]?\}")
_LOOK_BACK = 80


def references_beyond_the_last(layout: Layout) -> Iterator[Remark]:
    if not layout.manuscript.is_whole:
        return
    last = _last_in_latex(layout) if layout.manuscript.kind == "latex" else _last_captions(layout)
    for match in _CITED.finditer(layout.shown):
        highest, is_section = last.get(match[1][0]), match[1] == "Section"
        is_foreign = _FOREIGN_AFTER.match(layout.text, match.end()) or _FOREIGN_BEFORE.search(
            layout.text, max(match.start() - _LOOK_BACK, 0), match.start()
        )
        if highest and int(match[2]) > highest and (is_section or not match[3]) and not is_foreign:
            reason = f"There is no {match[1]} {match[2]}: the last is number {highest}."
            yield layout.remark("dangling_reference", Span(*match.span()), reason)
    yield from _panels(layout)


def _last_captions(layout: Layout) -> dict[str, int]:
    """By the initial of their kind."""
    last: dict[str, int] = {}
    for kind, number in _CAPTIONED.findall(layout.written):
        last[kind[0].upper()] = max(last.get(kind[0].upper(), 0), int(number))
    return last


def _last_in_latex(layout: Layout) -> dict[str, int]:
    """A float may hold several captions, and so all but an algorithm's are counted for tables and figures alike."""
    if _RENUMBERED.search(layout.text):
        return {}
    others = layout.outline.environments({"algorithm", "listing"})
    captions = len(re.findall(r"\\(?:table)?caption(?:of)?\b", blanked(layout.written, others)))
    tables, figures = (len(layout.outline.environments({name})) for name in ("table", "figure"))
    sections = len(re.findall(r"\\section\s*[\[{]", layout.written))
    return {"T": max(captions - figures, tables), "F": max(captions - tables, figures), "S": sections}


def _panels(layout: Layout) -> Iterator[Remark]:
    """Only where the caption goes through its panels from a."""
    last_panels: dict[str, str] = {}
    for figure in layout.outline.environments({"figure"}):
        written = figure.of(layout.written)
        letters = {letter for found in _PANEL_IN_CAPTION.findall(written) for letter in found if letter}
        if "a" in letters and len(letters) > 1:
            last_panels |= dict.fromkeys(re.findall(r"\\label\{([^{}]+)\}", written), max(letters))
    for match in _PANEL.finditer(layout.written):
        panel, last = match[3] or match[2], last_panels.get(match[1])
        if last and panel > last:
            reason = f"The caption of {match[1]} has no panel {panel}: its last is {last}."
            yield layout.remark("dangling_reference", Span(*match.span()), reason)
