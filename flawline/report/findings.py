"""What a split's results come to, in plain sentences."""

from itertools import combinations

from flawline.comparison._clusters import pair_scores
from flawline.comparison.paired import difference_of
from flawline.errors import name_some
from flawline.records import NOT_SCORED
from flawline.report._drop_wording import drop_findings, place_before, steady_finding, when
from flawline.report._failure_wording import failure_findings
from flawline.report._sentence import Sentence
from flawline.report.addresses import audit_page, benchmark_page, run_page
from flawline.report.board import Board
from flawline.report.content import Evaluation
from flawline.report.standing import merit, night_of
from flawline.report.wording import counted, dollars, p_equals, score_counts, score_interval, score_value
from flawline.stats import ALPHA, Paired, holm

__all__ = ["Sentence", "findings_of"]

_MOST_PRICED = 5


def findings_of(board: Board) -> list[Sentence]:
    found = [
        *drop_findings(board),
        _lead(board),
        _gap(board),
        _floor(board),
        _cost(board),
        *failure_findings(board),
        steady_finding(board),
        _audit(board),
        _caution(board),
    ]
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
    if night_of(first.round):
        text = f"{text[:-1]}, {when(first)}."
    for each in board.contenders:
        drop = board.drop_behind(each)
        if drop and board.rank(each) != 1 and place_before(board, each, drop) == 1:
            earlier = score_value(drop.before.scores[metric.name], metric)
            text += f" Before its drop, {board.name(each)} had {earlier}."
    return Sentence("Lead", text, run_page(board.split, first, metric=metric.name))


def _paired(board: Board, first: Evaluation, second: Evaluation) -> Paired:
    return pair_scores(first, second, board.headline)


def _ahead(board: Board, paired: Paired) -> float:
    return difference_of(paired) * (-1 if board.headline.is_higher_better else 1) if paired.n else 0.0


def _gap(board: Board) -> Sentence | None:
    """The leader against the next model, or its next variant if it is alone.

    They were picked by their scores, so their test is corrected for every pair that could have been.
    """
    if len(board.contenders) < 2 or not board.headline.is_rate:
        return None
    first, *rest = board.contenders
    rivals = [each for each in rest if board.is_leading(each)] or rest
    second, link = rivals[0], run_page(board.split, rivals[0], metric=board.headline.name)
    if board.rank(second) == 1:
        return None
    if not _share_judges(board, first, second):
        return Sentence("Gap", f"{board.name(second)} had other judges, so the gap cannot be tested.", link)
    pairs = [_paired(board, *pair) for pair in combinations(board.contenders, 2)]
    # The leader's own pairs come first.
    tests = dict(zip(map(id, rest), zip(pairs, holm([pair.p for pair in pairs]), strict=True), strict=False))
    top, p = tests[id(second)]
    if not top.n:
        return Sentence("Gap", f"It shares no scored item with {board.name(second)}, so the gap is untested.", link)
    ahead = _ahead(board, top)
    if ahead <= 0:
        return Sentence("Gap", f"On the {top.n:,} that both had scored, it is not ahead of {board.name(second)}.", link)
    correction = f", corrected for {len(pairs)} comparisons" if len(pairs) > 1 else ""
    test = f"paired exact test, {p_equals(p)}{correction}"
    verdict = "is real" if p < ALPHA else "could be chance"
    text = f"Its lead of {100 * ahead:.1f} points over {board.name(second)} {verdict} ({test})."
    beaten = []
    for each in rivals[1:]:
        paired, p_of_each = tests[id(each)]
        if p_of_each < ALPHA and _ahead(board, paired) > 0 and _share_judges(board, first, each):
            beaten.append(board.name(each))
    if beaten:
        text += f" Its lead over {name_some(beaten)} is real."
    return Sentence("Gap", text, link)


def _share_judges(board: Board, first: Evaluation, second: Evaluation) -> bool:
    return not board.headline.is_judged or first.judge == second.judge


def _floor(board: Board) -> Sentence | None:
    metric, floor = board.headline, board.floors[board.headline.name]
    if not floor:
        return None
    text = f"Without doing the work, {floor.model} gets {score_value(floor.scores[metric.name], metric)}."
    if board.contenders and merit(board.contenders[0], metric) <= merit(floor, metric):
        text += " No model does better."
    return Sentence("Floor", text, run_page(board.split, floor, metric=metric.name))


def _cost(board: Board) -> Sentence | None:
    runs = [each for each in board.split.evaluations if not each.is_baseline]
    if not runs:
        return None
    answering = [_paid(board.tally(each).cost_usd, each, "answer") for each in runs]
    judging = [_paid(board.tally(each).judging_usd, each, "judge") for each in runs]
    known = [cost for cost in answering if cost is not None]
    text = f"{_cost_of_one_run(board)} " if len(runs) > 1 else ""
    text += f"The replies of {counted(len(known), 'run')} cost {dollars(sum(known))}." if known else ""
    if len(known) < len(runs):
        text += f" The cost of {counted(len(runs) - len(known), 'more run' if known else 'run')} is unknown."
    if None in judging:
        text += " The cost of judging is unknown."
    elif any(judging):
        text += f" Judging cost {dollars(sum(cost or 0 for cost in judging))}."
    return Sentence("Cost", " ".join(text.split()), f"{benchmark_page(board.split)}#leaderboard")


def _cost_of_one_run(board: Board) -> str:
    """With each of the first models. A run that did not score every item says so, since a whole one costs more."""
    tallies = [(board.name(each), board.tally(each)) for each in board.leading[:_MOST_PRICED]]
    if all(tally.cost_usd is None for _, tally in tallies):
        return ""
    prices = []
    for name, tally in tallies:
        scored = tally.items - tally.outcomes.get(NOT_SCORED, 0)
        is_short = scored < board.split.items and tally.cost_usd is not None
        price = "an unknown amount" if tally.cost_usd is None else dollars(tally.cost_usd)
        prices.append(f"{price} with {name}" + f" ({counted(scored, 'item')} only)" * is_short)
    return f"One run costs {', '.join(prices)}."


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
