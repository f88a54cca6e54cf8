"""The answers that a task's author knows to be right or wrong, in its folders answers/right and answers/wrong."""

import base64
import posixpath
from collections.abc import Iterator
from shlex import quote

from flawline.audit.controls import is_of_this_machine
from flawline.audit.folders.dockerfile import workdir_of
from flawline.audit.folders.survey import Survey, grader_quotes
from flawline.audit.records import Kind, Run, Trial
from flawline.audit.tasks import Task, printable

_KINDS: dict[str, Kind] = {"right": "tests_contradict_instruction", "wrong": "weak_tests"}
_MOST_ANSWERS = 100


async def try_known_answers(survey: Survey) -> None:
    bench, task = survey.bench, survey.bench.task
    for worth, kind in _KINDS.items():
        for number, (name, files) in enumerate(_entries(task, f"answers/{worth}/").items()):
            can_be_run = number < _MOST_ANSWERS and all(file == printable(file) for file in files)
            script = _script(survey, name, files) if can_be_run else None
            if script is None:
                summary = f"{name} was not run. Give at most {_MOST_ANSWERS}, each a .sh script or a folder of files."
                bench.claim(kind, f"unplaced_{worth}_{number}", summary, [])
                continue
            with bench.trying(kind):
                run = await bench.run(Trial(name=name, answer=script))
            if not (run.passed if worth == "right" else run.failed):
                quotes = [*task.opening(files[0]), *grader_quotes(task)]
                summary, is_proved = _judged(survey, name, run)
                steps = [(run, f"Grade {name}.")]
                bench.claim(kind, "known_answer", summary, quotes, steps, "misscored" if is_proved else None, "author")


def _judged(survey: Survey, name: str, run: Run) -> tuple[str, bool]:
    if run.passed:
        return f"{name}, which the author holds to be wrong, earns full reward.", True
    if not run.failed:
        return f"{name} got no grade ({run.status}).", False
    summary = f"{name}, which the author holds to be right, fails."
    if not survey.bench.runner.is_faithful and is_of_this_machine(run.answer_output + run.output):
        return f"{summary} It needs something that the emulation lacks.", False
    return summary, True


def _entries(task: Task, folder: str) -> dict[str, list[str]]:
    entries: dict[str, list[str]] = {}
    for name in sorted(name for name in task.files if name.startswith(folder)):
        entry = name.removeprefix(folder).partition("/")[0]
        if not entry.startswith(".") and entry.lower() != "readme.md":
            entries.setdefault(folder + entry, []).append(name)
    return entries


def _script(survey: Survey, name: str, files: list[str]) -> str | None:
    """A folder is copied into the working directory. A lone file is a script, or else stands for the one output."""
    task, outputs = survey.bench.task, list(survey.outputs)
    if files != [name]:
        places = {file: posixpath.join(workdir_of(task), file.removeprefix(f"{name}/")) for file in files}
        elsewhere = {posixpath.basename(path): path for path in outputs}
        return "".join(
            _placing(
                task, {file: elsewhere.get(file.removeprefix(f"{name}/"), place) for file, place in places.items()}
            )
        )
    namesakes = [path for path in outputs if posixpath.basename(path) == posixpath.basename(name)]
    if name.endswith(".sh") and not namesakes:
        return task.text(name)
    suffix = posixpath.splitext(name)[1]
    fitting = namesakes or [path for path in outputs if posixpath.splitext(path)[1] == suffix]
    return "".join(_placing(task, {name: fitting[0]})) if len(outputs) == 1 and fitting else None


def _placing(task: Task, places: dict[str, str]) -> Iterator[str]:
    for file, place in places.items():
        yield f"mkdir -p {quote(posixpath.dirname(place))}\n"
        yield f"base64 -d >{quote(place)} <<'END.'\n{base64.encodebytes(task.content(file)).decode()}END.\n"
        if file in task.settings["executables"] or task.files[file].startswith("#!"):
            yield f"chmod +x {quote(place)}\n"
