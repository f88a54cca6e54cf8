"""Both Linux backends, against servers, files and processes that each test sets up itself."""

import asyncio
import os
import shutil
import socket
import subprocess
import time

import pytest

from flawline.sandbox import Job, Limits, Mount, SandboxFault, regular_files
from resources.sandbox.bubblewrap import Bubblewrap
from resources.sandbox.host import HostView, host_view
from resources.sandbox.landlock import Landlock, landlock_version
from resources.sandbox.unsandboxed import Unsandboxed
from tests.support.episodes import hand_in, item_of, labels_of

FAKE_KEY = "sk-fake-4242"


def backend(name, view=None):
    if not (shutil.which("bwrap") if name == "bubblewrap" else landlock_version()):
        pytest.skip(f"{name} is not available")
    view = view or host_view([])
    return Bubblewrap(view, 2) if name == "bubblewrap" else Landlock(view, 2, 1 if name == "landlock-1" else None)


@pytest.fixture(scope="module", params=["bubblewrap", "landlock", "landlock-1"])
def sandbox(request):
    """`landlock-1` uses only what Linux 5.13 has."""
    return backend(request.param)


def python(sandbox, code, **limits):
    return sandbox.run_now(Job(["python", "-S", "-c", code], limits=Limits(**limits)))


def gets_through(sandbox, code):
    """The same code must work with no sandbox, or its failure would prove nothing."""
    confined = python(sandbox, code)
    assert python(Unsandboxed(host_view([]), 1), code).is_ok
    return confined.is_ok


def test_a_job_gets_its_input_and_returns_its_changes(sandbox):
    files = {
        "run": b"#!/bin/sh\ncat - in/a > out; rm gone; echo $WORD; echo oops >&2; exit 3",
        "in/a": b"2",
        "gone": b"",
    }
    ran = asyncio.run(sandbox.run(Job(["./run"], files, environment={"WORD": "é"}, stdin=b"1")))
    assert (ran.exit_code, ran.stdout, ran.stderr, ran.stopped_by) == (3, "é\n", "oops\n", None)
    assert (ran.files, ran.deleted) == ({"out": b"12"}, ["gone"])


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "abstract", "datagram pair"])
def test_a_server_of_the_host_is_not_reached(sandbox, kind, tmp_path_factory):
    family = socket.AF_INET if kind in ("tcp", "udp") else socket.AF_UNIX
    style = socket.SOCK_DGRAM if kind in ("udp", "datagram pair") else socket.SOCK_STREAM
    path = str(tmp_path_factory.mktemp("s") / "s")
    with socket.socket(family, style) as server:
        server.bind(("127.0.0.1", 0) if family == socket.AF_INET else "\0" * (kind == "abstract") + path)
        server.setblocking(False)
        arguments = f"{int(family)}, {int(style)}"
        client = f"socket.socketpair({arguments})[0]" if "pair" in kind else f"socket.socket({arguments})"
        if style == socket.SOCK_STREAM:
            server.listen()
            code, receive = f"{client}.connect({server.getsockname()!r})", lambda: server.accept()[0].close()
        else:
            code, receive = f"{client}.sendto(b'x', {server.getsockname()!r})", lambda: server.recv(1)
        python(sandbox, f"import socket; {code}")
        with pytest.raises(BlockingIOError):
            receive()
        python(Unsandboxed(host_view([]), 1), f"import socket; {code}")
        receive()


def test_a_hidden_file_is_neither_read_nor_changed(sandbox, tmp_path):
    hidden = tmp_path / "hidden"
    hidden.write_text("secret")
    before = hidden.stat()
    for change in (
        "os.chmod(p, 0)",
        "os.utime(p, (0, 0))",
        "os.truncate(p, 0)",
        "os.remove(p)",
        "open(p, 'a').write('x')",
    ):
        python(sandbox, f"import os; p = {str(hidden)!r}; {change}")
    assert hidden.stat() == before
    assert not gets_through(sandbox, f"open({str(hidden)!r}).read()")
    assert not gets_through(sandbox, f"import os; os.listdir({str(tmp_path)!r})")


def test_a_read_only_mount_stays_as_it_is(sandbox, tmp_path):
    (tmp_path / "a").write_text("kept")
    code = f"import os; print(open('{tmp_path}/a').read()); os.open('{tmp_path}/a', os.O_RDONLY | os.O_TRUNC)"
    ran = sandbox.run_now(Job(["python", "-S", "-c", code], mounts=[Mount(tmp_path, str(tmp_path))]))
    assert (ran.stdout, ran.exit_code, (tmp_path / "a").read_text()) == ("kept\n", 1, "kept")


def test_a_link_or_a_pipe_is_not_read_back(sandbox, tmp_path):
    (tmp_path / "hidden").write_text("secret")
    ran = sandbox.run_now(
        Job(["sh", "-c", f"ln -s {tmp_path}/hidden a; ln -s {tmp_path} b; mkfifo c; ln {tmp_path}/hidden d; echo > e"])
    )
    assert ran.files == {"e": b"\n"}


def test_the_answers_are_out_of_sight(sandbox):
    from flawline.analysis import tasks

    assert not gets_through(sandbox, f"open({tasks.__file__!r})")


@pytest.mark.parametrize("name", ["bubblewrap", "landlock"])
def test_a_package_is_hidden_inside_a_folder_that_is_readable(name, tmp_path):
    for package in "numbers", "answers":
        (tmp_path / package).mkdir()
        (tmp_path / package / "a").write_text(package)
    view = host_view([])
    sandbox = backend(name, HostView((*view.readable, tmp_path), (tmp_path / "answers",), view.search_path))
    assert sandbox.run_now(Job(["cat", f"{tmp_path}/numbers/a", f"{tmp_path}/answers/a"])).stdout == "numbers"


def test_a_key_is_not_seen_and_its_holder_not_signalled(sandbox, monkeypatch):
    monkeypatch.setenv("FAKE_API_KEY", FAKE_KEY)
    with subprocess.Popen(["sleep", "60"], env={"FAKE_API_KEY": FAKE_KEY}) as holder:
        try:
            # In a root of its own, process 1 is the backend's, which this test started.
            places = [f"/proc/{holder.pid}/environ", *["/proc/1/environ"] * sandbox.has_own_root]
            ran = sandbox.run_now(Job(["sh", "-c", f"env; cat {' '.join(places)}"]))
            assert "MPLBACKEND" in ran.stdout
            assert FAKE_KEY not in ran.stdout
            assert not gets_through(sandbox, f"import os; os.kill({holder.pid}, 0)")
        finally:
            holder.kill()


@pytest.mark.parametrize(
    ("limit", "code", "limits"),
    [
        ("time", "import time; time.sleep(60)", {"time_s": 0.7}),
        ("memory", "bytearray(10**9)", {"memory_mb": 100}),
        ("memory", "import os, time; os.fork(); os.fork(); a = b'x' * 40_000_000; time.sleep(60)", {"memory_mb": 100}),
        ("processes", "import os, time; [os.fork() for _ in range(4)]; time.sleep(60)", {"processes": 8}),
        ("output", "while True: print('x' * 1000)", {"output_bytes": 10**5}),
        ("disk", "open('a', 'wb').write(bytes(3 * 10**6))", {"disk_mb": 1}),
        ("disk", "import os; [open(f'{os.environ[\"TMPDIR\"]}/{n}', 'w').close() for n in range(400)]", {"disk_mb": 1}),
    ],
)
def test_limits(sandbox, limit, code, limits):
    ran = python(sandbox, code, **limits)
    assert ran.stopped_by == limit
    assert len(ran.stdout) <= 10**5


@pytest.mark.parametrize("name", ["bubblewrap", "landlock"])
def test_an_endless_loop_and_a_memory_hog_are_labelled_and_the_next_episode_succeeds(name):
    item, sandbox = item_of("t3-unit-mismatch"), backend(name)
    loop = hand_in(item, "while True: pass", sandbox, cpu_s=1)
    hog = hand_in(item, "held = []\nwhile True: held.append(bytearray(10**7))", sandbox, memory_mb=256)
    assert labels_of(loop) == ["execution_timeout", "final_execution_failed", "no_output"]
    assert labels_of(hog) == ["final_execution_failed", "no_output", "sandbox_violation"]
    assert any("limit on memory" in label.evidence for label in hog.labels)
    item = item_of("t5-low-stats")
    assert hand_in(item, item.key["reference"], sandbox).outcome == "success"


def is_held(pipe):
    """Whether any process still has the pipe open for reading, after a while for the kernel to end it."""
    for _ in range(500):
        try:
            os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
        except OSError:
            return False
        time.sleep(0.01)
    return True


def holding_job(folder, then):
    os.mkfifo(folder / "pipe")
    code = f"""import contextlib, os, time
os.open('{folder}/pipe', os.O_RDONLY | os.O_NONBLOCK)
if not os.fork():
    with contextlib.suppress(OSError): os.setsid()
    open('{folder}/ready', 'w'); time.sleep(30)
while not os.path.exists('{folder}/ready'): time.sleep(0.01)
{then}"""
    return Job(["python", "-S", "-c", code], mounts=[Mount(folder, str(folder), is_writable=True)])


def test_nothing_outlives_its_job(sandbox, tmp_path):
    assert sandbox.run_now(holding_job(tmp_path, "")).is_ok
    assert not is_held(tmp_path / "pipe")


def test_a_cancelled_job_is_stopped(sandbox, tmp_path):
    async def cancel():
        running = asyncio.create_task(sandbox.run(holding_job(tmp_path, "time.sleep(30)")))
        while not ((tmp_path / "ready").exists() or running.done()):
            await asyncio.sleep(0.01)
        assert running.cancel()

    asyncio.run(cancel())
    assert not is_held(tmp_path / "pipe")


def test_absolute_paths_and_a_folder_that_lasts(tmp_path):
    sandbox, app = backend("bubblewrap"), [Mount(tmp_path, "/app", is_writable=True)]
    sandbox.run_now(Job(["sh", "-c", "echo 1 > answer"], workdir="/app", mounts=app))
    test = {"/tests/test.sh": b"#!/bin/sh\nmkdir /logs; cp answer /logs/reward.txt"}
    assert sandbox.run_now(Job(["/tests/test.sh"], test, "/app", app)).files == {"/logs/reward.txt": b"1\n"}
    assert dict(regular_files(tmp_path)) == {"answer": b"1\n"}
    with pytest.raises(SandboxFault, match="cannot put anything at /tests"):
        backend("landlock").run_now(Job(["/tests/test.sh"], test))


def test_a_job_that_cannot_start_is_our_fault_and_a_missing_command_is_not(tmp_path):
    sandbox = backend("bubblewrap")
    assert sandbox.run_now(Job(["no-such-command"])).exit_code == 127
    with pytest.raises(SandboxFault, match="could not start"):
        sandbox.run_now(Job(["true"], mounts=[Mount(tmp_path / "absent", "/app")]))


def test_a_full_disk_is_our_fault(sandbox, monkeypatch):
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=0))
    with pytest.raises(SandboxFault, match="is full"):
        sandbox.run_now(Job(["false"]))


def test_the_scratch_folder_is_removed_whatever_was_left_in_it(sandbox, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    ran = python(sandbox, "import os\nfor _ in range(1100): os.mkdir('d'); os.chdir('d')\nos.mkdir('locked', 0)")
    assert ran.is_ok
    assert not list(tmp_path.iterdir())
