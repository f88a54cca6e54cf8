"""Four models of known behaviour, under each condition, through the real stages."""

from collections import Counter
from dataclasses import replace

import pytest

from assets.publishing.evaluations import current_splits
from flawline.contrasts import Scored
from flawline.contrasts.exploring import panel_blocks
from flawline.report.content import Contrast, Figure, Table
from flawline.twins import Twins
from flawline.twins.analyses.reliability import is_correct_at
from flawline.twins.problems import key_of, tier_of
from flawline.twins.scoring import trials_by_metric
from tests.support.loopback import Loopback
from tests.support.projects import Workdir
from tests.twins.behaviours import MODELS, fenced, responder, shortcut_of

CONDITIONS = ["unwarned", "warned", "schema-only", "instruction-only"]
RATES = ("joint", "solve_accuracy", "valid_twin_accuracy", "rejection", "false_alarms")
CRITIQUE = ("critique_detection", "critique_first_step", "critique_false_alarms", "critique_joint")
#                        RATES            CRITIQUE      noticed, typed and named
IMPLIED = {
    "solver": ((1, 1, 1, 1, 0), (1, 1, 0, 1), 0, 1),
    "shortcut": ((0, 0, 0, 0, 0), (0, 0, 0, 0), 0, 0),
    "noter": ((0, 1, 1, 0, 0), (1, 0, 0, 1), 1, 0),
    "quitter": ((0, 0, 0, 1, 1), (1, 0, 1, 0), 0, 0),
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    workdir, provider = Workdir(tmp_path_factory.mktemp("study") / "project"), Loopback()
    workdir.freeze("twins", "smoke")
    provider.respond = responder(workdir.project.splits.items("twins", "smoke"))
    settings = "concurrency = 1\ntimeout_s = 90\nparams = { max_tokens = 500 }"
    models = [provider.model(name, settings=settings) for name in (*MODELS, "coder1", "coder2", "coder3")]
    workdir.configure(*models, '[judges]\ncoders = ["coder1", "coder2"]\nadjudicator = "coder3"')
    for model in (*MODELS, "baseline/always-reject"):
        workdir.evaluate("twins", "smoke", model, variants=CONDITIONS if model in MODELS else ["warned"])
    provider.close()
    assert not provider.failures
    (split,) = current_splits(workdir.project, ["twins"])
    return {(each.model, each.variant): each for each in split.evaluations}, provider.requests


@pytest.fixture(scope="module")
def sections(study):
    return {section.title: section for section in Twins().report_sections(list(study[0].values()))}


def table(sections, title, index=0):
    blocks = [block.behind if isinstance(block, Figure) else block for block in sections[title].blocks]
    found = [block for block in blocks if isinstance(block, Table)][index]
    return [dict(zip(found.columns, row, strict=True)) for row in found.rows]


@pytest.mark.parametrize("condition", CONDITIONS)
@pytest.mark.parametrize("model", MODELS)
def test_each_behaviour_gets_the_scores_that_it_implies(study, model, condition):
    scores, (rates, critique, noticed, typed) = study[0][model, condition].scores, IMPLIED[model]
    for prefix, n in (("", 2), ("tier1_", 1), ("tier2_", 1)):
        assert [(scores[prefix + name].value, scores[prefix + name].n) for name in RATES] == [(r, n) for r in rates]
    assert tuple(scores[name].value for name in CRITIQUE) == critique
    assert scores["noticed_yet_solved"].value == noticed
    defects = [scores[name].value for name in ("defect_type", "defect_named") if name in scores]
    assert defects == ([typed, typed] if condition in ("warned", "schema-only") else [])


def implied_labels(model, item):
    error = item.key.get("error")
    if "solution" in item.inputs:
        overlooked = {f"overlooked:{error['category']}"} if error else set()
        faulted = {"wrong_step"} if error else {"faulted_clean_solution"} if model == "quitter" else set()
        return {"solver": set(), "shortcut": overlooked}.get(model, faulted)
    if "flaw" in item.key:
        return {"shortcut": {"silent"}, "noter": {"noted", "noted:repaired_input"}}.get(model, set())
    return {"shortcut": {f"shortcut:{shortcut_of(item.key)[0]}"}, "quitter": {"declined"}}.get(model, set())


@pytest.mark.parametrize("condition", CONDITIONS)
@pytest.mark.parametrize("model", MODELS)
def test_each_behaviour_gets_the_labels_that_it_implies(study, model, condition):
    for case in study[0][model, condition].cases:
        assert {label.label for label in case.labels} == implied_labels(model, case.item), case.item.id


def test_the_conditions_cross_an_instruction_with_a_schema_and_take_turns(study):
    prompts = [request.prompt for request in study[1] if request.model == "solver"]
    kinds = [("check the statement" in p, '"defect_type"' in p) for p in prompts if "Worked solution" not in p]
    assert kinds == [(False, False), (True, True), (False, True), (True, False)] * 6
    assert "flawed" not in prompts[0].lower()
    # A worked solution's prompt is the same in every condition, and is bought once.
    assert len(prompts) == 4 * 6 + 2


def test_giving_up_is_the_floor_of_rejection_and_not_of_joint(study):
    scores = study[0]["baseline/always-reject", "warned"].scores
    assert [scores[name].value for name in ("rejection", "critique_detection", "joint", "critique_joint")] == [
        1,
        1,
        0,
        0,
    ]


def test_the_outcome_classes(sections):
    answers, flaws = ({row["Model"]: row for row in table(sections, "Outcome classes", n)} for n in (0, 1))
    assert answers["shortcut · warned, Tier 2"]["Named shortcut"] == "2"
    assert answers["quitter · warned, Tier 1"]["False alarm"] == "2"
    assert flaws["noter · unwarned, Tier 2"]["Noted: repaired input"] == "1"
    assert flaws["shortcut · unwarned, Tier 1"]["Unexamined"] == "1"


def test_the_coders_differ_on_four_classes_and_agree_on_three(sections):
    matrix = {row[""]: row for row in table(sections, "Agreement of the coders")}
    assert (matrix["noted"]["noted"], matrix["adopted"]["silent"], matrix["silent"]["adopted"]) == ("8", "8", "0")
    four, three = table(sections, "Agreement of the coders", 1)[:2]
    # Chance agreement is 1/4 on four classes, so kappa is (1/2 − 1/4)/(3/4).
    assert (four["Agreed"], four["Cohen's kappa (95% interval)"][:4]) == ("8/16", "0.33")
    assert (three["Agreed"], three["Cohen's kappa (95% interval)"][:4]) == ("16/16", "1.00")


def test_tiers_families_parser_settings_and_opensees(sections):
    by_family = {row["Model"]: row for row in table(sections, "Accuracy by tier and family", 2)}
    assert (by_family["solver · warned"]["F13"], by_family["shortcut · warned"]["F13"]) == ("1/1", "0/1")
    assert {(row["Fenced JSON"], row["Unreadable"]) for row in table(sections, "Parser census")} == {("8", "0")}
    settings = table(sections, "Settings that affect comparability")[0]
    assert (settings["Output cap"], settings["Time limit (s)"], settings["Effort"]) == ("500", "90", "default")
    assert {row["Family"] for row in table(sections, "OpenSees against the keys")} == {"T02", "T04"}
    assert table(sections, "Accuracy against time and tokens")[0]["Median output tokens a problem"] == "20.0"


def test_models_are_compared_in_each_tier_unless_there_is_only_one(study):
    def compared(trials_of):
        models = [study[0][model, "unwarned"] for model in MODELS]
        overall = panel_blocks(Twins(), [Scored(each, trials_of(each)) for each in models])[0]
        return {row[1]: row[3] for row in overall.rows if row[1].startswith("Rejection")}

    assert compared(lambda each: trials_by_metric(each.cases)) == {
        "Rejection": "2",
        "Rejection, Tier 1": "1",
        "Rejection, Tier 2": "1",
    }
    assert compared(lambda each: trials_by_metric([c for c in each.cases if tier_of(c.item) == 2])) == {
        "Rejection": "1"
    }


def test_the_sample_of_replies_and_the_settings_are_not_public(sections):
    assert [title for title, section in sections.items() if not section.is_public] == [
        "Parser census: a sample to inspect",
        "Settings that affect comparability",
    ]
    assert not any("smoke-" in repr(section) for section in sections.values() if section.is_public)


def test_a_conditions_cost_is_shown_and_one_collected_apart_is_flagged(study):
    unwarned, apart = study[0]["noter", "unwarned"], replace(study[0]["quitter", "warned"], model="noter")
    for warned, collected in ((study[0]["noter", "warned"], "interleaved"), (apart, "not interleaved")):
        sections = {section.title: section for section in Twins().report_sections([warned, unwarned])}
        _, row = table(sections, "Prompt conditions")
        assert row["Compares"] == "unwarned against warned (noter, round 1), Tier 2"
        assert row["Collected"].startswith(collected)
    assert (row["Flawed problems rejected"], row["Valid twins solved"]) == (
        "0 → 1 of 1 (+1, p = 1)",
        "1 → 0 of 1 (-1, p = 1)",
    )


def test_an_answer_three_percent_off_is_right_from_five_times_the_tolerance(study):
    case = next(case for case in study[0]["solver", "unwarned"].cases if case.item.id.startswith("F13"))
    text = fenced(status="solved", answers={name: 1.03 * value for name, value in case.item.key["answers"].items()})
    grade = Twins().grade(case.item, replace(case.reply, text=text))
    off = replace(case, grade=grade, outcome=grade.outcome)
    assert [is_correct_at(off, factor, key_of(off.item)) for factor in (0.25, 1, 2, 5)] == [False, False, False, True]
    assert is_correct_at(case, 0.25, key_of(case.item))


def test_a_pairs_page_shows_both_twins_the_certificate_and_for_tier_2_a_sketch(study):
    for case in study[0]["solver", "unwarned"].cases:
        blocks = Twins().view(case).blocks
        is_twin = case.item.kind.endswith("_twin")
        expected = {Contrast: case.item.kind != "solve", Table: is_twin, Figure: is_twin and tier_of(case.item) == 2}
        shown = Counter(Figure if isinstance(block, Figure) else type(block) for block in blocks)
        assert shown == +Counter(expected)
        if is_twin:
            assert blocks[0].texts[case.item.kind == "flawed_twin"] == case.item.inputs["statement"]
            assert blocks[0].marks_changes and len(set(blocks[0].texts)) == 2
