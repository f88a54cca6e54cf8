"""Calls an agent that is a Python function. Run as a script in the task's folder: PROJECT MODULE:FUNCTION [--check]."""

import asyncio
import importlib
import inspect
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

CANNOT_RUN = 127
SUMMARY = "summary.txt"


def _load(project: Path, name: str) -> Callable[[str, Path], Any]:
    """The module is a dotted name, or the path of a file."""
    module, _, function = name.rpartition(":")
    sys.path.insert(0, str(project))
    if module.endswith(".py"):
        path = project / Path(module).expanduser()
        sys.path.insert(0, str(path.resolve(strict=True).parent))
        module = path.stem
    found: Callable[[str, Path], Any] = getattr(importlib.import_module(module), function)
    try:
        inspect.signature(found).bind("instruction", "folder")
    except TypeError:
        raise TypeError(f"{function} must be a function of two arguments, the instruction and the folder") from None
    return found


def main() -> None:
    project, name, *flags = sys.argv[1:]
    folder = Path.cwd()
    try:
        agent = _load(Path(project), name)
    except (Exception, SystemExit):
        traceback.print_exc()
        sys.exit(CANNOT_RUN)
    if flags:
        return
    summary = agent(sys.stdin.buffer.read().decode(), folder)
    if inspect.iscoroutine(summary):
        summary = asyncio.run(summary)
    if isinstance(summary, str) and not (folder / SUMMARY).exists():
        (folder / SUMMARY).write_text(summary, encoding="utf-8", errors="replace")


if __name__ == "__main__":
    main()
