"""Strategies that do no analysis, or never check their data. Whatever they score is the floor."""

import json
import re
from functools import partial

from flawline.analysis.attempt import Attempt, play
from flawline.analysis.episode import Turn
from flawline.analysis.items import RESULT, SOLUTION, Brief
from flawline.analysis.tools import RUN_PYTHON, Request
from flawline.benchmark import Baseline

_FIELD = re.compile(r"^- (\w+) \((\w+)\)(.*)", re.MULTILINE)
_BY_WORD = {"p_value": 0.01, "error": 0.5, "mass": 91.19, "phi": 2.8, "delta_r": 3.2, "significance": 2.5, "pt": 38.0}
_BY_TYPE = {"integer": 1000, "number": 50.0, "list": [], "text": "no_significant_excess"}


async def _submit_nothing(attempt: Attempt) -> None:
    attempt.episode.turns.append(Turn(stage="answer", text="Nothing to hand in."))


async def _plausible_numbers(attempt: Attempt) -> None:
    script = "".join(f"open({name!r}, 'w').write({text!r})\n" for name, text in _guessed_files(attempt.brief).items())
    attempt.episode.turns.append(Turn(stage="answer", text="Typical values, with the data unread."))
    await attempt.do(Request(RUN_PYTHON, SOLUTION, script))


async def _face_value(attempt: Attempt) -> None:
    from flawline.analysis._hard.face_value import face_value_script

    script = face_value_script(attempt.brief)
    if script is None:
        await _submit_nothing(attempt)
        return
    attempt.episode.turns.append(Turn(stage="answer", text="The textbook analysis, with the data unchecked."))
    await attempt.do(Request(RUN_PYTHON, SOLUTION, script))


def _guessed_files(brief: Brief) -> dict[str, str]:
    result = {}
    for name, kind, rest in _FIELD.findall(brief.instruction):
        typical = next((value for word, value in _BY_WORD.items() if word in name), _BY_TYPE["number"])
        entries = dict.fromkeys(re.findall(r"`(\w+)`", rest), typical)
        result[name] = {**_BY_TYPE, "number": typical, "object": entries}[kind]
    files = {RESULT: json.dumps(result)}
    files |= {name: f"{','.join(columns)}\n{','.join('1' * len(columns))}\n" for name, columns in brief.tables.items()}
    if figure := brief.figure:
        bars = "".join(f'<rect x="{10 * n}" width="8" height="{10 * n}"/>' for n in range(1, 6))
        texts = "".join(f"<text>{text}</text>" for text in (*figure.axis_titles, *figure.legend))
        files[figure.file] = f'<svg xmlns="http://www.w3.org/2000/svg">{bars}{texts}</svg>'
    return files


BASELINES = {
    "submit-nothing": Baseline("Hands in no file.", partial(play, _submit_nothing)),
    "plausible-numbers": Baseline(
        "Writes every file asked for, with typical values, and never reads the data.", partial(play, _plausible_numbers)
    ),
    "face-value": Baseline(
        "On a hard task, runs the textbook analysis and never checks the data. On others, hands in no file.",
        partial(play, _face_value),
    ),
}
