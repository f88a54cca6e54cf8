"""A model's independent solutions to a twins problem, set against its key."""

from flawline.audit.bench import Bench
from flawline.audit.proposals import APPROACHES
from flawline.audit.records import REJECTS, SOLVES, Ground, Run, Trial
from flawline.audit.tasks import Quote
from flawline.twins.answers import read_answer
from flawline.twins.asking import UNWARNED, render_prompt
from flawline.twins.grading import matches
from flawline.twins.problems import Key, Problem

STATEMENT = "statement"


async def ask_for_solutions(bench: Bench, problem: Problem, key: Key, reference: Run, quotes: list[Quote]) -> None:
    """To answer a flawed problem is the very mistake that twins measures, so the model is told of the defect."""
    prompt, runs, readings = render_prompt(problem, UNWARNED), [], []
    template = "alleged_defect" if key.flaw else "second_opinion"
    for number, approach in enumerate(APPROACHES, start=1):
        defect = key.flaw.description if key.flaw else ""
        reply = await bench.ask(template, f"solution {number}", prompt=prompt, approach=approach, defect=defect)
        if (answer := read_answer(reply, problem)) is None:
            return
        runs.append(await bench.run(Trial(name=f"independent solution {number}", answer=reply, is_from_model=True)))
        readings.append(
            {}
            if answer.declines
            else {name: each.value for name, each in answer.readings.items() if each.value is not None}
        )
    bench.measures[REJECTS if key.flaw else SOLVES] = any(run.passed for run in runs)
    first = readings[0]
    is_agreed = len(first) == len(problem.quantities) and all(matches(each, first, Key()) for each in readings)
    if not is_agreed or not all(run.failed for run in runs):
        return
    shown = ", ".join(f"{name} = {value}" for name, value in first.items())
    steps = [
        (reference, "Grade the key."),
        *((run, f"Grade {run.trial.name}, a model's, which gives {shown}.") for run in runs),
    ]
    if key.flaw:
        summary = (
            f"It is marked as impossible, yet {len(runs)} solutions that were told of the defect agree on {shown}."
        )
    else:
        summary = f"{len(runs)} independent solutions agree on {shown}, and the key fails them all."
    # A generated key has two solvers or a certificate behind it, which outweigh a model.
    ground: Ground | None = None if key.family else "wrong_key"
    quotes = [*bench.task.opening(STATEMENT), *quotes]
    probe = "solvable" if key.flaw else "wrong_key"
    bench.claim(
        "tests_contradict_instruction",
        probe,
        summary,
        quotes,
        steps,
        ground,
        relies_on=[SOLVES, REJECTS] if key.flaw else [SOLVES],
        reading=first,
    )
