"""Reference solutions of the mechanics problems, and the generator of fresh ones."""

from collections.abc import Mapping

from flawline.mechanics.family import Answers, ImpossibleProblem, OutOfScope

__all__ = ["ImpossibleProblem", "OutOfScope", "solve"]


def solve(family: str, params: Mapping[str, object]) -> Answers:
    """The answers to one problem, by the family's first reference method.

    Raises `ImpossibleProblem` if no state fits the data, `OutOfScope` if one does but the family's model does not
    cover it, and `ValueError` for an unknown family or invalid parameters.
    """
    from flawline.mechanics._hard.families import TIER_3
    from flawline.mechanics._hard.solutions import solve_report
    from flawline.mechanics.families import find_family

    if family in TIER_3:
        return solve_report(TIER_3[family], params)
    found = find_family(family)
    inputs = found.inputs.model_validate(params)
    solution = found.method_a(inputs)
    if solution.answers is None:
        raise ImpossibleProblem(found.explain_flaw(inputs, solution.certificate), solution.certificate)
    return solution.answers
