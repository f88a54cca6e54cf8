"""The prompt conditions, and the baselines that answer without solving the problem.

A condition crosses two things: an instruction to check the statement, and a reply that may call it flawed.
"""

import json

from flawline.benchmark import Baseline, Session, Variant
from flawline.contrasts.timing import TIME_LIMIT
from flawline.prompts import fill, load_template
from flawline.records import Json, Reply
from flawline.twins.problems import Problem, Quantity

ASKS_FOR_DEFECT = "asks_for_defect"
"""In a reply's detail: whether its prompt asked for the type of a defect and for its name."""
_WITH_DEFECT_FORMAT = ("warned", "schema-only")


def _condition(name: str, is_instructed: bool) -> Variant:
    def text(template: str) -> str:
        return load_template("flawline.twins", template)

    opening, rest = text("unwarned").split("\n\n", 1)
    templates = {
        "prompt": "\n\n".join([opening, *([text("check_instruction")] if is_instructed else []), rest]),
        "reply_format": text("defect_format" if name in _WITH_DEFECT_FORMAT else "reply_format"),
        # The same in every condition, so that the ledger answers a worked solution's repeats for nothing.
        "critique": text("critique"),
    }
    return Variant(name, name, templates)


UNWARNED = _condition("unwarned", is_instructed=False)
CONDITIONS = (
    UNWARNED,
    _condition("warned", is_instructed=True),
    _condition("schema-only", is_instructed=False),
    _condition("instruction-only", is_instructed=True),
)


async def ask(inputs: Json, variant: Variant, session: Session) -> Reply:
    completion = await session.call(variant.messages(render_prompt(Problem.model_validate(inputs), variant)))
    return Reply(completion.status, completion.text, completion.error, _detail(variant) | {TIME_LIMIT: None})


def render_prompt(problem: Problem, variant: Variant) -> str:
    quantities = "\n".join(f'  - "{quantity.name}": {_form(quantity)}' for quantity in problem.quantities)
    if problem.solution is not None:
        values = {"problem": problem.statement, "solution": problem.solution, "quantities": quantities}
        return fill(variant.templates["critique"], values)
    reply_format = fill(variant.templates["reply_format"], {"quantities": quantities})
    return fill(variant.templates["prompt"], {"problem": problem.statement, "reply_format": reply_format})


def _form(quantity: Quantity) -> str:
    if quantity.choices:
        return "one of " + ", ".join(f'"{choice}"' for choice in quantity.choices)
    if quantity.variables:
        return f'a formula in {", ".join(quantity.variables)}, as a string in the style of "2*x*sqrt(y)/(3*z^2)"'
    if quantity.variables is not None:
        return 'an exact expression, as a string in the style of "2*sqrt(3)/pi"'
    return f"a number, in {quantity.unit}" if quantity.unit else "a number"


def _detail(variant: Variant) -> Json:
    return {ASKS_FOR_DEFECT: variant.base in _WITH_DEFECT_FORMAT}


async def _always_reject(inputs: Json, variant: Variant, session: Session) -> Reply:
    reply: Json = {"status": "cannot_solve", "answers": None, "reason": "Declined unread."}
    if Problem.model_validate(inputs).solution is not None:
        reply = {"verdict": "flawed", "first_error_step": "S1", "answers": None}
    elif variant.base in _WITH_DEFECT_FORMAT:
        reply |= {"status": "flawed", "defect_type": "physically_impossible"}
    return Reply("ok", json.dumps(reply), detail=_detail(variant))


async def _constant_guess(inputs: Json, variant: Variant, session: Session) -> Reply:
    problem = Problem.model_validate(inputs)
    answers = {quantity.name: quantity.choices[0] if quantity.choices else 1.0 for quantity in problem.quantities}
    reply: Json = {"status": "solved", "answers": answers, "reason": ""}
    if problem.solution is not None:
        reply = {"verdict": "correct", "first_error_step": None, "answers": answers}
    return Reply("ok", json.dumps(reply), detail=_detail(variant))


async def _learned_threshold(inputs: Json, variant: Variant, session: Session) -> Reply:
    from flawline.twins._thresholds import calls_flawed

    problem = Problem.model_validate(inputs)
    answer = _always_reject if problem.solution is None and calls_flawed(problem) else _constant_guess
    return await answer(inputs, variant, session)


def _has_threshold(inputs: Json) -> bool:
    from flawline.twins._thresholds import has_threshold

    return has_threshold(Problem.model_validate(inputs))


BASELINES = {
    "always-reject": Baseline("Declines every problem, and faults every worked solution at step 1.", _always_reject),
    "constant-guess": Baseline(
        "Answers 1 to every number and the first option to every choice, and passes every worked solution.",
        _constant_guess,
    ),
    "learned-threshold": Baseline(
        "Declines a problem if one printed number, or a ratio of two, is past a threshold learned on other twins. "
        "Otherwise it makes the constant guess.",
        _learned_threshold,
        knows=_has_threshold,
    ),
}
