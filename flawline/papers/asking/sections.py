"""List the claims, check each part with the definitions that it needs, then rank."""

import asyncio
from math import ceil
from os.path import commonprefix

from flawline.benchmark import Session, Variant
from flawline.papers.asking.parts import Definitions, divide
from flawline.papers.asking.ranking import merge_and_rank
from flawline.papers.asking.variants import protocol_of
from flawline.papers.asking.window import call_within_window, first_unscored, render, room, seems_cut, size_of
from flawline.papers.latex.outline import Outline
from flawline.papers.markers import numbered_entries
from flawline.prompts import fill
from flawline.reading.json_blocks import without_thinking
from flawline.records import Completion, Json, Reply

# Of the room that the instructions leave. The definitions get what the part and the claims do not use.
_PART_SHARE, _CLAIMS_SHARE = 0.6, 0.15
_LEAST_ROOM_BYTES = 600
_MOST_DEFINITION_BYTES = 24_000


async def ask_by_sections(inputs: Json, variant: Variant, session: Session) -> Reply:
    outline, k = Outline(inputs["paper"]), variant.settings["k"]
    instructions = max(size_of(render(variant, inputs, k)), size_of(variant.templates["claims"]))
    free = room(session, variant) - instructions
    if free < _LEAST_ROOM_BYTES:
        error = "The model's context window has no room for any part of the paper beside the instructions."
        return Reply("too_long", error=error, detail=protocol_of(variant))

    listings = await _list_claims(outline, free, variant, session)
    if unscored := first_unscored(list(listings.values()), variant):
        return unscored
    claims = _within(
        [numbered_entries(without_thinking(each.text)) for each in listings.values()], free * _CLAIMS_SHARE
    )

    parts, definitions = divide(outline, variant.settings["part_words"], free * _PART_SHARE), Definitions(outline)
    count = max(variant.settings["per_part"], ceil(k / len(parts)))
    prompts = {}
    for number, part in enumerate(parts, 1):
        text = part.of(outline.text)
        needed = definitions.needed_by(part, min(free - size_of(text + claims), _MOST_DEFINITION_BYTES))
        values = {"claims": claims or "(none)", "definitions": needed or "(none)", "part": text}
        prompts[f"part-{number}"] = render(variant, inputs, count, **values)
    readings = await _call_all(prompts, variant, session)
    detail = {
        "medium": "latex",
        "parts": len(parts),
        "seems_cut": any(seems_cut(prompts[step], completion) for step, completion in readings.items()),
        "unfinished_steps": [step for step, completion in listings.items() if completion.status != "ok"],
    }
    return await merge_and_rank(readings, count, variant, session, detail)


async def _list_claims(outline: Outline, free: float, variant: Variant, session: Session) -> dict[str, Completion]:
    """In one call if the paper fits."""
    prompts = {
        f"claims-{number}": fill(variant.templates["claims"], {"paper": span.of(outline.text)})
        for number, span in enumerate(divide(outline, len(outline.text), free), 1)
    }
    return await _call_all(prompts, variant, session)


async def _call_all(prompts: dict[str, str], variant: Variant, session: Session) -> dict[str, Completion]:
    shared = len(commonprefix(list(prompts.values()))) if len(prompts) > 1 else 0  # noqa: RUF071
    calls = (call_within_window(prompt, variant, session, step, None, shared) for step, prompt in prompts.items())
    return dict(zip(prompts, await asyncio.gather(*calls), strict=True))


def _within(lists: list[list[str]], most_bytes: float) -> str:
    """Each list's first claim, then each one's second, and so on, as far as there is room."""
    ranked = sorted(((rank, claim) for claims in lists for rank, claim in enumerate(claims)), key=lambda each: each[0])
    kept = ""
    for claim in dict.fromkeys(claim for _, claim in ranked):
        if size_of(longer := f"{kept}- {claim}\n") <= most_bytes:
            kept = longer
    return kept.strip()
