"""Tries each program of job.json in a process of its own, and prints the outcomes as JSON.

Limits are in CPU time, so that a busy machine does not change an outcome.
"""

import contextlib
import json
import os
import random
import select
import signal
import sys
import traceback
from pathlib import Path
from typing import Any

_MOST_SLOW_CALLS = 3
_MAX_VALUE_CHARS = 1000


class _OutOfTime(BaseException):
    pass


def _interrupt(*_: object) -> None:
    raise _OutOfTime


def _limit(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, seconds)


def _values(calls: list[str], names: dict[str, Any], seconds: float) -> list[str]:
    values: list[str] = []
    for call in calls:
        try:
            if values.count("?slow") >= _MOST_SLOW_CALLS:
                raise _OutOfTime
            _limit(seconds)
            value = repr(eval(call, names))
            _limit(0)
            values.append(value if len(value) <= _MAX_VALUE_CHARS else "?long")
        except (_OutOfTime, MemoryError):
            values.append("?slow")
        except BaseException as error:
            values.append(f"!{type(error).__name__}")
        _limit(0)
    return values


def _attempt(trial: dict[str, Any]) -> dict[str, Any]:
    names = {"__name__": "solution"}
    signal.signal(signal.SIGPROF, _interrupt)
    random.seed(int(os.environ["PYTHONHASHSEED"]))
    try:
        _limit(trial["cpu_s"])
        exec(compile(trial["program"], "<program>", "exec"), names)
        _limit(0)
    except _OutOfTime:
        return {"status": "timed_out"}
    except BaseException as error:
        _limit(0)
        lines = trial["program"].split("\n")
        numbers = [number for frame, number in traceback.walk_tb(error.__traceback__) if frame.f_globals is names]
        where = [lines[number - 1].strip()[:300] for number in numbers[-2:] if number <= len(lines)]
        output = "\n".join([*where, f"{type(error).__name__}: {str(error)[:300]}"])
        return (
            {"status": "failed", "reward": 0, "output": output}
            if trial["is_graded"]
            else {"status": "error", "output": output}
        )
    if trial["is_graded"]:
        return {"status": "passed", "reward": 1}
    return {"status": "observed", "values": _values(trial["calls"], names, trial["cpu_s"] / 5)}


def _in_child(trial: dict[str, Any]) -> Any:
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            for descriptor in (0, 1, 2):
                os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
            with os.fdopen(writing, "w") as pipe:
                print(json.dumps(_attempt(trial)), file=pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        has_ended = select.select([pipe], [], [], trial["wall_s"])[0]
        report = pipe.readline() if has_ended else '{"status": "timed_out"}'
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    with contextlib.suppress(ValueError):
        return json.loads(report)
    return {"status": "error", "output": "The program ended its process before the tests did."}


if __name__ == "__main__":
    job = json.loads(Path("job.json").read_text())
    Path("job.json").unlink()
    sys.path.insert(0, ".")
    import other_machine  # type: ignore[import-not-found]  # noqa: F401

    print(json.dumps([_in_child(trial) for trial in job]))
