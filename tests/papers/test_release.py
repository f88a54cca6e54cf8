import importlib
import json
import random
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from flawline.errors import RefusedInput
from flawline.ordering import stratified_order
from flawline.papers.benchmark import BENCHMARK
from flawline.papers.division import papers_of_part
from flawline.papers.freezing import read_release
from flawline.papers.release import pdfs
from flawline.papers.release.pdfs import read_pdf
from flawline.records import Dataset
from tests.papers.support import GEMINI, GPT, TRUTH, release_files, write_files, write_zip

FILES = release_files()
AS_RELEASED = {
    "ALL_OPENAI/altered_papers/2501.00000v1/altered_0_small.pdf": b"small",
    f"ALL_OPENAI/inserted_error/2501.00000v1_0_{GPT}.txt": f":original_text:\n{'word ' * 50}\n:modified_text:\n{TRUTH}",
}
PAPERS = [f"2501.{n:05}v1" for n in range(265)]


def within(files, folder):
    return {name: content for name, content in files.items() if name.startswith(folder)}


def test_a_folder_gives_its_items(tmp_path):
    items = {item.id: item for item in BENCHMARK.read_items(write_files(tmp_path, FILES)).items}
    assert len(items) == 7
    assert items[f"2501.00000v1_0_{GEMINI}"].key["paper_id"] == items[f"2501.00000v1_0_{GPT}"].key["paper_id"]
    item = items[f"2501.00001v1_1_{GPT}"]
    assert item.key["truths"] == [TRUTH, "It has a test error: 3% or so."]
    assert (item.key["category"], item.key["explanation"]) == ("assumptions", "It falls.")
    assert "short openai 1" in item.inputs["paper"]


def test_the_compressed_pdf_and_the_word_limit_are_those_of_the_flaws_code(tmp_path):
    dataset = read_release(write_files(tmp_path, release_files(papers=2) | AS_RELEASED), {"subset": "openai"})
    first, second = (item.inputs for item in dataset.items)
    assert [read_pdf(each["pdf"], [dataset.source]) for each in (first, second)] == [b"small", b"%PDF-1.4 stand-in"]
    assert (first["longest_block"], second["longest_block"]) == (50, len(TRUTH.split()))


@pytest.mark.slow
def test_a_split_that_an_earlier_version_froze_takes_imports_and_says_why_it_differs(workdir):
    dataset = read_release(write_files(workdir.folder / "release", release_files(papers=2)), {})
    earlier = [replace(item, inputs=item.inputs | {"longest_block": 19}) for item in dataset.items]
    workdir.project.splits.freeze("papers", "old", Dataset(stratified_order(earlier), dataset.source), {})
    with pytest.raises(RefusedInput, match=r"reads it differently\. The frozen split still runs"):
        workdir.freeze("papers", "old", path="release")
    workdir.command("import", "papers", "release", "--split", "old")
    assert workdir.score("strict_similarity_at_10", "import/some_model")["successes"] == 2


def test_every_packaging_gives_the_same_items(tmp_path):
    bare = {name.removeprefix("ALL_OPENAI/"): content for name, content in within(FILES, "ALL_OPENAI").items()}
    windows = {
        name: text.replace("\n", "\r\n").encode("utf-8-sig") for name, text in bare.items() if ".pdf" not in name
    }
    write_zip(tmp_path / "zips/ALL_GEMINI.zip", within(FILES, "ALL_GEMINI"))
    paths = [
        write_files(tmp_path / "folder", FILES),
        tmp_path / "folder/ALL_OPENAI",
        write_files(tmp_path / "renamed", bare | windows),
        write_zip(
            tmp_path / "all.zip", {f"FLAWS/{k}": v for k, v in FILES.items()} | {"__MACOSX/x/inserted_error/y": ""}
        ),
        write_zip(tmp_path / "bare.zip", bare),
        write_zip(tmp_path / "zips/ALL_OPENAI.zip", within(FILES, "ALL_OPENAI")).parent,
    ]
    first, *others = (read_release(path, {"subset": "openai"}).items for path in paths)
    assert len(first) == 6
    assert all(items == first for items in others)


def test_a_subset_of_another_name_takes_its_planter_from_its_files(tmp_path):
    files = {k.replace("ALL_OPENAI", "EXTRA").replace("openai_all", "i"): v for k, v in FILES.items()}
    items = read_release(write_files(tmp_path, files), {"subset": "extra"}).items
    assert {(item.key["subset"], item.key["planter"]) for item in items} == {("EXTRA", GPT)}


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"ALL_OPENAI/openai_all.json": "{"}, {}, "openai_all.json, line 1: this is not valid JSON"),
        ({"ALL_OPENAI/openai_all.json": '{"a": -1}'}, {}, "the claim of a is -1"),
        ({"ALL_OPENAI/openai_all.json": '{"a": 1}'}, {}, f"it lists a, and inserted_error/a_1_{GPT}.txt is missing"),
        ({"ALL_OPENAI.zip": "half"}, {}, "ALL_OPENAI.zip: this zip cannot be read"),
        ({}, {"subset": "opnai"}, "Did you mean 'openai'"),
        ({}, {"tune": 6, "part": "tune"}, "must leave both parts some of the 6 papers"),
        ({}, {"model": "m"}, "the FLAWS release has its own"),
    ],
)
def test_refusals(tmp_path, changes, options, message):
    with pytest.raises(RefusedInput, match=message):
        read_release(write_files(tmp_path, FILES | changes), options)


def test_a_division_is_by_paper_and_by_seed(tmp_path):
    tune, rest = (set(papers_of_part(PAPERS, {"tune": 20, "part": part})) for part in ("tune", "eval"))
    assert (len(tune), len(rest), tune | rest) == (20, 245, set(PAPERS))
    assert tune != set(papers_of_part(PAPERS, {"tune": 20, "part": "tune", "seed": 1}))
    parts = [read_release(write_files(tmp_path, FILES), {"tune": 3, "part": part}).items for part in ("tune", "eval")]
    papers = [{item.key["paper_id"] for item in items} for items in parts]
    assert (sum(map(len, parts)), papers[0] & papers[1]) == (7, set())


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        (f"paper\r\n{PAPERS[1]} \r\n\r\n# a note\r\n{PAPERS[2]}", 263),
        (f'"{PAPERS[1]}"; {PAPERS[2]}', 263),
        (json.dumps(PAPERS[1:3]), 263),
        (json.dumps({"seed": 4, "tune": PAPERS[1:3], "eval": PAPERS[5:9]}), 4),
    ],
)
def test_a_list_of_the_users(tmp_path, text, rest):
    options = {"tune_list": write_files(tmp_path, {"list": text}) / "list"}
    assert papers_of_part(PAPERS, options | {"part": "tune"}) == PAPERS[1:3]
    assert len(papers_of_part(PAPERS, options | {"part": "eval"})) == rest


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2501.00001", "no paper '2501.00001'"),
        ("", "each need"),
        (json.dumps({"tune": PAPERS, "eval": PAPERS}), "in both"),
    ],
)
def test_a_bad_list_is_refused(tmp_path, text, message):
    with pytest.raises(RefusedInput, match=message):
        papers_of_part(PAPERS, {"tune_list": write_files(tmp_path, {"list": text}) / "list", "part": "tune"})


def test_a_pdf_is_found_after_the_release_has_moved(tmp_path):
    old = BENCHMARK.read_items(write_zip(tmp_path / "old.zip", FILES))
    new = BENCHMARK.read_items((tmp_path / "old.zip").rename(tmp_path / "new.zip"))
    with pytest.raises(RefusedInput, match="freeze it from its new place"):
        read_pdf(old.items[0].inputs["pdf"], [old.source])
    assert read_pdf(old.items[0].inputs["pdf"], [old.source, new.source]) == b"%PDF-1.4 stand-in"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The two routes of the hub that are used, with the redirect to storage that it makes for large files."""
    files = release_files(pdf=random.Random(0).randbytes(2**20))
    zips = {f"{n}.zip": write_zip(tmp_path / n, within(files, n)).read_bytes() for n in ("ALL_OPENAI", "ALL_GEMINI")}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.rpartition("/")[2]
            if self.path.startswith("/api/datasets/xasayi/FLAWS"):
                siblings = [{"rfilename": name, "size": len(content)} for name, content in zips.items()]
                self.answer(200, json.dumps({"id": "xasayi/FLAWS", "sha": "abc123", "siblings": siblings}).encode())
            elif self.path.startswith("/datasets/xasayi/FLAWS/resolve/abc123/"):
                self.answer(302, b"", Location=f"/storage/{name}")
            elif self.path.startswith("/storage/") and server.takes_ranges:
                start, last = map(int, re.findall(r"\d+", self.headers["Range"]))
                server.sent[name] = server.sent.get(name, 0) + last + 1 - start
                self.answer(206, zips[name][start : last + 1])
            else:
                self.answer(*((200, b"all of it") if name in zips else (404, b"")))

        def answer(self, status, content, **headers):
            self.send_response(status)
            for header in {"Content-Length": str(len(content)), **headers}.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.sent, server.takes_ranges, server.files = {}, True, files
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    # The library reads the address once, on import, and later tests must not be left with this one.
    importlib.import_module("huggingface_hub.constants")
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    yield server
    pdfs._files.cache_clear()
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("name", ["xasayi/FLAWS", "hf://datasets/xasayi/FLAWS"])
def test_the_hub_is_read_without_its_pdfs(hub, workdir, tmp_path, name):
    workdir.freeze("papers", "hub", path=name, subset="openai")
    assert list(hub.sent) == ["ALL_OPENAI.zip"]
    assert hub.sent["ALL_OPENAI.zip"] < 2**20 / 2
    items, source = (
        workdir.project.splits.items("papers", "hub"),
        workdir.project.splits.manifest("papers", "hub").source,
    )
    assert items == read_release(write_files(tmp_path / "local", hub.files), {"subset": "openai"}).items
    assert "hf:xasayi/FLAWS@abc123" in source
    assert read_pdf(items[0].inputs["pdf"], [source]) == random.Random(0).randbytes(2**20)


def test_a_hub_that_fails_is_named(hub):
    with pytest.raises(RefusedInput, match="hf:some/other: the data set cannot be listed"):
        BENCHMARK.read_items(Path("hf:some/other"))
    with pytest.raises(RefusedInput, match="no such file or folder"):
        BENCHMARK.read_items(Path("some/other"))
    hub.takes_ranges = False
    with pytest.raises(RefusedInput, match="did not send the bytes that were asked for"):
        BENCHMARK.read_items(Path("hf:xasayi/FLAWS"))
