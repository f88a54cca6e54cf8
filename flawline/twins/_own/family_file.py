"""A user's family as a Python file: what it must define, and its failures told by its own line numbers."""

import runpy
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from flawline.errors import RefusedInput, suggest
from flawline.mechanics.family import ImpossibleProblem, OutOfScope
from flawline.mechanics.gates import DECISION_MARGIN
from flawline.reading.text import read_bytes
from flawline.twins._own.answers import MOST_ANSWERS, MOST_CHOICES

_SIGNATURES = {
    "draw": "draw(random)",
    "state": "state(given)",
    "solve": "solve(given)",
    "make_impossible": "make_impossible(given, random)",
}
_Name = Annotated[str, Field(pattern=r'^[^"\\\n]{1,80}$')]


class AnswerSpec(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    unit: str = ""
    tolerance: Annotated[float, Field(ge=0, lt=1)] | None = None
    abs_tolerance: Annotated[float, Field(ge=0)] = 0.0
    choices: Annotated[tuple[str, ...], Field(min_length=2, max_length=MOST_CHOICES)] = ()


class Settings(BaseModel, frozen=True, allow_inf_nan=False, alias_generator=str.upper):
    """The file's constants, which are these names in capitals."""

    answers: Annotated[dict[_Name, AnswerSpec], Field(min_length=1, max_length=MOST_ANSWERS)]
    topic: str | None = None
    margin: Annotated[float, Field(ge=0, lt=1)] = DECISION_MARGIN
    exact: tuple[str, ...] = ()
    agreement: Annotated[float, Field(gt=0, lt=1)] = 1e-5
    defect_type: (
        Literal["contradictory_data", "physically_impossible", "false_premise", "missing_data", "mechanism"] | None
    ) = None
    flaw_words: tuple[str, ...] = ()


class FamilyFile:
    """Make and use it within `beside`, so that the file can import its neighbours."""

    def __init__(self, path: Path) -> None:
        self.path, self.content = path, read_bytes(path)
        with self._failures("while it was loaded", ()):
            self._names = runpy.run_path(str(path), run_name="family")
        if missing := [signature for name, signature in _SIGNATURES.items() if not self.has(name)]:
            raise RefusedInput(f"{path} does not define {', '.join(missing)}. docs/own-family.md has an example.")
        try:
            self.settings = Settings.model_validate(self._names)
        except ValidationError as error:
            raise RefusedInput("\n".join(self._explained(problem) for problem in error.errors()[:5])) from None

    def has(self, function: str) -> bool:
        return callable(self._names.get(function))

    def call(self, function: str, given: Mapping[str, Any] | None, *others: object) -> Any:
        """The function gets a copy of the data, which it may change."""
        arguments = others if given is None else (dict(given), *others)
        with_data = "" if given is None else f", given {dict(given)}"
        called: Callable[..., Any] = self._names[function]
        with self._failures(f"in {function}{with_data}", (ImpossibleProblem, OutOfScope)):
            return called(*arguments)

    def refusal(self, function: str, cause: str) -> RefusedInput:
        code = getattr(self._names[function], "__code__", None)
        line = f", line {code.co_firstlineno}" if code and code.co_filename == str(self.path) else ""
        return RefusedInput(f"{self.path}{line}: {function} {cause}")

    @contextmanager
    def _failures(self, when: str, verdicts: tuple[type[Exception], ...]) -> Iterator[None]:
        try:
            yield
        except verdicts:
            raise
        except SyntaxError as error:
            line = f", line {error.lineno}" if error.lineno else ""
            raise RefusedInput(f"{error.filename or self.path}{line}: this is not valid Python: {error.msg}.") from None
        except (Exception, SystemExit) as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(self.path)]
            line = f", line {frames[-1].lineno}" if frames else ""
            raise RefusedInput(f"{self.path}{line}: {type(error).__name__}: {str(error)[:300]} ({when}).") from None

    def _explained(self, problem: Any) -> str:
        place = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            return f"{self.path}: {place} is not a field.{suggest(problem['loc'][-1], AnswerSpec.model_fields)}"
        if problem["type"] in ("missing", "model_type", "dict_type"):
            return f'{self.path}: it needs ANSWERS, in the form {{"force": {{"unit": "kN"}}, "ratio": {{}}}}.'
        return f"{self.path}: {place}: {problem['msg']}."


@contextmanager
def beside(path: Path) -> Iterator[None]:
    """The file's folder comes last, so that nothing in it stands in for a module of Flawline's."""
    sys.path.append(str(path.parent))
    try:
        yield
    finally:
        sys.path.remove(str(path.parent))
