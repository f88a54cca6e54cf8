"""What is bought again, and what never is."""

import shutil

import pytest

from flawline.errors import DamagedData, RefusedInput
from resources.storage.ledger import Shard
from schemas.stored.ledger import Record
from tests.support.arithmetic import careful, freeze_problems, problems_csv, solved
from tests.support.loopback import Loopback


@pytest.fixture
def calls(workdir, provider):
    """Evaluates one problem, and returns how many calls that made."""

    def run(*config, name="m", split="own", **options):
        workdir.configure(*config or [provider.model()])
        before = len(provider.requests)
        workdir.evaluate("twins", split, name, **{"variants": ["unwarned"]} | options)
        return len(provider.requests) - before

    freeze_problems(workdir, 1)
    provider.respond = careful
    assert run() == 1
    return run


@pytest.mark.parametrize(
    ("change", "sent"),
    [
        ({"id": "openai/other"}, ("model", "other")),
        ({"settings": "params = { temperature = 0.5 }"}, ("temperature", 0.5)),
        ({"settings": 'params = { reasoning_effort = "high" }'}, ("reasoning_effort", "high")),
        ({"settings": "params = { unheard_of = 3 }"}, ("unheard_of", 3)),
    ],
)
def test_another_model_or_parameter_is_a_new_call_and_going_back_is_not(calls, provider, workdir, change, sent):
    assert calls(provider.model(**change)) == 1
    assert provider.requests[-1].body[sent[0]] == sent[1]
    assert [row["is_superseded"] for row in workdir.sql("FROM collections")] == [False, True]
    assert calls() == 0


def test_another_endpoint_is_a_new_call_even_if_the_environment_sets_it(calls, provider, monkeypatch):
    other = Loopback()
    calls(other.model())
    for server in (provider, other):
        monkeypatch.setenv("OPENAI_API_BASE", f"{server.url}/v1")
        calls("", name="openai/bare")
    other.close()
    assert [[request.model for request in server.requests] for server in (provider, other)] == [["m", "bare"]] * 2


def test_another_alias_time_limit_concurrency_or_key_buys_nothing(calls, provider, workdir):
    settings = 'timeout_s = 5\nconcurrency = 2\napi_key_env = "UNSET_KEY"'
    assert calls(provider.model("renamed", "openai/m", settings), name="renamed") == 0
    assert workdir.score("solve_accuracy", "renamed")["value"] == 1


def test_repeats_are_calls_of_their_own_and_are_not_pooled(calls, workdir):
    assert [calls(repeats=3), calls(repeats=3), calls(round="nightly-2026-01-02")] == [2, 0, 1]
    assert [row["n"] for row in workdir.sql("FROM scores WHERE metric = 'solve_accuracy'")] == [1] * 4


def test_an_edited_key_is_refused_under_the_old_name_and_regraded_free_under_a_new_one(calls, workdir):
    workdir.write("problems.csv", problems_csv(1).replace("?,2", "?,3"))
    with pytest.raises(RefusedInput, match="already frozen with other content"):
        workdir.freeze("twins", "own", path="problems.csv")
    assert workdir.freeze("twins", "mended", path="problems.csv")["no_overlap"].status == "failed"
    assert calls(split="mended") == 0
    assert [row["outcome"] for row in workdir.sql("FROM results ORDER BY split")] == ["wrong", "correct"]


def test_an_edited_prompt_never_keeps_the_old_score(calls, workdir, provider):
    config = provider.model(), '[variants.mine]\nbenchmark = "twins"\nprompt_file = "p.txt"\nsystem = "Be exact."'
    workdir.write("p.txt", "Be brief.")
    assert calls(*config, variants=["mine"]) == 1
    assert provider.requests[-1].body["messages"][0] == {"role": "system", "content": "Be exact."}
    query = "SELECT value, is_current FROM scores WHERE variant = 'mine' AND metric = 'solve_accuracy'"

    workdir.write("p.txt", "Guess.")
    assert workdir.sql(query) == [{"value": 1, "is_current": False}]
    assert calls(*config, variants=[]) == 0  # With no options, nothing is bought again unasked.
    provider.respond = lambda request: solved(0)
    assert calls(*config, variants=["mine"]) == 1
    assert workdir.sql(query) == [{"value": 0, "is_current": True}]


def test_the_ledger_alone_restores_everything_even_with_a_torn_last_line(calls, workdir):
    for folder in ("tables", "collections"):
        shutil.rmtree(workdir.data / folder)
    with next(workdir.data.glob("ledger/**/*.jsonl")).open("ab") as file:
        file.write(b'{"id":"0123","key":"half a li')
    assert calls(offline=True) == 0
    assert workdir.score("solve_accuracy")["value"] == 1


def test_a_reply_that_was_torn_is_asked_again(calls, workdir):
    path = next(workdir.data.glob("ledger/**/*.jsonl"))
    path.write_bytes(path.read_bytes()[:-40])
    assert calls() == 1
    assert workdir.score("solve_accuracy")["is_current"]


def test_offline_never_calls(calls, workdir):
    assert calls(round="2", offline=True) == 0
    assert workdir.sql("SELECT status FROM replies WHERE round = '2'") == [{"status": "not_asked"}]


def test_a_changed_entry_is_named(tmp_path):
    shard = Shard(tmp_path)
    for text in ("first", "second", "third"):
        shard.append(text, Record(item_id="one", role="answer", request={"text": text}))
    shard.close()
    (path,) = tmp_path.glob("*.jsonl")
    path.write_bytes(path.read_bytes().replace(b'"text":"second"', b'"text":"forged"'))
    with pytest.raises(DamagedData, match=f"{path.name}, line 2"):
        Shard(tmp_path)
