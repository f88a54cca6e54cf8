"""A change that a rule could make to a paper, and the item that comes of it."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from flawline.papers.items import Key, make_item
from flawline.papers.latex.finding import Paper
from flawline.papers.latex.outline import Outline, Span
from flawline.papers.matching import LEAST_MATCHING_WORDS
from flawline.records import Item

_LEAST_TRUTH_WORDS, _MOST_TRUTH_WORDS = 16, 60
_MOST_UNIT_WORDS = 150
_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Edit:
    """`witness` is the place that stays as it is and contradicts the change: without one, no rule makes an edit."""

    rule: str
    category: str
    span: Span
    replacement: str
    witness: Span
    explanation: str
    unit: Span | None = None
    """The formula or theorem around the change, which a reader may quote in place of the sentence."""
    row: Span | None = None
    """For a cell of a table, which has no sentence."""

    def passage(self, outline: Outline) -> Span:
        return self.row or passage_around(outline, self.span)


def passage_around(outline: Outline, span: Span) -> Span:
    """The sentence, lengthened if it is too short to be told from others, and shortened if it is too long to quote."""
    sentence = Span(outline.sentence_at(span.start).start, outline.sentence_at(max(span.end - 1, span.start)).end)
    while len(sentence.of(outline.text).split()) < _LEAST_TRUTH_WORDS and sentence.end < outline.body.end:
        if "\n\n" in outline.text[span.end : sentence.end]:
            break
        sentence = Span(sentence.start, outline.sentence_at(sentence.end).end)
    words = [word.span() for word in _WORD.finditer(outline.text, *sentence)]
    first = max(bisect_right(words, span.start, key=lambda word: word[0]) - 1, 0)
    last = min(bisect_left(words, span.end, key=lambda word: word[1]), len(words) - 1)
    start = max(0, min(first - _MOST_TRUTH_WORDS // 2, len(words) - _MOST_TRUTH_WORDS))
    end = min(max(last, start + _MOST_TRUTH_WORDS - 1), len(words) - 1)
    return Span(min(words[start][0], span.start), max(words[end][1], span.end))


def item_of(paper: Paper, outline: Outline, edit: Edit) -> Item:
    text = paper.text

    def altered(span: Span) -> str:
        return (text[span.start : edit.span.start] + edit.replacement + text[edit.span.end : span.end]).strip()

    passage = edit.passage(outline)
    truths = [altered(passage)]
    if edit.unit and LEAST_MATCHING_WORDS <= len(altered(edit.unit).split()) <= _MOST_UNIT_WORDS:
        truths = list(dict.fromkeys([*truths, altered(edit.unit)]))
    is_in_table = outline.region_of(edit.witness) == "table"
    around = passage_around(outline, edit.witness)
    witness = (edit.witness if is_in_table or around.overlaps(edit.span) else around).of(text).strip()
    if edit.row and not is_in_table:
        truths.append(witness)  # The sentence that quotes the cell is now wrong too.
    key = Key(
        paper.id,
        truths,
        edit.explanation,
        edit.category,
        edit.rule,
        originals=[passage.of(text).strip()],
        witnesses=[witness],
    )
    item_id = f"{paper.id}:{edit.rule}:{edit.span.start}"
    return make_item(item_id, "rule", text[: edit.span.start] + edit.replacement + text[edit.span.end :], key)
