"""Flawline's waiting time and CPU time against Inspect AI's, on the same numeric problems and one loopback server.

./flawline.sh exec uv venv .tools/inspect
./flawline.sh exec uv pip install --compile-bytecode --python .tools/inspect inspect-ai openai
./flawline.sh exec python perf/against_inspect.py [waiting | cpu]
"""

import sys
import tempfile
from pathlib import Path

from measuring import CONNECTIONS, FLAWLINE, FREEZE, ROOT, RUN, doubling_provider, measure, new_project

from tests.support.loopback import Loopback, Say

FEW, USUAL, MANY = 20, 219, 2000
SLOW_MODELS, SLOW_CONNECTIONS, CALL_S = ("a", "b", "c"), 16, 3
INSPECT = ROOT / ".tools" / "inspect" / "bin" / "inspect"
TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import FieldSpec, csv_dataset
from inspect_ai.scorer import match
from inspect_ai.solver import generate

@task
def doubling():
    dataset = csv_dataset("problems.csv", FieldSpec(input="problem", target="answer", id="id"))
    return Task(dataset, solver=generate(cache=True), scorer=match(numeric=True))
"""


def environment_for_inspect(provider: Loopback, folder: Path) -> dict[str, str]:
    environment = {"LOOPBACK_BASE_URL": f"{provider.url}/v1", "LOOPBACK_API_KEY": "none"}
    return environment | {name: str(folder / "inspect") for name in ("XDG_CACHE_HOME", "XDG_DATA_HOME")}


def waiting_time() -> None:
    """A usual run: a few slow models."""
    provider = doubling_provider()
    at_once = provider.respond
    provider.respond = lambda request: Say(at_once(request), delay=CALL_S)
    models = ",".join(f"openai-api/loopback/{name}" for name in SLOW_MODELS)
    inspect = [str(INSPECT), "eval", "task.py", "--model", models, "--display", "none"]
    inspect += ["--max-connections", str(SLOW_CONNECTIONS)]
    with tempfile.TemporaryDirectory() as temporary:
        folder = new_project(Path(temporary, "slow"), provider, USUAL)
        settings = [provider.model(name, settings=f"concurrency = {SLOW_CONNECTIONS}") for name in SLOW_MODELS]
        (folder / "flawline.toml").write_text("".join(settings))
        (folder / "task.py").write_text(TASK)
        measure(FREEZE, folder)
        ours, theirs = measure(RUN, folder), measure(inspect, folder, environment_for_inspect(provider, folder))
    if len(provider.requests) != 2 * USUAL * len(SLOW_MODELS):
        raise SystemExit(f"The two made {len(provider.requests)} calls between them")
    print(
        f"Slow models: {ours.wall_s:.1f} s against {theirs.wall_s:.1f} s, a ratio of {ours.wall_s / theirs.wall_s:.2f}"
    )


def processor_time() -> None:
    provider, cpu = doubling_provider(), {}
    inspect = [str(INSPECT), "eval", "task.py", "--model", "openai-api/loopback/m", "--display", "none"]
    inspect += ["--max-connections", str(CONNECTIONS)]
    with tempfile.TemporaryDirectory() as temporary:
        for items in (FEW, MANY):
            folder = new_project(Path(temporary, str(items)), provider, items)
            (folder / "task.py").write_text(TASK)
            environment = environment_for_inspect(provider, folder)
            print(f"{items:5} items  freeze            {measure(FREEZE, folder)}", flush=True)
            for state, calls in (("cold", items), ("again", 0))[: 1 if items == FEW else 2]:
                for name, command in (("Flawline", RUN), ("Inspect", inspect)):
                    provider.requests.clear()
                    usage = measure(command, folder, environment if name == "Inspect" else None)
                    if len(provider.requests) != calls:
                        raise SystemExit(f"{name} made {len(provider.requests)} calls, not {calls}")
                    cpu[name, items, state] = usage.cpu_s
                    print(f"{items:5} items  {name:9} {state:7} {usage}", flush=True)
        for arguments in (["--help"], ["sql", "SELECT count(*) FROM results"]):
            print(f"flawline {arguments[0]:7} {measure([FLAWLINE, *arguments], folder).wall_s:.2f} s")
    ours, theirs = (
        (cpu[name, MANY, "cold"] - cpu[name, FEW, "cold"]) / (MANY - FEW) for name in ("Flawline", "Inspect")
    )
    print(f"Per added item: {1e3 * ours:.1f} ms against {1e3 * theirs:.1f} ms, a ratio of {ours / theirs:.2f}")
    for state in ("cold", "again"):
        print(f"Whole run, {state}: a ratio of {cpu['Flawline', MANY, state] / cpu['Inspect', MANY, state]:.2f}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("waiting", "cpu"):
        {"waiting": waiting_time, "cpu": processor_time}[part]()
