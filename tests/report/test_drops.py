import random
from dataclasses import replace

import pytest

from assets.nightly.assessment import assess_night
from flawline.report._drops import drops_in
from flawline.report._falls import Watch, compare_nights
from flawline.report.findings import findings_of
from flawline.report.tally import tally_of
from tests.support.arithmetic import REJECTED, careful, freeze_problems, number_in, solved
from tests.support.reports import (
    SLIPS,
    board_of,
    draw,
    everything_in,
    night_named,
    nights_of,
    report_of,
    right,
    run_of,
    split_of,
    unreadable,
)


def spans(*runs):
    """Each drop's night and its night of recovery, as days of the month."""
    drops = sorted(board_of(*runs).drops, key=lambda drop: drop.run.round)
    return [(int(drop.run.round[-2:]), drop.recovered and int(drop.recovered.run.round[-2:])) for drop in drops]


def test_a_drop_is_said_first_with_its_night_its_size_and_its_end():
    runs = nights_of("a", 36, 36, 16, 36)
    runs[2] = replace(runs[2], calls={id: replace(call, model_version="v2") for id, call in runs[2].calls.items()})
    runs[1] = replace(runs[1], calls={id: replace(call, model_version="v1") for id, call in runs[1].calls.items()})
    runs[3] = replace(runs[3], calls=runs[1].calls)
    first = findings_of(board_of(*runs))[0]
    assert (first.topic, first.links[0].text) == ("Drop", "The 20 items that it lost on “Accuracy”")
    assert first.text == (
        "a fell on 2026-02-03: “Accuracy” went from 90% on 2026-02-02 to 40%. That is more than chance (paired exact "
        "test, p < 0.0001, corrected for all nights). The provider's version went from v1 to v2. "
        "It recovered, to 90% on 2026-02-04, with version v1 in place of v2."
    )


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((36, 35, 37, 36, 34), []),
        ((16, 16, 36, 36), []),
        ((36, 16, 17, 15, 16, 18), [(2, None)]),
        ((36, 16, 36, 16, 36), [(2, 3), (4, 5)]),
        ((38, 22, 22, 4, 22), [(2, None), (4, 5)]),
        ((36, 16, 26), [(2, None)]),
        pytest.param((20, 38, 38, 21, 21), [(4, None)], id="from a level above the first night's"),
        pytest.param((10, 40, 37, 34, 31, 28, 28), [(6, None)], id="slowly, from such a level"),
        pytest.param((36, 29, 34, 29, 29), [(2, None)], id="one lucky night is no recovery"),
        pytest.param((36, 29, 36, 36, 36, 29), [(2, 3), (6, None)], id="three good nights are"),
    ],
)
def test_each_fall_is_one_drop(counts, expected):
    assert spans(*nights_of("a", *counts)) == expected


def test_a_fall_that_only_trips_the_nightly_check_is_not_called_certain():
    # Six lost and none gained give p = 2/2⁶. That passes 5% alone, and not among the six tests of four nights.
    text = findings_of(board_of(*nights_of("a", 36, 36, 36, 30)))[0].text
    assert "fails the nightly check (paired exact test, p = 0.031), though" in text and "could be chance" in text
    assert spans(*nights_of("a", 36, 30), *nights_of("b", 36, 36)) == [], "two models are two tests"


def test_unscored_items_make_neither_a_drop_nor_a_recovery():
    full, thin = "+" * 20 + "-" * 20, "?" * 20 + "-" * 20
    assert spans(*nights_of("a", full, thin, full)) == []
    fallen = nights_of("a", right(36), "-" * 20 + "+" * 16 + "????", "?" * 20 + "+" * 20)
    assert spans(*fallen) == [(2, None)]
    text = findings_of(board_of(*fallen))[0].text
    assert "from 100% on 2026-02-01 to 44%, on the 36 that both had scored" in text and "is unknown" in text


def test_items_are_paired_by_name_and_not_by_place():
    first, second = nights_of("a", 20, 20)
    assert spans(first, replace(second, cases=second.cases[::-1])) == []
    fallen = nights_of("a", 20, 5)[1]
    (drop,) = board_of(first, replace(fallen, cases=fallen.cases[::-1])).drops
    assert drop.lost_rows() == list(range(20, 35))


@pytest.mark.parametrize(
    ("changed", "is_judged", "count"), [("asking", False, 0), ("judging", True, 0), ("judging", False, 1)]
)
def test_nights_that_were_asked_or_judged_otherwise_are_not_compared(changed, is_judged, count, monkeypatch):
    monkeypatch.setattr(SLIPS, "metrics", [replace(SLIPS.metrics[0], is_judged=is_judged)])
    usual = {"asking": "x", "judging": "x"}
    first, second = nights_of("a", 36, 10, conditions=usual)
    board = board_of(first, replace(second, conditions=usual | {changed: "y"}))
    assert len(board.drops) == count
    assert count or "No two of the 2 nights can be compared" in str(findings_of(board))


def test_where_lower_is_better_a_rise_is_the_drop(monkeypatch):
    monkeypatch.setattr(SLIPS, "metrics", [replace(SLIPS.metrics[0], is_higher_better=False)])
    assert spans(*nights_of("a", 30, 4)) == []
    assert "got worse on 2026-02-02: “Accuracy” went from 10%" in findings_of(board_of(*nights_of("a", 4, 30)))[0].text


def test_steady_models_show_a_firm_drop_in_under_5_percent_of_histories():
    chance, blank = random.Random(0), run_of("a", "+" * 60)
    rates, names = [chance.betavariate(2, 1) for _ in range(60)], [case.item.id for case in blank.cases]

    def night(day):
        trials = {name: chance.random() < rate for name, rate in zip(names, rates, strict=True)}
        return replace(
            blank, round=night_named(day), scores={"accuracy": blank.scores["accuracy"].rate("accuracy", trials)}
        )

    alarms = 0
    for _ in range(60):
        split = split_of(*map(night, range(1, 21)))
        (series,) = compare_nights([(split, lambda run: tally_of(SLIPS, run))], Watch())
        alarms += any(drop.is_firm for drop in drops_in(series))
    assert alarms / 60 < 0.05


def test_the_reader_is_told_when_a_place_is_owed_to_a_drop(tmp_path):
    runs = [*nights_of("a", 38, 38, 14), *nights_of("b", 30, 30, 30)]
    said = {sentence.topic: sentence.text for sentence in findings_of(board_of(*runs))}
    assert said["Drop"].endswith("why it is in place 2 on the leaderboard: the earlier score would be in place 1.")
    assert said["Lead"].startswith("b leads") and said["Lead"].endswith("Before its drop, a had 95%.")
    site = draw(tmp_path, split_of(run_of("a", "+-"), name="quiet"), split_of(*runs))
    summary, index = (site / "summary.md").read_text(), (site / "index.html").read_text()
    assert summary.splitlines()[2].startswith("- **Drop in Slips: eval.** a fell on 2026-02-03")
    assert "| a (dropped) |" in summary and "dropped from 95%" in index
    assert index.index("a fell on") < index.index("a scores 50%")


def test_a_later_build_finds_an_old_drop_without_reading_its_replies(tmp_path):
    runs = nights_of("a", 36, 16, 36, 36)
    draw(tmp_path, split_of(*runs[:3]))
    site = draw(tmp_path, split_of(*map(unreadable, runs[:3]), runs[3]))
    assert "a fell on 2026-02-02" in (site / "summary.md").read_text()


@pytest.mark.slow
def test_the_report_agrees_with_the_nightly_check_in_public_too_and_after_nightly_is_removed(workdir, provider):
    freeze_problems(workdir, 0, pairs=12)
    nightly = '[nightly]\nsplit = "own"\nbenchmarks = ["twins"]\nreference = "pinned"\n'
    workdir.configure(provider.model(), nightly)

    def missing(count):
        return lambda r: solved(1) if careful(r) == REJECTED and number_in(r) <= 100 + count else careful(r)

    for round, missed in {"pinned": 0, night_named(1): 6, night_named(2): 0, night_named(3): 11}.items():
        provider.respond = missing(missed)
        workdir.evaluate("twins", "own", "m", round=round)
    workdir.configure(provider.model(settings="params = { temperature = 1 }"), nightly)
    provider.respond = lambda request: solved(1)
    workdir.evaluate("twins", "own", "m", round=night_named(4))

    def dropped(is_public):
        summary = report_of(workdir, is_public).with_name("summary.md").read_text()
        return [day for day in range(1, 5) if f"m fell on 2026-02-0{day}" in summary]

    tripped = [day for day in range(1, 5) if assess_night(workdir.project, night_named(day)).drifted]
    assert dropped(False) == dropped(True) == tripped == [1, 3]
    public = everything_in(workdir.data / "report-public")
    assert "The 11 items that it lost" in public and "m-v1" not in public and "f101" not in public
    workdir.configure(provider.model())
    assert dropped(False) == [3]
