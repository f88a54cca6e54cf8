"""The judge: is each excerpt one of the passages that hold the error? It sees excerpts and truths, not the paper."""

from collections import defaultdict
from collections.abc import Sequence

from flawline.benchmark import Panel, Session
from flawline.errors import RefusedInput
from flawline.papers.grading import _storable, graded_excerpts
from flawline.papers.items import key_of
from flawline.prompts import content_marker, fill, load_template
from flawline.reading.json_blocks import final_block
from flawline.records import Case, Completion, Json, Judgement, Message, Step

SETTING = "papers"
TEMPLATES = {name: load_template("flawline.papers", name) for name in ("judge", "judge_again")}
VERDICTS = ("same", "related", "different")


def check_panel(panel: Panel) -> None:
    if len(panel[SETTING]) > 1:
        raise RefusedInput(f"judges.{SETTING} takes one model, and {len(panel[SETTING])} are named.")


async def judge_excerpts(case: Case, panel: Panel, session: Session) -> None:
    """A reply stands in the ledger for good, so a judge that breaks the format is asked once to mend it."""
    excerpts, truths = [excerpt.text for excerpt in graded_excerpts(case)], key_of(case.item).truths
    marker = content_marker(*excerpts, *truths)
    values = {
        "marker": marker,
        "count": str(len(excerpts)),
        "truths": _listed("passage", truths, marker),
        "excerpts": _listed("excerpt", excerpts, marker),
    }
    messages: list[Message] = [{"role": "user", "content": fill(TEMPLATES["judge"], values)}]
    first = await session.call(messages, step="judge", model=panel[SETTING][0])
    if first.status == "ok" and len(_verdicts(first, len(excerpts))) < len(excerpts):
        again = [
            {"role": "assistant", "content": first.text.strip() or "(nothing)"},
            {"role": "user", "content": fill(TEMPLATES["judge_again"], values)},
        ]
        await session.call([*messages, *again], step="judge-again", model=panel[SETTING][0])


def read_judgements(case: Case, steps: Sequence[Step]) -> list[Judgement]:
    if not steps:
        return []
    judge, completion, count = steps[-1].model, steps[-1].completion, len(graded_excerpts(case))
    verdicts = _verdicts(completion, count)
    error = "The judge gave no single, readable verdict on this excerpt."
    if completion.status != "ok":
        error = f"The judge's call ended as {completion.status}. {completion.error or ''}".strip()
    return [
        Judgement(_role(rank), judge, *verdicts[rank])
        if rank in verdicts
        else Judgement(_role(rank), judge, None, error=error)
        for rank in range(1, count + 1)
    ]


def judgements_by_rank(case: Case) -> list[Judgement] | None:
    """One for each excerpt, or None unless the judge gave a verdict on every one."""
    by_role = {judgement.role: judgement for judgement in case.judgements if judgement.verdict}
    roles = [_role(rank) for rank in range(1, len(graded_excerpts(case)) + 1)]
    return [by_role[role] for role in roles] if all(role in by_role for role in roles) else None


def _role(rank: int) -> str:
    return f"excerpt-{rank:02}"


def _listed(kind: str, texts: Sequence[str], marker: str) -> str:
    return "\n\n".join(f"<{marker} {kind} {number}>\n{text}\n</{marker}>" for number, text in enumerate(texts, 1))


def _field(entry: Json, name: str) -> str:
    try:
        return _storable(str(entry.get(name) or "")).strip()
    except ValueError:  # Python will not print a number of thousands of digits.
        return ""


def _verdicts(completion: Completion, count: int) -> dict[int, tuple[str, str]]:
    """The verdict and its reason by rank. An excerpt with two verdicts, or with any other word, has none."""
    block = final_block(completion.text, ("verdicts",)) if completion.status == "ok" else None
    entries = block.value["verdicts"] if block and block.value else None
    given = defaultdict(list)
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, dict):
            verdict, reason = _field(entry, "verdict").lower(), _field(entry, "reason")
            given[_field(entry, "excerpt")].append((verdict, reason or "The judge gave no reason."))
    return {
        rank: found[0]
        for rank in range(1, count + 1)
        if len(found := given[str(rank)]) == 1 and found[0][0] in VERDICTS
    }
