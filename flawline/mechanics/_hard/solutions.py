"""A Tier 3 problem's answers from a caller's parameters."""

from collections.abc import Mapping
from typing import Any, Literal

from numpy.linalg import LinAlgError
from pydantic import PositiveFloat, create_model

from flawline.mechanics._hard.family import Gauge, HardFamily
from flawline.mechanics._hard.statements import explain_misfit
from flawline.mechanics.family import Answers, ImpossibleProblem, Inputs, OutOfScope


def solve_report(family: HardFamily, params: Mapping[str, object]) -> Answers:
    """Readings are optional, and each that is given must fit."""
    given = dict(_inputs(family).model_validate(params))
    try:
        response = family.predict({datum.name: given[datum.name] for datum in family.data})
    except (ArithmeticError, LinAlgError) as error:
        raise OutOfScope(f"these data leave the equations singular or overflow them: {error}") from error
    for reading in family.readings:
        stated, predicted = given[reading.name], response[reading.name]
        if stated is not None and not reading.fits(stated, predicted):
            raise ImpossibleProblem(explain_misfit(reading, stated, predicted), {"implied": predicted})
    return {asked.name: response[asked.name] for asked in family.quantities}


def _inputs(family: HardFamily) -> type[Inputs]:
    fields: dict[str, Any] = {datum.name: (float if datum.is_signed else PositiveFloat, ...) for datum in family.data}
    for reading in family.readings:
        kind: Any = float if isinstance(reading, Gauge) else Literal[reading.states]
        fields[reading.name] = (kind | None, None)
    return create_model(family.name, __base__=Inputs, **fields)
