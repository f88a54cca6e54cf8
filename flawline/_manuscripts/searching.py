"""Models search a manuscript. Their remarks are located, merged, and each challenged in a call of its own."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from flawline._manuscripts.asking import Search, Setup, ask, searches_of, template
from flawline._manuscripts.manuscript import Manuscript
from flawline._manuscripts.quotations import Quotations
from flawline._manuscripts.remarks import Findings, Remark, merged
from flawline._manuscripts.replies import Verdict, claims_of, verdict_of
from flawline.errors import name_some
from flawline.papers.latex.outline import Span
from flawline.prompts import fill

_MOST_CHARS_A_WORD = 20


async def search(
    manuscript: Manuscript, setup: Setup, is_wanted: Callable[[Remark], bool] = lambda remark: True
) -> Findings:
    """Only the remarks that are wanted are challenged and kept."""
    searches = searches_of(manuscript, setup)
    calls = (ask(setup, each.model, "search", each.prompt, claims_of, each.repeated_chars) for each in searches)
    quotations, raised, misquoted = Quotations(manuscript.text), [], 0
    failed: dict[tuple[str, str], list[Search]] = defaultdict(list)
    for each, (claims, fault) in zip(searches, await asyncio.gather(*calls), strict=True):
        if fault:
            failed[each.model, fault].append(each)
        for claim in (claims or [])[: each.most_remarks]:
            span = quotations.find(claim.quotation, each.within)
            if span is None:
                misquoted += 1
            else:
                end = min(span.end, span.start + _MOST_CHARS_A_WORD * setup.word_limit)
                raised.append(Remark(Span(span.start, end), claim.reason, models=(each.model,)))
    remarks = sorted(filter(is_wanted, merged(raised)), key=lambda remark: remark.span)
    gaps = [f"{model} did not check {_named(manuscript, own)}. {fault}" for (model, fault), own in failed.items()]
    challenged = await _challenge_all(manuscript, setup, searches, remarks)
    return replace(challenged, misquoted=misquoted, gaps=[*gaps, *challenged.gaps])


def _named(manuscript: Manuscript, searches: Sequence[Search]) -> str:
    if searches[0].within == Span(0, len(manuscript.text)):
        return "the whole manuscript"
    return f"the parts that start at {name_some(manuscript.where(each.within.start) for each in searches)}"


async def _challenge_all(
    manuscript: Manuscript, setup: Setup, searches: Sequence[Search], remarks: Sequence[Remark]
) -> Findings:
    """A remark whose challenge fails is kept, and marked."""
    materials = [next(each.material for each in searches if each.within.holds(r.span.start)) for r in remarks]
    calls = (
        _challenge(manuscript, setup, remark, material, is_shared=materials.count(material) > 1)
        for remark, material in zip(remarks, materials, strict=True)
    )
    kept, refuted, faults = list[Remark](), list[Remark](), Counter[str]()
    for remark, (verdict, fault) in zip(remarks, await asyncio.gather(*calls), strict=True):
        if verdict is None or fault:
            kept.append(replace(remark, is_unchallenged=True))
            faults[f"{_challenger(setup, remark)}: {fault}"] += 1
        else:
            (kept if verdict.stands else refuted).append(replace(remark, challenge=verdict.reason))
    gaps = [f"{count} of the remarks could not be challenged. {fault}" for fault, count in faults.items()]
    return Findings(by_models=kept, refuted=refuted, gaps=gaps)


def _challenger(setup: Setup, remark: Remark) -> str:
    """A model that did not raise it, if there is one."""
    return next((model for model in setup.models if model not in remark.models), setup.models[0])


async def _challenge(
    manuscript: Manuscript, setup: Setup, remark: Remark, material: str, is_shared: bool
) -> tuple[Verdict | None, str | None]:
    values = {"paper": material, "quote": remark.span.of(manuscript.text), "reason": remark.reason}
    prompt = fill(template("challenge"), values)
    repeated_chars = prompt.index(material) + len(material) if is_shared else 0
    return await ask(setup, _challenger(setup, remark), "challenge", prompt, verdict_of, repeated_chars)
