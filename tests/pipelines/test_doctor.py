from tests.support.asking import PRICE, ledger_entries
from tests.support.loopback import Loopback, error


def lines_of(finished):
    return [" ".join(line.split()) for line in finished.out.splitlines()]


def test_a_sound_set_up_gets_one_tiny_call_for_each_model_and_stores_nothing(workdir, provider):
    provider.respond = lambda request: "ready"
    judge = provider.model("judge", settings="evaluate = false")
    workdir.configure(provider.model(settings=f"{PRICE}\nparams = {{ max_tokens = 500 }}"), judge)
    lines = lines_of(workdir.command("doctor"))
    assert [(request.model, request.body["max_tokens"]) for request in provider.requests] == [("m", 500), ("judge", 16)]
    assert "ok m: A million tokens cost $3 in and $15 out." in lines and not ledger_entries(workdir)
    assert any(line.startswith("warning judge: Its price is unknown") for line in lines)
    assert [line.split()[1] for line in lines[-2:]] == ["sandbox:", "disk:"]


def test_each_failure_says_what_to_do_and_shows_no_key(workdir, provider, monkeypatch):
    monkeypatch.setenv("OWN_KEY", "sk-not-a-real-key")
    provider.respond = lambda request: error(401, f"Bad key {request.headers['authorization']}")
    down = Loopback()
    down.close()
    keys = {"refused": "OWN_KEY", "unset": "NO_SUCH_KEY"}
    workdir.configure(
        *(provider.model(m, settings=f'api_key_env = "{k}"') for m, k in keys.items()), down.model("down")
    )
    finished = workdir.command("doctor", status=1)
    refused, unset, unreachable = (line for line in lines_of(finished) if line.startswith("failed"))
    assert "Check the key in OWN_KEY" in refused and "not-a-real-key" not in finished.out
    assert "NO_SUCH_KEY" in unset and ".env" in unset and "server at api_base is running" in unreachable
    assert len(provider.requests) == 1
    assert "refused" not in workdir.command("doctor", "--model", "unset", status=1).out


def test_bad_settings_and_a_data_folder_that_cannot_be_written_are_named(workdir, monkeypatch):
    workdir.configure("[models.m]\nidd = 'x'")
    monkeypatch.setenv("FLAWLINE_HOME", str(workdir.write("a-file", "") / "data"))
    failed = [line for line in lines_of(workdir.command("doctor", status=1)) if line.startswith("failed")]
    assert "idd" in failed[0] and failed[1].startswith("failed disk: Nothing can be written")
