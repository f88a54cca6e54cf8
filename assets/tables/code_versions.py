"""Hashes of the source that a table is built by, so that no change to a grader can go unnoticed."""

import sys
from collections.abc import Iterable
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import flawline
from flawline.digests import digest, digest_bytes
from flawline.registry import benchmarks

AUDIT = "audit"
ROOT = Path(flawline.__file__).parent.parent

_BEHIND_EVERY_TABLE = ("flawline/*", "schemas/*", "assets/tables/*", "resources/storage/costs.py")
_BEHIND_A_BENCHMARKS = ("assets/evaluation/collection.py", "assets/evaluation/state.py")
_ONLY_SHOWN = (
    "flawline/report/*",
    "flawline/comparison/*",
    "flawline/_python_api/*",
    "flawline/*/analyses/*",
    "flawline/*/pages.py",
    "flawline/*/sections.py",
    "flawline/*/sketches.py",
    "flawline/*/viewing.py",
    "assets/tables/presentation.py",
)
"""These read tables, and build none. A test watches which files run while a table is built."""


@cache
def stage_version(owner: str, stage: str) -> str:
    """Of a benchmark's stage, or the audit's: the library that it calls, the builder, and its own file."""
    return digest([_library_version(owner), _hashes([_stage_file(owner, stage)])])[:16]


@cache
def whole_version() -> str:
    """Of all the source, the report's too."""
    added = [path for name in benchmarks() for path in _added_sources(name)]
    return digest(_hashes([*_own_sources().values(), *added]))[:16]


def sources_of(owner: str, stage: str) -> list[Path]:
    return [*_library_of(owner), _stage_file(owner, stage)]


def forget_versions() -> None:
    """For a process that outlives an edit to the source."""
    for cached in (stage_version, whole_version, _library_version, _hash):
        cached.cache_clear()


def _stage_file(owner: str, stage: str) -> Path:
    return ROOT / "assets" / (AUDIT if owner == AUDIT else "evaluation") / f"{stage}.py"


@cache
def _library_version(owner: str) -> str:
    return digest(_hashes(_library_of(owner)))


def _library_of(owner: str) -> list[Path]:
    wanted, unwanted = list(_BEHIND_EVERY_TABLE), list(_ONLY_SHOWN)
    if owner == AUDIT:  # It probes the graders of every benchmark.
        wanted.append("assets/audit/*")
    else:
        wanted += _BEHIND_A_BENCHMARKS
        unwanted += [f"flawline/{name}/*" for name in (*benchmarks(), AUDIT) if name != owner and _is_a_package(name)]
    own = [path for name, path in _own_sources().items() if _matches(name, wanted) and not _matches(name, unwanted)]
    return [*own, *_added_sources(owner)]


def _is_a_package(name: str) -> bool:
    """An added benchmark may have the name of some other folder of ours."""
    return name == AUDIT or (ROOT / "flawline" / name / "benchmark.py").exists()


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


@cache
def _own_sources() -> dict[str, Path]:
    packages = ("flawline", "schemas", "assets", "resources")
    paths = sorted(path for package in packages for path in (ROOT / package).rglob("*.py"))
    return {path.as_posix().removeprefix(f"{ROOT.as_posix()}/"): path for path in paths}


def _added_sources(owner: str) -> list[Path]:
    """Those of the package, or the lone module, that adds the benchmark."""
    package = type(benchmarks()[owner]).__module__.partition(".")[0] if owner in benchmarks() else "flawline"
    if package == "flawline":
        return []
    module = sys.modules[package]
    folders = [Path(folder) for folder in getattr(module, "__path__", ())]
    return sorted(path for folder in folders for path in folder.rglob("*.py")) or [Path(str(module.__file__))]


def _hashes(paths: Iterable[Path]) -> list[str]:
    return [_hash(path) for path in paths]


@cache
def _hash(path: Path) -> str:
    return digest_bytes(path.read_bytes())
