"""The contract between a benchmark and the pipeline.

A benchmark says how to freeze, ask, grade, judge, label and score. Only `ask` and `judge` may call a model. The
other methods are pure functions of stored data, which is what lets every table be rebuilt offline.
Importing a benchmark must be quick: import numerical libraries inside the methods that need them.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from flawline.checks import KeyCheck, Rule
from flawline.errors import RefusedInput
from flawline.records import (
    Case,
    Completion,
    Dataset,
    Grade,
    Import,
    Item,
    Json,
    Judgement,
    Label,
    Message,
    Reply,
    Score,
    Step,
)
from flawline.report._blocks import Block, Section
from flawline.report._evaluation import Evaluation
from flawline.sandbox import Sandbox

BUILTIN_SPLITS = ("smoke", "tune", "eval")
HARD_SPLIT = "hard"
"""Built in where a benchmark offers it. The name is not reserved: a user's own split of that name wins."""

Panel = Mapping[str, Sequence[str]]
"""The names of the judging models, by their setting under `[judges]`."""


@dataclass(frozen=True)
class Abilities:
    """What a model takes, by the user's settings or else LiteLLM's list. None means that neither says."""

    context_tokens: int | None = None
    takes_pdf: bool | None = None
    takes_tools: bool | None = None


class Session(Protocol):
    """The outside world, for one item. Everything goes through the ledger, so a repeated step costs nothing."""

    async def call(
        self, messages: Sequence[Message], *, step: str = "answer", model: str | None = None, params: Json | None = None
    ) -> Completion:
        """Call the model under test, or the named one. A provider's failure is a status, not an exception."""

    def abilities(self, model: str | None = None) -> Abilities:
        """Of the model under test, or the named one. Its `context_tokens` is the room left for the prompt."""

    async def record(self, step: str, request: Json, produce: Callable[[], Awaitable[Json]]) -> Json:
        """Run something that may not repeat exactly, such as code in a sandbox, once; replay its result afterwards.

        Models share what is recorded for an item, so `request` must hold all else that the result depends on.
        """

    def sources(self) -> Sequence[str]:
        """Where this benchmark's frozen splits came from, which is where files too large to freeze still are."""

    def sandbox(self) -> Sandbox:
        """Raises `NoSandbox`. Ask for it inside a recorded step, so that a replay needs none."""


@dataclass(frozen=True)
class Variant:
    """A way of asking. `base` is the built-in variant whose strategy it uses."""

    name: str
    base: str
    templates: Mapping[str, str]
    """Prompt texts by name. A user's variant replaces the one named `prompt`."""
    system: str | None = None
    settings: Json = field(default_factory=dict)
    params: Json = field(default_factory=dict)
    """Model parameters, which override the model's own."""

    def messages(self, prompt: str) -> list[Message]:
        system: list[Message] = [{"role": "system", "content": self.system}] if self.system else []
        return [*system, {"role": "user", "content": prompt}]


@dataclass(frozen=True)
class Baseline:
    """A strategy that is not a model. It is given what a model is given: the inputs, without the key."""

    description: str
    answer: Callable[[Json, Variant, Session], Awaitable[Reply]]
    knows: Callable[[Json], bool] | None = field(default=None, kw_only=True)
    """For one that has a strategy for only some inputs. On a split with none of them, it is run only if named."""


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    description: str
    is_judged: bool = False
    is_higher_better: bool = True
    is_rate: bool = True
    is_summarised: bool = True
    """Whether it is shown at the end of a run and in the table of scores, or only in the benchmark's own analyses."""
    is_clustered: bool = field(default=False, kw_only=True)
    """Whether the items of one stratum succeed or fail together, so that a paired test must count them as one."""
    shows_floor: bool = field(default=False, kw_only=True)
    """Whether the end of a run shows it for the baselines too, as it does the headline."""


@dataclass(frozen=True)
class Outcome:
    name: str
    description: str
    is_correct: bool


@dataclass(frozen=True)
class ItemView:
    """An item and its grade as the report shows them, all in plain text."""

    statement: str
    key: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    blocks: Sequence[Block] = ()


class Benchmark(ABC):
    name: str
    title: str
    description: str
    credit: str = ""
    builtin_splits: Sequence[str] = BUILTIN_SPLITS
    """The splits that `builtin` makes, each frozen on first use."""
    needs_sandbox: bool = False
    """If so, it is skipped where no sandbox works."""
    asking_version: int = 1
    """Raise it when `ask` builds other messages from the same templates: old collections then show as stale."""
    variants: Sequence[Variant]
    """The first is the default."""
    agent_variant: str | None = None
    """The one variant under which a user's own agent is filed, if the benchmark takes agents."""
    baselines: Mapping[str, Baseline]
    outcomes: Sequence[Outcome]
    """Besides `no_answer` and `not_scored`."""
    metrics: Sequence[Metric]
    """The first is the headline."""
    marks: Sequence[str] = ()
    """Labels that say how a grade was reached. The report does not count them among the causes of failure."""
    has_public_topics: bool = False
    """Whether `topic_of` gives away nothing of an item or its key, so that a public report may name topics."""
    rules: Sequence[Rule[Any]] = ()
    key_checks: Sequence[KeyCheck] = ()
    judge_settings: Sequence[str] = ()
    """The settings under `[judges]` that make up this benchmark's panel."""
    judge_templates: Mapping[str, str] = {}

    @abstractmethod
    def builtin(self, split: str) -> Dataset:
        """One of `builtin_splits`. They share no item with each other or with any seeded split."""

    @abstractmethod
    def generate(self, seed: int, size: int | None) -> Dataset:
        """A fresh split with the make-up of `eval`, of `size` items if that is given."""

    def generate_hard(self, seed: int, size: int | None) -> Dataset:
        """A fresh split with the make-up of `hard`, of `size` items if that is given."""
        raise RefusedInput(f"{self.name} cannot generate fresh hard items. Leave out --hard.")

    def generate_families(self, names: Sequence[str], seed: int, size: int | None, is_hard: bool) -> Dataset:
        """A fresh split of only these families of items."""
        raise RefusedInput(f"{self.name} has no families. Leave out --family.")

    def read_items(self, path: Path) -> Dataset:
        raise RefusedInput(f"{self.name} cannot read items from a file; use --seed.")

    async def prepare_items(self, path: Path, options: Json, session_for: Callable[[Item], Session] | None) -> Dataset:
        """Items from `path`, for a benchmark that takes more `options` of the freeze, or uses a model to make them.

        `session_for` is given if the user named a model. The item that it takes only keys the calls in the ledger.
        """
        if options or session_for:
            raise RefusedInput(f"{self.name} reads a file as it is, and takes no other option with --from.")
        return self.read_items(path)

    def read_replies(self, path: Path) -> Import:
        from flawline.reading.replies import read_plain_replies

        return read_plain_replies(path, self.variants[0].name)

    def read_import(self, paths: Sequence[Path], options: Json, frozen: Sequence[Item] | None) -> Import:
        """For a benchmark that takes several paths or `options`, or finds its replies' items among the `frozen` ones.

        If the import `has_items`, the freeze is given the other paths as the option `more_paths`.
        """
        if len(paths) > 1 or options:
            raise RefusedInput(f"{self.name} imports one path at a time, and takes neither --scorer nor --index-base.")
        return self.read_replies(paths[0])

    def task_files(self, inputs: Json) -> Mapping[str, str]:
        """An item's working folder, for an agent that works outside Flawline: the texts of its files, by path."""
        raise RefusedInput(f"{self.name} asks in one prompt, and has no working folders to write.")

    async def run_import(self, inputs: Json, completion: Completion, session: Session) -> Reply | None:
        """The reply that an imported one becomes, where its work must be run before it can be graded."""
        return None

    def import_detail(self, settings: Json) -> Json:
        """What is added to the detail of each reply that was imported with these settings, for `grade` to see."""
        return {}

    def is_same_item(self, frozen: Item, read: Item) -> bool:
        """Whether a release's replies to `read`, its item as it is read today, are replies to the frozen one."""
        return frozen == read

    def is_asked(self, item: Item, base: str) -> bool:
        """Whether variants of this base are put to the item. A collection is whole without the other items."""
        return True

    @abstractmethod
    async def ask(self, inputs: Json, variant: Variant, session: Session) -> Reply:
        """Get one item's reply, in as many calls as the variant takes."""

    async def ask_agent(self, inputs: Json, variant: Variant, session: Session) -> Reply:
        """As `ask`, where the model under test is a user's own agent."""
        raise RefusedInput(f"{self.name} cannot be put to an agent.")

    def check_variant(self, variant: Variant) -> None:  # noqa: B027
        """Raise `RefusedInput` if a user's variant has settings that cannot be used."""

    def is_single_call(self, variant: Variant) -> bool:
        """Whether `ask` makes just one call for an item. Only such a variant is sent in a batch."""
        return False

    def other_models(self, variant: Variant) -> Sequence[str]:
        """Models that `ask` calls by name. Their settings become part of the collection's identity."""
        return ()

    @abstractmethod
    def grade(self, item: Item, reply: Reply) -> Grade:
        """Grade a reply whose status is `ok`."""

    def check_panel(self, panel: Panel) -> None:  # noqa: B027
        """Raise `RefusedInput` if these judges cannot do this benchmark's judging."""

    def needs_judging(self, case: Case) -> bool:
        return False

    async def judge(self, case: Case, panel: Panel, session: Session) -> None:  # noqa: B027
        """Make the judges' calls. `read_judgements` turns them into verdicts, now and at every rebuild."""

    def read_judgements(self, case: Case, steps: Sequence[Step]) -> list[Judgement]:
        return []

    def conclude(self, case: Case) -> str:
        """The final outcome of a scored reply. It is never `not_scored`: a judge cannot move a denominator."""
        return case.grade.outcome

    @abstractmethod
    def label(self, case: Case) -> list[Label]:
        """Why a scored reply failed."""

    def label_unscored(self, case: Case) -> list[Label]:
        """What kept a reply from being scored. Such a label is never held against the model."""
        return []

    @abstractmethod
    def score(self, cases: Sequence[Case], panel: Panel) -> list[Score]:
        """The metrics that these items allow. `panel` is empty when no judge has been asked."""

    @abstractmethod
    def view(self, case: Case) -> ItemView: ...

    def topic_of(self, item: Item) -> str:
        """The readable name of the item's family or topic. The report says on which a model is weakest."""
        return item.stratum

    def explain_label(self, label: str) -> str | None:
        """What the label says went wrong, as a clause: "the sign is flipped". None if the outcome says as much."""
        return f"the label is “{label.replace('_', ' ')}”"

    def report_sections(self, evaluations: Sequence[Evaluation]) -> list[Section]:
        """The benchmark's own analyses of one split, which the report shows after the scores."""
        return []

    def is_correct(self, outcome: str) -> bool:
        return any(known.name == outcome and known.is_correct for known in self.outcomes)

    def metric(self, name: str) -> Metric:
        for metric in self.metrics:
            if metric.name == name:
                return metric
        raise LookupError(f"{self.name} does not declare {name!r} in its metrics")
