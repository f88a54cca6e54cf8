"""The four ways of being an agent, and the variants that name them."""

import re

from flawline.analysis.attempt import Attempt, EpisodeOver
from flawline.analysis.budgets import Budgets
from flawline.analysis.episode import Action
from flawline.analysis.items import RESULT, SOLUTION
from flawline.analysis.tools import RUN_PYTHON, SCRIPT, SUBMIT, WRITE_FILE, Request
from flawline.benchmark import Variant
from flawline.prompts import load_template
from flawline.reading.json_blocks import without_thinking

_PLAN_STEP = re.compile(r"^[ #*]{0,6}(?:step )?\d+[.):]\**\s+(.+(?:\n[ \t]+\S.*)*)", re.MULTILINE | re.IGNORECASE)


async def single_shot(attempt: Attempt) -> None:
    """One reply. Its last Python block is the solution, and the model never sees it run."""
    requests = await attempt.ask(attempt.opening(attempt.text("single_shot")), "answer", has_tools=False)
    if attempt.episode.turns[-1].is_truncated:
        raise EpisodeOver("interrupted", "truncated")
    scripts = [request for request in requests if request.tool == SCRIPT and request.text.strip()]
    if not scripts:
        raise EpisodeOver("no_script")
    await attempt.do(Request(RUN_PYTHON, SOLUTION, scripts[-1].text))


async def react(attempt: Attempt) -> None:
    """One conversation, in which the model chooses each action having seen the result of the last."""
    messages = attempt.opening(_with_tools(attempt, attempt.text("react")))
    while True:
        await attempt.act(await attempt.ask(messages, "act"), messages, attempt.do)


async def planner_executor(attempt: Attempt) -> None:
    """A plan made with no tools, then a fresh conversation for each of its steps, which lasts until code has run."""
    most = attempt.budgets.plan_steps
    await attempt.ask(attempt.opening(attempt.text("plan", steps=most)), "plan", has_tools=False)
    written = without_thinking(attempt.episode.turns[-1].text).strip()
    steps = _PLAN_STEP.findall(written) or [written or attempt.text("no_plan")]
    steps = [
        *steps[: most - 1],
        *(["\n".join(steps[most - 1 :])] if len(steps) >= most else []),
        attempt.text("last_step"),
    ]
    plan, log = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, start=1)), list[str]()
    for number in range(1, len(steps) + 1):
        method = attempt.text("execute", plan=plan, log="\n\n".join(log) or "Nothing yet.", number=number)
        messages, is_last = attempt.opening(_with_tools(attempt, method)), number == len(steps)
        while True:
            requests = await attempt.ask(messages, f"plan step {number}")
            reply = attempt.episode.turns[-1]
            if not (requests or reply.is_truncated or is_last):
                log.append(f"Step {number}: {without_thinking(reply.text).strip()}")
                break
            actions = await attempt.act(requests, messages, attempt.do)
            log += [
                f"Step {number}, {a.tool} {a.path or ''}\n{a.text}\n{a.observation}"
                for a in actions
                if not a.has_failed
            ]
            if not is_last and actions and actions[-1].run and not any(action.has_failed for action in actions):
                break


async def self_debugging(attempt: Attempt) -> None:
    """Each new script is run at once from a clean start. It can be submitted once it works and has been seen to."""
    messages, workspace = attempt.opening(_with_tools(attempt, attempt.text("self_debugging"))), attempt.workspace
    stage, working, seen = "draft", None, None

    async def do(request: Request) -> Action:
        nonlocal stage, working
        if request.tool == SUBMIT and (seen is None or seen != workspace.files.get(SOLUTION)):
            return attempt.refuse(request, attempt.text("unreviewed"))
        is_solution = request.tool in (WRITE_FILE, RUN_PYTHON) and request.path in (SOLUTION, f"./{SOLUTION}")
        if not (is_solution or request.tool == SCRIPT):
            return await attempt.do(request)
        workspace.remove_outputs()
        action = await attempt.do(Request(RUN_PYTHON, SOLUTION, request.text))
        if action.has_failed or workspace.missing():
            stage, working = "repair", None
            advice = attempt.text("repair", missing=", ".join(workspace.missing()) or "none")
        else:
            stage, working = "review", workspace.files[SOLUTION]
            advice = attempt.text(
                "review", result=workspace.files[RESULT].decode(errors="replace")[: attempt.budgets.output_chars]
            )
        attempt.episode.turns[-1].actions[-1] = action.model_copy(
            update={"observation": f"{action.observation}\n\n{advice}"}
        )
        return attempt.episode.turns[-1].actions[-1]

    while True:
        requests = await attempt.ask(messages, stage)
        drafts = [request for request in requests if request.tool == SCRIPT][:-1]
        await attempt.act(
            [request for request in requests if not any(request is draft for draft in drafts)], messages, do
        )
        seen = working


def _with_tools(attempt: Attempt, method: str) -> str:
    attempt.choose_protocol()
    protocol = attempt.text(f"{attempt.episode.protocol}_protocol")
    return f"{method}\n\n{attempt.text('tools', protocol=protocol, steps=attempt.steps_left)}"


def _variant(name: str, templates: str, settings: str) -> Variant:
    texts = {template: load_template("flawline.analysis", template) for template in f"prompt rules {templates}".split()}
    return Variant(name, name, texts, settings=Budgets().model_dump(include={*f"{_OF_RUNS} {settings}".split()}))


_OF_RUNS, _OF_STEPS = "cpu_s time_s memory_mb output_chars", "max_steps episode_s protocol"
_TOOLS = "tools tool_schemas native_protocol text_protocol steps_left no_action cut_off"
VARIANTS = (
    _variant("single-shot", "single_shot", ""),
    _variant("react", f"react {_TOOLS}", _OF_STEPS),
    _variant("planner-executor", f"plan no_plan execute last_step {_TOOLS}", f"{_OF_STEPS} plan_steps"),
    _variant("self-debugging", f"self_debugging repair review unreviewed {_TOOLS}", _OF_STEPS),
)
STRATEGIES = {
    "single-shot": single_shot,
    "react": react,
    "planner-executor": planner_executor,
    "self-debugging": self_debugging,
}
