"""Which backend runs a task."""

import threading
from collections.abc import Callable
from functools import cached_property

from flawline.audit.bench import Runner
from flawline.audit.folders.emulation import Emulation
from flawline.audit.folders.requirements import requirements_of
from flawline.audit.functions.runner import FunctionRunner
from flawline.audit.items.runner import ItemRunner
from flawline.audit.tasks import Task
from flawline.registry import find_benchmark
from resources.audit.engine import Engine, working_engine
from resources.audit.packages import packages_folder, prepare_packages
from resources.calls import Caller


class Runners:
    """`grader_version` gives that of a benchmark's own grader, by its name."""

    def __init__(
        self, caller: Caller, timeout_s: float, grader_version: Callable[[str], str], *, may_install: bool = False
    ) -> None:
        self._project, self._sandbox = caller.project, caller.sandbox
        self._timeout_s, self._grader_version = timeout_s, grader_version
        self._may_install, self._choosing = may_install, threading.Lock()

    @cached_property
    def _engine(self) -> Engine | None:
        name = working_engine(self._project.config.sandbox.backend)
        return Engine(name, self._timeout_s) if name else None

    def runner_for(self, task: Task) -> Runner:
        """Raises `SandboxFault`."""
        if task.layout == "item":
            benchmark = find_benchmark(task.settings["benchmark"])
            return ItemRunner(benchmark, self._grader_version(benchmark.name), self._sandbox)
        if task.layout == "function":
            return FunctionRunner(self._sandbox(), self._timeout_s)
        with self._choosing:
            if self._engine:
                return self._engine
        requirements = requirements_of(task)
        if requirements and self._may_install:
            prepare_packages(self._project, requirements)
        packages = packages_folder(self._project, requirements)
        return Emulation(self._sandbox(), self._timeout_s, packages if packages.exists() else None)
