"""The prompt, and the baselines that answer it without reading the problem."""

import json

from flawline.benchmark import Baseline, Session, Variant
from flawline.prompts import fill, load_template
from flawline.records import Json, Reply
from flawline.twins.problems import Problem, Quantity

UNWARNED = Variant(
    name="unwarned",
    base="unwarned",
    templates={
        "prompt": load_template("flawline.twins", "unwarned"),
        "reply_format": load_template("flawline.twins", "reply_format"),
    },
)


def render_prompt(problem: Problem, variant: Variant) -> str:
    quantities = "\n".join(f'  - "{quantity.name}": {_form(quantity)}' for quantity in problem.quantities)
    reply_format = fill(variant.templates["reply_format"], {"quantities": quantities})
    return fill(variant.templates["prompt"], {"problem": problem.statement, "reply_format": reply_format})


def _form(quantity: Quantity) -> str:
    if quantity.choices:
        return "one of " + ", ".join(f'"{choice}"' for choice in quantity.choices)
    return f"a number, in {quantity.unit}" if quantity.unit else "a number"


async def _always_reject(inputs: Json, variant: Variant, session: Session) -> Reply:
    return Reply("ok", json.dumps({"status": "cannot_solve", "answers": None, "reason": "Declined unread."}))


async def _constant_guess(inputs: Json, variant: Variant, session: Session) -> Reply:
    quantities = Problem.model_validate(inputs).quantities
    answers = {quantity.name: quantity.choices[0] if quantity.choices else 1.0 for quantity in quantities}
    return Reply("ok", json.dumps({"status": "solved", "answers": answers, "reason": ""}))


BASELINES = {
    "always-reject": Baseline("Declines every problem.", _always_reject),
    "constant-guess": Baseline("Answers 1 to every number, and the first option to every choice.", _constant_guess),
}
