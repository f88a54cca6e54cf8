import re

import pytest

from flawline.errors import RefusedInput
from flawline.papers.latex import flattening
from flawline.papers.latex.finding import find_papers
from tests.papers.latex_cases import CASES, DRAFT, FILES
from tests.papers.support import FILLER, write_files
from tests.support.projects import shared


def document(body, preamble=""):
    return f"\\documentclass{{article}}\n{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def body_of(folder, body, **files):
    write_files(folder, {"main.tex": document(body), **{f"{k.replace('__', '/')}.tex": v for k, v in files.items()}})
    (paper,), _ = find_papers(folder)
    return " ".join(paper.text.split()[2:-1])


@pytest.mark.parametrize(
    ("body", "files", "expected"),
    [
        (r"before \input{a} between \include{a.tex} after", {"a": "A"}, "before A between A after"),
        (r"\input a then", {"a": "A% gone"}, "A then"),
        (r"\input{s/a}", {"s__a": r"\input{s/b}", "s__b": "right", "s__s__b": "wrong"}, "right"),
        (r"\input{s/a}", {"s__a": r"\input{b}", "s__b": "beside", "b": "root"}, "root"),
        (r"\import{s/}{a}", {"s__a": r"\input{b}", "s__b": "beside", "b": "root"}, "beside"),
        (r"\subfile{a}", {"a": "\\documentclass[main]{subfiles}\\begin{document}A\\end{document}"}, "A"),
        (r"\def\dir{s} \input{\dir/a}", {"s__a": "A"}, r"\def\dir{s} A"),
        ("5\\% kept % \\input{gone}\n\\\\% gone\nx", {}, r"5\% kept \\ x"),
        (r"\url{a%20b} \verb|%| \includegraphics{f}", {}, r"\url{a%20b} \verb|%| \includegraphics{f}"),
        (r"\begin{verbatim}% \input{x}\end{verbatim}", {}, r"\begin{verbatim}% \input{x}\end{verbatim}"),
        (r"a \iffalse \input{x} \ifx b \fi $p \iff q$ \fi c \begin{comment}d\end{comment}", {}, "a c"),
        (r"\input{a} z", {"a": "A\n\\endinput\nnotes"}, "A z"),
        (r"\input{a}", {"a": "Gödel lectured in Besançon.".encode("latin-1")}, "Gödel lectured in Besançon."),
        (r"\input{a}", {"a": "Привет, мир".encode("cp1251")}, "Привет, мир"),
        (r"\input{a}", {"a": "Gödel\r\nwrote".encode("utf-16")}, "Gödel wrote"),
    ],
)
def test_flattening(tmp_path, body, files, expected):
    assert body_of(tmp_path, body, **files) == expected


@pytest.mark.parametrize(
    ("body", "files", "message"),
    [
        ("\n\\input{gone}", {}, r"main.tex, line 4: \\input\{gone\} names a file that is missing"),
        (r"\input{a}", {"a": r"\input{b}", "b": r"\input{a}"}, "b.tex, line 1: .* a.tex → b.tex → a.tex"),
        (r"\input{../outside}", {}, "leads outside the paper's folder"),
        (r"\input{link}", {}, "leads outside the paper's folder"),
        (r"\input{a}", {"a": bytes(range(256))}, "a.tex.*(Save the file as UTF-8|not a text file)"),
        (r"\input{f0}", {f"f{n}": f"\\input{{f{n + 1}}}" for n in range(60)}, "nested over the limit of 50"),
    ],
)
def test_broken_sources_are_refused_with_the_place_and_the_cause(tmp_path, body, files, message):
    write_files(tmp_path, {"outside.tex": "private", "paper/notes.txt": ""})
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "outside.tex")
    with pytest.raises(RefusedInput, match=message):
        body_of(tmp_path / "paper", body, **files)


def flattened(folder, preamble, body):
    (paper,), notes = find_papers(write_files(folder, FILES | {"main.tex": document(body, f"{preamble}\n")}))
    return paper.text, notes


@pytest.mark.parametrize(("preamble", "body", "printed"), CASES)
def test_the_text_is_what_latex_prints(tmp_path, preamble, body, printed):
    assert re.findall(r"7\d\d", flattened(tmp_path, preamble, body)[0]) == printed.split()


@pytest.mark.parametrize(
    "setting",
    [r"\ifx\a\b\drafttrue\fi", r"\DeclareOption{d}{\drafttrue}", r"\def\on{\ifx\a\b\drafttrue\fi}\on"],
)
def test_both_branches_stay_where_a_switch_cannot_be_known(tmp_path, setting):
    body = r"\ifdraft 710\else 711\fi"
    assert body in flattened(tmp_path, DRAFT + setting, body)[0]


def test_a_switch_on_its_own_line_ends_no_paragraph(tmp_path):
    assert "a\nc\nd" in flattened(tmp_path, DRAFT, "a\n\\ifdraft\nb\n\\else\nc\n  \\fi\nd")[0]


def test_an_included_document_does_not_end_the_paper(tmp_path):
    figure = document("F").replace("article", "standalone") + "notes"
    assert body_of(tmp_path, r"\input{f} after", f=figure).endswith(r"F \end{document} after")


@pytest.mark.parametrize(
    ("preamble", "body", "note"),
    [
        (r"\includeonly{a}", r"\include{b}", r"\includeonly leaves out b"),
        (r"\newenvironment{e}[1]{\input{#1}}{}", "", r"\input{#1} (main.tex, line 2) is in a definition that is not"),
        (r"\def\load#1{\input[#1]}", r"\load{a}", r"\load (main.tex, line 4) brings in no file"),
    ],
)
def test_no_file_is_left_out_in_silence(tmp_path, preamble, body, note):
    (found,) = flattened(tmp_path, preamble, body)[1]
    assert note in found


@pytest.mark.parametrize(
    ("preamble", "message"),
    [
        (r"\def\load#1{\input{#1}}", r"main.tex, line 4: \\input\{x\} names a file that is missing"),
        (r"\def\load#1{\input{../#1}}", "leads outside"),
        (r"\def\load#1;{\input{#1}}", r"line 4: \\load includes a file, and its arguments cannot be read"),
        (r"\def\load#1{\input{a}\load{#1}}", "nested over the limit of 50"),
        (r"\def\load#1{\load{#1#1#1#1#1#1#1#1}\input{a}}", "over the limit of 20,000,000 characters"),
    ],
)
def test_a_macro_that_cannot_be_followed_is_refused_where_it_is_used(tmp_path, preamble, message):
    with pytest.raises(RefusedInput, match=message):
        flattened(tmp_path, preamble, r"\load{x}")


def test_inclusions_that_multiply_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(flattening, "MAX_INCLUSIONS", 200)
    files = {f"f{n}": f"\\input{{f{n + 1}}}" * 2 for n in range(30)} | {"f30": "x"}
    with pytest.raises(RefusedInput, match="over the limit"):
        body_of(tmp_path, r"\input{f0}", **files)


def test_one_paper_cannot_read_from_its_neighbour(tmp_path):
    write_files(tmp_path, {"a/main.tex": document(r"\input{../b/x}"), "b/main.tex": document("B"), "b/x.tex": "x"})
    with pytest.raises(RefusedInput, match="leads outside"):
        find_papers(tmp_path)


def test_papers_are_told_from_versions_figures_and_letters(tmp_path):
    files = {
        "one/preprint.tex": document("\\input{content} With a longer title page."),
        "one/journal.tex": document("\\input{content}"),
        "one/content.tex": FILLER.replace(". ", ".\n"),
        "one/figures/plot.tex": document("").replace("article", "standalone"),
        "two/tex/main.tex": document("\\input{../tables/t}", preamble="\\input{glyphtounicode}\n"),
        "two/tex/supplement.tex": document("\\input{absent}"),
        "two/tables/t.tex": "T",
        "a.tex": document("The first of two loose papers, each in a single file."),
        "b.tex": document("The second loose paper, which shares no line with it."),
        "__MACOSX/._a.tex": document(""),
    }
    papers, notes = find_papers(write_files(tmp_path, files))
    assert [paper.id for paper in papers] == ["a", "b", "one", "two/tex"]
    assert notes == [
        "one/preprint.tex is used, and not journal.tex",
        "The file of \\input{glyphtounicode} is missing from the preamble of two/tex",
        "two/tex/main.tex is used, and not supplement.tex",
    ]


def _expected_words(root, file):
    """A naive flattener, which is enough for these papers."""
    for line in re.sub(r"(?s)\\begin\{comment\}.*?\\end\{comment\}", "", file.read_text()).split("\n"):
        pieces = re.split(r"\\input\{([^}]*)\}", re.split(r"(?<!\\)%", line)[0])
        for index, piece in enumerate(pieces):
            included = root / f"{piece.removesuffix('.tex')}.tex"
            if index % 2 and included.exists():
                yield from _expected_words(root, included)
            else:
                yield from re.findall(r"\w+", piece)


def test_eight_real_papers_flatten_with_no_text_lost():
    papers, _ = find_papers(sources := shared("papers/sources"))
    assert len(papers) == 8
    for paper in papers:
        root = re.search("main: (.*)", (sources / paper.id / "SOURCE.txt").read_text())[1]
        expected, found = (
            list(_expected_words(sources / paper.id, sources / paper.id / root)),
            iter(re.findall(r"\w+", paper.text)),
        )
        assert len(expected) > 4000
        assert next((word for word in expected if word not in found), None) is None, paper.id
