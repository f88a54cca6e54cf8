"""A backfill on two Celery workers, with real Redis and Postgres."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.arithmetic import careful, freeze_problems, number_in
from tests.support.loopback import DROP
from tests.support.services import free_port, is_listening, running, started_ui, wait_until

pytestmark = pytest.mark.live
MANUAL = Path(__file__).parents[2] / "docs" / "scaling-out.md"


@pytest.fixture
def servers(monkeypatch):
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    if not programs or not shutil.which("redis-server"):
        pytest.skip("Redis and Postgres are not installed")
    redis, postgres = free_port(), free_port()
    user = "postgres" if os.geteuid() == 0 else None  # Postgres refuses to run as root.
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        shutil.chown(folder, user or os.geteuid())
        quiet = {"cwd": folder, "user": user, "stdout": subprocess.DEVNULL, "start_new_session": True}
        subprocess.run(
            [programs / "initdb", "-D", "db", "-A", "trust", "-U", "flawline", "-E", "UTF8"], check=True, **quiet
        )
        for command in (
            [programs / "postgres", "-D", "db", "-h", "127.0.0.1", "-p", str(postgres), "-k", folder],
            ["redis-server", "--bind", "127.0.0.1", "--port", str(redis), "--save", ""],
        ):
            stack.enter_context(running(subprocess.Popen(command, stderr=subprocess.DEVNULL, **quiet)))
        is_ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(postgres)]
        wait_until(lambda: is_listening(redis) and subprocess.call(is_ready) == 0, "the servers")
        monkeypatch.setenv("FLAWLINE_POSTGRES", f"postgresql://flawline@127.0.0.1:{postgres}/postgres")
        monkeypatch.setenv("FLAWLINE_REDIS", f"redis://127.0.0.1:{redis}/0")
        yield


def launched_runs(ui):
    return sum(run["status"] in ("STARTING", "STARTED") for run in ui.runs("evaluate_twins"))


def test_a_busy_worker_holds_no_run_back_and_a_backfill_survives_its_kill(workdir, provider, servers):
    workdir.write("flawline-data/dagster/dagster.yaml", re.search(r"```yaml\n(.*?)```", MANUAL.read_text(), re.S)[1])
    freeze_problems(workdir, 4)
    workdir.configure(*(provider.model(name, settings="concurrency = 1") for name in "ab"))
    released = threading.Event()
    # Each run stalls on its third call, so that both workers are in the middle of one.
    provider.respond = lambda request: careful(request) if number_in(request) < 3 or released.wait(600) else DROP

    def stalled_runs():
        return sum(number_in(request) >= 3 for request in provider.requests)

    with ExitStack() as stack:
        ui, log = (
            stack.enter_context(started_ui(workdir)),
            stack.enter_context((workdir.folder / "workers.log").open("a")),
        )
        first_worker = stack.enter_context(running(workdir.spawn("worker", stdout=log)))
        backfill = ui.backfill("twins", ["a|own", "b|own"])
        wait_until(lambda: stalled_runs() == 1 and launched_runs(ui) == 2, "one run to stall and one to wait")
        # A worker that joins now gets the waiting run only if the busy one has left it in the queue.
        stack.enter_context(running(workdir.spawn("worker", stdout=log)))
        wait_until(lambda: Path(log.name).read_text().count("concurrency: 1") == 2, "the workers")
        wait_until(lambda: stalled_runs() == 2, "the second worker to take the waiting run")
        os.killpg(first_worker.pid, signal.SIGKILL)
        released.set()
        assert ui.wait_for(backfill) == "COMPLETED_FAILED"
        assert ui.wait_for(ui.backfill("twins", ["a|own", "b|own"])) == "COMPLETED_SUCCESS"

    calls = Counter((request.model, number_in(request)) for request in provider.requests)
    assert sorted(calls.values()) == [1] * 7 + [2]
    assert [workdir.score("solve_accuracy", model)["successes"] for model in "ab"] == [4, 4]
