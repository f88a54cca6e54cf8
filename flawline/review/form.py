"""What a person is asked about a judged reply, and how the answer takes the judges' place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec

from flawline.benchmark import Benchmark
from flawline.records import Case, Judgement


@dataclass(frozen=True)
class Question:
    """One verdict to give. `part` tells apart those of one reply. The texts must not name the model or the judge."""

    part: str
    problem: str
    key: str
    reply: str
    judges_said: str | None


class ReviewForm:
    """Suits a benchmark whose judges each give one verdict on the whole reply.

    Another sets `review_form` to a form of its own. Without `verdicts`, those that the judges have given are offered.
    """

    def __init__(self, guidance: str = "Give the verdict that a judge should.", verdicts: Sequence[str] = ()) -> None:
        self.guidance, self.verdicts = guidance, verdicts

    def questions(self, benchmark: Benchmark, case: Case) -> list[Question]:
        view, verdicts = benchmark.view(case), {judgement.verdict for judgement in case.judgements}
        return [Question("", view.statement, view.key, case.reply.text, verdicts.pop() if len(verdicts) == 1 else None)]

    def overrule(self, case: Case, part: str, person: Judgement) -> list[Judgement]:
        """All the case's judgements, with the person's verdict where it decides."""
        return [replace(person, role=each.role) if part in ("", each.role) else each for each in case.judgements]


def form_of(benchmark: Benchmark) -> ReviewForm:
    """Those of our own benchmarks are in `flawline.review.forms`."""
    module = f"flawline.review.forms.{benchmark.name}"
    own = import_module(module).FORM if find_spec(module) else ReviewForm()
    return getattr(benchmark, "review_form", own)
