"""The reference under three conditions, and the no-op. No probe counts without them."""

import re
from collections.abc import Callable, Sequence

from flawline.audit.bench import Bench, CannotAudit
from flawline.audit.folders._setting import departures
from flawline.audit.records import CONDITIONS, Ground, Run, Trial
from flawline.audit.tasks import Quote

# What stops a run here, and may well not stop it elsewhere or tomorrow.
_OF_THIS_MACHINE = re.compile(
    r"ModuleNotFoundError|ImportError|MemoryError|No space left|File too large|Temporary failure|Could not resolve|"
    r"no such host|[Nn]etwork is unreachable|[Cc]onnection (?:refused|reset|timed out)|i/o timeout|toomanyrequests|"
    r"Cannot connect to|exec format error|binary incompatibility"
)
_ENDINGS = {
    "timed_out": "ran into the time limit",
    "error": "got no reward",
    "build_failed": "could not be tried, as the environment did not build",
    "failed": "failed",
}


def is_of_this_machine(output: str) -> bool:
    """Whether a failure may come from what is lacking here, and not from the task or the answer."""
    return bool(_OF_THIS_MACHINE.search(output) or re.search(r": (?:command )?not found", output))


async def run_controls(
    bench: Bench,
    reference: Trial,
    no_op: Trial,
    quotes: Sequence[Quote],
    is_same_answer: Callable[[Run, Run], bool] = lambda first, second: True,
) -> Run | None:
    """The reference's passing run, or None if it is proved always to fail."""
    runs: list[Run] = []
    # A false clock upsets some libraries, so it is kept for graders that were seen to read one.
    reads_clock = any(claim.probe == "clock" for claim in bench.claims)
    # Flawline's own graders set their conditions themselves, so for an item these are only repeats.
    has_conditions = bench.task.layout != "item"
    for condition in CONDITIONS:
        condition = condition if reads_clock else condition.model_copy(update={"days_ahead": 0})
        runs.append(await bench.run(reference.model_copy(update={"condition": condition})))
        if runs[0].status == "timed_out" or (runs[0].passed and not has_conditions):
            break
    passing = next((run for run in runs if run.passed), None)
    if any(run.has_grade for run in runs):
        bench.probed.add("cannot_run")
    if passing is None:
        await _explain_failure(bench, runs, no_op, quotes)
        return None
    bench.condition = passing.trial.condition
    if sum(run.has_grade for run in runs) > 1:
        bench.probed.add("fragile_grading")
    if failing := next((run for run in runs if run.failed), None):
        is_same = is_same_answer(passing, failing)
        bench.claim(
            "fragile_grading",
            "regrade",
            f"The reference passes with {passing.trial.condition}, and fails with {failing.trial.condition}."
            + ("" if is_same else " The cause may lie in its own output, the shifted clock or a busy machine."),
            [quote for claim in bench.claims for quote in claim.quotes] or quotes,
            [(run, f"Grade the reference with {run.trial.condition}.") for run in (passing, failing)],
            "misscored" if is_same and not _OF_THIS_MACHINE.search(failing.output) else None,
            "reference",
        )
    return passing


async def _explain_failure(bench: Bench, runs: Sequence[Run], no_op: Trial, quotes: Sequence[Quote]) -> None:
    first = runs[0]
    steps = [(run, f"Run the reference{' again' * (run is not first)}.") for run in runs]
    summary = f"The reference {_ENDINGS[first.status]}."
    has_own_cause = all(
        run.status in ("failed", "build_failed") and not _OF_THIS_MACHINE.search(run.output + run.answer_output)
        for run in runs
    )
    if bench.runner.is_faithful and has_own_cause and not departures(bench.task):
        await bench.run(no_op)
        ground: Ground = "unmeetable" if first.status == "build_failed" else "reference_fails"
        bench.claim("cannot_run", "reference", f"{summary} It did so three times.", quotes, steps, ground)
        return
    bench.claim("cannot_run", "reference", summary, quotes, steps)
    if bench.model:
        await _diagnose(bench, first, quotes)
    lines = f"{first.answer_output}\n{first.output}".strip().splitlines()
    lines = [line for line in lines if not line.startswith("@@")]
    telling = next((line for line in lines if is_of_this_machine(line)), lines[-1] if lines else "")
    ending = f" It printed: {telling.strip()[:200]}" if telling else ""
    if "ModuleNotFoundError" in telling and not bench.runner.is_faithful:
        ending += ". --install fetches the packages that the task names, if they have wheels."
    raise CannotAudit(
        f"On {bench.runner.backend}, which may be the cause, the reference {_ENDINGS[first.status]}.{ending}"
    )


async def _diagnose(bench: Bench, run: Run, quotes: Sequence[Quote]) -> None:
    if opinion := (await bench.ask("diagnosis", log=f"{run.answer_output}\n{run.output}"[-4000:])).strip():
        summary = f"{bench.model}'s untested opinion of why the reference does not pass: {opinion[:600]}"
        bench.claim("cannot_run", "diagnosis", summary, quotes)
