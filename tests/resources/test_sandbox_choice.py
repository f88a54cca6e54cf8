"""The choice of a backend. PATH holds only what a test puts there, so no real container engine is ever asked."""

import json
import sys

import pytest

from flawline.errors import RefusedInput
from flawline.sandbox import Job, Limits, Mount, NoSandbox
from resources.sandbox import landlock, open_sandbox
from resources.sandbox.containers import Containers

# It runs the job on the host, in the folder that would be bound, and so confines nothing.
ENGINE = f"""#!{sys.executable} -S
import json, os, sys
given = sys.argv[1:]
with open(sys.argv[0] + ".log", "a") as log:
    print(json.dumps(given), file=log)
if given[0] == "run":
    os.chdir(next(a for a in given if a.endswith("target=/work")).split(",")[1].removeprefix("source="))
    at = given.index("--entrypoint")
    os.execve(given[at + 1], [given[at + 1], *given[at + 3 :]], {{"PATH": os.path.dirname(sys.executable) + ":/bin"}})
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def install(name, text):
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
        return folder / f"{name}.log"

    return install


@pytest.fixture
def no_landlock(monkeypatch):
    monkeypatch.setattr(landlock, "landlock_version", lambda: 0)


@pytest.mark.skipif(not landlock.landlock_version(), reason="Landlock is not available")
def test_landlock_stands_in_for_a_blocked_bubblewrap(workdir, install):
    install("bwrap", "#!/bin/sh\necho 'setting up uid map: Permission denied' >&2; exit 1")
    assert open_sandbox(workdir.project).name == "landlock"
    assert open_sandbox(workdir.project) is open_sandbox(workdir.project)


def test_a_backend_that_does_not_confine_fails_its_self_test(workdir, install, no_landlock):
    install("docker", ENGINE)
    with pytest.raises(NoSandbox, match="docker: a host file can be read, the host's network can be reached"):
        open_sandbox(workdir.project)


def test_with_no_sandbox_analysis_is_skipped_before_any_call(workdir, provider, install, no_landlock):
    workdir.configure(provider.model())
    message = workdir.command("run", "analysis", status=2).err
    assert all(part in message for part in ("Skipped analysis", "bwrap is not installed", "apt install bubblewrap"))
    assert not provider.requests


def test_a_run_from_dagster_buys_nothing_either(workdir, provider, install, no_landlock):
    workdir.configure(provider.model())
    findings = workdir.evaluate("analysis", "smoke", "m", limit=1)
    assert (findings["replies", "sandbox_worked"].status, provider.requests) == ("failed", [])


def test_other_benchmarks_go_on_without_it(workdir, provider, install, no_landlock, monkeypatch):
    from pipelines.operations import run

    evaluated = []
    monkeypatch.setattr(run, "evaluate", lambda launcher, work: evaluated.extend(work) or run.Evaluated(True))
    workdir.configure(provider.model())
    finished = workdir.command("run", "analysis", "twins")
    assert "Skipped analysis" in finished.err + finished.out
    assert {partition.benchmark for partition in evaluated} == {"twins"}


def test_no_confinement_takes_the_setting(workdir, install, no_landlock):
    workdir.configure('[sandbox]\nbackend = "unsandboxed"')
    assert open_sandbox(workdir.project).run_now(Job(["echo", "hi"])).stdout == "hi\n"
    workdir.configure('[sandbox]\nbackend = "none"')
    with pytest.raises(RefusedInput, match=r"sandbox\.backend"):
        open_sandbox(workdir.project)


@pytest.mark.parametrize("engine", ["docker", "podman"])
def test_what_an_engine_is_asked_for(install, engine, tmp_path, monkeypatch):
    monkeypatch.setenv("FAKE_API_KEY", "sk-fake")
    log, sandbox = install(engine, ENGINE), Containers(engine, "our-image", 1)
    job = Job(["cp", "a", "b"], {"a": b"1"}, mounts=[Mount(tmp_path / "x,y", "/in")], limits=Limits(memory_mb=300))
    assert sandbox.run_now(job).files == {"b": b"1"}
    assert sandbox.run_now(Job(["sleep", "60"], limits=Limits(time_s=1.5))).stopped_by == "time"
    first, second, removal = map(json.loads, log.read_text().splitlines())
    asked = " ".join(first)
    for part in "--network none", "--cap-drop ALL", "--pull never", "--memory 300m", "--read-only", "/bin/sh our-image":
        assert part in asked
    assert f'type=bind,"source={tmp_path}/x,y",target=/in,readonly' in first
    assert "fake" not in asked.lower()
    assert removal == ["rm", "--force", second[second.index("--name") + 1]]
