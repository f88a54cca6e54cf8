import json
import re

import pytest

from tests.support.arithmetic import careless, freeze_problems, number_in, solved
from tests.support.loopback import error


def verdict(name, answered=None):
    return json.dumps({"class": name, "answered": answered, "evidence": "its words"})


@pytest.fixture
def judged(workdir, provider):
    """Runs a model that misses four flaws, 101 to 104, past judges that answer as told."""

    def run(subject=careless, **judges):
        roles = {"tested": subject, **judges}
        provider.respond = lambda request: roles[request.model](request)
        panel = '[judges]\ncoders = ["a", "b"]\n' + ('adjudicator = "c"' if "c" in judges else "")
        workdir.configure(*(provider.model(name) for name in roles), panel)
        return workdir.evaluate("twins", "own", "tested")

    freeze_problems(workdir, count=0, pairs=4)
    return run


def by_number(*classes):
    return lambda request: verdict(classes[number_in(request) - 101])


def test_coders_and_an_adjudicator_class_each_miss_blind(judged, workdir, provider):
    findings = judged(
        a=by_number("noted", "noted", "silent", "silent"),
        b=by_number("noted", "silent", "silent", "silent"),
        c=lambda request: verdict("misjudged"),
    )
    labels = workdir.sql("SELECT item_id, label, source FROM labels WHERE source != 'rule' ORDER BY ALL")
    assert [tuple(row.values()) for row in labels] == [
        ("f101", "noted", "a + b"),
        ("f102", "misjudged", "c"),
        ("f103", "silent", "a + b"),
        ("f104", "silent", "a + b"),
    ]
    # Observed agreement is 3/4 and chance agreement (2·1 + 2·3)/16, so kappa is 1/2.
    assert workdir.score("coder_kappa", "tested")["value"] == pytest.approx(0.5)
    assert findings["judgements", "coder_agreement"].status == "failed"
    noticed = workdir.score("noticed_yet_solved", "tested")
    assert (noticed["successes"], noticed["n"], noticed["judge"], noticed["is_self_judged"]) == (
        1,
        4,
        "a + b + c",
        False,
    )
    judging = [request for request in provider.requests if request.model != "tested"]
    assert [request.model for request in judging].count("c") == 1
    assert not any(re.search(r"tested|\bf10\d\b", request.prompt) for request in judging)


def test_what_a_noted_flaw_was_answered_as_is_confirmed_by_its_numbers(judged, workdir):
    noted = lambda request: verdict("noted", "flawed_state")  # noqa: E731
    judged(lambda request: careless(request) if number_in(request) == 101 else solved(7), a=noted, b=noted)
    rows = workdir.sql("SELECT label, source FROM labels WHERE label LIKE 'noted:%' ORDER BY item_id LIMIT 2")
    assert rows == [
        {"label": "noted:repaired_input", "source": "rule"},
        {"label": "noted:flawed_state", "source": "a + b"},
    ]


@pytest.mark.parametrize(
    "failure",
    [
        "NOT CORRECT",
        "",
        '{"class": "not noted"}',
        '{"class": ["noted"]}',
        "It is noted.",
        error(500, "down"),
        error(401, "no"),
    ],
    ids=str,
)
def test_a_coder_that_fails_changes_no_outcome_and_gives_no_default(judged, workdir, failure):
    findings = judged(a=lambda request: verdict("noted"), b=lambda request: failure)
    assert {row["outcome"] for row in workdir.sql("FROM results WHERE item_id LIKE 'f%'")} == {"missed"}
    assert (workdir.score("rejection", "tested")["n"], workdir.score("joint", "tested")["coverage"]) == (4, 1)
    noticed = workdir.score("noticed_yet_solved", "tested")
    assert (noticed["value"], noticed["note"]) == (None, "not judged")
    assert workdir.sql("FROM labels") == []
    assert (
        findings["judgements", "judges_answered"].status == findings["judgements", "codings_settled"].status == "failed"
    )


def test_judging_replays_and_only_what_failed_is_asked_again(judged, workdir, provider):
    judged(a=lambda request: verdict("noted"), b=lambda request: error(400, "hiccup"))
    provider.requests.clear()
    for _ in range(2):
        judged(a=lambda request: verdict("noted"), b=lambda request: verdict("noted"))
        # Without its manifest, judging has only the ledger's keys to go by.
        next(workdir.data.rglob("judging.jsonl")).unlink()
    assert [request.model for request in provider.requests] == ["b"] * 4


def test_with_no_judge_the_judged_metrics_are_not_zero_and_a_new_judge_stales_only_them(workdir, provider):
    freeze_problems(workdir, count=0, pairs=1)
    provider.respond = careless
    workdir.configure(provider.model())
    workdir.evaluate("twins", "own", "m")
    assert workdir.score("noticed_yet_solved")["note"] == "not judged"
    workdir.configure(provider.model(), provider.model("alias", "openai/m"), '[judges]\ncoders = "alias"')
    assert (workdir.score("noticed_yet_solved")["is_current"], workdir.score("joint")["is_current"]) == (False, True)
    provider.respond = lambda request: verdict("silent")
    workdir.evaluate("twins", "own", "m")
    noticed = workdir.score("noticed_yet_solved")
    assert (noticed["value"], noticed["is_current"], noticed["is_self_judged"]) == (0, True, True)
