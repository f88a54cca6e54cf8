"""What an audit could do here and what its models would cost, told from the tasks' files. Nothing is run or stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from assets.audit.prober import Prober, grader_version
from assets.evaluation.readiness import CostRange
from flawline.audit.bench import CannotAudit
from flawline.audit.folders._setting import separate_verifier
from flawline.audit.folders.dockerfile import plan_build
from flawline.audit.folders.emulation import Emulation
from flawline.audit.folders.requirements import requirements_of
from flawline.audit.folders.survey import statement_of
from flawline.audit.reading.function_files import PROMPT
from flawline.audit.tasks import Task
from flawline.sandbox import SandboxFault
from resources.audit.runners import Runners
from resources.calls import Caller
from resources.models.budget import BYTES_PER_TOKEN
from resources.models.catalog import find_model
from resources.models.client import backend_of
from resources.project import Project
from schemas.options.audit import AuditOptions

# The calls that every task gets, and those that a task with disputes to rule on usually stays within.
_CALLS = {"function": (7, 9), "folder": (7, 12), "twins": (3, 3)}
_BYTES_AROUND_A_STATEMENT = 700
_MOST_BYTES_OF_EVIDENCE = 36_000


@dataclass(frozen=True)
class Outlook:
    """`note` says what a task lacks, or where it would run."""

    task_id: str
    can_be_tried: bool
    note: str


@dataclass
class ModelCost:
    model: str
    tasks: int = 0
    least_calls: int = 0
    most_calls: int = 0
    cost: CostRange = field(default_factory=CostRange)


@dataclass(frozen=True)
class Forecast:
    suite: str
    outlooks: Sequence[Outlook]
    costs: Sequence[ModelCost]


def forecast(project: Project, suite: str, tasks: Sequence[Task], options: AuditOptions) -> Forecast:
    caller = Caller(project, is_offline=True)
    runners = Runners(caller, options.timeout_s, grader_version)
    prober = Prober(caller, suite, options.model_copy(update={"install": False}))
    outlooks = [_outlook(task, runners, caller) for task in tasks]
    due = [(task, prober.passes_due(task)) for task, each in zip(tasks, outlooks, strict=True) if each.can_be_tried]
    costs = [_cost(project, model, [task for task, passes in due if model in passes]) for model in options.all_models()]
    return Forecast(suite, outlooks, costs)


def _outlook(task: Task, runners: Runners, caller: Caller) -> Outlook:
    if task.missing or task.obstacle:
        return Outlook(task.id, False, " ".join(task.missing) or str(task.obstacle))
    try:
        runner = runners.runner_for(task)
        if not isinstance(runner, Emulation):
            return Outlook(task.id, True, f"On {runner.backend}.")
        if not caller.sandbox().has_own_root:
            raise CannotAudit("It takes bubblewrap, Docker or Podman.")
        plan_build(task)
        if verifier := separate_verifier(task):
            plan_build(verifier.environment)
    except (CannotAudit, SandboxFault) as error:
        return Outlook(task.id, False, str(error))
    packages = [each for each in requirements_of(task) if not each.startswith("pytest")]
    wanting = f" It may need --install for {', '.join(packages)}." if packages else ""
    return Outlook(task.id, True, f"On {runner.backend}.{wanting}")


def _asking(task: Task) -> tuple[tuple[int, int], str]:
    """The least and most calls, and the statement that each holds."""
    if task.layout == "item":
        return _CALLS.get(task.settings["benchmark"], (0, 0)), task.text("statement")
    if task.layout == "function":
        return _CALLS["function"], task.text(PROMPT)
    return _CALLS["folder"], statement_of(task)


def _cost(project: Project, name: str, tasks: Sequence[Task]) -> ModelCost:
    model = find_model(project.config, name)
    backend, params, total = backend_of(model, project), model.settings.params, ModelCost(name)
    for task in tasks:
        (least, most), statement = _asking(task)
        price, cap = backend.price([{"role": "user", "content": statement}], params), backend.output_cap(params)
        size = len(statement.encode()) + _BYTES_AROUND_A_STATEMENT
        evidence = 0 if task.layout == "item" else min(sum(map(len, task.files.values())), _MOST_BYTES_OF_EVIDENCE)
        total.tasks += bool(most)
        total.least_calls += least
        total.most_calls += most
        least_usd = least * price.of(size // BYTES_PER_TOKEN, 0) if price else None
        total.cost.add(least_usd, most * price.of(size + evidence, cap) if price and cap else None)
    return total
