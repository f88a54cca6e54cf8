"""List a question set's suspect keys, and record a person's decision on one."""

from collections.abc import Sequence
from dataclasses import dataclass

from assets.audit.sources import split_of
from assets.publishing.evaluations import current_splits
from assets.publishing.suspects import has_suspects, read_key_audits, stored_suspects
from flawline._storable import storable
from flawline.errors import RefusedInput
from flawline.questions._items import Question, choices_of
from flawline.questions._sources.keys import ChoiceKeys, answers_of, is_short
from flawline.questions.analyses._decisions import KeyDecision, hash_of
from flawline.records import Item, Json
from flawline.report.content import AuditReport
from pipelines.instance.launcher import Launcher
from pipelines.operations.report import publish
from pipelines.operations.run import run
from pipelines.operations.show import find_item
from pipelines.operations.sql import fresh_warehouse
from resources.progress import Log
from resources.project import Project
from resources.storage.corrections import Corrections
from schemas.names import Partition, check_name
from schemas.options.audit import AuditOptions
from schemas.options.run import RunOptions


@dataclass(frozen=True)
class AuditedKeys:
    """Each split's audit, with its rows of `audit_suspects`."""

    audits: Sequence[tuple[AuditReport, Sequence[Json]]]
    is_complete: bool


@dataclass(frozen=True)
class Proposal:
    """A decision that is not stored yet, and what it is about."""

    split: Partition
    item: Item
    suspicion: str
    decision: KeyDecision


def is_question_suite(suite: str) -> bool:
    split = split_of(suite)
    return split is not None and has_suspects(split.benchmark)


def audit_keys(
    project: Project,
    benchmark: str,
    splits: Sequence[str],
    suite: str | None,
    models: Sequence[str],
    options: AuditOptions,
    log: Log,
) -> AuditedKeys:
    """Each of `models` first answers the split, as in a run, and then votes with the rest."""
    if suite is not None:
        raise RefusedInput(f"--suite goes with a path. To audit a folder named {benchmark}, write ./{benchmark}.")
    chosen = [project.splits.manifest(benchmark, check_name("split", name)).split for name in dict.fromkeys(splits)]
    chosen = chosen or [each.split for each in project.splits.all(benchmark)]
    if not chosen:
        raise RefusedInput(f"{benchmark} has no split to audit. Start with `flawline import {benchmark} PATH`.")
    if models and options.budget_usd is not None and len(chosen) > 1:
        raise RefusedInput("With --budget-usd, name one split with --split.")
    asking = RunOptions(round=options.round, budget_usd=options.budget_usd)
    succeeded = []
    for split in chosen if models else ():
        evaluated = run(project, [benchmark], models, split, asking, log)
        succeeded.append(evaluated.is_complete)
        for problem in (problem for summary in evaluated.summaries for problem in summary.problems):
            log(problem)
    return _published(project, benchmark, chosen, all(succeeded), log)


def _published(project: Project, benchmark: str, splits: Sequence[str], is_complete: bool, log: Log) -> AuditedKeys:
    with Launcher(project, log) as launcher:
        is_published = publish(launcher)
    audits = read_key_audits(project, [each for each in current_splits(project, [benchmark]) if each.split in splits])
    listed = [(each, stored_suspects(project, Partition(benchmark, str(each.split)))) for each in audits]
    return AuditedKeys(listed, is_complete and is_published)


def propose_key_decision(
    project: Project, suite: str, item_id: str, by: str, is_confirmed: bool, reason: str, answers: Sequence[str]
) -> Proposal:
    """Any item may be decided on, suspect or not."""
    split = split_of(suite)
    assert split
    item = find_item(project, split, item_id, lambda note: None)
    if not by.strip() or not by.isprintable():
        raise RefusedInput("--by needs the name of the person who decides.")
    if answers and not is_confirmed:
        raise RefusedInput("--reject says that the key is right, and cannot go with --answer.")
    keys = _keys(item, answers) if answers else []
    with fresh_warehouse(project):
        reasons = {row["task_id"]: row["reason"] for row in stored_suspects(project, split)}
    decision = KeyDecision(item.id, hash_of(item), is_confirmed, by.strip(), storable(reason), keys)
    return Proposal(split, item, reasons.get(item.id, "Nothing speaks against its key."), decision)


def _keys(item: Item, answers: Sequence[str]) -> list[str]:
    """A choice is named by its letter or its text."""
    written = answers_of(list(answers))
    if not written or not is_short(written):
        raise RefusedInput("--answer needs the right key, in one short line.")
    question = Question("--answer", item.id, item.inputs["question"], written, tuple(choices_of(item)))
    keys = list(dict.fromkeys(ChoiceKeys(base="none").as_letters(question).answers))
    if set(keys) == set(item.key["answers"]):
        raise RefusedInput(f"The key of {item.id} is {' or '.join(keys)} already. If it is right, use --reject.")
    return keys


def decide_on_key(project: Project, proposal: Proposal, log: Log) -> AuditedKeys:
    Corrections(project.data, proposal.split).decide(proposal.decision)
    return _published(project, proposal.split.benchmark, [proposal.split.split], True, log)
