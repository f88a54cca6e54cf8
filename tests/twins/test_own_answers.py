"""Own problems with several answers, of several kinds, and with topics."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from flawline.errors import RefusedInput
from flawline.ordering import stratified_order
from flawline.records import Case, Reply
from flawline.twins import Twins
from flawline.twins.analyses.accuracy import by_topic
from flawline.twins.asking import UNWARNED, render_prompt
from flawline.twins.problems import problem_of
from flawline.twins.rules import RULES
from resources.storage.splits import dataset_hash
from tests.support.reports import run_of

EXAMPLE = Path(__file__).parents[2] / "examples" / "problems.csv"
HEADER = "id,problem,answer_name,answer,choices,formula,variables,pair,flawed\n"


def read(tmp_path, content, name="problems.csv"):
    (tmp_path / name).write_text(content)
    return Twins().read_items(tmp_path / name).items


def example():
    return {item.id: item for item in Twins().read_items(EXAMPLE).items}


def graded(item, **answers):
    reply = Reply("ok", json.dumps({"status": "solved", "answers": answers}))
    grade = Twins().grade(item, reply)
    case = Case(item, reply, grade, outcome=grade.outcome)
    return replace(case, labels=tuple(Twins().label(case)))


def test_the_examples_prompts_ask_for_each_answer_in_its_form():
    prompts = {name: render_prompt(problem_of(item), UNWARNED) for name, item in example().items()}
    assert '"left_reaction": a number, in kN\n  - "right_reaction": a number, in kN' in prompts["beam"]
    assert '"state": one of "slides", "stays"' in prompts["box"]
    assert '"period": a formula in g, L, as a string' in prompts["swing"]
    assert prompts["box-x"].replace("-10 kg", "10 kg") == prompts["box"]


@pytest.mark.parametrize(
    ("item", "answers", "outcome", "labels"),
    [
        ("beam", {"left_reaction": "8000 N", "right_reaction": 4.02}, "correct", []),
        ("beam", {"left_reaction": 8, "right_reaction": 8}, "wrong", ["other"]),
        ("beam", {"left_reaction": 8}, "false_alarm", ["withheld"]),
        ("box", {"state": "Stays", "friction_force": 30.5}, "correct", []),
        ("box", {"state": "slides", "friction_force": 30}, "wrong", ["other"]),
        ("box-x", {"state": "slides", "friction_force": "unsure, 3 or 4"}, "missed", []),
        ("swing", {"period": r"2\pi/\sqrt{g/L}"}, "correct", []),
        ("swing", {"period": "2*pi*sqrt(L*g)"}, "wrong", ["other"]),
        ("swing", {"period": "-2*pi*sqrt(L/g)"}, "wrong", ["sign_flip"]),
        ("swing", {"period": "2*pi/omega"}, "wrong", ["unreadable_formula"]),
    ],
)
def test_each_answer_is_graded_by_its_kind(item, answers, outcome, labels):
    case = graded(example()[item], **answers)
    assert (case.outcome, [label.label for label in case.labels]) == (outcome, labels)


@pytest.mark.parametrize(
    ("choices", "key", "right", "wrong"),
    [("-1|0|1", "1", 1.0, -1), ("-1|2", "-1", "−1", 1), ("+|-", "-", "-", "+"), ("mV;MV", "MV", "MV", "mV")],
)
def test_choices_may_differ_only_in_a_sign_or_in_case(tmp_path, choices, key, right, wrong):
    (item,) = read(tmp_path, f"id,problem,answer,choices\na,?,{key},{choices}")
    assert graded(item, answer=right).outcome == "correct"
    assert [label.label for label in graded(item, answer=wrong).labels] == ["other"]


def test_json_says_the_same_as_the_table(tmp_path):
    box = {
        "state": {"value": "stays", "choices": ["slides", "stays"]},
        "friction_force": {"value": 30, "unit": "N", "tolerance": 0.02},
    }
    records = {
        "beam": {
            "answers": {"left_reaction": {"value": 8, "unit": "kN"}, "right_reaction": {"value": "4", "unit": "kN"}}
        },
        "box": {"answers": box, "pair": "box"},
        "box-x": {"pair": "box", "flawed": True, "defect": "The mass is negative."},
        "swing": {"answers": {"period": {"formula": "2*pi*sqrt(L/g)"}}},
    }
    lines = [
        json.dumps({"id": name, "problem": item.inputs["statement"], "topic": item.key["topic"], **records[name]})
        for name, item in example().items()
    ]
    assert read(tmp_path, "\n".join(lines), "a.jsonl") == list(example().values())


def test_a_workbook_may_merge_a_problems_cells_or_leave_them_empty(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in csv.reader(EXAMPLE.read_text().splitlines()):
        sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    for cells in ("A2:A3", "B2:B3", "C2:C3"):
        sheet.merge_cells(cells)
    sheet["A5"], sheet["D1"] = None, "Answer name"
    workbook.save(tmp_path / "a.xlsx")
    assert Twins().read_items(tmp_path / "a.xlsx").items == list(example().values())


def test_a_file_of_single_numbers_has_the_hash_that_the_first_release_gave_it(tmp_path):
    content = (
        "id,name,problem,answer,unit,tolerance,abs_tolerance,pair,flawed,defect,formula,subtopic\n"
        "a,Ann's,How far?,12.5,m,5%,0.1,p,false,,v*t,speeds\nb,,How far back?,,km,,,p,true,No way back.,v*t,\n"
        "c,,How many?,3,,,,,,,,\nd,,How few?,7,kg,,,,true,,,\n"
    )
    assert (
        dataset_hash(stratified_order(read(tmp_path, content)))
        == "e51d539ac0d94084a0d9873822eb147196e07b03de3876e484a979017b5cfe01"
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,?,x,1\na,,x,2", "line 3: the problem already has an answer named 'x'"),
        ("a,?,,1\na,,y,2", "line 2: the problem has several answers, so this one needs an answer_name"),
        ("a,?,x,1\na,!,y,2", "line 3: this is a further answer to 'a'"),
        ("a,?,x,1\n,!,y,2", "line 3: this is a further answer to 'a'"),
        ("a,?,x,1\n,,,2", "line 3: a further answer needs an answer_name"),
        ("a,?,x,up,left|right", "line 2: the answer 'up' is not one of its choices"),
        ("a,?,x,up,up", "line 2: choices needs 2 to 100 that differ"),
        ("a,?,x,up", "line 2: the answer 'up' is not a number. A word needs its choices"),
        ("a,?,x,2*a*b", "line 2: the answer '2*a*b' is not a number"),
        ("a,?,x,,,mgh", "line 2: the formula 'mgh' cannot be used: 'mgh' could be one variable or several"),
        ("a,?,x,,,m*g*h,m g", "line 2: the formula 'm*g*h' cannot be used: 'h' is none of its variables"),
        ("a,?,x,,,,m g", "line 2: formula is empty"),
        ("a,?,x,,u|v,m*g", "line 2: an answer has choices or a formula, and not both"),
        ("a,?,x,1,,,,p\nb,!,y,,,,,p,true", "line 3: a flawed twin is asked what its valid twin is (x)"),
        ("a,?,x,1\n" + "".join(f"a,,x{n},1\n" for n in range(50)), "line 2: the problem is over the limit of 50"),
    ],
    ids=range(15),
)
def test_a_bad_row_is_refused_with_its_place_and_cause(tmp_path, rows, message):
    with pytest.raises(RefusedInput) as refusal:
        read(tmp_path, HEADER + rows)
    assert f"problems.csv, {message}" in str(refusal.value)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"answers": {"x": {"value": 1, "tolerence": 0.1}}}, "answer 'x': 'tolerence' is not a field. Did you mean"),
        ({"answers": {"x": {"value": True}}}, "answer 'x': the answer 'True' is not a number"),
        ({"answers": {"x": {"value": [1, 2]}}}, "answer 'x': the answer '[1, 2]' is not a number"),
        ({"answers": [1, 2]}, "answers must map names to answers"),
        ({"answers": {}}, "answer is empty"),
        ({"answers": {"x": 1}, "answer": 2}, "it has both answers and answer"),
    ],
)
def test_bad_answers_are_refused(tmp_path, fields, message):
    with pytest.raises(RefusedInput) as refusal:
        read(tmp_path, json.dumps([{"id": "a", "problem": "?", **fields}]), "a.json")
    assert "a.json, record 1" in str(refusal.value) and message in str(refusal.value)


def test_the_check_of_keys_fails_a_formula_in_other_variables():
    item = example()["swing"]
    rule = next(rule for rule in RULES if rule.name == "usable_keys")
    assert rule.measure([item]) == {"swing": True}
    assert rule.measure([replace(item, key=item.key | {"answers": {"period": "2*h"}})]) == {"swing": False}


def test_the_report_gives_each_topics_scores(tmp_path):
    items = read(tmp_path, "id,problem,answer,topic\na,?,1,Heat\nb,!,1,heat \nc,.,1,Flow\nd,;,1,")
    cases = [graded(item, answer=answer) for item, answer in zip(items, (1, 2, 1, 2), strict=True)]
    run = replace(run_of("m", "+"), cases=cases)
    (table,) = by_topic([run])
    assert [row[0] for row in table.rows] == ["Flow", "Heat", "(no topic)"]
    assert all(count in row[2] for row, count in zip(table.rows, ("1/1", "1/2", "0/1"), strict=True))
    assert by_topic([replace(run, cases=cases[3:])]) == []
