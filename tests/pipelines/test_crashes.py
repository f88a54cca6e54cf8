"""Whatever goes wrong, nothing stored is lost, and the next run ends as an undisturbed one would have."""

import errno
import itertools
import os
import random
import signal
import threading
from collections import Counter

import pytest

from assets.evaluation.state import STAGE_NAMES, PartitionState
from pipelines.instance.launcher import Launcher
from resources.storage import files, ledger
from resources.storage import tables as table_store
from schemas.names import Partition
from tests.support.arithmetic import careless, freeze_problems, number_in
from tests.support.loopback import DROP, Http, error
from tests.support.projects import Workdir
from tests.support.services import running, wait_until

PARTITION = Partition("twins", "own", "m")
ITEMS, CONCURRENCY = 16, 3
RUN = "run", "twins", "--split", "own"


def digests(workdir):
    """Of every table but the replies, which hold times."""
    state = PartitionState(workdir.project, PARTITION)
    assert state.is_current()
    return state.digests(PARTITION.collection("unwarned", "1"), STAGE_NAMES[1:])


def prepare(workdir, provider):
    freeze_problems(workdir, ITEMS - 4, pairs=2)
    workdir.configure(provider.model(settings=f"concurrency = {CONCURRENCY}"))


@pytest.fixture
def undisturbed(tmp_path, workdir, provider):
    other = Workdir(tmp_path / "undisturbed")
    provider.respond = careless
    for each in (other, workdir):
        prepare(each, provider)
    other.evaluate(*PARTITION)
    provider.requests.clear()
    return digests(other)


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_an_interrupted_run_repeats_only_the_calls_in_flight(workdir, provider, undisturbed, interruption):
    answered, released = itertools.count(1), threading.Event()
    provider.respond = lambda request: careless(request) if next(answered) <= 6 else released.wait(120) and DROP
    with running(workdir.spawn(*RUN)) as process:
        wait_until(lambda: len(provider.requests) == 6 + CONCURRENCY or process.poll(), "the calls to be in flight")
        os.killpg(process.pid, interruption)
        output = process.communicate(timeout=60)[0]
    released.set()
    assert process.returncode == (130 if interruption == signal.SIGINT else -9), output
    assert "Traceback" not in output
    if interruption == signal.SIGINT:
        assert "6 of 16 answered, which are kept" in output and "To go on, repeat: flawline run twins" in output
    with Launcher(workdir.project) as launcher:
        assert launcher.instance.get_runs()[0].is_finished

    provider.respond = careless
    workdir.evaluate(*PARTITION)
    assert (len(provider.requests), digests(workdir)) == (ITEMS + CONCURRENCY, undisturbed)


class Killed(BaseException):
    """Like a kill, it is not handled."""


def test_a_death_before_any_rename_loses_nothing(workdir, provider, undisturbed, monkeypatch):
    """Every write but the ledger's ends in a rename. Each run here gets one rename further than the last."""
    move, deaths = files.move_into_place, []

    def move_or_die(temporary, path):
        if (path.parent, path.suffix, len(provider.requests)) not in deaths:
            deaths.append((path.parent, path.suffix, len(provider.requests)))
            temporary.rename(temporary.with_name(f".left-behind-{len(deaths)}.tmp"))
            raise Killed
        move(temporary, path)

    for module in (files, table_store):
        monkeypatch.setattr(module, "move_into_place", move_or_die)
    for _ in range(20):
        try:
            workdir.evaluate(*PARTITION)
            break
        except Killed:
            continue
    assert len(deaths) == 2 + 2 * len(STAGE_NAMES)  # The manifest before and after; each table and its pointer.
    assert (len(provider.requests), digests(workdir)) == (ITEMS, undisturbed)


def test_a_full_disk_stops_the_calls_and_says_so(workdir, provider, undisturbed, monkeypatch):
    write, lines = os.write, itertools.count(1)

    def fill_up(descriptor, content):
        if content.startswith(b'{"id":"') and next(lines) > 5:
            write(descriptor, content[:50])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(descriptor, content)

    with monkeypatch.context() as patch:
        patch.setattr(ledger.os, "write", fill_up)
        finished = workdir.command(*RUN, status=1)
    assert "No space left on device" in finished.err and "Traceback" not in finished.err
    assert 5 < len(provider.requests) <= 5 + CONCURRENCY
    workdir.evaluate(*PARTITION)
    assert (len(provider.requests), digests(workdir)) == (ITEMS, undisturbed)


@pytest.mark.parametrize("pattern", ["grades/**/*.parquet", "replies/**/current.json"])
def test_a_damaged_table_is_built_again_without_a_call(workdir, provider, undisturbed, pattern):
    workdir.evaluate(*PARTITION)
    path = next(workdir.data.glob(f"tables/twins/{pattern}"))
    path.write_bytes(path.read_bytes()[:100])
    assert not workdir.score("joint")["is_current"]
    workdir.evaluate(*PARTITION)
    assert (len(provider.requests), digests(workdir)) == (ITEMS, undisturbed)


@pytest.mark.slow
def test_two_runs_of_one_partition_at_once_buy_each_call_once(workdir, provider, undisturbed):
    log, released = workdir.folder / "runs.log", threading.Event()
    provider.respond = lambda request: released.wait(240) and careless(request)
    with (
        log.open("a") as output,
        running(workdir.spawn(*RUN, stdout=output)) as first,
        running(workdir.spawn(*RUN, stdout=output)) as second,
    ):
        wait_until(
            lambda: "Waiting for another run of twins own m" in log.read_text() or first.poll(), "the two runs to meet"
        )
        released.set()
        assert (first.wait(), second.wait()) == (0, 0), log.read_text()
    assert (len(provider.requests), digests(workdir)) == (ITEMS, undisturbed)


def test_a_provider_that_fails_three_calls_in_ten(workdir, provider, undisturbed):
    chance, good = random.Random(0), Counter()
    faults = [
        error(500, "Down"),
        error(429, "Busy"),
        error(529, "Overloaded"),
        DROP,
        Http(200, {"error": {"message": "?"}}),
    ]

    def respond(request):
        if chance.random() < 0.3:
            return chance.choice(faults)
        good[number_in(request), "odd" in request.prompt] += 1
        return careless(request)

    provider.respond = respond
    for _ in range(2):
        workdir.evaluate(*PARTITION)
    assert len(provider.requests) > ITEMS
    assert (list(good.values()), digests(workdir)) == ([1] * ITEMS, undisturbed)


def test_another_fault_of_the_disk_is_not_taken_for_a_full_one(workdir, undisturbed, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(ledger.Shard, "flush", refuse)
    assert "Input/output error. What was stored is kept" in workdir.command(*RUN, status=1).err
