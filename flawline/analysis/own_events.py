"""The kinematics tasks on a user's table of dimuon events, such as those of CMS open data."""

from pathlib import Path

import pandas as pd

from flawline.analysis.diagnosis import indistinct_mistakes
from flawline.analysis.event_table import COLUMNS, WHOLE_COLUMNS, read_events_with_notes
from flawline.analysis.generating import GENERATOR_VERSION, brief_for, key_for, make_item
from flawline.analysis.tasks.catalogue import TASKS
from flawline.analysis.tasks.shared_code import pair_mass
from flawline.errors import RefusedInput
from flawline.records import Dataset

_ORIGIN = "The events are real."


def read_own_events(path: Path) -> Dataset:
    rows, notes = read_events_with_notes(path)
    events, items = _with_z_peak(rows, path), []
    for task in TASKS.values():
        if task.from_events:
            instance = task.from_events(events)
            brief = brief_for(task, instance, _ORIGIN)
            key = key_for(task, instance, brief)
            # Real events cannot be drawn again, so a mistake that they do not reveal is left undiagnosed.
            hidden = indistinct_mistakes(key)
            mistakes = {name: mistake for name, mistake in key.mistakes.items() if name not in hidden}
            items.append(make_item(f"{task.id}-real", brief, key.model_copy(update={"mistakes": mistakes})))
    return Dataset(items, str(path), generator_version=GENERATOR_VERSION, notes=notes)


def _with_z_peak(rows: list[list[float]], path: Path) -> pd.DataFrame:
    events = pd.DataFrame(rows, columns=COLUMNS)
    masses = pair_mass(events[events.Q1 != events.Q2])
    if not ((masses > 80) & (masses < 100)).any():
        raise RefusedInput(
            f"{path}: no pair of opposite charges has a mass from 80 to 100 GeV. The tasks need Z bosons, in GeV."
        )
    return events.astype(dict.fromkeys(WHOLE_COLUMNS, "int64"))
