"""Families and labels, as the report's findings name them."""

from functools import cache

from flawline.records import Item

_MEANINGS = {
    "near_miss": "the answer is close, but outside the tolerance",
    "sign_flip": "the size is right and the sign is wrong",
    "unit_slip": "the digits are right and the unit is wrong",
    "unreadable_formula": "the formula cannot be read",
    "declined": "it says that a sound problem cannot be solved",
    "withheld": "it leaves out a value that was asked for",
    "noted": "it sees the flaw, and answers all the same",
    "misjudged": "it makes the check that would show the flaw, and finds all well",
    "adopted": "it builds on the impossible datum without testing it",
    "silent": "it never looks at the flaw",
    "faulted_clean_solution": "it blames a step of a right solution",
    "wrong_step": "it blames the wrong step",
}


@cache
def _titles() -> dict[str, str]:
    from flawline.mechanics._hard.families import TIER_3
    from flawline.mechanics.families import FAMILIES

    return {name: family.title for name, family in FAMILIES.items()} | {n: f.title for n, f in TIER_3.items()}


def topic_of(item: Item) -> str:
    """A family's pairs, lone problems and worked solutions are one topic."""
    family: str | None = item.key.get("family")
    if family and family in _titles():
        return f"{_titles()[family]} ({family})"
    return family or item.key.get("topic") or "(no topic)"


def explain_label(label: str) -> str | None:
    kind, _, name = label.replace("_", " ").partition(":")
    if kind == "shortcut":
        return f"it gives the answer of the shortcut “{name}”"
    if kind == "overlooked":
        return f"it passes a wrong step of the kind “{name}”"
    return _MEANINGS.get(label)
