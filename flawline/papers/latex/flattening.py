"""A LaTeX paper as one text: every file that it includes in its place, and no comments.

Comments go because they often hold an earlier form of a passage, which would give a planted error away.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from flawline.errors import RefusedInput
from flawline.papers.latex.outline import CODE
from flawline.reading.text import read_text

MAX_DEPTH = 50
MAX_INCLUSIONS = 10_000
MAX_CHARS = 20_000_000

_TOKEN = re.compile(
    rf"""(?P<kept>\\begin\{{(?P<code>(?:{"|".join(sorted(CODE))})\*?)\}}.*?(?:\\end\{{(?P=code)\}}|\Z)
        |\\(?:verb\*?|lstinline(?:\[[^\]\n]*\])?)(?P<bar>[^A-Za-z\s{{\[])[^\n]*?(?P=bar)
        |\\(?:url|href|path|lstinline|mintinline\{{\w+\}})\{{[^{{}}\n]*\}}
        |\\let\s*\\[A-Za-z@]+\s*=?\s*\\iffalse)
    |(?P<dropped>^[ \t]*%[^\n]*\n?|%[^\n]*|\\begin\{{comment\}}.*?(?:\\end\{{comment\}}|\Z))
    |(?P<switched_off>\\iffalse(?![A-Za-z@]))
    |^[ \t]*(?P<end>\\endinput)(?![A-Za-z@])
    |\\(?P<importer>(?:sub)?(?:import|inputfrom|includefrom))\*?\s*\{{(?P<folder>[^{{}}]*)\}}\s*\{{(?P<imported>[^{{}}]+)\}}
    |\\(?P<command>input|include|subfile|InputIfFileExists)(?![A-Za-z@])
        (?:\s*\{{(?P<braced>(?:[^{{}}]|\{{\}})+)\}}|(?<=\\input)[ \t]+(?P<bare>[\w./-]+))
    |\\[^A-Za-z\n]""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_CONDITIONAL = re.compile(r"\\(if(?!f\b|thenelse)[A-Za-z@]*|else|fi)(?![A-Za-z@])|\\.|%[^\n]*")
_PATH_MACRO = re.compile(r"\\(?:(?:re)?newcommand\*?|def)\s*\{?(\\[A-Za-z]+)\}?\s*\{([\w./ -]*)\}")
_MISSING = "names a file that is missing. Add the file, or remove the command."
_SUBFILE_BODY = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.DOTALL)


@dataclass(frozen=True)
class Flattened:
    text: str
    files: frozenset[Path]
    missing: tuple[str, ...]
    """The preamble's inclusions that were not found, and stay as commands: TeX has many such files of its own."""


def flatten(root: Path, folder: Path | None = None) -> Flattened:
    """No file outside `folder`, by default the root's own, is read: its text would be sent to a provider."""
    flattener = _Flattener((folder or root.parent).resolve(), root.parent.resolve())
    text = flattener.read(root, root.parent.resolve(), ())
    if flattener.missing and not flattener.is_in_body:
        raise RefusedInput(f"{flattener.missing[0]} {_MISSING}")
    return Flattened(text, frozenset(flattener.files), tuple(each.rpartition(": ")[2] for each in flattener.missing))


@dataclass
class _Flattener:
    folder: Path
    base: Path
    files: list[Path] = field(default_factory=list)
    macros: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    is_in_body: bool = False
    chars: int = 0

    def read(self, path: Path, imported_from: Path, parents: tuple[Path, ...]) -> str:
        source, chain = read_text(path), (*parents, path.resolve())
        self.files.append(path.resolve())
        self.chars += len(source)
        if self.chars > MAX_CHARS or len(self.files) > MAX_INCLUSIONS:
            raise RefusedInput(
                f"{chain[0]}: the paper is over the limit of {MAX_CHARS:,} characters or {MAX_INCLUSIONS:,} inclusions."
            )
        pieces, position = [], 0
        while token := _TOKEN.search(source, position):
            pieces.append(source[position : token.start()])
            self._notice(pieces[-1])
            position = token.end()
            if token["end"]:
                return "".join(pieces)
            if token["switched_off"] and (end := _end_of_false_branch(source, position)):
                pieces.append("\\iftrue" * (end[1] == "else"))
                position = end.end()
            elif token["importer"] or token["command"]:
                pieces.append(self._include(token, path, imported_from, chain))
            elif not token["dropped"]:
                pieces.append(token[0])
        self._notice(source[position:])
        return "".join([*pieces, source[position:]])

    def _notice(self, text: str) -> None:
        self.macros.update(_PATH_MACRO.findall(text))
        self.is_in_body = self.is_in_body or "\\begin{document}" in text

    def _include(self, token: re.Match[str], parent: Path, imported_from: Path, chain: tuple[Path, ...]) -> str:
        written = (token["imported"] or token["braced"] or token["bare"]).strip().strip('"')
        if "#" in written + (token["folder"] or ""):
            return token[0]  # Part of a macro's definition.
        name = re.sub(r"(\\[A-Za-z]+)(?:\{\})?", lambda macro: self.macros.get(macro[1], macro[0]), written)
        line = token.string.count("\n", 0, token.start()) + 1
        place = f"{parent}, line {line}: {token[0]}"
        if token["importer"]:
            imported_from = (imported_from if token["importer"].startswith("sub") else self.base) / token["folder"]
        # LaTeX looks beside the root file, however deep the inclusion. The including file's folder is a last resort.
        tried = [
            (folder / spelling).resolve()
            for folder in (imported_from, self.base, parent.parent)
            for spelling in (f"{name}.tex", name)
        ]
        found = next((path for path in tried if path.is_relative_to(self.folder) and _is_file(path)), None)
        if found is None:
            if not all(path.is_relative_to(self.folder) for path in tried[:2]):
                raise RefusedInput(f"{place} leads outside the paper's folder, {self.folder}. Copy the file into it.")
            if token["command"] != "InputIfFileExists" and f"\\IfFileExists{{{written}" not in token.string:
                if self.is_in_body:
                    raise RefusedInput(f"{place} {_MISSING}")
                self.missing.append(place)
            return token[0]
        if found in chain:
            cycle = " → ".join(path.name for path in (*chain[chain.index(found) :], found))
            raise RefusedInput(f"{place} includes a file that is already being read: {cycle}.")
        if len(chain) > MAX_DEPTH:
            raise RefusedInput(f"{place} is nested over the limit of {MAX_DEPTH} files.")
        text = self.read(found, found.parent if token["command"] == "subfile" else imported_from, chain)
        body = _SUBFILE_BODY.search(text)
        text = body[1] if body and "\\documentclass" in text[: body.start()] and "{subfiles}" in text else text
        # A file's last line ends, even if it has no line feed. It must not leave a blank line, which ends a paragraph.
        return text.removesuffix("\n") + ("" if token.string.startswith("\n", token.end()) else "\n")


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _end_of_false_branch(source: str, start: int) -> re.Match[str] | None:
    """The `\\else` or `\\fi` that belongs to an `\\iffalse`."""
    depth = 0
    for token in _CONDITIONAL.finditer(source, start):
        if depth == 0 and token[1] in ("else", "fi"):
            return token
        depth += (token[1] or "").startswith("if") - (token[1] == "fi")
    return None
