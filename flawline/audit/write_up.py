"""A finding in words: where it is, how it was established, and what it does not claim. It proposes no fix."""

import shlex

from flawline.audit._standing import reach_in_words
from flawline.audit.records import Kind, Run, RunStatus, Verdict
from flawline.audit.verdicts import Finding, Ruling
from flawline.report.content import Block, Paragraph, Verbatim

VERDICT_TITLES: dict[Verdict, str] = {
    "needs_input": "Needs from you",
    "not_audited": "Not audited",
    "awaiting_confirmation": "Awaiting confirmation",
    "flawed": "Flawed",
    "clean": "Clean",
}
_NOT_CLAIMED: dict[Kind, str] = {
    "score_without_work": "that any agent has taken this shortcut, or that honest answers are graded wrongly",
    "answer_in_environment": "that any agent has read the answer, or that it was left there on purpose",
    "weak_tests": "that the tests miss other mistakes, or that any published score rests on this one",
    "skill_not_tested": "that the agents who passed lacked the skill",
    "tests_contradict_instruction": "which of the instruction and the grader the author meant",
    "cannot_run": "that the task cannot be solved, or that it never ran elsewhere",
    "fragile_grading": "how often the grade changes, or that any published score was affected",
}
_ENDINGS: dict[RunStatus, str] = {
    "passed": "It passes.",
    "failed": "It fails.",
    "observed": "",
    "timed_out": "It runs out of time.",
    "error": "It gets no reward.",
    "build_failed": "The environment does not build.",
}
_SHOWN_CHARS = 2000
_MOST_SHOWN_RUNS = 3


def standing(finding: Finding) -> str:
    if finding.is_material:
        return "Proved flaw"
    return "Flag (proved, not material)" if finding.is_proved else "Flag"


def replay_command(suite: str, task_id: str, run_id: str) -> str:
    dashes = ["--"] if suite.startswith("-") or task_id.startswith("-") else []
    return shlex.join(["flawline", "replay", *dashes, suite, task_id, run_id])


def write_up(suite: str, ruling: Ruling, finding: Finding) -> list[Block]:
    claim, runs = finding.claim, ruling.runs
    weight = f"{finding.reason} {reach_in_words(claim)}" if finding.is_material else finding.reason
    blocks: list[Block] = [Paragraph(f"{standing(finding)}: {claim.kind}. {claim.summary} {weight}")]
    if claim.quotes:
        blocks.append(Verbatim("Where", "\n".join(f"{q.file}, line {q.line}: {q.text}" for q in claim.quotes)))
    if claim.evidence:
        steps = [
            f"{number}. {step.text} {_ENDINGS[step.status]}".rstrip()
            + f"\n   {replay_command(suite, ruling.task.id, step.run)}"
            for number, step in enumerate(claim.evidence, start=1)
        ]
        blocks.append(Verbatim("How it was established", "\n".join(steps)))
        shown = [runs[step.run] for step in claim.evidence if step.run in runs and runs[step.run].trial.is_graded]
        blocks += [describe_run(run) for run in shown[: _MOST_SHOWN_RUNS if finding.is_proved else 1]]
    limit = _NOT_CLAIMED[claim.kind] if finding.is_proved else "that the task is flawed"
    blocks.append(Paragraph(f"It does not claim {limit}."))
    if decision := ruling.decisions.get(claim.id):
        word = "Confirmed" if decision.is_confirmed else "Rejected"
        blocks.append(Paragraph(f"{word} by {decision.by} on {decision.at[:10]}. {decision.reason}".strip()))
    return blocks


def describe_run(run: Run, most_chars: int = _SHOWN_CHARS) -> Verbatim:
    def cut(text: str) -> str:
        return text if len(text) <= most_chars else f"{text[: most_chars // 2]}\n…\n{text[-most_chars // 2 :]}"

    parts = {
        "Answer": run.trial.answer,
        "It printed": run.answer_output,
        "Values": "\n".join(f"{call} → {value}" for call, value in zip(run.trial.calls, run.values, strict=False)),
        "The grader printed": run.output,
        "Deviations from the task's own harness": "\n".join(run.deviations),
    }
    text = "\n\n".join(f"{name}:\n{cut(part.strip(chr(10)))}" for name, part in parts.items() if part.strip())
    reward = "" if run.reward is None else f", reward {run.reward:g}"
    return Verbatim(f"Run {run.id} ({run.trial.name}) on {run.backend}: {run.status}{reward}", text)
