"""Accuracy by method and by kind of error, and beside the published scores."""

from collections.abc import Callable, Sequence

from flawline.papers.analyses.cells import NONE, metric_cell, name_of, scored, share_cell
from flawline.papers.grading import region_of
from flawline.papers.items import ORIGINS, key_of
from flawline.papers.labelling import REGIONS
from flawline.papers.scoring import DEPTHS, METHODS, SCORINGS, hits_of, metric_name
from flawline.records import Case
from flawline.report.content import Block, Evaluation, Numeric, Paragraph, Section, Table

# From the FLAWS paper: all 713 pairs at k = 1, 3 and 10, then the 265 OpenAI pairs at k = 10.
_PUBLISHED = (
    ("GPT-5", 0.090, 0.192, 0.391, 0.309),
    ("DeepSeek Reasoner v3.1", 0.059, 0.163, 0.352, 0.283),
    ("Claude Sonnet 4.5", 0.052, 0.126, 0.215, 0.155),
)
_KS = sorted(DEPTHS)
_MOST_GROUPS = 12


def by_method(evaluations: Sequence[Evaluation]) -> Section:
    blocks: list[Block] = [
        Paragraph(
            "Strict scoring cuts each excerpt to the word limit, and wants 8 matching words or a whole passage. "
            "Published scoring is that of FLAWS, which one common word or the whole paper can satisfy. Chance is not "
            "zero under either: compare similarity with the baselines, which no judge sees. Intervals are 95%."
        )
    ]
    for scoring in SCORINGS:
        rows = [
            (name_of(each), method, *(metric_cell(each, metric_name(scoring, method, k)) for k in _KS))
            for each in evaluations
            for method in METHODS[: None if each.judge and not each.is_baseline else 1]
        ]
        columns = ("Run", f"Method ({scoring})", *(f"k = {k}" for k in _KS))
        blocks.append(Table(f"{scoring.capitalize()} scoring", columns, rows, name=f"accuracy {scoring}"))
    return Section("Accuracy by method", blocks, is_public=True)


def by_kind_of_error(evaluations: Sequence[Evaluation]) -> Section:
    groupings: dict[str, Callable[[Case], str]] = {
        "Origin": _origin,
        "Place": lambda case: REGIONS.get(region_of(case) or "", "Not found in the paper"),
        "Kind": lambda case: _kind(case).replace("_", " ").capitalize() or "Not stated",
    }
    blocks: list[Block] = [
        Paragraph(
            "Strict similarity at k = 10. Errors planted by rule are local slips, and a model's or those of FLAWS are "
            "conceptual, so origins are never pooled in one split."
        )
    ]
    one_an_item = {case.item.id: case for each in evaluations for case in scored(each)}
    for title, group_of in groupings.items():
        group_by_item = {item_id: group_of(case) for item_id, case in one_an_item.items()}
        groups = sorted(set(group_by_item.values()))
        if len(groups) == 1:
            blocks.append(Paragraph(f"{title}, the same for every error: {groups[0]}."))
            continue
        rows = [
            (group, name_of(each), share_cell(each, cases, [hits_of(case).at("similarity") for case in cases]))
            for group in groups[:_MOST_GROUPS]
            for each in evaluations
            if (cases := [case for case in scored(each) if group_by_item[case.item.id] == group])
        ]
        shown = f" (the first {_MOST_GROUPS} of {len(groups)})" * (len(groups) > _MOST_GROUPS)
        blocks.append(Table(f"By {title.lower()}{shown}", (title, "Run", "Located"), rows, name=f"accuracy {title}"))
    return Section("Accuracy by kind of error", blocks)


def _origin(case: Case) -> str:
    return ORIGINS[case.item.kind] + ("" if case.item.kind == "rule" else f": {key_of(case.item).planter}")


def _kind(case: Case) -> str:
    return key_of(case.item).planter if case.item.kind == "rule" else key_of(case.item).category


def published(models: Sequence[Evaluation]) -> Section | None:
    """Only beside FLAWS data: next to any other, the figures would invite a comparison that means nothing."""
    if not models[0].cases or models[0].cases[0].item.kind != "flaws":
        return None
    rows = []
    for each in models:
        cases = scored(each)
        subsets = " and ".join(sorted({str(key_of(case.item).subset) for case in cases}))
        cells = [metric_cell(each, metric_name("published", "combined", k)) for k in _KS]
        rows.append((name_of(each), f"{len(cases)} of {subsets or NONE}", *cells, _differences(each)))
    for model, *shares in _PUBLISHED:
        *at_k, openai = (Numeric(f"{share:.1%}", value=share) for share in shares)
        rows.append((f"{model} (published)", "All 713", *at_k, ""))
        rows.append((f"{model} (published)", "The 265 of ALL_OPENAI", NONE, NONE, openai, ""))
    note = Paragraph(
        "Published scoring, similarity or judge. The published runs sent the PDF, allowed at most 10 excerpts and set "
        "the word limit to the item's longest passage. Demanding exactly 10 raises a score, and the OpenAI subset is "
        "the harder one. Even with the same papers and the variant flaws, the prompts and the judge are Flawline's "
        "own, and the original scorer counts a reply with no excerpts as a hit. Read these as a rough guide."
    )
    columns = ("Run", "Papers", *(f"k = {k}" for k in _KS), "Unlike the published protocol")
    return Section("Published scores", [Table("This split, and the FLAWS paper", columns, rows), note], is_public=True)


def _differences(evaluation: Evaluation) -> str:
    details = [case.reply.detail for case in scored(evaluation)]
    found = {
        "exactly k excerpts, a fixed word limit": any(not detail.get("is_at_most") for detail in details),
        "LaTeX, not PDF": any(detail.get("medium") == "latex" for detail in details),
        "several calls": any("merged_candidates" in detail for detail in details),
        "another judge": True,
    }
    return "; ".join(difference for difference, applies in found.items() if applies)
