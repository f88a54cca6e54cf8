"""How a process that runs jobs is tuned."""

import atexit
import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_garbage_seldom() -> None:
    """The big libraries make millions of objects that never die, and searching them is a fifth of a small run."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Or Python would search them all several times more as it ends.


def release_memory() -> None:
    """Gives back what a finished run held, so that one command's runs do not add up."""
    import pyarrow

    gc.collect(1)  # Its tables are few objects, in cycles, and would outlast several more runs.
    pyarrow.default_memory_pool().release_unused()
    pyarrow.system_memory_pool().release_unused()  # `malloc` keeps what a thread freed for that thread alone.
