"""A long input is stored once, and every reader still gets all of it."""

import json
import zipfile

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from flawline._long_texts import LONG_CHARS, joined, parts_of
from flawline.digests import digest_bytes
from flawline.errors import DamagedData
from tests.support.long_papers import LAST_WORDS, long_paper
from tests.support.projects import Workdir, contents_of

SOURCE = "".join(f"word{n} " for n in range(LONG_CHARS // 5))
SPANS = st.tuples(st.integers(0, len(SOURCE)), st.integers(0, 5000)).map(lambda at: SOURCE[at[0] : at[0] + at[1]])


@given(st.lists(SPANS | st.text(max_size=30), max_size=6))
def test_parts_give_back_the_text_and_keep_no_long_quotation(pieces):
    text, inputs = "".join(pieces), {"paper": SOURCE, "k": 3}
    parts = parts_of(text, inputs) or [{"text": text}]
    assert joined(parts, inputs) == text
    own_words = [part["text"] for part in parts if "text" in part]
    assert not any(piece in words for piece in pieces if len(piece) >= 2000 for words in own_words)


@pytest.mark.parametrize("inputs", [{"paper": SOURCE[: LONG_CHARS - 1]}, {"paper": SOURCE, "title": "\ud800"}])
def test_other_inputs_are_stored_as_they_are(inputs):
    assert parts_of(SOURCE, inputs) is None


@pytest.fixture
def asked(workdir, provider):
    provider.respond = lambda request: ":error_text:\nNo such sentence.\n:explanation:\nA guess."
    workdir.configure(provider.model())
    workdir.freeze("papers", "own", path=str(workdir.write("paper/main.tex", long_paper())), per_paper=2)
    workdir.evaluate("papers", "own", "m")
    return workdir


def test_the_tables_give_the_whole_text_though_no_file_repeats_it(asked, provider):
    sent = {request.prompt for request in provider.requests}
    rows = asked.sql("SELECT inputs, prompt FROM items JOIN replies USING (item_id)")
    assert {row["prompt"] for row in rows} == sent
    assert len(sent) == 2
    for row in rows:
        paper = json.loads(row["inputs"])["paper"]
        assert LAST_WORDS in paper
        assert paper in row["prompt"]
    assert all(path.stat().st_size < 10_000 for path in asked.data.glob("ledger/**/*.jsonl"))

    split = asked.project.splits.manifest("papers", "own")
    with zstandard.open(asked.data / "splits/papers/own/items.jsonl.zst") as file:
        assert (split.format, split.dataset_hash) == (2, digest_bytes(file.read()))


def test_parts_of_a_paper_are_not_stored_again_either(asked, provider):
    asked.evaluate("papers", "own", "m", variants=["sections"])
    prompts = {row["prompt"] for row in asked.sql("SELECT prompt FROM replies WHERE variant = 'sections'")}
    assert prompts <= {request.prompt for request in provider.requests}
    assert not any(b"Remark 350 " in content for content in contents_of(asked.data / "ledger").values())


def test_what_format_1_stored_is_not_bought_again(workdir, provider, monkeypatch):
    provider.respond = lambda request: "No idea."
    workdir.configure(provider.model())
    source = str(workdir.write("paper/main.tex", long_paper()))
    with monkeypatch.context() as earlier:
        earlier.setattr("flawline._long_texts.LONG_CHARS", 10**9)
        workdir.freeze("papers", "old", path=source, per_paper=1)
        workdir.evaluate("papers", "old", "m")
    for split in ("old", "new"):
        workdir.freeze("papers", split, path=source, per_paper=1)
        workdir.evaluate("papers", split, "m")
    (request,) = provider.requests
    assert [row["prompt"] for row in workdir.sql("SELECT prompt FROM replies")] == [request.prompt] * 2
    assert {path.name for path in workdir.data.glob("splits/*/old/items*")} == {"items.jsonl"}


@pytest.mark.parametrize("damage", [lambda content: content[:-200], lambda content: b"not compressed"])
def test_a_damaged_split_is_named_and_queries_still_work(asked, damage):
    path = asked.data / "splits/papers/own/items.jsonl.zst"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(DamagedData, match=r"items\.jsonl\.zst: the frozen items have been changed"):
        asked.project.splits.items("papers", "own")
    assert asked.sql("SELECT count(text) AS n FROM replies") == [{"n": 2}]


@pytest.mark.slow
def test_the_report_and_an_export_hold_the_text(asked, provider, page, tmp_path, monkeypatch):
    monkeypatch.setattr("flawline.report.listing._MOST_INLINE_CHARS", 0)
    asked.command("report")
    (run,) = asked.data.glob("report/runs/*.html")
    page.goto(run.as_uri())
    page.locator(".row > summary").first.click()
    assert page.locator(".question .text").first.text_content() in {request.prompt for request in provider.requests}

    asked.command("export", "--out", "bundle.zip")
    zipfile.ZipFile(asked.folder / "bundle.zip").extractall(tmp_path / "colleague")
    colleague = Workdir(tmp_path / "colleague")
    assert colleague.sql("SELECT prompt FROM replies ORDER BY 1") == asked.sql("SELECT prompt FROM replies ORDER BY 1")
    colleague.command("verify")


def test_an_export_finds_a_key_in_a_compressed_split(workdir, provider, monkeypatch):
    monkeypatch.setenv("OWN_KEY", "dummy-key-0123456789")
    workdir.configure(provider.model(settings='api_key_env = "OWN_KEY"'))
    paper = long_paper().replace(LAST_WORDS, "dummy-key-0123456789")
    workdir.freeze("papers", "own", path=str(workdir.write("paper/main.tex", paper)), per_paper=1)
    assert "items.jsonl.zst holds" in workdir.command("export", "--out", "bundle.zip", status=2).err
