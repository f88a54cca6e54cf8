import pytest

from flawline._manuscripts.typesetting import typeset
from flawline.papers.latex._macros import Macros


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"\begin{abstract}We heated rods.\end{abstract}", "Abstract. We heated rods."),
        (r"\begin{lemma}[Fatou]\label{a}It holds.\end{lemma}", "Lemma (Fatou). It holds."),
        (r"\begin{proof}[<b>]Clear.\end{proof}", "Proof (&lt;b&gt;). Clear."),
        (r"\begin{tabular}{l|p{2cm}}Cork & 30\end{tabular}", "Cork &amp; 30"),
        (r"\begin{mine}Kept.\end{mine}", r"\begin{mine}Kept.\end{mine}"),
    ],
)
def test_a_known_environment_is_shown_by_its_title(typed, shown):
    assert typeset(typed, Macros()) == shown
