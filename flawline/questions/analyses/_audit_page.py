"""A split's suspects as the report shows them, with the scores that people's corrections give."""

import json
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence

from flawline.questions._grading import CORRECT
from flawline.questions._items import spelt_out, statement_of
from flawline.questions.analyses._decisions import KeyDecision, corrected_cases
from flawline.questions.analyses._structure import CONFLICTING_KEYS, DUPLICATE, EQUAL_CHOICES, key_positions
from flawline.questions.analyses._suspects import DISPUTED, LEAST_MODELS, OUTVOTED
from flawline.records import NOT_SCORED, Item, Json, Score
from flawline.report import standing
from flawline.report._cells import with_score
from flawline.report.content import (
    AuditedTask,
    AuditReport,
    Block,
    Evaluation,
    Numeric,
    Paragraph,
    Section,
    SplitReport,
    Table,
    Verbatim,
)
from flawline.report.wording import counted, p_equals

STRONG, WEAK, CONFIRMED, REJECTED = "strong", "weak", "flawed", "clean"
VERDICTS = {STRONG: "Read first", WEAK: "Weak sign", CONFIRMED: "Confirmed", REJECTED: "Rejected"}
FACE, CORRECTED = "Faults that need no model to see", "Scores with and without the corrections"
_LEAST_STRONG = 0.55
_SIGNS = {CONFLICTING_KEYS: "Conflicting keys", DUPLICATE: "Duplicates", EQUAL_CHOICES: "Equal choices"}
_KINDS = {OUTVOTED: "Models agree on another answer", DISPUTED: "Some models answer otherwise"} | _SIGNS
_DOUBTS = {
    OUTVOTED: "The key may be wrong: the models agree on another answer.",
    CONFLICTING_KEYS: "The same question stands twice, with different keys.",
    EQUAL_CHOICES: "Two of the choices are the same.",
    DISPUTED: "Some models answer otherwise. The key may be wrong, or the question hard.",
    DUPLICATE: "The same question stands twice.",
}
"""The most telling first."""
_MOST_NOTE_CHARS = 110
_MOST_ANSWER_CHARS = 40


def key_audit(
    split: SplitReport, items: Sequence[Item], rows: Sequence[Json], decisions: Mapping[str, KeyDecision]
) -> AuditReport:
    """`rows` are the split's of `audit_suspects`, in order."""
    suite, by_id = f"{split.benchmark.name}/{split.split}", {item.id: item for item in items}
    tasks = [_task(suite, by_id[row["task_id"]], row, decisions.get(row["task_id"])) for row in rows]
    counts = Counter(task.verdict for task in tasks)
    confirmed = [item_id for item_id, decision in decisions.items() if decision.is_confirmed]
    board = standing.leaderboard(split) if split.evaluations and confirmed else []
    corrected = {each.title: _corrected(each, decisions) for each in board if each.scores["accuracy"].value is not None}
    sections = [Section(FACE, _on_its_face(items, rows), is_public=True)]
    if corrected:
        sections.insert(0, Section(CORRECTED, _with_and_without(split, board, corrected, decisions), is_public=True))
    return AuditReport(
        suite=suite,
        state=_state(split, counts),
        verdict_counts={verdict: counts[verdict] for verdict in VERDICTS},
        tasks=tasks,
        sections=sections,
        benchmark=split.benchmark.name,
        split=split.split,
        dataset_hash=split.dataset_hash,
        flawed_item_ids=confirmed if corrected else (),
        command=shlex.join(["flawline", "audit", split.benchmark.name, "--split", split.split]),
        verdict_titles=VERDICTS,
        corrected=corrected,
        headline=_headline(split, counts),
        kind_titles=_KINDS,
    )


def _models(split: SplitReport) -> int:
    return len({each.model for each in split.evaluations if not each.is_baseline and _has_answered(each)})


def _headline(split: SplitReport, counts: Mapping[str, int]) -> str:
    questions = counted(split.items, "question")
    if counts[CONFIRMED]:
        more = f" Another {counts[STRONG]:,} should be read." if counts[STRONG] else ""
        return f"A fault is confirmed in {counts[CONFIRMED]:,} of the {questions}.{more}"
    if counts[STRONG]:
        return f"The key may be wrong in {counts[STRONG]:,} of the {questions}."
    if _models(split) < LEAST_MODELS:
        return f"It takes the answers of {LEAST_MODELS} models to tell which keys may be wrong."
    return "No key is under strong suspicion."


def _state(split: SplitReport, counts: Mapping[str, int]) -> str:
    models = _models(split)
    state = (
        f"Keys to read first, by the answers of {counted(models, 'model')}: {counts[STRONG]:,} of {split.items:,}. "
        f"With only a weak sign against them: {counts[WEAK]:,}. Models can be wrong together, so a person decides."
    )
    if models < LEAST_MODELS:
        state = (
            f"Too few models to rank the keys: {models} answered, and it takes {LEAST_MODELS}. Listed are only "
            "repeated questions, equal choices, and keys against which two agree. "
            f"Still to decide: {counts[STRONG] + counts[WEAK]:,}."
        )
    if counts[CONFIRMED] or counts[REJECTED]:
        state += f" People have confirmed {counts[CONFIRMED]:,} and rejected {counts[REJECTED]:,}."
    return state


def _has_answered(each: Evaluation) -> bool:
    failures = each.scores["format_failures"]
    return failures.successes != failures.n


def _task(suite: str, item: Item, row: Json, decision: KeyDecision | None) -> AuditedTask:
    verdict = STRONG if row["suspicion"] >= _LEAST_STRONG else WEAK
    kinds = list(filter(None, row["kinds"].split(",")))
    doubt = next((sentence for kind, sentence in _DOUBTS.items() if kind in kinds), row["reason"])
    key = " or ".join(spelt_out(item, answer) for answer in item.key["answers"]) or "none"
    blocks: list[Block] = [
        Paragraph(described(item, decision) if decision else doubt, is_lead=True),
        Paragraph(row["reason"]),
        Verbatim("Question", f"{statement_of(item.inputs)}\n\nKey: {key}"),
    ]
    if voters := json.loads(row["votes"]):
        answers = sorted(voters, key=lambda answer: -len(voters[answer]))
        cells = [
            [spelt_out(item, each) + ", the key" * (each in item.key["answers"]), ", ".join(voters[each])]
            for each in answers
        ]
        blocks.append(Table("", ("Answer", "Given by"), cells))
    if decision:
        verdict = CONFIRMED if decision.is_confirmed else REJECTED
    else:
        command = shlex.join(["flawline", "confirm", suite, item.id, "--by", "NAME"])
        answer = shlex.quote(row["suggested_answer"] or "KEY")
        lines = [
            f"# The key is wrong\n{command} --answer {answer}",
            f"# The question is bad\n{command}",
            f"# The key is right\n{command} --reject",
        ]
        blocks.append(Verbatim("To decide", "\n".join(lines)))
    return AuditedTask(item.id, verdict, "", blocks, kinds, _note(item, row["suggested_answer"]))


def _note(item: Item, suggested: str | None) -> str:
    question = " ".join(item.inputs["question"].split())
    if len(question) > _MOST_NOTE_CHARS:
        question = f"{question[:_MOST_NOTE_CHARS]}…"
    if suggested is None or not item.key["answers"]:
        return question
    key, rival = (each[:_MOST_ANSWER_CHARS] for each in (item.key["answers"][0], suggested))
    return f"The key is {key}, and the models say {rival}. {question}"


def described(item: Item, decision: KeyDecision) -> str:
    if not decision.is_confirmed:
        return f"{decision.by} found nothing wrong. {decision.reason}".strip()
    keys = " or ".join(spelt_out(item, answer) for answer in decision.answers)
    what = (
        f"corrected the key to {keys}" if keys else "found the question flawed, and the corrected scores leave it out"
    )
    return f"{decision.by} {what}. {decision.reason}".strip()


def _on_its_face(items: Sequence[Item], rows: Sequence[Json]) -> list[Block]:
    counts = Counter(kind for row in rows for kind in set(row["kinds"].split(",")))
    found = ", ".join(f"{title.lower()} {counts[kind]:,}" for kind, title in _SIGNS.items() if counts[kind])
    told = f"Questions with such a fault: {found}." if found else "No question is repeated, or has two equal choices."
    blocks: list[Block] = [Paragraph(told)]
    if positions := key_positions(items):
        total = sum(positions.counts.values())
        shares = ", ".join(f"{letter} {count / total:.0%}" for letter, count in positions.counts.items())
        verdict = (
            "favours some letters, which rewards a model that leans to them"
            if positions.is_lopsided
            else "favours no letter more than chance would"
        )
        blocks.append(Paragraph(f"The key's position {verdict}: {shares} (chi-squared test, {p_equals(positions.p)})."))
    return blocks


def _corrected(each: Evaluation, decisions: Mapping[str, KeyDecision]) -> Score:
    cases = corrected_cases(each.cases, decisions)
    trials = {case.item.id: None if case.outcome == NOT_SCORED else case.outcome == CORRECT for case in cases}
    return Score.rate("accuracy", trials)


def _with_and_without(
    split: SplitReport,
    board: Sequence[Evaluation],
    corrected: Mapping[str, Score],
    decisions: Mapping[str, KeyDecision],
) -> list[Block]:
    models = [each for each in board if not each.is_baseline and each.title in corrected]
    ranked = standing.contenders(models, split.benchmark.metrics[0])
    sides = [{each.title: each.scores["accuracy"] for each in models}, corrected]
    ranks = [standing._ranks({each.title: side[each.title].value for each in ranked}) for side in sides]
    rows = [
        [each.title, *(cell for side, rank in zip(sides, ranks, strict=True) for cell in _cells(each, side, rank))]
        for each in models
    ]
    confirmed = [each for each in decisions.values() if each.is_confirmed]
    rekeyed = sum(bool(each.answers) for each in confirmed)
    caption = f"{counted(rekeyed, 'key')} corrected, and {counted(len(confirmed) - rekeyed, 'question')} left out."
    return [Table(caption, ("Run", "As frozen", "Rank", "With corrections", "New rank"), rows, name="corrected scores")]


def _cells(each: Evaluation, scores: Mapping[str, Score], ranks: Mapping[str, int]) -> list[str]:
    score = scores[each.title]
    if score.value is None or score.low is None or score.high is None:
        return ["not scored", ""]
    shown = f"{score.value:.1%} ({score.successes}/{score.n}; {100 * score.low:.0f}–{100 * score.high:.0f}%)"
    return [with_score(shown, score), Numeric(ranks.get(each.title, ""))]
