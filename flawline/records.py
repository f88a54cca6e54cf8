"""The records that pass from stage to stage, the same for every benchmark."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from flawline.stats import wilson

Json = dict[str, Any]
Message = dict[str, Any]
"""A chat message in the OpenAI shape: `role`, `content`, and tool fields where there are any."""

Status = Literal["ok", "truncated", "timed_out", "blocked", "too_long", "error", "not_asked"]
STATUSES: tuple[Status, ...] = get_args(Status)
UNSCORED_STATUSES: tuple[Status, ...] = ("blocked", "too_long", "error", "not_asked")
"""Not the model's failures, so outside every denominator."""

NO_ANSWER = "no_answer"
NOT_SCORED = "not_scored"
NOT_JUDGED = "not judged"
RULE = "rule"
INTERRUPTED = "is_interrupted"
"""Among the stored settings of an import whose run ended early."""


@dataclass(frozen=True)
class Item:
    """One question. A model sees `inputs` and never `key`.

    Items of one `group` (a pair of twins) are asked together or not at all. A `stratum` is a set of similar groups.
    """

    id: str
    kind: str
    group: str
    stratum: str
    inputs: Json
    key: Json


@dataclass(frozen=True)
class Dataset:
    """Items about to be frozen, and where they came from."""

    items: list[Item]
    source: str
    seed: int | None = None
    generator_version: str | None = None
    notes: tuple[str, ...] = ()
    """What the user should hear of how they were read, such as columns that were passed over."""


@dataclass(frozen=True)
class Completion:
    """What one call returned. Unknown costs and token counts are None, never 0."""

    status: Status
    text: str = ""
    reasoning: str | None = None
    message_fields: Json = field(default_factory=dict)
    """Tool calls and signed thinking blocks: what the next turn must send back beside the text."""
    error: str | None = None
    cost_usd: float | None = None
    latency_s: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    model_version: str | None = None


@dataclass(frozen=True)
class Step:
    """A stored call, as a judge's reader sees it."""

    name: str
    model: str
    completion: Completion


@dataclass(frozen=True)
class Reply:
    """The answer to one item, however many calls it took."""

    status: Status
    text: str = ""
    error: str | None = None
    detail: Json = field(default_factory=dict)

    @classmethod
    def of(cls, completion: Completion) -> "Reply":
        return cls(completion.status, completion.text, completion.error)


@dataclass(frozen=True)
class Grade:
    """The deterministic verdict, with whatever later stages need to know of how it was reached."""

    outcome: str
    detail: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Judgement:
    """One judge's opinion. A judge that failed has an `error` and no `verdict`."""

    role: str
    judge: str
    verdict: str | None
    evidence: str = ""
    error: str | None = None
    detail: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Label:
    """Why an item failed. `source` is `rule` or the judging model's name."""

    label: str
    evidence: str
    source: str = RULE


@dataclass(frozen=True)
class Case:
    """All that is known of one reply. Fields of stages that have not run yet keep their defaults."""

    item: Item
    reply: Reply
    grade: Grade = Grade(NOT_SCORED)
    judgements: tuple[Judgement, ...] = ()
    outcome: str = NOT_SCORED
    labels: tuple[Label, ...] = ()


@dataclass(frozen=True)
class Score:
    """A metric's value for one collection. `note` says why there is none."""

    metric: str
    successes: int | None = None
    n: int | None = None
    value: float | None = None
    low: float | None = None
    high: float | None = None
    coverage: float | None = None
    note: str | None = None
    trials: Mapping[str, bool | None] = field(default_factory=dict)
    """The items or pairs behind a rate, which is what a paired test needs."""

    @classmethod
    def rate(cls, metric: str, trials: Mapping[str, bool | None]) -> "Score":
        """A rate with its Wilson interval. A trial of None was not scored: it lowers coverage, not the rate."""
        scored = [trial for trial in trials.values() if trial is not None]
        if not scored:
            return cls(metric, 0, 0, coverage=0.0, note="not scored", trials=trials)
        successes, n = sum(scored), len(scored)
        low, high = wilson(successes, n)
        # Rounded, so that a table's digest does not hang on a library's last digit.
        return cls(metric, successes, n, successes / n, round(low, 12), round(high, 12), n / len(trials), None, trials)


@dataclass(frozen=True)
class ImportedCollection:
    """Replies collected elsewhere, by item id, with what is known of how they were asked for."""

    model: str
    variant: str
    round: str
    completions: Mapping[str, Completion]
    settings: Json = field(default_factory=dict)
    asked: frozenset[str] | None = None
    """The ids of the items that were put to the model, if not the whole split. The collection is then partial."""
    details: Mapping[str, Json] = field(default_factory=dict)
    """By item id, what `grade` sees as the reply's detail, such as the grade that another tool gave it."""
    is_interrupted: bool = False
    """Whether its run ended early. It is then partial, even on a split that holds only what it answered."""


@dataclass(frozen=True)
class Import:
    """What a file of replies holds. `has_items` says that the same path also holds their items."""

    collections: list[ImportedCollection]
    has_items: bool = False
    notes: tuple[str, ...] = ()
