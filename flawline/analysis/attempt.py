"""One episode under way: the calls, the actions and the budgets that every architecture shares."""

import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from flawline._caching import repeated_up_to
from flawline.analysis._opening import opening_prompt
from flawline.analysis.budgets import budgets_of
from flawline.analysis.episode import Action, Ending, Episode, Rerun, Turn
from flawline.analysis.items import RESULT, SOLUTION, Brief
from flawline.analysis.tools import (
    RUN_PYTHON,
    SUBMIT,
    WRITE_FILE,
    Request,
    native_requests,
    storable,
    text_requests,
)
from flawline.analysis.workspace import SNIPPET, Workspace
from flawline.benchmark import Session, Variant
from flawline.prompts import fill
from flawline.records import Completion, Json, Message, Reply, Status
from flawline.sandbox import SandboxFault

_MOST_ACTIONS_A_TURN = 8
_MOST_IDLE_TURNS = 3


@dataclass
class EpisodeOver(Exception):
    ending: Ending
    status: Status = "ok"
    error: str | None = None


class Attempt:
    def __init__(self, brief: Brief, variant: Variant, session: Session) -> None:
        self.brief, self.variant, self._session = brief, variant, session
        self.budgets = budgets_of(variant)
        self.workspace, self.episode = Workspace(brief, session, self.budgets), Episode()
        self._calls_s, self._idle_turns = 0.0, 0

    def text(self, template: str, **values: object) -> str:
        return fill(self.variant.templates[template], {name: str(value) for name, value in values.items()})

    def choose_protocol(self) -> None:
        """Text works with every model, so it is also the choice where nothing says that tool calls do."""
        wanted = self.budgets.protocol
        is_native = wanted == "native" or (wanted == "auto" and self._session.abilities().takes_tools)
        self.episode.protocol = "native" if is_native else "text"

    def opening(self, method: str) -> list[Message]:
        return self.variant.messages(opening_prompt(self.brief, self.variant, method))

    @property
    def steps_left(self) -> int:
        return self.budgets.max_steps - len(self.episode.turns)

    async def ask(self, messages: list[Message], stage: str, *, has_tools: bool = True) -> list[Request]:
        """Take a step, and add the reply to `messages`. A reply that was cut off asks for nothing."""
        if self.steps_left <= 0:
            raise EpisodeOver("out_of_steps")
        if self._calls_s + self.workspace.spent_s > self.budgets.episode_s:
            raise EpisodeOver("out_of_time")
        is_native = has_tools and self.episode.protocol == "native"
        params = {"tools": json.loads(self.variant.templates["tool_schemas"])} if is_native else None
        step = f"step-{len(self.episode.turns) + 1}"
        # A conversation with tools goes on, and is then sent again whole.
        sent = repeated_up_to(messages) if has_tools and self.steps_left > 1 else list(messages)
        completion = await self._session.call(sent, step=step, params=params)
        if completion.status not in ("ok", "truncated"):
            raise EpisodeOver("interrupted", completion.status, completion.error)
        self._calls_s += completion.latency_s or 0.0
        text, is_truncated = storable(completion.text), completion.status == "truncated"
        self.episode.turns.append(Turn(stage=stage, text=text, is_truncated=is_truncated))
        completion = Completion(
            "ok", text, message_fields=completion.message_fields if is_native and not is_truncated else {}
        )
        calls = native_requests(completion)
        content = (text or None) if calls else text.strip() or "(no reply)"
        messages.append({"role": "assistant", "content": content, **completion.message_fields})
        return [] if is_truncated else calls or text_requests(text)

    async def act(
        self, requests: Sequence[Request], messages: list[Message], do: Callable[[Request], Awaitable[Action]]
    ) -> list[Action]:
        """Carry out a turn's requests in order, and add what they show to `messages`."""
        turn, answers = self.episode.turns[-1], []
        self._idle_turns = 0 if requests else self._idle_turns + 1
        if self._idle_turns >= _MOST_IDLE_TURNS:
            raise EpisodeOver("stalled", "truncated" if turn.is_truncated else "ok")
        for place, request in enumerate(requests):
            if place >= _MOST_ACTIONS_A_TURN:
                request = replace(request, problem=f"a step may have {_MOST_ACTIONS_A_TURN} actions")
            elif request.tool == SUBMIT and any(action.has_failed for action in turn.actions):
                request = replace(request, problem="an action before it failed, and you have not seen why")
            action = self.refuse(request, request.problem) if request.problem else await do(request)
            answers.append(action.observation)
        left = self.text("steps_left", steps=self.steps_left)
        if requests and requests[0].call_id is not None:
            answers[-1] += f"\n\n{left}"
            for request, answer in zip(requests, answers, strict=True):
                messages.append({"role": "tool", "tool_call_id": request.call_id, "content": answer})
        else:
            answers = answers or [self.text("cut_off" if turn.is_truncated else "no_action")]
            messages.append({"role": "user", "content": "\n\n".join([*answers, left])})
        return turn.actions

    async def do(self, request: Request) -> Action:
        if request.tool == SUBMIT:
            self.episode.summary = request.text
            self._note(Action(tool=SUBMIT, text=request.text, observation="Submitted."))
            raise EpisodeOver("submitted")
        if request.tool == WRITE_FILE:
            if refusal := self.workspace.type_in(request.path or "", request.text):
                return self.refuse(request, refusal)
            return self._note(
                Action(tool=WRITE_FILE, path=request.path, text=request.text, observation=f"Wrote {request.path}.")
            )
        return await self._run(request)

    async def _run(self, request: Request) -> Action:
        path, step = (request.path or "").removeprefix("./"), f"run-{len(self.episode.runs) + 1}"
        if path and request.text.strip() and (refusal := self.workspace.type_in(path, request.text)):
            return self.refuse(request, refusal)
        if path not in self.workspace.files and (path or not request.text.strip()):
            return self.refuse(request, "give code, or the path of a file in the working folder")
        code = self.workspace.files[path].decode(errors="replace") if path else request.text
        run, made = await self.workspace.run(step, path or SNIPPET, None if path else code)
        parts = {"stdout:\n": run.stdout, "stderr:\n": run.stderr, "Files written: ": ", ".join(made)}
        status = (
            f"was stopped at the limit on {run.stopped_by}" if run.stopped_by else f"ended with status {run.exit_code}"
        )
        lines = [f"The run {status}.", *(title + text.rstrip() for title, text in parts.items() if text.strip())]
        return self._note(Action(tool=RUN_PYTHON, path=path or None, text=code, observation="\n".join(lines), run=run))

    def refuse(self, request: Request, why: str) -> Action:
        observation = f"{request.tool} was not carried out: {why}."
        return self._note(
            Action(tool=request.tool, path=request.path, text=request.text, observation=observation, is_refused=True)
        )

    def _note(self, action: Action) -> Action:
        self.episode.turns[-1].actions.append(action)
        return action

    async def hand_in(self) -> None:
        """Collect the files, and run `solution.py` afresh: on the data, then on thinned data."""
        episode, workspace = self.episode, self.workspace
        episode.delivered, episode.misplaced = workspace.delivered(), workspace.misplaced()
        episode.typed_in = [name for name in self.brief.outputs if name in workspace.typed_in & workspace.files.keys()]
        if not {SOLUTION, RESULT} <= episode.delivered.keys():
            return
        clean, thinned = workspace.clean_copy(self.brief.files), workspace.clean_copy(self.brief.thinned_files())
        run, _ = await clean.run("rerun", SOLUTION)
        again = clean.delivered()
        if RESULT in again:
            await thinned.run("rerun-thinned", SOLUTION)
        result = thinned.delivered().get(RESULT)
        episode.rerun = Rerun(
            run=run,
            changed={name: file for name, file in again.items() if file != episode.delivered.get(name)},
            missing=tuple(name for name in episode.delivered if name not in again and name != SOLUTION),
            result_when_thinned=result if isinstance(result, str) else None,
        )


async def play(
    strategy: Callable[[Attempt], Awaitable[None]], inputs: Json, variant: Variant, session: Session
) -> Reply:
    """A strategy goes on until `EpisodeOver` is raised. A fault of the sandbox is an error, and so is not scored."""
    attempt, over = Attempt(Brief.model_validate(inputs), variant, session), EpisodeOver("submitted")
    episode = attempt.episode
    try:
        try:
            await strategy(attempt)
        except EpisodeOver as raised:
            over = raised
        if over.status == "ok":
            await attempt.hand_in()
    except SandboxFault as fault:
        over = EpisodeOver("sandbox_fault", "error", str(fault))
    episode.ending = over.ending
    text = episode.summary or (episode.turns[-1].text if episode.turns else "")
    # Other episodes are stored as they always were, so that a replayed one is the same.
    detail = episode.model_dump(mode="json", exclude=None if episode.agent else {"agent"})
    return Reply(over.status, text, over.error, detail)
