import pytest

from flawline.report.content import AuditReport
from flawline.report.findings import findings_of
from flawline.report.standing import without_old_nights
from tests.support.reports import HASH, board_of, run_of

STALE = {"accuracy": "the prompt has changed since it was asked"}


def said(*runs, **more):
    return {sentence.topic: sentence.text for sentence in findings_of(board_of(*runs, **more))}


def test_the_findings_follow_from_the_data():
    # Both right on 70, and only a on 8: the exact p is 2 / 2**8.
    found = said(run_of("b", "+" * 70 + "-" * 30), run_of("a", "+" * 78 + "-" * 22), run_of("baseline/x", "+-" * 50))
    assert found == {
        "Lead": "a leads with 78% on “Accuracy” (78/100; 95% interval 69–85%).",
        "Gap": "Its lead of 8.0 points over b is real (paired exact test, p = 0.0078).",
        "Floor": "Without doing the work, baseline/x gets 50%.",
        "Cost": "One run costs $1.00 with a, $1.00 with b. The replies of 2 runs cost $2.00.",
        "Failure": "b fails 30 of 100 items, and no topic stands out beyond chance. "
        "What goes wrong: named a sound line. In each, the label is “too early”.",
        "Audit": "This split has not been audited.",
    }


def test_a_gap_is_corrected_for_every_pair_that_could_have_led():
    first, second = run_of("a", "+" * 16), run_of("b", "+" * 10 + "-" * 6)
    assert "is real (paired exact test, p = 0.031)" in said(first, second)["Gap"]
    third = run_of("c", "-" + "+" * 9 + "-" * 6)
    assert (
        "could be chance (paired exact test, p = 0.062, corrected for 3 comparisons)"
        in said(first, second, third)["Gap"]
    )


def test_a_lead_that_comes_from_unscored_items_is_not_called_a_gap():
    assert "it is not ahead of b" in said(run_of("a", "++++?"), run_of("b", "++++-"))["Gap"]


def test_a_tie_has_no_leader():
    found = said(run_of("a", "+-"), run_of("b", "-+"), run_of("baseline/x", "++"))
    assert found["Lead"] == "a and b are level at 50% on “Accuracy”." and "Gap" not in found
    assert found["Floor"].endswith("No model does better.")


def test_stale_partial_and_baseline_runs_never_lead():
    others = run_of("old", "++++", stale=STALE), run_of("few", "++", is_partial=True), run_of("baseline/x", "++++")
    found = said(*others, run_of("whole", "+-?--"))
    assert found["Lead"].startswith("whole scores 25%")
    assert said(*others, run_of("whole", "+-??-"))["Lead"].endswith("on enough of the items, so nobody leads.")
    assert found["Caution"] == (
        "Stale, and so not ranked: old. Asked only part of the split: few. Some items not scored: whole."
    )
    assert said(others[0])["Lead"] == "No model has a current score, so nobody leads."
    assert said(others[2])["Lead"] == "Only the baselines have been run, so nobody leads."


def test_an_unknown_cost_is_never_zero():
    assert said(run_of("a", "+", cost=None))["Cost"] == "The cost of 1 run is unknown."
    both = said(run_of("a", "+", cost=None), run_of("b", "+", cost=2))
    assert both["Cost"] == (
        "One run costs an unknown amount with a, $2.00 with b. "
        "The replies of 1 run cost $2.00. The cost of 1 more run is unknown."
    )


def test_the_cost_of_a_run_that_fell_short_says_so():
    assert "$2.00 with b (2 items only)" in said(run_of("a", "++++"), run_of("b", "++??", cost=1))["Cost"]


def test_the_gap_is_to_the_next_model_and_names_those_that_are_clearly_behind():
    own = run_of("a", "+" * 20, variant="terse"), run_of("a", "+" * 19 + "-")
    gap = said(*own, run_of("b", "+" * 18 + "--"), run_of("c", "+" * 5 + "-" * 15))["Gap"]
    assert gap.startswith("Its lead of 10.0 points over b could be chance") and gap.endswith("over c is real.")


def test_an_audit_counts_only_for_the_content_that_it_saw():
    def audit(hash):
        return AuditReport("slips/eval", "One item is flawed.", {}, [], (), "slips", "eval", hash, ["s77-3"])

    run = run_of("a", "++--")
    assert said(run, audits=[audit("other")])["Audit"] == "This split has not been audited."
    assert said(run, audits=[audit(HASH)])["Audit"] == "One item is flawed."
    sound = board_of(run, audits=[audit(HASH)]).without_flawed(run)
    assert (sound.successes, sound.n) == (2, 3)


@pytest.mark.parametrize(
    ("rounds", "standing"),
    [
        ([("1", "--", {}), ("2", "++", {}), ("10", "++", {})], "1"),
        ([("1", "--", {}), ("march", "--", {})], "march"),
        ([("1", "--", {}), ("march", "+", {"is_partial": True})], "1"),
        ([("1", "--", {}), ("march", "??", {})], "1"),
        ([("1", "++", {"stale": STALE}), ("2", "--", {})], "2"),
        ([("nightly-2026-04-02", "--", {}), ("nightly-2026-04-01", "++", {})], "nightly-2026-04-02"),
    ],
)
def test_the_round_that_stands_is_never_chosen_by_its_score(rounds, standing):
    runs = [run_of("a", marks, round=name, day=day, **more) for day, (name, marks, more) in enumerate(rounds, start=1)]
    assert [row.round for row in board_of(*runs).rows] == [standing]


def test_only_the_latest_night_is_analysed_in_full():
    runs = [run_of("a", "+", round=name) for name in ("1", "2", "nightly-2026-04-01", "nightly-2026-04-02")]
    assert [run.round for run in without_old_nights(runs)] == ["1", "2", "nightly-2026-04-02"]


def test_commands_repeat_what_is_shown():
    board = board_of(run_of("../x'y", "++-"), run_of("baseline/x", "---"), run_of("b", "+-", is_partial=True))
    assert board.commands() == [
        "flawline run slips --split eval --model '../x'\"'\"'y' --variant plain --round 1",
        "flawline run slips --split eval --model b --variant plain --round 1 --limit 2",
    ]
