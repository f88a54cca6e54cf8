import json

from tests.support.arithmetic import REJECTED, careful, careless, freeze_problems, number_in, solved


def test_a_regression_is_measured_named_and_fails_the_job(workdir, provider):
    right = {"a": 78, "b": 70}
    provider.respond = lambda request: careful(request) if number_in(request) <= right[request.model] else solved(0.5)
    workdir.configure(provider.model("a"), provider.model("b"))
    freeze_problems(workdir, 100)
    for model in right:
        workdir.evaluate("twins", "own", model)
    asked = len(provider.requests)

    out = workdir.command("compare", "a", "b").out
    assert "A 78.0%, B 70.0%, on the same 100." in out and "B − A: −8.0 points" in out
    assert "Both 70, only A 8, only B 0, neither 22. Exact McNemar test: p = 0.0078." in out
    assert "8 items changed" in out and "q71" in out and "q70" not in out
    failed = workdir.command("compare", "a", "b", "--fail-on-regression", "--json", status=1)
    (row,) = json.loads(failed.out)
    assert (row["p"], row["verdict"], row["changed_labels"]) == (2 / 256, "worse", {"other": [22, 30]})
    assert "b is significantly worse than a" in failed.err
    assert "significantly better" in workdir.command("compare", "b", "a", "--fail-on-regression").out
    assert len(provider.requests) == asked

    workdir.configure(provider.model("a"), provider.model("b", settings="params = { temperature = 1 }"))
    assert "stale, because the model's settings have changed" in workdir.command("compare", "a", "b", status=2).err


def test_a_rise_in_false_alarms_is_a_regression_and_other_judges_are_refused(workdir, provider):
    replies = {"a": careless, "b": lambda request: REJECTED, "judge": lambda request: '{"class": "silent"}'}
    provider.respond = lambda request: replies[request.model](request)
    models = [provider.model(name) for name in replies]
    workdir.configure(*models)
    freeze_problems(workdir, 0, pairs=6)
    for model in "ab":
        workdir.evaluate("twins", "own", model)
    assert "no difference to settle" in workdir.command("compare", "a", "b", "--fail-on-regression").out
    workdir.command("compare", "a", "b", "--metric", "false_alarms", "--fail-on-regression", status=1)
    both = workdir.command("compare", "a", "b", "--metric", "false_alarms", "--metric", "joint").out
    # Seven pairs of seven are the fewest that give p < 0.025, and a pair is two items.
    assert "about 14 items in all would settle it" in both
    assert "not a rate" in workdir.command("compare", "a", "b", "--metric", "coder_kappa", status=2).err

    workdir.configure(*models, '[judges]\ncoders = ["judge"]')
    workdir.evaluate("twins", "own", "a")
    assert "different judges" in workdir.command("compare", "a", "b", status=2).err
    workdir.evaluate("twins", "own", "b")
    workdir.command("compare", "a", "b")
