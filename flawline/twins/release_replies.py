"""The replies of Yang and Wang's public release: every arm, round and tier.

Only the text of a reply is graded. The release's own `parsed` and `grade` fields are not read.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from flawline.contrasts.timing import FIRST_CALL, LAST_CALL, moment
from flawline.errors import RefusedInput
from flawline.reading.text import json_lines, parse_json, read_text
from flawline.records import Completion, Import, ImportedCollection, Item, Json, Status
from flawline.twins.problems import CRITIQUE_KINDS
from flawline.twins.release import read_item_sets, reading, release_root

_TWINS = ("valid_twin", "flawed_twin", "flawed")
_ARMS = {
    "A": ("unwarned", ("solve",)),
    "Bc": ("unwarned", CRITIQUE_KINDS),
    "Bp_u": ("unwarned", _TWINS),
    "Bp_i": ("instruction-only", _TWINS),
    "Bp_s": ("schema-only", _TWINS),
    "Bp_p": ("warned", _TWINS),
}
"""Each arm's condition, and the kinds of item that it asks."""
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
    version: str = ""
    split: str = ""
    ids: object = None
    families: object = None
    per_family: object = None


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
    started_utc: datetime | None = None
    model_reported: str | None = None
    extra: Json | None = None


@dataclass
class _Gathered:
    """The runs of one model, condition and round."""

    completions: dict[str, Completion] = field(default_factory=dict)
    asked: set[str] = field(default_factory=set)
    waves: list[_Wave] = field(default_factory=list)
    times: list[datetime] = field(default_factory=list)

    @property
    def settings(self) -> Json:
        """A setting in which the runs differ, as the tiers' time limits do, lists each value."""
        settings: Json = {}
        for name in ("model", "backend", "effort", "timeout", "timeout_final", "max_output_tokens"):
            values = list(dict.fromkeys(getattr(wave, name) for wave in self.waves))
            settings["id" if name == "model" else name] = values[0] if len(values) == 1 else values
        times = sorted(moment(time.isoformat()).isoformat() for time in self.times)
        return settings | ({FIRST_CALL: times[0], LAST_CALL: times[-1]} if times else {})


def read_release_replies(path: Path) -> Import:
    root = release_root(path)
    sets = read_item_sets(root)
    known = {item.id: item for items in sets.values() for item in items}
    runs = [path / "records.jsonl"] if (path / "records.jsonl").exists() else sorted(root.glob("runs/*/records.jsonl"))
    found: dict[tuple[str, str, str], _Gathered] = defaultdict(_Gathered)
    skipped: Counter[str] = Counter()
    for records_file in runs:
        wave_file = records_file.with_name("wave.json")
        with reading(str(wave_file)):
            wave = _Wave.model_validate(parse_json(read_text(wave_file), wave_file))
        model, round = _model_and_round(records_file.resolve().parent.name)
        for arm, attempts in _read_attempts(records_file, known, skipped).items():
            gathered = found[model, _ARMS[arm][0], round]
            gathered.waves.append(wave)
            gathered.asked |= _meant_to_ask(wave, arm, {known[item_id].group for item_id in attempts}, sets)
            for item_id, records in attempts.items():
                earlier = gathered.completions.get(item_id)
                if earlier is None or earlier.status == "error":
                    gathered.completions[item_id] = _counted(records, wave)
                    gathered.times += [record.started_utc for record in records if record.started_utc]
                else:
                    skipped["that an earlier run of the same model and round had answered"] += len(records)
    if not found:
        raise RefusedInput(f"{path}: the release holds no replies to its items under runs/.")
    return Import(
        [
            ImportedCollection(*key, each.completions, each.settings, asked=frozenset(each.asked))
            for key, each in found.items()
        ],
        has_items=True,
        notes=tuple(f"Left out {count} records {reason}." for reason, count in skipped.items()),
    )


def _read_attempts(path: Path, known: dict[str, Item], skipped: Counter[str]) -> dict[str, dict[str, list[_Record]]]:
    """By arm and item, in the file's order."""
    attempts: dict[str, dict[str, list[_Record]]] = defaultdict(lambda: defaultdict(list))
    for line, row in json_lines(read_text(path), path):
        with reading(f"{path}, line {line}"):
            record = _Record.model_validate(row)
        if record.arm not in _ARMS:
            skipped["of arms that are not known"] += 1
        elif record.id not in known:
            skipped["to items that are not in the release"] += 1
        else:
            attempts[record.arm][record.id].append(record)
    return attempts


def _meant_to_ask(wave: _Wave, arm: str, groups: set[str], sets: dict[tuple[str, str], list[Item]]) -> set[str]:
    """The whole of each pair that was begun and, unless the run picked its items, all of its set that fit the arm."""
    is_picked = wave.ids or wave.families or wave.per_family
    whole = [] if is_picked else sets.get((wave.version, wave.split), [])
    begun = {item.id for items in sets.values() for item in items if item.group in groups}
    return begun | {item.id for item in whole if item.kind in _ARMS[arm][1]}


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
