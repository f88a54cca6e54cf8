"""How the hits were matched and why the misses missed, with prediction and truth side by side."""

from collections import defaultdict
from collections.abc import Sequence

from flawline.papers._sound import is_sound
from flawline.papers.analyses.cells import NONE, item_cell, name_of, scored, share_cell, shorten
from flawline.papers.grading import graded_excerpts, region_of
from flawline.papers.items import key_of
from flawline.papers.labelling import HIT_CLASSES, MISS_CLASSES, NOT_IN_PAPER, REGIONS, classify
from flawline.papers.scoring import hits_of
from flawline.records import NO_ANSWER, Case
from flawline.report.content import Block, Contrast, Evaluation, Numeric, Paragraph, Section, Table

_CLASSES = MISS_CLASSES | HIT_CLASSES
_EXAMPLES = 2
_MOST_LISTED = 25


def _class_of(case: Case) -> str:
    return classify(case)[0].label if case.outcome in ("hit", "miss") else case.outcome


def distribution(models: Sequence[Evaluation]) -> Section:
    blocks: list[Block] = [
        Paragraph(
            "Each scored paper has one class. A miss is classed by where its excerpts lie, and then by the judge. "
            "A wrong error may be a real one: only the planted error counts."
        )
    ]
    for each in models:
        cases = scored(each)
        classes = [_class_of(case) for case in cases]
        rows = [
            (description, share_cell(each, cases, [found == name for found in classes]))
            for name, description in (_CLASSES | {NO_ANSWER: "No answer: cut off, timed out or unreadable"}).items()
            if name in classes or (name in MISS_CLASSES and name != "found_no_error")
        ]
        invented = [any(label.label == NOT_IN_PAPER for label in case.labels) for case in cases]
        rows.append(("In any class: some excerpt is not in the paper", share_cell(each, cases, invented)))
        blocks.append(Table(name_of(each), (f"Class, for {each.title}", "Papers"), rows, name=f"classes {each.model}"))
    return Section("Failure taxonomy", blocks, is_public=True)


def examples(evaluation: Evaluation) -> Section:
    by_class = defaultdict(list)
    for case in scored(evaluation):
        by_class[_class_of(case)].append(case)
    blocks: list[Block] = []
    for name, description in _CLASSES.items():
        if not (cases := by_class[name]):
            continue
        rows = [
            (item_cell(evaluation, case), _best(case), *map(shorten, side_by_side(case).texts))
            for case in cases[:_MOST_LISTED]
        ]
        count = f"the first {_MOST_LISTED} of {len(cases)}" if len(cases) > _MOST_LISTED else len(cases)
        blocks.append(
            Table(
                f"{description} ({count})",
                (name.replace("_", " ").capitalize(), "Best similarity", "Prediction", "Truth"),
                rows,
                name=f"{name} {evaluation.model}",
            )
        )
        for case in cases[: _EXAMPLES if name in MISS_CLASSES else 1]:
            blocks += [Paragraph(f"{case.item.id}: {classify(case)[0].evidence}"), side_by_side(case)]
    return Section(f"Predictions and truths: {name_of(evaluation)}", blocks, is_folded=True)


def side_by_side(case: Case) -> Contrast:
    """The excerpt on which the class rests, and for a hit the truth that it matched."""
    if not graded_excerpts(case):
        return Contrast(("Prediction", "Truth: the planted error"), ("No error.", key_of(case.item).truths[0]))
    index = classify(case)[1]
    excerpt = graded_excerpts(case)[index]
    key, prediction = key_of(case.item), f"Prediction: excerpt {index + 1}"
    if excerpt.witness is not None:
        witness = [*key.witnesses, *key.consequences][excerpt.witness]
        return Contrast((prediction, "Truth: the passage that the error contradicts"), (excerpt.text, witness))
    truth = key.truths[excerpt.truth if case.outcome == "hit" else 0]
    return Contrast((prediction, "Truth: the planted error"), (excerpt.text, truth))


def _best(case: Case, field: str = "similarity") -> str:
    values = [getattr(excerpt, field) for excerpt in graded_excerpts(case)]
    return Numeric(f"{max(values):.3f}", value=max(values)) if values else NONE


def per_paper(evaluation: Evaluation) -> Section:
    columns = ("Item", "Excerpts", "Truths", "Best similarity", "Strict", "By similarity", "By judge", "Outcome")
    rows = []
    for case in (case for case in evaluation.cases if not is_sound(case.item)):
        hits, detail = hits_of(case), case.grade.detail
        by_judge = "not judged" if hits.by_judge is None else _yes(hits.at("judge"))
        rows.append(
            (
                item_cell(evaluation, case),
                Numeric(detail.get("candidates", NONE)),
                Numeric(len(key_of(case.item).truths)),
                _best(case),
                _best(case, "strict_similarity"),
                *((_yes(hits.at("similarity")), by_judge) if hits.by_similarity else (NONE, NONE)),
                case.outcome.replace("_", " "),
                (_class_of(case) if case.outcome in ("hit", "miss") else case.reply.status).replace("_", " "),
                REGIONS.get(region_of(case) or "", NONE),
            )
        )
    table = Table(
        "Strict scoring at k = 10", (*columns, "Class", "Error in"), rows, name=f"each paper {evaluation.model}"
    )
    return Section(f"Per-paper results: {name_of(evaluation)}", [table], is_folded=True)


def _yes(is_hit: bool) -> str:
    return "yes" if is_hit else "no"
