"""Logs that Inspect AI and lm-evaluation-harness wrote themselves: `logs/write_*.py` say from what."""

import json
import shutil
from pathlib import Path

import pytest

from flawline.errors import RefusedInput
from flawline.questions._sources.importing import read_dataset
from flawline.questions.benchmark import BENCHMARK
from flawline.records import Reply

INSPECT, HARNESS = (Path(__file__).with_name("logs") / name for name in ("inspect", "lm-eval"))


def imported(*paths, frozen=None, **options):
    found = BENCHMARK.read_import(paths, options, frozen)
    return {(each.model, each.round): each for each in found.collections}, " ".join(found.notes)


def grades(collection, items):
    replies = {
        name: Reply("ok", each.text, None, collection.details[name]) for name, each in collection.completions.items()
    }
    return {item.id: BENCHMARK.grade(item, replies[item.id]) for item in items if item.id in replies}


def edited_json_log(path, edit):
    log = json.loads((INSPECT / "sums.json").read_text())
    edit(log)
    path.write_text(json.dumps(log))
    return path


@pytest.mark.parametrize(("name", "rounds"), [("sums.eval", "12"), ("sums.json", "1")])
def test_epochs_errors_truncation_tokens_and_settings_carry_over(name, rounds):
    collections, _ = imported(INSPECT / name)
    assert list(collections) == [("scripted/able", each) for each in rounds]
    first = collections["scripted/able", "1"]
    assert [each.status for each in first.completions.values()] == ["ok"] * 4 + ["truncated", "error"]
    reply = first.completions["1"]
    assert (reply.input_tokens, reply.output_tokens, reply.model_version) == (30, 12, "able-v1")
    assert reply.text.startswith("Seven sixes") and reply.text.endswith("The answer is 42.")
    assert "The server is down" in first.completions["6"].error
    assert first.settings["params"] == {"temperature": 0.5, "max_tokens": 64}
    assert not first.is_interrupted


def test_our_grade_replaces_that_of_a_scorer_which_takes_913_for_13():
    (collection,) = imported(INSPECT / "sums.json")[0].values()
    ours = grades(collection, read_dataset([INSPECT / "sums.json"]).items)
    assert [(collection.details[n]["theirs"]["is_correct"], ours[n].outcome) for n in "23"] == [
        (True, "wrong"),
        (False, "correct"),
    ]


@pytest.mark.parametrize("name", ["cancelled", "killed"])
def test_an_interrupted_run_was_asked_only_what_it_answered(name):
    (collection,) = imported(INSPECT / f"{name}.eval")[0].values()
    assert collection.is_interrupted and collection.asked == {"1", "2", "3"}


def test_a_custom_scorers_grade_stands():
    (collection,) = imported(INSPECT / "verses.eval")[0].values()
    ours = grades(collection, read_dataset([INSPECT / "verses.eval"]).items).values()
    assert [(each.outcome, each.detail["rule"]) for each in ours] == [
        ("correct", "the other tool's grade"),
        ("wrong", "the other tool's grade"),
    ]


def test_shuffled_choices_are_mapped_to_the_splits():
    items = read_dataset([INSPECT / "planets/able.eval"]).items
    collections, notes = imported(INSPECT / "planets/shuffled.eval", frozen=items)
    collection = collections["scripted/shuffled", "1"]
    assert [each.text[-1] for each in collection.completions.values()] == [*"BCDA"]
    assert [each.detail["extracted"] for each in grades(collection, items).values()] == [*"CBAD"]
    assert notes == ""


def test_replies_find_their_items_by_wording_whatever_the_ids(tmp_path):
    (tmp_path / "q.csv").write_text(
        "id,question,answer\n1,What is 20 minus 7?,14\n2,What is  6 times 7?,42\n3,Other,1\n"
    )
    collections, notes = imported(INSPECT / "sums.json", frozen=read_dataset([tmp_path / "q.csv"]).items)
    completions = collections["scripted/able", "1"].completions
    assert completions.keys() == {"1", "2"} and completions["1"].text == "The answer is 913"
    assert "4 of the 6 replies" in notes and "other keys than the split for 1" in notes


def test_a_second_run_is_a_further_round_and_a_retry_is_not(tmp_path):
    assert [key[1] for key in imported(INSPECT / "sums.eval", INSPECT / "sums.json")[0]] == ["1", "2", "3"]

    def interrupt(log):
        log["status"], log["samples"], log["eval"]["created"] = "error", log["samples"][:2], "2020-01-01"

    (retried,) = imported(INSPECT / "sums.json", edited_json_log(tmp_path / "first.json", interrupt))[0].values()
    assert len(retried.completions) == 6 and not retried.is_interrupted


def test_headers_that_may_hold_a_key_are_not_kept(tmp_path):
    def add_header(log):
        log["plan"]["config"]["extra_headers"] = {"Authorization": "Bearer sk-secret"}

    assert "sk-secret" not in repr(imported(edited_json_log(tmp_path / "log.json", add_header)))


def test_the_harness_samples_of_each_output_type():
    items = read_dataset([HARNESS]).items
    collections, notes = imported(HARNESS)
    ours = grades(collections["lab/able", "1"], items)
    assert {name: (each.outcome, each.detail["rule"] == "the other tool's grade") for name, each in ours.items()} == {
        "gaps/0": ("correct", True),
        "sky_letters/0": ("correct", True),
        "sky_letters/1": ("wrong", True),
        "sky_letters/2": ("wrong", True),
        "sums/0": ("correct", False),
        "sums/1": ("wrong", False),
        "sums/2": ("correct", False),
    }
    by_id = {item.id: item for item in items}
    assert by_id["sky_letters/1"].inputs["choices"][1] == "Mars" and by_id["sky_letters/1"].key["answers"] == ["B"]
    assert by_id["sums/2"].inputs == {"question": "What is 50 times 25?"}
    assert by_id["gaps/0"].kind == "unkeyed" and "exact_match,flexible-extract" in notes


def test_the_filter_is_chosen_and_the_folder_names_the_model_where_no_results_do(tmp_path):
    (tmp_path / "lab__other").mkdir()
    path = Path(shutil.copy(next(HARNESS.glob("*/samples_sums*")), tmp_path / "lab__other"))
    for options, is_correct in (({}, False), ({"scorer": "exact_match,flexible-extract"}, True)):
        assert imported(path, **options)[0]["lab/other", "1"].details["2"]["theirs"]["is_correct"] == is_correct
    with pytest.raises(RefusedInput, match="no scorer is named 'f1'"):
        imported(path, scorer="f1")


def test_a_table_names_its_models_rounds_and_grades(tmp_path):
    rows = ["a,1,Q,2,It is 2,true", "a,2,Q,2,3,0", "b,1,Q,2,,I", "b,1,R,5,5,C"]
    (tmp_path / "r.csv").write_text("\n".join(["model,epoch,question,answer,response,correct", *rows]))
    collections, _ = imported(tmp_path / "r.csv")
    assert {key: [each["theirs"]["is_correct"] for each in c.details.values()] for key, c in collections.items()} == {
        ("a", "1"): [True],
        ("a", "2"): [False],
        ("b", "1"): [False, True],
    }
    assert [item.inputs["question"] for item in read_dataset([tmp_path / "r.csv"]).items] == ["Q", "R"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.eval", (INSPECT / "sums.eval").read_bytes()[:9000], "damaged"),
        ("bit.eval", (INSPECT / "sums.eval").read_bytes().replace(b"\x28\xb5\x2f\xfd", b"\x28\xb5\x2f\xfe"), "damaged"),
        ("cut.json", (INSPECT / "sums.json").read_bytes()[:9000], "not valid JSON"),
        ("odd.json", b'{"version": 2, "eval": {}, "samples": [{"id": 1}]}', "the field 'input' is missing"),
        ("cut.jsonl", next(HARNESS.glob("*/samples_sums*")).read_bytes()[:-40], "line 6: this is not valid JSON"),
        ("r.csv", b"item_id,text\n99,2\n", "line 2: the split has no item '99'"),
        ("r.csv", b"item_id,text\n1,2\n1,3\n", "line 3: r has answered this already"),
        ("r.csv", b"item_id,text,is_correct\n1,2,maybe\n", "the grade 'maybe'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(RefusedInput, match=f"{name}.*{message}"):
        imported(tmp_path / name, frozen=read_dataset([INSPECT / "sums.json"]).items)
