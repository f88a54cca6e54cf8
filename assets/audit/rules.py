"""The audit's checks that need a task's saved runs, and not only its row."""

from collections.abc import Callable, Mapping, Sequence

from flawline.audit.verdicts import Ruling, has_controls, is_borne_out
from flawline.checks import Rule, Severity
from schemas.tables import Table


def _rule(
    stage: str, name: str, severity: Severity, description: str, problem: str, count: Callable[[Ruling], int]
) -> Rule[Ruling]:
    def measure(rulings: Sequence[Ruling]) -> Mapping[str, float]:
        return {ruling.task.id: count(ruling) for ruling in rulings}

    return Rule(name, stage, severity, description, problem, measure, most=0)


RULES = (
    _rule(
        "runs",
        "controls_ran",
        "warning",
        "Each whole task's reference could be run here.",
        "tasks were not audited",
        lambda ruling: ruling.verdict == "not_audited",
    ),
    _rule(
        "runs",
        "probing_complete",
        "warning",
        "No task's audit was cut short by a model or a sandbox that failed.",
        "tasks have answers left to try again",
        lambda ruling: sum(probing.gap is not None for probing in ruling.probings),
    ),
    _rule(
        "runs",
        "controls_saved",
        "error",
        "Each audited task has its reference and its no-op among its saved runs.",
        "tasks were audited without their reference or their no-op",
        lambda ruling: sum(not has_controls(probing) for probing in ruling.probings if not probing.obstacle),
    ),
    _rule(
        "findings",
        "quotes_match",
        "error",
        "Each quoted line is in the frozen task, at that place.",
        "tasks are misquoted",
        lambda ruling: sum(not ruling.task.holds(quote) for each in ruling.findings for quote in each.claim.quotes),
    ),
    _rule(
        "findings",
        "proofs_saved",
        "error",
        "Each step of a proof has its saved run, which ended as the step says.",
        "tasks have a proof that their runs do not bear out",
        lambda ruling: sum(
            not is_borne_out(claim, each) for each in ruling.probings for claim in each.claims if claim.ground
        ),
    ),
)


def rules_of(table: Table) -> list[Rule[Ruling]]:
    return [rule for rule in RULES if f"audit_{rule.stage}" == table.name]
