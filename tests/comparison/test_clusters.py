import json
from types import SimpleNamespace as Stand

import numpy as np
import pytest
from scipy.stats import permutation_test

from flawline.analysis.benchmark import BENCHMARK
from flawline.comparison._clusters import Clustered
from flawline.comparison.choosing import Match
from flawline.comparison.comparing import compare
from flawline.comparison.paired import interval_of
from flawline.records import Case, Item, Reply, Score
from flawline.stats import Paired
from pipelines.operations import compare as operation


def clustered(gains, size=5):
    return Clustered.of([Paired(0, max(-gain, 0), max(gain, 0), size - abs(gain)) for gain in gains])


@pytest.mark.parametrize("gains", [[5, 5, 0, 0], [3, -1, 2, 5, 1, 0, 4], [1, -1], [2, 2, 2, 2, 2, 2, -1, 5]])
def test_p_is_that_of_scipys_permutation_test(gains):
    expected = permutation_test([gains], np.sum, permutation_type="samples", n_resamples=np.inf).pvalue
    assert clustered(gains).p == pytest.approx(expected)


def test_clusters_of_one_change_nothing_and_copies_add_nothing():
    gains, plain = [1] * 8 + [-1] + [0] * 5, Paired(0, 1, 8, 5)
    for size in 1, 5:
        copied = clustered([size * gain for gain in gains], size)
        assert copied.p == pytest.approx(plain.p)
        assert interval_of(copied) == pytest.approx(interval_of(plain))


def test_two_tasks_of_five_items_are_no_significant_difference(monkeypatch, workdir):
    items = [Item(f"{task}-{n}", str(task), f"{task}-{n}", str(task), {}, {}) for task in range(14) for n in range(5)]

    def side(model, failed):
        trials = {item.id: item.kind not in failed for item in items}
        cases = [Case(item, Reply("ok"), outcome="success" if trials[item.id] else "failure") for item in items]
        scores = {"strict_success": Score.rate("strict_success", trials)}
        flags = {"is_partial": False, "is_self_judged": False}
        return Stand(model=model, title=model, variant="v", round="1", scores=scores, cases=cases, stale={}, **flags)

    match = Match(Stand(benchmark=BENCHMARK, split="eval", dataset_hash="0"), side("a", ()), side("b", ("3", "7")))
    monkeypatch.setattr(operation, "compare_named", lambda *arguments: compare([match]))
    (row,) = json.loads(workdir.command("compare", "a", "b", "--json", "--fail-on-regression").out)
    assert (row["only_a"], row["clusters"], row["p"], row["verdict"]) == (10, 14, 0.5, "open")
    assert row["low"] < 0 < row["high"]
    assert "Exact sign-flip test over 14 tasks: p = 0.5" in workdir.command("compare", "a", "b").out
