"""A whole benchmark: find the one wrong line of a running total."""

import random
import re
from collections.abc import Sequence

from flawline.benchmark import Baseline, Benchmark, ItemView, Metric, Outcome, Panel, Session, Variant
from flawline.prompts import fill
from flawline.records import NO_ANSWER, NOT_SCORED, Case, Dataset, Grade, Item, Json, Label, Reply, Score

PROMPT = "One line of this sum is wrong.\n\n{working}\n\nEnd your reply with `Line: N`."
SIZES = {"smoke": 4, "tune": 30, "eval": 100}


def make_item(name: str) -> Item:
    rng = random.Random(name)
    total, wrong, lines = rng.randint(100, 999), rng.randint(1, 6), []
    for line in range(1, 7):
        term = rng.randint(11, 99)
        result = total + term + (rng.choice([-10, -1, 1, 10]) if line == wrong else 0)
        lines.append(f"{line}. ${total} + {term} = {result}$")
        total = result
    return Item(name, "sum", group=name, stratum=str(wrong), inputs={"working": "\n".join(lines)}, key={"line": wrong})


async def always_last(inputs: Json, variant: Variant, session: Session) -> Reply:
    return Reply("ok", "Line: 6")


class Slips(Benchmark):
    name, title = "slips", "Slips"
    description = "Does the model find the wrong line of a running total?"
    variants = (Variant("plain", base="plain", templates={"prompt": PROMPT}),)
    baselines = {"last-line": Baseline("Always names the last line.", always_last)}  # noqa: RUF012
    outcomes = (Outcome("found", "Named the wrong line", True), Outcome("overlooked", "Named a sound line", False))
    metrics = (Metric("accuracy", "Accuracy", "Sums whose wrong line was named."),)

    def builtin(self, split: str) -> Dataset:
        return Dataset([make_item(f"{split}-{n}") for n in range(SIZES[split])], "generated")

    def generate(self, seed: int, size: int | None) -> Dataset:
        return Dataset([make_item(f"s{seed}-{n}") for n in range(size or SIZES["eval"])], "generated", seed)

    async def ask(self, inputs: Json, variant: Variant, session: Session) -> Reply:
        return Reply.of(await session.call(variant.messages(fill(variant.templates["prompt"], inputs))))

    def grade(self, item: Item, reply: Reply) -> Grade:
        named = re.search(r"line\W{0,4}(\d)\W{0,4}$", reply.text.strip(), re.IGNORECASE)
        if named is None:
            return Grade(NO_ANSWER)
        return Grade("found" if int(named[1]) == item.key["line"] else "overlooked", {"line": int(named[1])})

    def label(self, case: Case) -> list[Label]:
        if case.outcome != "overlooked":
            return []
        named, wrong = case.grade.detail["line"], case.item.key["line"]
        return [Label("too_early" if named < wrong else "too_late", f"It named line {named}, and not line {wrong}.")]

    def score(self, cases: Sequence[Case], panel: Panel) -> list[Score]:
        trials = {case.item.id: None if case.outcome == NOT_SCORED else case.outcome == "found" for case in cases}
        return [Score.rate("accuracy", trials)]

    def view(self, case: Case) -> ItemView:
        return ItemView(case.item.inputs["working"], f"Line {case.item.key['line']} is wrong.")
