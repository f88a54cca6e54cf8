"""Whether the grades can be trusted: the tolerance, the parser and the keys."""

import json
from collections.abc import Sequence
from itertools import zip_longest

from flawline.digests import digest
from flawline.records import NOT_SCORED, Case
from flawline.report._cells import fraction
from flawline.report.content import Block, Contrast, Evaluation, Linked, Numeric, Paragraph, Table
from flawline.report.wording import counted
from flawline.twins._census import may_be_misread
from flawline.twins.analyses.cells import by_tier, counts_by, labelled
from flawline.twins.grading import is_within
from flawline.twins.opensees_check import read_differences
from flawline.twins.problems import Key, Tolerance, key_of
from flawline.twins.scoring import of_kind

TOLERANCE_FACTORS = (0.25, 0.5, 1, 2, 5, 10)
SAMPLE_SIZE = 12
SAMPLE_SEED = 1
_SHOWN_CHARS = 700
_SLIPS = ("sign_flip", "unit_slip")
_FORMS = ("Fenced JSON", "Bare JSON", "Unreadable", "Cut off")


def is_correct_at(case: Case, factor: float, key: Key) -> bool:
    """With every tolerance of the key multiplied by `factor`."""
    if case.outcome not in ("correct", "wrong"):
        return False
    values = case.grade.detail["values"]

    def scaled(name: str) -> Tolerance:
        usual = key.tolerance(name)
        return usual.model_copy(update={"relative": factor * usual.relative, "absolute": factor * usual.absolute})

    return all(is_within(values[name], expected, scaled(name)) for name, expected in key.answers.items())


def tolerance_sensitivity(models: Sequence[Evaluation]) -> list[Block]:
    keys = {item.id: key_of(item) for item in {c.item.id: c.item for each in models for c in each.cases}.values()}

    def cell(each: Evaluation, cases: Sequence[Case], factor: float) -> Linked:
        correct = [case for case in cases if is_correct_at(case, factor, keys[case.item.id])]
        return Linked(fraction(len(correct), len(cases)), each, cases, correct)

    rows = [
        (label + of_tier, title, *(cell(each, cases, factor) for factor in TOLERANCE_FACTORS))
        for label, each in labelled(models)
        for of_tier, part in by_tier(each.cases).items()
        for kind, title in (("solve", "stand-alone"), ("valid_twin", "valid twins"))
        if (cases := [case for case in of_kind(part, kind) if case.outcome != NOT_SCORED])
    ]
    columns = ("Model", "Problems", *(f"× {factor:g}" for factor in TOLERANCE_FACTORS))
    caption = "Problems counted correct when every tolerance is multiplied. The scores use × 1"
    return [Table(caption, columns, rows)] if rows else []


def _form(case: Case) -> str:
    if case.reply.status != "ok":
        return "Cut off"
    return {"fenced": "Fenced JSON", "bare": "Bare JSON"}.get(case.grade.detail.get("parse_mode", ""), "Unreadable")


def parser_census(models: Sequence[Evaluation]) -> list[Block]:
    rows = []
    for label, each in labelled(models):
        scored = [case for case in each.cases if case.outcome != NOT_SCORED]
        slips = [[c for c in scored if name in (found.label for found in c.labels)] for name in _SLIPS]
        doubtful = [case for case in scored if may_be_misread(case)]
        total, *slipped = (Linked(len(cases), each, cases) for cases in (scored, *slips, doubtful))
        rows.append((label, total, *counts_by(_form, _FORMS, each, scored), *slipped))
    caption = "How the scored replies were read. A misread number would be in one of the last three columns"
    columns = ("Model", "Scored", *_FORMS, "Sign flips", "Unit slips", "Wrong, with the right value in the reply")
    return [Table(caption, columns, rows)] if rows else []


def parser_sample(models: Sequence[Evaluation]) -> list[Block]:
    strata: dict[str, list[tuple[str, str, Case]]] = {}
    for label, each in labelled(models):
        for case in each.cases:
            if case.reply.status == "ok":
                lot = digest([SAMPLE_SEED, each.model, each.variant, each.round, case.item.id])
                strata.setdefault(_form(case), []).append((lot, label, case))
    if not strata:
        return []
    # The forms take turns, so that a rare one, where a parser is likeliest to be wrong, is in the sample.
    turns = zip_longest(*(sorted(strata[form], key=lambda entry: entry[0]) for form in sorted(strata)))
    sample = [entry for turn in turns for entry in turn if entry][:SAMPLE_SIZE]
    return [
        Paragraph(f"{counted(len(sample), 'reply', 'replies')}, drawn with seed {SAMPLE_SEED} from each form in turn."),
        *(_inspection(label, case) for _, label, case in sample),
    ]


def _inspection(label: str, case: Case) -> Contrast:
    text, detail = case.reply.text.strip(), case.grade.detail
    read = {name: detail[name] for name in ("status", "verdict", "first_error_step") if name in detail}
    read |= detail.get("values", {})
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in read.items()]
    return Contrast(
        (f"{label}, {case.item.id}: the reply's end", f"Read as ({case.outcome.replace('_', ' ')})"),
        ("…" * (len(text) > _SHOWN_CHARS) + text[-_SHOWN_CHARS:], "\n".join(lines) or "No final answer was found."),
    )


def opensees(evaluations: Sequence[Evaluation]) -> list[Block]:
    finding = evaluations[0].key_checks.get("opensees") if evaluations else None
    if finding is None or not any(case.item.key.get("family") for case in evaluations[0].cases):
        return []
    summary, rows = read_differences(finding.message)
    if finding.status != "passed":
        # The message may name items and quote their keys, and this section is public.
        summary = "The split's checks say why."
    caption = "The largest gap between OpenSees and the key, as a share of the grading tolerance"
    # A frozen split keeps these figures only in its check's message.
    cells = [
        (family, name, Numeric(gap, value=round(float(gap.removesuffix("%")) / 100, 6)), Numeric(int(items)))
        for family, name, gap, items in rows
    ]
    table = [Table(caption, ("Family", "Quantity", "Largest gap", "Items"), cells, name="opensees")] if rows else []
    return [Paragraph(f"{finding.status.replace('_', ' ').capitalize()}. {summary}"), *table]
