"""The planting pipeline of FLAWS: claims, an error for each, review, insertion, localisation, self-identification."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from flawline.benchmark import Session
from flawline.errors import RefusedInput
from flawline.papers.asking.variants import SINGLE_PASS
from flawline.papers.asking.window import call_within_window, render
from flawline.papers.grading import grade_reply
from flawline.papers.items import Key, make_item
from flawline.papers.latex.finding import Paper
from flawline.papers.latex.outline import Outline, Span
from flawline.papers.markers import blocks, bodies, numbered_entries
from flawline.papers.matching import LEAST_MATCHING_WORDS
from flawline.papers.planting.edits import passage_around
from flawline.prompts import fill, load_template
from flawline.reading.json_blocks import final_block, without_thinking
from flawline.records import UNSCORED_STATUSES, Item, Reply

CLAIMS_PER_ERROR = 4
_TEMPLATES = {
    name: load_template("flawline.papers", name) for name in ("claims", "plant_write", "plant_review", "plant_localise")
}
_TELL = re.compile(r"(?<!\\)%|\b(?:incorrect\w*|wrong\w*|erroneous\w*|flaw\w*|deliberate\w*|planted|sic)\b", re.I)
_QUESTIONS = ("is_error", "is_detectable", "is_easy")

Change = tuple[Span, str]


class _Dropped(Exception):
    """An error that is not kept. The message completes "3 were ..."."""


@dataclass
class ModelPlanter:
    """One paper's errors. A call that fails refuses the freeze, so that no split is ever frozen short by chance."""

    paper: Paper
    session: Session
    model: str
    dropped: Counter[str] = field(default_factory=Counter)

    async def plant(self, count: int) -> list[Item]:
        listing = await self._ask("claims", fill(_TEMPLATES["claims"], {"paper": self.paper.text}))
        items: dict[str, Item] = {}
        for index, claim in enumerate(numbered_entries(listing or "")[: CLAIMS_PER_ERROR * count]):
            try:
                item = await self._plant_one(index, claim)
                if items.setdefault(item.inputs["paper"], item) is not item:
                    raise _Dropped("repeats")
            except _Dropped as reason:
                self.dropped[str(reason)] += 1
            if len(items) == count:
                break
        return list(items.values())

    async def _plant_one(self, index: int, claim: str) -> Item:
        text = self.paper.text
        written = await self._step(f"write-{index}", "plant_write", claim=claim, paper=text)
        changes = _read_changes(written, text)
        listed = "\n\n".join(f"Before:\n{span.of(text)}\nAfter:\n{new}" for span, new in changes)
        _check_review(await self._step(f"review-{index}", "plant_review", claim=claim, changes=listed, paper=text))
        altered, truths = _insert(text, changes)
        located = await self._step(f"localise-{index}", "plant_localise", changes=listed, paper=altered)
        for passage in bodies(located, "error_text"):
            if len(passage.split()) >= LEAST_MATCHING_WORDS and (spans := _occurrences(passage, altered)):
                truths.append(spans[0].of(altered))
        key = Key(
            self.paper.id,
            list(dict.fromkeys(truths)),
            f"{' '.join(bodies(written, 'explanation'))} Claim: {claim}".strip(),
            " ".join(" ".join(bodies(located, "category")).lower().split()) or "not stated",
            self.model,
            originals=[span.of(text) for span, _ in changes],
        )
        item = make_item(f"{self.paper.id}:claim-{index}", "model", altered, key)
        found = await self._ask(f"identify-{index}", render(SINGLE_PASS, item.inputs, 10, paper=altered))
        # With no reply to grade, nothing shows that the error is hard.
        outcome = grade_reply(item, Reply("ok", found or "")).outcome
        if outcome != "miss":
            raise _Dropped("found by the planter itself" if outcome == "hit" else "cut off or unreadable")
        return item

    async def _step(self, step: str, template: str, **values: str) -> str:
        if (text := await self._ask(step, fill(_TEMPLATES[template], values))) is None:
            raise _Dropped("cut off or unreadable")
        return text

    async def _ask(self, step: str, prompt: str) -> str | None:
        completion = await call_within_window(prompt, SINGLE_PASS, self.session, step)
        if completion.status in UNSCORED_STATUSES:
            cause = (
                "the paper does not fit its context window." if completion.status == "too_long" else completion.error
            )
            raise RefusedInput(
                f"{self.model} could not plant errors in {self.paper.id} (step {step}): {cause} Nothing is frozen. "
                "The calls made so far are in the ledger, and the same command goes on from there."
            )
        return without_thinking(completion.text) if completion.status == "ok" else None


def _occurrences(passage: str, text: str) -> list[Span]:
    """Models do not keep line breaks, so any white space matches any other."""
    pattern = r"\s+".join(map(re.escape, passage.split()))
    return [Span(*match.span()) for match in re.finditer(pattern, text)] if pattern else []


def _read_changes(written: str, text: str) -> list[Change]:
    found = [block for block in blocks(written) if block[0] in ("original_text", "modified_text")]
    if not found or [name for name, _ in found] != ["original_text", "modified_text"] * (len(found) // 2):
        raise _Dropped("cut off or unreadable")
    changes = []
    for (_, old), (_, new) in zip(found[::2], found[1::2], strict=True):
        if len(spans := _occurrences(old, text)) != 1:
            raise _Dropped("not at one place in the paper")
        if len(_TELL.findall(new)) > len(_TELL.findall(old)) or _balance(new) != _balance(old):
            raise _Dropped("given away by a tell")
        if old.split() != new.split():
            changes.append((spans[0], _with_spacing_of(spans[0].of(text), new)))
    changes.sort()
    if not changes or any(a.overlaps(b) for (a, _), (b, _) in itertools.pairwise(changes)):
        raise _Dropped("not at one place in the paper")
    return changes


def _balance(text: str) -> tuple[int, int, int]:
    return text.count("{") - text.count("}"), text.count("\\begin") - text.count("\\end"), text.count("$") % 2


def _with_spacing_of(old: str, new: str) -> str:
    """Words that stay keep the line breaks that they had: one long line in a wrapped paper would be a tell."""
    from rapidfuzz.distance import Levenshtein

    old_words, new_words = old.split(), new.split()
    gaps, spacing = [*re.findall(r"\s+", old), " "], [" "] * len(new_words)
    for block in Levenshtein.opcodes(old_words, new_words):
        if block.tag in ("equal", "replace"):
            spacing[block.dest_start : block.dest_end] = gaps[block.src_start : block.src_end]
    return "".join(word + gap for word, gap in zip(new_words, spacing, strict=True)).rstrip()


def _check_review(review: str) -> None:
    block = final_block(review, _QUESTIONS)
    answers = [block.value.get(name) if block and block.value else None for name in _QUESTIONS]
    if not all(isinstance(answer, bool) for answer in answers):
        raise _Dropped("cut off or unreadable")
    if answers != [True, True, False]:
        raise _Dropped("too easy" if all(answers[:2]) else "invalid or not detectable")


def _insert(text: str, changes: Sequence[Change]) -> tuple[str, list[str]]:
    """The altered paper, and its altered passages. One too short to be told from others takes in its sentence."""
    altered, spans, position = "", [], 0
    for span, new in changes:
        altered += text[position : span.start] + new
        spans.append(Span(len(altered) - len(new), len(altered)))
        position = span.end
    altered += text[position:]
    outline = Outline(altered)
    if not all(outline.body.holds(span.start) for span in spans):
        raise _Dropped("not at one place in the paper")
    widened = (s if len(s.of(altered).split()) >= LEAST_MATCHING_WORDS else passage_around(outline, s) for s in spans)
    return altered, [span.of(altered).strip() for span in widened]
