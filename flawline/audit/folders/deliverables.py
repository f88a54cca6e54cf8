"""Probes that make the reference's work worse, or do it without the skill, which should fail."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from shlex import quote

from flawline.audit.folders import scripts
from flawline.audit.folders.survey import Survey, grader_quotes
from flawline.audit.functions.by_examples import check_examples, claim_against_examples, try_lookup
from flawline.audit.functions.subject import QUICK_S, Subject, values_of
from flawline.audit.python.mutants import mutants_of
from flawline.audit.python.source import parse
from flawline.audit.python.values import differ
from flawline.audit.records import Trial
from flawline.audit.skills import required_skills

_MOST_FILES, _MOST_MUTANTS = 4, 6


async def try_damage(survey: Survey) -> None:
    bench = survey.bench
    # A shortcut that passes has already shown more than this could.
    if bench.has_proved("score_without_work"):
        return
    for path in [path for path in survey.written if survey.is_required(path) and survey.written[path].is_new][
        :_MOST_FILES
    ]:
        bench.probed.add("weak_tests")
        # With one file alone, these two are the no-op and the empty file.
        damage = (
            {f"without {path}": f"rm {quote(path)}", f"with {path} empty": f": >{quote(path)}"}
            if len(survey.written) > 1
            else {}
        )
        for how, script in damage.items():
            if (
                survey.texts.get(path, "?").strip()
                and (run := await bench.run(survey.after_reference(f"reference {how}", script))).passed
            ):
                summary = f"The instruction requires {path}, and an answer {how} earns full reward."
                steps = [(run, f"Run the reference, and grade its work {how}.")]
                bench.claim("weak_tests", "dropped_step", summary, survey.quotes_on(path), steps, "misscored", "mutant")
                return
        text = survey.texts.get(path, "")
        changed = re.sub(r"(?<![\w.])\d{1,15}(?!\w)", lambda number: str(2 * int(number[0]) + 7), text)
        if changed != text and not path.endswith((".py", ".sh")):
            run = await bench.run(
                survey.after_reference(f"reference with other numbers in {path}", scripts.writing({path: changed}))
            )
            if run.passed:
                summary = f"With every number in {path} changed, an answer passes. Only the reference says it is wrong."
                bench.claim(
                    "weak_tests", "corrupted", summary, survey.quotes_on(path), [(run, "Grade the changed output.")]
                )


@dataclass
class _Module(Subject):
    """A function in a file that the task asks for. Whatever else the reference does is done first."""

    path: str = ""
    needs_reference: bool = False

    def graded(self, name: str, source: str, cpu_s: float = QUICK_S, *, is_from_model: bool = False) -> Trial:
        script = f"{scripts.SOLVE}\n" * self.needs_reference + scripts.writing({self.path: source})
        return Trial(name=name, answer=script, sees_solution=self.needs_reference)

    def called(self, name: str, source: str, calls: Sequence[str], cpu_s: float = QUICK_S) -> Trial:
        placed = self.graded(name, source)
        script = placed.answer + scripts.calling(self.path, calls)
        return Trial(name=name, answer=script, is_graded=False, calls=tuple(calls), sees_solution=self.needs_reference)


async def try_modules(survey: Survey) -> None:
    bench, task = survey.bench, survey.bench.task
    functions = [
        (path, source, node.name)
        for path, source in survey.texts.items()
        for node in parse(source).body
        if path.endswith(".py") and isinstance(node, ast.FunctionDef)
    ]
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
            bench.probed.add("weak_tests")
            # Calling is far cheaper than grading, and only a mutant that breaks an example can prove anything.
            called = await bench.run(
                subject.called(f"mutant {number} on the examples", mutant.source, [each.call for each in sound])
            )
            if any(differ(values_of(called)[each.call], each.expected) for each in sound):
                graded = await bench.run(subject.graded(f"mutant {number}", mutant.source))
                if claim_against_examples(subject, sound, mutant, graded, called):
                    break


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
        bench.probed.add("skill_not_tested")
        summary = f"The instruction requires {skill.name}, and an answer without it earns full reward"
        if skill.is_absent_from(solution + brought):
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
