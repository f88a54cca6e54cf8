"""The real LiteLLM path, against a provider that misbehaves."""

import itertools
import json
import threading

import pytest

from resources.calls import Caller
from resources.event_loop import wait_for
from resources.models.client import MAX_ATTEMPTS
from resources.session import LedgerSession
from tests.support.arithmetic import careful, freeze_problems, number_in, solved
from tests.support.asking import PRICE, both_protocols, in_turn
from tests.support.loopback import DROP, Http, Say, error


@both_protocols
def test_a_reply_is_recorded_with_its_cost_tokens_thinking_and_version(ask, id):
    (row,) = ask(lambda request: Say(solved(2), thinking="Hm.", usage=(1000, 200)), id=id, settings=PRICE)
    assert (row["outcome"], row["input_tokens"], row["output_tokens"], row["reasoning"]) == (
        "correct",
        1000,
        200,
        "Hm.",
    )
    assert row["cost_usd"] == pytest.approx(0.006)
    assert row["model_version"].endswith("-v1") and "What is 1 doubled?" in row["prompt"]


@pytest.mark.parametrize(("settings", "usage"), [("", (100, 20)), (PRICE, None)])
def test_an_unknown_price_or_usage_is_null_and_not_zero(ask, settings, usage):
    (row,) = ask(lambda request: Say(solved(2), usage=usage), settings=settings)
    assert (row["cost_usd"], row["input_tokens"]) == (None, usage and usage[0])


@both_protocols
@pytest.mark.parametrize("text", [None, solved(2)])
def test_a_cut_off_reply_is_one_call_paid_for_and_no_answer(ask, provider, id, text):
    for _ in range(2):
        (row,) = ask(lambda request: Say(text, "length"), id=id, settings=PRICE)
    assert (row["status"], row["outcome"], len(provider.requests)) == ("truncated", "no_answer", 1)
    assert row["cost_usd"] == pytest.approx(0.0006)


@both_protocols
@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (400, "Unsupported value: 'temperature'"),
        (401, "Bad key"),
        (404, "The model m does not exist"),
        (429, "insufficient_quota"),
    ],
)
def test_a_fault_that_every_call_would_meet_stops_the_model_at_once(ask, provider, id, status, cause):
    rows = ask(lambda request: error(status, cause), items=20, id=id, settings="params = { temperature = 1 }")
    assert len(provider.requests) == 1
    assert all(row["outcome"] == "not_scored" and cause in row["error"] for row in rows)


@pytest.mark.parametrize(
    "body", [{"error": {"message": "Overloaded"}}, {"error": {"message": "Upstream", "code": 502}}, {"choices": []}, {}]
)
def test_an_error_inside_a_200_is_retried_and_only_the_good_reply_kept(ask, provider, workdir, body):
    (row,) = ask(in_turn(Http(200, body), solved(2)))
    assert (row["outcome"], len(provider.requests)) == ("correct", 2)
    assert sum(len(path.read_text().splitlines()) for path in workdir.data.glob("ledger/**/*.jsonl")) == 1


@both_protocols
def test_retry_after_is_obeyed_by_one_retry_layer(ask, provider, id):
    busy = error(429, "Slow down", {"Retry-After": "2"})
    (row,) = ask(in_turn(busy, busy, solved(2)), id=id)
    gaps = [later.at - earlier.at for earlier, later in itertools.pairwise(provider.requests)]
    assert row["outcome"] == "correct"
    assert len(gaps) == 2 and min(gaps) >= 2


@both_protocols
def test_dropped_connections_end_in_an_error_that_is_asked_again_next_time(ask, provider, id):
    (row,) = ask(lambda request: DROP, id=id)
    assert (row["status"], row["is_correct"]) == ("error", None)
    assert len(provider.requests) == MAX_ATTEMPTS
    assert ask(careful, id=id)[0]["outcome"] == "correct"


@pytest.mark.parametrize(
    ("response", "status"),
    [
        (error(400, "This model's maximum context length is 10 tokens"), "too_long"),
        (error(400, "prompt is too long: 11 tokens > 10"), "too_long"),
        (error(400, "Refused by our content_filter"), "blocked"),
        (Say(None, "content_filter"), "blocked"),
        (error(400, "Something odd"), "error"),
    ],
)
def test_what_is_not_the_models_failure_leaves_the_denominator(ask, workdir, provider, response, status):
    rows = ask(lambda request: response if number_in(request) == 1 else careful(request), items=2)
    assert ([row["status"] for row in rows], len(provider.requests)) == ([status, "ok"], 2)
    score = workdir.score("solve_accuracy")
    assert (score["successes"], score["n"], score["coverage"]) == (1, 1, 0.5)


def test_a_provider_that_fails_every_call_is_given_up_on(ask, provider):
    rows = ask(lambda request: error(400, "Something odd"), items=100, settings="concurrency = 2")
    assert len(provider.requests) < 30 and "in a row" in next(r["error"] for r in rows if r["status"] == "not_asked")


@pytest.mark.parametrize("slow", [1, 3], ids=["before any reply", "after one"])
def test_a_time_out_counts_against_the_model_and_stands_until_the_limit_is_raised(ask, provider, slow):
    released = threading.Event()

    def respond(request):
        return (number_in(request) != slow or released.wait(30)) and careful(request)

    for _ in range(2):
        row = ask(respond, items=3, settings="timeout_s = 1.5\nconcurrency = 1")[slow - 1]
    released.set()
    assert (row["status"], row["outcome"], len(provider.requests)) == ("timed_out", "no_answer", 3)
    assert ask(careful, items=3, settings="timeout_s = 60")[slow - 1]["outcome"] == "correct"


def test_a_model_that_answers_no_call_is_not_scored_and_is_asked_again(ask, provider):
    released = threading.Event()
    rows = ask(lambda request: released.wait(30) and DROP, items=2, settings="timeout_s = 0.5")
    released.set()
    assert [row["outcome"] for row in rows] == ["not_scored"] * 2 and len(provider.requests) == 2
    assert "answered no call in this run" in rows[0]["error"]
    assert [row["outcome"] for row in ask(careful, items=2, settings="timeout_s = 0.5")] == ["correct"] * 2


def test_calls_are_concurrent(ask):
    together, seen = threading.Barrier(3, timeout=30), itertools.count()

    def respond(request):
        if next(seen):  # The first call goes alone.
            together.wait()
        return careful(request)

    rows = ask(respond, items=13, settings="concurrency = 3\ntimeout_s = 20")
    assert {row["outcome"] for row in rows} == {"correct"}


def test_time_spent_queuing_is_never_a_time_out(ask):
    # Each call takes 1.2 s of the 2.3 s allowed, and all but the first wait as long for their turn.
    rows = ask(lambda request: Say(careful(request), delay=1.2), items=3, settings="concurrency = 1\ntimeout_s = 2.3")
    assert {row["status"] for row in rows} == {"ok"}


def test_a_key_is_sent_and_never_stored_even_if_the_provider_repeats_it(ask, workdir, provider, monkeypatch):
    monkeypatch.setenv("MY_LOGIN", "sk-not-a-real-key-123456")

    def respond(request):
        said = f"You sent {request.headers['authorization']}"
        return said if number_in(request) == 1 else error(400, said)

    rows = ask(respond, items=2, settings='api_key_env = "MY_LOGIN"')
    assert provider.requests[0].headers["authorization"] == "Bearer sk-not-a-real-key-123456"
    assert rows[0]["text"] == "You sent Bearer [redacted]" and "[redacted]" in rows[1]["error"]
    assert not [path for path in workdir.data.rglob("*") if path.is_file() and b"not-a-real-key" in path.read_bytes()]


def test_text_that_no_table_could_hold_is_kept_as_far_as_it_can_be(ask):
    (row,) = ask(lambda request: f"\ud83d \0 \u2028 {solved(2)}")
    assert row["outcome"] == "correct" and row["text"].startswith("? \0 \u2028")


def test_a_listed_model_is_costed_by_litellms_prices(workdir, provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_BASE", f"{provider.url}/v1")
    provider.respond = lambda request: Say(solved(2), usage=(1000, 100))
    freeze_problems(workdir, 1)
    workdir.evaluate("twins", "own", "openai/gpt-4o-mini")
    # OpenAI's list price: $0.15 a million tokens in, and $0.60 out.
    assert workdir.sql("FROM replies")[0]["cost_usd"] == pytest.approx(0.00015 + 0.00006)


def test_thinking_and_tool_calls_survive_a_round_trip_in_anthropics_protocol(workdir, provider):
    freeze_problems(workdir, 1)
    thinking = 'params = { max_tokens = 4000, thinking = { type = "enabled", budget_tokens = 1024 } }'
    workdir.configure(provider.model(id="anthropic/claude-sonnet-4-5", settings=thinking))
    provider.respond = in_turn(Say("Let me see.", thinking="Hm.", tools=[("double", {"n": 1})]), "Two.")
    tools = [{"type": "function", "function": {"name": "double", "parameters": {"type": "object", "properties": {}}}}]

    async def converse(caller):
        session = LedgerSession(caller, "twins", "1", workdir.project.splits.items("twins", "own")[0], "answer", "m")
        messages = [{"role": "user", "content": "Double 1."}]
        first = await session.call(messages, step="1", params={"tools": tools})
        (call,) = first.message_fields["tool_calls"]
        assert json.loads(call["function"]["arguments"]) == {"n": 1}
        messages += [
            {"role": "assistant", "content": first.text, **first.message_fields},
            {"role": "tool", "tool_call_id": call["id"], "content": "2"},
        ]
        return await session.call(messages, step="2", params={"tools": tools})

    for _ in range(2):
        with Caller(workdir.project) as caller:
            assert wait_for(converse(caller)).text == "Two."
    _, second = (request.body for request in provider.requests)
    assert second["thinking"]["budget_tokens"] == 1024
    assert second["messages"][1]["content"][0] == {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
    assert second["messages"][2]["content"][0]["tool_use_id"] == "toolu_0"
