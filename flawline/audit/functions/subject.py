"""A Python function under audit, be it a whole task or the file that a task asks for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from flawline.audit.bench import Bench
from flawline.audit.python.examples import Example, examples_in
from flawline.audit.records import Run, Trial
from flawline.audit.tasks import Quote

QUICK_S = 0.25
"""For mutants and shortcuts, many of which loop for ever. One that runs out of time proves nothing."""


@dataclass
class Subject:
    """`as_answer` turns Python source into what the task takes. The source's own lines start at `first_line`."""

    bench: Bench
    name: str
    source: str
    instruction: str
    grader_quotes: Sequence[Quote]
    as_answer: Callable[[str], str] = lambda source: source
    first_line: int = 1

    @cached_property
    def examples(self) -> list[Example]:
        return examples_in(self.bench.task.text(self.instruction), self.name)

    def quotes_of(self, example: Example) -> list[Quote]:
        return [self.bench.task.quote(self.instruction, line) for line in example.lines]

    def graded(self, name: str, source: str, cpu_s: float = QUICK_S, *, is_from_model: bool = False) -> Trial:
        return Trial(name=name, answer=self.as_answer(source), cpu_s=cpu_s, is_from_model=is_from_model)

    def called(self, name: str, source: str, calls: Sequence[str], cpu_s: float = QUICK_S) -> Trial:
        return Trial(name=name, answer=self.as_answer(source), is_graded=False, calls=tuple(calls), cpu_s=cpu_s)

    def returning(self, expression: str) -> str:
        return f"def {self.name}(*arguments, **named):\n    return {expression}\n"


def values_of(run: Run) -> dict[str, str]:
    """By call. A program that did not load has none."""
    return dict.fromkeys(run.trial.calls, "?") | dict(zip(run.trial.calls, run.values, strict=False))
