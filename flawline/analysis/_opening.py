"""The prompt with which an episode opens."""

import json

from flawline.analysis.budgets import budgets_of
from flawline.analysis.items import RESULT, SOLUTION, Brief
from flawline.benchmark import Variant
from flawline.prompts import fill


def opening_prompt(brief: Brief, variant: Variant, method: str) -> str:
    # An agent that sees no output still needs the columns' names.
    files = [
        f"{name}: {text.partition(chr(10))[0]}" if name.endswith(".csv") else f"{name}:\n{text}"
        for name, text in brief.files.items()
    ]
    budgets = budgets_of(variant)
    limits = {"cpu_s": str(budgets.cpu_s), "memory_mb": str(budgets.memory_mb)}
    words = {
        "instruction": brief.instruction,
        "data_card": brief.data_card,
        "files": "\n".join(files),
        "deliverables": "\n".join(f"- {line}" for line in _deliverables(brief)),
        "rules": fill(variant.templates["rules"], limits),
        "method": method,
    }
    return fill(variant.templates["prompt"], words)


def _deliverables(brief: Brief) -> list[str]:
    lines = [f"{SOLUTION}, a script that makes all the other files", RESULT]
    lines += [f"{name}, with the columns {', '.join(columns)}" for name, columns in brief.tables.items()]
    if figure := brief.figure:
        titles, entries = (" and ".join(map(json.dumps, texts)) for texts in (figure.axis_titles, figure.legend))
        legend = f", and the legend entries {entries}" if figure.legend else ""
        lines.append(f"{figure.file}, with the axis titles {titles}{legend}")
    return lines
