"""People's corrections of one split's judgements and keys. Each sheet or decision is a file, named by its hash."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from flawline.digests import canonical_json, digest, digest_bytes
from flawline.errors import DamagedData
from flawline.questions.analyses._decisions import KeyDecision
from flawline.records import Json
from flawline.review.correcting import Correction
from resources.storage.files import path_of, write_atomically
from schemas.names import Partition
from schemas.stored.manifests import FORMAT, check_format, now


class Corrections:
    def __init__(self, data: Path, partition: Partition) -> None:
        self.folder = path_of(data / "corrections", partition.benchmark, partition.split)

    def version(self) -> str:
        return digest([[path.name, digest_bytes(path.read_bytes())] for path in self._paths()])

    def standing(self) -> dict[str, Correction]:
        """By question. The latest verdict stands, and the earlier ones are kept."""
        corrections = (each for reading in self._readings() for each in reading["corrections"])
        return {each["question"]: Correction(**each) for each in corrections}

    def key_decisions(self) -> dict[str, KeyDecision]:
        """By item id. The latest stands."""
        decisions = (each for reading in self._readings() for each in reading.get("keys", ()))
        return {each["item_id"]: KeyDecision(**each) for each in decisions}

    def decide(self, decision: KeyDecision) -> None:
        if self.key_decisions().get(decision.item_id) != decision:
            self._write({"corrections": [], "keys": [asdict(decision)]})

    def add(self, corrections: Sequence[Correction]) -> None:
        """Reading a sheet a second time adds nothing."""
        standing = self.standing()
        new = [asdict(each) for each in corrections if standing.get(each.question) != each]
        if new:
            self._write({"corrections": new})

    def _write(self, content: Json) -> None:
        reading = {"format": FORMAT, "at": now(), **content}
        write_atomically(self.folder / _name(reading), canonical_json(reading).encode())

    def _readings(self) -> list[Json]:
        return sorted(map(_read, self._paths()), key=lambda reading: reading["at"])

    def _paths(self) -> list[Path]:
        return sorted(self.folder.glob("[!.]*.json"))


def _name(reading: Json) -> str:
    return f"{digest(reading)[:24]}.json"


def _read(path: Path) -> Json:
    try:
        reading = check_format(json.loads(path.read_bytes()), path)
        if _name(reading) == path.name:
            return reading
    except (ValueError, AttributeError):
        pass
    raise DamagedData(f"{path}: these corrections have been changed. Restore the file, or delete it to withdraw them.")
