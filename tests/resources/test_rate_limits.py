"""Limits that lift are waited for, and those that do not stop the model."""

import asyncio
import itertools
import threading
import time

import pytest

from resources.models import pace
from resources.models.client import MAX_ATTEMPTS
from tests.support import provider_bodies as bodies
from tests.support.arithmetic import careful, solved
from tests.support.asking import in_turn
from tests.support.loopback import error

GEMINI, CLAUDE = "gemini/gemini-2.5-flash", "anthropic/claude-sonnet-4-6"
PER_MINUTE = "GenerateRequestsPerMinutePerProjectPerModel-FreeTier"


@pytest.fixture(autouse=True)
def _dummy_key(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "dummy")


def test_every_item_gets_through_ten_requests_a_window_with_no_limits_set(ask, provider):
    """The window lasts a second here, and a minute at Gemini."""
    admitted, lock = [], threading.Lock()

    def respond(request):
        with lock:
            recent = [at for at in admitted if at > time.monotonic() - 1]
            if len(recent) >= 10:
                return bodies.gemini_quota(PER_MINUTE, f"{recent[0] + 1 - time.monotonic():.3f}s")
            admitted.append(time.monotonic())
        return bodies.gemini_reply(solved(2))

    rows = ask(respond, items=45, id=GEMINI)
    assert [row["status"] for row in rows] == ["ok"] * 45
    assert 45 < len(provider.requests) < 80


@pytest.mark.parametrize(("id", "is_listed"), [(GEMINI, False), ("openai/gemini-2.5-flash", True)])
def test_the_wait_in_geminis_body_pauses_the_whole_model(ask, provider, id, is_listed):
    limit = bodies.gemini_quota(PER_MINUTE)
    limit.body = [limit.body] if is_listed else limit.body  # As its endpoint in OpenAI's protocol has it.
    reply = solved(2) if is_listed else bodies.gemini_reply(solved(2))
    asked = itertools.count()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("resources.models.client.HEAD_START_S", 30)
        ask(lambda request: reply if next(asked) else limit, items=4, id=id)
    first, *later = provider.requests
    assert len(later) == 4 and min(request.at for request in later) - first.at >= 1


def test_a_rate_limit_uses_up_no_tries(ask):
    (row,) = ask(in_turn(*[error(429, "Slow down")] * (MAX_ATTEMPTS + 1), error(500, "Down"), solved(2)))
    assert row["outcome"] == "correct"


def test_a_limit_that_never_lifts_stops_the_model(ask, provider, monkeypatch):
    monkeypatch.setattr(pace, "PATIENCE_S", 0.5)
    rows = ask(lambda request: error(429, "Slow down"), items=20)
    assert len(provider.requests) < 20
    assert all(row["outcome"] == "not_scored" and "does not lift" in row["error"] for row in rows)


def test_concurrency_halves_once_for_a_volley_of_refusals_and_recovers():
    async def allowed_over_time():
        own = pace.Pace(8)
        async with own.turn() as first, own.turn() as second:
            own.hold_back(first, 0)
            own.hold_back(second, 0)
        seen = [own.allowed]
        for _ in range(40):
            own.note_reply()
            seen.append(own.allowed)
        return seen

    seen = asyncio.run(allowed_over_time())
    assert list(dict.fromkeys(seen)) == [4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("id", "refusal", "words"),
    [
        (GEMINI, bodies.gemini_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), "repeat the run tomorrow"),
        (GEMINI, bodies.GEMINI_KEY_EXPIRED, "API key expired"),
        (
            CLAUDE,
            bodies.anthropic_error(400, "invalid_request_error", "You have reached your specified API usage limits."),
            "spending limit",
        ),
        (
            "openai/m",
            bodies.openai_error(429, "insufficient_quota", "You exceeded your current quota.", "insufficient_quota"),
            "out of credit",
        ),
        ("hosted_vllm/m", bodies.vllm_cap_too_large(64_000, 8192), "Lower max_tokens"),
    ],
)
def test_what_waiting_cannot_mend_stops_the_model_at_the_first_request(ask, provider, id, refusal, words):
    rows = ask(lambda request: refusal, items=20, id=id)
    assert len(provider.requests) == 1
    assert all(row["outcome"] == "not_scored" and words in row["error"] for row in rows)


@pytest.mark.parametrize(
    "refusal",
    [
        bodies.openai_error(429, "tokens", "Request too large for gpt-4o on tokens per min (TPM): Limit 30000."),
        bodies.vllm_cap_too_large(500, 8192),
    ],
)
def test_one_prompt_that_can_never_fit_stops_nothing_else(ask, refusal):
    asked = itertools.count()
    rows = ask(lambda request: careful(request) if next(asked) else refusal, items=2)
    assert [row["status"] for row in rows] == ["too_long", "ok"]
