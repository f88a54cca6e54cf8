"""A finding in words: what is wrong, the answer that was tried and its grade, and how to repeat it. No fix."""

import shlex
from collections.abc import Mapping

from flawline.audit._kinds import WORDS
from flawline.audit._standing import reach_in_words
from flawline.audit.records import CONDITIONS, Kind, Run, RunStatus, Verdict
from flawline.audit.verdicts import NO_OP, REFERENCE, Finding, Ruling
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
_GRADES: dict[RunStatus, str] = {
    "passed": "passed",
    "failed": "failed",
    "observed": "not graded",
    "timed_out": "none, as it ran out of time",
    "error": "none, as the grader gave no reward",
    "build_failed": "none, as the environment did not build",
}
_TRIAL_NAMES = {REFERENCE: "the task's own solution", NO_OP: "doing nothing"}
_SHOWN_CHARS = 2000
_MOST_SHOWN_RUNS = 3


def standing(finding: Finding) -> str:
    if finding.is_material:
        return "Proved flaw"
    return "Proved, but not counted" if finding.is_proved else "Not proved"


def _headline(ruling: Ruling, finding: Finding) -> str:
    """What is wrong with the task, in one sentence that claims no more than the runs show."""
    words, decision = WORDS[finding.claim.kind], ruling.decisions.get(finding.claim.id)
    if finding.is_proved and finding.claim.is_suite_wide:
        return words.proved
    if not finding.is_material:
        return f"{'Not counted' if finding.is_proved else 'Not proved'}: {_lowered(words.suspected)}"
    proved = "The task's answer key is wrong." if finding.claim.ground == "wrong_key" else words.proved
    return f"Rejected by {decision.by}: {_lowered(proved)}" if decision and not decision.is_confirmed else proved


def _standing_flaws(ruling: Ruling) -> list[Finding]:
    """Worst first. A finding that a person rejected is no longer held against the task."""
    rejected = {found for found, decision in ruling.decisions.items() if not decision.is_confirmed}
    return [finding for finding in ruling.material if finding.claim.id not in rejected]


def _lowered(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def replay_command(suite: str, task_id: str, run_id: str) -> str:
    dashes = ["--"] if suite.startswith("-") or task_id.startswith("-") else []
    return shlex.join(["flawline", "replay", *dashes, suite, task_id, run_id])


def write_up(suite: str, ruling: Ruling, finding: Finding) -> list[Block]:
    claim, runs = finding.claim, ruling.runs
    weight = reach_in_words(claim) if finding.is_material else finding.reason
    blocks: list[Block] = [
        Paragraph(_headline(ruling, finding), is_lead=True, is_literal=True),
        Paragraph(f"{claim.summary} {weight}", is_literal=True),
    ]
    graded = [runs[step.run] for step in claim.evidence if step.run in runs and runs[step.run].trial.is_graded]
    if graded:
        blocks += _attempt(graded[0])
    if finding.is_proved:
        blocks += map(_comparison, graded[1:_MOST_SHOWN_RUNS])
    if claim.evidence:
        # Each step is a comment of one line, so that the whole can be pasted into a shell.
        steps = [
            " ".join(f"# {step.text} {_ENDINGS[step.status]}".split())
            + f"\n{replay_command(suite, ruling.task.id, step.run)}"
            for step in claim.evidence
        ]
        blocks.append(Verbatim("To repeat it", "\n".join(steps)))
    if claim.quotes:
        quotes = "\n".join(f"{quote.file}, line {quote.line}: {quote.text}" for quote in claim.quotes)
        blocks.append(Verbatim("Where in the task", quotes))
    limit = _NOT_CLAIMED[claim.kind] if finding.is_proved else "that the task is flawed"
    blocks.append(Paragraph(f"This does not claim {limit}."))
    if decision := ruling.decisions.get(claim.id):
        word = "Confirmed" if decision.is_confirmed else "Rejected"
        blocks.append(
            Paragraph(f"{word} by {decision.by} on {decision.at[:10]}. {decision.reason}".strip(), is_literal=True)
        )
    return blocks


def _name_of(run: Run) -> str:
    name = _TRIAL_NAMES.get(run.trial.name, run.trial.name)
    return name if run.trial.condition == CONDITIONS[0] else f"{name}, with {run.trial.condition}"


def _grade_of(run: Run) -> str:
    return _GRADES[run.status] + ("" if run.reward is None else f", with a reward of {run.reward:g}")


def _comparison(run: Run) -> Verbatim:
    """A further run, which shows why the first ended as it did."""
    text = _under_headings({"Answer": run.trial.answer} | _traces(run), _SHOWN_CHARS)
    return Verbatim(f"Also tried: {_name_of(run)}. Its grade: {_grade_of(run)}", text, is_folded=True)


def _attempt(run: Run) -> list[Block]:
    caption, answer = f"The answer that was tried: {_name_of(run)}", _cut(run.trial.answer.strip("\n"), _SHOWN_CHARS)
    blocks: list[Block] = [
        Verbatim(caption, answer) if answer.strip() else Paragraph(f"{caption}.", is_literal=True),
        Paragraph(f"Its grade: {_grade_of(run)}."),
    ]
    if printed := _under_headings(_traces(run), _SHOWN_CHARS):
        blocks.append(Verbatim(f"What that run printed, on {run.backend}", printed, is_folded=True))
    return blocks


def describe_run(run: Run, most_chars: int = _SHOWN_CHARS) -> Verbatim:
    text = _under_headings({"Answer": run.trial.answer} | _traces(run), most_chars)
    reward = "" if run.reward is None else f", reward {run.reward:g}"
    return Verbatim(f"Run {run.id} ({run.trial.name}) on {run.backend}: {run.status}{reward}", text)


def _traces(run: Run) -> dict[str, str]:
    return {
        "It printed": run.answer_output,
        "Values": "\n".join(f"{call} → {value}" for call, value in zip(run.trial.calls, run.values, strict=False)),
        "The grader printed": run.output,
        "Deviations from the task's own harness": "\n".join(run.deviations),
    }


def _under_headings(parts: Mapping[str, str], most_chars: int) -> str:
    shown = {name: _cut(part.strip("\n"), most_chars) for name, part in parts.items() if part.strip()}
    return "\n\n".join(f"{name}:\n{part}" for name, part in shown.items())


def _cut(text: str, most_chars: int) -> str:
    return text if len(text) <= most_chars else f"{text[: most_chars // 2]}\n…\n{text[-most_chars // 2 :]}"
