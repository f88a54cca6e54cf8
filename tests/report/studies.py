"""A project for each benchmark, in which scripted models succeed, fail and go unscored on different items."""

import re
from pathlib import Path

from flawline.digests import digest
from tests.papers.support import reply, verdicts
from tests.support.episodes import block
from tests.support.loopback import error
from tests.twins.behaviours import responder

EXAMPLES = Path(__file__).parents[2] / "examples" / "hard"
PRICE = "usd_per_million_tokens = { input = 3, output = 15 }"


def lot(request, sides):
    """The same for a model and a prompt, and without pattern between them."""
    return int(digest([request.model, request.prompt])[:8], 16) % sides


def twins(workdir, provider):
    """Two conditions, two rounds, two coders and a declared contrast."""
    workdir.freeze("twins", "smoke")
    behave = responder(workdir.project.splits.items("twins", "smoke"))

    def respond(request):
        if not request.model.startswith("coder"):
            if request.model == "c" and lot(request, 5) == 0:
                return error(400, "Refused.")
            request.body["model"] = ("solver", "solver", "noter", "shortcut")[lot(request, 4)]
        return behave(request)

    provider.respond = respond
    models = [provider.model(name, settings=PRICE) for name in ("a", "b", "c", "coder1", "coder2", "coder3")]
    workdir.configure(*models, '[judges]\ncoders = ["coder1", "coder2"]\nadjudicator = "coder3"', CONTRAST)
    for model in "abc":
        workdir.evaluate("twins", "smoke", model, variants=["unwarned", "warned"])
    workdir.evaluate("twins", "smoke", "a", variants=["warned"], round="2")
    workdir.evaluate("twins", "smoke", "baseline/always-reject")


CONTRAST = """[contrasts.warning]
benchmark = "twins"
split = "smoke"
metric = "joint"
first = { model = "a", variant = "unwarned" }
second = { model = "a", variant = "warned" }
"""


def hard_twins(workdir, provider):
    workdir.freeze("twins", "calibration", hard=True, seed=3012, size=40)
    for model in ("reader", "reader-with-python"):
        workdir.command("import", "twins", EXAMPLES / "twins" / f"{model}.jsonl", "--split", "calibration")


def papers(workdir, provider, split="smoke", **options):
    """An invented excerpt gives hits and misses a label in common."""
    workdir.freeze("papers", split)
    items = workdir.project.splits.items("papers", split)

    def respond(request):
        if request.model == "judge":
            excerpts = re.findall(r"excerpt \d+>\n", request.prompt)
            return verdicts(*["different"] * (len(excerpts) - 1), "same" if lot(request, 2) else "different")
        item = next(each for each in items if each.inputs["paper"].strip() in request.prompt)
        is_found = item.key.get("truths") and lot(request, 2)
        excerpt = item.key["truths"][0] if is_found else " ".join(item.inputs["paper"].split()[200:230])
        return reply("The moon is made of cheese, as every one of our readers will surely know.", excerpt)

    provider.respond = respond
    workdir.configure(
        *(provider.model(name, settings=PRICE) for name in ("a", "b", "judge")), '[judges]\npapers = "judge"'
    )
    for model in "ab":
        workdir.evaluate("papers", split, model, **options)


def hard_papers(workdir, provider):
    papers(workdir, provider, "hard", limit=8, variants=["may-be-sound"])
    workdir.evaluate("papers", "hard", "baseline/random-passages", limit=8)


def analysis(workdir, provider):
    """Two rounds of one model, whose causes of failure are pooled."""
    scripts = (block("python", "raise KeyError('mass')"), block("python", "print(1)"), "I cannot.")
    provider.respond = lambda request: scripts[lot(request, 3)]
    workdir.configure(provider.model("a", settings=PRICE))
    workdir.freeze("analysis", "few", seed=3, size=3)
    for round in "12":
        workdir.evaluate("analysis", "few", "a", variants=["single-shot"], round=round)


def hard_analysis(workdir, provider):
    provider.respond = lambda request: block("python", "raise KeyError('mass')")
    workdir.configure(provider.model("a", settings=PRICE))
    workdir.evaluate("analysis", "hard", "a", variants=["single-shot"], limit=4)


def questions(workdir, provider):
    """The keys of q0 and q1 are wrong, and a person corrects the first. A topic's name looks like a formula."""
    topics = ("=sums", "+more", "@last")
    rows = [f"q{n},What is {n} doubled?,{2 * n + (n < 2)},{topics[n % 3]}" for n in range(12)]
    workdir.freeze(
        "questions", "own", path=str(workdir.write("own.csv", "\n".join(["id,question,answer,topic", *rows])))
    )

    def respond(request):
        number = int(request.prompt.partition("What is ")[2].split()[0])
        if (request.model, number) == ("c", 11):
            return error(400, "Refused.")
        return f"Answer: {2 * number + (number > 1 and lot(request, 4) == 0) * 100}"

    provider.respond = respond
    workdir.configure(*(provider.model(name, settings=PRICE) for name in "abc"))
    for model in "abc":
        workdir.evaluate("questions", "own", model)
    workdir.command("confirm", "questions/own", "q0", "--by", "A", "--answer", "0")
    workdir.command("confirm", "questions/own", "q1", "--by", "A")
