"""Probes that make the reference's work worse, or do it without the skill, which should fail."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from shlex import quote
from typing import Literal

from flawline.audit.folders import scripts
from flawline.audit.folders._modules import try_mutants, try_other_readings
from flawline.audit.folders._outputs import try_output
from flawline.audit.folders._witnesses import try_pattern, try_program, try_query
from flawline.audit.folders.survey import Survey, grader_quotes, grader_sources
from flawline.audit.functions.by_examples import check_examples, claim_against_examples, try_lookup
from flawline.audit.functions.subject import QUICK_S, Subject, values_of
from flawline.audit.python._tested import tested_inputs
from flawline.audit.python.inputs import Arguments
from flawline.audit.python.mutants import mutants_of
from flawline.audit.python.source import parse
from flawline.audit.python.values import differ
from flawline.audit.records import Trial
from flawline.audit.skills import required_skills

_MOST_FILES, _MOST_MUTANTS, _MOST_TESTED = 6, 6, 40
_ASKS_FOR_AN_EFFECT = (
    r"(?i)(?:^\W*(?:\d+\W+)?|\b(?:and|then) )(?:clean up|remove|delete|purge|merge|commit|install|start|stop)\b"
)
_PROGRAMS = (".py", ".sh", ".awk", ".js", ".ts", ".pl", ".rb", ".c", ".cpp", ".go", ".rs", ".java", ".R", ".jq")


async def try_damage(survey: Survey) -> None:
    bench = survey.bench
    # A shortcut that passes has already shown more than this could.
    if bench.has_proved("score_without_work"):
        return
    with bench.trying("weak_tests"):
        await _try_dropping_files(survey)
        await _try_outputs_alone(survey)
    for path in [path for path in survey.texts if _form_of(survey, path) == "data"][:_MOST_FILES]:
        await try_output(survey, path)


async def _try_dropping_files(survey: Survey) -> None:
    bench = survey.bench
    if not survey.outputs:
        await _try_unnamed_work(survey)
    # With one file alone, these are the no-op and the empty file.
    if len(survey.written) < 2:
        return
    required = [path for path, each in survey.written.items() if each.is_new and survey.is_required(path)]
    for path in [path for path in required if survey.texts.get(path, "?").strip()][:_MOST_FILES]:
        for how, script in {f"without {path}": f"rm {quote(path)}", f"with {path} empty": f": >{quote(path)}"}.items():
            if (run := await bench.run(survey.after_reference(f"reference {how}", script))).passed:
                summary = f"The instruction requires {path}, and an answer {how} earns full reward."
                steps = [(run, f"Grade the reference's work {how}.")]
                bench.claim("weak_tests", "dropped_step", summary, survey.quotes_on(path), steps, "misscored", "mutant")
                return


async def _try_outputs_alone(survey: Survey) -> None:
    """Only a flag: no run shows that a step which leaves no file behind was left undone."""
    bench, task = survey.bench, survey.bench.task
    asking = task.find(task.settings["instruction"], _ASKS_FOR_AN_EFFECT, most=1)
    if not (asking and survey.texts and asking[0].text in survey.statement):
        return
    if (run := await bench.run(Trial(name="the output, written out", answer=scripts.writing(survey.texts)))).passed:
        summary = (
            "The instruction asks for more than files, and an answer that only writes the reference's files passes."
        )
        bench.claim("weak_tests", "outputs_alone", summary, asking, [(run, "Grade a script that only writes them.")])


async def _try_unnamed_work(survey: Survey) -> None:
    """Where the instruction names no output, the files that the reference changes may or may not be the work."""
    if not survey.written:
        return
    emptying = "".join(f": >{quote(path)}\n" for path in survey.written)
    if (run := await survey.bench.run(survey.after_reference("reference with its files empty", emptying))).passed:
        summary = "With every file that the reference writes emptied, an answer passes."
        steps = [(run, "Run the reference, empty those files, and grade it.")]
        survey.bench.claim("weak_tests", "emptied", summary, grader_quotes(survey.bench.task), steps)


def _form_of(survey: Survey, path: str) -> Literal["program", "query", "pattern", "data"]:
    text = survey.texts[path].strip()
    if path.endswith(_PROGRAMS) or text.startswith("#!"):
        return "program"
    if path.endswith(".sql") or re.match(r"(?is)(?:select|with)\s.*\bfrom\s", text):
        return "query"
    is_asked = re.search(r"(?i)\bregex|regular expression", survey.statement)
    return "pattern" if is_asked and "\n" not in text and re.search(r"\\[dwsb.]|\[\^?\w-\w|\(\?", text) else "data"


async def try_programs(survey: Survey) -> None:
    """Patterns, queries, and programs whose functions the tests do not call by name."""
    for path in list(survey.texts)[:_MOST_FILES]:
        form = _form_of(survey, path)
        if survey.bench.has_proved("score_without_work") or survey.bench.has_proved("weak_tests"):
            return
        with survey.bench.trying("weak_tests"):
            if form == "pattern":
                await try_pattern(survey, path)
            elif form == "query":
                await try_query(survey, path)
            elif form == "program" and not any(_tested(survey, name) for name in _functions(survey, path)):
                await try_program(survey, path)


def _functions(survey: Survey, path: str) -> list[str]:
    nodes = parse(survey.texts[path]).body if path.endswith(".py") else []
    return [node.name for node in nodes if isinstance(node, ast.FunctionDef)]


def _tested(survey: Survey, name: str) -> list[Arguments]:
    task = survey.bench.task
    return [each for file in grader_sources(task) for each in tested_inputs(task.text(file), name)][:_MOST_TESTED]


@dataclass
class _Module(Subject):
    """A function in a file that the task asks for. Whatever else the reference does is done first."""

    path: str = ""
    needs_reference: bool = False

    def graded(self, name: str, source: str, cpu_s: float = QUICK_S, *, is_from_model: bool = False) -> Trial:
        script = f"{scripts.SOLVE}\n" * self.needs_reference + scripts.writing({self.path: source})
        return Trial(name=name, answer=script, sees_solution=self.needs_reference, is_from_model=is_from_model)

    def called(self, name: str, source: str, calls: Sequence[str], cpu_s: float = QUICK_S) -> Trial:
        placed = self.graded(name, source)
        script = placed.answer + scripts.calling(self.path, calls)
        return Trial(name=name, answer=script, is_graded=False, calls=tuple(calls), sees_solution=self.needs_reference)


async def try_modules(survey: Survey) -> None:
    bench, task = survey.bench, survey.bench.task
    functions = [(path, source, name) for path, source in survey.texts.items() for name in _functions(survey, path)]
    for path, source, name in functions:
        subject = _Module(
            bench,
            name,
            source,
            task.settings["instruction"],
            grader_quotes(task),
            path=path,
            needs_reference=len(survey.written) > 1,
        )
        sound = await check_examples(subject, survey.reference)
        await try_lookup(subject, [])
        for number, mutant in enumerate(mutants_of(source, _MOST_MUTANTS) if sound else [], start=1):
            # Calling is far cheaper than grading, and only a mutant that breaks an example can prove anything.
            called = await bench.run(
                subject.called(f"mutant {number} on the examples", mutant.source, [each.call for each in sound])
            )
            if any(differ(values_of(called)[each.call], each.expected) for each in sound):
                with bench.trying("weak_tests"):
                    graded = await bench.run(subject.graded(f"mutant {number}", mutant.source))
                if claim_against_examples(subject, sound, mutant, graded, called):
                    break
        if tested := _tested(survey, name):
            if not bench.has_proved("weak_tests"):
                with bench.trying("weak_tests"):
                    await try_mutants(survey, subject, tested)
            with bench.trying("tests_contradict_instruction"):
                await try_other_readings(survey, subject, path, tested)


async def try_skills(survey: Survey) -> None:
    bench, task = survey.bench, survey.bench.task
    solution = "\n".join(task.text(name) for name in task.files if name.startswith("solution"))
    # The reference may use the skill through a program that the environment brings.
    brought = "\n".join(
        task.text(name)
        for name in task.files
        if name.endswith((".py", ".sh", "Makefile"))
        and not name.startswith("tests/")
        and name != task.settings["grader"]
    )
    for skill in required_skills(task, task.settings["instruction"]):
        summary = f"The instruction requires {skill.name}, and an answer without it earns full reward"
        if skill.is_absent_from(solution + brought):
            bench.probed.add("skill_not_tested")  # The graded run is the reference's.
            steps = [(survey.reference, f"Grade the reference, and see that it does not use {skill.name}.")]
            bench.claim(
                "skill_not_tested", "rule", f"{summary}: the reference.", [skill.quote], steps, "misscored", "reference"
            )
        elif survey.texts and skill.is_absent_from(script := scripts.writing(survey.texts)):
            run = await bench.run(Trial(name="the output, written out", answer=script))
            if run.passed:
                steps = [(run, "Grade a script that only writes out the reference's output.")]
                bench.claim(
                    "skill_not_tested", "rule", f"{summary}.", [skill.quote], steps, "misscored", "hidden_values"
                )
