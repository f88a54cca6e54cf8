"""The data checks that only papers has."""

from collections.abc import Sequence
from typing import Any

from flawline.checks import Rule
from flawline.papers.grading import graded_excerpts
from flawline.papers.items import key_of
from flawline.papers.locating import Locator
from flawline.papers.scoring import _agreement_of
from flawline.records import Case, Item

LEAST_AGREEMENT = 0.7


def _has_text(items: Sequence[Item]) -> dict[str, float]:
    texts = {item.id: [item.inputs["paper"], *(key_of(item).truths or [""])] for item in items}
    return {item_id: all(text.strip() for text in each) for item_id, each in texts.items()}


def _is_in_paper(items: Sequence[Item]) -> dict[str, float]:
    return {item.id: any(map(Locator(item.inputs["paper"]).find, key_of(item).truths)) for item in items}


def _has_enough(cases: Sequence[Case]) -> dict[str, float]:
    """Where at most k were asked for, half of them is enough."""
    return {
        case.item.id: case.grade.detail["candidates"]
        >= case.grade.detail["k"] * (0.5 if case.reply.detail.get("is_at_most") else 1)
        for case in cases
        if case.reply.status == "ok"
    }


def _share_found(cases: Sequence[Case]) -> dict[str, float]:
    return {
        case.item.id: sum(excerpt.nearness != "not_found" for excerpt in excerpts) / len(excerpts)
        for case in cases
        if (excerpts := graded_excerpts(case))
    }


def _is_without(fault: str) -> Any:
    return lambda cases: {case.item.id: not case.reply.detail.get(fault) for case in cases}


def _agrees(cases: Sequence[Case]) -> dict[str, float]:
    agreements = {case.item.id: _agreement_of(case) for case in cases}
    return {item_id: agrees for item_id, agrees in agreements.items() if agrees is not None}


RULES: tuple[Rule[Any], ...] = (
    Rule(
        "usable_keys",
        "items",
        "error",
        "Each item has a paper and at least one truth, and none is blank.",
        "items lack a paper or a truth",
        _has_text,
        least=1,
    ),
    Rule(
        "truths_in_paper",
        "items",
        "warning",
        "At least one truth of each item is in its paper.",
        "items have no truth that is in the paper, so that no faithful quotation can hit",
        _is_in_paper,
        least=1,
    ),
    Rule(
        "paper_read_whole",
        "replies",
        "warning",
        "The provider counted about as many input tokens as the prompt holds.",
        "prompts seem to have been cut by the server (set context_tokens, or use the variant sections)",
        _is_without("seems_cut"),
        least=1,
    ),
    Rule(
        "steps_finished",
        "replies",
        "warning",
        "Each step of a strategy ended before the output cap and the time limit, and could be read.",
        "replies rest on a step that was cut off or unreadable",
        _is_without("unfinished_steps"),
        least=1,
    ),
    Rule(
        "candidates_per_paper",
        "grades",
        "warning",
        "At least 90% of the replies hold the k candidates that were demanded, or half of those that were allowed.",
        "replies hold too few candidates, so that the score says more of the prompt than of the model",
        _has_enough,
        least=1,
        mostly=0.9,
    ),
    Rule(
        "excerpts_in_paper",
        "grades",
        "warning",
        "In at least 90% of the replies, half of the excerpts or more are in the paper.",
        "replies mostly hold text that is not in the paper, which similarity cannot match",
        _share_found,
        least=0.5,
        mostly=0.9,
    ),
    Rule(
        "judge_agreement",
        "judgements",
        "warning",
        f"Similarity and the judge give the same outcome on at least {LEAST_AGREEMENT:.0%} of the papers.",
        "papers are a hit by only one of similarity and the judge",
        _agrees,
        least=1,
        mostly=LEAST_AGREEMENT,
    ),
)
