"""The person gives each excerpt of a reply its verdict, from what the judge saw."""

from flawline.benchmark import Benchmark
from flawline.papers.grading import graded_excerpts
from flawline.papers.items import key_of
from flawline.papers.judging import VERDICTS
from flawline.records import Case
from flawline.review.form import Question, ReviewForm


class _Form(ReviewForm):
    def questions(self, benchmark: Benchmark, case: Case) -> list[Question]:
        truths = "\n\n".join(f"({number}) {truth}" for number, truth in enumerate(key_of(case.item).truths, start=1))
        problem = "An error was planted in a paper. The key has the passages that hold it, and the reply one excerpt."
        return [
            Question(judgement.role, problem, truths, excerpt.text, judgement.verdict)
            for judgement, excerpt in zip(case.judgements, graded_excerpts(case), strict=False)
        ]


FORM = _Form(
    "same: the excerpt is one of the passages, or the substance of one. related: it is another passage, about the "
    "same result, quantity or step. different: anything else.",
    VERDICTS,
)
