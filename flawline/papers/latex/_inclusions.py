"""The commands that include a file, and where LaTeX looks for it."""

import re
from collections.abc import Sequence
from pathlib import Path

INCLUDERS = frozenset(
    {"input", "include", "subfile", "subfileinclude", "InputIfFileExists"}
    | {f"{sub}{name}" for sub in ("", "sub") for name in ("import", "inputfrom", "includefrom")}
)
INCLUSION = re.compile(
    r"""\\(?P<importer>(?:sub)?(?:import|inputfrom|includefrom))\*?\s*\{(?P<folder>[^{}]*)\}\s*\{(?P<imported>[^{}]+)\}
    |\\(?P<command>input|include|subfile(?:include)?|InputIfFileExists)(?![A-Za-z@])
        (?:\s*\{(?P<braced>(?:[^{}]|\{\})+)\}|(?<=\\input)[ \t]*(?P<bare>"[^"\n]+"|[\w./\#\\-][\w./\#-]*))""",
    re.VERBOSE,
)
_SUBFILE_BODY = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.DOTALL)


def places_of(name: str, folders: Sequence[Path]) -> list[Path]:
    """The paths to try, two for each folder."""
    name = name.replace("\0", "")
    return [(folder / spelling).resolve() for folder in folders for spelling in (f"{name}.tex", name)]


def first_file(paths: Sequence[Path], within: Path) -> Path | None:
    return next((path for path in paths if path.is_relative_to(within) and _is_file(path)), None)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def included_part(text: str) -> tuple[int, int]:
    """Its start and end. Of a subfile, that is the body. Of any other file, it is all."""
    body = _SUBFILE_BODY.search(text)
    if body and "\\documentclass" in text[: body.start()] and "{subfiles}" in text:
        return body.span(1)
    return 0, len(text)
