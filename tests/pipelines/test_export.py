import sys
import zipfile

from pipelines.operations.review import store_sheet, write_sheet
from tests.support.arithmetic import careless, freeze_problems
from tests.support.projects import Workdir

KEY, HEADER, HOOK = "sk-live-0123456789abcdef", "header-0123456789", "hook-0123456789"


def test_a_colleague_verifies_a_bundle_that_holds_no_secret_and_no_other_split(
    workdir, provider, monkeypatch, tmp_path
):
    monkeypatch.setenv("OWN_KEY", KEY)
    provider.respond = lambda r: f"Größe: {careless(r)}" if r.model == "m" else '{"class": "silent"}'
    workdir.write(".env", f"OWN_KEY={KEY}\n")
    (tmp_path / "terse.txt").write_text("Be terse.")
    workdir.configure(
        f"# The key was {KEY}\n[limits.shared]\nconcurrency = 2",
        provider.model(
            settings=f'api_key_env = "OWN_KEY"\nlimit = "shared"\nparams.extra_headers.X-Api-Key = "{HEADER}"'
        ),
        provider.model("judge"),
        '[variants.terse]\nbenchmark = "twins"\nprompt_file = "../terse.txt"',
        f'[judges]\ncoders = ["judge"]\n[nightly]\nbudget_usd = 1\nwebhook = "{provider.url}/{HOOK}"',
    )
    freeze_problems(workdir, 2, pairs=1)
    workdir.write("held.csv", "id,problem,answer\nh,What is 987654 doubled?,1\n")
    workdir.freeze("twins", "held-out", path="held.csv")
    workdir.evaluate("twins", "held-out", "m", variants=["terse"])
    workdir.evaluate("twins", "own", "m", variants=["terse"])
    (name,) = write_sheet(workdir.project, tmp_path / "sheet.csv", [], None, 1, 0)[0]
    store_sheet(workdir.project, workdir.write("back.csv", f"id,verdict\n{name},noted\n"), "A")
    workdir.evaluate("twins", "own", "m")

    assert "no frozen split 'owm'" in workdir.command("export", "--split", "owm", status=2).err
    workdir.command("export", "twins", "--split", "own")
    colleague = Workdir(tmp_path / "colleague")
    with zipfile.ZipFile(workdir.folder / "flawline-export.zip") as bundle:
        bundle.extractall(colleague.folder)
        held = b"".join(map(bundle.read, bundle.namelist()))
    assert b"What is 101 doubled" in held
    assert not [text for text in (KEY, HEADER, HOOK, "987654 doubled", "held-out") if text.encode() in held]

    monkeypatch.delenv("OWN_KEY")
    asked = len(provider.requests)
    assert "all 7 tables" in colleague.command("verify").out
    assert colleague.sql("FROM scores") == workdir.sql("FROM scores WHERE split = 'own'")
    assert colleague.score("noticed_yet_solved")["successes"] == 1 and len(provider.requests) == asked

    ledger = next(colleague.data.glob("ledger/twins/*/*/exported.jsonl"))
    ledger.write_text(ledger.read_text().replace("doubled", "tripled", 1))
    colleague.command("verify", status=1)


def test_a_key_that_was_stored_with_a_command_stops_the_export(workdir):
    workdir.configure(f'[models.m]\ncommand = ["{sys.executable}", "-c", "print(1)", "--api-key", "{KEY}"]')
    freeze_problems(workdir, 1)
    workdir.evaluate("twins", "own", "m")
    refusal = workdir.command("export", status=2).err
    assert "a key in the command of models.m" in refusal and KEY not in refusal
    assert sorted(path.name for path in workdir.folder.iterdir()) == ["flawline-data", "flawline.toml", "problems.csv"]
