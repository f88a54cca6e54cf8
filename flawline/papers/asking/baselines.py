"""Ways to pick passages without reading them, under the same limits as a model."""

import random
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable

from flawline.benchmark import Baseline, Session, Variant
from flawline.digests import digest
from flawline.papers.asking._patterns import suspect_places
from flawline.papers.asking.variants import protocol_of
from flawline.papers.grading import cut, word_limit_of
from flawline.papers.latex.outline import DISPLAYS, THEOREMS, Outline
from flawline.papers.markers import write_reply
from flawline.records import Json, Reply

_WORD = re.compile(r"\S+")
_BRACKET_DISPLAY = re.compile(r"(?<!\\)\\\[|\$\$.+?\$\$", re.DOTALL)
_RELATION = re.compile(r"[=<>]|\\[lg]eq?\b")


def _random_starts(outline: Outline, count: int, limit: int) -> list[int]:
    """Words drawn evenly, each moved back to the start of its sentence if that is near. The paper is the seed."""
    words = [word.start() for word in _WORD.finditer(outline.text, *outline.body)] or [0]
    generator, starts = random.Random(digest(outline.text)), []
    for _ in range(count):
        index = int(generator.random() * len(words))
        sentence = outline.sentence_at(words[index]).start
        starts.append(sentence if index - bisect_left(words, sentence) <= limit // 2 else words[index])
    return starts


def _formal_starts(outline: Outline, count: int, limit: int) -> list[int]:
    """Theorems in order, then the sentences of the displayed formulae with the most relations."""
    text, theorems = outline.text, outline.environments(THEOREMS)
    displays = [span.start for span in outline.environments(DISPLAYS)]
    displays += [match.start() for match in _BRACKET_DISPLAY.finditer(text, *outline.body)]
    sentences = {outline.sentence_at(at) for at in displays if not any(span.holds(at) for span in theorems)}
    ranked = sorted(sentences, key=lambda span: (-len(_RELATION.findall(text, *span)), span))
    return [*(span.start for span in (*theorems, *ranked)), *_random_starts(outline, count, limit)][:count]


def _pattern_starts(outline: Outline, count: int, limit: int) -> list[int]:
    """The sentences of the suspect places, but for those that an earlier passage covers."""
    words = [word.start() for word in _WORD.finditer(outline.text, *outline.body)] or [0]
    chosen: list[int] = []
    for place in suspect_places(outline):
        index = max(bisect_right(words, place) - 1, 0)
        first = max(bisect_left(words, outline.sentence_at(place).start), index - limit // 2)
        if not any(other <= first and index < other + limit * 3 // 4 for other in chosen):
            chosen.append(min(first, index))
        if len(chosen) == count:
            break
    return [*(words[first] for first in chosen), *_random_starts(outline, count, limit)][:count]


def _baseline(description: str, starts_of: Callable[[Outline, int, int], list[int]]) -> Baseline:
    async def answer(inputs: Json, variant: Variant, session: Session) -> Reply:
        outline, protocol = Outline(inputs["paper"]), protocol_of(variant)
        limit = word_limit_of(protocol["word_limit"], inputs)
        starts = starts_of(outline, protocol["k"], limit)
        passages = [cut(outline.text[start : outline.body.end], limit).strip() for start in starts]
        detail = protocol | {"always_accuses": True} if protocol.get("may_be_sound") else protocol
        return Reply("ok", write_reply(passages, "Picked unread."), detail=detail)

    return Baseline(description, answer)


BASELINES = {
    "random-passages": _baseline("Quotes k passages at random, each as long as the word limit.", _random_starts),
    "theorems-and-equations": _baseline("Quotes the theorems, then the densest equations.", _formal_starts),
    "patterns": _baseline(
        "Quotes formulae one sign from another, numbers that no table has, lines of odd length, and theorems.",
        _pattern_starts,
    ),
}
