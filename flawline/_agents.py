"""What passes between a benchmark and a user's own agent: a task's folder, and what the agent left in it."""

from collections.abc import Mapping

from pydantic import BaseModel

from flawline.records import Message

PROMPT = "prompt.txt"


class AgentRun(BaseModel, frozen=True):
    """Stored in the ledger beside the agent's output, however the run ended."""

    exit_code: int
    """128 + n after signal n."""
    stopped_at_s: float | None = None
    """The time limit, if the agent reached it."""
    files: dict[str, str] = {}
    unread: dict[str, str] = {}
    """Why each thing that had the name of a wanted file was not taken."""

    def ending(self, output: str) -> str:
        if self.stopped_at_s is not None:
            return f"The agent was stopped at its time limit of {self.stopped_at_s:g} s."
        cause = f" ({last_line(output)})" if self.exit_code else ""
        return f"The agent ended with status {self.exit_code}{cause}."


def last_line(output: str) -> str:
    """Where a traceback names its error."""
    return output.strip().rpartition("\n")[2][-300:] or "it printed nothing"


def task_message(files: Mapping[str, str]) -> Message:
    """The folder as a prompt with attachments, which the ledger knows by their hashes."""
    attached = [
        {"type": "file", "file": {"filename": name, "text": text}} for name, text in files.items() if name != PROMPT
    ]
    return {"role": "user", "content": [{"type": "text", "text": files[PROMPT]}, *attached]}


def files_of(message: Message) -> dict[str, str]:
    prompt, *attached = message["content"]
    return {PROMPT: prompt["text"]} | {part["file"]["filename"]: part["file"]["text"] for part in attached}
