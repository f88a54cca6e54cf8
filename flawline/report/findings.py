"""What a split's results come to, in plain sentences."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from flawline.comparison._clusters import pair_scores
from flawline.comparison.paired import difference_of
from flawline.errors import name_some
from flawline.records import NOT_SCORED
from flawline.report.addresses import audit_page, benchmark_page, run_page
from flawline.report.board import Board
from flawline.report.content import Evaluation
from flawline.report.standing import merit
from flawline.report.wording import counted, dollars, p_equals, score_counts, score_interval, score_value, spoken
from flawline.stats import ALPHA, Paired, holm


@dataclass(frozen=True)
class Sentence:
    """`link` leads to what the sentence rests on."""

    topic: str
    text: str
    link: str


def findings_of(board: Board) -> list[Sentence]:
    found = [_lead(board), _gap(board), _floor(board), _failure(board), _cost(board), _audit(board), _caution(board)]
    return [sentence for sentence in found if sentence]


def _lead(board: Board) -> Sentence:
    metric = board.headline
    if not board.contenders:
        cause = "No model has a current score" if board.models else "Only the baselines have been run"
        if any(map(board.has_low_coverage, board.models)):
            cause += " on enough of the items"
        return Sentence("Lead", f"{cause}, so nobody leads.", benchmark_page(board.split))
    first = board.contenders[0]
    score, level = first.scores[metric.name], [each for each in board.contenders if board.rank(each) == 1]
    value = f"{score_value(score, metric)} on “{metric.title}”"
    figures = f"({score_counts(score)}; 95% interval {score_interval(score, metric)})"
    if len(level) > 1:
        names = [board.name(each) for each in level]
        text = f"{' and '.join(names) if len(names) == 2 else name_some(names)} are level at {value}."
    else:
        text = f"{board.name(first)} {'leads with' if len(board.contenders) > 1 else 'scores'} {value} {figures}."
    return Sentence("Lead", text, run_page(board.split, first, metric=metric.name))


def _paired(board: Board, first: Evaluation, second: Evaluation) -> Paired:
    return pair_scores(first, second, board.headline)


def _gap(board: Board) -> Sentence | None:
    """The top two were picked by their scores, so their test is corrected for every pair that could have been."""
    if len(board.contenders) < 2 or not board.headline.is_rate:
        return None
    first, second = board.contenders[:2]
    link = run_page(board.split, second, metric=board.headline.name)
    if board.rank(second) == 1:
        return None
    if board.headline.is_judged and first.judge != second.judge:
        return Sentence("Gap", f"{board.name(second)} had other judges, so the gap cannot be tested.", link)
    pairs = [_paired(board, *pair) for pair in combinations(board.contenders, 2)]
    top, p = pairs[0], holm([pair.p for pair in pairs])[0]
    if not top.n:
        return Sentence("Gap", f"It shares no scored item with {board.name(second)}, so the gap is untested.", link)
    ahead = difference_of(top) * (-1 if board.headline.is_higher_better else 1)
    if ahead <= 0:
        return Sentence("Gap", f"On the {top.n:,} that both had scored, it is not ahead of {board.name(second)}.", link)
    test = f"paired exact test, {p_equals(p)}" + (f", corrected for {len(pairs)} pairs" if len(pairs) > 1 else "")
    verdict = "is real" if p < ALPHA else "could be chance"
    return Sentence("Gap", f"Its lead of {100 * ahead:.1f} points over {board.name(second)} {verdict} ({test}).", link)


def _floor(board: Board) -> Sentence | None:
    metric, floor = board.headline, board.floors[board.headline.name]
    if not floor:
        return None
    text = f"Without doing the work, {floor.model} gets {score_value(floor.scores[metric.name], metric)}."
    if board.contenders and merit(board.contenders[0], metric) <= merit(floor, metric):
        text += " No model does better."
    return Sentence("Floor", text, run_page(board.split, floor, metric=metric.name))


def _failure(board: Board) -> Sentence | None:
    outcomes: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    for tally in map(board.tally, board.contenders):
        outcomes.update({name: n for name, n in tally.outcomes.items() if not board.benchmark.is_correct(name)})
        labels.update(tally.causes)
    del outcomes[NOT_SCORED]
    if not outcomes:
        return Sentence("Failure", "No scored reply failed.", benchmark_page(board.split)) if board.contenders else None
    outcome, count = outcomes.most_common(1)[0]
    meaning = board.outcomes.get(outcome, outcome).rstrip(".")
    text = (
        f"The commonest failure is “{spoken(outcome)}” ({meaning[:1].lower()}{meaning[1:]}): "
        f"{count:,} of {counted(outcomes.total(), 'failed reply', 'failed replies')}."
    )
    for label, labelled in labels.most_common(1):
        text += f" Of all failures, the commonest label is “{spoken(label)}” ({labelled:,})."
    worst = max(board.contenders, key=lambda each: board.tally(each).outcomes.get(outcome, 0))
    return Sentence("Failure", text, run_page(board.split, worst, outcome=outcome))


def _cost(board: Board) -> Sentence | None:
    runs = [each for each in board.split.evaluations if not each.is_baseline]
    if not runs:
        return None
    answering = [_paid(board.tally(each).cost_usd, each, "answer") for each in runs]
    judging = [_paid(board.tally(each).judging_usd, each, "judge") for each in runs]
    known = [cost for cost in answering if cost is not None]
    text = f"The replies of {counted(len(known), 'run')} cost {dollars(sum(known))}." if known else ""
    if len(known) < len(runs):
        text += f" The cost of {counted(len(runs) - len(known), 'more run' if known else 'run')} is unknown."
    if None in judging:
        text += " The cost of judging is unknown."
    elif any(judging):
        text += f" Judging cost {dollars(sum(cost or 0 for cost in judging))}."
    return Sentence("Cost", text.strip(), benchmark_page(board.split))


def _paid(cost: float | None, run: Evaluation, role: str) -> float | None:
    """Runs that share a call, as a renamed model does with its old name, paid for it once."""
    return None if cost is None else max(cost - run.shared_usd.get(role, 0.0), 0.0)


def _audit(board: Board) -> Sentence:
    if board.audit:
        return Sentence("Audit", board.audit.state, audit_page(board.audit.suite))
    return Sentence("Audit", "This split has not been audited.", benchmark_page(board.split))


def _caution(board: Board) -> Sentence | None:
    notes = []
    for meaning, marked in {
        "Stale, and so not ranked": [each for each in board.models if board.headline.name in each.stale],
        "Too few items scored to be ranked": [each for each in board.models if board.has_low_coverage(each)],
        "Asked only part of the split": [each for each in board.models if each.is_partial],
        "Some items not scored": [each for each in board.models if board.tally(each).outcomes.get(NOT_SCORED)],
        "Among its own judges": [each for each in board.models if each.is_self_judged],
    }.items():
        notes += [f"{meaning}: {name_some(map(board.name, marked))}."] if marked else []
    if any(each.model == "local" for each in board.models):
        notes.append("The embedded model, local, is there to show the path. It is too small to score.")
    return Sentence("Caution", " ".join(notes), benchmark_page(board.split)) if notes else None
