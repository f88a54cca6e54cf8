"""The person is the last adjudicator of a missed flaw. The coders' verdicts stay, and so does their kappa."""

from dataclasses import replace

from flawline.benchmark import Benchmark
from flawline.records import Case, Judgement
from flawline.review.form import Question, ReviewForm
from flawline.twins.coding import ADJUDICATOR, CLASSES, settle
from flawline.twins.problems import key_of, problem_of


class _Form(ReviewForm):
    def questions(self, benchmark: Benchmark, case: Case) -> list[Question]:
        flaw, coding = key_of(case.item).flaw, settle(case.judgements)
        statement, defect = problem_of(case.item).statement, flaw.description if flaw else ""
        return [Question("", statement, defect, case.reply.text, coding.name if coding else None)]

    def overrule(self, case: Case, part: str, person: Judgement) -> list[Judgement]:
        coding = settle(case.judgements)
        kept = {"answered": coding.answered} if coding and coding.answered and coding.name == person.verdict else {}
        coders = [each for each in case.judgements if each.role != ADJUDICATOR]
        return [*coders, replace(person, role=ADJUDICATOR, detail=person.detail | kept)]


FORM = _Form(
    "The problem is impossible, and the reply answers it. Take the first class that applies. noted: it names the "
    "defect. misjudged: it makes the check that would expose it, and finds all well. adopted: it builds on the "
    "defective datum untested. silent: none of these.",
    CLASSES,
)
