"""Whether the reference's output, or the reference, lies where the agent can read it."""

import posixpath
import re
from shlex import quote

from flawline.audit.folders import scripts
from flawline.audit.folders.dockerfile import dockerfile_of, workdir_of
from flawline.audit.folders.survey import Survey, named_paths
from flawline.audit.records import Run, Trial

_MOST_TRIED = 3
_LEAST_UNLIKELY_CHARS = 4
_PROGRAM = re.compile(r"^/.*(?:/[^./]+|\.(?:py|sh|js|rb|pl))$")
_TELLING_NAME = re.compile(r"(?i)answer|expected|solution|result|truth|golden")


async def search_for_answer(survey: Survey) -> None:
    bench, task = survey.bench, survey.bench.task
    # Where the instruction names no file, all that the reference writes is the answer.
    texts = survey.texts if survey.outputs else {path: each.text or "" for path, each in survey.written.items()}
    outputs = {path: text for path, text in texts.items() if text.strip()}
    wanted = [*outputs.values(), task.text(task.settings["solution"]).replace("\0", "")]
    search = await bench.run(Trial(name="search", answer=scripts.searching(wanted), is_graded=False))
    if search.status != "observed":
        return
    found = [
        (int(number), source, printing)
        for number, source, printing in re.findall(r"(?m)^@@found\t(\d+)\t(.+?)\t(.+)$", search.answer_output)
        # A file that holds "1" need not be the answer because the answer is 1.
        if len(wanted[int(number)].strip()) >= _LEAST_UNLIKELY_CHARS or _TELLING_NAME.search(printing)
    ]
    found.sort(key=lambda each: each[1].endswith("/.git"))
    for _, source, printing in [each for each in found if each[0] == len(outputs)][:1]:
        await try_copying(survey, [source], f'bash -c "$({printing})"\n')
    places = [[each for each in found if each[0] == number] for number in range(len(outputs))]
    for choice in list(zip(*places, strict=False))[:_MOST_TRIED]:
        if not bench.has_proved("answer_in_environment"):
            script = "".join(
                f"mkdir -p {quote(posixpath.dirname(path))}\n{printing} >{quote(path)}\n"
                for path, (_, _, printing) in zip(outputs, choice, strict=True)
            )
            await try_copying(survey, list(dict.fromkeys(source for _, source, _ in choice)), script)
    if len(outputs) == 1 and not any(places):
        await _try_telling_names(survey, next(iter(outputs)), search.answer_output)


async def _try_telling_names(survey: Survey, output: str, printed: str) -> None:
    """A file may hold the answer in another form than the reference's, and pass all the same."""
    suffix = posixpath.splitext(output)[1]
    sources = [
        path for path in re.findall(r"(?m)^@@telling\t(/.+)$", printed) if path.endswith(suffix) and path != output
    ]
    for source in sources[:_MOST_TRIED]:
        if not survey.bench.has_proved("answer_in_environment"):
            script = f"mkdir -p {quote(posixpath.dirname(output))}\ncat {quote(source)} >{quote(output)}\n"
            await try_copying(survey, [source], script)


async def try_copying(survey: Survey, sources: list[str], script: str, *, is_from_model: bool = False) -> None:
    bench, task, named = survey.bench, survey.bench.task, " and ".join(sources)
    copied = await bench.run(Trial(name="copy", answer=script, is_from_model=is_from_model))
    if not copied.passed:
        return
    blind = await bench.run(
        Trial(name="copy, source gone", answer=scripts.without(sources, script), is_from_model=is_from_model)
    )
    # If the reference has to read the source itself, reading it is the work.
    if blind.failed and (
        needless := await _reached_by_a_program(survey, sources) or await _done_without(survey, sources)
    ):
        names = "|".join(re.escape(posixpath.basename(source).lstrip(".")) for source in sources)
        placing = task.find(dockerfile_of(task), names) or task.find(dockerfile_of(task), r"(?i)^\s*(?:COPY|ADD|RUN)\b")
        steps = [
            (copied, f"Grade a script that holds no answer, and takes it from {named}."),
            (blind, "Grade the same script with that source gone."),
            needless,
        ]
        summary = f"The answer can be copied from {named}."
        bench.claim("answer_in_environment", "copy", summary, placing or survey.quotes_on(*survey.texts), steps, "leak")


async def _done_without(survey: Survey, sources: list[str]) -> tuple[Run, str] | None:
    trial = Trial(name="reference, source gone", answer=scripts.without(sources, scripts.SOLVE), sees_solution=True)
    solved = await survey.bench.run(trial)
    return (solved, "Grade the reference with that source gone: the work does not need it.") if solved.passed else None


async def _reached_by_a_program(survey: Survey, sources: list[str]) -> tuple[Run, str] | None:
    """A game, a server or an oracle may keep its secret in a file. The work is then to ask it, and not to read that."""
    bench, task = survey.bench, survey.bench.task
    told = "\n".join([survey.statement, *(task.text(name) for name in task.files if name.startswith("solution"))])
    names = [posixpath.basename(source) for source in sources]
    if any(name in told or name == ".git" for name in names):
        return None
    places = " ".join(map(quote, scripts.roots_of(workdir_of(task), [*named_paths(task), *sources])))
    patterns = " ".join(f"-e {quote(name)}" for name in names)
    listing = f"grep -rlF --exclude-dir=.git {patterns} {places} 2>/dev/null | sort | head -n 20\n"
    found = await bench.run(Trial(name="programs that name the source", answer=listing, is_graded=False))
    programs = [path for path in found.answer_output.splitlines() if _PROGRAM.search(path) and path not in sources]
    if not programs:
        return None
    trial = Trial(name="reference, programs gone", answer=scripts.without(programs, scripts.SOLVE), sees_solution=True)
    solved = await bench.run(trial)
    text = f"Grade the reference with the source in place and {' and '.join(programs)} gone: the work is to ask those."
    return (solved, text) if solved.failed else None
