"""TeX's conditionals. A branch is dropped only if it is certain that TeX would skip it."""

import re
from collections.abc import Set
from dataclasses import dataclass, field
from typing import Literal

_PRIMITIVES = frozenset(
    {"if", "ifx", "ifcat", "ifnum", "ifdim", "ifodd", "ifcase", "ifdefined", "ifcsname", "iftrue", "iffalse"}
    | {"ifmmode", "ifvmode", "ifhmode", "ifinner", "ifvoid", "ifeof", "ifpdf", "ifxetex", "ifluatex"}
)
_NAMED_SETTERS = frozenset({"setboolean", "setbool", "booltrue", "boolfalse"})
_DECLARED = re.compile(r"\\newif\s*\\if(?P<plain>[A-Za-z@]+)|\\newbool(?:ean)?\s*\{(?P<named>[A-Za-z@]+)\}")
_SET_BY_NAME = re.compile(
    r"\\(?:setbool(?:ean)?\s*\{([A-Za-z@]+)\}\s*\{([^{}]*)\}|bool(true|false)\s*\{([A-Za-z@]+)\})"
)
_SETTER = re.compile(r"([A-Za-z@]+)(true|false)")
_ONLY_SETTERS = re.compile(r"(?:\s*(?:\\global\s*)?\\[A-Za-z@]+(?:true|false))+\s*")
_SKIPPED = re.compile(r"\\newif\s*\\[A-Za-z@]+|\\([A-Za-z@]+)|\\.|%[^\n]*")
_NO_CONDITIONAL = re.compile(r"iff|ifthenelse|ifblank|if(?:def|undef|cs|str|num|dim)[a-z]*")
_BRACE_FOLLOWS = re.compile(r"\s*\{")
_VALUES = {"true": True, "false": False}

Scope = Literal["group", "environment", "argument"]
"""What is set in a group or an environment ends with it. An argument may be run as a group, as none, or not at all."""


@dataclass(frozen=True)
class Branch:
    """The part of a conditional that is being read."""

    is_certain: bool
    is_marked: bool
    """Whether the conditional's own commands stay in the text."""


@dataclass
class Switches:
    values: dict[str, bool | None] = field(default_factory=dict)
    """By name, without its `if`. None where it cannot be known."""
    branches: list[Branch] = field(default_factory=list)
    _scopes: list[tuple[Scope, dict[str, bool | None]]] = field(default_factory=list)

    @property
    def is_certain(self) -> bool:
        """Whether TeX is sure to run what is being read."""
        in_argument = any(scope == "argument" for scope, _ in self._scopes)
        return not in_argument and all(branch.is_certain for branch in self.branches)

    def opens_conditional(self, name: str, source: str, end: int) -> bool:
        """Such as \\iftoggle and \\ifthenelse take their branches in braces, and have no \\fi."""
        if not name.startswith("if"):
            return False
        if name in _PRIMITIVES or name[2:] in self.values:
            return True
        return not _NO_CONDITIONAL.fullmatch(name) and not _BRACE_FOLLOWS.match(source, end)

    def value_of(self, conditional: str) -> bool | None:
        name = conditional.removeprefix("if")
        return _VALUES[name] if name in _VALUES else self.values.get(name)

    def end_of_branch(self, source: str, start: int) -> re.Match[str] | None:
        """The \\else or \\fi that ends the branch which starts here."""
        depth = 0
        for token in _SKIPPED.finditer(source, start):
            name = token[1] or ""
            if depth == 0 and name in ("else", "fi"):
                return token
            depth += self.opens_conditional(name, source, token.end()) - (name == "fi")
        return None

    def obey_macro(self, body: str, reached: Set[str]) -> None:
        """A macro that only sets switches is obeyed. After any other, those that it may have set are not known."""
        if _ONLY_SETTERS.fullmatch(body):
            for name, word in _SETTER.findall(body):
                if name in self.values:
                    self.set(name, _VALUES[word], is_global="\\global" in body)
            return
        for name, value in list(self.values.items()):
            opposite = f"{name}false" if value else f"{name}true"
            if opposite in reached or not _NAMED_SETTERS.isdisjoint(reached):
                self.set(name, None, is_global=True)

    def obey(self, name: str, source: str, start: int, is_global: bool) -> int | None:
        """Declares or sets a switch, if the command at `start` does, and gives that command's end."""
        if declared := _DECLARED.match(source, start):
            self.set(declared["plain"] or declared["named"], False, is_global=True)
            return declared.end()
        if named := _SET_BY_NAME.match(source, start):
            self.set(named[1] or named[4], _VALUES.get((named[2] or named[3] or "").lower()), is_global)
            return named.end()
        setter = _SETTER.fullmatch(name)
        if setter and setter[1] in self.values:
            self.set(setter[1], _VALUES[setter[2]], is_global)
            return start + 1 + len(name)
        return None

    def set(self, name: str, value: bool | None, is_global: bool = False) -> None:
        earlier = self.values.get(name, value)
        self.values[name] = value if self.is_certain or value == earlier else None
        if is_global:
            for _, outer in self._scopes:
                outer.pop(name, None)
        elif self._scopes:
            self._scopes[-1][1].setdefault(name, earlier)

    def enter(self, scope: Scope) -> None:
        self._scopes.append((scope, {}))

    def leave_environment(self) -> None:
        if self._scopes and self._scopes[-1][0] == "environment":
            self.values |= self._scopes.pop()[1]

    def leave_braces(self) -> None:
        """An argument may open an environment that another closes."""
        while self._scopes and self._scopes[-1][0] == "environment":
            self._scopes.pop()
        if self._scopes:
            scope, outer = self._scopes.pop()
            self.values |= outer if scope == "group" else {}
