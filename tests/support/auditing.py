"""The audit's stages without Dagster, on bubblewrap alone: no test may reach a container engine of the machine's."""

import functools
import json
import re
import subprocess

import pytest

from assets.audit.prober import Prober
from assets.audit.sources import freeze
from assets.audit.state import SuiteState
from resources.calls import Caller
from schemas.options.audit import AuditOptions

ON_BUBBLEWRAP = '[sandbox]\nbackend = "bubblewrap"\n'


@functools.cache
def has_bubblewrap():
    try:
        return (
            subprocess.run(["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"], capture_output=True).returncode
            == 0
        )
    except OSError:
        return False


needs_bubblewrap = pytest.mark.skipif(not has_bubblewrap(), reason="bubblewrap does not work here")


def audit(workdir, path=None, suite="suite", **options):
    """Each task's ruling, by its id."""
    if not (workdir.folder / "flawline.toml").exists():
        workdir.configure(ON_BUBBLEWRAP)
    project = workdir.project
    freeze(project, suite, path and str(path))
    with Caller(project) as caller:
        Prober(caller, suite, AuditOptions(**options)).collect(print)
    rulings = SuiteState(project, suite).rulings
    quoted = [(ruling.task, quote) for ruling in rulings for each in ruling.findings for quote in each.claim.quotes]
    assert all(task.holds(quote) for task, quote in quoted)
    assert all(each.claim.quotes for ruling in rulings for each in ruling.material)
    return {ruling.task.id: ruling for ruling in rulings}


def proved(ruling):
    return {(finding.claim.kind, finding.claim.probe) for finding in ruling.material}


def flagged(ruling):
    return {(finding.claim.kind, finding.claim.probe) for finding in ruling.own_findings if not finding.is_material}


def function_task(name, docstring, body, *asserts, arguments="x"):
    """In HumanEval's layout. Each of `asserts` calls `candidate`."""
    return {
        "task_id": name,
        "prompt": f'def {name}({arguments}):\n    """{docstring}\n    """\n',
        "entry_point": name,
        "canonical_solution": f"    {body}\n",
        "test": "def check(candidate):\n" + "".join(f"    assert {each}\n" for each in asserts),
    }


def write_tasks(workdir, *tasks):
    return workdir.write("tasks.jsonl", "".join(f"{json.dumps(task)}\n" for task in tasks))


def ruling_for(prompt, right, words, allowed=True):
    """A reply to a request for a ruling. `right(given, result)` says whether a result is the right one."""
    cases = re.findall(r"(?ms)^Case (\d+)\nInput: (.*?)\nA: (.*?)\nB: ([^\n]*)", prompt)
    rulings = [
        {"case": int(number), "allowed": allowed, "right": _side(right, given, a, b), "words": words}
        for number, given, a, b in cases
    ]
    return json.dumps({"rulings": rulings})


def _side(right, given, a, b):
    return {(True, True): "either", (True, False): "A", (False, True): "B"}.get((right(given, a), right(given, b)))


def in_turn(*replies, language="python"):
    """A responder's part: gives the next of `replies` to each different request for a solution."""
    seen = {}
    return lambda prompt: f"```{language}\n{replies[seen.setdefault(prompt, len(seen)) % len(replies)]}\n```"
