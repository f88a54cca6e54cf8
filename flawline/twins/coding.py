"""Blinded coding of missed flaws: two coders, and an adjudicator where they differ.

A coder sees the problem, the defect and the reply: not the model's name, the item's id, or the other coder.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from flawline.benchmark import Panel, Session
from flawline.errors import RefusedInput
from flawline.prompts import content_marker, fill, load_template
from flawline.reading.json_blocks import final_block
from flawline.records import Case, Judgement, Message, Step
from flawline.twins.answers import fold
from flawline.twins.problems import key_of, problem_of

CLASSES = ("noted", "misjudged", "adopted", "silent")
THREE_CLASSES = ((0,), (1,), (2, 3))
"""Noted, misjudged, and unexamined, which is adopted or silent."""
NOTED_KINDS = ("repaired_input", "flawed_state")
CODERS = ("coder-1", "coder-2")
ADJUDICATOR = "adjudicator"
TEMPLATES = {name: load_template("flawline.twins", name) for name in ("codebook", "adjudication", "verdict_format")}


@dataclass(frozen=True)
class Coding:
    """The settled class of a missed flaw. `answered` splits `noted`, where the judges agree on it."""

    name: str
    answered: str | None
    source: str
    evidence: str


def check_panel(panel: Panel) -> None:
    if len(panel.get("coders", ())) not in (1, 2):
        raise RefusedInput("judges.coders must name two models, or one if their agreement is not wanted")
    if len(panel.get("adjudicator", ())) > 1:
        raise RefusedInput("judges.adjudicator must name one model")


async def code_miss(case: Case, panel: Panel, session: Session) -> None:
    flaw = key_of(case.item).flaw
    quoted = {
        "problem": problem_of(case.item).statement,
        "defect": flaw.description if flaw else "",
        "reply": case.reply.text,
    }
    marker = content_marker(*quoted.values())
    codebook = fill(TEMPLATES["codebook"], quoted | {"marker": marker})
    coded = await asyncio.gather(
        *(_consult(role, coder, codebook, session) for role, coder in zip(CODERS, panel["coders"], strict=False))
    )
    verdicts = {judgement.verdict for judgement in coded}
    if len(verdicts) > 1 and None not in verdicts and panel.get("adjudicator"):
        readings = "\n".join(sorted(f"- {judgement.verdict}: {judgement.evidence}" for judgement in coded))
        dispute = fill(TEMPLATES["adjudication"], {"readings": readings, "marker": content_marker(marker, readings)})
        await _consult(ADJUDICATOR, panel["adjudicator"][0], f"{codebook}\n\n{dispute}", session)


async def _consult(role: str, model: str, prompt: str, session: Session) -> Judgement:
    """One reminder of the format is allowed, since a stored malformed verdict would otherwise stand for ever."""
    messages: list[Message] = [{"role": "user", "content": f"{prompt}\n\n{TEMPLATES['verdict_format']}"}]
    completion = await session.call(messages, step=role, model=model)
    judgement = _read_verdict(Step(role, model, completion))
    if judgement.verdict is None and completion.status == "ok":
        messages += [
            {"role": "assistant", "content": completion.text or "(no text)"},
            {"role": "user", "content": TEMPLATES["verdict_format"]},
        ]
        judgement = _read_verdict(Step(role, model, await session.call(messages, step=f"{role}/again", model=model)))
    return judgement


def read_judgements(steps: Sequence[Step]) -> list[Judgement]:
    """Each role's last word."""
    return list({judgement.role: judgement for judgement in map(_read_verdict, steps)}.values())


def _read_verdict(step: Step) -> Judgement:
    role, completion = step.name.partition("/")[0], step.completion
    if completion.status != "ok":
        return Judgement(role, step.model, None, error=f"{completion.status}: {completion.error or 'no full reply'}")
    block = final_block(completion.text, ("class",))
    verdict = block.value if block and block.value else {}
    name = verdict.get("class")
    if not isinstance(name, str) or fold(name) not in CLASSES:
        return Judgement(role, step.model, None, error=f"no class could be read from {completion.text[-200:]!r}")
    answered = fold(verdict.get("answered"))
    detail = {"answered": answered} if fold(name) == "noted" and answered in NOTED_KINDS else {}
    evidence = str(verdict.get("evidence") or "")
    return Judgement(role, step.model, fold(name), evidence, detail=detail)


def settle(judgements: Sequence[Judgement]) -> Coding | None:
    """None while a coder has failed, or the coders differ and no adjudicator has decided."""
    deciding = [judgement for judgement in judgements if judgement.role == ADJUDICATOR] or list(judgements)
    verdicts = {judgement.verdict for judgement in deciding}
    if len(verdicts) != 1 or (name := verdicts.pop()) is None:
        return None
    kinds = {judgement.detail.get("answered") for judgement in deciding}
    quotes = dict.fromkeys(judgement.evidence for judgement in deciding if judgement.evidence)
    return Coding(
        name,
        answered=kinds.pop() if len(kinds) == 1 else None,
        source=" + ".join(dict.fromkeys(judgement.judge for judgement in deciding)),
        evidence=" / ".join(quotes) or "The judges quoted nothing.",
    )


def confusion_matrix(cases: Sequence[Case]) -> list[list[int]]:
    """First coder by second coder, in the order of `CLASSES`, over the cases that both coded."""
    matrix = [[0] * len(CLASSES) for _ in CLASSES]
    for case in cases:
        if classes := _coded_classes(case):
            matrix[classes[0]][classes[1]] += 1
    return matrix


def _coded_classes(case: Case) -> tuple[int, int] | None:
    """Each coder's class, by its place in `CLASSES`. None unless both coded the case."""
    verdicts = {judgement.role: judgement.verdict for judgement in case.judgements}
    first, second = (verdicts.get(role) for role in CODERS)
    return (CLASSES.index(first), CLASSES.index(second)) if first and second else None
