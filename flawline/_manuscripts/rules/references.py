"""References and citations that lead to nothing."""

import re
from collections.abc import Iterable, Iterator

from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.layout import Layout, blanked
from flawline.papers.latex.outline import Span

_REFERRERS = r"(?:eq|page|auto|autopage|name|sub|v|V|c|C|cpage|Cpage|labelc|namec|nameC|full|th)?ref"
_REFERENCE = re.compile(
    rf"\\{_REFERRERS}\*?\s*\{{([^{{}}]*)\}}|\\hyperref\[([^\]]+)\]|\\[cC]refrange\{{([^{{}}]+\}}\{{[^{{}}]+)\}}"
)
_CITATION = re.compile(
    r"\\(?:[cC]ite(?:[tp]|al[tp]|author|year|yearpar|num|A|NP)?|(?:[pP]aren|[tT]ext|[aA]uto|foot|no|online)cite)\*?"
    r"\s*(?:\[[^\]]*\]\s*){0,2}\{([^{}]+)\}"
)
# Packages and classes have many commands that set a label, so whatever is given as an argument may be one.
_ARGUMENT = re.compile(r"[{\[]\s*([^{}\[\]]{1,200}?)\s*(?=[}\]])")
_OPTION = re.compile(r"\blabel\s*=\s*[\"']?([^\s,{}\])\"']+)")
_LABEL = re.compile(r"\\label\s*(?:\[[^\]]*\])?\{([^{}]+)\}")
_NO_LABEL = re.compile(r"\\(?:(?:sub)*section|begin|end|emph|text[a-z]*|math[a-z]*)\*?\{[^{}]*\}")
_KNITR_CHUNK = re.compile(r"^<<\s*([\w.-]+)", re.MULTILINE)
_EXTERNAL = re.compile(r"\\external(?:cite)?document\s*(?:\[([^\]]*)\])?")
_OF_PACKAGES = frozenset({"LastPage", "lastpage", "TotPages", "firstpage", "FirstPage", "LastBibItem", "*"})
_COMMAND = re.compile(r"\\([A-Za-z@]+)")
_CROSS_REFERENCE = re.compile(
    r"(?<![\w.])@((?:fig|tbl|eq|sec|lst|thm)[:-][\w-]*\w)|\[(\^[^\]\s]+)\](?!:)|\]\(#([^)\s]+)\)"
)
_PANDOC_CITATION = re.compile(r"(?<=[\[; -])@(?!(?:fig|tbl|eq|sec|lst|thm)[:-])(\w(?:[\w:./-]*\w)?)(?=[^\[\]\n]*\])")
_UNRESOLVED = re.compile(r"(?<=[\s(])\?\?(?!\?|\w)|\[\?(?:, ?\?)*\]")


def dangling_references(layout: Layout) -> Iterator[Remark]:
    kind, is_whole = layout.manuscript.kind, layout.manuscript.is_whole
    if kind == "pdf":
        for match in _UNRESOLVED.finditer(layout.text):
            yield layout.remark("dangling_reference", Span(*match.span()), "LaTeX found nothing for this reference.")
    elif is_whole:
        yield from _labels(layout) if kind == "latex" else _anchors(layout)
        yield from _citations(layout)


def _labels(layout: Layout) -> Iterator[Remark]:
    external = tuple(_EXTERNAL.findall(layout.text))
    uses = list(_uses_of_macros(layout))
    hiding = _REFERENCE, _NO_LABEL
    rest = blanked(layout.text, [Span(*each.span()) for pattern in hiding for each in pattern.finditer(layout.text)])
    expansions = " ".join(expansion for _, expansion in uses)
    labels = {*_LABEL.findall(layout.text), *_LABEL.findall(expansions)}
    labels |= {f"fig:{chunk}" for chunk in _KNITR_CHUNK.findall(layout.text)}
    rest = blanked(rest, [span for span, expansion in uses if _REFERENCE.fullmatch(expansion.strip())])
    arguments = {*_ARGUMENT.findall(_LABEL.sub("", rest)), *_OPTION.findall(rest)}
    has_prefixes = "\\newtcbtheorem" in layout.text
    references = [(Span(*match.span()), match) for match in _REFERENCE.finditer(layout.written)]
    references += [(span, match) for span, expansion in uses for match in _REFERENCE.finditer(expansion)]
    for span, match in references:
        listed = match[1] or match[2] or match[3] or ""
        for name in [listed] if listed in labels else map(str.strip, re.split(r",|\}\{", listed)):
            is_set = name in labels or name in arguments or (has_prefixes and name.partition(":")[2] in arguments)
            is_elsewhere = name in _OF_PACKAGES or name.startswith(external) or re.search(r"[\\#]", name)
            if not (is_set or is_elsewhere):
                reason = f"There is no label {name!r}.{_nearest(name, labels)}"
                yield layout.remark("dangling_reference", span, reason)


def _uses_of_macros(layout: Layout) -> Iterator[tuple[Span, str]]:
    """Of the manuscript's own macros that set a label or refer to one, each with its expansion."""
    known = layout.macros.known
    wanted = {name for name, macro in known.items() if _LABEL.search(macro.body) or _REFERENCE.search(macro.body)}
    for command in _COMMAND.finditer(layout.written):
        if command[1] in wanted and (expanded := known[command[1]].expand(layout.text, command.end())):
            yield Span(command.start(), expanded[1]), expanded[0]


def _citations(layout: Layout) -> Iterator[Remark]:
    if layout.manuscript.citation_keys is None:
        return
    keys = layout.manuscript.citation_keys
    known = {key.lower() for key in (*keys, *_OF_PACKAGES)}
    for match in (_CITATION if layout.manuscript.kind == "latex" else _PANDOC_CITATION).finditer(layout.written):
        for key in re.finditer(r"[^,\s]+", match[1]):
            if key[0].lower().removeprefix("*") not in {*known, ""} and not re.search(r"[\\#]", key[0]):
                span = Span(match.start(1) + key.start(), match.start(1) + key.end())
                reason = f"The bibliography has no entry {key[0]!r}.{_nearest(key[0], keys)}"
                yield layout.remark("dangling_citation", span, reason)


def _anchors(layout: Layout) -> Iterator[Remark]:
    """Markdown's cross-references, footnotes and links within the document."""
    text = layout.text
    named = re.findall(r"(?<!\]\()#([\w:.-]+)|(?:label:|id=|name=|\{r)\s*[\"']?([\w:-]+)|\[(\^[^\]\s]+)\]:", text)
    headings = re.findall(r"^#+ +(.+)|^(.+)\n[=-]{3,}$", text, re.MULTILINE)
    known = {_letters("".join(groups)) for groups in (*named, *headings)}
    for match in _CROSS_REFERENCE.finditer(layout.written):
        name = match[1] or match[2] or match[3]
        if known.isdisjoint({_letters(name), _letters(re.sub(r"-\d+$", "", name) if match[3] else name)}):
            yield layout.remark("dangling_reference", Span(*match.span()), f"Nothing is named {name!r}.")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _nearest(name: str, known: Iterable[str]) -> str:
    from rapidfuzz import fuzz, process

    match = process.extractOne(name, sorted(known), scorer=fuzz.ratio, score_cutoff=80)
    return f" Did you mean {match[0]!r}?" if match else ""
