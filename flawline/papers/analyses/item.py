"""One item's page. The paper itself is in the prompt, which the page also shows."""

from flawline.benchmark import ItemView
from flawline.papers._sound import is_sound
from flawline.papers.analyses.cells import NONE, shorten
from flawline.papers.analyses.taxonomy import side_by_side
from flawline.papers.grading import graded_excerpts
from flawline.papers.items import ORIGINS, key_of
from flawline.papers.judging import judgements_by_rank
from flawline.records import Case
from flawline.report.content import Block, Contrast, Verbatim

_NEARNESS = {
    "overlaps": "overlaps the error",
    "witness": "what the error contradicts",
    "same_section": "the error's section",
    "elsewhere": "elsewhere",
}


def view_of(case: Case) -> ItemView:
    key, judgements = key_of(case.item), judgements_by_rank(case) or []
    paper = f"{key.paper_id}, a paper of {len(case.item.inputs['paper'].split()):,} words"
    if is_sound(case.item):
        accused = [
            (str(rank), shorten(excerpt.text, 30), excerpt.section or "not in the paper")
            for rank, excerpt in enumerate(graded_excerpts(case, None), 1)
        ]
        return ItemView(f"Find the error, if any, in {paper}.", key.explanation, ("Rank", "Excerpt", "Place"), accused)
    statement = f"Find the error{', if any,' if case.reply.detail.get('may_be_sound') else ''} in {paper}."
    summary = f"{ORIGINS[case.item.kind]} ({key.planter}); {key.category or 'no category'}. {key.explanation}"
    rows = [
        (
            str(index + 1),
            shorten(excerpt.text, 30),
            f"{excerpt.similarity:.3f}",
            f"{excerpt.strict_similarity:.3f}",
            str(judgements[index].verdict) if index < len(judgements) else NONE,
            f"{excerpt.section}: {_NEARNESS[excerpt.nearness]}" if excerpt.section else "not in the paper",
        )
        for index, excerpt in enumerate(graded_excerpts(case, None))
    ]
    blocks: list[Block] = [side_by_side(case)] if case.outcome in ("hit", "miss") else []
    if key.originals:
        before, after = "\n\n".join(key.originals), "\n\n".join(key.truths[: len(key.originals)])
        blocks.append(Contrast(("As written", "With the error"), (before, after), marks_changes=True))
    blocks += [Verbatim("Also counts as the error", truth) for truth in key.truths[len(key.originals) :]]
    blocks += [Verbatim("What shows it to be an error", witness) for witness in key.witnesses]
    blocks += [Verbatim("The step that fails, which counts as a first excerpt", step) for step in key.consequences]
    return ItemView(statement, summary, ("Rank", "Excerpt", "Similarity", "Strict", "Judge", "Place"), rows, blocks)
