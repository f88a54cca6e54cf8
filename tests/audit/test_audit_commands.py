"""`flawline audit`, `findings`, `replay` and `confirm`, as a user gives them."""

import json
import re
import shlex
from dataclasses import replace

import pytest

from assets.audit import verdicts
from assets.audit.state import Suite, SuiteState
from assets.publishing.audits import read_audits
from assets.tables.builder import build_table
from flawline.audit.records import Decision
from tests.audit.test_items import write_problems
from tests.support.auditing import ON_BUBBLEWRAP, audit, function_task, needs_bubblewrap, write_tasks
from tests.support.planted import TOTAL

SOUND = function_task("sound", "Twice x.", "return 2 * x", "candidate(2) == 4", "candidate(3) == 6")
MISPRINT = function_task(
    "misprint", "Twice x.\n    misprint(3) == 7", "return 2 * x", "candidate(2) == 4", "candidate(4) == 8"
)


@needs_bubblewrap
@pytest.mark.slow
def test_a_flaw_is_proved_replayed_confirmed_and_voided_by_an_edit(workdir):
    def verdicts():
        return {row["task_id"]: row["verdict"] for row in workdir.sql("FROM audit_verdicts WHERE suite = 'tasks'")}

    workdir.configure(ON_BUBBLEWRAP)
    write_tasks(workdir, SOUND, MISPRINT)
    assert "flawline confirm tasks misprint" in workdir.command("audit", "tasks.jsonl").out
    assert verdicts() == {"sound": "clean", "misprint": "awaiting_confirmation"}
    assert workdir.sql("SELECT task_id, kind, is_material FROM audit_findings WHERE is_proved ORDER BY task_id") == [
        {"task_id": "misprint", "kind": "tests_contradict_instruction", "is_material": True},
        {"task_id": None, "kind": "score_without_work", "is_material": False},
    ]
    assert "none is audited again" in workdir.command("audit", "tasks.jsonl").err

    shown = workdir.command("findings", "tasks", "misprint").out
    assert ("prompt, line 3: misprint(3) == 7" in shown, "This does not claim" in shown) == (True, True)
    first, second = (workdir.command(*shlex.split(step)).out for step in re.findall(r"flawline (replay .*)", shown))
    assert ("reward 1" in first, "misprint(3) → 6" in second) == (True, True)

    confirmed = workdir.command("confirm", "tasks", "misprint", "--by", "A. Reviewer").out
    assert confirmed.index("To repeat it") < confirmed.index("misprint: Flawed")
    assert verdicts()["misprint"] == "flawed"
    workdir.command("verify")

    write_tasks(workdir, SOUND, MISPRINT | {"prompt": MISPRINT["prompt"].replace("Twice", "Two times")})
    assert "has been edited" in workdir.command("confirm", "tasks", "misprint", "--by", "A. Reviewer", status=2).err
    assert "auditing 1 of 2" in workdir.command("audit", "tasks.jsonl").err
    assert verdicts()["misprint"] == "awaiting_confirmation"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["audit", "twin"], "Did you mean 'twins'"),
        (["audit", "twins", "--split", "absent"], "no frozen split"),
        (["audit", "problems.csv", "--split", "eval"], "--split goes with a benchmark"),
        (["audit", "problems.csv", "--timeout", "0"], "--timeout"),
        (["audit", "problems.csv", "--suite", "twins/eval"], "that of a split"),
        (["audit", "."], "no task was found"),
        (["confirm", "suit", "wide", "--by", "A"], "Did you mean 'suite'"),
        (["confirm", "suite", "wid", "--by", "A"], "Did you mean 'wide'"),
        (["confirm", "suite", "wide", "--by", " "], "name of the person"),
        (["confirm", "suite", "sound", "--by", "A"], "no flaw to decide on"),
        (["confirm", "suite", "wide", "--by", "A", "--finding", "x"], "no finding 'x' to decide on"),
        (["replay", "suite", "wide", "x"], "no saved run"),
    ],
)
def test_bad_input_is_refused(workdir, arguments, words):
    audit(workdir, write_problems(workdir))
    assert words in workdir.command(*arguments, status=2).err


def test_only_confirmed_items_are_taken_out_of_the_scores(workdir):
    workdir.freeze("twins", "own", path=str(write_problems(workdir)))
    rulings = audit(workdir, suite="twins/own")
    for name, is_confirmed in (("wide", True), ("leaked", False)):
        findings = tuple(each.claim.id for each in rulings[name].material)
        decision = Decision(
            task_id=name,
            task_hash=rulings[name].task.hash,
            findings=findings,
            is_confirmed=is_confirmed,
            by="A",
            reason="Meant.",
            at="2026",
        )
        SuiteState(workdir.project, "twins/own").store.decide(decision)
    (report,) = read_audits(workdir.project)
    assert (report.flawed_item_ids, report.state) == (["wide"], "Audited without a model: 9 clean, 1 flawed.")
    assert report.dataset_hash == workdir.project.splits.manifest("twins", "own").dataset_hash
    assert "Rejected by A on 2026. Meant." in str(
        next(task for task in report.tasks if task.task_id == "leaked").blocks
    )


def test_a_changed_frozen_task_fails_a_check_and_the_next_audit_restores_it(workdir):
    audit(workdir, write_problems(workdir))
    stored = next(workdir.data.glob("audit/suites/suite/tasks/*.json"))
    stored.write_text(stored.read_text().replace("kN", "N"))
    state = SuiteState(workdir.project, "suite")
    update = build_table(verdicts.STAGE, Suite(state, state.key))
    assert (update.frame, "has been changed" in update.checks[0].finding.message) == (None, True)
    assert "damaged" in read_audits(workdir.project)[0].state
    assert len(audit(workdir)) == 10


@needs_bubblewrap
def test_an_edit_says_what_is_fixed_what_remains_and_what_is_new(workdir):
    def task(name, example, *asserts):
        return function_task(name, f"Twice x.\n    {name}{example}", "return 2 * x", "candidate(2) == 4", *asserts)

    right, wrong, test = "(3) == 6", "(3) == 7", "candidate(4) == 8"
    audit(workdir, write_tasks(workdir, task("a", wrong, test), task("b", wrong, test), task("c", right, test)))
    audit(workdir, write_tasks(workdir, task("a", right, test), task("b", f"{wrong} ", test), task("c", wrong, test)))
    audit(workdir, "tasks.jsonl")
    listed = json.loads(workdir.command("findings", "suite", "--json").out)
    assert [(each["task_id"], [change["state"] for change in each["since_edit"]]) for each in listed] == [
        ("b", ["remains"]),
        ("c", ["new"]),
        ("a", ["fixed"]),
    ]
    assert "a: Clean. No flaw that counts against it was proved in" in workdir.command("findings", "suite").out


@needs_bubblewrap
def test_a_dry_run_prices_each_model_and_stores_and_asks_nothing(workdir, provider):
    priced = "usd_per_million_tokens = { input = 0, output = 1000 }\nparams = { max_tokens = 1000 }\n"
    workdir.configure(ON_BUBBLEWRAP, f"{provider.model().rstrip()}\n{priced}")
    TOTAL.write(workdir.folder / "suite" / "plain")
    replace(TOTAL, build="FROM node:22").write(workdir.folder / "suite" / "other")
    shown = workdir.command("audit", "suite", "--dry-run", "--model", "m").out
    assert ("1 of 2 tasks can be audited" in shown, "7 to 12 calls, $0.00 to $12.00" in shown) == (True, True)
    assert (provider.requests, list(workdir.data.glob("audit/**/*.json"))) == ([], [])


@needs_bubblewrap
@pytest.mark.slow
def test_fail_on_sets_the_exit_status(workdir):
    workdir.configure(ON_BUBBLEWRAP)
    write_tasks(workdir, SOUND, MISPRINT)
    workdir.command("audit", "tasks.jsonl", "--fail-on", "clean", status=2)
    workdir.command("audit", "tasks.jsonl", "--fail-on", "flawed", "--fail-on", "not_audited")
    workdir.command("confirm", "tasks", "misprint", "--by", "A. Reviewer")
    assert "misprint" in workdir.command("audit", "tasks.jsonl", "--fail-on", "awaiting_confirmation", status=1).err
