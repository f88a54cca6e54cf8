"""Merging several lists of candidates into one reply."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flawline.benchmark import Session, Variant
from flawline.papers.asking.variants import protocol_of
from flawline.papers.asking.window import call_within_window, first_unscored, room, size_of
from flawline.papers.grading import cut
from flawline.papers.markers import blocks, write_reply
from flawline.papers.matching import Words, score_of, strict_match, strict_words
from flawline.prompts import fill
from flawline.reading.json_blocks import final_block, without_thinking
from flawline.records import Completion, Json, Reply

_SAME_PASSAGE = 0.7
# Reciprocal rank fusion. The constant is small because the lists are short.
_RANK_OFFSET = 5
_REASON_WORDS = 60


@dataclass
class Candidate:
    text: str
    reason: str = ""
    weights: dict[int, float] = field(default_factory=dict)
    """By the list that holds it, so that a list which repeats itself votes once."""


def candidates_of(completion: Completion, most: int, word_limit: int) -> list[Candidate]:
    """Of a reply that was cut off, the blocks before the last."""
    found = list(blocks(without_thinking(completion.text)))
    candidates: list[Candidate] = []
    for name, body in found if completion.status == "ok" else found[:-1]:
        if name == "error_text" and body:
            candidates.append(Candidate(cut(body, word_limit)))
        elif name == "explanation" and candidates:
            candidates[-1].reason = " ".join(body.split()[:_REASON_WORDS])
    return candidates[:most]


def merge(lists: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """Quotations of one passage become one candidate. Those that more lists put higher come first."""
    merged: list[tuple[Words, Candidate]] = []
    for source, candidates in enumerate(lists):
        for rank, candidate in enumerate(candidates, 1):
            words = strict_words(candidate.text)
            kept = next((other for known, other in merged if _is_same(words, known)), None)
            if kept is None:
                merged.append((words, kept := Candidate(candidate.text, candidate.reason)))
            kept.weights.setdefault(source, 1 / (_RANK_OFFSET + rank))
    return sorted((candidate for _, candidate in merged), key=lambda candidate: -sum(candidate.weights.values()))


async def merge_and_rank(
    readings: Mapping[str, Completion], most_each: int, variant: Variant, session: Session, detail: Json
) -> Reply:
    """`readings` are by step. The model under test ranks; what it leaves out follows in the merged order."""
    if unscored := first_unscored(list(readings.values()), variant):
        return unscored
    k, limit = variant.settings["k"], variant.settings["word_limit"]
    candidates = merge([candidates_of(completion, most_each, limit) for completion in readings.values()])
    unfinished = [step for step, completion in readings.items() if completion.status != "ok"]
    detail = protocol_of(variant) | detail | {"merged_candidates": len(candidates)}
    unfinished = [*detail.get("unfinished_steps", ()), *unfinished]
    if not candidates:
        last = next((each for each in readings.values() if each.status != "ok"), [*readings.values()][-1])
        return Reply(last.status, "No step gave a candidate.", last.error, detail | {"unfinished_steps": unfinished})
    order: list[int] = []
    if len(candidates) > 1:
        prompt, shown = _ranking_prompt(candidates, variant, room(session, variant))
        ranking = await call_within_window(prompt, variant, session, "rank")
        if unscored := first_unscored([ranking], variant):
            return unscored
        order = _read_order(ranking, shown)
        unfinished += [] if order else ["rank"]
        detail["ranked_candidates"] = shown
    chosen = [candidates[index] for index in dict.fromkeys([*order, *range(len(candidates))])][:k]
    reasons = "\n".join(f"({rank}) {each.reason or 'No reason was given.'}" for rank, each in enumerate(chosen, 1))
    text = write_reply([candidate.text for candidate in chosen], reasons)
    return Reply("ok", text, detail=detail | {"unfinished_steps": unfinished})


def _is_same(a: Words, b: Words) -> bool:
    return a.words == b.words or score_of(strict_match(a, b)) >= _SAME_PASSAGE


def _ranking_prompt(candidates: Sequence[Candidate], variant: Variant, room: float) -> tuple[str, int]:
    """With as many candidates as fit, and their number."""
    entries = [
        f"Candidate {number}\nExcerpt: {candidate.text}\nSuspicion: {candidate.reason or '(none given)'}"
        for number, candidate in enumerate(candidates, 1)
    ]
    while True:
        values = {"candidates": "\n\n".join(entries), "k": str(min(variant.settings["k"], len(entries)))}
        prompt = fill(variant.templates["rank"], values)
        if size_of(prompt) <= room or len(entries) <= 2:
            return prompt, len(entries)
        entries.pop()


def _read_order(completion: Completion, count: int) -> list[int]:
    block = final_block(completion.text, ("ranking",)) if completion.status == "ok" else None
    ranking = block.value["ranking"] if block and block.value else None
    numbers = [str(entry) for entry in ranking] if isinstance(ranking, list) else []
    return [int(number) - 1 for number in numbers if re.fullmatch("[0-9]{1,6}", number) and 1 <= int(number) <= count]
