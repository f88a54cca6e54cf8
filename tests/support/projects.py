"""A project in a temporary folder, driven as a user drives it."""

import contextlib
import io
import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from assets.budgets import freeze_budget
from assets.evaluation import items
from assets.evaluation.answers import collect_answers
from assets.evaluation.judgements import collect_judgements
from assets.evaluation.stages import STAGES
from assets.evaluation.state import PartitionState
from assets.tables.builder import build_outdated
from pipelines.cli import main
from resources.calls import Caller
from resources.models.budget import Budget
from resources.project import Project
from schemas.names import Partition
from schemas.options.freeze import FreezeOptions
from schemas.options.run import RunOptions

EXECUTABLE = str(Path(sys.executable).with_name("flawline"))
SHARED = Path(__file__).parents[3] / "shared"


def shared(path):
    """Third-party data, which is never committed."""
    if not (SHARED / path).exists():
        pytest.skip(f"../shared/{path} is absent")
    return SHARED / path


def contents_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@dataclass
class Finished:
    status: int
    out: str
    err: str


class Workdir:
    """`command` and `spawn` go through Dagster and take seconds. `freeze` and `evaluate` run the same stages bare."""

    def __init__(self, folder):
        self.folder, self.data = folder, folder / "flawline-data"
        folder.mkdir(exist_ok=True)

    @property
    def project(self):
        return Project(self.folder)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def configure(self, *parts):
        self.write("flawline.toml", "\n".join(parts))

    def command(self, *arguments, status=0):
        """The command line, in this process, which has already paid for the imports."""
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.folder),
            mock.patch.dict(os.environ),
            mock.patch.object(sys, "argv", ["flawline", *map(str, arguments)]),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
            pytest.raises(SystemExit) as ended,
        ):
            main()
        finished = Finished(ended.value.code or 0, out.getvalue(), err.getvalue())
        assert finished.status == status, finished.err + finished.out
        return finished

    def spawn(self, *arguments, **options):
        """The installed program, in a process group of its own."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options
        # A suite that was started in the background ignores Ctrl-C, and its children would too.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        return subprocess.Popen([EXECUTABLE, *map(str, arguments)], cwd=self.folder, start_new_session=True, **options)

    def sql(self, query):
        return json.loads(self.command("sql", query, "--json").out)

    def freeze(self, benchmark, split, **options):
        options = FreezeOptions(**options)
        with Caller(self.project, budget=freeze_budget(self.project, options)) as caller:
            update = items.freeze_items(caller, Partition(benchmark, split), options)
        self.project.tables.commit("items", Partition(benchmark, split), [update])
        return {check.name: check.finding for check in update.checks}

    def evaluate(self, benchmark, split, model, **options):
        """Returns the findings of the checks that were run, by (stage, name)."""
        project, partition, options = self.project, Partition(benchmark, split, model), RunOptions(**options)
        items.ensure_items(project, Partition(benchmark, split))
        findings = {}
        collectors = {"replies": collect_answers, "judgements": collect_judgements}
        for stage in STAGES:
            if stage.name in collectors:
                budget = None if options.budget_usd is None else Budget(self.data / "budget", options.budget_usd)
                with Caller(project, is_offline=options.offline, budget=budget) as caller:
                    collectors[stage.name](partition, options, caller, print)
            updates = build_outdated(stage, PartitionState(project, partition))
            project.tables.commit(stage.name, partition, updates)
            findings |= {(stage.name, check.name): check.finding for update in updates for check in update.checks}
        return findings

    def score(self, metric, model="m"):
        (row,) = self.sql(f"FROM scores WHERE metric = '{metric}' AND model = '{model}'")
        return row
