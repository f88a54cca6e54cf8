"""How each hit was matched, why each miss missed, and where the error lay."""

from flawline.papers.grading import graded_excerpts
from flawline.papers.judging import judgements_by_rank
from flawline.papers.scoring import _agreement_of, hits_of
from flawline.records import RULE, Case, Label

HIT_CLASSES = {
    "both": "Matched by similarity and by the judge",
    "similarity_only": "Matched by similarity, and the judge disagrees",
    "judge_only": "Matched by the judge alone",
    "similarity_not_judged": "Matched by similarity, with no verdict from a judge",
}
MISS_CLASSES = {
    "wrong_error": "Wrong error: every excerpt is from another part of the paper, or not from it",
    "related_issue": "Related issue: the same section or topic, and another passage",
    "matching_artefact": "Matching artefact: the right place, quoted at another granularity",
}
NOT_IN_PAPER = "excerpt_not_in_paper"
REGIONS = {"main_text": "Main text", "appendix": "Appendix", "table": "Table"}


def label_case(case: Case) -> list[Label]:
    if case.outcome not in ("hit", "miss"):
        return []
    labels, excerpts, detail = [classify(case)[0]], graded_excerpts(case), case.grade.detail
    if absent := [str(rank) for rank, excerpt in enumerate(excerpts, 1) if excerpt.nearness == "not_found"]:
        labels.append(Label(NOT_IN_PAPER, f"Not found in the paper: excerpt {', '.join(absent)} of {len(excerpts)}."))
    if detail["region"]:
        labels.append(Label(f"error_in:{detail['region']}", f"The error is under “{detail['section']}”."))
    return labels


def classify(case: Case) -> tuple[Label, int]:
    """The class of a hit or a miss, and the index of the excerpt that it rests on."""
    return _classify_hit(case) if case.outcome == "hit" else _classify_miss(case)


def _classify_hit(case: Case) -> tuple[Label, int]:
    hits, judgements = hits_of(case), judgements_by_rank(case)
    index = (hits.by_similarity if hits.at("similarity") else hits.by_judge or ()).index(True)
    excerpt = graded_excerpts(case)[index]
    target = "" if excerpt.witness is None else " to the passage that the error contradicts, which no judge is shown"
    evidence = f"Excerpt {index + 1} has a strict similarity of {excerpt.strict_similarity:.2f}{target}."
    if judgements is None or (_agreement_of(case) is None and not hits.at("judge")):
        return Label("similarity_not_judged", evidence), index
    name = "judge_only" if not hits.at("similarity") else "both" if hits.at("judge") else "similarity_only"
    on = hits.by_judge.index(True) if hits.by_judge and hits.at("judge") else index
    verdict = f"The judge calls excerpt {on + 1} {judgements[on].verdict}: {judgements[on].evidence}"
    return Label(name, f"{evidence} {verdict}", judgements[on].judge), index


def _classify_miss(case: Case) -> tuple[Label, int]:
    """Place decides first, because similarity is as low for the next paragraph as for another section."""
    excerpts = graded_excerpts(case)
    for nearness, name, evidence in (
        ("overlaps", "matching_artefact", "overlaps the error, with too few matching words"),
        (
            "witness",
            "matching_artefact",
            "overlaps what the error contradicts, with too few matching words",
        ),
        ("same_section", "related_issue", "is another passage of the error's section"),
    ):
        for index, excerpt in enumerate(excerpts):
            if excerpt.nearness == nearness:
                return Label(name, f"Excerpt {index + 1}, under “{excerpt.section}”, {evidence}."), index
    judgements = judgements_by_rank(case) or []
    for index, judgement in enumerate(judgements):
        if judgement.verdict == "related":
            return Label("related_issue", f"Excerpt {index + 1}: {judgement.evidence}", judgement.judge), index
    sections = ", ".join(dict.fromkeys(f"“{excerpt.section}”" for excerpt in excerpts if excerpt.section))
    evidence = f"The excerpts are from {sections}." if sections else "No excerpt is in the paper."
    if section := case.grade.detail["section"]:
        evidence += f" The error is under “{section}”."
    return Label("wrong_error", evidence, judgements[0].judge if judgements else RULE), 0
