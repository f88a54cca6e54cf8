"""The shortcut on the hard tasks: the textbook analysis, with no look at the quality of the data."""

from flawline.analysis._hard.catalogue import HARD_TASKS
from flawline.analysis.items import Brief


def face_value_script(brief: Brief) -> str | None:
    """The reference with every oversight in it. The task is known by its question, which is all that is read."""
    for task in HARD_TASKS.values():
        if task.text("instruction.txt").strip() == brief.instruction:
            return task.script(blind_to=task.oversights)
    return None
