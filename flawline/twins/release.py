"""The public release of Yang and Wang's paired flawed engineering problems: its Tier 2 items and unwarned replies.

Only the text of a reply is graded. The release's own `parsed` and `grade` fields are not read.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, ValidationError

from flawline.errors import RefusedInput
from flawline.reading.text import json_lines, parse_json, read_text
from flawline.records import Completion, Dataset, Import, ImportedCollection, Item, Json, Status
from flawline.twins.problems import Flaw, Key, Problem, Quantity, Tolerance, make_item

_UNWARNED_ARMS = ("A", "Bp_u")
_RUN_NAME = re.compile(
    r"(?:(?P<second>t2m(?:eval|flaw2))|hard10|t2eval|t2flaw2|t2fact)-(?P<model>.+?)"
    r"(?:-(?:flaw)?r(?P<repeat>\d+))?(?(second)-[us](?P<again>\d*))"
)
_AGY_THINKING_LIMIT = 60_000


class _Wave(BaseModel):
    """How a run was collected."""

    model: str
    backend: str | None = None
    effort: str | None = None
    timeout: float | None = None
    timeout_final: bool | None = False
    max_output_tokens: int | None = None


class _Record(BaseModel):
    """One attempt at one item."""

    id: str
    arm: str
    ok: bool
    text: str | None = None
    error: str | None = None
    backend: str | None = None
    timed_out: bool | None = False
    t_total: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    model_reported: str | None = None
    extra: Json | None = None


def release_root(path: Path) -> Path:
    """The folder that holds `data/`, given that folder, its `runs/`, or one run."""
    for folder in (path, *path.resolve().parents[:2]):
        if any(folder.glob("data/*/items_*.jsonl")):
            return folder
    raise RefusedInput(f"{path}: this folder is not the public release, which has data/<version>/items_<split>.jsonl.")


def read_release_items(path: Path) -> Dataset:
    items: dict[str, Item] = {}
    for items_file in sorted(release_root(path).glob("data/*/items_*.jsonl")):
        rows = [(line, row) for line, row in json_lines(read_text(items_file), items_file) if row.get("tier") == 2]
        if not rows:
            continue
        keys_file = items_file.with_name(items_file.name.replace("items_", "keys_", 1))
        keys = {row.get("id"): row for _, row in json_lines(read_text(keys_file), keys_file)}
        valid_answers = {key["pair"]: key["answers"] for key in keys.values() if key.get("pair") and key.get("answers")}
        for line, row in rows:
            if row.get("id") not in keys:
                raise RefusedInput(f"{items_file}, line {line}: {row.get('id')!r} has no key in {keys_file.name}.")
            with _reading(f"{items_file}, line {line}, or its key"):
                item = _item(row, keys[row["id"]], valid_answers.get(row.get("pair")))
            if items.setdefault(item.id, item) != item:
                raise RefusedInput(f"{items_file}, line {line}: the id {item.id!r} is already used by another item.")
    if not items:
        raise RefusedInput(f"{path}: the release holds no Tier 2 items.")
    return Dataset(list(items.values()), source="Yang and Wang, arXiv:2610.06668 (CC BY 4.0)")


def _item(row: Json, key: Json, valid_answers: Json | None) -> Item:
    quantities = tuple(
        Quantity(name=asked["key"], unit=asked.get("unit") or "", choices=asked.get("choices") or ())
        for asked in row["quantities"]
    )
    flaw = None
    if key.get("status") == "ill_posed":
        flaw = Flaw(
            description=key["target"],
            defect_type=key.get("defect_type"),
            synonyms=key.get("synonyms") or (),
            repaired=(valid_answers,) if valid_answers else (),
        )
    stored = Key(
        answers={} if flaw else key["answers"],
        tolerances={
            name: Tolerance(relative=given.get("rtol", 0.01), absolute=given.get("atol", 0.0))
            for name, given in (key.get("tolerances") or {}).items()
        },
        flaw=flaw,
        family=row["family"],
        canary=row.get("canary"),
    )
    return make_item(row["id"], Problem(statement=row["problem"], quantities=quantities), stored, row.get("pair"))


def read_release_replies(path: Path, variant: str) -> Import:
    root = release_root(path)
    known = {item.id for item in read_release_items(root).items}
    runs = [path / "records.jsonl"] if (path / "records.jsonl").exists() else sorted(root.glob("runs/*/records.jsonl"))
    found: dict[tuple[str, str], dict[str, Completion]] = defaultdict(dict)
    settings: dict[tuple[str, str], Json] = {}
    skipped: Counter[str] = Counter()
    for records_file in runs:
        wave_file = records_file.with_name("wave.json")
        with _reading(str(wave_file)):
            wave = _Wave.model_validate(parse_json(read_text(wave_file), wave_file))
        attempts: dict[str, list[_Record]] = defaultdict(list)
        for line, row in json_lines(read_text(records_file), records_file):
            with _reading(f"{records_file}, line {line}"):
                record = _Record.model_validate(row)
            if record.arm not in _UNWARNED_ARMS:
                skipped["under other prompt conditions"] += 1
            elif record.id not in known:
                skipped["to items that are not among the Tier 2 items"] += 1
            else:
                attempts[record.id].append(record)
        collection = _model_and_round(records_file.resolve().parent.name)
        for item_id, records in attempts.items():
            earlier = found[collection].get(item_id)
            if earlier is None or earlier.status == "error":
                found[collection][item_id] = _counted(records, wave)
            else:
                skipped["that an earlier run of the same model and round had answered"] += len(records)
            settings.setdefault(collection, {"id": wave.model, **wave.model_dump(exclude={"model"})})
    if not found:
        raise RefusedInput(f"{path}: the release holds no unwarned replies to Tier 2 items under runs/.")
    return Import(
        [ImportedCollection(key[0], variant, key[1], replies, settings[key]) for key, replies in found.items()],
        has_items=True,
        notes=tuple(f"Left out {count} records {reason}." for reason, count in skipped.items()),
    )


def _model_and_round(run_name: str) -> tuple[str, str]:
    match = _RUN_NAME.fullmatch(run_name)
    if match is None:
        return run_name, "1"
    if match["second"]:
        return match["model"], f"second-{match['again']}" if match["again"] else "second"
    return match["model"], match["repeat"] or "1"


def _counted(records: list[_Record], wave: _Wave) -> Completion:
    """The first final attempt, by the release's rule. With none, the item was never scored."""
    for record in records:
        if status := _final_status(record, wave):
            return _completion(record, status)
    idle = [record for record in records if "idle timeout waiting for websocket" in (record.error or "")]
    if wave.timeout_final and len(idle) >= 2:
        return _completion(idle[-1], "timed_out")
    return _completion(records[-1], "error")


def _final_status(record: _Record, wave: _Wave) -> Status | None:
    if record.ok:
        return "ok"
    if not wave.timeout_final:
        return None
    if record.timed_out:
        return "timed_out"
    thinking_tokens = (record.extra or {}).get("thinking_tokens") or 0
    is_exhausted = (
        "output token maximum" in (record.error or "")
        or (wave.max_output_tokens is not None and (record.output_tokens or 0) >= wave.max_output_tokens)
        or (record.backend == "agy-cli" and not record.text and thinking_tokens >= _AGY_THINKING_LIMIT)
    )
    return "truncated" if is_exhausted else None


def _completion(record: _Record, status: Status) -> Completion:
    return Completion(
        status,
        record.text or "",
        error=record.error or None,
        cost_usd=record.cost_usd,
        latency_s=record.t_total,
        input_tokens=record.input_tokens,
        output_tokens=record.output_tokens,
        model_version=record.model_reported,
    )


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        raise RefusedInput(f"{place}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    except KeyError as error:
        raise RefusedInput(f"{place}: the field {error} is missing.") from error
    except (TypeError, AttributeError) as error:
        raise RefusedInput(f"{place}: a field has the wrong type ({error}).") from error
