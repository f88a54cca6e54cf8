"""An agent's working folder. It lives in memory, and each run of code gets a copy in the sandbox."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import PurePosixPath

from flawline.analysis.budgets import Budgets
from flawline.analysis.drawings import read_drawing
from flawline.analysis.episode import Delivered, Run
from flawline.analysis.items import DATA_FOLDER, SOLUTION, Brief
from flawline.benchmark import Session
from flawline.digests import digest_bytes
from flawline.records import Json
from flawline.sandbox import Job

SNIPPET = "_snippet.py"
MOST_FILES, MOST_BYTES = 200, 24 * 2**20
_LONGEST_PATH_BYTES = 200


class Workspace:
    def __init__(self, brief: Brief, session: Session, budgets: Budgets) -> None:
        self._brief, self._session, self._budgets = brief, session, budgets
        self.files = {name: text.encode() for name, text in brief.files.items()}
        self.typed_in: set[str] = set()
        self.spent_s = 0.0

    def write(self, path: str, content: bytes) -> str | None:
        """Why the file was refused, if it was."""
        place = PurePosixPath(path)
        if not place.parts or place.is_absolute() or ".." in place.parts or "\0" in path:
            return "the path must be that of a file within the working folder"
        if place.parts[0] in (DATA_FOLDER, SNIPPET) or len(path.encode()) > _LONGEST_PATH_BYTES:
            return f"{DATA_FOLDER}/ and {SNIPPET} are reserved, and a path may have {_LONGEST_PATH_BYTES} bytes"
        others = {name: file for name, file in self.files.items() if name != str(place)}
        if any(place.is_relative_to(name) or PurePosixPath(name).is_relative_to(place) for name in others):
            return "a file and a folder cannot share a name"
        if len(others) >= MOST_FILES or len(content) + sum(map(len, others.values())) > MOST_BYTES:
            return f"the folder keeps {MOST_FILES} files and {MOST_BYTES // 2**20} MB at most"
        self.files[str(place)] = content
        return None

    def type_in(self, path: str, text: str) -> str | None:
        refusal = self.write(path, text.encode(errors="replace"))
        if refusal is None:
            self.typed_in.add(str(PurePosixPath(path)))
        return refusal

    def remove_outputs(self) -> None:
        for name in self._brief.outputs:
            self.files.pop(name, None)

    async def run(self, step: str, path: str = SNIPPET, code: str | None = None) -> tuple[Run, list[str]]:
        """Run the file at `path`, or else `code`. Also returns a note on each file that it made."""
        # A typed-in output is withheld, so that a run which makes the same bytes is seen to have made them.
        withheld = self.typed_in & set(self._brief.outputs) if path == SOLUTION else set()
        files = {name: content for name, content in self.files.items() if name not in withheld}
        files |= {} if code is None else {path: code.encode(errors="replace")}
        job = Job(["python", "-u", "--", path], files, environment={"PYTHONHASHSEED": "0"}, limits=self._budgets.limits)
        request = {
            "command": list(job.command),
            "files": {name: digest_bytes(content) for name, content in files.items()},
            "limits": asdict(job.limits),
            "output_chars": self._budgets.output_chars,
        }
        recorded = await self._session.record(step, request, lambda: self._execute(job))
        self.spent_s += recorded["time_s"]
        for name in recorded["deleted"]:
            if not name.startswith(f"{DATA_FOLDER}/"):
                self.files.pop(name, None)
        notes = [f"{name} (not kept: too large)" for name in recorded["too_large"]]
        for name, packed in sorted(recorded["files"].items(), key=lambda file: self._by_need(file[0])):
            refusal = self.write(name, zlib.decompress(base64.b64decode(packed)))
            notes.append(f"{name} (not kept: {refusal})" if refusal else name)
            self.typed_in.discard(name)
        return Run.model_validate(recorded["run"]), notes

    async def _execute(self, job: Job) -> Json:
        ran = await self._session.sandbox().run(job)
        stdout, stderr = (_clipped(text, self._budgets.output_chars) for text in (ran.stdout, ran.stderr))
        files, too_large, room = {}, [], MOST_BYTES
        for name in sorted(ran.files, key=self._by_need)[:MOST_FILES]:
            if len(ran.files[name]) > room:
                too_large.append(name)
            else:
                room -= len(ran.files[name])
                files[name] = base64.b64encode(zlib.compress(ran.files[name])).decode()
        return {
            "sandbox": self._session.sandbox().name,
            "run": Run(exit_code=ran.exit_code, stopped_by=ran.stopped_by, stdout=stdout, stderr=stderr).model_dump(),
            "files": files,
            "too_large": too_large,
            "deleted": list(ran.deleted),
            "time_s": round(ran.time_s, 3),
        }

    def _by_need(self, name: str) -> tuple[bool, str]:
        return name not in (SOLUTION, *self._brief.outputs), name

    def clean_copy(self, files: Mapping[str, str]) -> "Workspace":
        """With the task's `files` and `solution.py`, and nothing else."""
        copy = Workspace(self._brief.model_copy(update={"files": files}), self._session, self._budgets)
        copy.files[SOLUTION] = self.files[SOLUTION]
        return copy

    def missing(self) -> list[str]:
        return [name for name in (SOLUTION, *self._brief.outputs) if name not in self.files]

    def delivered(self) -> Delivered:
        present = {name: self.files[name] for name in (SOLUTION, *self._brief.outputs) if name in self.files}
        return {
            name: read_drawing(content) if name.endswith(".svg") else content.decode(errors="replace")
            for name, content in present.items()
        }

    def misplaced(self) -> list[str]:
        stems = {PurePosixPath(name).stem for name in self.missing()}
        made = self.files.keys() - self._brief.files.keys()
        return sorted(name for name in made if PurePosixPath(name).stem.lower() in stems)


def _clipped(text: str, most: int) -> str:
    """The end is kept with the start, because that is where a traceback names its error."""
    text = text.replace("\0", "")
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n[{len(text) - most:,} characters left out]\n{text[-(most // 2) :]}"
