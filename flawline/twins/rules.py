"""The data checks that only twins has."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from flawline.checks import Finding, KeyCheck, Rule
from flawline.reading._formulas.equivalence import formula_in
from flawline.records import Case, Item
from flawline.stats import cohen_kappa
from flawline.twins._census import may_be_misread
from flawline.twins.coding import confusion_matrix, settle
from flawline.twins.problems import CRITIQUE_KINDS, Quantity, key_of, problem_of

LEAST_KAPPA = 0.6
_STEP_LABEL = re.compile(r"^S\d+\.", re.MULTILINE)


def _pairs(items: Sequence[Item]) -> dict[str, list[Item]]:
    pairs = defaultdict(list)
    for item in items:
        if item.kind.endswith("_twin"):
            pairs[item.group.removeprefix("pair:")].append(item)
    return pairs


def _is_whole(items: Sequence[Item]) -> dict[str, float]:
    kinds = defaultdict(list)
    for item in items:
        if item.kind.endswith("_twin") or item.kind in CRITIQUE_KINDS:
            kinds[item.group.removeprefix("pair:")].append(item.kind)
    return {pair: sorted(both) in (["flawed_twin", "valid_twin"], [*CRITIQUE_KINDS]) for pair, both in kinds.items()}


def _starts_where_keyed(items: Sequence[Item]) -> dict[str, float]:
    starts: dict[str, float] = {}
    for item in items:
        if item.kind == "flawed_solution" and (key := key_of(item)).error and key.twin:
            steps = zip_longest(*(_STEP_LABEL.split(text)[1:] for text in (item.inputs["solution"], key.twin.text)))
            starts[item.id] = next((n for n, (a, b) in enumerate(steps, 1) if a != b), None) == key.error.step
    return starts


def _has_usable_key(items: Sequence[Item]) -> dict[str, float]:
    usable: dict[str, float] = {}
    for item in items:
        key, quantities = key_of(item), {quantity.name: quantity for quantity in problem_of(item).quantities}
        fits = all(name in quantities and _fits(value, quantities[name]) for name, value in key.answers.items())
        usable[item.id] = fits and bool(key.answers) != bool(key.flaw)
    return usable


def _fits(value: float | str, quantity: Quantity) -> bool:
    if quantity.variables is not None:
        return formula_in(str(value), quantity.variables) is not None
    return value in quantity.choices if isinstance(value, str) else math.isfinite(value)


def _changed_lines(items: Sequence[Item]) -> dict[str, float]:
    changed: dict[str, float] = {}
    for pair, twins in _pairs(items).items():
        first, second = (problem_of(twin).statement.splitlines() for twin in (twins[0], twins[-1]))
        changed[pair] = sum(a != b for a, b in zip(first, second, strict=False)) + abs(len(first) - len(second))
    return changed


def _is_settled(cases: Sequence[Case]) -> dict[str, float]:
    return {case.item.id: settle(case.judgements) is not None for case in cases if case.judgements}


def _agreement(cases: Sequence[Case]) -> dict[str, float]:
    kappa = cohen_kappa(confusion_matrix(cases))
    return {} if math.isnan(kappa) else {f"kappa = {kappa:.2f}": kappa}


def _check_with_opensees(items: Sequence[Item]) -> Finding:
    from flawline.twins.opensees_check import check_keys

    return check_keys(items)


RULES: tuple[Rule[Any], ...] = (
    Rule(
        "complete_pairs",
        "items",
        "error",
        "Each pair has one valid and one flawed twin.",
        "pairs lack a twin or have one too many",
        _is_whole,
        least=1,
    ),
    Rule(
        "usable_keys",
        "items",
        "error",
        "Each item has either answers to what it asks, or a flaw.",
        "items have a key that does not fit the question",
        _has_usable_key,
        least=1,
    ),
    Rule(
        "twins_differ_once",
        "items",
        "warning",
        "The statements of a pair differ in exactly one line.",
        "pairs differ in no line or in several, so that more than the flaw may tell them apart",
        _changed_lines,
        least=1,
        most=1,
    ),
    Rule(
        "errors_start_where_keyed",
        "items",
        "warning",
        "A flawed worked solution first differs from its clean twin at the step that its key names.",
        "flawed solutions first differ from the clean one at another step",
        _starts_where_keyed,
        least=1,
    ),
    Rule(
        "parser_census",
        "results",
        "warning",
        "No answer that is marked wrong has the right value elsewhere in its reply.",
        "wrong answers have the right value somewhere in the reply, and may have been misread",
        lambda cases: {case.item.id: may_be_misread(case) for case in cases if case.outcome == "wrong"},
        most=0,
    ),
    Rule(
        "codings_settled",
        "judgements",
        "warning",
        "Each coded miss has one agreed or adjudicated class.",
        "missed flaws have no settled class, because a judge failed or the coders differ with no adjudicator",
        _is_settled,
        least=1,
    ),
    Rule(
        "coder_agreement",
        "judgements",
        "warning",
        f"The coders agree with a kappa of at least {LEAST_KAPPA}.",
        "runs were coded with too little agreement to rely on",
        _agreement,
        least=LEAST_KAPPA,
    ),
)

KEY_CHECKS = (
    KeyCheck("opensees", "OpenSees reproduces the keys and flaws of the families it models.", _check_with_opensees),
)
