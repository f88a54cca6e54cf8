"""Question sets in the forms in which they are published, and as people save them."""

import gzip
import json

import polars as pl
import pytest

from flawline.errors import RefusedInput
from flawline.questions._sources.importing import read_dataset

PETS = ["cat", "dog", "eel", "fox"]


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def read(tmp_path, name, content, index_base=None):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_dataset([tmp_path / name], index_base).items


def keys(items):
    return [answer for item in items for answer in item.key["answers"]]


def indexed(*answers, choices=PETS):
    return lines(*({"question": f"Pet {n}?", "choices": choices, "answer": each} for n, each in enumerate(answers)))


@pytest.mark.parametrize(
    ("name", "content", "kind", "expected"),
    [
        ("gsm8k.jsonl", lines({"question": "Q", "answer": "2 + 2 = <<2+2=4>>4\n#### 1,004"}), "number", ["1,004"]),
        ("q.jsonl.gz", gzip.compress(lines({"input": "Q", "target": 7}).encode()), "number", ["7"]),
        (
            "math.jsonl",
            lines({"problem": "Q", "solution": "So $\\boxed{\\frac{x}{2}}$."}),
            "expression",
            ["\\frac{x}{2}"],
        ),
        ("math.jsonl", lines({"problem": "Q", "solution": "Long.", "answer": "5"}), "number", ["5"]),
        (
            "trivia.jsonl",
            lines({"question": "Q", "answer": {"value": "Rome", "aliases": ["Roma"]}}),
            "text",
            ["Rome", "Roma"],
        ),
        ("bool.jsonl", lines({"question": "Q", "passage": "P", "answer": False}), "text", ["False"]),
        (
            "bbh.json",
            json.dumps({"examples": [{"input": "Q\nOptions:\n(A) x\n(B) y", "target": "(B)"}]}),
            "choice",
            ["B"],
        ),
        ("pets_test.csv", '"Which, pet?",cat,dog,eel,None,D\n', "choice", ["D"]),
        ("mmlu.csv", ",Question,A,B,C,D,Answer,Subject\n0,Q,cat,dog,eel,fox,c,pets\n", "choice", ["C"]),
        (
            "arc.jsonl",
            lines({"question": "Q", "choices": {"text": PETS, "label": [*"1234"]}, "answerKey": "2"}),
            "choice",
            ["B"],
        ),
        (
            "pro.jsonl",
            lines({"question_id": 7, "question": "Q", "options": PETS, "answer": "C", "answer_index": 2}),
            "choice",
            ["C"],
        ),
        ("pandas.csv", "question,choices,answer\nQ,['cat' 'dog' 'eel'],eel\n", "choice", ["C"]),
        ("bars.csv", "question,choices,answer\nQ,A) cat | B) dog,B) dog\n", "choice", ["B"]),
        ("german.csv", "question;answer\nQ;2,5\nR;1.250\n", "number", ["2.5", "1,250"]),
        ("year.csv", "question,answer\nQ,1990s\n", "text", ["1990s"]),
    ],
)
def test_published_forms(tmp_path, name, content, kind, expected):
    items = read(tmp_path, name, content)
    assert (items[0].kind, keys(items)) == (kind, expected)


def test_parquet_gives_the_same_items_as_json(tmp_path):
    records = [{"question": f"Q{n}", "subject": "pets", "choices": PETS, "answer": n} for n in range(3)]
    pl.DataFrame(records).write_parquet(tmp_path / "test[0].parquet")
    items = read_dataset([tmp_path / "test[0].parquet"]).items
    assert items == read(tmp_path, "q.jsonl", lines(*records))
    assert [(item.id, item.stratum) for item in items] == [("1", "pets"), ("2", "pets"), ("3", "pets")]
    assert keys(items) == ["A", "B", "C"]


def test_each_file_of_a_folder_is_a_topic_and_a_question_in_two_is_kept_twice(tmp_path):
    for subject in ("law", "art"):
        rows = [f"{question},cat,dog,eel,fox,A\n" for question in (f"{subject} 1", f"{subject} 2", "shared")]
        (tmp_path / f"{subject}.csv").write_text("".join(rows))
    assert [item.stratum for item in read_dataset([tmp_path]).items] == ["art"] * 3 + ["law"] * 3


@pytest.mark.parametrize(
    ("content", "index_base", "expected"),
    [
        (indexed(0, 2), None, "AC"),
        (indexed(4, 2), None, "DB"),
        (indexed(1, 2), "0", "BC"),
        (indexed(1, 2), "1", "AB"),
        (indexed(30, 10, choices=[10, 20, 30]), None, "CA"),
        (indexed(0, 2, choices=[2, 1, 0]), "none", "CA"),
        (indexed("A", "AB", choices=["B", "A", "AB"]), None, "BC"),
        (indexed("A", "C", choices=["B", "A", "AB"]), None, "AC"),
    ],
)
def test_an_index_is_read_in_the_one_way_that_fits(tmp_path, content, index_base, expected):
    assert "".join(keys(read(tmp_path, "q.jsonl", content, index_base))) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.jsonl", indexed(1, 3), "line 1: .* count from 0 or count from 1.*--index-base 0 or --index-base 1"),
        ("q.jsonl", indexed(0, 2, choices=[2, 1, 0]), "--index-base 0 or --index-base none"),
        ("q.jsonl", indexed(0, 0, 4), "line 3: the answer '4' is none of the 4 choices, counting from 0"),
        ("q.jsonl", indexed("A", "E"), "line 2: the answer 'E' is none of"),
        ("q.csv", "question,choices,answer\nQ,cat dog,A\n", "line 2: there must be from 2 to 26 choices"),
        ("q.csv", "id,question,answer\n1,Q,2\n1,R,3\n", "line 3: the id '1' is already used"),
        ("q.csv", "question,answer\nQ,\n,3\n", "(?s)line 2: the answer is empty.*line 3: the question is empty"),
        ("q.csv", "question,answer,choises\nQ,A,x|y\n", "'choises' is not known"),
        ("q.csv", "question;answer\nQ;1,250\n", "decimals or thousands"),
        ("q.csv", "question,answer,tolerance\nQ,1,5\n", "tolerance is 5"),
        ("q.csv", "question,answer\nQ,#DIV/0!\n", "stands for a missing one"),
        ("q.csv", "ask,answer\nQ,1\n", "no column is named 'question'"),
        ("q.jsonl", lines({"question": "Q", "answer": "First this.\nThen that."}), "must end in ####"),
        ("q.parquet", b"PAR1 cut off", "not a whole Parquet file"),
        ("q.csv.gz", gzip.compress(b"question,answer\nQ,1\n")[:-9], "damaged"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, name, content, message):
    with pytest.raises(RefusedInput, match=message):
        read(tmp_path, name, content)
