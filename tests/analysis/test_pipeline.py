"""Analysis through the real stages, LiteLLM and the sandbox."""

import json
import math
import random
import shutil

import pytest

from flawline.analysis.benchmark import BENCHMARK
from flawline.errors import RefusedInput
from flawline.sandbox import NoSandbox
from resources.sandbox.landlock import landlock_version
from resources.session import LedgerSession
from tests.support.episodes import block, hand_in, second_solution
from tests.support.loopback import Say, error
from tests.support.projects import shared

VARIANTS = [variant.name for variant in BENCHMARK.variants]
CRASH = "raise KeyError('first try')"
needs_sandbox = pytest.mark.skipif(not landlock_version(), reason="Landlock is not available")


def results(workdir, model, table="results"):
    from assets.evaluation.collection import Collection
    from assets.evaluation.state import PartitionState
    from schemas.names import Partition

    partition = Partition("analysis", "one", model)
    state = PartitionState(workdir.project, partition)
    return {key.variant: Collection(state, key).rows(table) for key in workdir.project.manifests.collections(partition)}


def repairing_agent(script):
    """Its first script crashes. It sends the right one only once it has been shown the traceback."""

    def respond(request):
        seen, is_native = json.dumps(request.body["messages"]), "tools" in request.body
        if "Do not write code yet" in seen:
            return "1. Write and run solution.py."
        if "Files written: result.json" in seen:
            return Say(tools=[("submit", {"summary": "Done."})]) if is_native else block("submit", "Done.")
        code = script if "KeyError: 'first try'" in seen else CRASH
        if is_native:
            return Say(
                tools=[
                    ("write_file", {"path": "solution.py", "content": code}),
                    ("run_python", {"path": "solution.py"}),
                ],
                thinking="Hm.",
            )
        return block("python" if "```python block" in seen else "run_python solution.py", code)

    return respond


@pytest.fixture
def agent(workdir, provider):
    workdir.freeze("analysis", "one", seed=3, size=1)
    (item,) = workdir.project.splits.items("analysis", "one")
    provider.respond = repairing_agent(second_solution(item))


@needs_sandbox
@pytest.mark.parametrize(
    ("id", "takes_tools"), [("openai/m", "true"), ("anthropic/claude-sonnet-4-6", "true"), ("openai/m", "false")]
)
def test_a_crash_fails_single_shot_and_is_repaired_by_the_others(workdir, provider, agent, id, takes_tools):
    workdir.configure(provider.model(id=id, settings=f"takes_tools = {takes_tools}"))
    workdir.evaluate("analysis", "one", "m", variants=VARIANTS)
    outcomes = {variant: rows[0]["outcome"] for variant, rows in results(workdir, "m").items()}
    assert outcomes == dict.fromkeys(VARIANTS, "success") | {"single-shot": "failure"}
    assert any("tools" in request.body for request in provider.requests) == (takes_tools == "true")
    if id.startswith("anthropic"):
        assert any('"signature": "signed"' in json.dumps(request.body) for request in provider.requests)


@needs_sandbox
def test_an_episode_replays_from_the_ledger_with_no_model_and_no_sandbox(workdir, provider, agent, monkeypatch):
    workdir.configure(provider.model(settings="takes_tools = true"))
    workdir.evaluate("analysis", "one", "m", variants=["react"])
    before, calls = results(workdir, "m", "replies"), len(provider.requests)
    shutil.rmtree(workdir.data / "collections")

    def no_sandbox(self):
        raise NoSandbox("none")

    monkeypatch.setattr(LedgerSession, "sandbox", no_sandbox)
    workdir.evaluate("analysis", "one", "m", variants=["react"])
    assert (results(workdir, "m", "replies"), len(provider.requests)) == (before, calls)


@needs_sandbox
def test_a_provider_error_is_not_scored_and_the_episode_resumes_where_it_stopped(workdir, provider, agent):
    workdir.configure(provider.model())
    working = provider.respond
    provider.respond = lambda request: working(request) if len(request.body["messages"]) == 1 else error(503, "down")
    findings = workdir.evaluate("analysis", "one", "m", variants=["react"])
    assert results(workdir, "m")["react"][0]["outcome"] == "not_scored"
    assert findings["labels", "labels_have_evidence"].status == "passed"
    assert [row["label"] for row in results(workdir, "m", "labels")["react"]] == ["provider_error"]
    provider.respond, provider.requests = working, []
    workdir.evaluate("analysis", "one", "m", variants=["react"])
    assert (results(workdir, "m")["react"][0]["outcome"], len(provider.requests)) == ("success", 2)


@needs_sandbox
@pytest.mark.slow
def test_the_command_makes_scores_and_a_report_that_verifies(workdir, provider, agent):
    workdir.configure(provider.model())
    workdir.command("run", "analysis", "--split", "one", "--variant", "single-shot", "--variant", "react")
    scores = workdir.sql("SELECT model, successes FROM scores WHERE metric = 'strict_success' AND variant = 'react'")
    assert {row["model"]: row["successes"] for row in scores} == {
        "m": 1,
        "baseline/submit-nothing": 0,
        "baseline/plausible-numbers": 0,
        "baseline/face-value": 0,
    }
    pages = "".join(page.read_text() for page in (workdir.data / "report").rglob("*.html"))
    for part in "Label × architecture", "trap_leaky_column", "Step 2 · act":
        assert part in pages
    assert "Label × task" not in pages, "one task makes no map"
    workdir.command("verify")


@pytest.mark.parametrize(
    ("setting", "message"), [("max_steps = 0", "max_steps is 0"), ('protocol = "xml"', "protocol is 'xml'")]
)
def test_a_variant_with_a_bad_budget_is_refused(workdir, setting, message):
    workdir.configure(f'[variants.mine]\nbenchmark = "analysis"\nbase = "react"\n{setting}')
    with pytest.raises(RefusedInput, match=f"variants.mine: {message}"):
        workdir.project.variants(BENCHMARK)


def own_events(rows=60):
    draw = random.Random(1)
    lines = ["Run,Event,pt1,eta1,phi1,Q1,pt2,eta2,phi2,Q2"]
    for event in range(rows):
        phi = draw.uniform(-3, 3)
        opposite = math.remainder(phi + math.pi + draw.gauss(0, 0.2), 2 * math.pi)
        lines.append(
            f"1,{event},{draw.gauss(44, 3):.2f},{draw.gauss(0, 0.4):.3f},{phi:.4f},1,"
            f"{draw.gauss(44, 3):.2f},{draw.gauss(0, 0.4):.3f},{opposite:.4f},-1"
        )
    return "\n".join(lines)


def test_own_events_make_the_kinematics_tasks_however_the_file_was_saved(workdir):
    items = BENCHMARK.read_items(workdir.write("a.csv", own_events())).items
    assert [item.kind for item in items] == ["t3-dimuon-kinematics", "t3-invariant-mass", "t3-unit-mismatch"]
    assert all(hand_in(item, second_solution(item)).outcome == "success" for item in items)
    assert "same_charge" not in items[1].key["mistakes"]  # These events have no such pair.
    european = "\ufeff" + own_events().replace(",", ";").replace(".", ",").replace("\n", "\r\n").upper()
    assert BENCHMARK.read_items(workdir.write("b.csv", european)).items == items


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (own_events(5), "there are 5 events"),
        (own_events().replace("pt2", "p2"), "pt2"),
        (own_events() + "\n1,99,,0,0,1,40,0,3,-1", "line 62: pt1 is empty"),
        (own_events() + "\n1,99,40,0,170,1,40,0,3,-1", "line 62: phi1 is 170"),
        (own_events() + "\n1,99,40,0,0,0,40,0,3,-1", "line 62: Q1 is 0"),
        (own_events() + "\n1,99,nan,0,0,1,40,0,3,-1", "line 62: pt1 is 'nan'"),
        (own_events().replace(",-1\n", ",1\n").removesuffix("-1") + "1", "no pair of opposite charges"),
    ],
    ids=range(7),
)
def test_events_that_cannot_be_used_are_refused(workdir, text, message):
    with pytest.raises(RefusedInput, match=message):
        BENCHMARK.read_items(workdir.write("a.csv", text))


def test_all_bad_events_and_ignored_columns_are_listed_together(workdir):
    header, *rows = own_events().splitlines()
    rows[3], rows[40] = "1,3,,0,0,1,40,0,3,-1", "1,40,40,0,170,0,40,0,3,-1"
    lines = [f"{header},iso1", *(f"{row},0.1" for row in rows)]
    with pytest.raises(RefusedInput, match=r"(?s)line 5: pt1 is empty.*line 42: phi1 is 170.*line 42: Q1 is 0.*iso1"):
        BENCHMARK.read_items(workdir.write("a.csv", "\n".join(lines)))
    del lines[41], lines[4]
    (note,) = BENCHMARK.read_items(workdir.write("b.csv", "\n".join(lines))).notes
    assert "iso1" in note


def test_cms_open_data(workdir):
    findings = workdir.freeze("analysis", "cms", path=str(shared("analysis/Zmumu_Run2011A.csv")))
    assert {finding.status for finding in findings.values()} == {"passed"}
    kinematics, masses, _ = items = workdir.project.splits.items("analysis", "cms")
    assert (masses.key["expected"]["n_pairs"], masses.key["expected"]["n_in_window"]) == (10_227, 8_645)
    unfolded = kinematics.key["mistakes"]["unfolded"]["changed"]["derived.csv:delta_phi"]
    assert sum(angle > math.pi for angle in unfolded) == 4_788
    assert all(hand_in(item, second_solution(item)).outcome == "success" for item in items)
