"""The replies under examples/hard still earn what the manual says."""

from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples" / "hard"

pytestmark = pytest.mark.slow


def counts(workdir, metric, model):
    score = workdir.score(metric, f"import/{model}")
    return score["successes"], score["n"]


def test_twins(workdir):
    workdir.freeze("twins", "calibration", hard=True, seed=3012, size=40)
    for model, right in (("reader", 19), ("reader-with-python", 20)):
        workdir.command("import", "twins", EXAMPLES / "twins" / f"{model}.jsonl", "--split", "calibration")
        assert counts(workdir, "joint", model) == (right, 20)


def test_papers(workdir):
    workdir.command("import", "papers", EXAMPLES / "papers" / "reader.jsonl", "--split", "hard")
    assert counts(workdir, "strict_similarity_at_1", "reader") == (30, 30)
