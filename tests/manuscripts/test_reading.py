import gzip
import io
import tarfile
import zipfile

import pytest
from pypdf import PdfWriter

from flawline._manuscripts.reading import archives, read_manuscript
from flawline.errors import RefusedInput
from tests.manuscripts.support import document, pdf_of

SOURCES = {
    "main.tex": document(
        "% a comment\nALPHA % another\nBETA\n\\input{parts/one} GAMMA\n\\iffalse\nhidden\n\\fi\nDELTA\n"
        "\\chapterfile{two}\n\\subfile{parts/three}\nOMEGA",
        preamble="\\newcommand{\\chapterfile}[1]{\\input{parts/#1}}",
    ),
    "parts/one.tex": "%\n%\nEPSILON\n\\begin{comment}\nold\n\\end{comment}\nZETA\n",
    "parts/two.tex": "\nETA",
    "parts/three.tex": "\\documentclass[../main]{subfiles}\n\\begin{document}\nTHETA\n\\end{document}\n",
}
PLACES = {
    **{"ALPHA": ("main.tex", 4), "BETA": ("main.tex", 5), "GAMMA": ("main.tex", 6), "DELTA": ("main.tex", 10)},
    **{"OMEGA": ("main.tex", 13), "EPSILON": ("parts/one.tex", 3), "ZETA": ("parts/one.tex", 7)},
    **{"\nETA": ("parts/two.tex", 2), "THETA": ("parts/three.tex", 3)},
}
PROSE = ["The first line of this page has a number of plain words in it,", "and so does the second, which ends it."]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def tarred(files, mode="w:gz", links=()):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=mode) as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
        for name, target in links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            archive.addfile(entry)
    return content.getvalue()


def places_in(manuscript):
    return {word: manuscript.place_at(manuscript.text.index(word) + 1)[1:] for word in PLACES}


def encrypted():
    writer, content = PdfWriter(io.BytesIO(pdf_of(PROSE))), io.BytesIO()
    writer.encrypt("secret", algorithm="RC4-128")
    writer.write(content)
    return content.getvalue()


@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16")])
def test_each_word_is_traced_to_its_file_and_line(tmp_path, line_end, encoding):
    (tmp_path / "parts").mkdir()
    for name, text in SOURCES.items():
        (tmp_path / name).write_bytes(text.replace("\n", line_end).encode(encoding))
    assert places_in(read_manuscript(tmp_path, ".")) == PLACES
    assert places_in(read_manuscript(tmp_path / "main.tex", "p/main.tex"))["ZETA"] == ("p/parts/one.tex", 7)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("overleaf.zip", zipped(SOURCES | {"__MACOSX/._main.tex": "\0", "reply/letter.tex": document("Dear editor")})),
        ("windows.ZIP", zipped({name.replace("/", "\\"): text for name, text in SOURCES.items()})),
        ("arXiv-2511.21843v1.tar.gz", tarred({f"./{name}": text for name, text in SOURCES.items()})),
        ("2511.21843", tarred(SOURCES, links=[("alias.txt", "parts/one.tex")])),
        ("plain.tar", tarred(SOURCES, "w")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_is_read_as_its_folder(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert places_in(read_manuscript(tmp_path / name)) == PLACES


def test_arxiv_gzips_a_lone_file(tmp_path):
    (tmp_path / "0704.0001.gz").write_bytes(gzip.compress(document("ALPHA").encode()))
    manuscript = read_manuscript(tmp_path / "0704.0001.gz")
    assert manuscript.where(manuscript.text.index("ALPHA")) == "0704.0001.tex:3"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.zip", lambda: zipped(SOURCES)[:300], "damaged"),
        ("flipped.zip", lambda: zipped(SOURCES)[:60] + b"\xff\xff" + zipped(SOURCES)[62:], "damaged"),
        ("empty.zip", lambda: b"", "damaged"),
        ("cut.tar.gz", lambda: tarred(SOURCES)[:-30], "damaged"),
        ("checksum.tar.gz", lambda: tarred(SOURCES)[:-8] + bytes(8), "damaged"),
        ("cut.tar", lambda: tarred({"main.tex": document("A"), "b.tex": "B"}, "w")[:1024], "damaged"),
        ("page.tar.gz", lambda: b"<html>Not found</html>", "damaged"),
        ("up.zip", lambda: zipped(SOURCES | {"a/../../x.tex": "x"}), "the path 'a/../../x.tex' leads outside"),
        ("back.zip", lambda: zipped(SOURCES | {"..\\x.tex": "x"}), "leads outside the archive"),
        ("root.tgz", lambda: tarred(SOURCES | {"/x.tex": "x"}), "the path '/x.tex' leads outside"),
        ("link.tgz", lambda: tarred(SOURCES, links=[("x.tex", "../own.tex")]), "the link 'x.tex' leads outside"),
        ("input.zip", lambda: zipped({"a.tex": document("\\input{../own}")}), r"zip: a.tex, line 3: .* leads outside"),
        ("lost.zip", lambda: zipped({"a.tex": document("\\input{b}")}), r"lost.zip: a.tex, line 3: .* is missing"),
        ("two.zip", lambda: zipped({"a/p.tex": document("A"), "b/p.tex": document("B")}), "several papers: a/p.tex"),
        ("none.zip", lambda: zipped({"data.csv": "1"}), "no .tex file here"),
        ("scan.pdf", lambda: pdf_of(None, None), "no text that can be read"),
        ("cut.pdf", lambda: pdf_of(PROSE)[:400], "damaged"),
        ("locked.pdf", encrypted, "encrypted"),
        ("paper.docx", lambda: zipped({"word/document.xml": "<w/>"}), "as a PDF"),
        ("paper.csv", lambda: b"1,2", "cannot be checked"),
        ("blank.md", lambda: b"\n\n", "empty"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content())
    with pytest.raises(RefusedInput, match=cause) as refused:
        read_manuscript(tmp_path / name)
    assert name in str(refused.value)


def test_an_archive_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    (tmp_path / "big.zip").write_bytes(zipped(SOURCES | {"big.txt": "0" * 2**21}))
    with pytest.raises(RefusedInput, match="unpacks to over 1 MB"):
        read_manuscript(tmp_path / "big.zip")


def test_a_pdf_has_pages_for_lines_and_a_scanned_one_goes_unchecked(tmp_path):
    (tmp_path / "p.pdf").write_bytes(pdf_of(PROSE, None, [*PROSE, "OMEGA"]))
    manuscript = read_manuscript(tmp_path / "p.pdf", "p.pdf")
    assert manuscript.place_at(manuscript.text.index("OMEGA"))[1:] == ("p.pdf", 3)
    assert manuscript.gaps == ["These pages have a picture and no text, as a scan has: 2."]


def test_markdown_loses_its_comments_and_keeps_its_lines(tmp_path):
    (tmp_path / "README.md").write_text("How to build it.")
    (tmp_path / "paper.md").write_text("# Title\n<!-- a secret\nof two lines -->\nOMEGA\n")
    manuscript = read_manuscript(tmp_path, ".")
    assert "secret" not in manuscript.text
    assert manuscript.where(manuscript.text.index("OMEGA")) == "paper.md:4"


def test_a_chapter_that_is_left_out_goes_unchecked(tmp_path):
    (tmp_path / "main.tex").write_text(document("\\include{a}\\include{b}", preamble="\\includeonly{a}"))
    (tmp_path / "a.tex").write_text("A")
    manuscript = read_manuscript(tmp_path)
    assert (manuscript.gaps, manuscript.is_whole) == (["\\includeonly leaves out b."], False)


@pytest.mark.parametrize(
    ("files", "keys"),
    [
        ({"refs.bib": "@Article{ knuth84 ,\n ids = {tex}}"}, ["knuth84", "tex"]),
        ({"main.bbl": "\\bibitem[{Knuth(1984)}]{knuth84} A book."}, ["knuth84"]),
        ({}, None),
    ],
)
def test_citation_keys_are_known_only_if_the_bibliography_is_there(tmp_path, files, keys):
    for name, text in (files | {"main.tex": document("\\bibliography{refs}")}).items():
        (tmp_path / name).write_text(text)
    assert read_manuscript(tmp_path).citation_keys == keys
