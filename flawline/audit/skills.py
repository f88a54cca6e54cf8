"""Rules on how a task must be done, where keeping them can be told from an answer's text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from flawline.audit.tasks import Quote, Task

_SOFTENED = re.compile(r"(?i)\b(?:may|can|could|optional\w*|e\.g\.|such as|for example|hint|either|or|not|without)\b")
_NAMED_TOOL = re.compile(
    r"(?i)\bmust (?:use|be (?:done|written|computed|made) (?:with|using|in))\s+(?:the\s+)?`([\w.+-]+)`"
)
_TECHNIQUES = {
    "a regular expression": (
        r"(?i)\b(?:using|must use) (?:a )?(?:regex|regular expression)",
        r"\b(?:re|regex|grep|sed|awk|perl)\b|=~",
    ),
    "a lambda": (r"(?i)\b(?:using|must use) (?:a )?lambda\b", r"\blambda\b"),
    "map": (r"(?i)\b(?:using|must use) (?:the )?map function", r"\bmap\b"),
}


@dataclass(frozen=True)
class Skill:
    name: str
    quote: Quote
    sign: str

    def is_absent_from(self, source: str) -> bool:
        return re.search(self.sign, re.sub(r"(?m)^\s*#(?!!).*", "", source), re.IGNORECASE) is None


def required_skills(task: Task, file: str) -> Iterator[Skill]:
    for quote in task.find(file, r"(?i)\b(?:using|must)\b", most=50):
        for sentence in re.split(r"(?<=[.;])\s+(?=[A-Z])", quote.text):
            if _SOFTENED.search(sentence):
                continue
            if tool := _NAMED_TOOL.search(sentence):
                yield Skill(tool[1], quote, re.escape(tool[1].rstrip("0123456789.") or tool[1]))
            for name, (demand, sign) in _TECHNIQUES.items():
                if re.search(demand, sentence):
                    yield Skill(name, quote, sign)
