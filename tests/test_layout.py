"""What keeps the code easy to find and safe to upgrade."""

import ast
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

from assets.evaluation.stages import STAGES
from assets.evaluation.state import PartitionState
from assets.tables.code_versions import ROOT, sources_of
from schemas.names import Partition
from tests.support.arithmetic import careless, freeze_problems

PACKAGES = ("pipelines", "assets", "resources", "schemas", "flawline")


def test_no_module_imports_itself_through_others():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_no_private_part_of_dagster_is_imported():
    imported = set()
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported |= {f"{getattr(node, 'module', '')}.{alias.name}".strip(".") for alias in node.names}
    assert "dagster" in imported
    assert [name for name in imported if name.startswith("dagster") and "._" in name] == []


@pytest.mark.parametrize("edited", ["flawline/report/site.py", "flawline/papers/grading.py", "pipelines/jobs.py"])
def test_an_edit_to_the_report_or_to_another_benchmark_regrades_nothing(edited):
    assert (ROOT / edited).exists()
    assert all(ROOT / edited not in sources_of("twins", stage.name) for stage in STAGES)


def test_a_stages_version_covers_all_of_the_library_that_builds_its_rows(workdir, provider):
    freeze_problems(workdir, 1, pairs=1)
    provider.respond = careless
    workdir.configure(provider.model())
    partition = Partition("twins", "own", "m")
    workdir.evaluate(*partition)
    seen = set()
    for stage in STAGES:
        source, ran = (
            stage.source(PartitionState(workdir.project, partition), partition.collection("unwarned", "1")),
            set(),
        )
        sys.setprofile(lambda frame, event, argument, ran=ran: ran.add(frame.f_code.co_filename))
        try:
            stage.build(source)
        finally:
            sys.setprofile(None)
        of_the_library = {Path(name) for name in ran if name.startswith(str(ROOT / "flawline"))}
        assert of_the_library <= set(sources_of("twins", stage.name))
        seen |= of_the_library
    assert ROOT / "flawline/twins/grading.py" in seen
