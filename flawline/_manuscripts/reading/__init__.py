"""A manuscript from whatever its author has: a file, a folder or an archive."""

import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from flawline._manuscripts.manuscript import Manuscript, places_by_line
from flawline._manuscripts.reading.archives import is_archive, unpack
from flawline._manuscripts.reading.folders import files_in, root_of
from flawline._manuscripts.reading.latex import citation_keys, read_latex
from flawline._manuscripts.reading.pdfs import read_pdf
from flawline.errors import RefusedInput, name_some
from flawline.reading.text import read_bytes, read_text

MAX_CHARS = 5_000_000
_LATEX = (".tex", ".ltx", ".latex", ".rnw")
_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
_OF_WORD_PROCESSORS = (".docx", ".doc", ".odt", ".rtf", ".pages")
_NO_PAPERS = ("readme", "license", "changelog", "contributing")
_KINDS = "a .tex file, a paper's folder, a zip or tar archive of one, Markdown or a PDF"
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)


def read_manuscript(path: Path, shown: str | None = None) -> Manuscript:
    """Its files are named from `shown`, which is the path as the user wrote it. An archive's have their own names."""
    as_written = Path(shown or path)
    if not path.exists():
        raise RefusedInput(f"{as_written}: there is no such file or folder.")
    if path.is_dir():
        manuscript = _read_folder(path, as_written)
    elif not path.is_file():
        raise RefusedInput(f"{as_written}: this is no ordinary file. Give {_KINDS}.")
    elif path.suffix.lower() in _OF_WORD_PROCESSORS:
        raise RefusedInput(f"{as_written}: a word processor's file cannot be checked. Save it as a PDF.")
    elif is_archive(path):
        manuscript = _read_archive(path)
    else:
        manuscript = _read_file(path, as_written)
    if not manuscript.text.strip():
        raise RefusedInput(f"{as_written}: the manuscript is empty.")
    if len(manuscript.text) > MAX_CHARS:
        raise RefusedInput(f"{as_written}: the manuscript is over the limit of {MAX_CHARS:,} characters.")
    return manuscript


def _read_file(path: Path, shown: Path) -> Manuscript:
    suffix = path.suffix.lower()
    if suffix == ".pdf" or read_bytes(path).startswith(b"%PDF-"):
        return read_pdf(path, str(shown))
    if suffix in _LATEX:
        return read_latex(path.resolve(), path.resolve().parent, shown.parent)
    if suffix in _MARKDOWN:
        return _read_markdown(path, shown)
    raise RefusedInput(f"{shown}: this kind of file cannot be checked. Give {_KINDS}.")


def _read_markdown(path: Path, shown: Path) -> Manuscript:
    """Comments go, as they do from LaTeX, and leave their lines."""
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), read_text(path))
    named = re.findall(r"[\w./-]+\.bib\b", text[: text.find("\n---", 3) + 1]) if text.startswith("---") else []
    keys = citation_keys(named, path.parent, path.parent.resolve()) if named else None
    return Manuscript(str(shown), "markdown", text, places_by_line(text, str(shown)), citation_keys=keys)


def _read_folder(folder: Path, shown: Path) -> Manuscript:
    """Its LaTeX, or else its one Markdown file, or else its one PDF."""
    files = files_in(folder)
    if found := root_of(files, folder):
        root, others = found
        manuscript = read_latex(root, folder, shown)
        others += _papers_among(files, _MARKDOWN)
        names = name_some(shown / other.relative_to(folder) for other in others)
        notes = [f"{manuscript.name} is checked, and not {names}"] if others else []
        return replace(manuscript, notes=[*notes, *manuscript.notes])
    for suffixes in (_MARKDOWN, (".pdf",)):
        papers = _papers_among(files, suffixes)
        if len(papers) > 1:
            names = name_some(paper.relative_to(folder) for paper in papers)
            raise RefusedInput(f"{folder}: there is no LaTeX paper here, and several others: {names}. Name one.")
        if papers:
            return _read_file(papers[0], shown / papers[0].relative_to(folder))
    raise RefusedInput(f"{folder}: no .tex file here has \\documentclass, and there is no Markdown file or PDF.")


def _papers_among(files: list[Path], suffixes: tuple[str, ...]) -> list[Path]:
    return [file for file in files if file.suffix.lower() in suffixes and file.stem.lower() not in _NO_PAPERS]


def _read_archive(path: Path) -> Manuscript:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        unpack(path, folder)
        try:
            return _read_folder(folder, Path())
        except RefusedInput as error:
            message = str(error).replace(f"{folder}{os.sep}", f"{path}: ").replace(str(folder), str(path))
            raise RefusedInput(message) from error
