"""Each slip is written «right→wrong». The right text must get no remark, and the wrong one a remark on its line."""

import re
from pathlib import Path

import pytest

import flawline.papers
from flawline._manuscripts.reading import read_manuscript
from flawline._manuscripts.rules import apply_rules
from perf.check_rules import every_edit, is_found
from tests.manuscripts.support import FILLER, TABLE, document, manuscript_of
from tests.support.projects import shared

SLIP = re.compile("«(.*?)→(.*?)»", re.DOTALL)
PIPES = "Table 1: Scores.\n\n| Method | Accuracy |\n|---|--:|\n| Baseline | 71.4 |\n| Lattice | 83.3 |\n\n"
PRINTED = "Table 1: Scores.\nMethod Accuracy Recall\nBaseline 71.4 62.8\nLattice 83.3 79.1\n\n"
FIGURE = "\\begin{figure}\\caption{(a) Input. (b, c) Output.}\\label{fig:io}\\end{figure}\n"
SESSION = "\\begin{verbatim}\n>>> from sympy import *\n>>> x = symbols('x')\n>>> %s\n%s\n\\end{verbatim}"


def twice(first, second):
    return f"\\section{{Introduction}}\n{first}\n\n{FILLER}\n\n\\section{{Results}}\n{second}"


def grid(*rows):
    return "\\begin{tabular}{lrrr}\n" + "".join(f"{row} \\\\\n" for row in rows) + "\\end{tabular}"


LATEX_SLIPS = {
    "a digit": TABLE + "The best score in Table~\\ref{tab:scores} is «83.3→87.3».",
    "digits swapped": TABLE
    + "See \\cref{tab:other,tab:scores}.\\label{tab:other} The weakest recall is «62.8→26.8»\\%.",
    "an old figure": TABLE + "Lattice reaches «83.3→81.9» (Table~\\ref{tab:scores}).",
    "row and column named": TABLE + "\nIn sum, Lattice has an accuracy of «83.3→88.3».",
    "restated": twice(
        "Our survey covers «4,812→4,312» galaxies observed during twelve nights.",
        "Our survey covers 4,812 galaxies observed during twelve nights.",
    ),
    "column": grid("Site & Cases", "North & 1,204", "South & 310", "East & 95", "\\textbf{Total} & «1,609→1,619»"),
    "row": grid("Site & Men & Women & Total", "A & 3 & 4 & 7", "B & 10 & 12 & «22→24»", "C & 5 & 6 & 11"),
    "percentage": "In all, 30 of 120 patients («25→35»\\%) improved.",
    "percentage first": "Of these, «12.5→15.2»\\% (5/40) failed.",
    "product": "That makes $12 \\times 4 + 2 = «50→52»$ runs.",
    "breakdown": "We enrolled 120 patients (70 women and «50→52» men).",
    "sign": twice("$x_{k+1} = x_k - \\eta g_k$.", "\\[ x_{k+1} = x_k «-→+» \\eta\\, g_k. \\]"),
    "inequality": twice("$\\|e_k\\| \\le \\rho^k \\|e_0\\|$.", "$\\|e_k\\| «\\leq→\\geq» \\rho^k \\|e_0\\|$."),
    "index": twice("$y_i = \\sum_j a_{ij} x_j + b_i$.", "$y_i = \\sum_j a_{ij} x_«j→i» + b_i$."),
    "coefficient": twice("$E(v) = \\frac{1}{2} m v^2 + m g h(t)$.", "$E(v) = \\frac{1}{«2→4»} m v^2 + m g h(t)$."),
    "transpose": twice("$p = (A^T A)^{-1} A^T c$.", "$p = (A^T A)^{-1} A«^T→» c$."),
    "cases": "\\[ f(x) = \\begin{cases} 0 & x < 5, \\\\\n 1 & \\text{if } x «\\geq→\\leq» 5. \\end{cases} \\]",
    "minimum": "$b \\gets \\infty$\n\\If{$c «<→>» b$}{$b \\gets c$}",
    "label": "\\label{lem:bound}\nBy Lemma~\\ref{lem:«bound→bond»}.",
    "own macros": "\\def\\eq#1{\\ref{eq:#1}}\\def\\named#1{\\label{eq:#1}}\\named{one}\nBy \\eq{«one→two»}.",
    "panel": FIGURE + "See Figure~\\ref{fig:io}«c→d».",
    "beside algorithms": FIGURE + "\\begin{algorithm}\\caption{Search.}\\end{algorithm}\nSee Figure~«1→2».",
    "typed": "\\section{One}\n\\section{Two}\nAs Section~«2→5» shows.",
    "citation": "As \\citep[p.~3]{lamport94, «knuth84→knuth48»} says.",
}
SLIPS = {
    **{name: ("latex", document(text)) for name, text in LATEX_SLIPS.items()},
    "pipes": ("markdown", PIPES + "The best score in Table 1 is «83.3→87.3»."),
    "pipes' total": ("markdown", "a | n\n-|-\nx | 12\ny | 30\nTotal | «42→44»\n"),
    "numbered": ("markdown", PIPES + "See Table «1→3»."),
    "anchor": ("markdown", "# The Method\n\n![A](a.png){#fig:a}\n\nSee [it](#the-method) and @fig:«a→b»."),
    "printed": ("pdf", PRINTED + "The best of the scores in Table 1 is «83.3→87.3», by far."),
    "unresolved": ("pdf", "As we show in Figure «2→??», it works."),
}
SOUND = {
    "rounded": TABLE + "Lattice reaches 83 percent, or 0.833, and a recall of about 79.4 (Table~\\ref{tab:scores}).",
    "a difference": TABLE + "Lattice gains 11.9 points in Table~\\ref{tab:scores}, and its nominal level is 83.5.",
    "uncited": TABLE + "\nThe room was kept at 83.9 degrees.",
    "two experiments": twice(
        "With 10 layers the network reaches 91.2 percent accuracy on images.",
        "With 20 layers the network reaches 93.2 percent accuracy on images.",
    ),
    "rounded shares": grid("Kind & Share", "A & 33.3", "B & 33.3", "C & 33.3", "Total & 100.0"),
    "a mean": grid("Kind & Age", "A & 41", "B & 45", "Total & 43"),
    "subtotals": grid("K & N", "A & 1", "B & 2", "Subtotal & 3", "C & 14", "D & 15", "Subtotal & 29", "Total & 32"),
    "not arithmetic": "Here $x - 1 + 2 = 7$ and $2^3 + 1 = 9$, $1/3 = 0.33$.\n\nBut $5 + 4 = 2$ modulo seven.",
    "contrast": "It grows if $|1 - a h| > 1 + c$, and decays if $|1 - a h| < 1 + c$.",
    "mirror": twice("$u(t) = m(t) + s(t) q(t) w(t) + 1$.", "$u(t) = m(t) - s(t) q(t) w(t) - 1$."),
    "code": "\\begin{verbatim}\n\\ref{nothing} 2 + 2 = 5 here\n\\end{verbatim}\n\\verb|\\ref{none}|",
    "other labels": "\\begin{lstlisting}[label=lst:a]\n\\end{lstlisting}\\nllabel{line}\\ref{lst:a}\\ref{line}",
    "another document": "\\externaldocument[S-]{supplement}\\ref{S-proof} \\pageref{LastPage}",
    "another work": "\\section{One}\nSee Section 7 of \\cite{knuth84}, and \\cite[Section 9]{knuth84}.",
}


def lines_remarked(text, kind="latex"):
    manuscript = manuscript_of(text, kind, citation_keys=["knuth84", "lamport94"])
    return [remark.as_row(manuscript)["line"] for remark in apply_rules(manuscript)]


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_found_at_its_line(name):
    kind, text = SLIPS[name]
    assert lines_remarked(SLIP.sub(r"\1", text), kind) == []
    lines = lines_remarked(SLIP.sub(r"\2", text), kind)
    assert text.count("\n", 0, text.index("«")) + 1 in lines
    assert len(lines) <= 2


@pytest.mark.parametrize("name", SOUND)
def test_what_only_looks_like_a_slip_gets_no_remark(name):
    assert lines_remarked(document(SOUND[name])) == []


def test_the_form_that_stands_once_gets_the_only_remark():
    right, wrong = "$x_{k+1} = x_k - \\eta g_k$.\n\n", "$x_{k+1} = x_k + \\eta g_k$.\n\n"
    assert lines_remarked(document(right + wrong + right)) == [5]


def test_two_faults_on_one_short_line_get_a_remark_each():
    assert lines_remarked(document("See \\ref{a}, \\ref{b}.")) == [3, 3]


def test_a_session_is_worked_out_and_never_run(tmp_path):
    steps = [
        ("diff(x**3 + x, x)", "3*x**2 - 1"),
        ("integrate(2*x, x)", "x**2 + 1"),
        (f"simplify(\"open('{tmp_path}/run', 'w')\")", "0"),
        (f"open('{tmp_path}/run', 'w')", "0"),
        ("x = load()\n>>> diff(x, x)", "7"),
    ]
    manuscript = manuscript_of(document(SESSION % steps[0] + "".join(f"\n{SESSION % step}" for step in steps[1:])))
    assert [remark.reason for remark in apply_rules(manuscript)] == ["The line above gives 3*x**2 + 1."]
    assert list(tmp_path.iterdir()) == []


def test_our_own_sound_papers_get_no_remark():
    folder = Path(flawline.papers.__file__).parent
    papers = [*folder.glob("demonstration_papers/*.tex"), *folder.glob("_hard/papers/*/paper.tex")]
    assert len(papers) == 19
    assert [(paper, remark) for paper in papers for remark in apply_rules(read_manuscript(paper))] == []


@pytest.mark.slow
def test_real_papers_get_few_remarks_and_most_planted_errors_are_found():
    found = []
    for folder in sorted(shared("papers/sources").iterdir()):
        manuscript = read_manuscript(folder)
        assert len(apply_rules(manuscript)) <= 1, folder
        found += [is_found(manuscript, edit) for edit in every_edit(manuscript)]
    assert len(found) > 100 and sum(found) >= 0.8 * len(found)
