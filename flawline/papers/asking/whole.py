"""One call on the whole paper, as LaTeX or as a PDF."""

import asyncio
import base64

from flawline.benchmark import Session, Variant
from flawline.errors import RefusedInput
from flawline.papers.asking.variants import protocol_of
from flawline.papers.asking.window import call_within_window, render, seems_cut
from flawline.records import Json, Reply


async def ask_whole(inputs: Json, variant: Variant, session: Session) -> Reply:
    if variant.settings.get("pdf") and inputs["pdf"] and session.abilities().takes_pdf:
        return await _ask_with_pdf(inputs, variant, session)
    prompt = render(variant, inputs, variant.settings["k"], paper=inputs["paper"])
    completion = await call_within_window(prompt, variant, session)
    detail = protocol_of(variant) | {"medium": "latex", "seems_cut": seems_cut(prompt, completion)}
    return Reply(completion.status, completion.text, completion.error, detail)


async def _ask_with_pdf(inputs: Json, variant: Variant, session: Session) -> Reply:
    from flawline.papers.release.pdfs import read_pdf

    detail = protocol_of(variant) | {"medium": "pdf"}
    try:
        pdf = await asyncio.to_thread(read_pdf, inputs["pdf"], session.sources())
    except RefusedInput as error:
        return Reply("error", error=str(error), detail=detail)
    prompt = render(variant, inputs, variant.settings["k"], paper="(The paper is the attached PDF.)")
    # The release's own file name would tell the model that the paper was altered, and at which claim.
    file = {"filename": "paper.pdf", "file_data": f"data:application/pdf;base64,{base64.b64encode(pdf).decode()}"}
    messages = variant.messages(prompt)
    messages[-1]["content"] = [{"type": "file", "file": file}, {"type": "text", "text": prompt}]
    completion = await session.call(messages)
    return Reply(completion.status, completion.text, completion.error, detail)
