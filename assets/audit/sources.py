"""Where a suite's tasks come from: a path, or a frozen split."""

from pathlib import Path

from flawline.audit.items.tasks import item_tasks
from flawline.audit.reading.suites import read_suite
from flawline.audit.tasks import Task
from flawline.digests import digest
from flawline.errors import RefusedInput
from flawline.registry import benchmarks
from resources.audit.store import SuiteStore
from resources.project import Project
from schemas.names import Partition
from schemas.stored.audit import SuiteManifest


def split_of(suite: str) -> Partition | None:
    """A suite named `twins/eval` is that split."""
    benchmark, _, split = suite.partition("/")
    return Partition(benchmark, split) if split and benchmark in benchmarks() else None


def read_source(project: Project, suite: str, path: str | None) -> tuple[SuiteManifest, list[Task]]:
    if split := split_of(suite):
        if path:
            raise RefusedInput(
                f"The name {suite!r} is that of a split of {split.benchmark}. Choose another with --suite."
            )
        tasks = item_tasks(split.benchmark, project.splits.items(split.benchmark, split.split))
        dataset_hash = project.splits.manifest(split.benchmark, split.split).dataset_hash
        hashes = {task.id: task.hash for task in tasks}
        return SuiteManifest(
            suite=suite, benchmark=split.benchmark, split=split.split, dataset_hash=dataset_hash, tasks=hashes
        ), tasks
    store = SuiteStore(project, suite)
    source = (project.folder / (path or store.manifest().path or "")).resolve()
    tasks = read_suite(source)
    hashes = {task.id: task.hash for task in tasks}
    known = store.find()
    if known and known.path and not hashes.keys() & known.tasks.keys():
        earlier = project.folder / known.path
        if earlier.exists() and earlier.resolve() != source:
            raise RefusedInput(
                f"{source}: the name {suite!r} is taken by the suite at {earlier}. Choose another with --suite."
            )
    place = source.relative_to(project.folder) if source.is_relative_to(project.folder) else source
    before = _earlier_versions(store, known, hashes) if known else {}
    return SuiteManifest(suite=suite, path=str(place), dataset_hash=digest(hashes), tasks=hashes, earlier=before), tasks


def _earlier_versions(store: SuiteStore, known: SuiteManifest, hashes: dict[str, str]) -> dict[str, str]:
    edited = {name: old for name, old in known.tasks.items() if old != hashes.get(name) and store.was_probed(old)}
    return {name: old for name, old in (known.earlier | edited).items() if hashes.get(name, old) != old}


def freeze(project: Project, suite: str, path: str | None) -> None:
    SuiteStore(project, suite).freeze(*read_source(project, suite, path))


def is_as_frozen(project: Project, manifest: SuiteManifest, task_id: str) -> bool:
    """True also if the source is gone, since the frozen copy is then all there is."""
    if not manifest.path or not (source := Path(project.folder, manifest.path)).exists():
        return True
    return any(task.hash == manifest.tasks[task_id] for task in read_suite(source))
