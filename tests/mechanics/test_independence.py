"""No fault in one function can change a key and pass the gate of agreement."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from flawline.mechanics import OutOfScope, gates
from flawline.mechanics._hard import gates as hard_gates
from flawline.mechanics._hard.families import TIER_3
from flawline.mechanics._hard.family import Observation
from flawline.mechanics.families import FAMILIES
from flawline.mechanics.families.disks import t11_spin_test
from flawline.mechanics.families.t08_cosine_strip import strip
from tests.mechanics.faults import bindings, fault_in, traced

FAULT = 1.03
"""Three tolerances: enough to spoil a key, and too little to look absurd."""


class Problem:
    """A valid problem of Tier 1 or 2, with its flawed twin. Each run has a copy, since inputs may cache values."""

    def __init__(self, family):
        self.family, random = family, Random(1)
        while not hasattr(self, "screened"):
            with suppress(OutOfScope, gates.Rejected):
                self.twins = family.twins(family.draw(random), random)
                self.screened = gates.screen(family, self.twins.valid)

    def inputs(self):
        return [type(twin)(**dict(twin)) for twin in (self.twins.valid, self.twins.flawed)]

    def key(self):
        answers = self.family.method_a(self.inputs()[0]).answers or {}
        return {name: answers[name] for name in self.screened.answers}

    def confirm(self, key, method_b):
        family = copy(self.family)
        family.method_b = method_b
        gates.confirm(family, replace(self.screened, given=self.inputs()[0], answers=key))


class HardProblem:
    def __init__(self, family):
        self.family, random = family, Random(1)
        while not hasattr(self, "data"):
            with suppress(OutOfScope, gates.Rejected):
                self.data = hard_gates.screen(family, family.draw(random)).data

    def inputs(self):
        return [self.data]

    def key(self):
        response = self.family.predict(self.data)
        observed = [each.name for each in self.family.readings if isinstance(each, Observation)]
        return response | {name: 1.0 if response[name] > 0 else -1.0 for name in observed}

    def confirm(self, key, method_b):
        hard_gates.confirm(replace(self.family, method_b=method_b), self.data, key)


@cache
def problem_of(name):
    return HardProblem(TIER_3[name]) if name in TIER_3 else Problem(FAMILIES[name])


def fate(problem, places, factor, method_b):
    slack = 2 * max(problem.family.agreement, 1e-3)
    sound = {
        name: value if isinstance(value, str) else pytest.approx(value, rel=slack)
        for name, value in problem.key().items()
    }
    with fault_in(places, factor):
        try:
            key = problem.key()
        except (ValueError, KeyError, ArithmeticError):
            return "no key"
        if key == sound:
            return "harmless"
        try:
            problem.confirm(key, method_b)
        except (gates.Rejected, OutOfScope):
            return "caught"
    return "passed"


def examine(problem):
    """The code that both methods run, and the fate of a fault in each function that the key depends on."""
    family, places = problem.family, bindings()
    _, first = traced(family.method_a, problem.inputs())
    (result, *_), second = traced(family.method_b, problem.inputs())
    fates = {}
    for code in first & places.keys():
        # Method B is slow, and a fault in code that it does not run cannot change its result.
        method_b = family.method_b if code in second else lambda _: result
        fates[code.co_qualname] = fate(problem, places[code], FAULT, method_b)
    return {code.co_qualname for code in first & second}, fates


@pytest.mark.parametrize("name", [*FAMILIES, *TIER_3])
def test_the_methods_share_no_code_and_a_fault_in_any_function_behind_a_key_is_caught(name):
    shared, fates = examine(problem_of(name))
    assert shared == set()
    assert [function for function, ending in fates.items() if ending == "passed"] == []
    assert "caught" in fates.values()


@pytest.mark.parametrize(
    ("name", "function", "factor"), [("T08", strip.answers_of, 4), ("T11", t11_spin_test._solution, 2)]
)
def test_results_that_are_a_multiple_of_the_truth_are_caught(name, function, factor):
    assert fate(problem_of(name), bindings()[function.__code__], factor, FAMILIES[name].method_b) == "caught"


def test_a_second_method_that_borrows_from_the_first_is_found_out():
    borrowing = type("Borrowing", (type(FAMILIES["T11"]),), {"method_b": lambda self, given: self.method_a(given)})()
    shared, fates = examine(Problem(borrowing))
    assert ("_solution" in shared, fates["_solution"]) == (True, "passed")
