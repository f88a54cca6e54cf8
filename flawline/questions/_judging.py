"""The judge: does a short text that the rules did not accept mean the same as the key?"""

from collections.abc import Sequence

from flawline.benchmark import Panel, Session
from flawline.errors import RefusedInput
from flawline.prompts import content_marker, fill, load_template
from flawline.questions._answers.passages import spoken_part
from flawline.questions._answers.reading import EMPTY
from flawline.questions._grading import CORRECT, THEIR_RULE
from flawline.questions._items import TEXT
from flawline.reading.json_blocks import final_block
from flawline.records import Case, Judgement, Step

SETTING = "questions"
TEMPLATES = {"judge": load_template("flawline.questions", "judge")}
SAME = "same"
_VERDICTS = (SAME, "different")
_ROLE = "judge"


def check_panel(panel: Panel) -> None:
    if len(panel[SETTING]) > 1:
        raise RefusedInput(f"judges.{SETTING} takes one model, and {len(panel[SETTING])} are named.")


def needs_judging(case: Case) -> bool:
    detail = case.grade.detail
    is_unaccepted = case.reply.status == "ok" and case.grade.outcome != CORRECT and detail.get("cause") != EMPTY
    return case.item.kind == TEXT and is_unaccepted and detail.get("rule") != THEIR_RULE


async def judge(case: Case, panel: Panel, session: Session) -> None:
    texts = {
        "question": case.item.inputs["question"],
        "key": "\nor\n".join(case.item.key["answers"]),
        "reply": spoken_part(case.reply.text),
    }
    prompt = fill(TEMPLATES["judge"], texts | {"marker": content_marker(*texts.values())})
    await session.call([{"role": "user", "content": prompt}], step="judge", model=panel[SETTING][0])


def read_judgements(steps: Sequence[Step]) -> list[Judgement]:
    return [_judgement(step) for step in steps[-1:]]


def _judgement(step: Step) -> Judgement:
    completion = step.completion
    if completion.status != "ok":
        error = f"The judge's call ended as {completion.status}. {completion.error or ''}".strip()
        return Judgement(_ROLE, step.model, None, error=error)
    block = final_block(completion.text, ("verdict",))
    fields = block.value if block and block.value else {}
    verdict = str(fields.get("verdict")).strip().lower()
    if verdict not in _VERDICTS:
        return Judgement(_ROLE, step.model, None, error="The judge gave no single, readable verdict.")
    return Judgement(_ROLE, step.model, verdict, str(fields.get("reason") or "").strip() or "The judge gave no reason.")


def verdict_on(case: Case) -> Judgement | None:
    return next((each for each in case.judgements if each.verdict), None)


def is_accepted(case: Case) -> bool:
    verdict = verdict_on(case)
    return verdict is not None and verdict.verdict == SAME
