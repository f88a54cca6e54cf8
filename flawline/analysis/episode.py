"""An episode as it is stored with its reply: all that grading and the report need, with no sandbox."""

from typing import Literal

from pydantic import BaseModel

from flawline.analysis._figures.panels import Panel
from flawline.errors import DamagedData
from flawline.records import Reply
from flawline.sandbox import Limit

FORMAT = 1
IMPORTED = "imported"
"""The stage of the one turn of an episode that took place outside Flawline."""
Ending = Literal[
    "submitted", "no_script", "stalled", "out_of_steps", "out_of_time", "interrupted", "sandbox_fault", "crashed"
]


class Drawing(BaseModel, frozen=True):
    """What an SVG file shows. The file itself stays in the ledger."""

    texts: tuple[str, ...] = ()
    legend: tuple[str, ...] | None = None
    """None if the file does not say which texts are its legend."""
    marks: int = 0
    problem: str | None = None
    panels: tuple[Panel, ...] | None = None
    """None in an episode that was stored before figures were traced."""


Delivered = dict[str, str | Drawing]


class Run(BaseModel, frozen=True):
    exit_code: int
    stopped_by: Limit | None = None
    stdout: str = ""
    stderr: str = ""

    @property
    def is_ok(self) -> bool:
        return self.exit_code == 0 and self.stopped_by is None

    @property
    def outcome(self) -> str:
        if self.stopped_by:
            return f"was stopped at the limit on {self.stopped_by}"
        last_line = self.stderr.strip().rpartition("\n")[2][:200]
        return f"ended with status {self.exit_code}" + (f" ({last_line})" if self.exit_code and last_line else "")


class Action(BaseModel, frozen=True):
    tool: str
    observation: str
    path: str | None = None
    text: str = ""
    """The code that was run, the content that was written, or the summary."""
    run: Run | None = None
    is_refused: bool = False

    @property
    def has_failed(self) -> bool:
        return self.is_refused or (self.run is not None and not self.run.is_ok)


class Turn(BaseModel):
    """One reply of the model's, and what came of it."""

    stage: str
    text: str
    is_truncated: bool = False
    actions: list[Action] = []


class Rerun(BaseModel, frozen=True):
    """`solution.py` in a clean folder, by how its files differ from those that were handed in."""

    run: Run
    changed: Delivered
    missing: tuple[str, ...]
    result_when_thinned: str | None = None


class OwnAgent(BaseModel, frozen=True):
    """How the run of a user's own agent ended, and why any of its deliverables was not read."""

    ending: str
    unread: dict[str, str] = {}


class Episode(BaseModel):
    format: int = FORMAT
    protocol: Literal["native", "text", "none"] = "none"
    """`none` for an agent that takes no tools, and sees no output."""
    turns: list[Turn] = []
    ending: Ending = "interrupted"
    summary: str = ""
    delivered: Delivered = {}
    misplaced: list[str] = []
    """Files with a deliverable's name, in another folder or with another suffix."""
    typed_in: list[str] = []
    """Outputs whose content came from `write_file`."""
    rerun: Rerun | None = None
    agent: OwnAgent | None = None

    @property
    def is_imported(self) -> bool:
        return any(turn.stage == IMPORTED for turn in self.turns)

    @property
    def runs(self) -> list[tuple[int, Action, Run]]:
        """With the number of the step."""
        numbered = enumerate(self.turns, start=1)
        return [(step, action, action.run) for step, turn in numbered for action in turn.actions if action.run]

    @property
    def redelivered(self) -> Delivered:
        if self.rerun is None:
            return {}
        return {
            name: file for name, file in self.delivered.items() if name not in self.rerun.missing
        } | self.rerun.changed


def episode_of(reply: Reply) -> Episode:
    if reply.detail.get("format", FORMAT) > FORMAT:
        raise DamagedData("An episode was stored by a later release of Flawline. Upgrade to read it.")
    return Episode.model_validate(reply.detail)
