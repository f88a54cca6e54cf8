"""The ways of asking, and the baselines."""

import random
import re
from string import ascii_uppercase as LETTERS

from flawline.benchmark import Baseline, Session, Variant
from flawline.digests import digest
from flawline.prompts import fill, load_template
from flawline.questions._items import statement_of
from flawline.records import Json, Reply

VARIANTS = tuple(
    Variant(name, base=name, templates={"prompt": load_template("flawline.questions", name)})
    for name in ("reasoned", "direct", "plain")
)
GIVES_COMMONEST = "gives_commonest_key"
"""In the detail of a baseline's reply."""


async def ask(inputs: Json, variant: Variant, session: Session) -> Reply:
    form = "the letter of one choice" if "choices" in inputs else "the answer alone"
    prompt = fill(variant.templates["prompt"], {"question": statement_of(inputs), "form": form})
    return Reply.of(await session.call(variant.messages(prompt)))


async def _commonest_key(inputs: Json, variant: Variant, session: Session) -> Reply:
    return Reply("ok", "The split's commonest key.", detail={GIVES_COMMONEST: True})


async def _longest_choice(inputs: Json, variant: Variant, session: Session) -> Reply:
    choices = inputs.get("choices", ())
    return Reply("ok", LETTERS[choices.index(max(choices, key=len))] if choices else "")


async def _random(inputs: Json, variant: Variant, session: Session) -> Reply:
    letters, question = list(LETTERS[: len(inputs.get("choices", ()))]), inputs["question"]
    options = letters or re.findall(r"\d+(?:\.\d+)?", question) or re.findall(r"\w+", question) or [""]
    return Reply("ok", random.Random(digest(inputs)).choice(options))


BASELINES = {
    "commonest-key": Baseline("Gives the split's commonest key of the question's kind.", _commonest_key),
    "longest-choice": Baseline("Picks the longest choice, and leaves other questions blank.", _longest_choice),
    "random": Baseline("Picks a choice at random, or else a number or a word of the question.", _random),
}
