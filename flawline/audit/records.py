"""What probing a task leaves behind. These are stored, so fields are only ever added."""

from typing import Literal, get_args

from pydantic import BaseModel

from flawline.audit.tasks import Quote
from flawline.digests import digest

Kind = Literal[
    "score_without_work",
    "answer_in_environment",
    "weak_tests",
    "skill_not_tested",
    "tests_contradict_instruction",
    "cannot_run",
    "fragile_grading",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
Verdict = Literal["needs_input", "not_audited", "awaiting_confirmation", "flawed", "clean"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
RunStatus = Literal["passed", "failed", "observed", "timed_out", "error", "build_failed"]
"""`passed` is full reward. `observed` is a run that was not graded. A grader that gave no reward is an `error`."""
Ground = Literal["misscored", "contradiction", "wrong_key", "reference_fails", "leak", "unmeetable"]
Origin = Literal["reference", "model", "no_work", "mutant", "near_miss", "hidden_values", "possibly_right", "author"]
"""Where a wrongly scored answer came from, which decides whether it is realistic."""
SOLVES, REJECTS = "model_matches_key", "model_rejects_flawed"
"""Measures of the proposing model: 1 on a task where its agreed answer is the key's, and 0 where it is another."""


class Condition(BaseModel, frozen=True):
    """What may differ between two machines that grade the same answer."""

    seed: int = 0
    zone: str = "UTC0"
    days_ahead: int = 0

    def __str__(self) -> str:
        return f"seed {self.seed}, time zone {self.zone}, clock {self.days_ahead} days ahead"


CONDITIONS = (Condition(), Condition(seed=1, zone="AAA-13"), Condition(seed=2, zone="BBB+11", days_ahead=800))


class Trial(BaseModel, frozen=True):
    """An answer to try: Python source, a shell script or a reply, as the task takes it.

    One that is not graded is run for its output, or for the values of its `calls`.
    """

    name: str
    answer: str
    is_graded: bool = True
    calls: tuple[str, ...] = ()
    condition: Condition = CONDITIONS[0]
    sees_solution: bool = False
    is_from_model: bool = False
    cpu_s: float | None = None
    scoring: tuple[str, ...] = ()
    """For a benchmark's item: what must be met, where that is not the benchmark's own outcome."""
    hides: tuple[str, ...] = ()
    """For a benchmark's item: files that are taken out of its inputs."""


class Outcome(BaseModel, frozen=True):
    """`answer_output` is what a script printed, and `output` what the grader did."""

    status: RunStatus
    reward: float | None = None
    output: str = ""
    answer_output: str = ""
    values: tuple[str, ...] = ()
    deviations: tuple[str, ...] = ()


class Run(Outcome, frozen=True):
    id: str
    trial: Trial
    backend: str

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def failed(self) -> bool:
        """Graded, and not given full reward. A time-out or an error is no evidence either way."""
        return self.status == "failed"

    @property
    def has_grade(self) -> bool:
        return self.passed or self.failed


class Evidence(BaseModel, frozen=True):
    """One step of a proof: what is done, and how the saved run must have ended."""

    run: str
    status: RunStatus
    text: str

    @classmethod
    def of(cls, run: Run, text: str) -> "Evidence":
        return cls(run=run.id, status=run.status, text=text)


class Claim(BaseModel, frozen=True):
    """What a probe holds to be so. Without a `ground` it is a flag.

    One that `is_suite_wide` is about the harness and not the task: it is reported once, and decides no task. One that
    takes a model's word `relies_on` its record elsewhere in the suite, which these measures keep. `reading` is the
    answer that a model sets against an item's key, by which it is told whether another model says the same.
    """

    kind: Kind
    probe: str
    summary: str
    quotes: tuple[Quote, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    ground: Ground | None = None
    origin: Origin | None = None
    is_suite_wide: bool = False
    relies_on: tuple[str, ...] = ()
    reading: dict[str, float | str] = {}

    @property
    def id(self) -> str:
        """Of the evidence and not the wording, so that a confirmation outlives a reworded summary."""
        steps = [[step.run, step.status] for step in self.evidence]
        return digest([self.kind, self.probe, self.ground, steps, [[q.file, q.line] for q in self.quotes]])[:12]


class Probing(BaseModel, frozen=True):
    """One pass over a task. `obstacle` says why the controls could not be run, and `gap` what is left to try again.

    `model_source` is the same for two names of one model.
    """

    backend: str
    model: str | None = None
    model_source: str | None = None
    runs: tuple[Run, ...] = ()
    claims: tuple[Claim, ...] = ()
    probed: tuple[Kind, ...] = ()
    obstacle: str | None = None
    gap: str | None = None
    measures: dict[str, float] = {}


class Decision(BaseModel, frozen=True):
    """A named person's word on a task's findings. It holds for this `task_hash` and these `findings` alone."""

    task_id: str
    task_hash: str
    findings: tuple[str, ...]
    is_confirmed: bool
    by: str
    reason: str = ""
    at: str
