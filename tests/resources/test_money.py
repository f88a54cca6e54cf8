import itertools
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from assets.evaluation.answers import ask_plans
from assets.evaluation.planner import plan_asking
from assets.evaluation.readiness import estimate
from resources.calls import Caller
from resources.models.budget import Budget
from schemas.names import Partition
from schemas.options.run import RunOptions
from tests.support.arithmetic import careful, careless, freeze_problems, solved
from tests.support.loopback import Say, error

# Input is free, so that the worst case of a call is exactly $1, and its real cost is set by the test.
DOLLAR_A_CALL = "usd_per_million_tokens = { input = 0, output = 1000 }\nparams = { max_tokens = 1000 }\n"


def costing(dollars, respond=careful, delay=0.0):
    return lambda request: Say(respond(request), usage=(100, int(1000 * dollars)), delay=delay)


def in_parallel(workdir, models, **options):
    """Each model's calls as a run of its own would make them: with its own clients, budget and open files."""

    def run(model):
        budget = Budget(workdir.data / "budget", options["budget_usd"]) if options else None
        with Caller(workdir.project, budget=budget) as caller:
            plans = plan_asking(caller.project, Partition("twins", "own", model), RunOptions(), caller.ledger)
            ask_plans(plans, caller, print)
        return [record.status for record in plans[0].manifest.records.values()]

    with ThreadPoolExecutor(len(models)) as pool:
        return list(itertools.chain(*pool.map(run, models)))


@pytest.mark.parametrize("concurrency", [1, 4, 64])
def test_spending_never_passes_the_budget_and_a_later_run_goes_on(workdir, provider, concurrency):
    freeze_problems(workdir, 30)
    provider.respond = costing(0.5)
    workdir.configure(provider.model(settings=f"{DOLLAR_A_CALL}concurrency = {concurrency}"))
    workdir.evaluate("twins", "own", "m", budget_usd=5.2)
    # After nine calls $4.50 is spent, and a tenth might cost $1.
    assert len(provider.requests) == 9
    assert "budget of $5.2" in workdir.sql("FROM replies WHERE status = 'not_asked'")[0]["error"]
    assert workdir.score("solve_accuracy")["coverage"] == 9 / 30
    workdir.evaluate("twins", "own", "m")
    assert (len(provider.requests), workdir.score("solve_accuracy")["coverage"]) == (30, 1)


def test_one_budget_covers_simultaneous_runs_and_is_used_up(workdir, provider):
    freeze_problems(workdir, 20)
    provider.respond = costing(0.5, delay=0.02)
    workdir.configure(*(provider.model(name, settings=DOLLAR_A_CALL) for name in "abc"))
    assert in_parallel(workdir, "abc", budget_usd=5.2).count("ok") == len(provider.requests) == 9


def test_the_budget_covers_the_judges(workdir, provider):
    freeze_problems(workdir, 0, pairs=3)
    provider.respond = costing(1, lambda request: careless(request) if request.model == "m" else '{"class": "noted"}')
    workdir.configure(*(provider.model(name, settings=DOLLAR_A_CALL) for name in "mj"), '[judges]\ncoders = "j"')
    workdir.evaluate("twins", "own", "m", budget_usd=7.5)
    assert [request.model for request in provider.requests] == ["m"] * 6 + ["j"]
    assert (workdir.score("noticed_yet_solved")["note"], workdir.score("joint")["coverage"]) == ("not judged", 1)


def test_a_timed_out_call_keeps_its_reservation(workdir, provider):
    freeze_problems(workdir, 5)
    provider.respond = costing(0.001, delay=5)
    workdir.configure(provider.model(settings=f"{DOLLAR_A_CALL}timeout_s = 0.3\nconcurrency = 1"))
    workdir.evaluate("twins", "own", "m", budget_usd=2.5)
    assert len(workdir.sql("FROM replies WHERE error LIKE 'No reply came%'")) == 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("params = { max_tokens = 5 }", "needs a price"),
        ("usd_per_million_tokens = { input = 1, output = 1 }", "output cap"),
    ],
)
def test_a_budget_that_cannot_be_kept_refuses_to_start(workdir, provider, settings, cause):
    freeze_problems(workdir, 1)
    workdir.configure(provider.model(settings=settings))
    assert cause in workdir.command("run", "twins", "--split", "own", "--budget-usd", "5", status=2).err
    assert provider.requests == []


def test_a_dry_run_counts_only_what_the_ledger_lacks(workdir, provider):
    freeze_problems(workdir, 5)
    provider.respond = careful
    workdir.configure(provider.model(settings=DOLLAR_A_CALL))
    workdir.evaluate("twins", "own", "m", limit=2)
    found = estimate(workdir.project, Partition("twins", "own", "m"), RunOptions(repeats=2))
    assert (found.items, found.calls, found.cost.least_usd, found.cost.most_usd) == (10, 8, 0, pytest.approx(8))
    assert len(provider.requests) == 2


def test_exhausted_credit_stops_every_model_on_the_key_resumably(workdir, provider):
    freeze_problems(workdir, 10)
    credit = itertools.count(6, -1)
    provider.respond = lambda request: (
        careful(request) if next(credit) > 0 else error(400, "Your credit balance is too low")
    )
    workdir.configure(*(provider.model(name, settings="concurrency = 1") for name in "ab"))
    assert (in_parallel(workdir, "ab").count("ok"), len(provider.requests)) == (6, 8)
    provider.respond = careful
    assert (in_parallel(workdir, "ab").count("ok"), len(provider.requests)) == (20, 22)


def test_a_shared_concurrency_holds_across_runs(workdir, provider):
    freeze_problems(workdir, 6)
    guard, in_flight, most = threading.Lock(), [0], [0]

    def respond(request):
        with guard:
            in_flight[0] += 1
            most[0] = max(most[0], in_flight[0])
        time.sleep(0.15)
        with guard:
            in_flight[0] -= 1
        return solved(0)

    provider.respond = respond
    workdir.configure(
        "[limits.key]\nconcurrency = 3", *(provider.model(name, settings='limit = "key"') for name in "ab")
    )
    assert in_parallel(workdir, "ab") == ["ok"] * 12
    assert 2 <= most[0] <= 3


@pytest.mark.parametrize("limit", ["requests_per_minute = 300", "tokens_per_minute = 3_000_000\nconcurrency = 1"])
def test_a_shared_rate_holds_across_runs(workdir, provider, limit):
    """Either allows a call each 0.2 s."""
    freeze_problems(workdir, 4)
    provider.respond = lambda request: Say(solved(0), usage=(5000, 5000))
    workdir.configure(f"[limits.key]\n{limit}", *(provider.model(name, settings='limit = "key"') for name in "ab"))
    started = time.monotonic()
    in_parallel(workdir, "ab")
    assert all(request.at - started >= 0.2 * n - 0.01 for n, request in enumerate(provider.requests))
    assert len(provider.requests) == 8


def test_two_aliases_of_one_model_at_once_buy_each_call_once(workdir, provider):
    freeze_problems(workdir, 4)
    provider.respond = costing(0, delay=0.1)
    workdir.configure(*(provider.model(name, "openai/m") for name in "ab"))
    assert in_parallel(workdir, "ab") == ["ok"] * 8
    assert len({json.dumps(request.body) for request in provider.requests}) == len(provider.requests) == 4
