"""How a process that runs jobs is tuned."""

import atexit
import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_garbage_seldom() -> None:
    """The big libraries make millions of objects that never die, and searching them is a fifth of a small run."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Or Python would search them all several times more as it ends.
