"""The models of one command are asked at once."""

import os
import signal
import threading

import dagster as dg
import pytest

from pipelines.instance.launcher import Launcher
from schemas.names import Partition
from schemas.options.run import RunOptions
from tests.support.arithmetic import careful, freeze_problems
from tests.support.loopback import DROP, error
from tests.support.services import running, wait_until

RUN = "run", "twins", "--split", "own"
TWO_CENTS = "usd_per_million_tokens = { input = 0, output = 1000 }\nparams = { max_tokens = 20 }"


@pytest.mark.slow
def test_they_wait_together_under_one_budget_and_a_stopped_one_is_not_asked_twice(workdir, provider):
    freeze_problems(workdir, 3)
    workdir.configure(*(provider.model(name, settings=f"{TWO_CENTS}\nconcurrency = 1") for name in ("a", "b", "bad")))
    together, seen = threading.Barrier(3, timeout=60), set()

    def respond(request):
        if request.model not in seen:
            seen.add(request.model)
            together.wait()
        return error(401, "Bad key") if request.model == "bad" else careful(request)

    provider.respond = respond
    finished = workdir.command(*RUN, "--budget-usd", "0.11", status=1)
    asked = [request.model for request in provider.requests]
    assert (asked.count("bad"), asked.count("a") + asked.count("b")) == (1, 5)
    assert "bad was stopped" in finished.err and finished.err.count("Stopped: ") == 2
    assert workdir.sql("SELECT count(is_correct) AS n FROM results WHERE model IN ('a', 'b')") == [{"n": 5}]


@pytest.mark.slow
def test_ctrl_c_keeps_what_each_had_answered(workdir, provider):
    freeze_problems(workdir, 3)
    workdir.configure(*(provider.model(name, settings="concurrency = 1") for name in "ab"))
    released = threading.Event()
    provider.respond = lambda request: (
        careful(request) if "What is 1 " in request.prompt else released.wait(90) and DROP
    )
    with running(workdir.spawn(*RUN)) as process:
        wait_until(lambda: len(provider.requests) == 4 or process.poll(), "the calls")
        os.killpg(process.pid, signal.SIGINT)
        output = process.communicate(timeout=60)[0]
    released.set()
    assert process.returncode == 130 and "Traceback" not in output, output
    provider.respond = careful
    workdir.command(*RUN)
    assert len(provider.requests) == 2 * 3 + 2


def test_the_ui_has_each_table_and_check_of_a_baseline_that_a_command_built(workdir):
    freeze_problems(workdir, 2)
    baseline = Partition("twins", "own", "baseline/always-reject")
    with Launcher(workdir.project) as launcher:
        assert launcher.evaluate(baseline, RunOptions()) and launcher.evaluate(baseline, RunOptions(round="2"))
        instance = launcher.instance
        for stage in ("replies", "grades", "judgements", "results", "labels", "scores"):
            assert instance.get_materialized_partitions(dg.AssetKey(["twins", stage])) == {"baseline/always-reject|own"}
        parse_rate = dg.AssetCheckKey(dg.AssetKey(["twins", "grades"]), "parse_rate")
        assert instance.get_latest_asset_check_evaluation_record(parse_rate).evaluation.passed
        # Otherwise the UI calls the check not evaluated.
        shape = dg.AssetCheckKey(dg.AssetKey(["twins", "scores"]), "shape")
        checked_at = instance.get_latest_asset_check_evaluation_record(shape).create_timestamp
        assert instance.get_latest_materialization_event(shape.asset_key).timestamp < checked_at
