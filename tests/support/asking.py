"""One model, asked a few sums through the real path."""

import json

import pytest

from tests.support.arithmetic import freeze_problems

PRICE = "usd_per_million_tokens = { input = 3.0, output = 15.0 }"
both_protocols = pytest.mark.parametrize("id", ["openai/m", "anthropic/claude-sonnet-4-6"])


@pytest.fixture
def ask(workdir, provider):
    def run(respond, items=1, id=None, settings="", **options):
        freeze_problems(workdir, items)
        provider.respond = respond
        workdir.configure(provider.model(id=id, settings=settings))
        workdir.evaluate("twins", "own", "m", **options)
        return workdir.sql("FROM replies JOIN results USING (item_id) ORDER BY item_id")

    return run


def in_turn(*responses):
    waiting = iter(responses)
    return lambda request: next(waiting)


def ledger_entries(workdir):
    return [
        json.loads(line) for path in workdir.data.glob("ledger/**/*.jsonl") for line in path.read_text().splitlines()
    ]
