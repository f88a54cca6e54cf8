"""A fault in a benchmark's own code, met on one reply. It is not the model's failure, and stops nothing else."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from flawline._storable import storable
from flawline.errors import RefusedInput
from flawline.records import Case
from flawline.registry import benchmarks
from flawline.sandbox import SandboxFault

Result = TypeVar("Result")

GRADER_FAULT = "grader_fault"
"""The label of such a reply, and the entry of its grade's detail that describes the fault."""
NOT_FAULTS = (RefusedInput, OSError, SandboxFault)
"""These are about the project or the machine, and would be met on every reply."""


def described(error: Exception) -> str:
    """An added benchmark's fault is placed in its own code, even if it was raised in ours."""
    frames = list(traceback.walk_tb(error.__traceback__))
    packages = {_package(type(each).__module__) for each in benchmarks().values()} - {"flawline"}
    added = [(frame, line) for frame, line in frames if _package(frame.f_globals.get("__name__", "")) in packages]
    frame, line = (added or frames)[-1]
    whose = "The added benchmark's code" if added else "Flawline's own code"
    cause = f"{type(error).__name__}: {str(error)[:300]}"
    return str(storable(f"{whose} failed ({cause}; {Path(frame.f_code.co_filename).name}, line {line})."))


def _package(module: str) -> str:
    return module.partition(".")[0]


def guarded(do: Callable[[], Result], instead: Callable[[str], Result]) -> Result:
    """What `do` returns, or else what `instead` makes of the fault's description."""
    try:
        return do()
    except NOT_FAULTS:
        raise
    except Exception as error:
        return instead(described(error))


def has_fault(case: Case) -> bool:
    return GRADER_FAULT in case.grade.detail
