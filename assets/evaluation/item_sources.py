"""Items from a path, made with a model through the ledger if the user names one."""

import uuid
from pathlib import Path

from flawline.benchmark import Benchmark
from flawline.records import Dataset, Item
from resources.calls import Caller, LedgerSession
from resources.event_loop import wait_for
from resources.models.budget import Budget
from resources.models.catalog import find_model
from resources.project import Project
from resources.storage.files import path_of
from schemas.options.freeze import FreezeOptions

_REMOTE = ("hf:", "https:")
_ROUND = "1"


def locate(folder: Path, written: str) -> Path:
    """An address on the hub stays as it is written."""
    return Path(written) if written.startswith(_REMOTE) else folder / Path(written).expanduser()


def prepare(project: Project, benchmark: Benchmark, written: str, options: FreezeOptions) -> Dataset:
    path, given, model = locate(project.folder, written), options.for_benchmark(), options.model
    if not given:
        return benchmark.read_items(path)
    if options.tune_list is not None:
        given["tune_list"] = str(locate(project.folder, options.tune_list))
    if model is None:
        return wait_for(benchmark.prepare_items(path, given, None))
    find_model(project.config, model)
    spending = path_of(project.data / "budgets", options.budget_name or uuid.uuid4().hex)
    with Caller(project, budget=None if options.budget_usd is None else Budget(spending, options.budget_usd)) as caller:

        def session_for(item: Item) -> LedgerSession:
            return LedgerSession(caller, benchmark.name, _ROUND, item, "freeze", model)

        return wait_for(benchmark.prepare_items(path, given, session_for))
