"""Which file of a folder is the paper."""

from pathlib import Path

from flawline.errors import RefusedInput, name_some
from flawline.papers.latex.finding import _USUAL_ROOTS, _is_root
from flawline.papers.latex.flattening import flatten

MAX_FILES = 50_000
_NOT_THE_AUTHORS = ("__MACOSX", "flawline-data", "node_modules")


def files_in(folder: Path) -> list[Path]:
    """Without hidden ones, and without links that lead outside: their text would be sent to a provider."""
    files: list[Path] = []
    waiting = [folder]
    while waiting:
        for path in waiting.pop().iterdir():
            if path.name.startswith(".") or path.name in _NOT_THE_AUTHORS:
                continue
            if path.is_dir() and not path.is_symlink():
                waiting.append(path)
            elif path.is_file() and path.resolve().is_relative_to(folder.resolve()):
                files.append(path)
        if len(files) > MAX_FILES:
            raise RefusedInput(f"{folder}: this holds over {MAX_FILES:,} files. Give the paper's own folder.")
    return sorted(files)


def root_of(files: list[Path], folder: Path) -> tuple[Path, list[Path]] | None:
    """The root file, and the other documents that it does not include.

    Of the roots nearest the top, it is the one with a usual name, or else the one with the longest text.
    """
    roots = [file for file in files if file.suffix.lower() == ".tex" and _is_root(file)]
    if not roots:
        return None
    least_depth = min(len(root.parts) for root in roots)
    nearest = [root for root in roots if len(root.parts) == least_depth]
    usual = [root for name in _USUAL_ROOTS for root in nearest if root.stem.lower() == name]
    candidates = usual or nearest
    if len({root.parent for root in candidates}) > 1:
        names = name_some(root.relative_to(folder) for root in candidates)
        raise RefusedInput(f"{folder}: this holds several papers: {names}. Give the folder or the root file of one.")
    flattened = {root: flatten(root, folder) for root in usual[:1] or nearest}
    chosen = max(flattened, key=lambda root: len(flattened[root].text))
    return chosen, [root for root in roots if root.resolve() not in flattened[chosen].files]
