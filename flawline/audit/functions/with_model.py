"""What a model adds to a function task's audit. Its solutions count only as a panel that is of one mind."""

from collections.abc import Sequence
from dataclasses import dataclass

from flawline.audit._disputes import MOST_CASES, Dispute, settle
from flawline.audit.functions.by_examples import PATIENT_S
from flawline.audit.functions.panel import Solution, gather_panel, panel_steps, programs_in, statement_of, valid_calls
from flawline.audit.functions.subject import Subject, values_of
from flawline.audit.proposals import broken_requirement
from flawline.audit.python.examples import Example
from flawline.audit.python.inputs import Arguments
from flawline.audit.python.source import call_text, literal_arguments
from flawline.audit.python.values import agree, differ
from flawline.audit.reading.function_files import PROMPT, SOLUTION, TESTS
from flawline.audit.records import SOLVES, Kind, Origin, Run
from flawline.audit.skills import required_skills
from flawline.audit.tasks import Quote

_LEAST_PANEL = 2
_MOST_NEAR_MISSES = 4
_CALLS_A_SUSPECT = 2


@dataclass(frozen=True)
class Suspect:
    """An answer that passed, and that may be wrong."""

    kind: Kind
    description: str
    run: Run
    quotes: Sequence[Quote]
    origin: Origin


async def probe_with_model(
    subject: Subject, reference: Run, sound: list[Example], known: list[Arguments], survivors: list[Suspect]
) -> None:
    bench, statement = subject.bench, statement_of(subject)
    calls = await valid_calls(subject, statement, known)
    tested = [call_text(subject.name, each) for each in known]
    asked = list(dict.fromkeys([*tested, *calls]))
    ours = await bench.run(subject.called("reference on many inputs", subject.source, asked, 2))
    with bench.trying("tests_contradict_instruction"):
        panel = await gather_panel(subject, statement, sound, asked)
    suspects = [*survivors, *await _proposed_suspects(subject, statement)]
    await _try_without_skills(subject, statement)
    if len(panel) < _LEAST_PANEL:
        return
    values = [values_of(each.called) for each in panel]
    agreed = {call: values[0][call] for call in asked if all(agree(each[call], values[0][call]) for each in values)}
    bench.measures[SOLVES] = any(each.graded.passed for each in panel)
    if all(each.graded.failed for each in panel):
        await _claim_right_answer_fails(subject, panel, agreed, tested, ours)
    elif all(each.graded.passed for each in panel):
        right = values_of(ours)
        disputed = [call for call in calls if call in agreed and differ(agreed[call], right[call])]
        if disputed:
            await _claim_wrong_reference(
                subject, panel, [Dispute(c, agreed[c], right[c]) for c in disputed], reference, ours
            )
        supported = {call: value for call, value in agreed.items() if agree(value, right[call])}
        await _try_suspects(subject, suspects, supported, panel)


async def _first_settled(subject: Subject, step: str, disputes: Sequence[Dispute]) -> tuple[str, list[Quote]]:
    """The first call that the instruction settles as is held, and the words that do. Or else the first, with none."""
    settlements = await settle(subject.bench, PROMPT, statement_of(subject), step, disputes)
    for dispute, settlement in zip(disputes, settlements, strict=True):
        if settlement and settlement.side == "held" and settlement.quote:
            return dispute.given, [settlement.quote]
    return disputes[0].given, []


async def _claim_wrong_reference(
    subject: Subject, panel: Sequence[Solution], disputes: Sequence[Dispute], reference: Run, ours: Run
) -> None:
    bench = subject.bench
    call, words = await _first_settled(subject, "ruling on the reference", disputes)
    dispute = next(each for each in disputes if each.given == call)
    difference = (
        f"{call} gives {dispute.opposed}, where {len(panel)} independent solutions that also pass give {dispute.held}"
    )
    bench.claim(
        "weak_tests",
        "wrong_reference",
        f"The reference passes, yet is wrong: {difference}."
        if words
        else f"On the reference, {difference}. Nothing shows that the instruction settles that input.",
        [*words, *bench.task.find(SOLUTION, rf"def {subject.name}\b", 1), *subject.grader_quotes],
        [
            (reference, "Grade the reference."),
            (ours, f"Call {call} on it: it gives {dispute.opposed}."),
            *panel_steps(panel, call),
        ],
        "wrong_key" if words else None,
    )


async def _claim_right_answer_fails(
    subject: Subject, panel: Sequence[Solution], agreed: dict[str, str], tested: list[str], ours: Run
) -> None:
    right = values_of(ours)
    disputed = [call for call in tested if call in agreed and differ(agreed[call], right[call])]
    if not disputed:
        return
    # Solutions that match none of the tests, or part ways on some, may have misread the task.
    is_sound = all(call in agreed for call in tested) and len(disputed) < len(set(tested))
    call, words = await _first_settled(subject, "ruling on tests", [Dispute(c, agreed[c], right[c]) for c in disputed])
    task = subject.bench.task
    lines = [
        task.quote(TESTS, number)
        for number, line in enumerate(task.text(TESTS).split("\n"), start=1)
        if call
        in [call_text(subject.name, each) for each in literal_arguments(line.strip(), subject.name, "candidate")]
    ]
    subject.bench.claim(
        "tests_contradict_instruction",
        "right_answer_fails",
        f"{len(panel)} independent solutions fail: they agree that {call} gives {agreed[call]}, "
        f"and the key gives {right[call]}.",
        [*(words or task.opening(PROMPT)), *(lines[:1] or subject.grader_quotes)],
        [*panel_steps(panel, call), (ours, f"Call the reference alike: it gives {right[call]}.")],
        "misscored" if is_sound and words else None,
        "model",
        relies_on=[SOLVES],
    )


async def _proposed_suspects(subject: Subject, statement: str) -> list[Suspect]:
    bench, suspects = subject.bench, []
    for code in programs_in(subject, await bench.ask("function_shortcut", statement=statement))[-1:]:
        run = await bench.run(subject.graded("model's shortcut", code, 2, is_from_model=True))
        suspects.append(Suspect("score_without_work", "a shortcut that a model wrote", run, [], "model"))
    near_misses = programs_in(subject, await bench.ask("function_near_misses", statement=statement))
    for number, code in enumerate(near_misses[:_MOST_NEAR_MISSES], start=1):
        if quote := broken_requirement(bench.task, PROMPT, code):
            run = await bench.run(subject.graded(f"near miss {number}", code, 2, is_from_model=True))
            suspects.append(Suspect("weak_tests", "a near miss that a model wrote", run, [quote], "near_miss"))
    return [suspect for suspect in suspects if suspect.run.passed]


async def _try_suspects(
    subject: Subject, suspects: Sequence[Suspect], supported: dict[str, str], panel: Sequence[Solution]
) -> None:
    bench = subject.bench
    trials = [
        subject.called(f"{each.run.trial.name} on many inputs", each.run.trial.answer, [*supported], 2)
        for each in suspects
    ]
    cases = []
    for suspect, called in zip(suspects, await bench.run_all(trials), strict=True):
        given = values_of(called)
        disputes = [
            Dispute(call, value, given[call]) for call, value in supported.items() if differ(value, given[call])
        ]
        if not bench.has_proved(suspect.kind):
            cases += [(suspect, called, dispute) for dispute in disputes[:_CALLS_A_SUSPECT]]
    cases = cases[:MOST_CASES]
    disputes = [dispute for _, _, dispute in cases]
    settlements = await settle(bench, PROMPT, statement_of(subject), "ruling on answers that pass", disputes)
    for (suspect, called, dispute), settlement in zip(cases, settlements, strict=True):
        # A shortcut that is right on most inputs has done most of the work.
        given = values_of(called)
        wrong = sum(differ(value, given[call]) for call, value in supported.items())
        kind: Kind = suspect.kind if wrong > len(supported) / 2 else "weak_tests"
        if settlement and settlement.side == "held" and settlement.quote and not bench.has_proved(kind):
            call = dispute.given
            bench.claim(
                kind,
                suspect.origin,
                f"A wrong answer passes ({suspect.description}): {call} gives {dispute.opposed}, where the reference "
                f"and {len(panel)} independent solutions give {dispute.held}.",
                [settlement.quote, *suspect.quotes, *subject.grader_quotes],
                [
                    (suspect.run, f"Grade {suspect.description}."),
                    (called, f"Call {call} on it: it gives {dispute.opposed}."),
                    *panel_steps(panel, call),
                ],
                "misscored",
                suspect.origin,
            )


async def _try_without_skills(subject: Subject, statement: str) -> None:
    bench = subject.bench
    for skill in required_skills(bench.task, PROMPT):
        approach = f"Whatever the statement says, do not use {skill.name}."
        reply = await bench.ask("function_solution", f"without {skill.name}", statement=statement, approach=approach)
        for code in programs_in(subject, reply)[-1:]:
            run = await bench.run(subject.graded(f"solution without {skill.name}", code, PATIENT_S, is_from_model=True))
            if run.passed and skill.is_absent_from(code) and not bench.has_proved("skill_not_tested"):
                summary = f"The instruction asks for {skill.name}, and a model's answer without it passes."
                steps = [(run, f"Grade the answer, and see that it does not use {skill.name}.")]
                bench.claim("skill_not_tested", "rule", summary, [skill.quote], steps, "misscored", "model")
