"""What each task's figure has to show. It is held against the agent's own numbers, so that a wrong one counts once."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from flawline.analysis._figures.matching import Curve, Histogram, Levels
from flawline.analysis.episode import Drawing
from flawline.analysis.items import DATA_FOLDER, Brief, Key, Values
from flawline.analysis.tasks.shared_code import pair_mass
from flawline.analysis.tasks.t6_broken_pipeline.reference import analyse as repaired_pipeline
from flawline.analysis.tasks.t6_full_analysis.reference import select
from flawline.analysis.values import agree, is_number

_MOST_LEVELS = 50
Subject = Histogram | Curve | Levels


@dataclass(frozen=True)
class _Work:
    brief: Brief
    key: Key
    found: Values

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_csv(io.StringIO(self.brief.files[f"{DATA_FOLDER}/{name}"]))

    def numbers(self, name: str) -> Any:
        """The delivered list, column or object, if it holds numbers alone."""
        value = self.found.get(name)
        entries = list(value.values()) if isinstance(value, dict) else value
        is_usable = isinstance(entries, list) and entries and all(map(is_number, entries))
        return np.array(entries, dtype=float) if is_usable else None

    def is_right(self, name: str) -> bool:
        return all(agree(self.found, self.key.expected, check) for check in self.key.checks if check.name == name)


def content_problem(drawing: Drawing, brief: Brief, key: Key, found: Values) -> str | None:
    """None also where there is nothing to compare: the numbers are missing, or the figure was never traced."""
    if drawing.panels is None or brief.figure is None or key.task not in _SUBJECTS:
        return None
    description, subjects_of = _SUBJECTS[key.task]
    with np.errstate(all="ignore"):
        subjects = list(subjects_of(_Work(brief, key, found)))
        if not subjects or any(subject.is_shown_by(panel) for subject in subjects for panel in drawing.panels):
            return None
    return f"{brief.figure.file} does not show {description}."


def _column(name: str) -> Callable[[_Work], Iterator[Subject]]:
    def subjects(work: _Work) -> Iterator[Subject]:
        values = work.numbers(name)
        if values is not None:
            yield Histogram.of(values)

    return subjects


def _counts(work: _Work) -> Iterator[Subject]:
    counts, given = work.numbers("counts"), work.key.given
    if counts is not None:
        yield Histogram.of(given["low"] + 1 + 2 * np.arange(len(counts)), counts)
        events = work.table("events.csv")
        yield Histogram.of(events.mass[events[["pt1", "pt2"]].min(axis=1) > given["least_pt"]])


def _scan(work: _Work) -> Iterator[Subject]:
    thresholds, significances = work.numbers("scan.csv:threshold"), work.numbers("scan.csv:significance")
    if thresholds is not None and significances is not None:
        order = np.argsort(thresholds)
        yield Curve(thresholds[order], significances[order])


def _levels(*names: str) -> Callable[[_Work], Iterator[Subject]]:
    def subjects(work: _Work) -> Iterator[Subject]:
        parts = [work.numbers(name) for name in names]
        if all(part is not None and len(part) <= _MOST_LEVELS and part.any() for part in parts):
            yield Levels(np.concatenate(parts))

    return subjects


def _fitted_masses(work: _Work) -> Iterator[Subject]:
    yield Histogram.of(work.table("masses.csv").mass, has_fit=work.is_right("signal_yield"))


def _repaired_masses(work: _Work) -> Iterator[Subject]:
    if work.is_right("n_selected") and work.is_right("mean_mass"):
        yield Histogram.of(repaired_pipeline(work.key.given, work.table)["masses"])


def _selected_masses(work: _Work) -> Iterator[Subject]:
    if work.is_right("n_selected") and work.is_right("signal_yield"):
        complete = work.table("events.csv").drop_duplicates(["Run", "Event"]).dropna()
        yield Histogram.of(pair_mass(select(complete, work.key.given)["isolation"]), has_fit=True)


_WITH_FIT = "a histogram of the masses, with a fit that runs through it"
_SUBJECTS: dict[str, tuple[str, Callable[[_Work], Iterator[Subject]]]] = {
    "t2-mass-histogram": ("the counts in result.json", _counts),
    "t3-dimuon-kinematics": ("a histogram of delta_phi in derived.csv", _column("derived.csv:delta_phi")),
    "t3-invariant-mass": ("a histogram of the masses in masses.csv", _column("masses.csv:mass")),
    "t4-cut-optimization": ("the significances in scan.csv against their thresholds", _scan),
    "t4-feature-separation": ("the separations in result.json", _levels("separation")),
    "t5-bump-fit": (_WITH_FIT, _fitted_masses),
    "t5-bump-significance": (_WITH_FIT, _fitted_masses),
    "t5-low-stats": ("the observed and expected counts in result.json", _levels("observed", "background")),
    "t6-broken-pipeline": ("a histogram of the selected pairs' masses", _repaired_masses),
    "t6-full-analysis": (_WITH_FIT, _selected_masses),
}
