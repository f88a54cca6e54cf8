"""Stores replies that were collected elsewhere as a collection like any other, in the ledger and a manifest."""

from dataclasses import asdict

from assets.evaluation.collection_settings import new_header
from flawline._storable import storable
from flawline.digests import digest
from flawline.errors import RefusedInput, name_some
from flawline.records import INTERRUPTED, UNSCORED_STATUSES, ImportedCollection, Item, Json
from flawline.registry import find_benchmark
from resources.calls import Caller
from resources.event_loop import wait_for, work_through
from resources.progress import Log, progress
from resources.project import Project
from resources.session import LedgerSession
from resources.storage.ledger import Ledger, shard_name
from schemas.names import CollectionKey
from schemas.stored.ledger import Record
from schemas.stored.manifests import ItemRecord, Manifest, StepRef

_SANDBOX_WORKERS = 2


def check_import(source: str, imported: ImportedCollection, items: list[Item], split: str) -> None:
    known = {item.id for item in items}
    if unknown := [repr(item_id) for item_id in imported.completions if item_id not in known]:
        raise RefusedInput(
            f"{source}: the split {split!r} has no item {name_some(unknown)}. Its ids look like {items[0].id!r}."
        )


def store_import(project: Project, key: CollectionKey, imported: ImportedCollection, log: Log) -> None:
    """Replies to further items are added. Other replies to the same items replace the collection, which is kept."""
    items = project.splits.items(key.benchmark, key.split)
    with project.lock(*key.partition):
        with Caller(project) as caller:
            answered = [item for item in items if item.id in imported.completions]
            new = {item.id: _record(caller.ledger, key, item, imported) for item in answered}
            if find_benchmark(key.benchmark).needs_sandbox:
                _run_work(caller, key, answered, imported, new, log)
        entries = digest([record.steps[0].entry for record in new.values()])
        header = new_header(project, key, {"model": _settings(imported), "first_import": entries})
        manifest = project.manifests.load(key)
        scored = {
            item_id: record
            for item_id, record in (manifest.records if manifest else {}).items()
            if record.status not in UNSCORED_STATUSES
        }
        differing = [item_id for item_id, record in new.items() if scored.get(item_id, record) != record]
        if differing:
            log(f"{key}: {len(differing)} replies differ from an earlier import, which is replaced and kept aside.")
        if manifest is None or differing or manifest.header.dataset_hash != header.dataset_hash:
            manifest = Manifest(header=header, records={})
        elif manifest.header.settings["model"].get(INTERRUPTED) and not imported.is_interrupted:
            manifest.header = header  # The run has been finished since.
        absent = "The import holds no reply to this item."
        askable = {item.id for item in items if find_benchmark(key.benchmark).is_asked(item, key.variant)}
        expected = askable if imported.asked is None else imported.asked
        manifest.records = {
            item.id: new.get(item.id) or manifest.records.get(item.id) or ItemRecord(item_id=item.id, error=absent)
            for item in items
            if item.id in expected or item.id in new or item.id in manifest.records
        }
        project.manifests.save(manifest, "replies")


def _settings(imported: ImportedCollection) -> Json:
    settings = dict(imported.settings)
    if imported.is_interrupted:
        settings[INTERRUPTED] = True
    if imported.details:
        # The same replies with other grades are another collection, which must not take this one's fingerprint.
        settings["details"] = digest(dict(imported.details))[:16]
    return settings


def _record(ledger: Ledger, key: CollectionKey, item: Item, imported: ImportedCollection) -> ItemRecord:
    completion = imported.completions[item.id]
    detail = imported.settings.get("reply_detail", {}) | imported.details.get(item.id, {})
    name = shard_name(key.benchmark, key.model, key.round)
    shard, entry_key = ledger.shard(name), digest([key.variant, item.id, item.inputs, asdict(completion)])
    record = Record(item_id=item.id, role="import", request={}, completion=completion, is_final=True)
    entry = next(iter(shard.entries_for(entry_key)), None) or shard.append(entry_key, record)
    step = StepRef(name="answer", model=key.model, shard=name, entry=entry.id)
    return ItemRecord(
        item_id=item.id, status=completion.status, is_final=True, error=completion.error, steps=(step,), detail=detail
    )


def _run_work(
    caller: Caller,
    key: CollectionKey,
    items: list[Item],
    imported: ImportedCollection,
    records: dict[str, ItemRecord],
    log: Log,
) -> None:
    """Adds to `records` what the sandbox made of each reply's files, so that no rebuild has to run them again."""
    benchmark = find_benchmark(key.benchmark)
    with progress(str(key.partition), len(items), log) as advance:

        async def run(item: Item) -> None:
            session = LedgerSession(caller, key.benchmark, key.round, item, "answer", key.model)
            if reply := await benchmark.run_import(item.inputs, imported.completions[item.id], session):
                outcome = {"status": reply.status, "error": storable(reply.error), "detail": storable(reply.detail)}
                steps = (*records[item.id].steps, *session.steps)
                records[item.id] = records[item.id].model_copy(update=outcome | {"steps": steps})
            advance()

        wait_for(work_through(items, run, _SANDBOX_WORKERS))
