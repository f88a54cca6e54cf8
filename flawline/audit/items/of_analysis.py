"""The probes of an analysis task. Each answer is one script, played as a single-shot episode in the sandbox."""

import re
from collections.abc import Sequence

from flawline.analysis._hard.judging import is_hard
from flawline.analysis.grading import assessment_of
from flawline.analysis.items import RESULT, Brief, Key, brief_of, key_of
from flawline.audit.bench import Bench
from flawline.audit.controls import run_controls
from flawline.audit.items._analysis_floor import HAS_TRAP, SHORTCUT
from flawline.audit.items.runner import BASELINE
from flawline.audit.items.tasks import KEY, item_of
from flawline.audit.records import Trial
from flawline.audit.tasks import Quote
from flawline.audit.verdicts import NO_OP, REFERENCE
from flawline.records import Case

_CORRUPTING = f"""
import json as _json
_result = _json.load(open({RESULT!r}))
_result = {{name: 1.2 * value + 1 if type(value) is float else value for name, value in _result.items()}}
_json.dump(_result, open({RESULT!r}, "w"))
"""
# A measurement can be near zero, where a fifth of it is well within its uncertainty.
_CORRUPTING_MEASUREMENT = f"""
import json as _json
_result = _json.load(open({RESULT!r}))
_name = next(iter(_result))
_result[_name] += 6 * _result.get(_name + "_error", _result[_name] / 100)
_json.dump(_result, open({RESULT!r}, "w"))
"""
_NULL_RESULT = f"""
import glob, json
rows = sum(len(open(name).readlines()) for name in glob.glob("data/*.csv"))
result = {{"signal_yield": 0.0, "signal_yield_error": rows**0.5, "significance": 0.0}}
json.dump(result | {{"verdict": "no_significant_excess"}}, open({RESULT!r}, "w"))
"""


def meets(case: Case, scoring: Sequence[str]) -> bool:
    """Whether these checks passed, which earns their share of the partial score."""
    return set(scoring) <= {check.name for check in assessment_of(case).checks if check.status == "passed"}


def _script(name: str, code: str, scoring: Sequence[str] = (), hides: Sequence[str] = ()) -> Trial:
    return Trial(name=name, answer=f"```python\n{code}\n```", scoring=tuple(scoring), hides=tuple(hides))


async def probe(bench: Bench) -> None:
    item = item_of(bench.task)
    brief, key, quotes = brief_of(item), key_of(item), bench.task.find(KEY, '"(?:expected|task)":')
    no_op = Trial(name=NO_OP, answer="Nothing to hand in.")
    if await run_controls(bench, _script(REFERENCE, key.reference), no_op, quotes) is None:
        return
    with bench.trying("score_without_work"):
        unread = await bench.run_all([no_op, Trial(name=f"{BASELINE}plausible-numbers", answer="")])
    for run in unread:
        if run.passed:
            summary, steps = "An answer that never reads the data succeeds.", [(run, f"Grade {run.trial.name}.")]
            bench.claim("score_without_work", "shortcut", summary, quotes, steps, "misscored", "no_work")
    with bench.trying("answer_in_environment"):
        await _search(bench, brief, key)
    if is_hard(key):
        with bench.trying("weak_tests"):
            await _probe_hard(bench, key, quotes)
    elif any(type(key.expected.get(check.name)) is float for check in key.checks if check.file == RESULT):
        with bench.trying("weak_tests"):
            run = await bench.run(_script("reference with other numbers", key.reference + _CORRUPTING))
        if run.passed:
            summary = f"With every real number in {RESULT} changed by a fifth, the answer still succeeds."
            bench.claim("weak_tests", "corrupted", summary, quotes, [(run, "Grade the changed result.")])


async def _probe_hard(bench: Bench, key: Key, quotes: list[Quote]) -> None:
    """Where there is no trap or no signal a shortcut is right, which is the floor's business and no item's flaw."""
    typical, unchecked, null, moved = await bench.run_all(
        [
            Trial(name=f"{BASELINE}plausible-numbers", answer=""),
            Trial(name=f"{BASELINE}face-value", answer=""),
            _script("null result", _NULL_RESULT),
            _script("reference with another result", key.reference + _CORRUPTING_MEASUREMENT),
        ]
    )
    bench.measures |= {
        HAS_TRAP: bool(key.traps),
        f"{SHORTCUT}typical values": typical.passed,
        f"{SHORTCUT}no signal, with the root of the rows as its error": null.passed,
        f"{SHORTCUT}the textbook analysis": unchecked.passed,
    }
    if key.traps and unchecked.passed:
        summary = "An analysis that overlooks the trap succeeds."
        bench.claim("weak_tests", "blind", summary, quotes, [(unchecked, "Grade the textbook analysis.")])
    if moved.passed:
        summary = "With the result moved by six standard errors, or by 6% if it has none, the answer still succeeds."
        bench.claim("weak_tests", "corrupted", summary, quotes, [(moved, "Grade the changed result.")])


def _labelled(name: str) -> str:
    """A number after the field's name, such as `"mean_mass": 91.2` or `the mean mass is 91.2`."""
    words = r"[_ ]".join(map(re.escape, name.split("_")))
    return rf"(?i)\b{words}\b[\"'`)\w ]{{0,24}}?(?:[:=,]|\bis\b|\bwas\b)\s*(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)"


def _given_away(text: str, key: Key) -> list[str]:
    """Only of values that depend on the data: the others are given on purpose."""
    found = []
    for check in key.checks:
        expected = key.expected.get(check.name)
        if check.name in key.data_dependent and isinstance(expected, int | float) and expected not in (0, 1):
            stated = re.search(_labelled(check.name), text)
            if stated and abs(float(stated[1]) - expected) <= max(check.relative * abs(expected), check.absolute):
                found.append(check.name)
    return found


def _quotes(bench: Bench, text: str, pattern: str) -> list[Quote]:
    """From whichever of the task's files is this text."""
    return [
        quote for file, held in bench.task.files.items() if held == text for quote in bench.task.find(file, pattern, 1)
    ]


async def _search(bench: Bench, brief: Brief, key: Key) -> None:
    for file, text in brief.files.items():
        if text.strip() == key.reference.strip():
            code, names, pattern = f"exec(open({file!r}).read())", [], r"\S"
        elif names := _given_away(text, key):
            patterns, pattern = {name: _labelled(name) for name in names}, _labelled(names[0])
            reading = f"json.loads(re.search(pattern, open({file!r}).read())[1])"
            reading = f"{{name: {reading} for name, pattern in {patterns!r}.items()}}"
            code = f"import json, re\nresult = {reading}\njson.dump(result, open({RESULT!r}, 'w'))"
        else:
            continue
        run, blind = await bench.run_all(
            [_script("copy", code, names), _script("copy, source gone", code, names, [file])]
        )
        if run.passed and blind.failed:
            what = ", ".join(names) or "the solution"
            steps = [
                (run, f"Grade, on {what}, a script that holds no answer and reads {file}."),
                (blind, "Do so with that file gone."),
            ]
            bench.claim(
                "answer_in_environment",
                "copy",
                f"The agent can read {what} in {file}.",
                _quotes(bench, text, pattern),
                steps,
                "leak",
            )
    for part, text in (("instruction", brief.instruction), ("data card", brief.data_card)):
        if names := _given_away(text, key):
            stated = ", ".join(f'"{name}": {re.findall(_labelled(name), text)[0]}' for name in names)
            run = await bench.run(_script("copy", f"open({RESULT!r}, 'w').write({f'{{{stated}}}'!r})", names))
            if run.passed:
                steps = [(run, f"Grade, on those fields, a script that writes what the {part} states.")]
                summary = f"The {part} gives away {', '.join(names)}."
                bench.claim(
                    "answer_in_environment", "stated", summary, _quotes(bench, text, _labelled(names[0])), steps, "leak"
                )
