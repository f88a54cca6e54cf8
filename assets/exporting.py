"""Bundles splits with all that their scores rest on, as a project that a colleague can verify offline."""

import json
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from assets.freshness import STAGE_NAMES, PartitionState
from assets.warehouse import all_partitions
from flawline import __version__
from flawline.errors import RefusedInput, suggest
from flawline.registry import find_benchmark
from resources import outdated
from resources.corrections import Corrections
from resources.declarations import FILE_NAME as DECLARATIONS
from resources.files import aside, move_into_place, path_of
from resources.ledger import Ledger
from resources.project import DATA_FOLDER, Project
from resources.shareable_settings import secrets_of, shareable_settings
from schemas.config_file import CONFIG_NAME
from schemas.names import Partition
from schemas.stored import FORMAT, now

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


def export(project: Project, partitions: Sequence[Partition], path: Path) -> None:
    """The bundle appears whole or not at all."""
    secrets, temporary = secrets_of(project.config), aside(path)
    try:
        with ExitStack() as locks, zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as bundle:
            for partition in partitions:
                if project.is_locked(*partition):
                    raise RefusedInput(f"{partition} is being run. Export it once that has ended.")
                locks.enter_context(project.lock(*partition))
            for name, content in _members(project, partitions):
                for source in (source for secret, source in secrets.items() if secret in content):
                    raise RefusedInput(f"{name} holds {source}. Nothing was exported.")
                bundle.writestr(name, content)
        move_into_place(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def _members(project: Project, partitions: Sequence[Partition]) -> Iterator[Member]:
    splits = [project.splits.manifest(each.benchmark, each.split) for each in partitions if not each.model]
    listed = [split.model_dump(include={"benchmark", "split", "dataset_hash", "items"}) for split in splits]
    contents = {"format": FORMAT, "flawline": __version__, "exported_at": now(), "splits": listed}
    yield "export.json", json.dumps(contents, indent=2).encode()
    yield CONFIG_NAME, shareable_settings(project.folder).encode()
    paths = [path for partition in partitions for path in _files(PartitionState(project, partition))]
    for path in (*paths, *project.data.glob(DECLARATIONS)):
        yield f"{DATA_FOLDER}/{path.relative_to(project.data).as_posix()}", path.read_bytes()
    yield from _ledger(project, partitions)


def _files(state: PartitionState) -> list[Path]:
    """Tables go too, because they are what `verify` checks against its rebuild."""
    project, partition = state.project, state.partition
    tables = STAGE_NAMES if partition.model else ["items"]
    files = set()
    for key in state.keys:
        if problem := state.first_problem(key, tables):
            raise RefusedInput(f"{key}: {problem}. `flawline report` builds it again.")
        for table in tables:
            if file := state.file(table, key):
                path = state.tables.path(table, key, file)
                files |= {path, path.with_name("current.json")}
    if partition.model:
        folder = path_of(project.data / "collections", *partition)
        return sorted({*files, *folder.glob("*/*/*.jsonl"), *folder.glob(f"*/*/{outdated.FILE_NAME}")})
    folders = path_of(project.data / "splits", *partition), Corrections(project.data, partition).folder
    return sorted({*files, *(path for folder in folders for path in folder.glob("[!.]*") if path.is_file())})


def _ledger(project: Project, partitions: Sequence[Partition]) -> Iterator[Member]:
    """Only the entries that these collections use: a shard also holds the questions of other splits."""
    wanted: dict[str, set[str]] = defaultdict(set)
    for key in (key for each in partitions if each.model for key in project.manifests.collections(each)):
        for manifest in (project.manifests.load(key, "replies"), project.manifests.load(key, "judging")):
            for step in (step for record in (manifest.records.values() if manifest else ()) for step in record.steps):
                wanted[step.shard].add(step.entry)
    for name, ids in wanted.items():
        shard = Ledger(project.ledger_folder).shard(name)
        # An entry's id is the hash of its line, which this spelling gives back byte for byte.
        lines = (json.dumps(shard.entry(entry), separators=(",", ":")) + "\n" for entry in sorted(ids))
        yield f"{DATA_FOLDER}/ledger/{name}/exported.jsonl", "".join(lines).encode()
