"""What an audit stores: frozen tasks, what probing them showed, and people's decisions."""

import json
import uuid
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from flawline.audit.records import Decision, Probing
from flawline.audit.tasks import Task
from flawline.digests import digest
from flawline.errors import DamagedData, RefusedInput, suggest
from resources.project import Project
from resources.storage.files import path_of, write_atomically
from schemas.stored.audit import StoredDecision, StoredProbing, SuiteManifest
from schemas.stored.manifests import FORMAT, check_format, now

Stored = TypeVar("Stored", bound=BaseModel)


def suites_of(project: Project) -> list[SuiteManifest]:
    return [_read(SuiteManifest, path) for path in sorted((project.data / "audit" / "suites").glob("*/suite.json"))]


class SuiteStore:
    """A writer holds the suite's lock."""

    def __init__(self, project: Project, suite: str) -> None:
        self._project, self.suite = project, suite
        self._folder = path_of(project.data / "audit" / "suites", suite)

    def find(self) -> SuiteManifest | None:
        path = self._folder / "suite.json"
        return _read(SuiteManifest, path) if path.exists() else None

    def manifest(self) -> SuiteManifest:
        if found := self.find():
            return found
        known = [each.suite for each in suites_of(self._project)]
        raise RefusedInput(f"No suite named {self.suite!r} has been audited.{suggest(self.suite, known)}")

    def freeze(self, manifest: SuiteManifest, tasks: list[Task]) -> None:
        """The manifest goes last, so that it never names a task that is not there."""
        for task in tasks:
            content, path = json.dumps({"format": FORMAT, "task": asdict(task)}).encode(), self._task_path(task.hash)
            if not path.exists() or path.read_bytes() != content:
                write_atomically(path, content)
        if self.find() != manifest:
            write_atomically(self._folder / "suite.json", manifest.model_dump_json(indent=1).encode())

    def tasks(self) -> list[Task]:
        return [self._task(task_hash) for task_hash in self.manifest().tasks.values()]

    def earlier_tasks(self) -> list[Task]:
        """Each edited task as it was when it was last probed before."""
        return [self._task(each) for each in self.manifest().earlier.values() if self._task_path(each).exists()]

    def was_probed(self, task_hash: str) -> bool:
        return any((self._folder / "probes" / task_hash[:32]).glob("*.json"))

    def _task(self, task_hash: str) -> Task:
        path = self._task_path(task_hash)
        try:
            if (task := Task(**check_format(json.loads(path.read_bytes()), path)["task"])).hash == task_hash:
                return task
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            pass
        raise DamagedData(f"{path}: this frozen task is missing or has been changed. Repeat the audit to restore it.")

    def probings(self, task: Task) -> list[StoredProbing]:
        """Every pass over this version of the task. Oldest first."""
        found = [_read(StoredProbing, path) for path in sorted(self._probes(task).glob("*.json"))]
        return sorted(found, key=lambda each: each.at)

    def save_probing(self, task: Task, fingerprint: str, probing: Probing) -> None:
        """Beside the earlier ones, on whose evidence a person may have decided."""
        stored = StoredProbing(fingerprint=fingerprint, at=now(), probing=probing)
        name = f"pass-{len(list(self._probes(task).glob('*.json'))) + 1:06}-{uuid.uuid4().hex[:8]}.json"
        write_atomically(self._probes(task) / name, stored.model_dump_json().encode())

    def decisions(self) -> list[Decision]:
        """Oldest first."""
        return [_read(StoredDecision, path).decision for path in sorted(self._folder.glob("decisions/*.json"))]

    def decide(self, decision: Decision) -> None:
        name = f"{len(self.decisions()) + 1:06}-{uuid.uuid4().hex[:8]}.json"
        write_atomically(
            self._folder / "decisions" / name, StoredDecision(decision=decision).model_dump_json(indent=1).encode()
        )

    def version(self) -> str:
        """Changes whenever anything stored does."""
        paths = sorted(self._folder.rglob("*.json"))
        return digest([[path.name, (status := path.stat()).st_size, status.st_mtime_ns] for path in paths])

    def _task_path(self, task_hash: str) -> Path:
        return self._folder / "tasks" / f"{task_hash[:32]}.json"

    def _probes(self, task: Task) -> Path:
        return self._folder / "probes" / task.hash[:32]


def _read(kind: type[Stored], path: Path) -> Stored:
    try:
        return kind.model_validate(check_format(json.loads(path.read_bytes()), path))
    except (ValueError, AttributeError) as error:
        raise DamagedData(
            f"{path}: this cannot be read. Restore it, or delete it and repeat the command that made it."
        ) from error
