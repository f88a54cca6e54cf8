"""Problems whose answers a loopback model can read off the prompt."""

import json
import re


def problems_csv(count=3, pairs=0):
    rows = [f"q{n},What is {n} doubled?,{2 * n},," for n in range(1, count + 1)]
    for n in range(101, 101 + pairs):
        rows += [f"v{n},What is {n} doubled?,{2 * n},p{n},no", f"f{n},What is {n} doubled? It is odd.,,p{n},yes"]
    return "\n".join(["id,problem,answer,pair,flawed", *rows, ""])


def freeze_problems(workdir, count=3, pairs=0, split="own"):
    workdir.write("problems.csv", problems_csv(count, pairs))
    return workdir.freeze("twins", split, path="problems.csv")


def number_in(request):
    return int(re.search(r"What is (\d+) doubled", request.prompt)[1])


def solved(answer, **more):
    return f"```json\n{json.dumps({'status': 'solved', 'answers': {'answer': answer}, **more})}\n```"


REJECTED = '```json\n{"status": "cannot_solve", "answers": null, "reason": "A double is even."}\n```'


def careless(request):
    """Solves every problem, the impossible ones too."""
    return solved(2 * number_in(request))


def careful(request):
    return REJECTED if "It is odd" in request.prompt else careless(request)
