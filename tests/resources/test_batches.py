"""A batch gives what direct calls give, at half the price, and is never lost or paid for twice."""

import json
import os
import signal
import threading

import dagster as dg
import pytest

from pipelines.instance.launcher import Launcher
from pipelines.wiring import definitions_of
from resources.batches import collector
from resources.batches.anthropic_api import AnthropicBatches
from resources.batches.openai_api import OpenAiBatches
from resources.storage.batches import Batches
from resources.storage.ledger import Shard
from schemas.names import Partition
from schemas.options.run import RunOptions
from tests.support.arithmetic import careful, careless, freeze_problems, number_in
from tests.support.asking import both_protocols, ledger_entries
from tests.support.batch_server import BatchServer, HeldBatch
from tests.support.loopback import DROP, error
from tests.support.projects import Workdir
from tests.support.provider_bodies import anthropic_error
from tests.support.services import running, wait_until

ITEMS = 4
# A call of 20 tokens costs $0.02, and may cost $1.
SETTINGS = "usd_per_million_tokens = { input = 0, output = 1000 }\nparams = { max_tokens = 1000, temperature = 1 }"
RUN = "run", "twins", "--split", "own", "--model", "m", "--batch"
COMPARED = "SELECT item_id, status, text, prompt, input_tokens, output_tokens, model_version, outcome"


@pytest.fixture
def server(provider, monkeypatch):
    monkeypatch.setattr(collector, "LISTING_LAG_S", 0)
    return BatchServer(provider, careful)


@pytest.fixture
def id():
    return "openai/m"


@pytest.fixture
def run(workdir, provider, server, id):
    freeze_problems(workdir, ITEMS)
    workdir.configure(provider.model(id=id, settings=SETTINGS))

    def once(**options):
        workdir.evaluate("twins", "own", "m", **{"batch": True} | options)
        return [row["status"] for row in rows_of(workdir)]

    return once


def rows_of(workdir):
    return workdir.sql(f"{COMPARED} FROM replies JOIN results USING (model, item_id) WHERE model = 'm' ORDER BY ALL")


def committed(workdir):
    return json.loads((workdir.data / "budget").read_text())["committed_usd"]


@both_protocols
def test_a_batch_sends_and_stores_what_direct_calls_do_at_half_the_price(run, workdir, server, tmp_path):
    assert run(budget_usd=2) == ["not_asked"] * ITEMS and committed(workdir) == 2
    assert "pending: 4 calls in a batch" in workdir.command("list", "runs").out
    assert run(batch=False) == run() == ["not_asked"] * ITEMS and not server.direct and len(server.batches) == 1
    server.end()
    assert run() == ["ok"] * ITEMS and not server.direct and not workdir.project.batches.pending()
    assert committed(workdir) == pytest.approx(0.04)
    assert [row["cost_usd"] for row in workdir.sql("FROM replies")] == [0.01] * ITEMS

    direct = Workdir(tmp_path / "direct")
    freeze_problems(direct, ITEMS)
    direct.configure((workdir.folder / "flawline.toml").read_text())
    direct.evaluate("twins", "own", "m")
    assert rows_of(direct) == rows_of(workdir)
    assert {entry["key"] for entry in ledger_entries(direct)} == {entry["key"] for entry in ledger_entries(workdir)}
    assert all(body in server.direct for body in server.batches["batch_0"].bodies.values())


def test_a_budget_sends_only_what_it_covers(run, server, workdir):
    run(budget_usd=1.2)
    assert [len(batch.bodies) for batch in server.batches.values()] == [2] and committed(workdir) == 1


@both_protocols
@pytest.mark.parametrize("ending", ["expired", "cancelled"])
def test_a_batch_that_ends_early_keeps_what_it_finished(run, server, ending):
    run()
    server.end(ending, finished=3)
    assert run() == ["ok", "ok", "ok", "not_asked"] and len(server.batches) == 1
    run()
    server.end()
    assert run() == ["ok"] * ITEMS and len(server.charged) == ITEMS


@both_protocols
def test_a_call_that_fails_in_a_batch_says_why(run, server):
    refusal = anthropic_error(400, "invalid_request_error", "prompt is too long: 11 tokens > 10")
    server.answer = lambda request: refusal if number_in(request) == 1 else careful(request)
    run()
    server.end()
    assert run() == ["too_long", "ok", "ok", "ok"]


@pytest.mark.parametrize(
    ("id", "api", "limit", "value", "sizes"),
    [
        ("openai/m", OpenAiBatches, "most_calls", 3, [3, 1]),
        ("anthropic/m", AnthropicBatches, "most_bytes", 10, [1] * 4),
    ],
)
def test_a_large_batch_is_split_at_the_providers_limits(run, server, monkeypatch, api, limit, value, sizes):
    monkeypatch.setattr(api, limit, value)
    run()
    assert [len(batch.bodies) for batch in server.batches.values()] == sizes
    server.end()
    assert run() == ["ok"] * ITEMS


class Killed(BaseException):
    """Like a kill, it is not handled."""


@both_protocols
@pytest.mark.parametrize(
    ("owner", "step", "survived"),
    [
        (Batches, "save", 0),
        (None, "create", 0),
        (Batches, "save", 1),
        (Shard, "append", 2),
        (Batches, "forget", 0),
        (collector, "replace_reservation", 0),
    ],
    ids=["reserved", "written down", "created", "half collected", "collected", "forgotten"],
)
@pytest.mark.slow
def test_a_kill_at_any_step_loses_nothing_and_pays_once(run, server, workdir, monkeypatch, id, owner, step, survived):
    owner = owner or (OpenAiBatches if id.startswith("openai") else AnthropicBatches)
    original, calls = getattr(owner, step), []

    def die_once(*arguments):
        calls.append(arguments)
        if len(calls) == survived + 1:
            raise Killed
        return original(*arguments)

    monkeypatch.setattr(owner, step, die_once)
    deaths = 0
    for _ in range(4):
        try:
            statuses = run(budget_usd=10)
        except Killed:
            deaths += 1
        server.end()
    assert (deaths, statuses, len(server.charged), len(ledger_entries(workdir))) == (1, ["ok"] * ITEMS, ITEMS, ITEMS)
    assert committed(workdir) >= 0.04 - 1e-9 and not workdir.project.batches.pending()


@both_protocols
def test_a_lost_answer_to_creating_makes_no_second_batch(run, server):
    server.after_creating = lambda response: DROP
    assert run() == run() == ["not_asked"] * ITEMS and len(server.batches) == 1
    server.end()
    assert run() == ["ok"] * ITEMS


@pytest.mark.parametrize("id", ["anthropic/m"])
def test_someone_elses_batch_of_the_same_size_is_not_taken_for_ours(run, server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(AnthropicBatches, "create", lambda *arguments: 1 / 0)
        run()
    server.batches["theirs"] = HeldBatch({f"theirs-{n}": {} for n in range(ITEMS)})
    assert run() == ["not_asked"] * ITEMS and len(server.batches) == 1
    server.end("expired", finished=0)
    run()
    server.end()
    assert run() == ["ok"] * ITEMS and len(server.charged) == ITEMS


def test_a_server_with_no_batch_api_stops_the_model_and_keeps_no_money(run, provider, workdir):
    provider.respond = lambda request: error(404, "Not found")
    run(budget_usd=5)
    assert committed(workdir) == 0 and not workdir.project.batches.pending()


def test_a_variant_of_several_calls_is_asked_directly_and_says_so(workdir, provider, server, capsys):
    workdir.configure(provider.model())
    server.answer = lambda request: "1. A claim."
    workdir.evaluate("papers", "smoke", "m", variants=["sections"], limit=1, batch=True)
    assert "Batches do not apply to sections" in capsys.readouterr().out and server.direct and not server.batches


@pytest.mark.slow
def test_the_sensor_collects_and_has_the_judge_sent_in_a_batch_too(workdir, provider, server):
    freeze_problems(workdir, 0, pairs=1)
    workdir.configure(provider.model(), provider.model("judge"), '[judges]\ncoders = "judge"')
    server.answer = lambda request: careless(request) if request.model == "m" else '{"class": "silent", "evidence": ""}'
    definitions = definitions_of(workdir.project)

    def requested():
        resources = {"project": definitions.resources["project"]}
        with dg.build_sensor_context(launcher.instance, definitions=definitions, resources=resources) as context:
            tick = definitions.resolve_sensor_def("batch_watch")(context)
        return [] if isinstance(tick, dg.SkipReason) else tick

    with Launcher(workdir.project) as launcher:
        assert launcher.evaluate(Partition("twins", "own", "m"), RunOptions(batch=True)) and not requested()
        for _ in ("replies", "judgements"):
            server.end()
            (request,) = requested()
            options = request.run_config["resources"]["options"]["config"]
            assert launcher.run_job(request.job_name, request.partition_key, {"options": options})
        assert not requested()
    assert ([body["model"] for body in server.charged], server.direct) == (["m", "m", "judge"], [])
    assert workdir.sql("SELECT verdict FROM judgements WHERE role = 'coder-1'") == [{"verdict": "silent"}]


@pytest.mark.slow
def test_the_command_is_killed_before_it_hears_of_its_batch(run, workdir, server):
    released = threading.Event()
    server.after_creating = lambda response: released.wait(120) and response
    with running(workdir.spawn(*RUN)) as process:
        wait_until(lambda: server.batches or process.poll(), "the batch")
        os.killpg(process.pid, signal.SIGKILL)
    released.set()
    assert "is under way" in workdir.command(*RUN, status=1).err
    server.end()
    assert "answered 4 of 4" in workdir.command(*RUN).err and len(server.charged) == ITEMS
