"""Frozen splits. A name never changes its content."""

import json
from collections.abc import Sequence
from pathlib import Path

from flawline.benchmark import BUILTIN_SPLITS, Benchmark
from flawline.checks import Finding
from flawline.errors import DamagedData, RefusedInput, suggest
from flawline.records import Dataset, Item
from flawline.registry import benchmarks
from resources.storage.files import path_of, write_atomically
from resources.storage.item_files import FILE_NAMES, dataset_hash, format_for, read_items, write_items
from schemas.stored.manifests import SplitManifest, check_format, now

_OTHER_VERSION = (
    " If the source is the same, the cause is that this version of Flawline reads it differently. The frozen split "
    "still runs as it is, with no new freeze."
)


class Splits:
    def __init__(self, root: Path) -> None:
        self._root = root

    def all(self, benchmark: str) -> list[SplitManifest]:
        return [_read_manifest(path) for path in sorted(path_of(self._root, benchmark).glob("*/manifest.json"))]

    def find(self, benchmark: str, split: str) -> SplitManifest | None:
        path = path_of(self._root, benchmark, split) / "manifest.json"
        return _read_manifest(path) if path.exists() else None

    def having(self, chosen: Sequence[Benchmark], split: str, are_named: bool) -> list[Benchmark]:
        """Those of `chosen` in which the split is frozen or built in. Each that the user named must have it.

        A user's own `hard` wins: a command that names no benchmark does not go on to buy the built-in ones.
        """
        own = [each for each in chosen if self._is_users_own(each.name, split)]
        if own and not are_named:
            return own
        having = [each for each in chosen if split in each.builtin_splits or self.find(each.name, split)]
        lacking = [each for each in chosen if each not in having]
        if lacking and (are_named or not having):
            self.manifest(lacking[0].name, split)
        return having

    def _is_users_own(self, benchmark: str, split: str) -> bool:
        frozen = self.find(benchmark, split)
        return frozen is not None and split not in BUILTIN_SPLITS and not frozen.is_builtin

    def manifest(self, benchmark: str, split: str) -> SplitManifest:
        if found := self.find(benchmark, split):
            return found
        built_in = benchmarks()[benchmark].builtin_splits if benchmark in benchmarks() else ()
        known = {*built_in, *(manifest.split for manifest in self.all(benchmark))} - {split}
        raise RefusedInput(
            f"{benchmark} has no frozen split {split!r}.{suggest(split, known)} Make one with `flawline freeze`."
        )

    def items(self, benchmark: str, split: str) -> list[Item]:
        """In their frozen order."""
        frozen = self.manifest(benchmark, split)
        path = path_of(self._root, benchmark, split) / FILE_NAMES[frozen.format]
        if not path.exists():
            raise DamagedData(
                f"{path}: the frozen items are missing. Restore the file, or freeze the same items again."
            )
        return read_items(path, frozen.dataset_hash, path.stat().st_mtime_ns)

    def refuse_other_content(self, benchmark: str, split: str, items: list[Item], version: str | None = None) -> None:
        """`version` is that of the generator or reader which made `items`."""
        if (frozen := self.find(benchmark, split)) and frozen.dataset_hash != dataset_hash(items):
            is_older = version is not None and version != frozen.generator_version
            raise RefusedInput(
                f"The split {split!r} of {benchmark} is already frozen with other content ({frozen.items} items from "
                f"{frozen.source}, hash {frozen.dataset_hash[:12]}). Choose a new name with --split: replies to "
                "unchanged questions are reused from the ledger." + (_OTHER_VERSION if is_older else "")
            )

    def freeze(
        self, benchmark: str, split: str, dataset: Dataset, key_checks: dict[str, Finding], is_builtin: bool = False
    ) -> SplitManifest:
        """The caller holds the split's lock. The manifest is written last, and its presence means frozen."""
        self.refuse_other_content(benchmark, split, dataset.items)
        folder = path_of(self._root, benchmark, split)
        frozen = self.find(benchmark, split)
        stored_format = frozen.format if frozen else format_for(dataset.items)
        write_items(folder / FILE_NAMES[stored_format], dataset.items)
        if frozen:
            return frozen
        manifest = SplitManifest(
            format=stored_format,
            benchmark=benchmark,
            split=split,
            dataset_hash=dataset_hash(dataset.items),
            items=len(dataset.items),
            source=dataset.source,
            seed=dataset.seed,
            generator_version=dataset.generator_version,
            frozen_at=now(),
            key_checks=key_checks,
            is_builtin=is_builtin,
        )
        write_atomically(folder / "manifest.json", manifest.model_dump_json(indent=2).encode())
        return manifest


def _read_manifest(path: Path) -> SplitManifest:
    try:
        return SplitManifest.model_validate(check_format(json.loads(path.read_bytes()), path))
    except (ValueError, AttributeError) as error:
        raise DamagedData(f"{path}: the split's record cannot be read. Restore it from a backup.") from error
