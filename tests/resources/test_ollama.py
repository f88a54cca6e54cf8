"""A real server: Ollama on loopback, with the embedded model's weights."""

import os
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest
from tenacity import Retrying, stop_after_delay, wait_fixed

from resources.models.backend import CallFailed
from resources.models.catalog import DEFAULT_LOCAL_MODEL
from resources.models.local_backend import _download
from tests.support.asking import ledger_entries
from tests.support.services import free_port

OLLAMA = shutil.which("ollama", path=Path(__file__).parents[2] / ".tools/ollama/bin") or shutil.which("ollama")
CHAT_TEMPLATE = (
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
)
SETTINGS = """
[models.m]
id = "{provider}/smol"
api_base = "{url}"
context_tokens = 512
params = {{ max_tokens = {cap}, temperature = 0 }}
{more}

[variants.bare]
benchmark = "twins"
prompt_file = "bare.txt"
"""
QUESTION = "What is the capital of France? Answer in one word."

pytestmark = [pytest.mark.live, pytest.mark.skipif(not OLLAMA, reason="ollama is not installed")]


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    folder, address = tmp_path_factory.mktemp("ollama"), f"127.0.0.1:{free_port()}"
    try:
        shutil.copytree(_download(DEFAULT_LOCAL_MODEL), folder / "weights")
    except CallFailed as error:
        pytest.skip(str(error))
    (folder / "Modelfile").write_text(f'FROM ./weights\nTEMPLATE """{CHAT_TEMPLATE}"""\nPARAMETER stop <|im_end|>\n')
    own = {"HOME": str(folder), "OLLAMA_HOST": address, "OLLAMA_MODELS": str(folder / "models"), "OLLAMA_NO_CLOUD": "1"}
    with (folder / "server.log").open("w") as log:
        options = {"cwd": folder, "env": os.environ | own, "stdout": log, "stderr": log}
        with subprocess.Popen([OLLAMA, "serve"], **options) as server:
            try:
                until_up = Retrying(stop=stop_after_delay(60), wait=wait_fixed(0.2), reraise=True)
                until_up(httpx.get, f"http://{address}/api/version", trust_env=False)
                subprocess.run([OLLAMA, "create", "smol"], check=True, timeout=300, **options)
                yield f"http://{address}"
            finally:
                server.terminate()


@pytest.fixture(params=["ollama_chat", "ollama"])
def ask_ollama(request, workdir, ollama):
    def ask(problem, cap=200, more=""):
        workdir.configure(SETTINGS.format(provider=request.param, url=ollama, cap=cap, more=more))
        workdir.write("bare.txt", "{reply_format}\n\nNever mind that format. {problem}")
        workdir.freeze("twins", "own", path=str(workdir.write("own.csv", f"id,problem,answer\nq,{problem},1\n")))
        workdir.evaluate("twins", "own", "m", variants=["bare"])
        (row,) = workdir.sql("FROM replies JOIN results USING (item_id)")
        return row

    return ask


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_reply_arrives_with_its_tokens(ask_ollama, workdir, is_streamed):
    row = ask_ollama(QUESTION, more=f"stream = {str(is_streamed).lower()}")
    assert row["status"] == "ok"
    assert "Paris" in row["text"]
    assert row["input_tokens"] > len(row["prompt"].split())
    assert 0 < row["output_tokens"] < 200
    (entry,) = ledger_entries(workdir)
    assert entry["added"].get("stream", False) == is_streamed


@pytest.mark.parametrize("more", ["", "stream = true"])
def test_a_reply_that_reaches_the_cap_is_truncated(ask_ollama, more):
    row = ask_ollama("Tell a long story about a bridge.", cap=3, more=more)
    assert (row["status"], row["output_tokens"], row["outcome"]) == ("truncated", 3, "no_answer")


@pytest.mark.parametrize("more", ["", "stream = true"])
def test_a_prompt_beyond_the_window_is_not_cut_and_not_scored(ask_ollama, more):
    row = ask_ollama("1 2 3 4 5 " * 80 + QUESTION, cap=20, more=more)
    assert (row["status"], row["outcome"]) == ("too_long", "not_scored")
