import pytest

from flawline.errors import RefusedInput
from flawline.registry import find_benchmark
from schemas.settings.config_file import read_config

MODEL = '[models.m]\nid = "openai/m"\n'
VARIANT = '[variants.v]\nbenchmark = "twins"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MODEL + "concurency = 2", "models.m: 'concurency' is not a setting. Did you mean 'concurrency'?"),
        ("[model.m]", "Did you mean 'models'?"),
        (MODEL + "concurrency = 0", "models.m.concurrency: Input should be greater than or equal to 1"),
        (MODEL + 'command = ["x"]', "either id or command"),
        (MODEL + 'api_base = "localhost:8000"', "must start with http"),
        (MODEL + 'params = { api_key = "sk-secret" }', "would be stored with every call"),
        (MODEL + 'api_key_env = "sk-secret"', "not the key"),
        (MODEL + "params = { num_retries = 3 }", "Flawline does the retrying"),
        ('[models.gpt-4.1]\nid = "openai/gpt-4.1"', '[models."gpt-4.1"]'),
        ('[models."a|b"]\nid = "x"', "holds '|'"),
        ('[models.baselines]\nid = "x"', "is reserved"),
        ("[models.m]\nid = “x”", "line 2"),
        ('[judges]\ncoder = "m"', "Did you mean 'coders'?"),
        ('[judges]\ncoders = ["a", "b", "c"]', "must name two models"),
        ('[variants.v]\nbenchmark = "twin"', "Did you mean 'twins'?"),
        (VARIANT + 'base = "unwarnd"', "Did you mean 'unwarned'?"),
        (VARIANT + 'prompt_file = "gone.txt"', "gone.txt: cannot be read"),
        (VARIANT + 'prompt = "Solve {problme}"', "Did you mean {problem}?"),
        (VARIANT + 'sytem = "x"', "Did you mean 'system'?"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_bad_setting_is_refused_by_name(workdir, text, message):
    workdir.configure(text)
    with pytest.raises(RefusedInput) as refusal:
        workdir.project.variants(find_benchmark("twins"))
    assert "flawline.toml" in str(refusal.value) and message in str(refusal.value)
    assert "sk-secret" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "f.toml").write_bytes(MODEL.replace("\n", "\r\n").encode(encoding))
    assert read_config(tmp_path / "f.toml").models["m"].id == "openai/m"


def test_a_prompt_keeps_its_braces_and_gains_what_it_does_not_place(workdir):
    workdir.configure(VARIANT + """prompt = 'As in {"a": 1}, \\frac{x}{y}: {{ problem }}'""")
    prompt = workdir.project.variant(find_benchmark("twins"), "v").templates["prompt"]
    assert prompt == 'As in {"a": 1}, \\frac{x}{y}: {{ problem }}\n\n{reply_format}'
