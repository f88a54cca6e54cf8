"""The deterministic grade: each excerpt's similarity to the truths, and where each lies in the paper."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Literal

from flawline.papers._formulae import AlteredFormulae
from flawline.papers._sound import CORRECT, FALSE_ALARM, finds_no_error, is_sound
from flawline.papers.items import key_of
from flawline.papers.latex.outline import Outline, Span
from flawline.papers.locating import Locator
from flawline.papers.markers import excerpts_of
from flawline.papers.matching import (
    LEAST_MATCHING_WORDS,
    NO_MATCH,
    THRESHOLD,
    Match,
    Words,
    _match_in_bounded_time,
    score_of,
    strict_match,
    strict_words,
)
from flawline.records import NO_ANSWER, Case, Grade, Item, Json, Reply

DEFAULT_K = 10
DEFAULT_WORD_LIMIT = 100
LONGEST_BLOCK = "longest-block"
"""As a word limit: the length of the item's longest truth."""

Nearness = Literal["overlaps", "witness", "same_section", "elsewhere", "not_found"]
_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Excerpt:
    """One graded candidate. `text` is cut to the word limit; `similarity` is that of the whole."""

    text: str
    words: int
    similarity: float
    strict_similarity: float
    truth: int
    """The index of the most similar truth."""
    nearness: Nearness
    section: str | None
    letters_found: int
    witness: int | None = None
    """The index of the witness that `strict_similarity` is to, where the excerpt hits no truth and hits that.

    The key's consequences are numbered after its witnesses.
    """


def word_limit_of(setting: int | str, inputs: Json) -> int:
    return int(inputs["longest_block"] if setting == LONGEST_BLOCK else setting)


def cut(text: str, limit: int) -> str:
    words = list(islice(_WORD.finditer(text), limit))
    return text[: words[-1].end()] if words else ""


def grade_reply(item: Item, reply: Reply) -> Grade:
    """Excerpts beyond the k that were asked for earn nothing."""
    k = reply.detail.get("k", DEFAULT_K)
    limit = word_limit_of(reply.detail.get("word_limit", DEFAULT_WORD_LIMIT), item.inputs)
    text = _storable(reply.text)
    quoted = excerpts_of(text)
    detail: Json = {"k": k, "word_limit": limit, "candidates": len(quoted)}
    # A prompt that says that there is an error does not offer this answer.
    if (reply.detail.get("may_be_sound") or is_sound(item)) and finds_no_error(text):
        place = _Answer(item).place()
        return Grade(CORRECT if is_sound(item) else "miss", detail | place | {"candidates": 0, "finds_no_error": True})
    if not quoted:
        return Grade(NO_ANSWER, detail)
    answer = _Answer(item)
    excerpts = [answer.grade(excerpt, limit, is_first=rank == 1) for rank, excerpt in enumerate(quoted[:k], 1)]
    is_hit = any(excerpt.strict_similarity >= THRESHOLD for excerpt in excerpts[:DEFAULT_K])
    outcome = FALSE_ALARM if is_sound(item) else "hit" if is_hit else "miss"
    return Grade(outcome, detail | answer.place() | {"excerpts": list(map(asdict, excerpts))})


def _storable(text: str) -> str:
    """Without lone surrogates, which no table can hold."""
    return text.encode(errors="replace").decode()


def graded_excerpts(case: Case, k: int | None = DEFAULT_K) -> list[Excerpt]:
    return [Excerpt(**fields) for fields in case.grade.detail.get("excerpts", ())[:k]]


def region_of(case: Case) -> str | None:
    """Where the error lay. The grade of a reply with no excerpts does not say."""
    place = case.grade.detail if "region" in case.grade.detail else _Answer(case.item).place()
    return place["region"]


def _best(excerpt: Words, truths: list[Words], compare: Callable[[Words, Words, Match], Match]) -> tuple[float, int]:
    best, nearest = NO_MATCH, 0
    for index, truth in enumerate(truths):
        if (match := compare(excerpt, truth, best)) != best:
            best, nearest = match, index
    return score_of(best), nearest


class _Answer:
    """An item's truths, made ready for all its excerpts."""

    def __init__(self, item: Item) -> None:
        key, paper = key_of(item), item.inputs["paper"]
        self._outline, self._locator = Outline(paper), Locator(paper)
        self._truths = [Words(truth) for truth in key.truths]
        self._strict_truths = [strict_words(truth) for truth in key.truths]
        self._formulae = AlteredFormulae(paper, key)
        # A few words that stand in several places point to none of them.
        self._strict_witnesses = [
            words if len(words.words) >= LEAST_MATCHING_WORDS or paper.count(witness) == 1 else Words("")
            for witness, words in zip(key.witnesses, map(strict_words, key.witnesses), strict=True)
        ]
        self._strict_consequences = [strict_words(step) for step in key.consequences]
        self._spans, self._witnesses = self._find(key.truths), self._find([*key.witnesses, *key.consequences])
        self._sections = {self._section_of(span) for span in self._spans}

    def place(self) -> Json:
        """That of the first truth that is in the paper. Some in the FLAWS release are not."""
        if not self._spans:
            return {"region": None, "section": None}
        return {"region": self._outline.region_of(self._spans[0]), "section": self._section_of(self._spans[0])[1]}

    def grade(self, text: str, limit: int, is_first: bool) -> Excerpt:
        whole = Words(text)
        kept = cut(text, limit) if len(whole.words) > limit else text
        published, nearest = _best(whole, self._truths, _match_in_bounded_time)
        strict, strictly_nearest = self._against_truths(kept)
        witness = None
        if strict < THRESHOLD:
            contradicting, index = self._against_witnesses(kept, is_first)
            strict, witness = (contradicting, index) if contradicting >= THRESHOLD else (strict, None)
        place = self._locator.find(kept)
        return Excerpt(
            text=kept,
            words=len(whole.words),
            similarity=published,
            strict_similarity=strict,
            truth=strictly_nearest if strict >= THRESHOLD else nearest,
            nearness=self._nearness(place.span) if place else "not_found",
            section=self._section_of(place.span)[1] if place else None,
            letters_found=place.letters if place else 0,
            witness=witness,
        )

    def _against_truths(self, excerpt: str) -> tuple[float, int]:
        score, nearest = _best(strict_words(excerpt), self._strict_truths, strict_match)
        quoted = self._formulae.truth_quoted(excerpt) if score < THRESHOLD else None
        return (score, nearest) if quoted is None else (1.0, quoted)

    def _against_witnesses(self, excerpt: str, is_first: bool) -> tuple[float, int]:
        """Where two passages contradict each other, a reader cannot tell which of them was altered."""
        quoted = self._formulae.witness_quoted(excerpt)
        counted = self._strict_witnesses + self._strict_consequences if is_first else self._strict_witnesses
        return _best(strict_words(excerpt), counted, strict_match) if quoted is None else (1.0, quoted)

    def _find(self, passages: Sequence[str]) -> list[Span]:
        return [place.span for passage in passages if (place := self._locator.find(passage))]

    def _section_of(self, span: Span) -> tuple[int, str]:
        heading = self._outline.heading_at((span.start + span.end) // 2)
        return heading.span.start, heading.title

    def _nearness(self, span: Span) -> Nearness:
        if any(map(span.overlaps, self._spans)):
            return "overlaps"
        if any(map(span.overlaps, self._witnesses)):
            return "witness"
        return "same_section" if self._section_of(span) in self._sections else "elsewhere"
