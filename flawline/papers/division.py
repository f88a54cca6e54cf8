"""Papers divided into tune and eval. The division is by paper, so that no text is in both."""

import re
from collections.abc import Collection
from pathlib import Path

from flawline.digests import digest
from flawline.errors import RefusedInput, name_some, suggest
from flawline.reading.text import parse_json, read_text
from flawline.records import Json

_HEADERS = ("paper", "papers", "paper_id", "id", "tune")


def papers_of_part(papers: Collection[str], options: Json) -> list[str]:
    """All of them if the options ask for no part."""
    if "part" not in options:
        return sorted(papers)
    if "tune_list" in options:
        parts = _listed(Path(options["tune_list"]), papers)
    elif not 0 < options["tune"] < len(papers):
        raise RefusedInput(f"--tune is {options['tune']}, and must leave both parts some of the {len(papers)} papers.")
    else:
        shuffled = sorted(papers, key=lambda paper: digest([options.get("seed", 0), paper]))
        parts = {"tune": set(shuffled[: options["tune"]]), "eval": set(shuffled[options["tune"] :])}
    return sorted(parts[options["part"]])


def _listed(path: Path, papers: Collection[str]) -> dict[str, set[str]]:
    text = read_text(path)
    listed = parse_json(text, path) if text.lstrip().startswith(("[", "{", "//")) else _words(text, papers)
    listed = {name.strip().lower(): v for name, v in listed.items()} if isinstance(listed, dict) else {"tune": listed}
    parts = {}
    for part in ("tune", "eval")[: 1 + ("eval" in listed)]:
        names = listed.get(part)
        if not isinstance(names, list | dict) or not all(isinstance(name, str) for name in names):
            raise RefusedInput(f'{path}: "{part}" must be a list of papers\' ids, each in quotation marks.')
        parts[part] = {name.strip() for name in names}
        if unknown := sorted(parts[part].difference(papers)):
            hint = suggest(unknown[0], papers)
            hint = hint if hint.endswith("?") else f" Ids look like {min(papers)!r}."
            raise RefusedInput(f"{path}: there is no paper {name_some(map(repr, unknown))}.{hint}")
    parts.setdefault("eval", set(papers) - parts["tune"])
    if both := sorted(parts["tune"] & parts["eval"]):
        raise RefusedInput(f"{path}: {name_some(both)} cannot be in both tune and eval.")
    if not all(parts.values()):
        raise RefusedInput(f"{path}: tune and eval each need at least one paper.")
    return parts


def _words(text: str, papers: Collection[str]) -> list[str]:
    """One id a line, or several with commas between them. A heading and comments are skipped."""
    lines = [line.strip() for line in text.split("\n") if not line.lstrip().startswith("#")]
    cells = [cell for line in lines for cell in ([line] if line in papers else re.split(r"[,;\t]", line))]
    names = [name for cell in cells if (name := cell.strip().strip("\"'").strip())]
    return names[1:] if names and names[0].lower() in _HEADERS and names[0] not in papers else names
