"""Probes that rest on the instruction's own examples: the one support for a value that needs no model."""

from flawline.audit.functions.subject import Subject, values_of
from flawline.audit.python.examples import Example
from flawline.audit.python.mutants import Mutant
from flawline.audit.python.source import call_text, function_named, literal
from flawline.audit.python.values import agree, differ, is_many, is_reordering
from flawline.audit.records import Ground, Run

PATIENT_S = 10.0


async def check_examples(subject: Subject, reference: Run) -> list[Example]:
    """Returns the examples that the reference bears out."""
    bench, examples = subject.bench, subject.examples
    if not examples:
        return []
    calls = [example.call for example in examples]
    run = await bench.run(subject.called("reference on the examples", subject.source, calls, PATIENT_S))
    values = values_of(run)
    with bench.trying("tests_contradict_instruction"):
        await bench.run(subject.graded("reference, following an example", _following(subject, examples[0]), PATIENT_S))
    for example in examples:
        given, stated = values[example.call], example.expected
        summary = f"The instruction says that {example.call} gives {stated}, and the key gives {given}."
        steps = [(reference, "Grade the reference."), (run, f"Call {example.call} on it: it gives {given}.")]
        if differ(given, stated):
            # Beside a list, a lone number may define a term of a sequence and not be a result at all.
            is_proved = is_many(literal(given)) == is_many(literal(stated))
        elif is_reordering(given, stated):
            following = await bench.run(
                subject.graded("reference, following an example", _following(subject, example), PATIENT_S)
            )
            steps.append((following, "Grade the reference, changed to give that example's order."))
            is_proved = following.failed
        else:
            continue
        ground: Ground | None = "contradiction" if is_proved else None
        bench.claim("tests_contradict_instruction", "example", summary, subject.quotes_of(example), steps, ground)
    return [example for example in examples if agree(values[example.call], example.expected)]


def _following(subject: Subject, example: Example) -> str:
    choice = f"{example.expected} if arguments == {example.arguments!r} else _as_given(*arguments, **named)"
    return f"{subject.source}\n_as_given = {subject.name}\n{subject.returning(choice)}"


async def try_lookup(subject: Subject, other_inputs: list[tuple[object, ...]]) -> None:
    """An answer that knows the examples and nothing else."""
    bench, examples = subject.bench, subject.examples
    if not examples:
        return
    table = ", ".join(f"({list(example.arguments)!r}, {example.expected})" for example in examples)
    source = subject.returning(f"next(result for given, result in [{table}] if given == list(arguments))")
    with bench.trying("skill_not_tested"):
        run = await bench.run(subject.graded("lookup table", source))
    function = function_named(subject.source, subject.name)
    # A function of no arguments has no other input, so its example is a right answer.
    if run.passed and (other_inputs or any(example.arguments for example in examples)) and function:
        bench.claim(
            "skill_not_tested",
            "lookup",
            "A table of the instruction's examples passes: the tests try no input that the agent has not seen.",
            [*(quote for example in examples[:3] for quote in subject.quotes_of(example)), *subject.grader_quotes],
            [(run, "Grade an answer that looks its input up among the examples, and fails on any other.")],
            "misscored",
            "no_work",
        )


def claim_against_examples(subject: Subject, sound: list[Example], mutant: Mutant, graded: Run, called: Run) -> bool:
    values = values_of(called)
    broken = next((example for example in sound if differ(values[example.call], example.expected)), None)
    if broken and graded.passed:
        call = call_text(subject.name, broken.arguments)
        subject.bench.claim(
            "weak_tests",
            "mutant",
            f"A wrong answer passes: with {mutant.edit}, {call} gives {values[call]}, where the instruction and the "
            f"reference give {broken.expected}.",
            [*subject.quotes_of(broken), *subject.grader_quotes],
            [
                (graded, f"Grade the reference with {mutant.edit}, on its line {mutant.line}."),
                (called, f"Call {call} on it: it gives {values[call]}."),
            ],
            "misscored",
            "mutant",
        )
    return bool(broken and graded.passed)
