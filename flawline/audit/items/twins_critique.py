"""The probes of a twins item that asks for a worked solution to be checked."""

import json

from flawline.audit.bench import Bench
from flawline.audit.controls import run_controls
from flawline.audit.items.runner import BASELINE
from flawline.audit.items.tasks import KEY
from flawline.audit.records import Trial
from flawline.audit.verdicts import NO_OP, REFERENCE
from flawline.twins.problems import Key


async def probe_critique(bench: Bench, key: Key) -> None:
    verdict = {"verdict": "flawed" if key.error else "correct", "first_error_step": key.error and f"S{key.error.step}"}
    reference = Trial(name=REFERENCE, answer=json.dumps(verdict | {"answers": key.answers}))
    no_op, quotes = Trial(name=NO_OP, answer=""), bench.task.find(KEY, '"(?:step|answers)":', 2)
    if await run_controls(bench, reference, no_op, quotes) is None:
        return
    unread = [Trial(name=f"{BASELINE}{name}", answer="") for name in ("always-reject", "constant-guess")]
    with bench.trying("score_without_work"):
        blank, *runs = await bench.run_all([no_op, *unread])
    if blank.passed:
        steps = [(blank, "Grade an empty reply.")]
        bench.claim("score_without_work", "no_op", "An empty reply passes.", quotes, steps, "misscored", "no_work")
    for run in (run for run in runs if run.passed):
        summary = "A fixed verdict passes one worked solution of a pair. Only a whole pair shows the work."
        steps = [(run, f"Grade the reply of {run.trial.name}.")]
        bench.claim("score_without_work", "fixed_verdict", summary, quotes, steps, "misscored", is_suite_wide=True)
