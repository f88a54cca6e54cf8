"""Suites, Dockerfiles, rewards and examples, as they are read. Nothing is run."""

import gzip
import json
from dataclasses import replace

import pytest

from flawline.audit.bench import CannotAudit
from flawline.audit.folders.dockerfile import plan_build
from flawline.audit.folders.harness import REWARDS, outcome_of
from flawline.audit.folders.requirements import requirements_of
from flawline.audit.python.examples import examples_in
from flawline.audit.python.inputs import varied_inputs
from flawline.audit.python.values import differ
from flawline.audit.reading import task_folders
from flawline.audit.reading.suites import read_suite
from flawline.audit.records import Trial
from flawline.audit.tasks import Task
from flawline.errors import RefusedInput
from tests.support.auditing import function_task
from tests.support.planted import TOTAL

TASKS = [function_task(name, "Twice x, in µm.", "return 2 * x", "candidate(1) == 2") for name in ("f", "g")]
LINES = "".join(f"{json.dumps(task, ensure_ascii=False)}\n" for task in TASKS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("a.jsonl", LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("a.jsonl", LINES.encode("utf-16")),
        ("a.json", json.dumps(TASKS, indent=2).encode()),
    ],
)
def test_a_file_gives_the_same_tasks_however_it_was_saved(tmp_path, name, content):
    (tmp_path / "plain.jsonl").write_text(LINES, encoding="utf-8")
    (tmp_path / name).write_bytes(content)
    assert read_suite(tmp_path / name) == read_suite(tmp_path / "plain.jsonl")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.jsonl", LINES * 2, "line 3: the task_id 'f' is already used at line 1"),
        ("a.jsonl", "\n" + LINES + "{oops", "line 4: this is not valid JSON"),
        ("a.jsonl", LINES + '{"prompt": "x"}', "line 3: task_id is missing"),
        ("a.json", "[1]", "entry 1: each entry must be a JSON object"),
        ("a.json", "[]", "holds no task"),
        ("a.jsonl", "", "holds no task"),
        ("a.jsonl.gz", "not zipped", "not a whole gzip file"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, name, content, words):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(RefusedInput, match=words):
        read_suite(tmp_path / name)


def test_a_record_that_lacks_a_part_is_the_only_one_held_up(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([TASKS[0] | {"test": None}, TASKS[1]]))
    assert [task.missing for task in read_suite(tmp_path / "a.json")] == [
        ["The field test is missing, empty or not text."],
        [],
    ]


def test_a_folder_cannot_bring_in_a_file_from_outside_or_too_much(tmp_path, monkeypatch):
    for name in ("linked", "large", "sound"):
        TOTAL.write(tmp_path / "suite" / name)
    (tmp_path / "outside").write_text("private")
    (tmp_path / "suite/linked/environment/link").symlink_to(tmp_path / "outside")
    (tmp_path / "suite/large/environment/blob").write_bytes(bytes(5000))
    monkeypatch.setattr(task_folders, "MAX_TASK_BYTES", 4000)
    large, linked, sound = read_suite(tmp_path / "suite")
    assert ("over the limit" in large.obstacle, "environment/link" in linked.obstacle, sound.obstacle) == (
        True,
        True,
        None,
    )
    assert not linked.files


def built(tmp_path, build):
    data = {"a.txt": "", "d/b.txt": "", "d/secret": "", ".dockerignore": "**/secret\n"}
    folder = replace(TOTAL, data=data).write(tmp_path / "task")
    (folder / "environment/Dockerfile").write_text(f"FROM python:3.13\nWORKDIR /app\n{build}\n")
    return read_suite(folder)[0]


@pytest.mark.parametrize(
    ("build", "places"),
    [
        ("COPY a.txt .", ["/app/a.txt"]),
        ("COPY a.txt /app", ["/app/a.txt"]),
        ("COPY --chown=1:1 a.txt \\\n  # why\n  renamed", ["/app/renamed"]),
        ("COPY d /data", ["/data/b.txt"]),
        ('ENV TO=/srv\nCOPY ["*.txt", "./d/", "${TO}/"]', ["/srv/a.txt", "/srv/b.txt"]),
    ],
)
def test_copy_puts_files_where_docker_documents(tmp_path, build, places):
    assert list(plan_build(built(tmp_path, build)).steps[-1].copies) == places


@pytest.mark.parametrize(
    "build", ["COPY absent .", "COPY ../tests /t", "USER app", "RUN <<EOF", "ADD x.tar.gz /", "ENTRYPOINT x"]
)
def test_what_is_not_simple_is_not_emulated(tmp_path, build):
    with pytest.raises(CannotAudit, match="Docker or Podman"):
        plan_build(built(tmp_path, build))


def test_only_names_and_versions_reach_the_installer(tmp_path):
    task = built(tmp_path, "RUN pip install --index-url mirror 'numpy>=2' ./local git+x://y evil.whl && echo no")
    assert requirements_of(task) == ["numpy>=2", "pytest-json-ctrf==0.3.5", "pytest==8.4.1"]


@pytest.mark.parametrize(
    ("as_json", "as_text", "status"),
    [
        (None, "1\n", "passed"),
        (None, "0.5", "failed"),
        ('{"reward": 0}', "1", "failed"),
        ('{"a": 1, "b": 0}', None, "failed"),
        *((None, text, "error") for text in (None, "", "nan", "inf", "yes")),
        *(
            (text, "1", "error")
            for text in ("{", "{}", '{"reward": NaN}', "1", '"1"', '{"reward": "1"}', '{"reward": 1, "note": "ok"}')
        ),
    ],
)
def test_a_missing_reward_is_an_error_and_not_zero(as_json, as_text, status):
    files = {path: text for path, text in zip(REWARDS, (as_json, as_text), strict=True) if text is not None}
    assert outcome_of(Task("t", "harbor"), Trial(name="n", answer=""), "", "", files).status == status


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (">>> f(1, 'a)')\n[2]", [("f(1, 'a)')", "[2]")]),
        ("f(1) should return true.", [("f(1)", "True")]),
        ("* `f(2)` ==> 2.5 # why", [("f(2)", "2.5")]),
        *(
            (text, [])
            for text in (
                "f(9) -> 9 - 1 = 8",
                "f(n) = 3",
                "round(f(1)) == 2",
                "2 * f(1) == 4",
                ">>> f(1)\n",
                "f(1) = ...",
            )
        ),
    ],
)
def test_only_plain_examples_are_read(text, expected):
    assert [(example.call, example.expected) for example in examples_in(text, "f")] == expected


@pytest.mark.parametrize(
    ("first", "second", "differs"),
    [
        *(
            (*pair, False)
            for pair in [("0.33", "0.3333"), ("[1, 2]", "(2, 1)"), ("'12'", "12"), ("1", "!TypeError"), ("1", "?slow")]
        ),
        *((*pair, True) for pair in [("15.0", "8.0"), ("2", "2.5"), ("[1]", "[1, 1]"), ("'a'", "'A'"), ("None", "0")]),
    ],
)
def test_values_differ_only_beyond_doubt(first, second, differs):
    assert differ(first, second) == differ(second, first) == differs


def test_varied_inputs_keep_what_the_tasks_own_take_for_granted():
    varied = varied_inputs([([1, 4, 9], 4), ([2, 3, 5, 8], 8), ([6, 7], 6)], "", 100)
    assert varied
    assert all(
        values == sorted(set(values)) and wanted in values and 2 <= len(values) <= 4 for values, wanted in varied
    )
