"""What a folder task asks for, and what its reference delivers."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from flawline.audit.bench import Bench
from flawline.audit.folders import scripts
from flawline.audit.folders.dockerfile import workdir_of
from flawline.audit.records import Run, Trial
from flawline.audit.tasks import Quote, Task

_PATH = re.compile(r"(?<![\w:/.~-])/(?:[\w.-]+/)*[\w.-]*\w")
_WRITING = re.compile(
    r"(?i)\b(?:write|writes|written|save|saved|create|store|put|produce|output|place|record|implement)\b"
)
_OPTIONAL = re.compile(r"(?i)\b(?:may|can|could|optional\w*|if|unless|not|never|scratch|temporary|either|or)\b")
_LEFT_TO_CHOICE = re.compile(
    r"(?i)\b(?:may|can|could|optional\w*|if you|unless|scratch|temporary|feel free|do not|don't)\b"
)
_MAX_INPUT_CHARS = 200_000


def statement_of(task: Task) -> str:
    return str(task.settings.get("statement") or task.text(task.settings["instruction"]))


def named_paths(task: Task) -> list[str]:
    return list(dict.fromkeys(_PATH.findall(statement_of(task))))


def watched(task: Task, script: str) -> str:
    return scripts.watched(script, scripts.roots_of(workdir_of(task), named_paths(task)))


def grader_sources(task: Task) -> list[str]:
    code = [name for name in task.files if name.startswith("tests/") and name.endswith((".py", ".sh"))]
    return sorted({*code, task.settings["grader"]}, key=lambda name: (not name.endswith(".py"), name))


def grader_quotes(task: Task) -> list[Quote]:
    asserts = [quote for name in grader_sources(task) for quote in task.find(name, r"^\s*assert\b")]
    return asserts[:3] or task.find(task.settings["grader"], "reward") or task.opening(task.settings["grader"])


@dataclass
class Survey:
    bench: Bench
    reference: Run
    _solving: str = field(default=scripts.SOLVE, init=False)

    async def spare_the_reference(self) -> None:
        """If its files alone pass, later trials write them out, since a reference may take minutes to run."""
        files = {path: each.text for path, each in self.written.items() if each.text is not None}
        if self.outputs and len(files) == len(self.written):
            trial = Trial(name="the output, written out", answer=scripts.writing(files))
            if (await self.bench.run(trial)).passed:
                self._solving = trial.answer

    @cached_property
    def statement(self) -> str:
        return statement_of(self.bench.task)

    @cached_property
    def written(self) -> dict[str, scripts.Written]:
        return scripts.written_in(self.reference.answer_output)

    @cached_property
    def texts(self) -> dict[str, str]:
        """The text files that the reference writes and the instruction names."""
        return {path: each.text for path, each in self.written.items() if each.text is not None and self.is_named(path)}

    @cached_property
    def outputs(self) -> dict[str, scripts.Written]:
        return {path: each for path, each in self.written.items() if self.is_named(path)}

    @cached_property
    def inputs(self) -> list[str]:
        """The text of the data files that the task brings into its environment."""
        task = self.bench.task
        own = ("tests/", "solution", "answers/", "task.", "instruction.md", "run-tests.sh", "docker-compose.")
        names = [name for name in task.files if name.startswith(task.settings["context"]) and not name.startswith(own)]
        data = [
            name for name in names if not name.endswith(("Dockerfile", ".py", ".sh")) and "\0" not in task.files[name]
        ]
        return [task.text(name)[:_MAX_INPUT_CHARS] for name in data]

    def is_named(self, path: str) -> bool:
        """Itself, or as a new file in a folder of which the instruction speaks."""
        if re.search(_mention(path), self.statement):
            return True
        folder, task = posixpath.dirname(path), self.bench.task
        is_new = path in self.written and self.written[path].is_new
        return is_new and folder in named_paths(task) and folder not in ("/app", "/tmp", workdir_of(task))

    def is_asked_for(self, path: str) -> bool:
        """Whether the instruction names the file, and no sentence on it leaves the agent a choice."""
        sentences = [each for each in re.split(r"(?<=[.!?])\s+|\n", self.statement) if re.search(_mention(path), each)]
        return bool(sentences) and not any(map(_LEFT_TO_CHOICE.search, sentences))

    def is_steady(self, path: str) -> bool:
        """Whether the reference wrote the same under every condition."""
        runs = [run for run in self.bench.runs.values() if run.trial.name == self.reference.trial.name and run.passed]
        return all(scripts.written_in(run.answer_output).get(path) == self.written[path] for run in runs)

    def is_required(self, path: str) -> bool:
        """Whether a sentence tells the agent to write the file, and none leaves it a choice."""
        sentences = [
            each for each in re.split(r"(?<=[.!?])\s+|\n\s*\n", self.statement) if re.search(_mention(path), each)
        ]
        # In a list, what follows a line is detail, and its "if" or "or" is not about the file.
        own = [
            part
            for each in sentences
            for part in re.split(r"\n\s*(?:[-*•]|\d+\.)\s", each)
            if re.search(_mention(path), part)
        ]
        return any(map(_WRITING.search, sentences)) and not any(map(_OPTIONAL.search, own))

    def quotes_on(self, *paths: str) -> list[Quote]:
        task = self.bench.task
        named = [quote for path in paths for quote in task.find(task.settings["instruction"], _mention(path), 1)]
        return [*named, *grader_quotes(task)]

    def after_reference(self, name: str, script: str) -> Trial:
        return Trial(name=name, answer=f"{self._solving}\n{script}", sees_solution=self._solving == scripts.SOLVE)

    def is_like_reference(self, files: Mapping[str, str]) -> bool:
        return all(path in self.texts and text.split() == self.texts[path].split() for path, text in files.items())


def _mention(path: str) -> str:
    return rf"(?<![\w.-]){re.escape(posixpath.basename(path))}(?![\w-]|\.\w)"
