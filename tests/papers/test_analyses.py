from dataclasses import replace

from flawline.papers.analyses.accuracy import by_kind_of_error
from tests.papers.support import PAPER, TRUTH, case_of, item, reply
from tests.support.reports import run_of


def test_a_reply_with_no_excerpts_counts_against_the_place_of_its_error():
    cases = [case_of(reply(TRUTH), subject=item(name="a")), case_of("I cannot tell.", subject=item(name="b"))]
    in_appendix = item(paper=PAPER.replace(r"\section{Method}", r"\appendix\section{Method}"), name="c")
    cases.append(case_of("I cannot tell.", subject=in_appendix))
    section = by_kind_of_error([replace(run_of("m", "++"), cases=cases)])
    (table,) = [block for block in section.blocks if getattr(block, "caption", "") == "By place"]
    assert [(place, located[:3]) for place, _, located in table.rows] == [("Appendix", "0/1"), ("Main text", "1/2")]
