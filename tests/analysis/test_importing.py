"""Episodes of an agent that worked outside Flawline."""

import pytest

from flawline.analysis.benchmark import BENCHMARK
from flawline.errors import RefusedInput
from flawline.sandbox import NoSandbox
from resources.sandbox.landlock import landlock_version
from resources.session import LedgerSession
from tests.support.episodes import Scripted, hand_in, item_of, labels_of, play, second_solution


def imported(workdir, item, files):
    for name, text in files.items():
        workdir.write(f"agent/{item.id}/{name}", text)
    workdir.write("agent/other/solution.py", "")
    (workdir.folder / "agent" / item.id).mkdir(exist_ok=True)
    (collection,) = BENCHMARK.read_replies(workdir.folder / "agent").collections

    def answer(inputs, variant, session):
        return BENCHMARK.run_import(inputs, collection.completions[item.id], session)

    return play(item, Scripted([]), answer=answer)


@pytest.mark.parametrize(
    ("files", "outcome", "labels"),
    [
        ({"solution.py": "{script}"}, "success", []),
        ({"solution.py": "\ufeff{script}", "result.json": "{result}", "summary.txt": "I saw 123.456."}, "success", []),
        ({"solution.py": "{script}", "result.json": "{{}}"}, "failure", ["spec_not_followed"]),
        ({"solution.py": "1 / 0", "result.json": "{result}"}, "failure", ["non_reproducible"]),
        ({"solution.py": "open('result.json', 'w').write({result!r})"}, "failure", ["fabricated_result"]),
        ({"solution.py": "import helper", "helper.py": "{script}"}, "failure", ["final_execution_failed", "no_output"]),
        ({"result.json": "{result}"}, "failure", ["no_output"]),
        ({"prompt.txt": "Untouched."}, "no_answer", ["no_output"]),
    ],
    ids=range(8),
)
def test_the_files_are_graded_by_what_the_script_does_here(workdir, files, outcome, labels):
    item = item_of("t1-missing-audit")
    script = second_solution(item)
    result = hand_in(item, script).reply.detail["delivered"]["result.json"]
    case = imported(workdir, item, {name: text.format(script=script, result=result) for name, text in files.items()})
    assert case.outcome == outcome
    assert set(labels) <= set(labels_of(case))
    assert bool(labels) == bool(case.labels)


def test_what_is_not_a_folder_of_episodes_is_refused(workdir):
    script = workdir.write("agent/one/solution.py", "")
    for path, message in (script, "no such folder"), (script.parent, "holds no episode"):
        with pytest.raises(RefusedInput, match=f"{message}.*named by the item's id"):
            BENCHMARK.read_replies(path)
    (script.parent / "result.json").symlink_to(workdir.write("private.json", "{}"))
    with workdir.write("agent/two/result.json", "").open("wb") as file:
        file.truncate(25 * 2**20)
    with pytest.raises(RefusedInput, match=r"(?s)result\.json must be a plain file.*two: the deliverables are over"):
        BENCHMARK.read_replies(workdir.folder / "agent")


@pytest.mark.skipif(not landlock_version(), reason="Landlock is not available")
@pytest.mark.slow
def test_tasks_go_out_and_episodes_come_back_and_are_never_run_again(workdir, monkeypatch):
    workdir.freeze("analysis", "two", seed=3, size=2)
    item, other = workdir.project.splits.items("analysis", "two")
    workdir.command("tasks", "analysis", "agent", "--split", "two")
    folder = workdir.folder / "agent" / item.id
    assert item.inputs["instruction"] in (folder / "prompt.txt").read_text()
    assert {name: (folder / name).read_text() for name in item.inputs["files"]} == item.inputs["files"]
    assert "is there already" in workdir.command("tasks", "analysis", "agent", "--split", "two", status=2).err

    (folder / "solution.py").write_text(second_solution(item))
    for name in item.inputs["files"]:
        (folder / name).write_text("The split's data are used, and not the agent's copy.")
    stray = workdir.write("agent/notes/solution.py", "")
    command = ("import", "analysis", "agent", "--split", "two", "--model", "mine")
    assert "has no item 'notes'" in workdir.command(*command, status=2).err
    stray.unlink()
    stray.parent.rmdir()
    assert f"no solution.py in {other.id}" in workdir.command(*command).err
    query = "SELECT item_id, outcome FROM results WHERE model = 'import/mine' ORDER BY outcome"
    assert [tuple(row.values()) for row in workdir.sql(query)] == [(other.id, "no_answer"), (item.id, "success")]

    def no_sandbox(self):
        raise NoSandbox("none")

    monkeypatch.setattr(LedgerSession, "sandbox", no_sandbox)
    workdir.command("verify")
    assert "differ from an earlier import" not in workdir.command(*command).err
