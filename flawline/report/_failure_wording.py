"""What the findings say of failures: where each leading model is weak, what goes wrong there, and an example."""

from collections import defaultdict
from collections.abc import Sequence

from flawline.records import NO_ANSWER, NOT_SCORED, Case, Label
from flawline.report._sentence import Link, Sentence
from flawline.report._weak_topics import Topic, weakest_topics
from flawline.report.addresses import benchmark_page, item_page, run_page, run_rows
from flawline.report.board import Board
from flawline.report.content import Evaluation
from flawline.report.wording import counted, p_equals, spoken
from flawline.stats import ALPHA

FAILURE = "Failure"
_MOST_LEADERS, _MOST_OTHERS = 3, 2
_MOST_EVIDENCE_CHARS = 110
_MOST_TOPIC_CHARS = 80


def failure_findings(board: Board) -> list[Sentence]:
    """One for each of the first models, and for a few others that have a weak topic."""
    runs = [each for each in board.leading if board.rank(each)]
    runs = runs or [each for each in board.leading if board.headline.name not in each.stale]
    runs = [each for each in runs if any(case.outcome != NOT_SCORED for case in each.cases)]
    if runs and not any(_failed(board, each.cases) for each in runs):
        return [Sentence(FAILURE, "No scored reply failed.", benchmark_page(board.split))]
    found = list(zip(runs, weakest_topics(board.benchmark, runs), strict=True))
    others = [(run, topic) for run, topic in found[_MOST_LEADERS:] if topic and topic.p <= ALPHA]
    return [_of_run(board, run, topic) for run, topic in (*found[:_MOST_LEADERS], *others[:_MOST_OTHERS])]


def _failed(board: Board, cases: Sequence[Case]) -> list[Case]:
    return [case for case in cases if case.outcome != NOT_SCORED and not board.benchmark.is_correct(case.outcome)]


def _of_run(board: Board, run: Evaluation, topic: Topic | None) -> Sentence:
    failed, scored = _failed(board, run.cases), sum(case.outcome != NOT_SCORED for case in run.cases)
    if not failed:
        return Sentence(FAILURE, f"{board.name(run)} fails no scored item.", run_page(board.split, run))
    if topic and topic.p <= ALPHA:
        there = _failed(board, topic.cases)
        is_named = board.benchmark.has_public_topics or not board.is_public
        name = (
            f"“{_shortened(topic.name, _MOST_TOPIC_CHARS)}”" if is_named else "one topic, which the full report names"
        )
        text = (
            f"{board.name(run)} is weakest on {name}: it fails {len(there):,} of {counted(len(topic.cases), 'item')} "
            f"there, and {len(failed) - len(there):,} of {scored - len(topic.cases):,} elsewhere "
            f"(exact test, {p_equals(topic.p)}, corrected for {topic.tests:,} tests)."
        )
        failed = there
    else:
        text = f"{board.name(run)} fails {len(failed):,} of {counted(scored, 'item')}"
        text += ", and no topic stands out beyond chance." if topic else "."
    alike, *rarer = _by_outcome(failed)
    share = f"Most often ({len(alike):,})" if rarer else "What goes wrong"
    text += f" {share}: {_what_went_wrong(board, alike)}"
    if rarer and len(rarer[0]) > 1:
        text += f" Next ({len(rarer[0]):,}): {_outcome_in_words(board, rarer[0][0].outcome)}."
    outcome = alike[0].outcome
    is_one_outcome = len(failed) == len(alike) == board.tally(run).outcomes[outcome]
    link = run_page(board.split, run, outcome=outcome) if is_one_outcome else _rows(board, run, failed)
    return Sentence(FAILURE, text, link, [_example(board, run, alike)])


def _cause(board: Board, case: Case) -> Label | None:
    return next((label for label in case.labels if label.label not in board.benchmark.marks), None)


def _by_outcome(failed: Sequence[Case]) -> list[list[Case]]:
    """Commonest first."""
    by_outcome = defaultdict(list)
    for case in failed:
        by_outcome[case.outcome].append(case)
    return sorted(by_outcome.values(), key=len, reverse=True)


def _by_meaning(board: Board, cases: Sequence[Case]) -> list[tuple[str, list[Case]]]:
    """The causes that say something, in words, commonest first."""
    found = defaultdict(list)
    for case in cases:
        cause = _cause(board, case)
        if cause and (meaning := board.benchmark.explain_label(cause.label)):
            found[meaning].append(case)
    return sorted(found.items(), key=lambda entry: -len(entry[1]))


def _outcome_in_words(board: Board, outcome: str) -> str:
    meaning = board.outcomes.get(outcome, spoken(outcome)).rstrip(".")
    return f"{'no answer: ' * (outcome == NO_ANSWER)}{meaning[:1].lower()}{meaning[1:]}"


def _what_went_wrong(board: Board, alike: Sequence[Case]) -> str:
    text = f"{_outcome_in_words(board, alike[0].outcome)}."
    causes = _by_meaning(board, alike)
    for cause, cases in [*causes[:1], *(each for each in causes[1:2] if len(each[1]) > 1)]:
        if len(cases) < len(alike):
            text += f" In {len(cases):,} of the {len(alike):,}, {cause}."
        else:
            text += f" In each, {cause}." if len(cases) > 1 else f" {cause[:1].upper()}{cause[1:]}."
    return text


def _example(board: Board, run: Evaluation, alike: Sequence[Case]) -> Link:
    case = next((cases[0] for _, cases in _by_meaning(board, alike)), alike[0])
    if board.is_public:
        return Link("An example", _rows(board, run, [case]))
    cause = _cause(board, case)
    evidence = _shortened(cause.evidence, _MOST_EVIDENCE_CHARS) if cause else ""
    text = f"For example, {_shortened(case.item.id, _MOST_TOPIC_CHARS)}"
    return Link(text, item_page(board.split, case.item.id, run), evidence)


def _rows(board: Board, run: Evaluation, cases: Sequence[Case]) -> str:
    ids = {case.item.id for case in cases}
    return run_rows(board.split, run, [row for row, case in enumerate(run.cases) if case.item.id in ids])


def _shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    if len(text) <= most:
        return text
    # A number that was cut short would read as another.
    start = text[:most]
    return f"{start.rpartition('; ')[0] or start.rpartition(' ')[0] or start}…"
