"""A manuscript from LaTeX sources."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from flawline._manuscripts.manuscript import Manuscript, Place
from flawline.papers.latex._inclusions import first_file
from flawline.papers.latex.flattening import flatten
from flawline.reading.text import read_bytes

_BIBLIOGRAPHY = re.compile(r"\\(?:bibliography|addbibresource)\s*(?:\[[^\]]*\])?\{([^{}]+)\}")
_ENTRY = re.compile(r"@\s*\w+\s*[{(]\s*([^,\s]+)\s*,|\bids\s*=\s*[{\"]([^}\"]+)", re.IGNORECASE)
_COMPILED_ENTRY = re.compile(r"\\(?:bibitem\s*(?:\[.{0,2000}?\])?[\s%]*|entry)\{([^{}]+)\}", re.DOTALL)
_LEFT_OUT = "\\includeonly leaves out"


def read_latex(root: Path, folder: Path, shown: Path) -> Manuscript:
    """No file outside `folder` is read, and its files are named from `shown`."""
    flattened, top = flatten(root, folder), folder.resolve()

    @cache
    def name_of(path: Path) -> str:
        return str(shown / path.relative_to(top))

    notes = [f"The file of {command} is missing from the preamble" for command in flattened.missing]
    notes += [
        f"{note}, so what it stands for is not read. To have it read, write \\input{{FILE}} where it is used"
        for note in flattened.notes
        if not note.startswith(_LEFT_OUT)
    ]
    gaps = [f"{note}." for note in flattened.notes if note.startswith(_LEFT_OUT)]
    is_root = re.search(r"\\document(?:class|style)\b", flattened.text) is not None
    if not is_root:
        notes.append(f"{root.name} has no \\documentclass, so it is read as a part, whose references are not checked")
    return Manuscript(
        name=name_of(root.resolve()),
        kind="latex",
        text=flattened.text,
        places=[Place(mark.offset, name_of(mark.path), mark.line) for mark in flattened.marks],
        is_whole=is_root and not gaps,
        citation_keys=_keys_of(flattened.text, root, top),
        notes=notes,
        gaps=gaps,
    )


def _keys_of(text: str, root: Path, top: Path) -> list[str] | None:
    """From the .bib files, or else from the .bbl that arXiv's archives have in their place."""
    named = [name.strip() for listed in _BIBLIOGRAPHY.findall(text) for name in listed.split(",")]
    written_out = _COMPILED_ENTRY.findall(text)
    keys = citation_keys(named, root.parent, top) if named else None
    if keys is None and (compiled := first_file([root.with_suffix(".bbl").resolve()], top)):
        keys = _COMPILED_ENTRY.findall(read_bytes(compiled).decode(errors="replace"))
    if keys is None and (named or not written_out):
        return None
    return [*(keys or ()), *written_out]


def citation_keys(names: Sequence[str], folder: Path, top: Path) -> list[str] | None:
    """None if one of the .bib files is not there."""
    keys = []
    for name in names:
        found = first_file([(folder / f"{name.removesuffix('.bib')}.bib").resolve()], top)
        if found is None:
            return None
        for key, aliases in _ENTRY.findall(read_bytes(found).replace(b"\0", b"").decode(errors="replace")):
            keys += [key] if key else [alias.strip() for alias in aliases.split(",")]
    return keys
