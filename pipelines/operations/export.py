"""Bundles splits with all that their scores rest on, as a project that a colleague can verify offline."""

import json
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from assets.evaluation.stages import stages_of
from assets.evaluation.state import PartitionState, all_partitions
from assets.tables.builder import build_outdated
from flawline import __version__
from flawline.errors import RefusedInput, suggest
from flawline.registry import find_benchmark
from resources.project import DATA_FOLDER, Project
from resources.shareable_settings import secrets_of, shareable_settings
from resources.storage import outdated
from resources.storage.corrections import Corrections
from resources.storage.declarations import FILE_NAME as DECLARATIONS
from resources.storage.files import aside, move_into_place, path_of
from resources.storage.item_files import FILE_NAMES, stored_lines
from resources.storage.ledger import Ledger
from resources.storage.tables import TableStore
from schemas.names import Partition
from schemas.settings.config_file import CONFIG_NAME
from schemas.stored.manifests import FORMAT, LONG_TEXTS_FORMAT, now

Member = tuple[str, bytes]


def chosen_partitions(project: Project, benchmarks: Sequence[str], splits: Sequence[str]) -> list[Partition]:
    """With none named, all."""
    names = [find_benchmark(name).name for name in benchmarks]
    partitions = [each for each in all_partitions(project) if not names or each.benchmark in names]
    for split in set(splits) - (known := {each.split for each in partitions}):
        raise RefusedInput(f"There is no frozen split {split!r}.{suggest(split, known)}")
    if not partitions:
        raise RefusedInput(f"{project.data} holds no frozen split to export.")
    return [each for each in partitions if not splits or each.split in splits]


@dataclass(frozen=True)
class Bundle:
    """`evaluated` counts each split's models and baselines."""

    path: Path
    evaluated: dict[Partition, int]


def export(project: Project, partitions: Sequence[Partition], path: Path) -> Bundle:
    """The bundle appears whole or not at all, and the project stays as it is."""
    if path.suffix.lower() != ".zip" or path.is_dir():
        raise RefusedInput(f"{path}: the bundle is a file whose name ends in .zip.")
    secrets, temporary = secrets_of(project.config), aside(path)
    try:
        with ExitStack() as held, zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as bundle:
            for partition in partitions:
                try:
                    held.enter_context(project.undisturbed(*partition, waits=False))
                except BlockingIOError:
                    raise RefusedInput(f"{partition} is being run. Export it once that has ended.") from None
            rebuilt = TableStore(Path(held.enter_context(tempfile.TemporaryDirectory())))
            for name, content in _members(project, partitions, rebuilt):
                for text in _readable(project, name, content):
                    for source in (source for secret, source in secrets.items() if secret in text):
                        raise RefusedInput(f"{name} holds {source}. Nothing was exported.")
                bundle.writestr(name, content)
        move_into_place(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
    models = Counter(each.without_model for each in partitions if each.model)
    return Bundle(path.resolve(), {split: models[split] for split in partitions if not split.model})


def _readable(project: Project, name: str, content: bytes) -> Iterable[bytes]:
    is_compressed = name.endswith(FILE_NAMES[LONG_TEXTS_FORMAT])
    return stored_lines(project.data / Path(name).relative_to(DATA_FOLDER)) if is_compressed else [content]


def _members(project: Project, partitions: Sequence[Partition], rebuilt: TableStore) -> Iterator[Member]:
    splits = [project.splits.manifest(each.benchmark, each.split) for each in partitions if not each.model]
    listed = [split.model_dump(include={"benchmark", "split", "dataset_hash", "items"}) for split in splits]
    stored_format = max((split.format for split in splits), default=FORMAT)
    contents = {"format": stored_format, "flawline": __version__, "exported_at": now(), "splits": listed}
    yield "export.json", json.dumps(contents, indent=2).encode()
    yield CONFIG_NAME, shareable_settings(project.folder).encode()
    paths = [path for partition in partitions for path in _stored_files(project, partition)]
    for path in (*paths, *project.data.glob(DECLARATIONS)):
        yield f"{DATA_FOLDER}/{path.relative_to(project.data).as_posix()}", path.read_bytes()
    for partition in partitions:
        yield from _tables(project, partition, rebuilt)
    yield from _ledger(project, partitions)


def _tables(project: Project, partition: Partition, rebuilt: TableStore) -> Iterator[Member]:
    """They are what `verify` checks against its rebuild. Outdated ones are built again, aside."""
    state = PartitionState(project, partition)
    if not state.is_current():
        for stage in stages_of(partition):
            rebuilt.commit(stage.name, partition, build_outdated(stage, PartitionState(project, partition, rebuilt)))
        state = PartitionState(project, partition, rebuilt)
    paths = set()
    for key in state.keys:
        if problem := state.first_problem(key):
            raise RefusedInput(f"{key}: {problem}")
        for table in state.stages:
            if file := state.file(table, key):
                path = state.tables.path(table, key, file)
                paths |= {path, path.with_name("current.json")}
    for path in sorted(paths):
        yield f"{DATA_FOLDER}/tables/{path.relative_to(state.tables.root).as_posix()}", path.read_bytes()


def _stored_files(project: Project, partition: Partition) -> list[Path]:
    if partition.model:
        folder = path_of(project.data / "collections", *partition)
        return sorted({*folder.glob("*/*/*.jsonl"), *folder.glob(f"*/*/{outdated.FILE_NAME}")})
    folders = path_of(project.data / "splits", *partition), Corrections(project.data, partition).folder
    return sorted(path for folder in folders for path in folder.glob("[!.]*") if path.is_file())


def _ledger(project: Project, partitions: Sequence[Partition]) -> Iterator[Member]:
    """Only the entries that these collections use: a shard also holds the questions of other splits."""
    wanted: dict[str, set[str]] = defaultdict(set)
    for key in (key for each in partitions if each.model for key in project.manifests.collections(each)):
        for manifest in (project.manifests.load(key, "replies"), project.manifests.load(key, "judging")):
            for step in (step for record in (manifest.records.values() if manifest else ()) for step in record.steps):
                wanted[step.shard].add(step.entry)
    for name, ids in wanted.items():
        shard = Ledger(project.ledger_folder).shard(name)
        yield f"{DATA_FOLDER}/ledger/{name}/exported.jsonl", b"".join(map(shard.line, sorted(ids)))
