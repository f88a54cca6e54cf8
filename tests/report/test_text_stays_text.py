import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from flawline.report.content import Contrast
from flawline.report.mathematics import with_mathematics
from flawline.report.rendering import marked_changes
from flawline.spreadsheets import as_csv
from tests.support.reports import draw, run_of, split_of


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"So $x^2$, and \(y_1\).", 2),
        ("$$a = \\frac{1}{2}$$ and\n\\[\n\\boxed{b}\n\\]", 2),
        (r"\begin{align} a &= 1 \\ b &= 2 \end{align}", 1),
        (r"\[ \begin{aligned} a &= 1 \\[2pt] b &= 2 \end{aligned} \]", 1),
        ("It costs $5, or $6 with tax; $1,250 to $1,300.", 0),
        (r"A price of \$5 and \$x.", 0),
        ("```sh\necho $a$b\n```, and `$x$`", 0),
        (r"$\nosuchcommand{x}$ and $\frac{1$", 0),
        ("$5% of x$", 0),
        ("$" + "{" * 200 + "x" + "}" * 200 + "$", 0),
    ],
)
def test_formulas_are_found_and_nothing_else_is(text, formulas):
    html = str(with_mathematics(text))
    assert html.count("<math") == formulas
    assert Markup(re.sub("<math.*?</math>|</?span.*?>", "", html, flags=re.S)).unescape() == text


@pytest.mark.parametrize("opening", [r"\sqrt", "x^{", r"\left(", r"\frac1", "{", r"\[", r"\(", "$a ", r"\begin{align}"])
def test_a_formula_that_never_ends_does_no_harm(opening):
    text = f"$${opening * (1400 // len(opening))}x$$ {opening * 3000}"
    assert str(with_mathematics(text)).endswith(opening * 3000)


PIECES = [
    "$",
    "$$",
    r"\[",
    r"\]",
    r"\text{",
    r"\operatorname{",
    r"\color{",
    r"\href{",
    "}",
    '"',
    "<script>",
    "<img>",
    "x",
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.sampled_from(["{}", "$${}$$", r"$\text{{{}}}$"]))
def test_no_formula_makes_a_tag_of_its_own(inner, frame):
    tags = set(re.findall(r"</?(\w+)", str(with_mathematics(frame.format(inner)))))
    assert all(tag == "span" or tag.startswith("m") for tag in tags)


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\n=1", "＝1"])
def test_a_cell_never_runs_as_a_formula(cell):
    rows = list(csv.reader(io.StringIO(as_csv([cell], [[cell]]).decode("utf-8-sig"))))
    assert rows == [[f"'{cell}"]] * 2


def test_changed_words_are_marked_and_stay_text():
    contrast = Contrast(("A", "B"), ("The <b> is 5 kN\nhere", "The <b> is 6 <i> kN\nhere too"), marks_changes=True)
    assert marked_changes(contrast) == (
        "The &lt;b&gt; is <mark>5</mark> kN\nhere",
        "The &lt;b&gt; is <mark>6 &lt;i&gt;</mark> kN\nhere <mark>too</mark>",
    )


def test_numbers_and_plain_text_are_left_alone():
    written = as_csv(["a"], [["-0.5", "+12%", -3, None, 'x;=1,"y"']]).decode("utf-8-sig")
    assert written.splitlines()[1] == '"-0.5","+12%",-3,"","x;=1,""y"""'


def test_names_stay_inside_the_folder_and_out_of_markdown(tmp_path):
    names = ["../x'y", "../X'y", "/", "a|<b>[c](d)@e"]
    site = draw(tmp_path / "inner", split_of(*(run_of(name, "+-", round="../..") for name in names), name="../../up"))
    assert [path.name for path in tmp_path.iterdir()] == ["inner"]
    assert all(re.fullmatch(r"[a-z0-9.-]+", path.name) for path in site.rglob("*"))
    assert len(list(site.glob("models/*"))) == len(list(site.glob("runs/*"))) == 4
    assert r"| a\|&lt;b&gt;\[c\](d)@&#8203;e | plain |" in (site / "summary.md").read_text()
