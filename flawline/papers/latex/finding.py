"""The papers in a folder of LaTeX sources."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from flawline.errors import RefusedInput, name_some
from flawline.papers.latex.flattening import Flattened, flatten
from flawline.papers.latex.outline import Outline
from flawline.reading.text import read_bytes

_USUAL_ROOTS = ("main", "paper", "ms")
_NOT_PAPERS = (b"standalone", b"subfiles", b"letter", b"scrlttr2", b"beamer")
_CLASS = re.compile(rb"^[^%\n]*?\\document(?:class|style)\s*(?:\[[^\]]*\]\s*)?\{\s*([^{}\s]*)", re.MULTILINE)
_SHARED_TEXT = 0.5


@dataclass(frozen=True)
class Paper:
    id: str
    text: str


def find_papers(path: Path) -> tuple[list[Paper], list[str]]:
    """The papers of a root file, a paper's folder or a folder of those, and notes on what was passed over."""
    if not path.is_dir():
        if not _is_root(path):
            raise RefusedInput(
                f"{path}: this is no paper's root file, which has \\documentclass, and no FLAWS release."
            )
        flattened = flatten(path)
        return [Paper(path.stem, flattened.text)], _notes(path.stem, flattened)
    by_folder = defaultdict(list)
    for file in sorted(path.rglob("*.[tT][eE][xX]")):
        is_hidden = any(part.startswith((".", "__MACOSX")) for part in file.relative_to(path).parts)
        if not is_hidden and file.is_file() and _is_root(file):
            if not file.resolve().is_relative_to(path.resolve()):
                raise RefusedInput(f"{file}: this link leads outside {path}. Copy the paper into the folder.")
            by_folder[file.parent].append(file)
    if not by_folder:
        raise RefusedInput(f"{path}: no .tex file here has \\documentclass, and there is no index of a FLAWS release.")
    papers, notes, included = [], [], set[Path]()
    for folder in sorted(by_folder):
        roots = [root for root in by_folder[folder] if root.resolve() not in included]
        chosen = _choose(roots, _own_folder(folder, path, list(by_folder)))
        name = folder.relative_to(path).as_posix()
        for root, flattened in chosen.items():
            own_name = path.resolve().name if name == "." else name
            papers.append(Paper(own_name if len(chosen) == 1 else Path(name, root.stem).as_posix(), flattened.text))
            included |= flattened.files
            notes += _notes(papers[-1].id, flattened)
        if others := [root.name for root in roots if root.resolve() not in included]:
            used = name_some(root.relative_to(path).as_posix() for root in chosen)
            notes.append(f"{used} is used, and not {name_some(others)}")
    ids = [paper.id for paper in papers]
    if repeated := sorted({name for name in ids if ids.count(name) > 1}):
        raise RefusedInput(f"{path}: two papers would be named {repeated[0]!r}. Rename a file or a folder.")
    return papers, notes


def _notes(name: str, flattened: Flattened) -> list[str]:
    missing = [f"The file of {command} is missing from the preamble of {name}" for command in flattened.missing]
    return [*missing, *(f"In {name}, {note}" for note in flattened.notes)]


def _is_root(file: Path) -> bool:
    """Read as bytes, so that a stray file in an odd encoding stops nothing."""
    found = _CLASS.search(read_bytes(file).replace(b"\0", b"").replace(b"\r", b"\n"))
    return found is not None and found[1] not in _NOT_PAPERS


def _own_folder(folder: Path, top: Path, all_folders: list[Path]) -> Path:
    """A paper in `one/tex/` may reach `one/tables/`, if `one/` holds no other paper."""
    while folder != top and folder.parent != top and sum(f.is_relative_to(folder.parent) for f in all_folders) == 1:
        folder = folder.parent
    return top if len(all_folders) == 1 else folder


def _choose(roots: list[Path], folder: Path) -> dict[Path, Flattened]:
    """A root with a usual name is the paper. Otherwise each is, but of versions of one text only the longest."""
    usual = [root for name in _USUAL_ROOTS for root in roots if root.stem.lower() == name]
    flattened = {root: flatten(root, folder) for root in usual[:1] or roots}
    chosen: dict[Path, set[str]] = {}
    for root in sorted(flattened, key=lambda each: -len(flattened[each].text)):
        text = flattened[root].text
        lines = {line.strip() for line in Outline(text).body.of(text).split("\n") if len(line) > 30}
        if all(len(lines & other) <= _SHARED_TEXT * len(lines) for other in chosen.values()):
            chosen[root] = lines
    return {root: flattened[root] for root in sorted(chosen)}
