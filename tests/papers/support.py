"""A small model-written paper, a release in the layout of FLAWS, and the steps from a reply to a labelled case."""

import asyncio
import json
import zipfile
from dataclasses import replace

from flawline.benchmark import Abilities
from flawline.papers.benchmark import BENCHMARK
from flawline.papers.items import Key, make_item
from flawline.records import Case, Completion, Reply, Step

TRUTH = "We show that the residual of the damped scheme grows by a constant factor in each sweep of the grid."
NEIGHBOUR = "Coarse levels are visited twice, and their corrections are interpolated linearly before smoothing."
ELSEWHERE = "All timings were taken on one core with the compiler's default options and an otherwise idle machine."
FILLER = " ".join(f"Background sentence number {n} recalls earlier work." for n in range(30))
PAPER = f"""\\documentclass{{article}}
\\begin{{document}}
\\section{{Introduction}}
{FILLER}
\\section{{Method}}
{TRUTH} Its proof is short.

{NEIGHBOUR}
\\section{{Timings}}
{ELSEWHERE}
\\end{{document}}
"""
GPT, GEMINI = "gpt-5-2025-08-07", "gemini-2.5-pro"


def item(truths=(TRUTH,), paper=PAPER, name="p", **key):
    return make_item(name, "rule", paper, Key(name, truths, "It shrinks.", "analysis", "rule", **key))


def reply(*excerpts):
    return "".join(f":error_text:\n{excerpt}\n" for excerpt in excerpts) + ":explanation:\nThese look wrong."


def verdicts(*words):
    return json.dumps({"verdicts": [{"excerpt": n, "reason": "So.", "verdict": w} for n, w in enumerate(words, 1)]})


def case_of(text, judged=None, subject=None, **detail):
    case = Case(subject or item(), Reply("ok", text, detail=detail))
    case = replace(case, grade=BENCHMARK.grade(case.item, case.reply))
    if judged is not None:
        steps = [Step("judge", "j", Completion("ok", judged))]
        case = replace(case, judgements=tuple(BENCHMARK.read_judgements(case, steps)))
    case = replace(case, outcome=BENCHMARK.conclude(case))
    return replace(case, labels=tuple(BENCHMARK.label(case)))


def scores_of(cases, is_judged=True):
    return {score.metric: score for score in BENCHMARK.score(cases, {"papers": ["j"]} if is_judged else {})}


class Scripted:
    """A session whose `respond` takes the step and the prompt, and gives a text or a `Completion`."""

    def __init__(self, respond, **abilities):
        self.respond, self.prompts, self.models, self._abilities = respond, {}, {}, Abilities(**abilities)

    async def call(self, messages, *, step="answer", model=None, params=None):
        self.prompts[step], self.models[step] = messages[-1]["content"], model
        answer = self.respond(step, self.prompts[step])
        return Completion("ok", answer) if isinstance(answer, str) else answer

    def abilities(self, model=None):
        return self._abilities

    def ask(self, inputs, name, **settings):
        variant = next(each for each in BENCHMARK.variants if each.name == name)
        return asyncio.run(BENCHMARK.ask(inputs, replace(variant, settings=variant.settings | settings), self))


def release_files(papers=6, pdf=b"%PDF-1.4 stand-in"):
    """The first paper is in both subsets. The stored model hits the even papers."""
    files = {}
    for subset, planter, count in (("openai", GPT, papers), ("gemini", GEMINI, 1)):
        folder, index = (
            f"ALL_{subset.upper()}",
            {f"2501.{n:05}v1": str(n % 3) if n % 2 else n % 3 for n in range(count)},
        )
        files[f"{folder}/{subset}_all.json"] = json.dumps(index)
        for n, (paper, claim) in enumerate(index.items()):
            stem = f"{paper}_{claim}"
            files |= {
                f"{folder}/inserted_error/{stem}_{planter}.txt": f":original_text:\n{TRUTH.replace('grows', 'falls')}\n"
                f":modified_text:\n```latex\n{TRUTH}\n```\n:explanation:\nIt falls.",
                f"{folder}/location_error/{stem}_{planter}.txt": "assumptions\nerror: It has a test error: 3% or so.",
                f"{folder}/altered_papers/{paper}/altered_{claim}.tex": PAPER.replace("short", f"short {subset} {n}"),
                f"{folder}/altered_papers/{paper}/altered_{claim}.pdf": pdf,
                f"{folder}/altered_papers/{paper}/combined.tex": "unaltered",
                f"{folder}/evaluation_errors/{stem}_some_model.txt": reply(ELSEWHERE if n % 2 else TRUTH),
                f"{folder}/evaluation_errors/{stem}_some_model_score.txt": "0.9",
                f"{folder}/evaluation_errors/{stem}_some_model_comparison.txt": "CORRECTLY IDENTIFIED",
                f"{folder}/evaluation_errors/{paper}_9_some_model.txt": reply("About another claim."),
            }
    return files


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name.endswith(".pdf") else zipfile.ZIP_DEFLATED)
    return path
