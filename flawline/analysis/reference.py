"""A task's reference solution: as a script that stands alone, and run here to make the key."""

import ast
import io
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from flawline.analysis.deliverables import read_values
from flawline.analysis.items import DATA_FOLDER, Check, Values
from flawline.analysis.task import Task
from flawline.analysis.tasks.shared_code import as_texts

_SHARED = "flawline.analysis.tasks.shared_code"


def script_of(task: Task, given: Mapping[str, Any]) -> str:
    """The reference as an agent would hand it in."""
    figure = f"\ndraw_figure(draw, outputs, **{task.figure.model_dump()!r})" if task.figure else ""
    return f"{source_of(task)}\n\noutputs = analyse({dict(given)!r}, read_data)\nwrite_outputs(outputs){figure}\n"


def source_of(task: Task) -> str:
    return _inlined(task.text("reference.py"), has_figure=task.figure is not None)


@cache
def _inlined(source: str, has_figure: bool) -> str:
    """With its import of the shared code replaced by the parts that it uses."""
    shared = files("flawline.analysis.tasks").joinpath("shared_code.py").read_text(encoding="utf-8")
    body = ast.parse(shared).body[1:]
    functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    imported = next(node for node in ast.parse(source).body if getattr(node, "module", "") == _SHARED)
    assert isinstance(imported, ast.ImportFrom)
    waiting = [*(alias.name for alias in imported.names), "read_data", "write_outputs", *["draw_figure"] * has_figure]
    used = set()
    while waiting:
        if (name := waiting.pop()) in functions and name not in used:
            used.add(name)
            waiting += [node.id for node in ast.walk(functions[name]) if isinstance(node, ast.Name)]
    preamble = [ast.get_source_segment(shared, node) or "" for node in body if not isinstance(node, ast.FunctionDef)]
    parts = [ast.get_source_segment(shared, node) or "" for name, node in functions.items() if name in used]
    return source.replace(ast.get_source_segment(source, imported) or "", "\n\n\n".join(["\n".join(preamble), *parts]))


def values_from(source: str, given: Mapping[str, Any], data: Mapping[str, str], checks: Sequence[Check]) -> Values:
    """What our own `source` delivers, read as an agent's files are. Never give it code from elsewhere."""
    with np.errstate(all="ignore"):
        outputs = _analyser(source)(given, lambda name: _parsed(data[f"{DATA_FOLDER}/{name}"]).copy())
    return read_values(as_texts(outputs), checks).values


@cache
def _analyser(source: str) -> Any:
    """Of our own reference. Never give it code from elsewhere."""
    namespace: dict[str, Any] = {}
    exec(source, namespace)
    return namespace["analyse"]


@lru_cache(maxsize=8)
def _parsed(text: str) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(text))
