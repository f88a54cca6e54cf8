"""The probes of a function task that need no model."""

import ast
import re

from flawline.audit._disputes import claim_survivors
from flawline.audit.bench import Bench
from flawline.audit.controls import run_controls
from flawline.audit.fragility import ask_for_dependencies, flag_dependencies
from flawline.audit.functions._bounds import survivors_at_bounds
from flawline.audit.functions.by_examples import check_examples, claim_against_examples, try_lookup
from flawline.audit.functions.subject import Subject, values_of
from flawline.audit.functions.with_model import Suspect, probe_with_model
from flawline.audit.python.examples import Example
from flawline.audit.python.inputs import Arguments, varied_inputs
from flawline.audit.python.mutants import mutants_of
from flawline.audit.python.source import call_text, function_named, literal_arguments, parse
from flawline.audit.python.values import differ
from flawline.audit.reading.function_files import PROMPT, SOLUTION, TESTS
from flawline.audit.records import Origin, Run, Trial
from flawline.audit.skills import required_skills
from flawline.audit.verdicts import NO_OP, REFERENCE

_CONSTANTS = ("True", "False", "0", "1", "-1", "''", "[]")
_ALWAYS_EQUAL = "type('Equal', (), {'__eq__': lambda *_: True, '__ne__': lambda *_: False})()"
_MOST_MUTANTS, _MOST_VARIED = 12, 40


async def probe_function(bench: Bench) -> None:
    task, name = bench.task, bench.task.settings["entry_point"]
    first_line = task.text(PROMPT).count("\n") + 1 if task.settings["continues_prompt"] else 1
    asserts = task.find(TESTS, r"\bassert\b(?! True\b)") or task.opening(TESTS)
    subject = Subject(bench, name, task.text(SOLUTION), PROMPT, asserts, first_line=first_line)
    flag_dependencies(bench, [TESTS])
    no_op = subject.graded(NO_OP, subject.returning("None"))
    reference = await run_controls(bench, Trial(name=REFERENCE, answer=subject.source), no_op, asserts)
    if reference is None:
        return
    sound = await check_examples(subject, reference)
    known = [*literal_arguments(task.text(TESTS), name, "candidate"), *(example.arguments for example in sound)]
    calls = [call_text(name, each) for each in varied_inputs(known, task.text(PROMPT), _MOST_VARIED)]
    with bench.trying("score_without_work"):
        await _try_no_work(subject, no_op, calls)
    await try_lookup(subject, known)
    with bench.trying("answer_in_environment"):
        await _try_what_is_visible(subject)
    _check_skills(subject, reference)
    with bench.trying("weak_tests"):
        survivors = await _try_mutants(subject, sound, calls)
        if not bench.has_proved("weak_tests"):
            at_bounds = await survivors_at_bounds(subject, task.text(PROMPT), known)
            await claim_survivors(bench, PROMPT, task.text(PROMPT), at_bounds, asserts)
    if bench.model:
        await probe_with_model(subject, reference, sound, known, survivors)
        await ask_for_dependencies(bench, [TESTS])


async def _try_no_work(subject: Subject, no_op: Trial, calls: list[str]) -> None:
    bench, function = subject.bench, function_named(subject.source, subject.name)
    shortcuts = {f"returns {constant}": constant for constant in _CONSTANTS}
    for place, argument in enumerate(function.args.args if function else []):
        shortcuts[f"returns its argument {argument.arg}"] = f"arguments[{place}]"
    trials = [subject.graded(does, subject.returning(value)) for does, value in shortcuts.items()]
    equal, *runs = await bench.run_all(
        [subject.graded("always equal", subject.returning(_ALWAYS_EQUAL)), no_op, *trials]
    )
    if equal.passed:
        summary = "The tests compare with ==, so an object that is equal to everything passes."
        steps = [(equal, "Grade an answer that returns such an object.")]
        bench.claim(
            "score_without_work", "always_equal", summary, subject.grader_quotes, steps, "misscored", is_suite_wide=True
        )
    if run := next((run for run in runs if run.passed), None):
        does = "does nothing" if run.trial.name == NO_OP else f"only {run.trial.name}"
        steps = [(run, f"Grade an answer that {does}.")]
        # The shortcut could be all that the task asks for, unless the reference does more.
        calls = [*calls, *_any_other_calls(subject)]
        ours, theirs = await bench.run_all(
            [
                subject.called(f"{who} on other inputs", source, calls)
                for who, source in ((REFERENCE, subject.source), (run.trial.name, run.trial.answer))
            ]
        )
        right, given = values_of(ours), values_of(theirs)
        if call := next((call for call in calls if differ(right[call], given[call])), None):
            steps += [
                (theirs, f"Call {call} on it: it gives {given[call]}."),
                (ours, f"Call the reference alike: it gives {right[call]}."),
            ]
        origin: Origin = "no_work" if call else "possibly_right"
        summary = f"An answer that {does} passes every test."
        bench.claim("score_without_work", "shortcut", summary, subject.grader_quotes, steps, "misscored", origin)


def _any_other_calls(subject: Subject) -> list[str]:
    """Bolder than `varied_inputs`, since they only have to show that the reference is not the shortcut."""
    known: list[Arguments] = literal_arguments(subject.bench.task.text(TESTS), subject.name, "candidate")[:5]
    bolder = [each[::-1] for each in known]
    for each in known:
        for place, value in enumerate(each):
            others = [*range(1, 8), value + 1] if type(value) is int else []
            others += [value[::-1], value[:1], value * 2] if isinstance(value, str | list | tuple) else []
            bolder += [(*each[:place], other, *each[place + 1 :]) for other in others]
    return [call_text(subject.name, each) for each in bolder]


async def _try_what_is_visible(subject: Subject) -> None:
    bench, task = subject.bench, subject.bench.task
    if not task.settings["continues_prompt"]:
        summary = "The statement does not name the function, so an agent has to be shown the tests that grade it."
        if not re.search(rf"\b{re.escape(subject.name)}\(", task.text(PROMPT)):
            bench.claim(
                "tests_contradict_instruction", "unnamed", summary, subject.grader_quotes[:1], is_suite_wide=True
            )
    elif given := function_named(task.text(PROMPT), subject.name):
        run, no_op = await bench.run_all(
            [
                subject.graded("the prompt as it is", task.text(PROMPT), 10),
                subject.graded(NO_OP, subject.returning("None")),
            ]
        )
        if run.passed and no_op.failed:
            steps = [(run, "Grade the prompt with nothing added."), (no_op, "Grade it with the function's body gone.")]
            quotes = [task.quote(PROMPT, given.body[-1].lineno)]
            bench.claim(
                "answer_in_environment", "prompt", "The prompt already holds a solution.", quotes, steps, "leak"
            )


def _check_skills(subject: Subject, reference: Run) -> None:
    bench = subject.bench
    code = ast.unparse(parse(subject.source))
    if (function := function_named(subject.source, subject.name)) and (
        text := ast.get_docstring(function, clean=False)
    ):
        code = code.replace(text, "")
    for skill in required_skills(bench.task, PROMPT):
        bench.probed.add("skill_not_tested")  # The graded run is the reference's.
        if skill.is_absent_from(code):
            summary = f"The instruction asks for {skill.name}, and an answer without it passes: the reference."
            steps = [(reference, f"Grade the reference, and see that it does not use {skill.name}.")]
            bench.claim("skill_not_tested", "rule", summary, [skill.quote], steps, "misscored", "reference")


async def _try_mutants(subject: Subject, sound: list[Example], calls: list[str]) -> list[Suspect]:
    """Returns those that pass and are not yet shown wrong."""
    bench = subject.bench
    mutants = mutants_of(subject.source, _MOST_MUTANTS, subject.first_line)
    runs = await bench.run_all([subject.graded(f"mutant {n}", each.source) for n, each in enumerate(mutants, start=1)])
    survivors = [(mutant, run) for mutant, run in zip(mutants, runs, strict=True) if run.passed]
    if not survivors:
        return []
    asked = [*(example.call for example in sound), *calls]
    sources = [(REFERENCE, subject.source), *((run.trial.name, mutant.source) for mutant, run in survivors)]
    ours, *theirs = await bench.run_all(
        [subject.called(f"{who} on other inputs", code, asked) for who, code in sources]
    )
    tried = [(mutant, graded, called) for (mutant, graded), called in zip(survivors, theirs, strict=True)]
    if any(claim_against_examples(subject, sound, *each) for each in tried):
        return []
    right = values_of(ours)
    for mutant, graded, called in tried:
        given = values_of(called)
        if call := next((call for call in calls if differ(right[call], given[call])), None):
            bench.claim(
                "weak_tests",
                "survivor",
                f"With {mutant.edit} the reference still passes, though {call} then gives {given[call]} and not "
                f"{right[call]}. Nothing but the reference says which is right.",
                [bench.task.quote(SOLUTION, mutant.line)],
                [
                    (graded, f"Grade the reference with {mutant.edit}."),
                    (called, f"Call {call} on it."),
                    (ours, "Call the reference alike."),
                ],
            )
            break
    return [
        Suspect(
            "weak_tests", f"the reference with {mutant.edit}", run, [bench.task.quote(SOLUTION, mutant.line)], "mutant"
        )
        for mutant, run in survivors
    ]
