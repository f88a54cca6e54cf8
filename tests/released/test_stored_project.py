"""A project that the release wrote opens whole, and none of its replies is bought again."""

import json
import shutil
import socket
import tarfile
from pathlib import Path

import pytest

from tests.support.auditing import needs_bubblewrap

ARCHIVES = sorted(Path(__file__).parent.glob("format-*.tar.xz"))
# Wording may improve. Everything that is counted, paid for or decided stays.
WORDING = {"labels": {"evidence"}, "audit_verdicts": {"reason"}}
# One of its replies opens with the passage that the error contradicts, which the release counted as a miss.
REGRADED = {("baseline/theorems-and-equations", f"strict_similarity_at_{k}") for k in (1, 3)}
# Two variants gave the judge one reply, and the release counted that one call under both.
COUNTED_TWICE = {"model": "capped", "variant": "unwarned", "round": "1", "item_id": "f101", "role": "coder-1"}


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name.partition(".")[0])
def pinned(request, workdir, monkeypatch):
    with tarfile.open(request.param) as archive:
        archive.extractall(workdir.folder, filter="data")
    attempts = []

    def refuse(self, address):
        attempts.append(address)
        raise ConnectionRefusedError

    monkeypatch.setattr(socket.socket, "connect", refuse)
    # The release showed this key in `collections.settings`, which was a fault.
    yield json.loads((workdir.folder / "pinned.json").read_text().replace("dummy-key-in-the-query", "[redacted]"))
    assert not attempts


def missing_rows(workdir, table, rows):
    columns = [name for name in (rows[0] if rows else ()) if name not in WORDING.get(table, ())]
    present = [[row[name] for name in columns] for row in workdir.sql(f"FROM {table}")]
    rows = [row for row in rows if (row.get("model"), row.get("metric")) not in REGRADED]
    rows = [row | {"cost_usd": 0.0} if COUNTED_TWICE.items() <= row.items() else row for row in rows]
    return [row for row in rows if [row[name] for name in columns] not in present]


def calls_in_the_ledger(workdir):
    lines = (line for path in workdir.data.glob("ledger/**/*.jsonl") for line in path.read_text().splitlines())
    return {entry["id"] for entry in map(json.loads, lines) if "completion" in entry}


@needs_bubblewrap
@pytest.mark.slow
def test_it_gives_the_same_rows_and_its_commands_run_again_with_no_call(workdir, pinned):
    bought = calls_in_the_ledger(workdir)
    workdir.command("report")
    for table, rows in pinned["rows"].items():
        assert missing_rows(workdir, table, rows) == []
    workdir.command("verify")

    for command in pinned["commands"]:
        workdir.command(*command.split())
    assert calls_in_the_ledger(workdir) == bought
    for table in ("replies", "results", "scores", "audit_verdicts"):
        assert missing_rows(workdir, table, pinned["rows"][table]) == []


@needs_bubblewrap
def test_every_reply_is_found_by_its_key_alone(workdir, pinned):
    bought = calls_in_the_ledger(workdir)
    shutil.rmtree(workdir.data / "collections")
    for row in pinned["rows"]["collections"]:
        if not row["model"].startswith(("baseline/", "import/")):
            workdir.evaluate(
                row["benchmark"], row["split"], row["model"], variants=[row["variant"]], round=row["round"]
            )
    assert calls_in_the_ledger(workdir) == bought
    asked = [row for row in pinned["rows"]["results"] if not row["model"].startswith(("baseline/", "import/"))]
    assert missing_rows(workdir, "results", asked) == []
