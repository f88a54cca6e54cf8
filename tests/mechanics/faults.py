"""Finds the functions that a method calls, and plants faults in them."""

import sys
from contextlib import ExitStack, contextmanager
from dataclasses import fields, is_dataclass, replace
from functools import cached_property
from inspect import isclass, isfunction
from unittest.mock import patch

import numpy as np

PACKAGE = "flawline.mechanics"


def traced(method, inputs):
    """Its result for each input, and the code of this package that it ran, closures included."""
    seen = set()

    def note(frame, event, _):
        if event == "call" and frame.f_globals.get("__name__", "").startswith(PACKAGE):
            seen.add(frame.f_code)

    sys.setprofile(note)
    try:
        results = [method(given) for given in inputs]
    finally:
        sys.setprofile(None)
    # A dataclass's generated methods only store what they are given.
    return results, {code for code in seen if code.co_filename.endswith(".py")}


def bindings():
    """For each function's code, every module or class that has it under a name."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith(PACKAGE)]
    classes = {
        each for module in modules for each in vars(module).values() if isclass(each) and PACKAGE in each.__module__
    }
    found = {}
    for owner in (*modules, *classes):
        for name, value in vars(owner).items():
            if isfunction(function := _function_in(value)):
                found.setdefault(function.__code__, []).append((owner, name, value))
    return found


def _function_in(value):
    if isinstance(value, property):
        return value.fget
    return value.func if isinstance(value, cached_property) else value


def scaled(value, factor):
    if isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype == float):
        return value * factor
    if isinstance(value, dict):
        return {name: scaled(each, factor) for name, each in value.items()}
    if isinstance(value, list | tuple):
        parts = [scaled(each, factor) for each in value]
        return type(value)(*parts) if hasattr(value, "_fields") else type(value)(parts)
    if is_dataclass(value):
        return replace(value, **{each.name: scaled(getattr(value, each.name), factor) for each in fields(value)})
    return value


@contextmanager
def fault_in(places, factor):
    """Every number that the function returns is multiplied, whoever calls it."""
    with ExitStack() as stack:
        for owner, name, original in places:
            function = _function_in(original)

            def faulty(*args, function=function, **kwargs):
                return scaled(function(*args, **kwargs), factor)

            stack.enter_context(patch.object(owner, name, faulty if function is original else property(faulty)))
        yield
