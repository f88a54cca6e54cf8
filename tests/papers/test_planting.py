import asyncio
import json
from collections import Counter

import pytest
from rapidfuzz.distance import Levenshtein

from flawline.errors import RefusedInput
from flawline.papers.benchmark import BENCHMARK
from flawline.papers.demonstration import PAPERS, load_paper
from flawline.papers.latex.finding import Paper, find_papers
from flawline.papers.planting.by_model import ModelPlanter
from flawline.papers.planting.by_rule import plant_by_rule
from flawline.records import Completion
from tests.papers.experiments import TABLES, as_latex
from tests.papers.support import ELSEWHERE, FILLER, NEIGHBOUR, PAPER, TRUTH, Scripted, case_of, reply
from tests.support.projects import shared

TABLE = "\\begin{table}\\label{t}\nOurs & 71.4 \\\\\nTheirs & 65.2 \\\\\n\\end{table}\n\n"
THEOREM = "\\begin{lemma}Let $x$ be real, and assume that $x > 0$. Then it has a root.\\end{lemma}\n"


def changes(body, seeds=range(6)):
    """Each rule with the words that it took out and put in."""
    paper, found = Paper("p", f"\\begin{{document}}\n{FILLER}\n\n{body}\n\\end{{document}}"), set()
    for item in (item for seed in seeds for item in plant_by_rule(paper, 20, seed)):
        before, after = Counter(paper.text.split()), Counter(item.inputs["paper"].split())
        found.add((item.key["planter"], " ".join(before - after), " ".join(after - before)))
    return found


@pytest.mark.parametrize(
    ("statement", "rule", "old", "new"),
    [
        (r"$f(x) \le g(x) h(x)$", "flipped_inequality", r"\le", r"\ge"),
        ("$f(x) = g(x) - h(x)$", "flipped_sign", "-", "+"),
        ("$y_i = a_j b_j c_k$", "swapped_index", None, None),
    ],
)
def test_a_formula_is_changed_only_if_the_paper_states_it_again(statement, rule, old, new):
    assert not changes(f"We claim {statement}.")
    found = changes(f"We claim {statement}.\n\nThus {statement.replace(' ', '  ')}.")
    assert {name for name, _, _ in found} == {rule}
    assert old is None or found == {(rule, old, new)}


def test_a_number_is_changed_only_against_a_table_that_its_paragraph_cites():
    assert not changes(TABLE + "The river is 71.4 km long.")
    found = changes(TABLE + "Table~\\ref{t} gives us 71.4 points.")
    assert {rule for rule, _, _ in found} == {"number_against_table", "table_against_text"}
    assert all(old == "71.4" and len(new) == 4 and 3 <= abs(float(new) - 71.4) < 10 for _, old, new in found)


@pytest.mark.parametrize(("total", "expected"), [(600, {"wrong_total"}), (650, set())])
def test_a_total_is_changed_only_if_it_is_the_sum(total, expected):
    rows = f"a & 100 \\\\\nb & 200 \\\\\nc & 300 \\\\\nTotal & {total} \\\\"
    assert {rule for rule, _, _ in changes(f"\\begin{{tabular}}{{lr}}\n{rows}\n\\end{{tabular}}")} == expected


def test_a_restated_measurement_is_changed_and_a_length_of_the_layout_is_not():
    assert changes("The larger sample contains 625 grains.\n\nAgain, the larger sample contains 625 grains.")
    assert not changes("Figure panel shown 0.485\\linewidth wide.\n\nFigure panel shown 0.485\\linewidth again.")


def test_an_assumption_is_dropped_only_if_the_proof_uses_it():
    assert not changes(THEOREM + "\\begin{proof}It is clear.\\end{proof}")
    paper = Paper("p", f"{FILLER}\n\n{THEOREM}\\begin{{proof}}Since $x>0$, it is clear.\\end{{proof}}")
    (item,) = plant_by_rule(paper, 5, 0)
    assert "\\begin{lemma}Let $x$ be real. Then it has a root.\\end{lemma}" in item.inputs["paper"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("\\[\\begin{cases} 1 & x \\geq 5 \\\\ 0 & x < 5 \\end{cases}\\]", {("flipped_inequality", "<", ">")}),
        ("$b \\gets \\infty$; if $v < b$ then $b \\gets v$", {("flipped_inequality", "<", ">")}),
        ("if $v < b$ then stop", set()),
        ("\\begin{verbatim}\n>>> expand(x*(x + 1))\nx**2 + x\n\\end{verbatim}", {("flipped_sign", "+", "-")}),
        ("\\begin{verbatim}\n>>> unknown()\nx**2 + x\n\\end{verbatim}", set()),
    ],
)
def test_flips_with_their_witness_beside_them(body, expected):
    assert changes(body) == expected


def check_item(item, original):
    """One small change, inside the first truth, with its witness still in the paper."""
    paper, key = item.inputs["paper"], item.key
    assert paper == original.replace(key["originals"][0], key["truths"][0]) or original.count(key["originals"][0]) > 1
    assert (
        1
        <= Levenshtein.distance(paper.split(), original.split())
        <= (1 if len(paper.split()) == len(original.split()) else 15)
    )
    assert all(passage in paper for passage in (*key["truths"], *key["witnesses"]))
    assert case_of(reply(key["truths"][0]), subject=item).outcome == "hit"
    for lazy in ("", reply("We"), reply(paper), reply(" ".join(key["truths"][0].split()[:2] + ["zz"] * 6))):
        assert case_of(lazy, subject=item).grade.outcome != "hit", item.id


def test_each_of_eight_real_papers_takes_errors():
    for paper in find_papers(shared("papers/sources"))[0]:
        items = plant_by_rule(paper, 2, 0)
        assert items, paper.id
        for item in items:
            check_item(item, paper.text)


def test_the_built_in_splits_are_sound_and_share_nothing():
    splits = {name: BENCHMARK.builtin(name).items for name in PAPERS} | {"seeded": BENCHMARK.generate(1, None).items}
    assert {name: len(items) for name, items in splits.items()} == {"smoke": 4, "tune": 12, "eval": 24, "seeded": 24}
    everything = [item for items in splits.values() for item in items]
    assert len({item.inputs["paper"] for item in everything}) == len({item.id for item in everything}) == 64
    for item in everything:
        check_item(item, load_paper(item.key["paper_id"]).text)
    papers = [{item.key["paper_id"] for item in splits[name]} for name in ("tune", "eval")]
    assert (len(papers[0] | papers[1]), papers[0] & papers[1]) == (6, set())
    rules = {item.key["planter"] for item in splits["eval"]}
    assert rules >= {
        "flipped_inequality",
        "flipped_sign",
        "swapped_index",
        "number_against_table",
        "dropped_assumption",
    }


def test_a_seed_repeats_and_a_size_has_a_limit():
    assert BENCHMARK.generate(5, 9) == BENCHMARK.generate(5, 9) != BENCHMARK.generate(6, 9)
    assert len(BENCHMARK.generate(5, 9).items) == 9
    with pytest.raises(RefusedInput, match="--size is 5000"):
        BENCHMARK.generate(5, 5000)


@pytest.mark.parametrize("name", TABLES)
def test_the_tables_of_the_demonstration_papers_are_what_their_experiments_give(name):
    texts = [load_paper(paper).text for papers in PAPERS.values() for paper in papers]
    assert sum("\n".join(map(as_latex, TABLES[name]())) in text for text in texts) == 1


CHANGED = TRUTH.replace("grows", "shrinks")
STEPS = {
    "claims": "1. The residual grows.",
    "write": f":original_text:\n{TRUTH}\n:modified_text:\n{CHANGED}\n:explanation:\nIt grows.",
    "review": json.dumps({"is_error": True, "is_detectable": True, "is_easy": False}),
    "localise": f":category:\nAssumptions\n:error_text:\n{NEIGHBOUR}\n:error_text:\nNone of it is in a paper at all.",
    "identify": reply(ELSEWHERE),
}


def planted(text=PAPER, **steps):
    planter = ModelPlanter(Paper("p", text), Scripted(lambda step, _: (STEPS | steps)[step.split("-")[0]]), "m")
    return asyncio.run(planter.plant(1)), planter


def test_a_model_plants_an_error_through_every_step():
    wrapped = PAPER.replace("residual of", "residual\nof")
    (item,), planter = planted(wrapped)
    assert list(planter.session.prompts) == ["claims", "write-0", "review-0", "localise-0", "identify-0"]
    assert item.inputs["paper"] == wrapped.replace("grows", "shrinks")
    assert [" ".join(truth.split()) for truth in item.key["truths"]] == [CHANGED, NEIGHBOUR]
    assert (item.kind, item.key["category"]) == ("model", "assumptions")
    assert "grows" not in planter.session.prompts["identify-0"]


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ({"write": "I would rather not."}, "cut off or unreadable"),
        ({"write": Completion("truncated", STEPS["write"])}, "cut off or unreadable"),
        ({"write": STEPS["write"].replace("damped", "other")}, "not at one place in the paper"),
        ({"write": STEPS["write"].replace("shrinks", "grows")}, "not at one place in the paper"),
        ({"write": ":original_text: recalls\n:modified_text: denies"}, "not at one place in the paper"),
        ({"write": STEPS["write"].replace("shrinks", "shrinks % changed\n")}, "given away by a tell"),
        ({"write": STEPS["write"].replace("shrinks", "wrongly shrinks")}, "given away by a tell"),
        ({"write": STEPS["write"].replace("shrinks", "{shrinks")}, "given away by a tell"),
        ({"review": STEPS["review"].replace("true", "false", 1)}, "invalid or not detectable"),
        ({"review": STEPS["review"].replace("false", "true")}, "too easy"),
        ({"review": "Looks fine."}, "cut off or unreadable"),
        ({"identify": reply(CHANGED)}, "found by the planter itself"),
        ({"identify": ""}, "cut off or unreadable"),
    ],
)
def test_errors_that_are_dropped(steps, reason):
    items, planter = planted(**steps)
    assert (items, planter.dropped) == ([], {reason: 1})


def test_a_failed_call_refuses_the_freeze():
    with pytest.raises(RefusedInput, match=r"in p \(step review-0\): Overloaded\. Nothing is frozen"):
        planted(review=Completion("error", error="Overloaded."))
