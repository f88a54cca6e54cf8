"""What each provider needs on the wire, and what its replies carry. None of it changes a key of the ledger."""

import os
import socket

import psutil
import pytest

from flawline._caching import repeated_up_to
from flawline.errors import RefusedInput
from resources.calls import Caller
from resources.event_loop import wait_for
from resources.models import credentials
from resources.models.catalog import find_model
from resources.models.client import backend_of
from resources.models.listing import Listing
from resources.session import LedgerSession
from tests.support import provider_bodies as bodies
from tests.support.arithmetic import careful, freeze_problems, solved
from tests.support.asking import PRICE, both_protocols, in_turn, ledger_entries
from tests.support.loopback import DROP, Http, Say, body_of, error, streamed

CLAUDE = "anthropic/claude-sonnet-4-6"
A_DOLLAR_A_CALL = "usd_per_million_tokens = { input = 0, output = 1000 }\nparams = { max_tokens = 1000 }"
TOOLS = [{"type": "function", "function": {"name": "double", "parameters": {"type": "object", "properties": {}}}}]


@pytest.fixture(autouse=True)
def _dummy_credentials(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "VERTEX"))]:
        monkeypatch.delenv(name)
    for name in (
        "GEMINI_API_KEY",
        "OPENROUTER_API_KEY",
        "DEEPSEEK_API_KEY",
        "AWS_ACCESS_KEY_ID",
        "AWS_SECRET_ACCESS_KEY",
    ):
        monkeypatch.setenv(name, "dummy")
    monkeypatch.setenv("AWS_REGION_NAME", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


def session_of(caller):
    return LedgerSession(caller, "twins", "1", caller.project.splits.items("twins", "own")[0], "answer", "m")


@both_protocols
@pytest.mark.parametrize("lost", [DROP, error(504, "Gateway Timeout")], ids=["dropped", "504"])
def test_an_attempt_that_may_have_been_charged_keeps_its_reservation(ask, provider, id, lost):
    rows = ask(lambda request: lost, items=10, id=id, settings=A_DOLLAR_A_CALL, budget_usd=3.5)
    assert len(provider.requests) == 3 and "budget of $3.5" in rows[-1]["error"]


def test_a_refusal_gives_its_reservation_back(ask):
    respond = in_turn(error(503, "Down"), error(429, "Busy"), solved(2))
    assert ask(respond, settings=A_DOLLAR_A_CALL, budget_usd=1.5)[0]["outcome"] == "correct"


def test_a_cap_in_extra_body_is_the_one_reserved(ask, provider):
    settings = A_DOLLAR_A_CALL.replace("max_tokens = 1000", "max_tokens = 1000, extra_body = { max_tokens = 9000 }")
    (row,) = ask(careful, settings=settings, budget_usd=5)
    assert not provider.requests and "up to $9.0000" in row["error"]


def test_a_long_call_is_kept_alive(ask, provider):
    kept_alive = []

    def respond(request):
        for each in psutil.Process().net_connections():
            if each.raddr and provider.url.endswith(f":{each.raddr.port}"):
                with socket.socket(fileno=os.dup(each.fd)) as connection:
                    kept_alive.append(connection.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE))
        return solved(2)

    ask(respond)
    assert kept_alive == [1]


def test_claude_on_bedrock_gets_its_listed_cap_which_is_stored_beside_the_request(ask, provider, workdir):
    (row,) = ask(
        lambda request: bodies.bedrock_reply(solved(2)), id="bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0"
    )
    assert row["outcome"] == "correct" and provider.requests[0].body["inferenceConfig"]["maxTokens"] == 64_000
    (entry,) = ledger_entries(workdir)
    assert (entry["added"], entry["request"]["params"]) == ({"max_tokens": 64_000}, {})


def test_a_bare_id_can_have_a_budget_and_its_dry_run_is_bounded(workdir, provider, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_BASE", provider.url)
    freeze_problems(workdir, 1)
    # Anthropic lists 64,000 tokens out for this model, at $15 a million.
    out = workdir.command("run", "twins", "--split", "own", "--model", "anthropic/claude-sonnet-4-5", "--dry-run").out
    assert "$0.00 to $0.96 (in a batch, $0.00 to $0.48)" in out
    provider.respond = careful
    workdir.evaluate("twins", "own", "anthropic/claude-sonnet-4-5", budget_usd=1)
    assert [request.body["max_tokens"] for request in provider.requests] == [64_000]


@pytest.mark.parametrize(
    ("tier", "tokens", "rates"),
    [
        (None, 10, (1, 2)),
        ("auto", 10, (1, 2)),
        ("flex", 10, (0.5, 1)),
        ("priority", 10, (6, 12)),
        (None, 300_000, (2, 2)),
    ],
)
def test_the_worst_price_is_that_of_the_tier_asked_for(tier, tokens, rates):
    row = {"input_cost_per_token_above_200k_tokens": 2e-6}
    for suffix, rate in {"": 1e-6, "_flex": 5e-7, "_priority": 6e-6, "_ultrafast": 9e-6}.items():
        row |= {f"input_cost_per_token{suffix}": rate, f"output_cost_per_token{suffix}": 2 * rate}
    price = Listing(row).highest_price(tier, tokens)
    assert (price.input, price.output) == pytest.approx(rates)


def with_tool_call(**fields):
    def respond(request):
        body = body_of(Say(tools=[("double", {})]), request)
        body["choices"][0]["message"] |= fields
        return Http(200, body)

    return respond


def reasons_then_calls(request):
    reasoning = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "SEALED"}
    call = {"type": "function_call", "id": "fc_1", "call_id": "call_0", "name": "double", "arguments": "{}"}
    return bodies.responses_reply(reasoning, call)


@pytest.mark.parametrize(
    ("id", "respond", "field"),
    [
        ("deepseek/deepseek-reasoner", with_tool_call(reasoning_content="SEALED"), "reasoning_content"),
        (
            "openrouter/x/y",
            with_tool_call(reasoning_details=[{"type": "reasoning.encrypted", "data": "SEALED"}]),
            "reasoning_details",
        ),
        ("openai/responses/gpt-5", reasons_then_calls, "reasoning_items"),
    ],
)
def test_reasoning_goes_back_with_a_tools_result_and_is_no_part_of_the_key(workdir, provider, id, respond, field):
    freeze_problems(workdir, 1)
    workdir.configure(provider.model(id=id))
    provider.respond = respond

    async def converse(session, kept):
        messages = [{"role": "user", "content": "Double 1."}]
        first = await session.call(messages, step="1", params={"tools": TOOLS})
        messages.append({"role": "assistant", "content": None} | {name: first.message_fields[name] for name in kept})
        messages.append({"role": "tool", "tool_call_id": "call_0", "content": "2"})
        await session.call(messages, step="2", params={"tools": TOOLS})

    for kept in (["tool_calls", field], ["tool_calls"]):
        with Caller(workdir.project) as caller:
            wait_for(converse(session_of(caller), kept))
    assert [b"SEALED" in request.content for request in provider.requests] == [False, True]
    assert ledger_entries(workdir)[1]["added"]["sent_back"] == [field]


@pytest.mark.parametrize(
    ("id", "words"), [("vertex_ai/gemini-2.5-pro", "flawline.vertex."), ("azure/m", "AZURE_API_KEY")]
)
def test_a_cloud_that_cannot_be_signed_in_to_is_refused_before_any_call(workdir, provider, monkeypatch, id, words):
    monkeypatch.setattr(credentials, "find_spec", lambda name: None)
    workdir.configure(provider.model(id=id))
    with pytest.raises(RefusedInput, match=words):
        backend_of(find_model(workdir.project.config, "m"), workdir.project).check()


@pytest.mark.parametrize("id", ["ollama/m", "ollama_chat/m"])
@pytest.mark.parametrize(("reason", "status"), [("length", "truncated"), ("stop", "ok")])
def test_ollama_is_given_its_window_and_its_truncation_is_seen(ask, provider, id, reason, status):
    (row,) = ask(lambda request: bodies.ollama_reply(solved(2), reason), id=id, settings="context_tokens = 9000")
    (sent,) = (request.body for request in provider.requests if not request.path.endswith("/show"))
    assert (row["status"], sent["options"]["num_ctx"], sent["truncate"]) == (status, 9000, False)


def test_the_cost_that_openrouter_reports_is_stored(ask):
    def respond(request):
        body = body_of(Say(solved(2)), request)
        return Http(200, body | {"usage": body["usage"] | {"cost": 0.0123}})

    assert ask(respond, id="openrouter/x/y")[0]["cost_usd"] == 0.0123


def test_a_function_call_that_gemini_botches_is_its_own_failure_and_is_paid_for(ask, provider):
    botched = bodies.gemini_reply(finish="MALFORMED_FUNCTION_CALL")
    (row,) = ask(lambda request: botched, id="gemini/gemini-2.5-flash", settings=PRICE)
    assert (row["outcome"], len(provider.requests)) == ("no_answer", 1)
    assert row["cost_usd"] == pytest.approx(0.003 + 0.003)


def test_a_temperature_that_the_model_refuses_is_named_in_our_own_terms(ask, provider, workdir):
    (row,) = ask(careful, id="openai/gpt-5", settings="params = { temperature = 0 }")
    assert "temperature" in row["error"] and "out of params" in row["error"] and "litellm" not in row["error"]
    (workdir.folder / "flawline.toml").unlink()
    workdir.command("init")
    assert "temperature" not in (workdir.folder / "flawline.toml").read_text()


def test_the_responses_path_keeps_the_dated_version(ask):
    (row,) = ask(lambda request: bodies.responses_reply(bodies.responses_text(solved(2))), id="openai/responses/gpt-5")
    assert (row["outcome"], row["model_version"]) == ("correct", "gpt-5-2025-08-07")


@both_protocols
@pytest.mark.parametrize(("finish", "outcome"), [("stop", "correct"), ("length", "no_answer")])
def test_a_streamed_reply_is_stored_as_any_other_and_under_the_same_key(ask, provider, workdir, id, finish, outcome):
    for settings in (f"{PRICE}\nstream = true", PRICE):
        (row,) = ask(lambda request: Say(solved(2), finish, usage=(1000, 200)), id=id, settings=settings)
    assert (row["text"], row["outcome"], row["input_tokens"], row["output_tokens"]) == (solved(2), outcome, 1000, 200)
    assert row["cost_usd"] == pytest.approx(0.006) and row["model_version"].endswith("-v1")
    assert [request.body["stream"] for request in provider.requests] == [True]
    assert ledger_entries(workdir)[0]["added"]["stream"] is True


def test_a_stream_with_no_usage_has_no_cost(ask):
    (row,) = ask(lambda request: Say(solved(2), usage=None), settings=f"{PRICE}\nstream = true")
    assert (row["outcome"], row["input_tokens"], row["cost_usd"]) == ("correct", None, None)


@pytest.mark.parametrize(("id", "events"), [("openai/m", 1), (CLAUDE, 3)])
def test_a_stream_that_ends_early_is_no_reply_and_keeps_its_reservation(ask, provider, id, events):
    settings = f"{A_DOLLAR_A_CALL}\nstream = true"
    (row,) = ask(lambda request: streamed(Say(solved(2)), request, events), id=id, settings=settings, budget_usd=2.5)
    assert (row["outcome"], len(provider.requests)) == ("not_scored", 2)


@pytest.mark.parametrize(("id", "marks"), [(CLAUDE, 1), ("openai/m", 0)])
def test_a_repeated_start_is_marked_for_anthropic_alone_and_is_no_part_of_the_key(workdir, provider, id, marks):
    freeze_problems(workdir, 1)
    workdir.configure(provider.model(id=id))
    messages = [{"role": "user", "content": "paper " * 1000 + "Check the proofs."}]
    for sent in (repeated_up_to(messages, 6000), messages):
        with Caller(workdir.project) as caller:
            wait_for(session_of(caller).call(sent))
    (request,) = provider.requests
    assert (request.prompt, request.content.count(b"cache_control")) == (messages[0]["content"], marks)
    assert b"repeated_chars" not in request.content


def test_cached_tokens_are_priced_as_such_also_when_the_price_is_corrected(ask):
    def respond(request):
        usage = {"input_tokens": 100, "cache_read_input_tokens": 10_000, "cache_creation_input_tokens": 1000}
        return Http(200, body_of(Say(solved(2)), request) | {"usage": usage | {"output_tokens": 10}})

    # Anthropic charges 0.1 times the input's price for a read, and 1.25 times for a write.
    for rate, cached, per_million in ((3, "", 7200), (6, "", 14_250), (6, ", cached_input = 1", 18_250)):
        price = f"usd_per_million_tokens = {{ input = {rate}, output = 15{cached} }}"
        assert ask(respond, id=CLAUDE, settings=price)[0]["cost_usd"] == pytest.approx(per_million / 1e6)
