"""A user's functions as a `Family`, which is what the gates take. Each result is checked as it comes back."""

import math
import re
from collections.abc import Mapping
from numbers import Integral, Real
from random import Random
from typing import Any, Self

from flawline.errors import RefusedInput, name_some, suggest
from flawline.mechanics.family import (
    Answers,
    Asked,
    Certificate,
    Family,
    ImpossibleProblem,
    Inputs,
    Misreading,
    OutOfScope,
    Solution,
    TwinInputs,
)
from flawline.reading.numbers import split_number
from flawline.twins._own.family_file import FamilyFile

_LONGEST_STATEMENT = 100_000
_PRINTED = re.compile(r"(?:\d{1,3}(?:(?:[, \u202f]|\{,\})\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+")
_PRINTED_WITHIN = 1e-5
"""The format `g` prints six digits."""


class Given(Inputs, frozen=True):
    data: dict[str, Any]

    def but(self, **changes: object) -> Self:
        return self.model_copy(update={"data": self.data | changes})


class OwnFamily(Family[Given]):
    inputs = Given

    def __init__(self, file: FamilyFile) -> None:
        self.file, self.settings = file, file.settings
        self.name = self.title = file.path.stem
        self.agreement, self.has_shortcuts = self.settings.agreement, file.has("shortcuts")
        self.quantities = tuple(
            Asked(name, "", each.unit, each.choices) for name, each in self.settings.answers.items()
        )

    def draw(self, random: Random) -> Given:
        given = Given(data=self._data("draw", self.file.call("draw", None, random)))
        if unknown := [name for name in self.settings.exact if name not in given.data]:
            raise self.file.refusal(
                "draw", f"gives no {unknown[0]!r}, which EXACT names.{suggest(unknown[0], given.data)}"
            )
        return given

    def method_a(self, given: Given) -> Solution:
        return self._solution("solve", given)

    def method_b(self, given: Given) -> Solution:
        return self._solution("solve_again", given)

    def shortcuts(self, given: Given) -> dict[str, Answers]:
        found = self._named("shortcuts", given, "{name: {answer: value}}")
        return {name: self._answers("shortcuts", answers, given, ()) for name, answers in found.items()}

    def misreadings(self, given: Given) -> dict[str, Misreading[Given]]:
        form, misreadings = "{words of the statement: {datum: value}}", {}
        for words, changes in self._named("misreadings", given, form).items():
            misreadings[words] = Misreading(given.but(**self._data("misreadings", changes)), words)
        return misreadings

    def twins(self, given: Given, random: Random) -> TwinInputs[Given]:
        flawed = given.but(**self._data("make_impossible", self.file.call("make_impossible", given.data, random)))
        changed = [name for name, value in flawed.data.items() if given.data.get(name) != value]
        if not changed:
            raise OutOfScope("make_impossible changed no datum")
        if changed[0] not in given.data:
            cause = f"gives {changed[0]!r}, which draw does not.{suggest(changed[0], given.data)}"
            raise self.file.refusal("make_impossible", cause)
        if len(changed) > 1:
            cause = f"changes {name_some(changed)}. Twins differ in one datum, so that only the flaw tells them apart."
            raise self.file.refusal("make_impossible", cause)
        return TwinInputs(given, flawed, changed[0])

    def describe(self, given: Given) -> str:
        text = self.file.call("state", given.data)
        if not isinstance(text, str) or not 0 < len(text.strip()) <= _LONGEST_STATEMENT:
            raise self.file.refusal("state", f"must return a text of up to {_LONGEST_STATEMENT:,} characters.")
        return text.strip().encode(errors="replace").decode()

    def statement(self, given: Given) -> str:
        """Refuses one that does not print what is solved, since its key would be wrong without a sign."""
        text = self.describe(given)
        written = {*_PRINTED.findall(text), *re.findall(r"\d*\.?\d+", text), *re.findall(r"\d+,\d+", text)}
        printed = [number[0] for each in written for number in map(split_number, _spellings(each)) if number]
        for name, value in given.data.items():
            if isinstance(value, float) and value and not any(_has_digits_of(number, value) for number in printed):
                raise self.file.refusal(
                    "state",
                    f"does not print {name} = {value!r}, from which the key is computed. Round it where it is made, "
                    "and print all its digits. What is not printed belongs inside solve.",
                )
        return text

    def explain_flaw(self, given: Given, certificate: Certificate) -> str:
        try:
            self.file.call("solve", given.data)
        except ImpossibleProblem as impossible:
            return str(impossible).strip()
        raise self.file.refusal("solve", f"gives different results for the same data: {given.data}.")

    def tolerance_floors(self, given: Given) -> Mapping[str, float]:
        return {name: each.abs_tolerance for name, each in self.settings.answers.items()}

    def measured(self, given: Given) -> Mapping[str, float]:
        floats = {name: value for name, value in given.data.items() if isinstance(value, float)}
        return {name: value for name, value in floats.items() if name not in self.settings.exact}

    def what_tips(self, given: Given) -> str | None:
        """A datum by whose change within the margin the problem becomes possible or not, or a choice another."""
        verdict = self._verdict(given)
        for name, value in self.measured(given).items() if self.settings.margin else ():
            for factor in (1 - self.settings.margin, 1 + self.settings.margin):
                try:
                    is_same = self._verdict(given.but(**{name: value * factor})) == verdict
                except (OutOfScope, RefusedInput):  # Past the edge of what the family covers, its code may well fail.
                    is_same = False
                if not is_same:
                    return name
        return None

    def _verdict(self, given: Given) -> list[str] | None:
        answers = self.method_a(given).answers
        return None if answers is None else [value for value in answers.values() if isinstance(value, str)]

    def _solution(self, function: str, given: Given) -> Solution:
        try:
            result = self.file.call(function, given.data)
        except ImpossibleProblem:
            return Solution(None)
        return Solution(self._answers(function, result, given, tuple(self.settings.answers)))

    def _answers(self, function: str, result: object, given: Given, needed: tuple[str, ...]) -> Answers:
        asked = self.settings.answers
        if not isinstance(result, Mapping):
            cause = f"must give a dictionary of {name_some(asked)}, and gave {result!r:.80}."
            raise self.file.refusal(function, f"{cause} For an impossible problem, solve raises ImpossibleProblem.")
        if missing := [name for name in needed if name not in result]:
            raise self.file.refusal(function, f"gives no {missing[0]!r}, which ANSWERS names.")
        if not asked.keys() & result.keys():
            raise self.file.refusal(function, f"gives none of {name_some(asked)}, which ANSWERS names.")
        answers: Answers = {}
        for name in (name for name in asked if name in result):
            value, choices = result[name], asked[name].choices
            is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
            if not (isinstance(value, str) and value in choices if choices else is_number):
                wanted = f"one of {name_some(map(repr, choices))}" if choices else "a finite number"
                raise self.file.refusal(function, f"gives {name} = {value!r:.80}, not {wanted}, for {given.data}.")
            answers[name] = str(value) if choices else float(value)
        return answers

    def _named(self, function: str, given: Given, form: str) -> Mapping[str, Any]:
        found = self.file.call(function, given.data) if self.file.has(function) else {}
        if not isinstance(found, Mapping) or not all(isinstance(each, Mapping) for each in found.values()):
            raise self.file.refusal(function, f"must return {form}, and gave {found!r:.80}.")
        return {str(name): each for name, each in found.items()}

    def _data(self, function: str, result: object) -> dict[str, Any]:
        if not isinstance(result, Mapping) or not all(isinstance(name, str) for name in result):
            raise self.file.refusal(function, f"must return a dictionary of data by name, and gave {result!r:.80}.")
        data: dict[str, Any] = {}
        for name, value in result.items():
            if value is None or isinstance(value, str | bool):
                data[name] = value
            elif isinstance(value, Real) and math.isfinite(value):
                data[name] = int(value) if isinstance(value, Integral) else float(value)
            else:
                cause = f"gives {name} = {value!r:.80}. A datum is one finite number, a text, True, False or None."
                raise self.file.refusal(function, cause)
        return data


def _spellings(written: str) -> tuple[str, str]:
    """A comma may group thousands, or be the decimal mark."""
    return written.replace("{,}", ","), written.replace(",", ".")


def _has_digits_of(printed: float, value: float) -> bool:
    """Whatever the power of ten, since 0.25 m may be printed as 250 mm."""
    if not printed:
        return False
    powers = math.log10(printed) - math.log10(abs(value))
    return abs(powers - round(powers)) < _PRINTED_WITHIN
