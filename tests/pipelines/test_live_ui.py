"""The UI and its daemon, running for real."""

import datetime
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.arithmetic import careful, freeze_problems
from tests.support.services import started_ui, wait_until

pytestmark = pytest.mark.live
expect.set_options(timeout=60_000)


def with_files_of_the_same_names(workdir):
    for name in ("assets/__init__.py", "schemas.py", "resources/__init__.py", "pipelines.py"):
        workdir.write(name, "raise RuntimeError('this is the user\\'s own')")


def test_a_partition_is_materialised_in_the_browser_and_keeps_its_other_collections(workdir, provider, page):
    with_files_of_the_same_names(workdir)
    freeze_problems(workdir, 2, pairs=1)
    provider.respond = careful
    workdir.configure(provider.model(), '[variants.terse]\nbenchmark = "twins"\nprompt = "Be brief."')
    workdir.evaluate("twins", "own", "m", variants=["terse"], round="early")
    workdir.evaluate("twins", "own", "m", offline=True, round="1")
    for name in ("always-reject", "constant-guess"):  # Or the sensor would run them first.
        baseline = f"baseline/{name}"
        workdir.evaluate("twins", "own", baseline, variants=["terse"], round="early")
    assert workdir.sql("SELECT count(*) AS n FROM replies WHERE status = 'not_asked'") == [{"n": 4}]

    with started_ui(workdir) as ui:
        page.set_default_timeout(60_000)
        page.goto(f"{ui.url}/locations/flawline/jobs/evaluate_twins")
        page.get_by_role("button", name=re.compile("Materialize all")).click()
        page.get_by_role("button", name="Confirm").click()  # This instance has not seen the items being frozen.
        for name in ("m", "own"):
            page.get_by_text("Select a partition or create one").first.click()
            page.get_by_text(name, exact=True).filter(visible=True).last.click()
            page.get_by_text("Launch runs to materialize").click()
        page.get_by_role("button", name="Launch 1 run").click()
        wait_until(lambda: len(provider.requests) == 8, "the calls")
        wait_until(lambda: {run["status"] for run in ui.runs("evaluate_twins")} == {"SUCCESS"}, "the runs")

        page.goto(f"{ui.url}/assets/twins/replies?view=checks")
        page.get_by_text("coverage", exact=True).filter(visible=True).first.click()
        expect(page.get_by_text("0 of 4 items are not scored").filter(visible=True).first).to_be_visible()
        page.screenshot(path=workdir.folder / "checks.png")
        wait_until(workdir.project.report.exists, "the report")

    scores = workdir.sql("SELECT variant, round, value, is_current FROM scores WHERE model = 'm' AND metric = 'joint'")
    assert sorted(tuple(row.values()) for row in scores) == [("terse", "early", 1, True), ("unwarned", "1", 1, True)]


def test_the_schedule_fires_and_new_models_are_backfilled_while_a_reader_holds_the_warehouse(workdir, provider):
    for split in ("own", "other"):
        freeze_problems(workdir, 2, split=split)
    provider.respond = careful
    due = datetime.datetime.now(datetime.UTC) + datetime.timedelta(minutes=2)
    settings = [provider.model("old"), f'[nightly]\nmodels = "old"\nsplit = "own"\ntime = "{due:%H:%M}"']
    workdir.configure(*settings)
    assert workdir.sql("FROM scores") == []
    hold = [sys.executable, "-c", "import duckdb, sys; c = duckdb.connect(sys.argv[1], True); input()"]

    with subprocess.Popen([*hold, workdir.project.warehouse], stdin=subprocess.PIPE), started_ui(workdir) as ui:
        price = "usd_per_million_tokens = { input = 0, output = 1000 }\nparams = { max_tokens = 20 }"
        workdir.configure(*settings, *(provider.model(name, settings=price) for name in "abcd"))
        wanted = [f"{model}|{split}" for model in "abcd" for split in ("own", "other")]
        wait_until(lambda: set(wanted) <= set(ui.partitions("twins")), "the new models' partitions")
        assert {request.model for request in provider.requests} <= {"old"}

        # Each call costs $0.02, and the two splits ask the same questions. So the budget covers 7 of the 8 calls.
        assert ui.wait_for(ui.backfill("twins", wanted, budget_usd=0.15)) == "COMPLETED_FAILED"
        wait_until(lambda: any(run["status"] == "SUCCESS" for run in ui.runs("check_night")), "the night's check")
        wait_until(lambda: any(run["status"] == "SUCCESS" for run in ui.runs("publish")), "the report")

    assert sorted(request.model != "old" for request in provider.requests) == [False] * 2 + [True] * 7
    scores = workdir.sql("FROM scores WHERE metric = 'solve_accuracy' AND NOT is_baseline AND is_current")
    assert {f"{row['model']}|{row['split']}" for row in scores} == {*wanted, "old|own"}
    assert [row["round"] for row in scores if row["model"] == "old"] == [f"nightly-{due.date()}"]
