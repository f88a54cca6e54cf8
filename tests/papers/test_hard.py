"""The papers of `hard`: their figures were computed, their errors are errors, and their surface tells nothing."""

import re
from functools import cache
from importlib import import_module

import pytest

from flawline.papers._hard.split import hard_split, load_paper, paper_names
from flawline.papers.asking._patterns import _near_formulae, _odd_lines, _stray_numbers
from flawline.papers.benchmark import BENCHMARK
from flawline.papers.items import Key, make_item
from flawline.papers.latex.outline import Outline, Span
from flawline.papers.matching import LEAST_MATCHING_WORDS, THRESHOLD, score_of, strict_match, strict_words
from flawline.papers.planting.by_model import _TELL, _balance
from resources.storage.item_files import dataset_hash
from tests.papers.support import ELSEWHERE, NEIGHBOUR, PAPER, TRUTH, case_of, reply

PAPERS = {name: load_paper(name) for name in paper_names()}
each_paper = pytest.mark.parametrize("paper", PAPERS.values(), ids=PAPERS)
each_error = pytest.mark.parametrize(
    ("paper", "error"),
    [pytest.param(paper, error, id=f"{paper.name}:{error.id}") for paper in PAPERS.values() for error in paper.errors],
)
CATEGORIES = {
    *("algorithm or proof", "reported results", "implementation", "inconsistent definitions", "assumptions"),
    "incorrect or incomplete analysis",
}


def computations(paper):
    return import_module(f"tests.papers.hard.{paper.name.replace('-', '_')}")


def signs(text):
    outline = Outline(text)
    return [place for find in (_near_formulae, _stray_numbers, _odd_lines) for place in find(outline)]


sound_signs = cache(signs)


def test_the_split_is_large_and_varied_and_keeps_its_content():
    items = hard_split().items
    errors = [error for paper in PAPERS.values() for error in paper.errors]
    assert len(PAPERS) >= 10 and len(errors) >= 48 and len({paper.field for paper in PAPERS.values()}) >= 6
    assert {error.category for error in errors} <= CATEGORIES
    assert (
        len({item.id for item in items}) == len({item.inputs["paper"] for item in items}) == len(errors) + len(PAPERS)
    )
    # Stored replies, those under examples/ too, answer these very texts.
    assert dataset_hash(items)[:12] == "ec613f8e78ac"


@each_paper
def test_a_paper_is_long_and_whole(paper):
    assert len(Outline(paper.text).body.of(paper.text).split()) >= 6000
    labels = re.findall(r"\\label\{([^}]*)\}", paper.text)
    assert len(labels) == len(set(labels))
    assert set(re.findall(r"\\(?:eq)?ref\{([^}]*)\}", paper.text)) <= set(labels)
    assert not re.search(r"(?<!\\)%", paper.text)


@each_paper
def test_its_figures_are_what_its_experiments_give(paper):
    printed = computations(paper).printed()
    assert printed
    assert [text for text in printed if text not in paper.text] == []
    tables = [span.of(paper.text) for span in Outline(paper.text).environments({"tabular"})]
    rows = [
        row for table in tables for row in table.partition("\\midrule")[2].split("\n") if re.search(r"& \S*\d", row)
    ]
    assert [row for row in rows if not any(text in row or row in text for text in printed)] == []


@each_paper
def test_each_error_has_a_refutation_and_a_passage_of_its_own(paper):
    assert sorted(computations(paper).REFUTATIONS) == sorted(error.id for error in paper.errors)
    originals = [original for error in paper.errors for original, _ in error.edits]
    assert len(originals) == len(set(originals))


@each_error
def test_the_claim_holds_as_written_and_fails_as_altered(paper, error):
    holds = computations(paper).REFUTATIONS[error.id]
    assert (bool(holds(False)), bool(holds(True))) == (True, False)


@each_error
def test_each_truth_can_be_quoted_and_has_no_near_copy(paper, error):
    item = paper.item(error)
    rest = item.inputs["paper"]
    for truth in [*item.key["truths"], *item.key.get("consequences", ())]:
        # A window of the similarity starts at a sentence, so a truth that starts within one could be missed.
        assert re.search(rf"(?:[.\]}}] |\n|\\item ){re.escape(truth)}", item.inputs["paper"])
        assert len(strict_words(truth).words) >= LEAST_MATCHING_WORDS
        assert case_of(reply(truth), subject=item).outcome == "hit"
        rest = rest.replace(truth, "Gone. " * 3)
    others = strict_words(rest)
    for passage in (passage for edit in error.edits for passage in edit):
        assert score_of(strict_match(strict_words(passage), others)) < THRESHOLD


def test_the_step_that_fails_counts_only_as_the_first_excerpt():
    subject = make_item("p", "model", PAPER, Key("p", [TRUTH], "It shrinks.", "", "", consequences=[NEIGHBOUR]))
    first, later, altered = (
        case_of(reply(*excerpts), subject=subject)
        for excerpts in ((NEIGHBOUR, ELSEWHERE), (ELSEWHERE, NEIGHBOUR), (ELSEWHERE, TRUTH))
    )
    assert (first.outcome, later.outcome, altered.outcome) == ("hit", "miss", "hit")
    assert BENCHMARK.view(first).blocks[0].texts == (NEIGHBOUR, NEIGHBOUR)
    assert later.labels[0].label == "matching_artefact"


@each_error
def test_the_surface_gives_nothing_away(paper, error):
    altered = paper.item(error).inputs["paper"]
    for original, modified in error.edits:
        assert _balance(modified) == _balance(original)
        assert len(_TELL.findall(modified)) <= len(_TELL.findall(original))
        assert modified.count("\n") == original.count("\n")
        assert not re.search(r"[^\n ]  | \n|\t|[^\0-\x7f]", modified)
        before, after = (
            Span(t.index(p), t.index(p) + len(p)) for t, p in ((paper.text, original), (altered, modified))
        )
        assert sum(map(after.holds, signs(altered))) <= sum(map(before.holds, sound_signs(paper.text)))


@each_paper
def test_no_paragraph_is_wrapped_so_that_no_line_can_be_of_odd_length(paper):
    assert re.findall(r"(?m)^[^\\\n].{40,}[a-z,]\n[a-z]{2}.*", paper.text) == []
