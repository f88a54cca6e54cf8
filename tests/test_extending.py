import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from assets.tables.code_versions import forget_versions
from flawline.registry import benchmarks
from tests.support.reports import EXAMPLE


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The example as an installer leaves it: its module on the path, and its own entry points in its metadata."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    metadata = tmp_path / "site-packages" / "flawline_slips-0.1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: 0.1.0\n")
    ((group, entries),) = project["entry-points"].items()
    (metadata / "entry_points.txt").write_text("\n".join([f"[{group}]", *map(" = ".join, entries.items())]))
    monkeypatch.syspath_prepend(metadata.parent)
    benchmarks.cache_clear()
    forget_versions()
    yield Path(shutil.copy(EXAMPLE / "flawline_slips.py", metadata.parent))
    sys.modules.pop("flawline_slips", None)
    benchmarks.cache_clear()
    forget_versions()


def checks_each_line(request):
    lines = re.findall(r"(\d)\. \$(\d+) \+ (\d+) = (\d+)\$", request.prompt)
    return next(f"**Line: {line}**" for line, first, second, total in lines if int(first) + int(second) != int(total))


@pytest.mark.slow
def test_the_example_gets_every_stage_check_and_page(installed, workdir, provider):
    provider.respond = checks_each_line
    workdir.configure(provider.model())
    workdir.command("run", "slips")

    assert (workdir.score("accuracy")["successes"], workdir.score("accuracy")["n"]) == (4, 4)
    assert {row["label"] for row in workdir.sql("FROM labels WHERE model = 'baseline/last-line'")} == {"too_late"}
    stages = workdir.sql("SELECT stage FROM checks WHERE name = 'shape' AND status = 'passed' GROUP BY ALL")
    assert {row["stage"] for row in stages} == {
        "items",
        "replies",
        "grades",
        "judgements",
        "results",
        "labels",
        "scores",
    }
    assert "all 13 tables" in workdir.command("verify").out
    assert "B 100.0%" in workdir.command("compare", "baseline/last-line", "m").out
    site = workdir.project.report.parent
    assert [len(list(site.glob(f"{kind}/*"))) for kind in ("benchmarks", "models", "runs")] == [1, 2, 2]
    assert "m scores 100% on “Accuracy”" in workdir.project.report.read_text()

    public = workdir.data / "report-public" / "index.html"
    assert workdir.command("report", "--public").out == f"Report: {public}\n"
    assert "**Line:" in workdir.project.report.read_text() and "**Line:" not in public.read_text()


def test_editing_an_added_grader_makes_its_scores_stale(installed, workdir):
    workdir.evaluate("slips", "smoke", "baseline/last-line")
    assert workdir.score("accuracy", "baseline/last-line")["is_current"]
    installed.write_text(installed.read_text().replace("re.IGNORECASE", "0"))
    forget_versions()
    assert not workdir.score("accuracy", "baseline/last-line")["is_current"]


RULE = 'rules = (__import__("flawline.checks").checks.Rule("r", "item", "error", "", "", dict),)\n    variants ='


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("variants =", RULE, "never run, as 'item' is no stage. Did you mean 'items'"),
        ("baselines =", "x =", "needs baselines"),
    ],
)
def test_a_benchmark_that_is_declared_wrongly_is_refused(installed, workdir, old, new, message):
    installed.write_text(installed.read_text().replace(old, new))
    assert message in workdir.command("run", "slips", "--model", "baselines", status=2).err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('Score.rate("accuracy"', 'Score.rate("acuracy"', "does not declare 'acuracy'"),
        ('"accuracy", trials', '"accuracy", None', r"The added benchmark's code failed .*flawline_slips\.py, line"),
    ],
)
def test_a_fault_in_an_added_benchmark_is_named(installed, workdir, old, new, message):
    installed.write_text(installed.read_text().replace(old, new))
    findings = workdir.evaluate("slips", "smoke", "baseline/last-line")
    assert re.search(message, findings["scores", "shape"].message)


def test_the_example_is_short():
    assert len((EXAMPLE / "flawline_slips.py").read_text().splitlines()) < 80
