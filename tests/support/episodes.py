"""Playing an episode of analysis with scripted replies, and no pipeline."""

import asyncio
import contextlib
import io
import tempfile
import traceback
import warnings
from dataclasses import replace
from functools import cache
from pathlib import Path

from flawline.analysis.benchmark import BENCHMARK
from flawline.analysis.generating import draw_item
from flawline.analysis.tasks.catalogue import TASKS
from flawline.benchmark import Abilities
from flawline.records import Case, Completion
from flawline.sandbox import Execution, regular_files


class InProcess:
    """Runs the tests' own scripts here, which saves importing pandas for each. It confines nothing."""

    name, has_own_root = "in-process", False

    async def run(self, job):
        out, error = io.StringIO(), ""
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.redirect_stdout(out):
            for name, content in job.files.items():
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(content)
            try:
                with warnings.catch_warnings(action="ignore"):
                    exec(compile(job.files[job.command[-1]], job.command[-1], "exec"), {"__name__": "__main__"})
            except Exception:
                error = traceback.format_exc()
            files = dict(regular_files(Path(folder)))
        changed = {name: content for name, content in files.items() if job.files.get(name) != content}
        return Execution(int(bool(error)), out.getvalue(), error, None, changed, sorted(job.files.keys() - files))


class Scripted:
    """A session whose model gives `replies` in turn, and then the last one again."""

    def __init__(self, replies, sandbox=None, takes_tools=None):
        self.replies, self._sandbox, self._takes_tools = replies, sandbox or InProcess(), takes_tools
        self.calls = []

    async def call(self, messages, *, step="answer", model=None, params=None):
        reply = self.replies[min(len(self.calls), len(self.replies) - 1)]
        self.calls.append((messages, params))
        return reply if isinstance(reply, Completion) else Completion("ok", reply)

    def abilities(self, model=None):
        return Abilities(takes_tools=self._takes_tools)

    async def record(self, step, request, produce):
        return await produce()

    def sandbox(self):
        return self._sandbox


@cache
def item_of(task, seed=0):
    return draw_item(TASKS[task], f"{task}-test{seed}")


def block(kind, text=""):
    return f"```{kind}\n{text}\n```\n"


def play(item, session, variant="single-shot", answer=BENCHMARK.ask, **settings):
    """The case as the pipeline would hold it after `labels`."""
    variant = next(each for each in BENCHMARK.variants if each.name == variant)
    reply = asyncio.run(answer(item.inputs, replace(variant, settings=variant.settings | settings), session))
    if reply.status in ("error", "blocked", "too_long", "not_asked"):
        return Case(item, reply, labels=tuple(BENCHMARK.label_unscored(Case(item, reply))))
    case = Case(item, reply, outcome="no_answer")
    if reply.status == "ok":
        grade = BENCHMARK.grade(item, reply)
        case = replace(case, grade=grade, outcome=grade.outcome)
    return replace(case, labels=tuple(BENCHMARK.label(case)))


def hand_in(item, script, sandbox=None, **settings):
    return play(item, Scripted([block("python", script)], sandbox), **settings)


def labels_of(case):
    return sorted({label.label for label in case.labels})


def second_solution(item):
    source = Path(__file__).with_name("second_solutions.py").read_text(encoding="utf-8")
    return f"{source}\n\nwrite({item.kind.replace('-', '_')}(**{item.key['given']!r}))\n"


def second_hard_solution(item):
    source = Path(__file__).with_name("hard_solutions.py").read_text(encoding="utf-8")
    return f"{source}\n\nwrite({item.kind.replace('-', '_')}())\n"
