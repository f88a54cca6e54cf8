import json

import pytest

from tests.support.arithmetic import REJECTED, solved
from tests.support.projects import shared


def published_outcome(grade):
    if not grade["parsed"]:
        return "no_answer"
    if "detected" in grade:
        return "rejected" if grade["detected"] else "missed"
    return "correct" if grade["correct"] else "false_alarm" if grade["flagged"] else "wrong"


@pytest.mark.slow
def test_importing_the_sample_reproduces_every_published_grade(workdir):
    sample = shared("twins/release-sample")
    workdir.command("import", "twins", sample, "--split", "published")
    ours = {(row["model"], row["item_id"]): row for row in workdir.sql("FROM grades WHERE model LIKE 'import/%'")}
    compared = 0
    for graded in sample.glob("runs/*/graded.jsonl"):
        for record in map(json.loads, graded.read_text(encoding="utf-8").splitlines()):
            row, grade = ours[f"import/{graded.parent.name.removeprefix('t2eval-')}", record["id"]], record["grade"]
            assert row["outcome"] == published_outcome(grade), record["id"]
            detail = json.loads(row["detail"])
            for field in grade.keys() & {"flagged", "flagged_status", "per_quantity", "type_correct", "target_named"}:
                assert (detail.get(field) or None) == (grade[field] or None), (record["id"], field)
            compared += 1
    assert compared == len(ours) == 15


def test_the_first_final_record_counts_and_its_text_is_what_is_graded(workdir):
    from flawline.twins import Twins

    def write(name, *rows):
        workdir.write(f"release/{name}", "".join(f"{json.dumps(row)}\r\n" for row in rows))

    asked = {"tier": 2, "family": "T02", "problem": "?", "quantities": [{"key": "answer", "kind": "num"}], "side": "A"}
    write("data/v/items_test.jsonl", *({"id": name, **asked} for name in "abcd"))
    write("data/v/keys_test.jsonl", *({"id": name, "answers": {"answer": 5}} for name in "abcd"))
    write("runs/t2eval-own-high-r2/wave.json", {"model": "own", "timeout_final": True, "max_output_tokens": 100})
    attempts = [
        {"id": "a", "ok": False, "error": "overloaded"},
        {"id": "a", "ok": True, "text": solved(5), "parsed": {"answers": {"answer": 9}}},
        {"id": "a", "ok": True, "text": REJECTED},
        {"id": "b", "ok": False, "timed_out": True, "text": solved(5)},
        {"id": "c", "ok": False, "output_tokens": 100},
        {"id": "d", "ok": False, "error": "overloaded"},
    ]
    write("runs/t2eval-own-high-r2/records.jsonl", *({"arm": "A", **attempt} for attempt in attempts))
    (found,) = Twins().read_replies(workdir.folder / "release").collections
    assert (found.model, found.round, found.completions["a"].text) == ("own-high", "2", solved(5))
    assert [found.completions[name].status for name in "abcd"] == ["ok", "timed_out", "truncated", "error"]
