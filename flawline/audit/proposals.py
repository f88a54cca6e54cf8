"""Reading what a model proposes. A proposal is only ever run, never believed."""

import re

from flawline.audit.tasks import Quote, Task

_BLOCK = re.compile(r"(?ms)^ {0,3}```[ \t]*(\w*)[^\n]*\n(.*?)^ {0,3}```")
_REQUIREMENT = re.compile(r"(?m)^\s*#\s*Breaks:\s*(.+)$")
_MAX_CHARS = 50_000
APPROACHES = (
    "Write the plainest solution that you can.",
    "Go through the statement's rules one at a time, and give each its own step.",
    "Find a way of solving it other than the most obvious one, and mind the edge cases.",
)
"""Each independent solution is asked for in other words, so that a model at temperature 0 does not repeat itself."""


def code_blocks(reply: str, *languages: str) -> list[str]:
    return [
        code
        for language, code in _BLOCK.findall(reply)
        if language.lower() in ("", *languages) and len(code) < _MAX_CHARS
    ]


def broken_requirement(task: Task, file: str, code: str) -> Quote | None:
    """The line that a near miss says it breaks, if the instruction really has those words."""
    stated = _REQUIREMENT.search(code)
    words = stated[1].strip(" \"'`").split() if stated else []
    return next(iter(task.find(file, r"\s+".join(map(re.escape, words)))), None) if len(words) >= 2 else None
