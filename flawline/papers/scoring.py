"""Accuracy at k, under the strict and the published scoring, by similarity, by judge and combined."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from flawline.benchmark import Metric, Panel
from flawline.papers.grading import DEFAULT_K, graded_excerpts
from flawline.papers.judging import judgements_by_rank
from flawline.papers.matching import LEAST_MATCHING_WORDS, THRESHOLD
from flawline.records import NOT_JUDGED, NOT_SCORED, Case, Score

SCORINGS = ("strict", "published")
METHODS = ("similarity", "judge", "combined")
DEPTHS = (10, 3, 1)
AGREEMENT = "judge_agreement"
# A formula has few words, so what a judge's strict hit must quote is counted in letters and digits.
LEAST_LETTERS_FOR_JUDGE = 24

_HOW = {
    "similarity": f"has a similarity of {THRESHOLD} or more to a passage of the error",
    "judge": "is a passage of the error, by the judge",
    "combined": "is a passage of the error, by similarity or by the judge",
}
_RULES = {
    "strict": f"Excerpts are cut to the word limit, similarity needs {LEAST_MATCHING_WORDS} matching words or a whole "
    "passage, and the judge's word counts only for an excerpt that is in the paper.",
    "published": "This is the scoring of FLAWS, which one common word or the whole paper can satisfy.",
}
_SUMMARISED = ("strict_similarity_at_10", "strict_combined_at_10", "published_similarity_at_10")


def metric_name(scoring: str, method: str, k: int) -> str:
    return f"{scoring}_{method}_at_{k}"


METRICS = (
    *(
        Metric(
            metric_name(scoring, method, k),
            f"{scoring.capitalize()} {method}, k = {k}",
            f"Papers in which {f'one of the first {k} excerpts' if k > 1 else 'the first excerpt'} {_HOW[method]}. "
            + _RULES[scoring],
            is_judged=method != "similarity",
            is_summarised=metric_name(scoring, method, k) in (*_SUMMARISED, "published_combined_at_10"),
        )
        for k, scoring, method in product(DEPTHS, SCORINGS, METHODS)
    ),
    Metric(
        AGREEMENT,
        "Similarity and judge agree",
        "Papers with excerpts on which strict similarity and the judge give the same outcome at k = 10.",
        is_judged=True,
        is_summarised=False,
    ),
)


@dataclass(frozen=True)
class Hits:
    """Which excerpts hit, by rank. `by_judge` is None until the judge has given every verdict."""

    by_similarity: Sequence[bool]
    by_judge: Sequence[bool] | None

    def at(self, method: str, k: int = DEFAULT_K) -> bool:
        is_similar, is_same = any(self.by_similarity[:k]), any((self.by_judge or ())[:k])
        return {"similarity": is_similar, "judge": is_same, "combined": is_similar or is_same}[method]


def hits_of(case: Case, scoring: str = "strict") -> Hits:
    excerpts, judgements, is_strict = graded_excerpts(case), judgements_by_rank(case), scoring == "strict"
    by_similarity = [(each.strict_similarity if is_strict else each.similarity) >= THRESHOLD for each in excerpts]
    if judgements is None:
        return Hits(by_similarity, None)
    by_judge = [
        judgement.verdict == "same" and (not is_strict or is_similar or each.letters_found >= LEAST_LETTERS_FOR_JUDGE)
        for judgement, each, is_similar in zip(judgements, excerpts, by_similarity, strict=True)
    ]
    return Hits(by_similarity, by_judge)


def _agreement_of(case: Case) -> bool | None:
    """Whether similarity and the judge agree. The judge is not shown the witnesses, so a hit on one is no test."""
    hits, excerpts = hits_of(case), graded_excerpts(case)
    on_truth = any(is_hit and each.witness is None for is_hit, each in zip(hits.by_similarity, excerpts, strict=True))
    if not hits.by_judge or (hits.at("similarity") and not on_truth):
        return None
    return on_truth == hits.at("judge")


def score_cases(cases: Sequence[Case], panel: Panel) -> list[Score]:
    ids = [case.item.id for case in cases]
    hits = {
        scoring: {case.item.id: hits_of(case, scoring) for case in cases if case.outcome != NOT_SCORED}
        for scoring in SCORINGS
    }
    answered = {item_id: each for item_id, each in hits["strict"].items() if each.by_similarity}
    judged = sum(each.by_judge is not None for each in answered.values())

    def rate(metric: str, trials: dict[str, bool | None], is_judged: bool) -> Score:
        if is_judged and not panel:
            return Score(metric, note=NOT_JUDGED)
        if is_judged and judged < len(answered):
            return Score(metric, coverage=judged / len(answered), note=NOT_JUDGED)
        return Score.rate(metric, trials)

    scores = [
        rate(
            metric_name(scoring, method, k),
            dict.fromkeys(ids) | {item_id: each.at(method, k) for item_id, each in hits[scoring].items()},
            is_judged=method != "similarity",
        )
        for k, scoring, method in product(DEPTHS, SCORINGS, METHODS)
    ]
    agreements = {case.item.id: _agreement_of(case) for case in cases if case.item.id in answered}
    agreeing: dict[str, bool | None] = {name: agrees for name, agrees in agreements.items() if agrees is not None}
    return [*scores, rate(AGREEMENT, agreeing, is_judged=True)]
