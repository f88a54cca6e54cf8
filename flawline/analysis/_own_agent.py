"""An episode of the user's own agent, which Flawline starts on each task. It is then graded as an imported one is."""

from dataclasses import replace
from functools import partial

from flawline._agents import AgentRun, task_message
from flawline.analysis._outside import SUMMARY, VARIANT, hand_in_files, task_files
from flawline.analysis.attempt import Attempt, EpisodeOver, play
from flawline.analysis.episode import OwnAgent
from flawline.analysis.items import SOLUTION, Brief
from flawline.analysis.workspace import MOST_BYTES
from flawline.benchmark import Session
from flawline.records import Json, Reply


async def ask_agent(inputs: Json, session: Session) -> Reply:
    """The reply's text is what the agent printed."""
    wanted = [SOLUTION, *Brief.model_validate(inputs).outputs, SUMMARY]
    files = task_files(inputs)
    params = {"collect": wanted, "most_bytes": MOST_BYTES}
    completion = await session.call([task_message(files)], step="agent", params=params)
    if completion.status != "ok":
        return Reply.of(completion)
    run = AgentRun.model_validate(completion.message_fields)
    reply = await play(partial(_hand_in, run, run.ending(completion.text)), inputs, VARIANT, session)
    return replace(reply, text=completion.text)


async def _hand_in(run: AgentRun, ending: str, attempt: Attempt) -> None:
    attempt.episode.agent = OwnAgent(ending=ending, unread=run.unread)
    files = {name: text for name, text in run.files.items() if name != SUMMARY}
    await hand_in_files(files, run.files.get(SUMMARY, "").strip(), attempt)
    if run.stopped_at_s is not None:
        raise EpisodeOver("out_of_time") if files else EpisodeOver("out_of_time", "timed_out", ending)
    if run.exit_code != 0:
        raise EpisodeOver("crashed")
    if not files:
        raise EpisodeOver("no_script")
