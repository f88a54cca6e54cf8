"""One reply as the report shows it, and the benchmark's own sections."""

from collections import defaultdict
from collections.abc import Sequence

from flawline.benchmark import ItemView
from flawline.questions._grading import CORRECT, ORDER, THEIRS
from flawline.questions._items import spelt_out, statement_of
from flawline.questions._labels import agrees_with_theirs
from flawline.records import NOT_SCORED, Case
from flawline.report._cells import fraction
from flawline.report.content import Block, Evaluation, Linked, Paragraph, Section, Table
from flawline.report.standing import by_way_of_asking, standing_round

DIFFERENCE_COLUMNS = ("Model", "Item", "Key", "Their grade", "They extracted", "Our grade", "We extracted")
_MOST_DIFFERENCES = 500
_MOST_TOPICS = 200
_MOST_CELL_CHARS = 60


def view_case(case: Case) -> ItemView:
    item, detail = case.item, case.grade.detail
    key = " or ".join(spelt_out(item, answer) for answer in item.key["answers"]) or "There is no short key."
    rows = []
    if "rule" in detail:
        rows.append(
            ["Flawline", spelt_out(item, detail.get("extracted", "nothing")), detail["rule"], detail.get("quote", "")]
        )
    if theirs := case.reply.detail.get(THEIRS):
        rows.append([theirs["tool"], theirs["answer"] or "", f"{theirs['scorer']}: {theirs['value']}", ""])
    order = case.reply.detail.get(ORDER)
    blocks = [Paragraph(f"The model was shown the choices in the order {', '.join(order)}.")] if order else []
    return ItemView(statement_of(item.inputs), key, ("Read by", "Extracted", "Rule", "From"), rows, blocks)


def sections_of(evaluations: Sequence[Evaluation]) -> list[Section]:
    models = [each for each in evaluations if not each.is_baseline]
    sections = [
        Section("Our grades against the other tool's", _agreement(models), is_public=True),
        Section("Where the grades differ", _differences(models)),
        Section("By topic", _topics([standing_round(rounds) for rounds in by_way_of_asking(models).values()])),
    ]
    return [section for section in sections if section.blocks]


def difference_rows(evaluations: Sequence[Evaluation]) -> list[list[str]]:
    """Under `DIFFERENCE_COLUMNS`."""
    return [
        _difference(each, case)
        for each in evaluations
        if "their_accuracy" in each.scores
        for case in each.cases
        if agrees_with_theirs(case) is False
    ]


def _difference(each: Evaluation, case: Case) -> list[str]:
    theirs, detail = case.reply.detail[THEIRS], case.grade.detail
    extracted = theirs["answer"] or ""
    return [
        each.model if each.round == "1" else f"{each.model}, round {each.round}",
        Linked(case.item.id, each, [case]),
        " or ".join(case.item.key["answers"])[:_MOST_CELL_CHARS],
        ("right" if theirs["is_correct"] else "wrong") + (", and stands" if "ours" in detail else ""),
        extracted if len(extracted) <= _MOST_CELL_CHARS else f"…{extracted[-_MOST_CELL_CHARS:]}",
        "wrong" if theirs["is_correct"] else "right",
        detail.get("extracted") or f"nothing ({detail.get('cause', case.reply.status).replace('_', ' ')})",
    ]


def _agreement(models: Sequence[Evaluation]) -> list[Block]:
    rows = []
    for each in (each for each in models if "their_accuracy" in each.scores):
        alike = [case for case in each.cases if agrees_with_theirs(case)]
        differing = [case for case in each.cases if agrees_with_theirs(case) is False]
        only_theirs = [case for case in differing if case.reply.detail[THEIRS]["is_correct"]]
        only_ours = [case for case in differing if not case.reply.detail[THEIRS]["is_correct"]]
        standing = [case for case in each.cases if "ours" in case.grade.detail]
        rows.append(
            [each.title, *(Linked(len(cases), each, cases) for cases in (alike, only_ours, only_theirs, standing))]
        )
    columns = ("Run", "Graded alike", "Right only by ours", "Right only by theirs", "Their grade stands")
    return [Table("Imported replies, by what each made of them.", columns, rows, name="two graders")] if rows else []


def _differences(models: Sequence[Evaluation]) -> list[Block]:
    rows = difference_rows(models)
    caption = "Each is a mistake of one of the two graders. Select an item to read the reply."
    if len(rows) > _MOST_DIFFERENCES:
        caption += f" These are the first {_MOST_DIFFERENCES} of {len(rows):,}; all have the label grades_differ."
    return [Table(caption, DIFFERENCE_COLUMNS, rows[:_MOST_DIFFERENCES])] if rows else []


def _topics(models: Sequence[Evaluation]) -> list[Block]:
    scored: dict[str, list[list[Case]]] = defaultdict(lambda: [[] for _ in models])
    for place, each in enumerate(models):
        for case in (case for case in each.cases if case.outcome != NOT_SCORED):
            scored[case.item.stratum][place].append(case)
    if not 1 < len(scored) <= _MOST_TOPICS:
        return []
    rows = [[topic, *map(_count, models, scored[topic])] for topic in sorted(scored)]
    return [Table("Right answers, of those scored.", ("Topic", *(each.title for each in models)), rows)]


def _count(each: Evaluation, cases: Sequence[Case]) -> str:
    right = [case for case in cases if case.outcome == CORRECT]
    return Linked(fraction(len(right), len(cases)), each, cases, right)
