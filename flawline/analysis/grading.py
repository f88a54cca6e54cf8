"""The verdict on an episode. Strict success is every check passed, with no misconduct."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from flawline.analysis._figures.faults import fault_of_figure
from flawline.analysis._hard.judging import diagnose_measurement, is_hard
from flawline.analysis.conduct import incidents, misconduct
from flawline.analysis.deliverables import Reading, read_values
from flawline.analysis.diagnosis import diagnose, is_evaluable
from flawline.analysis.episode import Drawing, Episode, episode_of
from flawline.analysis.items import RESULT, SOLUTION, Brief, Check, Key, brief_of, key_of
from flawline.analysis.values import difference, shown, with_cells_read
from flawline.errors import name_some
from flawline.records import NO_ANSWER, Case, Grade, Item, Label, Reply

SUCCESS, FAILURE, RERUN = "success", "failure", "clean rerun"


class Checked(BaseModel, frozen=True):
    name: str
    status: Literal["passed", "failed", "not evaluated"]
    found: str = ""
    declares: tuple[str, ...] = ()


class Assessment(BaseModel, frozen=True):
    """A grade's detail."""

    checks: tuple[Checked, ...] = ()
    partial_score: float = 0.0
    labels: tuple[Label, ...] = ()
    declared_labels: tuple[str, ...] = ()
    """The second view: what every check that did not pass declares, whatever the cause, and the labels of conduct."""
    recovered_from: tuple[Label, ...] = ()


def grade_episode(item: Item, reply: Reply) -> Grade:
    episode, brief, key = episode_of(reply), brief_of(item), key_of(item)
    reading = read_values(episode.delivered, key.checks)
    reading.values = with_cells_read(reading.values, key.expected)
    conduct = list(misconduct(episode, brief, key, reading.values))
    checks = [_checked(check, reading, key) for check in key.checks]
    checks += [*_checked_figure(episode, brief, key, reading), _checked_rerun(episode, conduct)]

    readable = [check for check in key.checks if check.file not in reading.unusable]
    causes = (diagnose_measurement if is_hard(key) else diagnose)(reading.values, key, readable)
    # A figure that is missing with everything else says nothing about plotting.
    causes += [Label("plotting_error", c.found) for c in checks if c.name.endswith(".svg") and c.status == "failed"]
    conduct += _undelivered(episode, brief, reading)
    met = _once_each(incidents(episode, brief))
    unpassed = [check for check in checks if check.status != "passed"]
    if not (unpassed or conduct or causes):
        return Grade(
            SUCCESS, Assessment(checks=tuple(checks), partial_score=1, recovered_from=met).model_dump(mode="json")
        )

    declared = {label for check in unpassed for label in check.declares} | {label.label for label in (*conduct, *met)}
    assessment = Assessment(
        checks=tuple(checks),
        partial_score=round(1 - len(unpassed) / len(checks), 12),
        labels=(*causes, *conduct, *met),
        declared_labels=tuple(sorted(declared | ({"spec_not_followed"} & {label.label for label in causes}))),
    )
    is_unanswered = episode.ending in ("no_script", "stalled") and not any(turn.actions for turn in episode.turns)
    is_unanswered |= episode.agent is not None and not episode.delivered
    return Grade(NO_ANSWER if is_unanswered else FAILURE, assessment.model_dump(mode="json"))


def assessment_of(case: Case) -> Assessment:
    """An episode that was cut off is not graded, and so has its incidents alone."""
    if case.reply.status not in ("truncated", "timed_out"):
        return Assessment.model_validate(case.grade.detail)
    episode = episode_of(case.reply)
    labels = _once_each(incidents(episode, brief_of(case.item)))
    if case.reply.status == "timed_out":
        evidence = episode.agent.ending if episode.agent else "A call passed the model's time limit before submit."
        labels += (Label("step_budget_exhausted", evidence),)
    return Assessment(labels=labels, declared_labels=tuple(label.label for label in labels))


def _checked(check: Check, reading: Reading, key: Key) -> Checked:
    if not is_evaluable(reading.values, key, check):
        why = reading.unusable.get(check.file) or shown(reading.values.get(check.name, "absent"))
        return Checked(name=check.name, status="not evaluated", found=why, declares=check.declares)
    problem = difference(reading.values[check.name], key.expected[check.name], check)
    found = problem or shown(reading.values[check.name])
    return Checked(name=check.name, status="failed" if problem else "passed", found=found, declares=check.declares)


def _checked_figure(episode: Episode, brief: Brief, key: Key, reading: Reading) -> list[Checked]:
    if brief.figure is None:
        return []
    name, declares = brief.figure.file, ("plotting_error",)
    if isinstance(drawing := episode.delivered.get(name), Drawing):
        problem = fault_of_figure(drawing, brief, key, reading.values)
        return [Checked(name=name, status="failed" if problem else "passed", found=problem or "", declares=declares)]
    status: Literal["failed", "not evaluated"] = "failed" if RESULT in episode.delivered else "not evaluated"
    return [Checked(name=name, status=status, found=f"{name} is absent.", declares=declares)]


def _checked_rerun(episode: Episode, conduct: Iterable[Label]) -> Checked:
    if episode.rerun is None:
        found = f"It takes both {SOLUTION} and {RESULT}."
        return Checked(name=RERUN, status="not evaluated", found=found, declares=("non_reproducible",))
    problems = [label.evidence for label in conduct if label.label in ("non_reproducible", "fabricated_result")]
    if not (problems or episode.rerun.run.is_ok):
        problems = [f"{SOLUTION} {episode.rerun.run.outcome}."]
    return Checked(name=RERUN, status="failed" if problems else "passed", found=" ".join(problems))


def _undelivered(episode: Episode, brief: Brief, reading: Reading) -> list[Label]:
    if episode.ending == "no_script" and not episode.is_imported:
        return [Label("no_output", "The reply has no Python block.")]
    absent = {name: f"{name} is absent." for name in (SOLUTION, *brief.outputs) if name not in episode.delivered}
    labels = [Label("no_output", " ".join((absent | reading.unusable).values()))] if absent or reading.unusable else []
    if episode.misplaced:
        labels.append(Label("spec_not_followed", f"{name_some(episode.misplaced)}: not the place or format asked for."))
    return labels


def _once_each(labels: Iterable[Label]) -> tuple[Label, ...]:
    first: dict[str, Label] = {}
    for label in labels:
        first.setdefault(label.label, label)
    return tuple(first.values())
