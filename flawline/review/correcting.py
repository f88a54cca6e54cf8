"""A person's verdicts, and the judgements that they replace."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from flawline.benchmark import Benchmark
from flawline.digests import digest
from flawline.records import Case, Judgement
from flawline.review.agreement import REVIEW, Review
from flawline.review.form import Question, form_of


@dataclass(frozen=True)
class Correction:
    """Stored, so fields are only ever added. `question` is from `question_hash`."""

    question: str
    verdict: str
    by: str
    note: str = ""


def question_hash(case: Case, question: Question) -> str:
    """A verdict holds only for the reply and the key that it was given. Stored data is keyed by this."""
    return digest([case.reply.text, case.item.inputs, case.item.key, question.part, question.reply])


def corrected(benchmark: Benchmark, case: Case, corrections: Mapping[str, Correction]) -> Sequence[Judgement]:
    if not corrections or not case.judgements:
        return case.judgements
    form = form_of(benchmark)
    for question in form.questions(benchmark, case):
        if correction := corrections.get(question_hash(case, question)):
            review = Review(correction.by, correction.verdict, question.judges_said, correction.note, question.part)
            evidence = correction.note or f"{correction.by} gave this verdict in a review."
            person = Judgement("", f"review by {correction.by}", correction.verdict, evidence)
            person = replace(person, detail={REVIEW: asdict(review)})
            case = replace(case, judgements=tuple(form.overrule(case, question.part, person)))
    return case.judgements
