"""A function that a folder task asks for, on inputs beyond the instruction's examples."""

import re
from collections.abc import Sequence

from flawline.audit._disputes import Dispute, Survivor, claim_survivors, settle
from flawline.audit.folders.survey import Survey
from flawline.audit.functions._bounds import survivors_at_bounds
from flawline.audit.functions.panel import programs_in
from flawline.audit.functions.subject import Subject, values_of
from flawline.audit.python.inputs import Arguments, varied_inputs
from flawline.audit.python.mutants import mutants_of
from flawline.audit.python.source import call_text
from flawline.audit.python.values import agree, differ, is_value
from flawline.audit.records import Run
from flawline.audit.tasks import Quote

_MOST_MUTANTS, _MOST_VARIED, _MOST_GRADED, _MOST_READINGS = 10, 40, 3, 3
_RULE_BY_EXAMPLE = (
    r"(?i)\b(?:(?:study|examine|look at|use)\b[^.]*\bexamples?\b[^.]*\bto (?:understand|infer|deduce|find|work out|"
    r"figure out|discover|learn)\b[^.]*\b(?:rules?|pattern|transformation)|(?:infer|deduce|work out|figure out|"
    r"discover)\b[^.]*\b(?:rules?|pattern|transformation)\b[^.]*\bexamples?)"
)
_SYMMETRIES = {
    "transposed": "[[list(row) for row in zip(*each)] for each in arguments]",
    "reversed": "[each[::-1] for each in arguments]",
    "mirrored": "[[row[::-1] for row in each] for each in arguments]",
    "in the opposite order": "arguments[::-1]",
}


async def try_mutants(survey: Survey, subject: Subject, tested: Sequence[Arguments]) -> None:
    bench = survey.bench
    survivors = await survivors_at_bounds(subject, survey.statement, tested)
    if not survivors:
        survivors = await _survivors(survey, subject, tested)
    await claim_survivors(bench, subject.instruction, survey.statement, survivors, subject.grader_quotes)


async def _survivors(survey: Survey, subject: Subject, tested: Sequence[Arguments]) -> list[Survivor]:
    """Calling is far cheaper than grading, so a mutant is graded only if it gives the tested results."""
    bench = survey.bench
    survivors: list[Survivor] = []
    known = [call_text(subject.name, each) for each in tested]
    varied = [call_text(subject.name, each) for each in varied_inputs(tested, survey.statement, _MOST_VARIED)]
    ours = await bench.run(subject.called("reference on other inputs", subject.source, [*known, *varied]))
    right = values_of(ours)
    for number, mutant in enumerate(mutants_of(subject.source, _MOST_MUTANTS)):
        theirs = await bench.run(subject.called(f"{mutant.edit}, on other inputs", mutant.source, [*known, *varied]))
        given = values_of(theirs)
        call = next((call for call in varied if differ(right[call], given[call])), None)
        may_pass = all(right[each] == given[each] for each in known)
        if number == 0 or (call and may_pass and len(survivors) < _MOST_GRADED):
            graded = await bench.run(subject.graded(f"reference with {mutant.edit}", mutant.source))
            if call and graded.passed:
                survivors.append(Survivor(mutant.edit, graded, [theirs, ours], Dispute(call, right[call], given[call])))
    return survivors


async def try_other_readings(survey: Survey, subject: Subject, path: str, tested: Sequence[Arguments]) -> None:
    """Another rule that gives every example, and fails on a tested input that the instruction leaves open."""
    bench, task = survey.bench, survey.bench.task
    by_example = task.find(subject.instruction, _RULE_BY_EXAMPLE, most=1)
    if not (by_example or bench.model):
        return
    inputs = {call_text(subject.name, each): each for each in (*tested, *(e.arguments for e in subject.examples))}
    ours = await bench.run(subject.called("reference on the tested inputs", subject.source, list(inputs)))
    right, text = values_of(ours), _squeezed(survey.statement)
    shown = [call for call, each in inputs.items() if all(_squeezed(repr(value)) in text for value in each)]
    if not any(is_value(right[call]) and _squeezed(right[call]) in text for call in shown):
        return
    rivals = {f"the reference's rule on its input {how}": _after(subject, how) for how in _SYMMETRIES if by_example}
    for name, source in rivals.items():
        if found := await _rival(subject, name, source, ours, shown):
            _claim_open(subject, by_example, ours, *found, "The instruction gives the rule by example alone.")
            return
    if bench.model:
        reply = await bench.ask("module_readings", statement=survey.statement, name=subject.name, path=path)
        readings = enumerate(programs_in(subject, reply)[:_MOST_READINGS], start=1)
        tried = [await _rival(subject, f"a model's reading {n}", code, ours, shown, True) for n, code in readings]
        failing = [each for each in tried if each]
        disputes = [dispute for _, _, dispute in failing]
        settlements = await settle(bench, subject.instruction, survey.statement, "ruling on readings", disputes)
        for found, settlement in zip(failing, settlements, strict=True):
            if settlement and settlement.side == "open":
                why = f"By {bench.model}'s reading, the instruction leaves that input open."
                _claim_open(subject, by_example or survey.quotes_on(path)[:1], ours, *found, why)
                return
    if by_example:
        summary = (
            f"The rule is given by example, and {len(inputs) - len(shown)} tested inputs are not among the examples."
        )
        bench.claim("tests_contradict_instruction", "by_example", summary, by_example)


def _squeezed(text: str) -> str:
    return re.sub(r"[\s'\"]", "", text)


def _after(subject: Subject, how: str) -> str:
    return f"{subject.source}\n_as_given = {subject.name}\n{subject.returning(f'_as_given(*{_SYMMETRIES[how]})')}"


async def _rival(
    subject: Subject, name: str, source: str, ours: Run, shown: Sequence[str], is_from_model: bool = False
) -> tuple[Run, Run, Dispute] | None:
    """Its graded run, its called run and where it differs, if it gives the examples exactly and fails."""
    bench, right = subject.bench, values_of(ours)
    trial = subject.called(f"{name}, on the tested inputs", source, ours.trial.calls)
    theirs = await bench.run(trial.model_copy(update={"is_from_model": is_from_model}))
    given = values_of(theirs)
    call = next((call for call in right if is_value(given[call]) and not _is_same(given[call], right[call])), None)
    if not (call and is_value(right[call]) and all(_is_same(given[each], right[each]) for each in shown)):
        return None
    graded = await bench.run(subject.graded(name, source, is_from_model=is_from_model))
    return (graded, theirs, Dispute(call, right[call], given[call])) if graded.failed else None


def _is_same(first: str, second: str) -> bool:
    """In the same order too."""
    return agree(first, second) and _squeezed(first) == _squeezed(second)


def _claim_open(
    subject: Subject, quotes: Sequence[Quote], ours: Run, graded: Run, theirs: Run, dispute: Dispute, why: str
) -> None:
    summary = (
        f"An answer that gives every example fails ({graded.trial.name}): {dispute.given} gives "
        f"{dispute.opposed[:200]}, and the key {dispute.held[:200]}. {why}"
    )
    steps = [
        (graded, f"Grade {graded.trial.name}."),
        (theirs, "Call it on the examples and the tested inputs."),
        (ours, "Call the reference alike: on the examples, the two agree."),
    ]
    quoted = [*quotes, *subject.grader_quotes]
    subject.bench.claim("tests_contradict_instruction", "other_reading", summary, quoted, steps, "contradiction")
