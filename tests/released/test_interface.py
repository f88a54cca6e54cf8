"""A program written against the release keeps working. Anything may be added, and nothing taken away."""

import io
import os
import subprocess
import tarfile
from pathlib import Path

import griffe
import pytest

from tests.released import RELEASE
from tests.released.interface import present_interface

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


@pytest.mark.parametrize("snapshot", sorted(HERE.glob("interface-*.txt")), ids=lambda path: path.stem)
def test_commands_flags_settings_columns_and_dagster_names_remain(workdir, snapshot):
    workdir.configure("[nightly]")
    assert set(snapshot.read_text().splitlines()) - present_interface(workdir) == set()


def breakages(earlier, later):
    old, new = (griffe.load("flawline", search_paths=[each], try_relative_path=False) for each in (earlier, later))
    # A constant may change its value: a list of rules or of baselines grows.
    found = griffe.find_breaking_changes(old, new)
    return [each.explain() for each in found if each.kind is not griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE]


def test_the_python_names_and_signatures_still_work(tmp_path):
    archived = subprocess.run(["git", "archive", RELEASE, "flawline"], cwd=ROOT, capture_output=True)
    if archived.returncode and not os.environ.get("CI"):
        pytest.skip("this checkout lacks the released commit")
    with tarfile.open(fileobj=io.BytesIO(archived.stdout)) as archive:
        archive.extractall(tmp_path, filter="data")
    assert breakages(tmp_path, ROOT) == []


@pytest.mark.parametrize("changed", ["", "def wilson(hits, n): ...", "def wilson(successes, n, level): ..."])
def test_a_lost_name_or_a_changed_signature_is_noticed(tmp_path, changed):
    for folder, source in (("old", "def wilson(successes, n): ..."), ("new", changed)):
        (tmp_path / folder / "flawline").mkdir(parents=True)
        (tmp_path / folder / "flawline" / "__init__.py").write_text(source)
    assert breakages(tmp_path / "old", tmp_path / "new")
