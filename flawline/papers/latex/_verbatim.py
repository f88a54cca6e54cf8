"""The stretches of a source that TeX does not interpret, in which a % starts no comment."""

import re
from dataclasses import dataclass, field

from flawline.papers.latex._macros import group_end
from flawline.papers.latex.outline import CODE

_OPTIONS = r"\*?(?:\[(?:[^\[\]{}\n]|\{[^{}\n]*\})*\])?"
_PLAIN, _NAMED = re.compile(_OPTIONS), re.compile(rf"{_OPTIONS}\{{[^{{}}\n]*\}}")
# What stands between each command and its literal text.
_COMMANDS = {
    "verb": re.compile(r"\*?"),
    **dict.fromkeys(("Verb", "spverb", "lstinline", "url", "nolinkurl", "href", "path", "doi"), _PLAIN),
    **dict.fromkeys(("mintinline", "mint", "SaveVerb"), _NAMED),
}
_ONLY_BRACED = ("href", "path", "doi")
_ENVIRONMENTS = {*CODE, "BVerbatim", "LVerbatim", "spverbatim", "tcblisting"}
_SHORT = re.compile(
    rf"\\(?:(?P<made>MakeShortVerb|DefineShortVerb|lstMakeShortInline)|DeleteShortVerb|UndefineShortVerb"
    rf"|lstDeleteShortInline){_OPTIONS}\s*\{{?\\?(?P<sign>[^A-Za-z\s{{}}\\%])\}}?"
)
_NEW_ENVIRONMENT = re.compile(
    rf"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting|NewTCBListing){_OPTIONS}\s*\{{(\w+)\}}"
)
_MINTED = re.compile(r"\\newmint(?P<kind>ed|inline|)(?:\[(?P<name>\w+)\])?\{(?P<language>\w+)\}")
_MINTED_SUFFIXES = {"ed": "code", "inline": "inline", "": ""}


@dataclass
class Verbatim:
    """The commands, environments and short delimiters that are verbatim so far."""

    commands: dict[str, re.Pattern[str]] = field(default_factory=_COMMANDS.copy)
    environments: set[str] = field(default_factory=_ENVIRONMENTS.copy)
    delimiters: set[str] = field(default_factory=set)

    def declare(self, source: str, start: int) -> int | None:
        """Takes note of a command at `start` that makes something verbatim, and gives its end."""
        if short := _SHORT.match(source, start):
            (self.delimiters.add if short["made"] else self.delimiters.discard)(short["sign"])
            return short.end()
        if environment := _NEW_ENVIRONMENT.match(source, start):
            self.environments.add(environment[1])
            return environment.end()
        if minted := _MINTED.match(source, start):
            name = minted["name"] or minted["language"] + _MINTED_SUFFIXES[minted["kind"]]
            if minted["kind"] == "ed":
                self.environments.add(name)
            else:
                self.commands[name] = _PLAIN
            return minted.end()
        return None

    def notice_alias(self, name: str, body: str) -> None:
        """A macro that ends in a verbatim command, short of its text, is one too."""
        last = re.match(r"\s*\\([A-Za-z]+)", body)
        if last and last[1] in self.commands and self.commands[last[1]].fullmatch(body.rstrip(), last.end()):
            self.commands[name] = _PLAIN

    def end_of_command(self, name: str, source: str, position: int) -> int | None:
        """The end of the literal text of the command whose name ends at `position`."""
        lead = self.commands[name].match(source, position) if name in self.commands else None
        if lead is None:
            return None
        if source.startswith("{", lead.end()) and name != "verb":
            return group_end(source, lead.end(), is_literal=True)
        return None if name in _ONLY_BRACED else end_of_delimited(source, lead.end())


def end_of_delimited(source: str, start: int) -> int | None:
    """The end of a text that the sign at `start` opens and closes, on one line."""
    sign = source[start : start + 1]
    if not sign or sign.isalpha() or sign.isspace() or sign in "\\}":
        return None
    closing = re.compile(rf"{re.escape(sign)}|\n").search(source, start + 1)
    return closing.end() if closing and closing[0] == sign else None
