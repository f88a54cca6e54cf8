"""The split `hard`, by its first pair of each family, and the floor that thresholds set."""

import json
from dataclasses import replace
from functools import cache

import pytest

from assets.evaluation.planner import plan_run
from flawline.audit.items._twins_floor import threshold_table
from flawline.errors import RefusedInput
from flawline.mechanics import ImpossibleProblem, solve
from flawline.mechanics._hard.families import TIER_3
from flawline.mechanics.families import FAMILIES
from flawline.records import Dataset
from flawline.twins import Twins, _threshold_search, _thresholds, generating
from flawline.twins._hard_splits import hard_items
from flawline.twins.opensees_check import check_keys
from flawline.twins.problems import Key, Problem, key_of, make_item, problem_of, tier_of
from schemas.options.run import RunOptions
from tests.support.arithmetic import freeze_problems
from tests.support.auditing import audit


@cache
def first_items():
    return {item.id: item for item in hard_items("hard", 2 * len(TIER_3))}


def twin(family, which):
    return first_items()[f"{family}-hard-pair01-{which}"]


def test_the_items_pass_every_check_of_a_split():
    items = list(first_items().values())
    assert {tier_of(item) for item in items} == {3}
    for rule in Twins().rules:
        assert rule.stage != "items" or set(rule.measure(items).values()) <= {1}, rule.name
    assert "OpenSees agrees on 20 items" in check_keys(items).message


@pytest.mark.parametrize("family", [name for name in TIER_3 if name != "H06"])
def test_a_flawed_twin_differs_in_one_reading_which_its_data_contradict(family):
    valid, flawed = key_of(twin(family, "valid")), key_of(twin(family, "flawed"))
    assert [name for name in valid.params if valid.params[name] != flawed.params[name]] == [flawed.flaw.changed]
    assert solve(family, valid.params) == pytest.approx(valid.answers, rel=1e-4)
    with pytest.raises(ImpossibleProblem):
        solve(family, flawed.params)


def test_two_completions_fit_every_reading_and_give_different_answers():
    key = key_of(twin("H06", "flawed"))
    omitted, certificate = key.flaw.changed, key.flaw.certificate
    assert (key.flaw.defect_type, omitted in key.params) == ("missing_data", False)
    first, second = (solve("H06", key.params | {omitted: certificate[f"{n}_{omitted}"]}) for n in ("first", "second"))
    assert first != pytest.approx(second, rel=0.1)


def test_opensees_disputes_a_wrong_key_a_flaw_that_fits_and_a_false_completion():
    def altered(item, **fields):
        return replace(item, key=json.loads(json.dumps(item.key | fields)))

    valid, flawed, incomplete = twin("H02", "valid"), twin("H02", "flawed"), twin("H06", "flawed")
    flaw = incomplete.key["flaw"]
    omitted = flaw["changed"]
    one_structure = flaw["certificate"] | {f"second_{omitted}": flaw["certificate"][f"first_{omitted}"]}
    finding = check_keys(
        [
            altered(valid, answers=valid.key["answers"] | {"final_x_mm": 1.03 * valid.key["answers"]["final_x_mm"]}),
            altered(flawed, params=valid.key["params"]),
            altered(incomplete, flaw=flaw | {"certificate": one_structure}),
        ]
    )
    assert finding.status == "failed"
    for words in ("(final_x_mm is", "contradicts are []", "the two completions make"):
        assert words in finding.message


def test_a_seed_gives_its_own_items_and_exactly_as_many_as_asked():
    first, again, other = (Twins().generate_hard(seed, size).items for seed, size in ((5, 1), (5, 1), (6, 3)))
    assert first == again
    assert [item.kind for item in other] == ["valid_twin", "flawed_twin", "solve"]
    assert first[0].inputs not in [item.inputs for item in other]
    with pytest.raises(RefusedInput, match="--size must lie between"):
        Twins().generate_hard(5, 0)


def numbered_twins(numbers_of):
    """Forty pairs, whose statements print `numbers_of(pair, is_flawed)`."""
    flaws = {False: Key(), True: key_of(twin("H01", "flawed"))}
    return [
        make_item(
            f"{pair}-{is_flawed}", Problem(statement=f"{numbers_of(pair, is_flawed)}", quantities=()), key, f"p{pair}"
        )
        for pair in range(1, 41)
        for is_flawed, key in flaws.items()
    ]


@pytest.mark.parametrize(
    ("numbers_of", "right"),
    [
        (lambda pair, is_flawed: (pair, 7 + is_flawed), 80),
        (lambda pair, is_flawed: (pair * (3 - is_flawed), pair), 80),
        (lambda pair, is_flawed: (pair, 7), 40),
    ],
    ids=["one number", "a ratio", "no sign"],
)
def test_a_threshold_finds_a_telling_number_or_ratio_and_otherwise_guesses(numbers_of, right):
    assert sum(_threshold_search.cross_validate(numbered_twins(numbers_of)).values()) == right


def test_a_threshold_is_tried_on_pairs_that_it_has_not_seen():
    """Each pair has a number of its own that gives it away, and that says nothing of any other pair."""
    twins = numbered_twins(lambda pair, is_flawed: [1 + (is_flawed and place == pair) for place in range(1, 6)])[:10]
    fitted = _threshold_search.learn(twins)
    assert sum(_threshold_search.is_right(fitted, each) for each in twins) == 6
    assert sum(_threshold_search.cross_validate(twins).values()) == 5


def test_the_baseline_has_learned_the_present_form_of_each_statement():
    assert {_thresholds.form_of(problem_of(item)) for item in first_items().values()} <= _thresholds._learned().keys()


def test_the_audit_says_where_a_threshold_finds_the_flaws(workdir):
    splits = {
        "easy": generating._generate("test", [(FAMILIES["F11"], "pair")] * 8),
        "hard": [twin(family, which) for family in ("H01", "H06") for which in ("valid", "flawed")],
    }
    tables = {}
    for name, items in splits.items():
        workdir.project.splits.freeze("twins", name, Dataset(items, "a test"), {})
        rulings = audit(workdir, suite=f"twins/{name}").values()
        assert {ruling.verdict for ruling in rulings} == {"clean"}
        tables[name] = threshold_table(list(rulings))
    assert "flaws can be found without solving" in tables["easy"].caption
    assert "no better than chance" in tables["hard"].caption
    assert [row[0] for row in tables["hard"].rows] == ["H01", "H06", "All"]


def test_the_threshold_is_a_floor_only_where_it_has_learned_some_problem(workdir):
    freeze_problems(workdir, 2, pairs=1)
    workdir.freeze("twins", "drawn", seed=5, size=2)
    for split, is_run in {"own": False, "drawn": True, "hard": True}.items():
        planned = {each.model for each in plan_run(workdir.project, ["twins"], ["baselines"], split, RunOptions())}
        assert ("baseline/learned-threshold" in planned) == is_run and "baseline/always-reject" in planned
