"""A paper's own macros, as far as is needed to follow those that include a file or set a switch."""

import re
from dataclasses import dataclass, field

_NAME = r"\\(?P<name>[A-Za-z@]+)"
_LATEX = re.compile(
    rf"\\(?:(?:new|renew|(?P<is_default>provide))command|DeclareRobustCommand|(?:re)?newrobustcmd)\*?\s*\{{?\s*{_NAME}"
    r"\s*\}?\s*(?:\[\s*(?P<count>\d)\s*\]\s*(?:\[(?P<default>[^\]]*)\]\s*)?)?(?:%[^\n]*\s*)?(?=\{)"
)
_TEX = re.compile(rf"\\[gex]?def\s*{_NAME}\s*(?P<parameters>[^{{}}%\n]{{0,80}})(?:%[^\n]*)?\s*(?=\{{)")
_XPARSE = re.compile(
    rf"\\(?:New|Renew|Provide|Declare)DocumentCommand\s*\{{?\s*{_NAME}\s*\}}?\s*"
    r"\{(?P<specification>(?:[^{}]|\{[^{}]*\})*)\}\s*(?:%[^\n]*\s*)?(?=\{)"
)
_XPARSE_ARGUMENTS = re.compile(r"\s*(?:\+?O\{(?P<default>[^{}]*)\})?(?P<mandatory>(?:\s*\+?m)*)\s*")
_GROUPING = re.compile(r"\\.|%[^\n]*|[{}]", re.DOTALL)
_LITERAL_GROUPING = re.compile(r"[{}\n]")
_COMMAND = re.compile(r"\\([A-Za-z@]+)")
_COMMENT = re.compile(r"(\\.)|%[^\n]*\n?[ \t]*", re.DOTALL)
_SPACE = re.compile(r"(?:\s|%[^\n]*)*")
_OPTIONAL = re.compile(r"\s*\[((?:[^\]{}]|\{[^{}]*\})*)\]")
_ONE_TOKEN = re.compile(r"\\[A-Za-z@]+|\\?[^{}]")
_PARAMETER = re.compile(r"(\\[A-Za-z@]+)?#([1-9#])")
_IN_PATH = re.compile(r"\\([A-Za-z@]+)(?:\{\}|\s*)")
_MOST_PATH_LEVELS, _MOST_PATH_CHARS = 8, 4096


@dataclass(frozen=True)
class Macro:
    body: str
    count: int | None = 0
    """Of its arguments. None if they are delimited, or of a kind that is not followed."""
    default: str | None = None
    """Of the first argument, if that is optional."""

    def expand(self, source: str, position: int) -> tuple[str, int] | None:
        """The body with the arguments that start at `position`, and their end. None if they cannot be read."""
        if self.count is None:
            return None
        arguments = []
        if self.default is not None:
            optional = _OPTIONAL.match(source, position)
            arguments.append(optional[1] if optional else self.default)
            position = optional.end() if optional else position
        while len(arguments) < self.count:
            space = _SPACE.match(source, position)
            start = space.end() if space else position
            if end := group_end(source, start):
                arguments.append(without_comments(source[start + 1 : end - 1]))
            elif token := _ONE_TOKEN.match(source, start):
                arguments.append(token[0])
                end = token.end()
            else:
                return None
            position = end
        values = {str(number): argument for number, argument in enumerate(arguments, 1)} | {"#": "#"}

        def substitute(parameter: re.Match[str]) -> str:
            # An argument must not run into the name of the command before it.
            return (f"{parameter[1]} " if parameter[1] else "") + values.get(parameter[2], "")

        return _PARAMETER.sub(substitute, self.body), position


@dataclass(frozen=True)
class Definition:
    name: str
    macro: Macro
    end: int
    is_default: bool
    """Whether it yields to an earlier one."""


def read_definition(source: str, start: int) -> Definition | None:
    head = _LATEX.match(source, start) or _TEX.match(source, start) or _XPARSE.match(source, start)
    end = group_end(source, head.end()) if head else None
    if head is None or end is None:
        return None
    body, parts = without_comments(source[head.end() + 1 : end - 1]), head.groupdict()
    if head.re is _LATEX:
        macro = Macro(body, int(parts["count"] or 0), parts["default"])
    elif head.re is _TEX:
        is_plain = re.fullmatch(r"(?:#\d)*", parts["parameters"].strip())
        macro = Macro(body, parts["parameters"].count("#") if is_plain else None)
    elif arguments := _XPARSE_ARGUMENTS.fullmatch(parts["specification"]):
        count = arguments["mandatory"].count("m") + (arguments["default"] is not None)
        macro = Macro(body, count, arguments["default"])
    else:
        macro = Macro(body, None)
    return Definition(head["name"], macro, end, bool(parts.get("is_default")))


def group_end(source: str, start: int, is_literal: bool = False) -> int | None:
    """The end of the braces that open at `start`. A literal text has no comments or escapes, and is on one line."""
    if not source.startswith("{", start):
        return None
    depth = 0
    for token in (_LITERAL_GROUPING if is_literal else _GROUPING).finditer(source, start):
        if token[0] == "\n":
            return None
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            return token.end()
    return None


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or "", text)


@dataclass
class Macros:
    known: dict[str, Macro] = field(default_factory=dict)
    _reached: dict[str, set[str]] = field(default_factory=dict)

    def define(self, name: str, macro: Macro) -> None:
        self.known[name] = macro
        self._reached.clear()

    def reached_by(self, name: str) -> set[str]:
        """The commands that a macro runs, by itself or through others."""
        if name not in self._reached:
            reached, waiting = set[str](), [name]
            while waiting:
                macro = self.known.get(waiting.pop())
                new = set(_COMMAND.findall(macro.body)) - reached if macro else set()
                reached |= new
                waiting += new
            self._reached[name] = reached
        return self._reached[name]

    def in_path(self, written: str) -> str:
        """A file's name, with the macros in it replaced."""

        def value_of(command: re.Match[str]) -> str:
            macro = self.known.get(command[1])
            return macro.body if macro and macro.count == 0 else command[0]

        for _ in range(_MOST_PATH_LEVELS):
            written = _IN_PATH.sub(value_of, written)[:_MOST_PATH_CHARS]
        return written.strip()
