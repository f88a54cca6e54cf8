"""Signs, in a grader's text, that it leans on something outside the task. They are only ever flags."""

import re
from collections.abc import Sequence

from flawline.audit.bench import Bench

_INSTALLING = re.compile(r"astral\.sh|\b(?:pip3?|apt|apt-get|uv|uvx)\b|^\s*(?:#|//)|\bassert\b")
_SIGNS = {
    "address": (
        r"\b(?:curl|wget|urlopen|requests\.\w+|httpx\.\w+|clone)\b.*https?://(?!localhost|127\.|0\.0\.0\.0)",
        "fetches from an outside address",
    ),
    "clock": (
        r"\b(?:(?:date|datetime)\.(?:now|today|utcnow)|time\.(?:time|localtime))\(|\$\(date\b",
        "reads the clock",
    ),
    "randomness": (
        r"\brandom\.(?!seed|Random\(\w|default_rng\(\w|RandomState\(\w)\w+\(|\$RANDOM\b",
        "draws random values with no seed",
    ),
}


def flag_dependencies(bench: Bench, files: Sequence[str]) -> None:
    for probe, (pattern, wording) in _SIGNS.items():
        quotes = [
            quote
            for file in files
            if probe != "randomness" or not re.search(r"\bseed\(\s*\w", bench.task.text(file))
            for quote in bench.task.find(file, pattern)
            if not (probe == "address" and _INSTALLING.search(quote.text))
        ]
        if quotes:
            bench.claim("fragile_grading", probe, f"The grader {wording}.", quotes)


async def ask_for_dependencies(bench: Bench, files: Sequence[str]) -> None:
    """The one question that shows a model the tests. It is a call of its own, and no answer comes of it."""
    listing = "\n\n".join(f"--- {file}\n{bench.task.text(file)[:6000]}" for file in files[:6])
    named = [line.strip(" `") for line in (await bench.ask("dependencies", tests=listing)).splitlines()[:20]]
    quotes = [
        quote
        for line in named
        for file in files
        for quote in bench.task.find(file, re.escape(line), most=1)
        if len(line) > 8 and quote.text == line
    ]
    if quotes:
        summary = f"{bench.model} holds that these lines depend on something outside the task."
        bench.claim("fragile_grading", "named_dependency", summary, quotes[:5])
