"""No secret of the settings is stored, exported or published, even by a provider that repeats it."""

import json
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.exporting import chosen_partitions, export
from resources.models.meaning import meaning_of
from resources.models.secrets import known_secrets, public_params, scrub
from tests.support.arithmetic import careful, freeze_problems, number_in
from tests.support.loopback import error
from tests.support.reports import everything_in, report_of

SECRET = "Zq7x/Wv9+Lm2Rt4Pn8Ks"
VARIANT = '[variants.v]\nbenchmark = "twins"\nsystem = "A confidential system text."\n'


def stored_under(workdir):
    """Tables are compressed, so they are read through the warehouse."""
    tables = [row["table_name"] for row in workdir.sql("FROM information_schema.tables")]
    rows = json.dumps([workdir.sql(f"FROM {table}") for table in tables])
    return rows + "".join(path.read_text(errors="replace") for path in workdir.data.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("environment", "model", "variant"),
    [
        ({"MINE": f"{SECRET} "}, 'api_key_env = "MINE"', ""),
        ({"OPENAI_API_KEY": f"{SECRET}\r"}, "", ""),
        ({}, f'params.extra_query.key = "{SECRET}"', ""),
        ({}, f'params.extra_body.auth.apiKey = "{SECRET}"', ""),
        ({}, "", f'params.extra_body.access_token = "{SECRET}"'),
        ({}, "", f'params.extra_headers.Authorization = "Bearer {SECRET}"'),
    ],
)
def test_a_key_is_sent_and_never_kept(workdir, provider, monkeypatch, tmp_path, environment, model, variant):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)

    def repeating(request):
        # Without the body's names: a refusal that names a parameter stops the model.
        sent = f"{request.path} {request.headers} {list(request.body.values())}"
        return careful(request) if number_in(request) > 1 else error(400, f"No: {sent}")

    provider.respond = repeating
    workdir.configure(provider.model(settings=model), VARIANT + variant)
    freeze_problems(workdir)
    workdir.evaluate("twins", "own", "m", variants=["v"])
    assert "Zq7x" in repr(provider.requests[0])
    assert workdir.score("solve_accuracy")["successes"] == 2
    export(workdir.project, chosen_partitions(workdir.project, [], []), tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        exported = repr([bundle.read(name) for name in bundle.namelist()])
    assert "Lm2Rt4" not in exported + stored_under(workdir)


def test_a_key_in_a_command_is_not_kept(workdir):
    workdir.configure(f'[models.m]\ncommand = ["{sys.executable}", "-c", "print(1)", "--api-key", "{SECRET}"]')
    freeze_problems(workdir, 1)
    workdir.evaluate("twins", "own", "m")
    assert workdir.sql("FROM replies")[0]["text"] == "1" and "Lm2Rt4" not in stored_under(workdir)


def test_a_public_report_shows_no_prompt_or_setting(workdir, provider):
    provider.respond = careful
    workdir.configure(provider.model(id="openai/codename", settings="params.max_tokens = 43219"), VARIANT)
    freeze_problems(workdir)
    workdir.evaluate("twins", "own", "m", variants=["v"])
    full, public = (everything_in(report_of(workdir, is_public).parent) for is_public in (False, True))
    for private in ("confidential system", "43219", "codename", provider.url):
        assert private in full and private not in public


NAMES = st.sampled_from(
    ["api_key", "apiKey", "key", "x-api-key", "token", "client_secret", "password", "Authorization"]
)
PLACES = st.sampled_from(["extra_body", "extra_query", "extra_headers", "metadata"])
SECRETS = st.text("abcXYZ0189-_/+=&", min_size=16, max_size=40).map("k9{}z".format)


@given(PLACES, NAMES, SECRETS, st.sampled_from(["", " ", "\r", "\n"]), st.integers(0, 3))
def test_no_secret_in_the_parameters_survives(place, name, secret, padding, depth):
    inner = {name: secret + padding}
    for _ in range(depth if place in ("extra_body", "metadata") else 0):
        inner = {"options": [inner]}
    params = {place: inner}
    assert secret not in json.dumps(public_params(params))
    assert secret not in scrub(f"Refused: {params!r}", known_secrets(None, None, params), shortest=6)


@pytest.mark.parametrize("name", ["max_tokens", "eos_token", "prompt_cache_key", "stop_token_ids", "reasoning_effort"])
def test_a_parameter_that_only_sounds_secret_still_tells_requests_apart(name):
    first, second = ({"params": {"extra_body": {name: value}}} for value in ("one", "two"))
    assert meaning_of(first) != meaning_of(second)
