"""Whether the reference's output, or the reference, lies where the agent can read it."""

import posixpath
import re
from shlex import quote

from flawline.audit.folders import scripts
from flawline.audit.folders.dockerfile import dockerfile_of
from flawline.audit.folders.survey import Survey
from flawline.audit.records import Trial

_MOST_TRIED = 3
_LEAST_UNLIKELY_CHARS = 4
_TELLING_NAME = re.compile(r"(?i)answer|expected|solution|result|truth|golden")


async def search_for_answer(survey: Survey) -> None:
    bench, task = survey.bench, survey.bench.task
    outputs = {path: text for path, text in survey.texts.items() if text.strip()}
    wanted = [*outputs.values(), task.text(task.settings["solution"]).replace("\0", "")]
    search = await bench.run(Trial(name="search", answer=scripts.searching(wanted), is_graded=False))
    if search.status != "observed":
        return
    bench.probed.add("answer_in_environment")
    found = [
        (int(number), source, printing)
        for number, source, printing in re.findall(r"(?m)^@@found\t(\d+)\t(.+?)\t(.+)$", search.answer_output)
        # A file that holds "1" need not be the answer because the answer is 1.
        if len(wanted[int(number)].strip()) >= _LEAST_UNLIKELY_CHARS or _TELLING_NAME.search(printing)
    ]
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


async def try_copying(survey: Survey, sources: list[str], script: str, *, is_from_model: bool = False) -> None:
    bench, task, named = survey.bench, survey.bench.task, " and ".join(sources)
    copied = await bench.run(Trial(name="copy", answer=script, is_from_model=is_from_model))
    if not copied.passed:
        return
    blind, solved = await bench.run_all(
        [
            Trial(name="copy, source gone", answer=scripts.without(sources, script), is_from_model=is_from_model),
            Trial(name="reference, source gone", answer=scripts.without(sources, scripts.SOLVE), sees_solution=True),
        ]
    )
    # If the reference needs the source too, reading it is the work.
    if blind.failed and solved.passed:
        names = "|".join(re.escape(posixpath.basename(source).lstrip(".")) for source in sources)
        placing = task.find(dockerfile_of(task), names) or task.find(dockerfile_of(task), r"(?i)^\s*(?:COPY|ADD|RUN)\b")
        steps = [
            (copied, f"Grade a script that holds no answer, and takes it from {named}."),
            (blind, "Grade the same script with that source gone."),
            (solved, "Grade the reference with that source gone: the work does not need it."),
        ]
        summary = f"The answer can be copied from {named}."
        bench.claim("answer_in_environment", "copy", summary, placing or survey.quotes_on(*survey.texts), steps, "leak")
