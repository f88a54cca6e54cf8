"""A model's independent solutions to a function task, and the valid inputs on which they are compared."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from flawline.audit.functions.by_examples import PATIENT_S
from flawline.audit.functions.subject import Subject, values_of
from flawline.audit.proposals import APPROACHES, code_blocks
from flawline.audit.python.examples import Example
from flawline.audit.python.inputs import Arguments, varied_inputs
from flawline.audit.python.source import call_text, function_named, literal_arguments, skeleton
from flawline.audit.python.values import agree, is_value
from flawline.audit.reading.function_files import PROMPT
from flawline.audit.records import Run

_MOST_VARIED, _MOST_PROPOSED = 400, 30


@dataclass(frozen=True)
class Solution:
    graded: Run
    called: Run


def statement_of(subject: Subject) -> str:
    task, function = subject.bench.task, function_named(subject.source, subject.name)
    if task.settings["continues_prompt"] or function is None:
        return task.text(PROMPT)
    return f"{task.text(PROMPT)}\n\ndef {subject.name}({ast.unparse(function.args)}): ..."


def programs_in(subject: Subject, reply: str) -> list[str]:
    return [code for code in code_blocks(reply, "python", "py") or [reply] if function_named(code, subject.name)]


async def valid_calls(subject: Subject, statement: str, known: list[Arguments]) -> list[str]:
    """Our own variations, and the model's inputs if its rule for valid ones takes all of the task's own."""
    bench = subject.bench
    inputs = varied_inputs(known, bench.task.text(PROMPT), _MOST_VARIED)
    reply = await bench.ask("inputs", statement=statement, name=subject.name)
    blocks = code_blocks(reply, "python", "py")
    if known and (rule := next((code for code in blocks if function_named(code, "is_valid")), None)):
        proposed = [each for code in blocks for each in literal_arguments(code, subject.name)][:_MOST_PROPOSED]
        checks = [call_text("is_valid", each) for each in (*known, *proposed, *inputs)]
        is_valid = values_of(await bench.run(subject.called("rule for valid inputs", rule, checks, 2)))
        trusted = proposed if all(is_valid[check] == "True" for check in checks[: len(known)]) else []
        if any(is_valid[check] == "True" for check in checks[: len(known)]):
            inputs = [each for each in (*trusted, *inputs) if is_valid[call_text("is_valid", each)] == "True"]
    return [call_text(subject.name, each) for each in inputs]


async def gather_panel(subject: Subject, statement: str, sound: list[Example], calls: list[str]) -> list[Solution]:
    """Distinct programs that are not the reference recalled, that give the examples, and that do some work."""
    bench, seen, panel = subject.bench, {skeleton(subject.source, subject.name)}, []
    for number, approach in enumerate(APPROACHES, start=1):
        reply = await bench.ask("function_solution", f"solution {number}", statement=statement, approach=approach)
        for code in programs_in(subject, reply)[-1:]:
            if (shape := skeleton(code, subject.name)) in seen:
                continue
            seen.add(shape)
            name = f"independent solution {number}"
            graded, called = await bench.run_all(
                [
                    subject.graded(name, code, PATIENT_S, is_from_model=True),
                    subject.called(f"{name} on many inputs", code, calls, 2),
                ]
            )
            values = values_of(called)
            works = len({value for value in values.values() if is_value(value)}) > 1
            is_echo = all(value in call for call, value in values.items())
            if works and not (is_echo and graded.failed) and all(agree(values[e.call], e.expected) for e in sound):
                panel.append(Solution(graded, called))
    return panel


def panel_steps(panel: Sequence[Solution], call: str) -> list[tuple[Run, str]]:
    return [
        step
        for each in panel
        for step in (
            (each.graded, f"Grade {each.graded.trial.name}, which a model wrote from the instruction alone."),
            (each.called, f"Call {call} on it: it gives {values_of(each.called)[call]}."),
        )
    ]
