import pytest

from flawline.comparison.choosing import find_matches, read_selection
from flawline.comparison.comparing import compare
from flawline.errors import RefusedInput
from tests.support.reports import run_of, split_of

SPLITS = [
    split_of(
        *(run_of(model, "+-", variant=variant) for model in ("a", "ollama/b:8b") for variant in ("plain", "terse")),
        *(run_of(model, "+-", round="2") for model in ("a", "baseline/x")),
        *(run_of(model, "+-") for model in ("baseline/x", "import/paper")),
    ),
    split_of(run_of("c", "+-"), run_of("terse", "+-", variant="odd"), name="tune", hash="e" * 64),
    split_of(run_of("d", "+-"), name="copy"),
]


def matched(first, second, splits=SPLITS):
    return find_matches(splits, read_selection(first, splits), read_selection(second, splits))


@pytest.mark.parametrize(
    ("first", "second", "pairs"),
    [
        ("a", "ollama/b:8b", ["a plain 1 / ollama/b:8b plain 1", "a terse 1 / ollama/b:8b terse 1"]),
        ("plain", "variant=terse", ["a plain 1 / a terse 1", "ollama/b:8b plain 1 / ollama/b:8b terse 1"]),
        ("1", "2", ["a plain 1 / a plain 2"]),
        ("a", "a,2", ["a plain 1 / a plain 2"]),
        ("baseline/x", "a, 2", ["baseline/x plain 1 / a plain 2"]),
        ("paper,plain", "a,variant=terse", ["import/paper plain 1 / a terse 1"]),
        ("a", "d", ["a plain 1 / d plain 1"]),
    ],
)
def test_names_mean_the_runs_that_differ_only_in_them(first, second, pairs):
    sides = [(match.first, match.second) for match in matched(first, second)]
    assert [" / ".join(f"{run.model} {run.variant} {run.round}" for run in pair) for pair in sides] == pairs


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ("a", "c", r"different datasets.*slips eval \(hash dddd.*slips tune \(hash eeee"),
        ("a", "olama/b:8b", "Did you mean 'ollama/b:8b'"),
        ("a", "round=3", "named '3' has been scored. Known: 1, 2"),
        ("a", "a", "the same"),
        ("plain", "terse", "both a model and a variant"),
        ("a,c", "d", "names two models"),
        ("c,2", "a", "Nothing has been scored with model c, round 2"),
        ("c", "model=terse", "no two runs that differ only"),
    ],
)
def test_what_cannot_be_paired_is_refused(first, second, cause):
    with pytest.raises(RefusedInput, match=cause):
        matched(first, second)


def test_only_items_that_both_have_scored_are_paired():
    (comparison,) = compare(matched("a", "b", [split_of(run_of("a", "+++-?+"), run_of("b", "+--++"))]))
    (difference,) = comparison.differences
    assert (difference.paired.n, difference.unpaired, difference.rates) == (4, 2, (0.75, 0.5))
    assert [change.item_id for change in comparison.changes] == ["s77-1", "s77-2", "s77-3"]
    assert comparison.labels == {"too_early": (1, 2)} and difference.verdict == "open"


def test_the_tests_of_one_command_are_corrected_together():
    runs = [run_of("a", "+" * 6), run_of("b", "-" * 6)]
    assert compare(matched("a", "b", [split_of(*runs)]))[0].differences[0].verdict == "worse"
    runs += [run_of(model, "+" * 6, variant="terse") for model in "ab"]
    difference = compare(matched("a", "b", [split_of(*runs)]))[0].differences[0]
    assert (difference.p_adjusted, difference.verdict) == (2 * 2 / 64, "open")


@pytest.mark.parametrize(
    ("second", "metrics", "cause"),
    [
        (run_of("b", "??"), [], r"accuracy has no value \(not scored\)"),
        (run_of("b", "?+"), [], "no item was scored for both"),
        (run_of("b", "++"), ["acuracy"], "Did you mean 'accuracy'"),
    ],
)
def test_a_score_that_is_missing_is_never_taken_for_zero(second, metrics, cause):
    with pytest.raises(RefusedInput, match=cause):
        compare(matched("a", "b", [split_of(run_of("a", "+?"), second)]), metrics)
