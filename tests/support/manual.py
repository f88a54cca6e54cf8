"""The manual's pages, read for their links and their commands."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "examples" / "README.md"])
PROGRAMS = ("flawline", "./flawline.sh")

_FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
_ANYTHING = "…"


@dataclass
class Command:
    line: str
    shown: list[str] = field(default_factory=list)

    @property
    def words(self):
        return shlex.split(self.line, comments=True)

    @property
    def is_flawlines(self):
        """`test` and `exec` belong to the script, and not to the program."""
        return len(self.words) > 1 and self.words[0] in PROGRAMS and self.words[1] not in ("test", "exec")

    @property
    def status(self):
        stated = re.search(r"# exits with (\d)", self.line)
        return int(stated[1]) if stated else 0

    def first_line_missing_from(self, printed):
        """The lines shown must be whole lines of the output, in order. Spacing is free, since tables are trimmed."""
        remaining = iter(" ".join(line.split()) for line in printed.splitlines())
        for shown in self.shown:
            parts = [re.escape(" ".join(part.split())) for part in shown.split(_ANYTHING)]
            if parts != ["", ""] and not any(re.fullmatch(".*".join(parts), line) for line in remaining):
                return shown
        return None


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def keyless_commands(text):
    """Those of each `console` block, with their output, and of each `sh` block that works on the examples."""
    commands = []
    for language, block in _FENCE.findall(text):
        if language == "console":
            for line in block.splitlines():
                if line.startswith("$ "):
                    commands.append(Command(line.removeprefix("$ ")))
                else:
                    commands[-1].shown.append(line)
        elif language == "sh" and "examples/" in block:
            commands += [command for command in map(Command, block.splitlines()) if command.is_flawlines]
    return commands


def all_commands(text):
    """Every line that calls the program, in a fenced or an indented block."""
    fenced = [line for language, block in _FENCE.findall(text) for line in block.splitlines()]
    indented = [line for line in _prose(text).splitlines() if line.startswith("    ")]
    lines = [line.strip().removeprefix("$ ") for line in (*fenced, *indented)]
    commands = [Command(line) for line in lines if line.startswith(PROGRAMS)]
    return [command for command in commands if command.is_flawlines]


def links(text):
    """The targets of links and pictures, but for those on the web."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", _prose(text)))
    return [target for target in targets if not target.startswith("https://")]


def anchors(text):
    """As GitHub names a heading."""
    headings = re.findall(r"^#+ (.+)$", _prose(text), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def _prose(text):
    return _FENCE.sub("", text)
