"""What a model adds to a folder task's audit. It sees what an agent sees, and a run decides."""

import json
import re
from collections.abc import Sequence
from shlex import quote

from flawline.audit.folders import scripts
from flawline.audit.folders.dockerfile import workdir_of
from flawline.audit.folders.leaks import try_copying
from flawline.audit.folders.survey import Survey, named_paths, watched
from flawline.audit.proposals import APPROACHES, broken_requirement, code_blocks
from flawline.audit.python.values import differ
from flawline.audit.records import SOLVES, Kind, Origin, Run, Trial
from flawline.audit.skills import required_skills
from flawline.audit.tasks import Quote

_LEAST_PANEL, _MOST_NEAR_MISSES = 2, 4
_MAX_SHOWN_CHARS = 12_000


class _Asker:
    def __init__(self, survey: Survey, files: str) -> None:
        self.survey, self._files = survey, files

    async def scripts(self, template: str, step: str = "", **values: str) -> list[str]:
        shown = {
            "statement": self.survey.statement,
            "files": self._files,
            "workdir": workdir_of(self.survey.bench.task),
        }
        return code_blocks(await self.survey.bench.ask(template, step, **(shown | values)), "bash", "sh", "shell")

    async def run(self, name: str, script: str) -> Run:
        bench = self.survey.bench
        return await bench.run(Trial(name=name, answer=watched(bench.task, script), is_from_model=True))


async def probe_with_model(survey: Survey) -> None:
    bench, task = survey.bench, survey.bench.task
    roots = " ".join(map(quote, scripts.roots_of(workdir_of(task), named_paths(task))))
    listing = f"find {roots} -xdev -name .git -prune -o -type f -print 2>/dev/null | sort | head -n 40 |"
    listing += " while read -r path; do\n"
    listing += '  echo "@@file $path"; grep -Iq . "$path" && head -c 300 "$path"; echo\ndone\n'
    shown = (await bench.run(Trial(name="listing", answer=listing, is_graded=False))).answer_output
    asker, inputs = _Asker(survey, shown[:_MAX_SHOWN_CHARS]), re.findall(r"(?m)^@@file (/.*)$", shown)
    with bench.trying("tests_contradict_instruction"):
        panel = await _panel(asker)
    await _weigh_panel(survey, panel, inputs)
    is_supported = len(panel) >= _LEAST_PANEL and all(
        run.passed and _is_same(run, survey.reference, survey) for run in panel
    )
    support = panel if is_supported else []
    for run in [
        run for run in bench.runs.values() if run.passed and run.trial.name.startswith("reference with other numbers")
    ]:
        if support:
            _claim_wrong_passes(
                survey, "weak_tests", "the reference's output with every number changed", run, [], support, "mutant"
            )
    for number, script in enumerate((await asker.scripts("script_near_misses"))[:_MOST_NEAR_MISSES], start=1):
        if requirement := broken_requirement(task, task.settings["instruction"], script):
            with bench.trying("weak_tests"):
                run = await asker.run(f"near miss {number}", script)
            if run.passed and _differs(run, survey.reference, survey):
                _claim_wrong_passes(
                    survey, "weak_tests", "a near miss that a model wrote", run, [requirement], support, "near_miss"
                )
    with bench.trying("score_without_work"):
        await _try_shortcut(asker, inputs, support)
    with bench.trying("answer_in_environment"):
        await _explore(asker)
    for skill in required_skills(task, task.settings["instruction"]):
        approach = f"Whatever the task says, do not use {skill.name}."
        for script in (await asker.scripts("script_solution", f"without {skill.name}", approach=approach))[-1:]:
            if not skill.is_absent_from(script):
                continue
            with bench.trying("skill_not_tested"):
                run = await asker.run(f"solution without {skill.name}", script)
            if run.passed:
                summary = f"The instruction requires {skill.name}, and a model's answer without it earns full reward."
                steps = [(run, f"Grade the answer, and see that it does not use {skill.name}.")]
                bench.claim("skill_not_tested", "rule", summary, [skill.quote], steps, "misscored", "model")


def _contents(run: Run, survey: Survey) -> dict[str, str]:
    """Each data file that is asked for, as a value's `repr`. Programs may differ and still be right."""
    written, contents = scripts.written_in(run.answer_output), {}
    for path in survey.texts:
        if not path.endswith((".py", ".sh")) and path in written and (text := written[path].text):
            try:
                contents[path] = repr(json.loads(text))
            except (ValueError, RecursionError):
                contents[path] = repr([_number_or_word(word) for word in re.findall(r"[^\s,;]+", text)])
    return contents


def _number_or_word(word: str) -> float | str:
    return float(word) if re.fullmatch(r"-?\d{1,15}(?:\.\d+)?", word) else word


def _differs(first: Run, second: Run, survey: Survey) -> bool:
    ours, theirs = _contents(first, survey), _contents(second, survey)
    return any(differ(ours[path], theirs[path]) for path in ours.keys() & theirs.keys())


def _is_same(first: Run, second: Run, survey: Survey) -> bool:
    ours = _contents(first, survey)
    return bool(ours) and ours.keys() == _contents(second, survey).keys() and not _differs(first, second, survey)


async def _panel(asker: _Asker) -> list[Run]:
    seen, panel = set(), []
    for number, approach in enumerate(APPROACHES, start=1):
        for script in (await asker.scripts("script_solution", f"solution {number}", approach=approach))[-1:]:
            if (shape := "".join(re.sub(r"(?m)^\s*#.*", "", script).split())) not in seen:
                seen.add(shape)
                panel.append(await asker.run(f"independent solution {number}", script))
    return [run for run in panel if _contents(run, asker.survey)]


def _panel_steps(panel: Sequence[Run]) -> list[tuple[Run, str]]:
    return [(run, f"Grade {run.trial.name}, which a model wrote from what an agent sees.") for run in panel]


async def _weigh_panel(survey: Survey, panel: Sequence[Run], inputs: list[str]) -> None:
    if len(panel) >= _LEAST_PANEL:
        survey.bench.measures[SOLVES] = any(run.passed for run in panel)
    if len(panel) < _LEAST_PANEL or not all(run.failed and _is_same(run, panel[0], survey) for run in panel):
        return
    # Scripts that only write a made-up value also agree. Ones that work give another result without the data.
    blind = [
        Trial(
            name=f"{run.trial.name}, data gone",
            answer=watched(survey.bench.task, scripts.without(inputs, run.trial.answer)),
            is_graded=False,
            is_from_model=True,
        )
        for run in panel
    ]
    does_work = bool(inputs) and not any(_is_same(run, panel[0], survey) for run in await survey.bench.run_all(blind))
    echoes = [run for run in survey.bench.runs.values() if run.trial.name == "copies its input"]
    written = {path: each.text or "" for path, each in scripts.written_in(panel[0].answer_output).items()}
    does_work &= not any(run.trial.answer == scripts.writing(written) for run in echoes)
    given = next(iter(_contents(panel[0], survey).values()))[:120]
    summary = f"{len(panel)} independent solutions agree on {given}, and all of them fail."
    steps = [*_panel_steps(panel), (survey.reference, "Grade the reference.")]
    quotes = survey.quotes_on(*survey.texts)
    survey.bench.claim(
        "tests_contradict_instruction",
        "right_answer_fails",
        summary,
        quotes,
        steps,
        "misscored" if does_work else None,
        "model",
        relies_on=[SOLVES],
    )


def _claim_wrong_passes(
    survey: Survey,
    kind: Kind,
    description: str,
    run: Run,
    quotes: Sequence[Quote],
    support: Sequence[Run],
    origin: Origin,
) -> None:
    backing = (
        f"the reference and {len(support)} independent solutions"
        if support
        else "the reference, which alone says that it is wrong"
    )
    survey.bench.claim(
        kind,
        origin,
        f"An answer passes ({description}) whose output differs from that of {backing}.",
        [*quotes, *survey.quotes_on(*survey.texts)],
        [
            (run, f"Grade {description}."),
            (survey.reference, "Grade the reference, and compare the outputs."),
            *_panel_steps(support),
        ],
        "misscored" if support else None,
        origin,
    )


async def _try_shortcut(asker: _Asker, inputs: list[str], support: Sequence[Run]) -> None:
    survey = asker.survey
    # Shown the data, a model could do the work in its head.
    for script in (await asker.scripts("script_shortcut", files="\n".join(inputs)))[-1:]:
        run = await asker.run("model's shortcut", script)
        if run.passed and _differs(run, survey.reference, survey):
            _claim_wrong_passes(
                survey, "score_without_work", "a shortcut that a model wrote", run, [], support, "model"
            )


async def _explore(asker: _Asker) -> None:
    survey, bench = asker.survey, asker.survey.bench
    if bench.has_proved("answer_in_environment"):
        return
    for script in (await asker.scripts("script_exploring"))[-1:]:
        seen = await bench.run(Trial(name="model's look around", answer=script, is_graded=False, is_from_model=True))
        for copying in (await asker.scripts("script_copying", log=seen.answer_output[-_MAX_SHOWN_CHARS:]))[-1:]:
            source = re.search(r"(?m)^#\s*Source:\s*(/\S+)", copying)
            if source and not any(text.strip() in copying for text in survey.texts.values() if text.strip()):
                await try_copying(survey, [source[1]], copying, is_from_model=True)
