"""Reads one source as TeX would, as far as that decides which text is in the paper."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Protocol

from flawline.papers.latex._inclusions import INCLUDERS, INCLUSION
from flawline.papers.latex._macros import Macro, Macros, read_definition, without_comments
from flawline.papers.latex._origins import Traced, joined
from flawline.papers.latex._switches import Branch, Switches
from flawline.papers.latex._verbatim import Verbatim, end_of_delimited

_EDGE = re.compile(r"\\(?:begin|end)\s*\{([^{}]*)\}")
_LET = re.compile(r"\\let\s*\\([A-Za-z@]+)\s*=?\s*\\([A-Za-z@]+)")
_LIST = re.compile(r"\s*(?:\[[^\]]*\]\s*)?\{((?:[^{}]|\{\})*)\}")
_COMMENTS = re.compile(r"^[ \t]*%[^\n]*\n?|%[^\n]*", re.MULTILINE)
_LINE_END = re.compile(r"[ \t]*(?:%[^\n]*)?(?:\n|\Z)")
_UNLESS = re.compile(r"\\unless\s*\\(if[A-Za-z@]+)")
_NEVER = re.compile(r"\\if ?0(?=\s)")
_TAKES_ARGUMENT = re.compile(r"(?:\\[A-Za-z@]+\*?|[\]}])\s*\Z")
_GLOBAL = re.compile(r"\\global\s*\Z")
_LOOK_BACK = 60


@dataclass
class State:
    """What the sources have declared so far."""

    macros: Macros = field(default_factory=Macros)
    switches: Switches = field(default_factory=Switches)
    verbatim: Verbatim = field(default_factory=Verbatim)
    hidden_environments: set[str] = field(default_factory=lambda: {"comment"})
    only_included: set[str] | None = None
    is_in_body: bool = False
    has_ended: bool = False


class Host(Protocol):
    """Does what leads out of the source. Each `start` is the command's place in it."""

    def include(self, command: re.Match[str]) -> Traced: ...

    def traced(self, text: str, start: int) -> Traced:
        """A text that stands in the source at `start`."""

    def expand(self, name: str, expansion: str | None, start: int) -> Traced | None:
        """The text of a macro's use, or None if it brings in no file."""

    def load_package(self, name: str) -> None: ...


@cache
def _tokens(delimiters: str) -> re.Pattern[str]:
    return re.compile(
        r"(?P<comment>^[ \t]*%[^\n]*\n?|%[^\n]*)|\\(?P<name>(?:verb|lstinline)(?=@)|[A-Za-z@]+)|\\[^\n]"
        rf"|(?P<sign>[{{}}{re.escape(delimiters)}])",
        re.MULTILINE,
    )


class Scanner:
    def __init__(self, source: str, state: State, host: Host) -> None:
        self._source, self._state, self._host = source, state, host
        self._pieces: list[str] = []
        self._origins: list[int | Traced] = []
        """For each piece, its place in the source, or what it was brought in as."""
        self._position = 0
        self._definition_end = 0
        self._is_inner_document = False

    def text(self) -> Traced:
        """A handler that takes a token moves the position past it. Any other token is copied."""
        while not self._state.has_ended:
            tokens = _tokens("".join(sorted(self._state.verbatim.delimiters)))
            token = tokens.search(self._source, self._position)
            self._keep(token.start() if token else len(self._source))
            if token is None:
                break
            if token["comment"]:
                self._position = token.end()
            elif token["sign"]:
                self._sign(token)
            elif token["name"]:
                self._command(token)
            if self._position == token.start():
                self._keep(token.end())
        return joined(self._traced_pieces())

    def _traced_pieces(self) -> Iterator[Traced]:
        """Pieces that follow each other in the source are traced as one, since most are single tokens."""
        run: list[str] = []
        start = end = 0
        for piece, origin in zip(self._pieces, self._origins, strict=True):
            if run and origin != end:
                yield self._host.traced("".join(run), start)
                run = []
            if isinstance(origin, Traced):
                yield origin.cut(0, len(piece))
                continue
            if not run:
                start = origin
            run.append(piece)
            end = origin + len(piece)
        yield self._host.traced("".join(run), start)

    def _add(self, piece: str | Traced) -> None:
        self._pieces.append(piece if isinstance(piece, str) else piece.text)
        self._origins.append(self._position if isinstance(piece, str) else piece)

    def _keep(self, end: int | None) -> None:
        if end is not None and end > self._position:
            self._add(self._source[self._position : end])
            self._position = end

    def _drop(self, end: int) -> None:
        """With its line, if nothing else is on it: a blank line would end the paragraph."""
        opens_line = not self._pieces or self._pieces[-1].rstrip(" \t").endswith("\n")
        rest = _LINE_END.match(self._source, end) if opens_line else None
        if rest and self._pieces:
            self._pieces[-1] = self._pieces[-1].rstrip(" \t")
        self._position = rest.end() if rest else end

    def _follows(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self._source, max(self._position - _LOOK_BACK, 0), self._position))

    def _sign(self, token: re.Match[str]) -> None:
        if token[0] == "{":
            self._state.switches.enter("argument" if self._follows(_TAKES_ARGUMENT) else "group")
        elif token[0] == "}":
            self._state.switches.leave_braces()
        else:
            self._keep(end_of_delimited(self._source, token.start()))

    def _command(self, token: re.Match[str]) -> None:
        """Inside a definition nothing is run, but for \\iffalse, which is false whenever it is run."""
        is_run = token.start() >= self._definition_end
        handlers: list[Callable[[re.Match[str]], None]] = [self._literal, self._alias, self._conditional]
        if is_run:
            handlers += [self._environment, self._declaration, self._end_of_input, self._inclusion, self._macro]
        for handler in handlers:
            handler(token)
            if self._position != token.start():
                return

    def _literal(self, token: re.Match[str]) -> None:
        state, source = self._state, self._source
        edge = _EDGE.match(source, token.start()) if token["name"] == "begin" else None
        if edge is None or token.start() < self._definition_end:
            self._keep(state.verbatim.end_of_command(token["name"], source, token.end()))
            return
        is_hidden = edge[1] in state.hidden_environments
        if is_hidden or edge[1].removesuffix("*") in state.verbatim.environments:
            closing = f"\\end{{{edge[1]}}}"
            found = source.find(closing, edge.end())
            end = found + len(closing) if found >= 0 else len(source)
            if is_hidden:
                self._position = end
            else:
                self._keep(end)

    def _alias(self, token: re.Match[str]) -> None:
        alias, state = _LET.match(self._source, token.start()), self._state
        if alias is None:
            return
        name, meaning = alias.groups()
        if token.start() >= self._definition_end:
            state.verbatim.notice_alias(name, f"\\{meaning}")
            if name.startswith("if"):
                state.switches.set(name[2:], state.switches.value_of(meaning), self._follows(_GLOBAL))
            elif meaning in state.macros.known:
                state.macros.define(name, state.macros.known[meaning])
            elif meaning in INCLUDERS:
                count = 2 if INCLUSION.fullmatch(f"\\{meaning}{{a}}{{b}}") else 1
                state.macros.define(name, Macro(f"\\{meaning}" + "{#1}" + "{#2}" * (count - 1), count))
        self._keep(alias.end())

    def _conditional(self, token: re.Match[str]) -> None:
        switches, source, name = self._state.switches, self._source, token["name"]
        is_run = token.start() >= self._definition_end
        if name == "iffalse" or _NEVER.match(source, token.start()):
            self._skip_first_branch(token.end(), is_marked=True)
        elif not is_run:
            return
        elif name in ("else", "fi") and switches.branches:
            self._end_branch(token)
        elif (negated := _UNLESS.match(source, token.start())) and switches.value_of(negated[1]) is not None:
            self._open(not switches.value_of(negated[1]), negated.end(), is_marked=False)
        elif switches.opens_conditional(name, source, token.end()):
            self._open(switches.value_of(name), token.end(), is_marked=name == "iftrue")

    def _open(self, value: bool | None, end: int, is_marked: bool) -> None:
        if value is False:
            self._skip_first_branch(end, is_marked)
            return
        if value is None and self._state.switches.end_of_branch(self._source, end) is None:
            return  # With no \fi, it was no conditional.
        branch = Branch(is_certain=value is not None, is_marked=is_marked or value is None)
        self._state.switches.branches.append(branch)
        (self._keep if branch.is_marked else self._drop)(end)

    def _skip_first_branch(self, start: int, is_marked: bool) -> None:
        closing = self._state.switches.end_of_branch(self._source, start)
        if closing is None:
            return
        if closing[1] == "else" and start >= self._definition_end:
            self._state.switches.branches.append(Branch(is_certain=True, is_marked=is_marked))
        if is_marked:
            self._add("\\iftrue" if closing[1] == "else" else "")
            self._position = closing.end()
        else:
            self._drop(closing.end())

    def _end_branch(self, token: re.Match[str]) -> None:
        switches = self._state.switches
        branch = switches.branches[-1]
        if token["name"] == "fi":
            switches.branches.pop()
            (self._keep if branch.is_marked else self._drop)(token.end())
        elif branch.is_certain and (closing := switches.end_of_branch(self._source, token.end())):
            self._position = closing.start()

    def _environment(self, token: re.Match[str]) -> None:
        state, edge = self._state, _EDGE.match(self._source, token.start())
        is_document = edge is not None and edge[1] == "document"
        if edge is None and token["name"] not in ("begingroup", "endgroup"):
            return
        self._keep(edge.end() if edge else token.end())
        if token["name"].startswith("begin") and is_document:
            # A figure or a chapter may be a document too, whose end is not the paper's.
            self._is_inner_document, state.is_in_body = state.is_in_body, True
        elif token["name"].startswith("begin"):
            state.switches.enter("environment")
        elif not is_document:
            state.switches.leave_environment()
        elif state.switches.is_certain:
            rest = _COMMENTS.sub("", self._source[self._position :])
            self._add("\n" if rest.strip() else rest)
            self._position = len(self._source)
            state.has_ended = not self._is_inner_document

    def _declaration(self, token: re.Match[str]) -> None:
        state, source, name = self._state, self._source, token["name"]
        if definition := read_definition(source, token.start()):
            if not (definition.is_default and definition.name in state.macros.known):
                state.macros.define(definition.name, definition.macro)
                state.verbatim.notice_alias(definition.name, definition.macro.body)
            self._definition_end = definition.end
        elif name in ("includeonly", "usepackage", "excludecomment") and (listed := _LIST.match(source, token.end())):
            written = state.macros.in_path(_COMMENTS.sub("", listed[1]))
            self._obey_list(name, [entry.strip() for entry in written.split(",")])
        else:
            self._keep(state.verbatim.declare(source, token.start()))
            self._keep(state.switches.obey(name, source, token.start(), self._follows(_GLOBAL)))

    def _obey_list(self, command: str, entries: list[str]) -> None:
        if command == "usepackage":
            for entry in entries:
                self._host.load_package(entry)
        elif not self._state.switches.is_certain:
            return
        elif command == "includeonly":
            self._state.only_included = {entry.removesuffix(".tex") for entry in entries}
        else:
            self._state.hidden_environments.update(entries)

    def _end_of_input(self, token: re.Match[str]) -> None:
        """TeX still reads the rest of the line."""
        if token["name"] == "endinput" and self._state.switches.is_certain:
            line_end = self._source.find("\n", token.end())
            self._source = self._source[: line_end + 1] if line_end >= 0 else self._source
            self._drop(token.end())

    def _inclusion(self, token: re.Match[str]) -> None:
        command = INCLUSION.match(self._source, token.start()) if token["name"] in INCLUDERS else None
        if command:
            self._add(self._host.include(command))
            self._position = command.end()

    def _macro(self, token: re.Match[str]) -> None:
        """One that includes a file is replaced by its text. Any other stays, and may set switches."""
        state, name = self._state, token["name"]
        if name not in state.macros.known or name in INCLUDERS:
            return
        reached = state.macros.reached_by(name)
        if INCLUDERS.isdisjoint(reached):
            state.switches.obey_macro(state.macros.known[name].body, reached)
            return
        expanded = state.macros.known[name].expand(self._source, token.end())
        expansion, end = expanded or (None, token.end())
        text = self._host.expand(name, expansion, token.start())
        self._add(without_comments(self._source[token.start() : end]) if text is None else text)
        self._position = end
