"""Several readers of the whole paper, whose candidates the model under test then ranks."""

import asyncio

from flawline.benchmark import Session, Variant
from flawline.papers.asking.ranking import merge_and_rank
from flawline.papers.asking.window import call_within_window, render, seems_cut
from flawline.records import Json, Reply


async def ask_ensemble(inputs: Json, variant: Variant, session: Session) -> Reply:
    """The readers are the model under test and the variant's `models`. With none named, it reads once a lens."""
    k, others = variant.settings["k"], variant.settings["models"]
    prompt = render(variant, inputs, k, paper=inputs["paper"])
    readers: dict[str, tuple[str, str | None]]
    if others:
        readers = {"read": (prompt, None)} | {f"read-{n}": (prompt, name) for n, name in enumerate(others, 1)}
    else:
        lenses = variant.templates["lenses"].splitlines()
        readers = {f"lens-{n}": (f"{prompt}\n\n{lens}", None) for n, lens in enumerate(lenses, 1)}
    shared = 0 if others else len(prompt)
    completions = await asyncio.gather(
        *(call_within_window(text, variant, session, step, model, shared) for step, (text, model) in readers.items())
    )
    detail = {"medium": "latex", "readers": len(readers), "seems_cut": any(seems_cut(prompt, c) for c in completions)}
    return await merge_and_rank(dict(zip(readers, completions, strict=True)), k, variant, session, detail)
