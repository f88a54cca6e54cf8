"""What the rules need to know of a manuscript, whatever it was written in: its prose, tables and formulae."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property

from flawline._manuscripts.manuscript import Manuscript
from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.numbers import DIGITS, Number, numbers_in, value_of
from flawline._manuscripts.rules.tables import Table, latex_tables, markdown_tables, printed_tables
from flawline.papers.latex._macros import Definition, Macro, Macros, read_definition
from flawline.papers.latex.outline import CODE, DISPLAYS, Outline, Span

_CODE_ENVIRONMENTS = CODE | {"Sinput", "Soutput", "Code", "CodeInput", "CodeOutput", "filecontents"}
_OWN_LISTING = re.compile(r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting)\s*\{(\w+)\}")
_LATEX_CODE = re.compile(
    r"\\(?:verb\*?|lstinline)([^\sA-Za-z{\[])[^\n]*?\1|^[ \t]*<<[^\n]*>>=.*?(?:^@|\Z)", re.M | re.S
)
_MARKDOWN_CODE = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]+`", re.MULTILINE | re.DOTALL)
_NOT_SHOWN = re.compile(
    r"\\(?:[a-zA-Z]*cite[a-zA-Z]*|[a-zA-Z]*ref|label|url|doi|includegraphics|[hv]space|setlength|begin|date|cmidrule"
    r"|cline|rowcolor|cellcolor|color|rule|addlinespace)\*?(?:\[[^\]]{0,200}\]|\([lr]*\))*(?:\{[^{}]{0,500}\})*"
    r"|\\multi(?:column|row)\s*\{[^{}]*\}\s*(?:\*|\{(?:[^{}]|\{[^{}]*\})*\})|(?<=\\\\)\[[^\]]{0,20}\]"
    r"|\\textcolor\{[^{}]*\}|https?://[^\s{}]+|(?<=\])\([^()\s]+\)"
)
_MATH = re.compile(
    r"\$\$.{1,4000}?\$\$|\$(?:(?!\n\n)[^$\\]|\\.){1,2000}\$|"
    r"\\\[(?:[^\\]|\\[^\[]){1,4000}?\\\]|\\\((?:[^\\]|\\[^(]){1,2000}?\\\)|(?P<escaped>\\.)",
    re.DOTALL,
)
_OPERATOR = re.compile(r"\\DeclareMathOperator\*?\{\\([A-Za-z]+)\}\{((?:[^{}]|\{[^{}]*\})*)\}")
_COMMAND = re.compile(r"\\([A-Za-z@]+)")
_NUMERIC_BODY = re.compile(rf"\s*(?:\\num\{{)?\$?(-?)({DIGITS})\$?\}}?\s*(?:\\xspace\s*)?")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n|\\(?:sub)*section\b|\\(?:begin|end)\{(?:table|figure|abstract)\*?\}")
_PRINTED_PARAGRAPH_BREAK = re.compile(r"(?<=\n).{0,65}[.:]\n|\n\n")
_HEADINGS = {
    "latex": re.compile(r"\\(?:chapter|section)\*?\s*(?:\[[^\]]*\])?\{([^\n]*)"),
    "markdown": re.compile(r"^##? +(.+)", re.MULTILINE),
    "pdf": re.compile(r"^\d{1,2}\.? +([A-Z][a-z][^\d\n.]{2,60})$", re.MULTILINE),
}
_WORD = re.compile(r"(?<![\\\w])[^\W\d_][\w-]*")
_QUOTED_CHARS = 40


class Layout:
    def __init__(self, manuscript: Manuscript) -> None:
        self.manuscript, self.text = manuscript, manuscript.text
        self.outline = Outline(manuscript.text)

    @cached_property
    def macros(self) -> Macros:
        macros = Macros()
        for _, definition in self._definitions:
            macros.define(definition.name, definition.macro)
        for name, body in _OPERATOR.findall(self.text):
            macros.define(name, Macro(f"\\operatorname{{{body}}}"))
        return macros

    @cached_property
    def _definitions(self) -> list[tuple[int, Definition]]:
        starts = re.finditer(r"\\(?:[gex]?def|[A-Za-z]+[cC]ommand)(?![A-Za-z])", self.text)
        read = ((start.start(), read_definition(self.text, start.start())) for start in starts)
        return [(start, definition) for start, definition in read if definition]

    @cached_property
    def code(self) -> list[Span]:
        if self.manuscript.kind != "latex":
            return [Span(*match.span()) for match in _MARKDOWN_CODE.finditer(self.text)]
        names = {name for name in re.findall(r"\\begin\{(\w+)\}", self.text) if re.search("listing|erbatim", name)}
        listings = self.outline.environments(_CODE_ENVIRONMENTS | names | set(_OWN_LISTING.findall(self.text)))
        return [*listings, *(Span(*match.span()) for match in _LATEX_CODE.finditer(self.text))]

    @cached_property
    def written(self) -> str:
        """The text with blanks for the preamble, definitions of macros, and code. Every place stays where it is."""
        body = self.outline.body
        definitions = [Span(start, definition.end) for start, definition in self._definitions]
        return blanked(self.text, [Span(0, body.start), Span(body.end, len(self.text)), *definitions, *self.code])

    @cached_property
    def shown(self) -> str:
        """With blanks also for labels, lengths, addresses, drawings and the bibliography."""
        hidden = [Span(*match.span()) for match in _NOT_SHOWN.finditer(self.written)]
        return blanked(self.written, [*hidden, *self.outline.environments({"thebibliography", "tikzpicture"})])

    @cached_property
    def tables(self) -> list[Table]:
        if self.manuscript.kind == "latex":
            return [table for table in latex_tables(self.outline) if self.written[table.span.start] != " "]
        return list(markdown_tables(self.written) if self.manuscript.kind == "markdown" else printed_tables(self.text))

    @cached_property
    def formulae(self) -> list[Span]:
        if self.manuscript.kind == "pdf":
            return []
        displays = [span for span in self.outline.environments(DISPLAYS) if self.written[span.start] != " "]
        inline = _MATH.finditer(blanked(self.written, displays))
        return sorted([*displays, *(Span(*match.span()) for match in inline if not match["escaped"])])

    @cached_property
    def numbers(self) -> list[Number]:
        """In the order of the text. A macro that stands for a number is one."""
        found = list(numbers_in(self.shown, self.outline.body))
        for command in _COMMAND.finditer(self.shown):
            macro = self.macros.known.get(command[1])
            if macro and (body := _NUMERIC_BODY.fullmatch(macro.body)):
                found.append(Number(Span(*command.span()), value_of(body[2]), bool(body[1])))
        return sorted(found, key=lambda number: number.span)

    @cached_property
    def prose_numbers(self) -> list[Number]:
        apart = [*(table.span for table in self.tables), *self.outline.environments(DISPLAYS)]
        if self.manuscript.kind == "pdf":
            apart += [Span(*line.span()) for line in re.finditer(".+", self.text) if not _is_prose(line[0])]
        prose = blanked(self.shown, apart)
        return [number for number in self.numbers if prose[number.span.start] != " "]

    def numbers_within(self, span: Span) -> list[Number]:
        first, last = (bisect_left(self.numbers, edge, key=lambda number: number.span.start) for edge in span)
        return self.numbers[first:last]

    def words_within(self, span: Span) -> list[str]:
        return [word.lower() for word in _WORD.findall(self.shown, *span)]

    @cached_property
    def _paragraph_starts(self) -> list[int]:
        """A PDF has no blank lines, so there a short line that ends a sentence ends a paragraph."""
        pattern = _PRINTED_PARAGRAPH_BREAK if self.manuscript.kind == "pdf" else _PARAGRAPH_BREAK
        return [0, *(found.end() for found in pattern.finditer(self.text)), len(self.text) + 1]

    def paragraph_at(self, position: int) -> Span:
        index = bisect_right(self._paragraph_starts, position)
        return Span(self._paragraph_starts[index - 1], min(self._paragraph_starts[index], len(self.text)))

    def sentence_at(self, position: int) -> Span:
        sentence, paragraph = self.outline.sentence_at(position), self.paragraph_at(position)
        return Span(max(sentence.start, paragraph.start), min(sentence.end, paragraph.end))

    @cached_property
    def headings(self) -> list[tuple[int, str]]:
        """The start and title of each section, but not of a subsection."""
        found = _HEADINGS[self.manuscript.kind].finditer(self.written)
        return [(0, "Front matter"), *((heading.start(), heading[1]) for heading in found)]

    def heading_at(self, position: int) -> str:
        return self.headings[bisect_right(self.headings, position, key=lambda heading: heading[0]) - 1][1]

    def remark(self, rule: str, fault: Span, reason: str) -> Remark:
        """It quotes the fault with the words around it, and starts on the fault's own line."""
        earliest = max(self.text.rfind("\n", 0, fault.start) + 1, self.manuscript.place_at(fault.start).offset)
        start = max(earliest, self.text.rfind(" ", 0, max(fault.start - _QUOTED_CHARS, 0)) + 1)
        rest = re.compile(rf"[^\n]{{0,{_QUOTED_CHARS}}}\S{{0,{_QUOTED_CHARS}}}").match(self.text, fault.end)
        quoted = self.text[start : rest.end() if rest else fault.end]
        return Remark(Span(start + len(quoted) - len(quoted.lstrip()), start + len(quoted.rstrip())), reason, rule)


def _is_prose(printed_line: str) -> bool:
    """And not a formula, a program's output, or a row of a table that was not recognised."""
    return len(re.findall(r"\b[a-z]{2,}\b", printed_line)) >= len(re.findall(r"\d[\d.,]*", printed_line))


def blanked(text: str, spans: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            pieces += [text[position:start], " " * (end - start)]
            position = end
    return "".join([*pieces, text[position:]])
