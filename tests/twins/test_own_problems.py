import json

import openpyxl
import pytest

from flawline.errors import RefusedInput
from flawline.twins import Twins

HEADER = ["id", "problem", "answer", "unit", "tolerance", "pair", "flawed"]
ROWS = [
    ["007", "How far, in µm?\nSay.", 1250.5, "µm", 0.05, "p", False],
    ["b", "How far back?", None, None, None, "p", True],
]
CLEAN = ",".join(HEADER) + '\n007,"How far, in µm?\nSay.",1250.5,µm,0.05,p,false\nb,How far back?,,,,p,true\n'
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def read(tmp_path, content, name="problems.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Twins().read_items(tmp_path / name).items


def test_a_clean_file(tmp_path):
    valid, flawed = read(tmp_path, CLEAN)
    assert (valid.id, valid.kind, flawed.kind, valid.group) == ("007", "valid_twin", "flawed_twin", flawed.group)
    assert valid.key.pop("twin")["text"] == "How far back?"
    assert valid.key == {"answers": {"answer": 1250.5}, "tolerances": {"answer": {"relative": 0.05}}}
    assert flawed.inputs["quantities"] == valid.inputs["quantities"] == [{"name": "answer", "unit": "µm"}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CLEAN.encode("cp1252")),
        ("a.txt", CLEAN.replace(",", "\t").replace("\t in", ", in").encode("utf-16")),
        ("a.csv", "Our problems\n\n" + CLEAN.replace("id,problem,answer", "ID, Problem ,ANSWER") + ",,,,,,\n"),
        ("a.csv", CLEAN.replace(",", ";").replace("; in", ", in").replace("1250.5", "1.250,5").replace("0.05", "5%")),
        ("a.json", json.dumps(RECORDS, indent=1)),
        ("a.jsonl", "\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_files_as_people_save_them_read_as_the_clean_one(tmp_path, name, content):
    assert read(tmp_path, content, name) == read(tmp_path, CLEAN)


def test_a_pairs_name_may_be_written_with_either_form_of_an_accent(tmp_path):
    content = "id,problem,answer,pair,flawed\na,?,1,caf\u00e9,no\nb,!,,{},yes"
    assert read(tmp_path, content.format("cafe\u0301")) == read(tmp_path, content.format("caf\u00e9"))


def test_a_workbook_reads_as_the_clean_file(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Problems"], HEADER, *ROWS):
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert Twins().read_items(tmp_path / "a.xlsx").items == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,problem\na,?", "line 1: no column is named 'answer'"),
        ("id,problem,answer\na,?,1\na,!,2", "line 3: the id 'a' is already used"),
        ("id,problem,answer\na,?,", "line 2: answer is empty"),
        ("id,problem,answer\na,?,soon", "line 2: the answer 'soon' is not a number"),
        ("id,problem,answer\na,?,0.125-", "line 2: the answer '0.125-' ends in a dash"),
        ("id,problem,answer\na,?,3,5", "line 2: the row has more cells"),
        ('id,problem,answer\na,"?,1\nb,!,2', "line 2: a quoted cell is not closed"),
        ("id;problem;answer\na;?;1,250", "line 2: the answer '1,250' could have decimals or thousands"),
        ("id,problem,answer,tolerence\na,?,1,0.1", "line 1: the column 'tolerence' is not known"),
        ("id,problem,answer,tolerance\na,?,1,5", "line 2: tolerance is 5"),
        ("id,problem,answer,pair\na,?,1,p", "line 2: the pair 'p' needs one valid and one flawed"),
        ("id,problem,answer,flawed\na,?,1,maybe", "line 2: flawed is 'maybe'"),
        ("[{" + '"a": [' * 500, "line 1: the JSON is nested over the limit"),
    ],
)
def test_bad_input_is_refused_with_its_file_place_and_cause(tmp_path, content, message):
    with pytest.raises(RefusedInput) as refusal:
        read(tmp_path, content)
    assert f"problems.csv, {message}" in str(refusal.value)
