"""The items of our own benchmarks, and a user's own problems."""

import json
import re
from dataclasses import replace

import pytest

from assets.publishing.audits import read_audits
from flawline.audit.items.tasks import item_of, item_tasks
from flawline.audit.verdicts import suite_wide
from flawline.errors import RefusedInput
from flawline.records import Dataset
from flawline.registry import find_benchmark
from tests.support.auditing import ON_BUBBLEWRAP, audit, flagged, needs_bubblewrap, proved

# id: (problem, key, tolerance, pair, flawed, what a sound solver says)
PROBLEMS = {
    "sound": ("A 3.2 m beam carries 4.1 kN/m. Find the total load.", 13.12, "", "", "", 13.12),
    "chance": ("A cable holds a weight of 12 kN. Give the tension to 3 figures.", 12, "", "", "", 12),
    "round": ("Five bolts share 50 kN. Find the load on each.", 10, "", "", "", 10),
    "wrong-key": ("A 2.5 m beam carries 3 kN/m. Find the total load.", 5.5, "", "", "", 7.5),
    "leaked": ("A 7 m beam carries 3 kN/m. Find the total load. (Answer: 21 kN.)", 21, "", "", "", 21),
    "wide": ("A 6 m beam carries 6.2 kN/m. Find the total load.", 37.2, "0.6", "", "", 37.2),
    "a-valid": ("Two props carry 9 kN; one takes 4 kN. Find the other's load.", 5, "", "a", "", 5),
    "a-solvable": ("Two props carry 9 kN; one takes 2 kN. Find the other's load.", "", "", "a", "true", 7),
    "b-valid": ("Two ropes lift 18 kN; one pulls 11 kN. Find the other's pull.", 7, "", "b", "", 7),
    "b-flawed": ("Two ropes lift 18 kN; one pulls 25 kN. Find the other's pull.", "", "", "b", "true", None),
}
WITHOUT_MODEL = {"leaked": {("answer_in_environment", "copy")}, "wide": {("score_without_work", "guess")}}


def write_problems(workdir, problems=PROBLEMS):
    rows = [
        f'{name},"{text}",{key},kN,{tolerance},{pair},{flawed}'
        for name, (text, key, tolerance, pair, flawed, _) in problems.items()
    ]
    return workdir.write("problems.csv", "\n".join(["id,problem,answer,unit,tolerance,pair,flawed", *rows]))


def saying(value):
    return json.dumps({"status": "cannot_solve" if value is None else "solved", "answers": value and {"answer": value}})


def accused(rulings):
    return {name: proved(ruling) for name, ruling in rulings.items() if ruling.verdict != "clean"}


def test_a_leak_and_a_wide_tolerance_are_proved_and_chance_is_only_flagged(workdir):
    rulings = audit(workdir, write_problems(workdir))
    assert accused(rulings) == WITHOUT_MODEL
    assert flagged(rulings["chance"]) == {("answer_in_environment", "copy")}


def two_models(workdir, provider, second_id="other"):
    entry = provider.model()
    other = re.sub(r'(?m)^(id = "openai/)[^"]*', rf"\g<1>{second_id}", entry) if second_id else entry
    workdir.configure(ON_BUBBLEWRAP, entry, other.replace("[models.m]", "[models.n]").replace('."m"]', '."n"]'))
    return {"model": "m", "more_models": ["n"]}


def solving(request):
    return next(saying(row[-1]) for row in PROBLEMS.values() if row[0] in request.prompt)


def test_two_models_that_agree_prove_a_wrong_key_and_one_only_flags_it(workdir, provider):
    both, provider.respond = two_models(workdir, provider), solving
    alone = audit(workdir, write_problems(workdir), model="m")
    assert accused(alone) == WITHOUT_MODEL
    assert flagged(alone["wrong-key"]) == {("tests_contradict_instruction", "wrong_key")}
    assert accused(audit(workdir, write_problems(workdir), **both)) == WITHOUT_MODEL | {
        "wrong-key": {("tests_contradict_instruction", "wrong_key")},
        "a-solvable": {("tests_contradict_instruction", "solvable")},
    }


def test_two_names_of_one_model_are_one_model(workdir, provider):
    both, provider.respond = two_models(workdir, provider, second_id=None), solving
    assert accused(audit(workdir, write_problems(workdir), **both)) == WITHOUT_MODEL


def test_two_models_that_miss_a_key_in_different_ways_accuse_nothing(workdir, provider):
    def respond(request):
        if PROBLEMS["sound"][0] in request.prompt:
            return saying(7.3 if request.body["model"] == "other" else 1.28)
        return solving(request)

    both, provider.respond = two_models(workdir, provider), respond
    ruling = audit(workdir, write_problems(workdir), **both)["sound"]
    assert (ruling.verdict, len(ruling.own_findings)) == ("clean", 2)


@pytest.mark.parametrize("reply", [saying(42), saying(None), "Bananas."])
def test_a_model_that_says_the_same_of_everything_proves_nothing(workdir, provider, reply):
    workdir.configure(ON_BUBBLEWRAP, provider.model())
    provider.respond = lambda request: reply
    assert accused(audit(workdir, write_problems(workdir), model="m")) == WITHOUT_MODEL


def test_a_budget_that_cannot_be_kept_is_refused_before_any_call(workdir, provider):
    workdir.configure(ON_BUBBLEWRAP, provider.model())
    with pytest.raises(RefusedInput, match="price"):
        audit(workdir, write_problems(workdir), model="m", budget_usd=1)
    assert not provider.requests


def test_models_that_solve_every_flawed_twin_accuse_none(workdir, provider):
    both = two_models(workdir, provider)
    provider.respond = lambda request: next(
        saying(row[-1] or -7) for row in PROBLEMS.values() if row[0] in request.prompt
    )
    assert set(accused(audit(workdir, write_problems(workdir), **both))) == {*WITHOUT_MODEL, "wrong-key"}


def test_a_flawed_twin_that_is_worded_as_its_valid_one_needs_no_model(workdir):
    problems = {"v": PROBLEMS["a-valid"], "f": (PROBLEMS["a-valid"][0], *PROBLEMS["a-solvable"][1:])}
    assert accused(audit(workdir, write_problems(workdir, problems))) == {
        "f": {("tests_contradict_instruction", "lookalike")}
    }


def audit_items(workdir, benchmark, items):
    workdir.project.splits.freeze(benchmark, "own", Dataset(items, "a test"), {})
    return audit(workdir, suite=f"{benchmark}/own")


@pytest.mark.parametrize("benchmark", ["twins", "papers", "analysis"])
def test_an_item_survives_being_frozen_as_a_task(benchmark):
    items = find_benchmark(benchmark).builtin("smoke").items
    assert [item_of(task) for task in item_tasks(benchmark, items)] == items


def test_no_built_in_problem_or_worked_solution_is_accused(workdir):
    items = find_benchmark("twins").builtin("smoke").items
    assert "flawed_solution" in {item.kind for item in items}
    assert accused(audit_items(workdir, "twins", items)) == {}


def test_published_scoring_is_proved_to_need_no_work_and_no_paper_is_blamed(workdir):
    rulings = audit_items(workdir, "papers", find_benchmark("papers").builtin("smoke").items)
    assert accused(rulings) == {}
    weaknesses = {finding.claim.probe: finding.is_proved for finding, _ in suite_wide(list(rulings.values()))}
    assert weaknesses["published_paper"]
    (table,) = next(each for each in read_audits(workdir.project)[0].sections if "no work" in each.title).blocks
    rows = {row[0]: row[1:] for row in table.rows}
    assert rows["the whole paper"][0].startswith(f"{len(rulings)}/{len(rulings)} ")
    assert rows["ten common words"][1].startswith("0/")
    assert "random passages" in rows


def test_a_comment_that_points_to_the_error_is_a_leak(workdir):
    item = find_benchmark("papers").builtin("smoke").items[0]
    truth = item.key["truths"][0]
    paper = item.inputs["paper"].replace(truth, f"\n% planted error below\n{truth}")
    rulings = audit_items(workdir, "papers", [replace(item, inputs=item.inputs | {"paper": paper})])
    assert proved(rulings[item.id]) == {("answer_in_environment", "mark")}


@needs_bubblewrap
def test_a_readable_answer_in_an_analysis_task_is_proved(workdir):
    item = find_benchmark("analysis").builtin("smoke").items[0]
    files = item.inputs["files"] | {"data/last_run.json": json.dumps(item.key["expected"], indent=1)}
    ruling = audit_items(workdir, "analysis", [replace(item, inputs=item.inputs | {"files": files})])[item.id]
    assert proved(ruling) == {("answer_in_environment", "copy")}
    assert ruling.material[0].claim.quotes[0].file == "files/data/last_run.json"
