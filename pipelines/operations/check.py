"""Check the user's own manuscript."""

from dataclasses import dataclass
from pathlib import Path

from assets.evaluation.readiness import Estimate
from assets.manuscripts.readers import check_ready, estimates_of, wanted_calls
from assets.manuscripts.store import MANUSCRIPTS, CheckStore, Remarks, Text, name_of
from flawline._manuscripts.calibration import Calibration
from flawline._manuscripts.manuscript import Manuscript
from flawline._manuscripts.reading import read_manuscript
from flawline._manuscripts.remarks import Findings
from flawline.errors import RefusedInput
from flawline.records import Json
from flawline.registry import find_benchmark
from pipelines.instance.launcher import Launcher
from resources.progress import Log
from resources.project import Project
from schemas.names import Partition
from schemas.options.check import CheckOptions


@dataclass(frozen=True)
class Checked:
    manuscript: Manuscript
    findings: Findings
    calibration: Calibration | None
    page: Path

    @property
    def rows(self) -> list[Json]:
        return [remark.as_row(self.manuscript) for remark in self.findings.remarks]

    @property
    def gaps(self) -> list[str]:
        return [*self.findings.gaps, *(self.calibration.gaps if self.calibration else ())]


def estimate_check(project: Project, options: CheckOptions, log: Log) -> dict[str, Estimate]:
    """By model. Nothing is called or changed."""
    return estimates_of(project, wanted_calls(project, _read(project, options, log), options))


def check(project: Project, options: CheckOptions, log: Log) -> Checked:
    """What is refused is refused before a run starts."""
    manuscript = _read(project, options, log)
    check_ready(project, wanted_calls(project, manuscript, options.model_copy(update={"calibrate": 0})), options)
    return _run(project, options, log)


def _run(project: Project, options: CheckOptions, log: Log) -> Checked:
    from assets.partitions import register
    from pipelines.jobs import CHECK_MANUSCRIPT

    path = Path(str(options.path)).absolute()
    name, config = name_of(path.resolve()), options.model_dump(exclude_defaults=True) | {"path": str(path)}
    # The run's own lock ends with it, and another command could then replace what this one is about to read.
    with project.lock("check", name), Launcher(project, log) as launcher:
        instance = launcher.instance
        with project.lock("instance-partitions"):
            register(instance, [Partition(MANUSCRIPTS, name)])
        if not launcher.run_job(CHECK_MANUSCRIPT, name, {"check": config}):
            raise RuntimeError("The check's run failed. The Dagster UI has its log.")
        store = CheckStore(project, name)
        return Checked(store.load(Text).manuscript, store.load(Remarks).findings, store.find(Calibration), store.page)


def _read(project: Project, options: CheckOptions, log: Log) -> Manuscript:
    options.check()
    if not options.path:
        raise RefusedInput("The manuscript's path is empty.")
    project.variant(find_benchmark("papers"), options.variant)
    manuscript = read_manuscript(Path(options.path), options.shown_as)
    for note in manuscript.notes:
        log(f"{note}.")
    return manuscript
