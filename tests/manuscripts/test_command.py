"""`flawline check`, through Dagster, the ledger and LiteLLM."""

import json
import zipfile

import dagster as dg
import pytest

import flawline
from pipelines.wiring import definitions_of
from tests.manuscripts.support import FILLER, STANDS, TABLE, document, is_challenge, remarked
from tests.support.arithmetic import careful, freeze_problems
from tests.support.loopback import Say, error
from tests.support.projects import contents_of

SECRET = "The zeugmatic estimator is unbiased."
PRICED = "usd_per_million_tokens = { input = 1000.0, output = 1000.0 }\nparams = { max_tokens = 100 }"


@pytest.fixture
def paper(workdir, provider):
    workdir.configure(provider.model(settings=PRICED), '[judges]\npapers = "m"')
    provider.respond = lambda request: STANDS if is_challenge(request.prompt) else remarked((SECRET, "It is biased."))
    workdir.write("paper/main.tex", document(f"\\section{{A}}\n{FILLER}\n{SECRET}\n\n\\input{{results}}"))
    return workdir.write(
        "paper/results.tex", f"\\section{{B}}\n{FILLER}\n\n{TABLE}\nTable~\\ref{{tab:scores}} has 83.3."
    )


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_nothing_that_is_published_depends_on_a_manuscript(workdir):
    graph = definitions_of(workdir.project).resolve_asset_graph()
    keys = [dg.AssetKey(["manuscripts", stage]) for stage in ("text", "remarks", "calibration", "page")]
    assert [graph.get(key).child_keys for key in keys] == [*({key} for key in keys[1:]), set()]


def test_a_dry_run_and_a_refusal_call_nothing_and_store_nothing(workdir, provider, paper):
    assert "m: 2 calls to make" in workdir.command("check", "paper", "--model", "m", "--calibrate", 1, "--dry-run").out
    for arguments, cause in [
        (["absent.tex"], "no such file"),
        (["paper", "--variant", "section"], "Did you mean 'sections'?"),
        (["paper", "--calibrate", -1], "--calibrate"),
        (["paper", "--model", "baseline/random"], "not a model that can be called"),
    ]:
        refused = workdir.command("check", *arguments, "--json", status=2)
        assert cause in refused.err and not refused.out
    assert not provider.requests and not workdir.data.exists()


@pytest.mark.slow
def test_the_rules_call_no_model(workdir, provider, paper):
    assert "No remarks." in workdir.command("check", "paper", "--variant", "ensemble", "--calibrate", 2).out
    edit(paper, "has 83.3", "has 87.3")
    reason = "The text has 87.3, and the table has 83.3 (paper/results.tex:8)."
    assert workdir.command("check", "paper", status=1).out.startswith(f"paper/results.tex:11: {reason}\n")
    quote = "Table~\\ref{tab:scores} has 87.3."
    row = {"file": "paper/results.tex", "line": 11, "quote": quote, "reason": reason, "models": []}
    assert json.loads(workdir.command("check", "paper/main.tex", "--json", "--calibrate", 1, status=1).out) == [row]
    assert not provider.requests


@pytest.mark.slow
def test_a_reply_is_bought_once_and_an_edit_asks_only_its_part(workdir, provider, paper):
    command = ("check", "paper", "--model", "m", "--variant", "sections", "--json")
    row = {"file": "paper/main.tex", "line": 5, "quote": SECRET, "reason": "It is biased.", "models": ["m"]}
    for calls in (3, 3):
        assert (json.loads(workdir.command(*command, status=1).out), len(provider.requests)) == ([row], calls)
    edit(paper, " has ", " shows ")
    assert (json.loads(workdir.command(*command, status=1).out), len(provider.requests)) == ([row], 4)
    workdir.command(*command, "--round", "2", status=1)
    (spent,) = json.loads(workdir.command("cost", "--json").out)
    assert (spent["benchmark"], spent["calls"]) == ("manuscripts", 7)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "options", "cause"),
    [
        (error(401, "Incorrect API key"), [], "Incorrect API key"),
        (":no_error:", ["--budget-usd", 0.01], "budget"),
        (Say(":no_error:", usage=(2000, 100)), ["--budget-usd", 4, "--calibrate", 1], "1 of the copies went unchecked"),
    ],
)
def test_what_went_unchecked_is_never_called_clean(workdir, provider, paper, reply, options, cause):
    provider.respond = lambda request: reply
    finished = workdir.command("check", "paper", "--model", "m", *options, status=3)
    (page,) = workdir.data.glob("manuscripts/*/index.html")
    assert cause in finished.err and "no remarks" not in (finished.out + finished.err + page.read_text()).lower()
    with dg.DagsterInstance.from_config(str(workdir.data / "dagster")) as instance:
        events = instance.all_logs(instance.get_runs()[0].run_id, dg.DagsterEventType.ASSET_CHECK_EVALUATION)
    assert sorted(event.dagster_event.event_specific_data.passed for event in events) == [False, True]
    provider.respond = lambda request: ":no_error:"
    assert "No remarks." in workdir.command("check", "paper", "--model", "m").out


@pytest.mark.slow
def test_a_checked_paper_is_in_nothing_that_is_shared(workdir, provider, paper):
    workdir.command("check", "paper", "--model", "m", status=1)
    provider.respond = careful
    freeze_problems(workdir, 1, pairs=1)
    workdir.command("run", "twins", "--split", "own")
    workdir.command("report", "--public")
    workdir.command("verify")
    workdir.command("export", "--out", "all.zip")
    with zipfile.ZipFile(workdir.folder / "all.zip") as bundle:
        assert not any(b"zeugmatic" in bundle.read(name) or "manuscript" in name for name in bundle.namelist())
    stored = contents_of(workdir.data)
    holders = {path.relative_to(workdir.data).parts[0] for path in stored if b"zeugmatic" in stored[path]}
    assert "manuscripts" in holders and holders <= {"manuscripts", "ledger"}
    assert workdir.sql("SELECT DISTINCT benchmark FROM calls") == [{"benchmark": "twins"}]


@pytest.mark.slow
@pytest.mark.xdist_group("python-api")
def test_from_python(workdir, provider, paper):
    project = flawline.Project(workdir.folder, quiet=True)
    assert project.check(paper.parent, models="m", dry_run=True).estimates["calls"].to_list() == [1]
    checked = project.check(paper.parent, models="m", calibrate=1)
    assert checked.remarks.select("file", "line", "models").rows() == [(str(paper.with_name("main.tex")), 5, ["m"])]
    assert checked.calibration.select("by_rules", "by_models").rows() == [(True, False)]
    assert checked.is_complete and checked.page.is_file()
    with pytest.raises(flawline.RefusedInput, match="no such file"):
        project.check(workdir.folder / "absent.pdf")
