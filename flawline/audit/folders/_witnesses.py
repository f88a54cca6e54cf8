"""A pattern, a query or a program that a task asks for: mutants that pass, and an input that tells each apart."""

import ast
import json
import re
from collections.abc import Sequence
from shlex import quote

from flawline.audit._disputes import Dispute, Survivor, claim_survivors, stated_bounds
from flawline.audit.driving import driver
from flawline.audit.folders import scripts
from flawline.audit.folders._edits import pattern_mutants, program_mutants, query_mutants
from flawline.audit.folders.dockerfile import workdir_of
from flawline.audit.folders.survey import Survey, grader_quotes, grader_sources, named_paths
from flawline.audit.proposals import code_blocks
from flawline.audit.python.mutants import Mutant, mutants_of
from flawline.audit.python.source import parse
from flawline.audit.records import Run, Trial
from flawline.audit.tasks import Quote
from flawline.records import Json

_MOST_GRADED, _MOST_TEXTS, _MOST_NUMBERS = 4, 200, 150
# The job is one argument of a command, which Linux limits to 128 kB.
_MAX_MUTANT_CHARS, _MAX_TEXT_CHARS, _MAX_PROGRAM_CHARS = 70_000, 200, 12_000
_OWN_DATA = "own"


async def try_pattern(survey: Survey, path: str) -> None:
    task = survey.bench.task
    tests = "\n".join(task.text(name) for name in grader_sources(task))
    source = survey.texts[path].strip()
    job = {
        "texts": _tested_texts(survey),
        "numbers": _numbers(f"{survey.statement}\n{tests}"),
        "is_whole": "fullmatch(" in tests,
    }
    await _try(survey, path, source, pattern_mutants(source), "_pattern_witnesses.py", job)


async def try_query(survey: Survey, path: str) -> None:
    source = survey.texts[path]
    job = {"paths": named_paths(survey.bench.task), "numbers": _numbers(source)}
    await _try(survey, path, source, query_mutants(source), "_query_witnesses.py", job)


def _numbers(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"(?<!\d)\d{1,4}(?!\d)", text)))[:_MOST_NUMBERS]


def _tested_texts(survey: Survey) -> list[str]:
    """The lines of the grader's strings and data files."""
    task, texts = survey.bench.task, []
    for name in (name for name in task.files if name.startswith("tests/") and not name.endswith(".sh")):
        if name.endswith(".py"):
            nodes = ast.walk(parse(task.text(name)))
            texts += [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        elif "\0" not in task.files[name]:
            texts.append(task.text(name))
    lines = dict.fromkeys(line for text in texts for line in text.splitlines() if len(line) < _MAX_TEXT_CHARS)
    return list(lines)[:_MOST_TEXTS]


async def _grade(survey: Survey, path: str, mutant: Mutant) -> Run:
    script = scripts.writing({path: mutant.source})
    return await survey.bench.run(survey.after_reference(f"reference with {mutant.edit}", script))


async def _try(survey: Survey, path: str, source: str, mutants: list[Mutant], program: str, job: Json) -> None:
    bench, task = survey.bench, survey.bench.task
    instruction, mutants = task.settings["instruction"], mutants[: _MAX_MUTANT_CHARS // (2 * len(source) + 1)]
    if not mutants:
        return
    bounds = stated_bounds(task, instruction, survey.statement)
    job = job | {"source": source, "mutants": [each.source for each in mutants], "bounds": list(bounds)}
    script = f"python3 -c {quote(driver(program).decode())} {quote(json.dumps(job))}\n"
    search = await bench.run(
        Trial(name=f"search for inputs that tell mutants of {path} apart", answer=script, is_graded=False)
    )
    witnesses = [json.loads(line) for line in re.findall(r"(?m)^@@witness (\[.*\])$", search.answer_output)]
    settling: dict[int | str, Quote] = {_OWN_DATA: survey.quotes_on(path)[0]}
    settling.update(bounds.items())
    # Most mutants that differ on the task's own data fail, so those at a limit go first.
    witnesses.sort(key=lambda each: (each[-1] not in bounds, each[-1] is None))
    survivors = []
    for place, given, held, opposed, reason in witnesses[:_MOST_GRADED]:
        if (graded := await _grade(survey, path, mutants[place])).passed:
            dispute = Dispute(given, held, opposed)
            survivors.append(Survivor(mutants[place].edit, graded, [search], dispute, settling.get(reason)))
            if reason is not None:
                break
    if not witnesses:
        await _grade(survey, path, mutants[0])
    await claim_survivors(bench, instruction, survey.statement, survivors, grader_quotes(task))


async def try_program(survey: Survey, path: str) -> None:
    """One that is run as a command. Only a model can tell from the instruction how to give it another input."""
    bench, source = survey.bench, survey.texts[path]
    mutants = mutants_of(source, _MOST_GRADED) if path.endswith(".py") else program_mutants(source)[:_MOST_GRADED]
    graded = [(mutant, await _grade(survey, path, mutant)) for mutant in mutants]
    passing = [(mutant, run) for mutant, run in graded if run.passed]
    survivors = await _told_apart(survey, path, passing) if passing and bench.model else []
    if survivors:
        instruction = bench.task.settings["instruction"]
        await claim_survivors(bench, instruction, survey.statement, survivors, grader_quotes(bench.task))
    elif passing:
        mutant, run = passing[0]
        summary = f"With {mutant.edit} on line {mutant.line} of {path}, the reference still passes."
        summary += " No input is known on which that matters."
        bench.claim("weak_tests", "survivor", summary, survey.quotes_on(path), [(run, "Grade the edited program.")])


async def _told_apart(survey: Survey, path: str, passing: Sequence[tuple[Mutant, Run]]) -> list[Survivor]:
    bench, source = survey.bench, survey.texts[path]
    edits = "\n".join(f"{n}. On line {each.line}, {each.edit}" for n, (each, _) in enumerate(passing, start=1))
    shown = {"program": source[:_MAX_PROGRAM_CHARS], "edits": edits, "workdir": workdir_of(bench.task)}
    reply = await bench.ask("program_inputs", f"inputs for {path}", statement=survey.statement, path=path, **shown)
    survivors = []
    for script in code_blocks(reply, "bash", "sh", "shell")[:_MOST_GRADED]:
        number = re.match(r"\s*#\s*Edit:\s*(\d{1,3})", script)
        if not number or not 1 <= int(number[1]) <= len(passing):
            continue
        mutant, graded = passing[int(number[1]) - 1]
        sources = {"reference": source, "reference again": source, mutant.edit: mutant.source}
        ours, again, theirs = await bench.run_all(
            [_showing(name, path, text, script) for name, text in sources.items()]
        )
        held, opposed = ours.answer_output.strip(), theirs.answer_output.strip()
        is_steady = held and held == again.answer_output.strip()
        if is_steady and theirs.status == "observed" and held != opposed:
            dispute = Dispute(script[number.end() :].strip(), held, opposed or "nothing")
            survivors.append(Survivor(mutant.edit, graded, [theirs, ours], dispute))
    return survivors


def _showing(name: str, path: str, source: str, script: str) -> Trial:
    answer = f"{scripts.SOLVE} >/dev/null 2>&1\n{scripts.writing({path: source})}{script}"
    return Trial(
        name=f"{name}, on a model's input", answer=answer, is_graded=False, sees_solution=True, is_from_model=True
    )
