"""Right answers in another form or place that the instruction allows, which should pass."""

import json
import posixpath
import re
from collections.abc import Iterator
from shlex import quote

from flawline.audit.folders import scripts
from flawline.audit.folders.survey import Survey, grader_sources, named_paths

_MOST_FILES = 4
_FIXES_PRECISION = re.compile(r"(?i)decimal|precis|significant|round|toleran|within|accura|digits|\de-\d")
_FIXES_FORM = re.compile(
    r"(?i)exact|verbatim|byte|identical|newline|line break|white ?space|indent|compact|minif|pretty|"
    r"(?:one|single) line|per line|\blines\b|sorted|order|separator|canonical|checksum|hash|format|nothing else|```"
)


async def try_reformatting(survey: Survey) -> None:
    bench = survey.bench
    await _try_named_place(survey)
    await _try_rounding(survey)
    for path, text in list(survey.texts.items())[:_MOST_FILES]:
        for how, changed, is_allowed in _other_forms(path, text, survey.statement):
            if changed == text:
                continue
            run = await bench.run(
                survey.after_reference(f"reference with {path} {how}", scripts.writing({path: changed}))
            )
            if run.failed and is_allowed:
                rewritten = await bench.run(
                    survey.after_reference(f"reference with {path} rewritten", scripts.writing({path: text}))
                )
                if rewritten.passed:
                    summary = f"A right answer fails: the reference's {path}, {how}, which the instruction allows."
                    steps = [
                        (rewritten, f"Take the reference's work, and write {path} again as it is."),
                        (run, f"Do the same, {how}."),
                    ]
                    bench.claim(
                        "tests_contradict_instruction",
                        "reformat",
                        summary,
                        survey.quotes_on(path),
                        steps,
                        "contradiction",
                    )
                    return


async def _try_rounding(survey: Survey) -> None:
    """Only a flag: whether a rounded value is still right is a matter of judgement."""
    if _FIXES_PRECISION.search(survey.statement):
        return
    for path, text in list(survey.texts.items())[:_MOST_FILES]:
        rounded = re.sub(r"(?<![\w.])[1-9]\d{0,14}\.\d{5,}(?![\w.])", lambda number: f"{float(number[0]):.2f}", text)
        if rounded == text or path.endswith((".py", ".sh")):
            continue
        trial = survey.after_reference(f"reference with {path} rounded", scripts.writing({path: rounded}))
        if (run := await survey.bench.run(trial)).failed:
            summary = f"The instruction states no precision, and {path} fails when it is rounded to two decimals."
            steps = [(run, "Grade the rounded output.")]
            survey.bench.claim("tests_contradict_instruction", "rounded", summary, survey.quotes_on(path), steps)
            return


def _other_forms(path: str, text: str, statement: str) -> Iterator[tuple[str, str, bool]]:
    is_free = not _FIXES_FORM.search(statement)
    lines = text.splitlines()
    if re.search(r"(?i)\bany order\b", statement) and len(lines) > 2 and not path.endswith((".json", ".py", ".sh")):
        first = 1 if re.search(r"(?i)header|first line|\.[ct]sv", statement) else 0
        is_about_lines = re.search(r"(?i)\b(?:lines?|rows?)\b[^.]*\bany order\b", statement) is not None
        yield (
            "with its lines in another order",
            "\n".join([*lines[:first], *lines[first:][::-1]]) + "\n" * text.endswith("\n"),
            is_about_lines,
        )
    elif is_free and path.endswith(".json") and text.strip().startswith(("{", "[")):
        try:
            yield "with other indentation", json.dumps(json.loads(text), indent=3, ensure_ascii=False) + "\n", True
        except (ValueError, RecursionError):
            return
    elif is_free and len(lines) == 1 and not path.endswith((".py", ".sh")):
        yield (
            ("with no final newline", text[:-1], True)
            if text.endswith("\n")
            else ("with a final newline", f"{text}\n", True)
        )


async def _try_named_place(survey: Survey) -> None:
    """A file that the tests name and the instruction does not."""
    bench, task = survey.bench, survey.bench.task
    for path in [path for path, each in survey.written.items() if each.is_new and not survey.is_named(path)]:
        quotes = [q for name in grader_sources(task) for q in task.find(name, re.escape(posixpath.basename(path)), 1)]
        if not quotes:
            continue
        unmet = [each for each in named_paths(task) if each not in survey.written and survey.is_required(each)]
        unmet = [each for each in unmet if posixpath.splitext(each)[1] == posixpath.splitext(path)[1] != ""]
        for asked in unmet[:_MOST_FILES]:
            moving = f"mkdir -p {quote(posixpath.dirname(asked))}; mv {quote(path)} {quote(asked)}"
            script = f"[ -e {quote(asked)} ] || {{ {moving}; }}\n"
            if (run := await bench.run(survey.after_reference(f"reference at {asked}", script))).failed:
                summary = f"The instruction asks for {asked}, and the grader takes the answer only at {path}."
                steps = [
                    (survey.reference, f"Grade the reference, which writes {path} and not {asked}."),
                    (run, f"Move that file to {asked}, and grade it."),
                ]
                bench.claim(
                    "tests_contradict_instruction",
                    "place",
                    summary,
                    [*survey.quotes_on(asked)[:1], *quotes],
                    steps,
                    "contradiction",
                )
                return
        bench.claim(
            "tests_contradict_instruction", "unnamed", f"The tests name {path}, and the instruction does not.", quotes
        )
