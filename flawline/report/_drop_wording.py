"""What the findings say of drops."""

from flawline.errors import name_some
from flawline.report._drops import Drop
from flawline.report._sentence import Link, Sentence
from flawline.report.addresses import run_page, run_rows, trend_page
from flawline.report.board import Board
from flawline.report.content import Evaluation
from flawline.report.standing import merit, night_of
from flawline.report.wording import counted, p_equals, percent, score_value

DROP = "Drop"
MOST_TOLD = 5


def when(run: Evaluation) -> str:
    night = night_of(run.round)
    return f"on {night}" if night else f"in round {run.round}"


def drop_findings(board: Board) -> list[Sentence]:
    """The weightiest in full, and the rest by name. The page of nights has them all."""
    told = [drop_sentence(board, drop) for drop in board.drops[:MOST_TOLD]]
    if rest := board.drops[MOST_TOLD:]:
        names = name_some((f"{board.name(drop.run)} {when(drop.run)}" for drop in rest), 20)
        text = f"{counted(len(rest), 'more drop')}: {names}."
        told.append(Sentence(DROP, text, f"{trend_page(board.split)}#drops"))
    return told


def steady_finding(board: Board) -> Sentence | None:
    nights = {each.round for each in board.nights}
    if board.drops or len(nights) < 2:
        return None
    series = [each for each in board.compared if each.comparisons]
    later_nights = [found for each in board.compared for found in list(each.nights.values())[1:]]
    if not series:
        text = f"No two of the {len(nights)} nights can be compared, so a drop would not show."
    else:
        text = f"No model shows a significant drop in {len(nights)} nights."
        if not all(later_nights):
            text += " Some nights could not be compared with an earlier one: their settings differ, or lack a score."
    return Sentence("Nights", text, trend_page(board.split))


def drop_sentence(board: Board, drop: Drop) -> Sentence:
    parts = [_fall(board, drop), _test(drop), _version(board, drop), _recovery(board, drop), _standing(board, drop)]
    rows = drop.lost_rows()
    lost = f"The {counted(len(rows), 'item')} that it lost on “{drop.metric.title}”"
    links = [Link(lost, lost_items(board, drop))] if rows else []
    return Sentence(DROP, " ".join(filter(None, parts)), f"{trend_page(board.split)}#drops", links)


def lost_items(board: Board, drop: Drop) -> str:
    rows = drop.lost_rows()
    return run_rows(board.split, drop.run, rows) if rows else run_page(board.split, drop.run)


def _fall(board: Board, drop: Drop) -> str:
    """The two rates are of the trials that both rounds scored, as the test is."""
    paired, metric = drop.fall.paired, drop.metric
    good = [paired.both + paired.only_first, paired.both + paired.only_second]
    before, after = (percent((count if metric.is_higher_better else paired.n - count) / paired.n) for count in good)
    is_whole = all(run.scores[metric.name].n == paired.n for run in (drop.before, drop.run))
    return (
        f"{board.name(drop.run)} {'fell' if metric.is_higher_better else 'got worse'} {when(drop.run)}: "
        f"“{metric.title}” went from {before} {when(drop.before)} to {after}"
        f"{'' if is_whole else f', on the {paired.n:,} that both had scored'}."
    )


def _test(drop: Drop) -> str:
    fall = drop.fall
    if fall.is_firm:
        return f"That is more than chance (paired exact test, {p_equals(fall.p_of_history)}, corrected for all nights)."
    tripped = f"That fails the nightly check (paired exact test, {p_equals(fall.p_of_night or 0)})"
    if drop.is_firm:
        return f"{tripped}, and later nights confirm it."
    return f"{tripped}, though among all the nights' tests one such fall could be chance."


def _versions_of(board: Board, run: Evaluation) -> str:
    return ", ".join(board.tally(run).model_versions)


def _version(board: Board, drop: Drop) -> str:
    before, after = _versions_of(board, drop.before), _versions_of(board, drop.run)
    return f"The provider's version went from {before} to {after}." if before and after and before != after else ""


def _recovery(board: Board, drop: Drop) -> str:
    def state(run: Evaluation) -> str:
        return f"{score_value(run.scores[drop.metric.name], drop.metric)} {when(run)}"

    if drop.recovered:
        # A provider that went back to an earlier version has not mended the one that fell.
        fallen, recovered = _versions_of(board, drop.run), _versions_of(board, drop.recovered.run)
        change = f", with version {recovered} in place of {fallen}" if fallen and recovered not in ("", fallen) else ""
        return f"It recovered, to {state(drop.recovered.run)}{change}."
    newest = max(board.series[drop.run.model, drop.run.variant], key=lambda run: run.round)
    if newest is drop.run:
        return "It has not recovered: that is its latest night."
    if newest is drop.last.run:
        return f"It has not recovered: {state(newest)}."
    lasted = "" if drop.last.run is drop.run else f"It had not recovered {when(drop.last.run)}. "
    return f"{lasted}Whether it has recovered is unknown, since no later night can be compared."


def _standing(board: Board, drop: Drop) -> str:
    row = next(each for each in board.rows if (each.model, each.variant) == (drop.run.model, drop.run.variant))
    if drop.metric != board.headline or not board.rank(row) or len(board.contenders) < 2:
        return ""
    if not drop.covers(row):
        return "The drop plays no part in its place on the leaderboard."
    now, before = board.rank(row), place_before(board, row, drop)
    if now == before:
        return f"The leaderboard has the lower score, in place {now}, as the earlier one would be."
    return f"That is why it is in place {now} on the leaderboard: the earlier score would be in place {before}."


def place_before(board: Board, row: Evaluation, drop: Drop) -> int:
    """The row's place with its score from before the drop, and the other rows as they stand."""
    others = [each for each in board.contenders if each is not row]
    return 1 + sum(merit(each, board.headline) > merit(drop.before, board.headline) for each in others)
