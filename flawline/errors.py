"""Errors whose message is written for the user and shown without a traceback."""

from collections.abc import Iterable


class RefusedInput(Exception):
    """Input that cannot be used. The message names the file, the place and the cause."""


class DamagedData(RefusedInput):
    """Stored data that is no longer what Flawline wrote."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence to end a message about an unknown name: the likely spelling, or else the choices."""
    from rapidfuzz import fuzz, process

    choices = sorted(known)
    match = process.extractOne(name, choices, scorer=fuzz.ratio, processor=str.lower, score_cutoff=70)
    if match:
        return f" Did you mean {match[0]!r}?"
    return f" Known: {', '.join(choices)}." if choices else ""


def name_some(names: Iterable[object], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    listed = [str(name) for name in names]
    rest = f" and {len(listed) - most} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest
