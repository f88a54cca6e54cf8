"""A LaTeX paper as one text: every file that it includes in its place, and nothing that TeX would pass over.

Comments go because they often hold an earlier form of a passage, which would give a planted error away.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from flawline.errors import RefusedInput
from flawline.papers.latex._inclusions import INCLUDERS, first_file, included_part, places_of
from flawline.papers.latex._macros import Macros, read_definition, without_comments
from flawline.papers.latex._origins import Mark, Traced, joined
from flawline.papers.latex._scanner import Scanner, State
from flawline.reading.text import read_bytes, read_text

MAX_DEPTH = 50
MAX_INCLUSIONS = 10_000
MAX_CHARS = 20_000_000

_MISSING = "names a file that is missing. Add the file, or remove the command."
_INPUT = re.compile(r"\\(?:input|include)(?![A-Za-z@])")
_SELECTED_BY_INCLUDEONLY = ("include", "subfileinclude")


@dataclass(frozen=True)
class Flattened:
    text: str
    files: frozenset[Path]
    missing: tuple[str, ...]
    """The preamble's inclusions that were not found, and stay as commands: TeX has many such files of its own."""
    notes: tuple[str, ...] = ()
    """On the other inclusions that were not made."""
    marks: tuple[Mark, ...] = field(default=(), compare=False, repr=False)
    """The file and line that each stretch of the text is from."""


def flatten(root: Path, folder: Path | None = None) -> Flattened:
    """No file outside `folder`, by default the root's own, is read: its text would be sent to a provider."""
    paper = _Paper((folder or root.parent).resolve(), root.parent.resolve())
    traced = paper.read(root, paper.base, (), 0)
    if paper.missing and not paper.state.is_in_body:
        raise RefusedInput(f"{paper.missing[0]} {_MISSING}")
    missing = tuple(each.rpartition(": ")[2] for each in paper.missing)
    return Flattened(traced.text, frozenset(paper.files), missing, tuple(dict.fromkeys(paper.notes)), traced.marks)


@dataclass
class _Paper:
    folder: Path
    base: Path
    state: State = field(default_factory=State)
    files: list[Path] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    chars: int = 0
    inclusions: int = 0

    def read(self, path: Path, imported_from: Path, parents: tuple[Path, ...], depth: int) -> Traced:
        self.files.append(path.resolve())
        return _Source(self, read_text(path), path, imported_from, (*parents, path.resolve()), depth).flattened()


@dataclass(frozen=True)
class _Source:
    """A file's text, or the expansion of a macro that is used in it."""

    paper: _Paper
    text: str
    path: Path
    imported_from: Path
    chain: tuple[Path, ...]
    depth: int
    line_of_use: int | None = None

    def flattened(self) -> Traced:
        self.paper.chars += len(self.text)
        self.paper.inclusions += 1
        if self.paper.chars > MAX_CHARS or self.paper.inclusions > MAX_INCLUSIONS:
            raise RefusedInput(
                f"{self.chain[0]}: the paper is over the limit of {MAX_CHARS:,} characters or {MAX_INCLUSIONS:,} "
                "inclusions."
            )
        return Scanner(self.text, self.paper.state, self).text()

    def expand(self, name: str, expansion: str | None, start: int) -> Traced | None:
        line, files_before = self._line(start), len(self.paper.files)
        place = f"{self.path}, line {line}: \\{name}"
        if expansion is None:
            raise RefusedInput(
                f"{place} includes a file, and its arguments cannot be read. Write \\input with the file's name here."
            )
        self._check_depth(place)
        traced = replace(self, text=expansion, depth=self.depth + 1, line_of_use=line).flattened()
        if len(self.paper.files) > files_before:
            return traced
        if _INPUT.search(traced.text):
            self.paper.notes.append(f"\\{name} ({self.path.name}, line {line}) brings in no file")
        return None

    def traced(self, text: str, start: int) -> Traced:
        line_starts = [0, *(feed.end() for feed in re.finditer(r"\n(?!\Z)", text))] if text else []
        return Traced(text, tuple(Mark(offset, self.chain[-1], self._line(start + offset)) for offset in line_starts))

    def load_package(self, name: str) -> None:
        """Of a package beside the paper, only the macros that include a file named by their arguments matter."""
        found = first_file(places_of(f"{name}.sty", [self.paper.base])[1:], self.paper.folder)
        source, own = without_comments(read_bytes(found).decode("latin-1")) if found else "", Macros()
        for command in re.finditer(r"\\[A-Za-z]+", source):
            if definition := read_definition(source, command.start()):
                own.define(definition.name, definition.macro)
        for macro_name, macro in own.known.items():
            is_for_authors = macro.count and "@" not in macro_name + macro.body
            if is_for_authors and not INCLUDERS.isdisjoint(own.reached_by(macro_name)):
                self.paper.state.macros.define(macro_name, macro)

    def include(self, command: re.Match[str]) -> Traced:
        paper, state = self.paper, self.paper.state
        written = (command["imported"] or command["braced"] or command["bare"]).strip().strip('"')
        line = self._line(command.start())
        if "#" in written + (command["folder"] or ""):
            paper.notes.append(f"{command[0]} ({self.path.name}, line {line}) is in a definition that is not followed")
            return self.traced(command[0], command.start())
        name, place = state.macros.in_path(written), f"{self.path}, line {line}: {command[0]}"
        is_selected = state.only_included is None or name.removesuffix(".tex") in state.only_included
        if command["command"] in _SELECTED_BY_INCLUDEONLY and not is_selected:
            paper.notes.append(f"\\includeonly leaves out {name}")
            return Traced("")
        imported_from = self.imported_from
        if command["importer"]:
            start = imported_from if command["importer"].startswith("sub") else paper.base
            imported_from = start / state.macros.in_path(command["folder"])
        # LaTeX looks beside the root file, however deep the inclusion. The including file's folder is a last resort.
        tried = places_of(name, (imported_from, paper.base, self.path.parent))
        found = first_file(tried, paper.folder)
        if found is None:
            if not all(path.is_relative_to(paper.folder) for path in tried[:2]):
                raise RefusedInput(f"{place} leads outside the paper's folder, {paper.folder}. Copy the file into it.")
            if command["command"] != "InputIfFileExists" and f"\\IfFileExists{{{written}" not in self.text:
                if state.is_in_body:
                    raise RefusedInput(f"{place} {_MISSING}")
                paper.missing.append(place)
            return self.traced(command[0], command.start())
        if found in self.chain:
            cycle = " → ".join(path.name for path in (*self.chain[self.chain.index(found) :], found))
            raise RefusedInput(f"{place} includes a file that is already being read: {cycle}.")
        self._check_depth(place)
        is_subfile = (command["command"] or "").startswith("subfile")
        traced = paper.read(found, found.parent if is_subfile else imported_from, self.chain, self.depth + 1)
        first, last = included_part(traced.text)
        # A file's last line ends, even if it has no line feed. It must not leave a blank line, which ends a paragraph.
        part = traced.cut(first, last - traced.text.endswith("\n", first, last))
        return joined([part, Traced("" if self.text.startswith("\n", command.end()) else "\n")])

    @cached_property
    def _line_feeds(self) -> list[int]:
        return [feed.start() for feed in re.finditer("\n", self.text)]

    def _line(self, position: int) -> int:
        return self.line_of_use or bisect_left(self._line_feeds, position) + 1

    def _check_depth(self, place: str) -> None:
        if self.depth >= MAX_DEPTH:
            raise RefusedInput(f"{place} is nested over the limit of {MAX_DEPTH} files and macros.")
