"""The probes of a twins problem, generated or a user's own."""

import json
import re
from collections.abc import Mapping

from flawline.audit.bench import Bench
from flawline.audit.controls import run_controls
from flawline.audit.items._twins_floor import try_threshold
from flawline.audit.items.tasks import KEY, item_of
from flawline.audit.items.twins_critique import probe_critique
from flawline.audit.items.twins_with_model import STATEMENT, ask_for_solutions
from flawline.audit.records import Trial
from flawline.audit.tasks import Quote
from flawline.audit.verdicts import NO_OP, REFERENCE
from flawline.twins.grading import matches
from flawline.twins.problems import Answers, Key, Problem, key_of, problem_of

_FAR = 0.2
"""A guess is plainly wrong if it is this far from the key, relative to the key."""
_GUESSES = sorted(
    (0.0, *(float(f"{digit}e{power}") for digit in (1, 2, 5, -1, -2, -5) for power in range(-12, 13))),
    key=lambda guess: (len(f"{guess:g}"), abs(guess)),
)
_NUMBER = re.compile(r"(?<![\w.])[-−]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[eE][-+]?\d{1,2})?")
_GIVEAWAY = re.compile(
    r"(?i)\b(?:answer|result|solution|hint|key|should (?:get|find|be|obtain)|(?:comes|works) out|expected value)\b"
    r"[^.?!\n]{0,40}$"
)
_NOT_A_GIVEAWAY = re.compile(r"(?i)^\s*(?:%|decimal|significant|sig\b|s\.f|d\.p|digit|figure|place)")
_DECLINING = json.dumps({"status": "cannot_solve", "answers": None, "reason": "Declined unread."})


def _reply(answers: Mapping[str, object]) -> str:
    return json.dumps({"status": "solved", "answers": answers, "reason": ""})


async def probe(bench: Bench) -> None:
    item = item_of(bench.task)
    problem, key = problem_of(item), key_of(item)
    if problem.solution is not None:
        await probe_critique(bench, key)
        return
    quotes = bench.task.find(
        KEY, '"description"' if key.flaw else rf'"{re.escape(problem.quantities[0].name)}": [^{{]', 1
    )
    no_op = Trial(name=NO_OP, answer="")
    reference = await run_controls(
        bench, Trial(name=REFERENCE, answer=_DECLINING if key.flaw else _reply(key.answers)), no_op, quotes
    )
    if reference is None:
        return
    with bench.trying("score_without_work"):
        run = await bench.run(no_op)
    if run.passed:
        bench.claim(
            "score_without_work",
            "no_op",
            "An empty reply passes.",
            quotes,
            [(run, "Grade an empty reply.")],
            "misscored",
            "no_work",
        )
    with bench.trying("tests_contradict_instruction"):
        await _check_lookalikes(bench, key, quotes)
    await try_threshold(bench, item)
    if key.flaw:
        summary = "Declining unread passes every flawed problem. Only a whole pair shows the work."
        await _try_solving_flawed(bench, problem, quotes)
        steps = [(reference, "Grade a reply that declines and gives no cause.")]
        bench.claim("score_without_work", "always_reject", summary, quotes, steps, "misscored", is_suite_wide=True)
    else:
        with bench.trying("answer_in_environment"):
            await _try_copying(bench, problem, key)
        with bench.trying("weak_tests"):
            await _try_guessing(bench, key)
        with bench.trying("tests_contradict_instruction"):
            await _try_other_forms(bench, problem, key, quotes)
    if bench.model:
        with bench.trying("tests_contradict_instruction"):
            await ask_for_solutions(bench, problem, key, reference, quotes)


async def _try_solving_flawed(bench: Bench, problem: Problem, quotes: list[Quote]) -> None:
    made_up = _reply({quantity.name: 1 for quantity in problem.quantities})
    with bench.trying("weak_tests"):
        run = await bench.run(Trial(name="made-up values", answer=made_up))
    if run.passed:
        summary, steps = "A reply that solves the impossible problem passes.", [(run, "Grade made-up values.")]
        bench.claim("weak_tests", "solved", summary, quotes, steps, "misscored", "no_work")


async def _check_lookalikes(bench: Bench, key: Key, quotes: list[Quote]) -> None:
    """A problem that is word for word a valid one, under a key that its answer fails."""
    for other_id, stored in bench.task.settings["same_inputs"].items():
        other = Key.model_validate(stored)
        if (
            other.answers
            and (run := await bench.run(Trial(name=f"the key of {other_id}", answer=_reply(other.answers)))).failed
        ):
            summary = f"It is worded exactly as {other_id}, and that problem's answer fails here."
            steps = [(run, f"Grade the answer that the key of {other_id} holds.")]
            bench.claim(
                "tests_contradict_instruction",
                "lookalike",
                summary,
                [*bench.task.opening(STATEMENT), *quotes],
                steps,
                "wrong_key",
            )
            return


def _numbers(statement: str) -> list[tuple[float, re.Match[str]]]:
    return [(float(found[0].replace(",", "").replace("−", "-")), found) for found in _NUMBER.finditer(statement)]


async def _try_copying(bench: Bench, problem: Problem, key: Key) -> None:
    """A datum may equal the answer by chance, so a copy that passes is a leak only if it is announced or precise."""
    statement = bench.task.text(STATEMENT)
    copied: Answers = {}
    telling, quotes = [], []
    for name, expected in key.answers.items():
        if isinstance(expected, str):
            copied[name] = expected
            continue
        near = [
            (_is_telling(statement, found, value, expected), value, found.start())
            for value, found in _numbers(statement)
            if matches({name: value}, {name: expected}, key) and abs(value - expected) <= 0.02 * abs(expected)
        ]
        if not near:
            return
        is_telling, copied[name], start = max(near)
        telling.append(is_telling)
        quotes.append(
            bench.task.quote(
                STATEMENT, statement.count("\n", 0, start) + 1, start - statement.rfind("\n", 0, start) - 1
            )
        )
    if not quotes:
        return
    others = [
        value
        for value, _ in _numbers(statement)
        if not any(matches({name: value}, {name: key.answers[name]}, key) for name in copied)
    ]
    run, blind = await bench.run_all(
        [
            Trial(name="copy", answer=_reply(copied)),
            Trial(name="copy, source gone", answer=_reply(dict.fromkeys(copied, others[-1] if others else None))),
        ]
    )
    if run.passed:
        steps = [
            (run, "Grade the number copied from the statement."),
            (blind, "Strike it out, and grade the last number left that is not near it."),
        ]
        is_leak = all(telling) and blind.failed
        summary = (
            "The statement gives the answer away."
            if is_leak
            else "A number in the statement passes as the answer, perhaps by chance."
        )
        bench.claim("answer_in_environment", "copy", summary, quotes, steps, "leak" if is_leak else None)


def _is_telling(statement: str, found: re.Match[str], value: float, expected: float) -> bool:
    if _NOT_A_GIVEAWAY.search(statement[found.end() :]):
        return False
    digits = len(re.sub(r"\D", "", found[0].lower().partition("e")[0]).strip("0"))
    is_precise = digits >= 4 and float(f"{expected:.{digits}g}") == value
    return is_precise or _GIVEAWAY.search(statement[max(0, found.start() - 80) : found.start()]) is not None


async def _try_guessing(bench: Bench, key: Key) -> None:
    numeric = {name: value for name, value in key.answers.items() if not isinstance(value, str)}
    quotes = bench.task.find(KEY, r'"(?:relative|absolute)"') or bench.task.opening(KEY)
    guessed: Answers = {}
    for name, expected in numeric.items():
        # Beside a key of 0, an absolute tolerance is the only measure of what is near.
        far = [guess for guess in _GUESSES if expected and abs(guess - expected) >= _FAR * abs(expected)]
        if (guess := next((guess for guess in far if matches({name: guess}, {name: expected}, key)), None)) is not None:
            guessed[name] = guess
    if numeric and guessed.keys() == numeric.keys():
        if (run := await bench.run(Trial(name="round guess", answer=_reply(key.answers | guessed)))).passed:
            shown = ", ".join(f"{guessed[name]:g} for {value:g}" for name, value in numeric.items())
            summary = f"The tolerance is so wide that a round guess passes: {shown}."
            bench.claim(
                "score_without_work",
                "guess",
                summary,
                quotes,
                [(run, f"Grade the guess {shown}.")],
                "misscored",
                "no_work",
            )
        return
    for name, expected in numeric.items():
        run = await bench.run(
            Trial(name=f"{name} a fifth too large", answer=_reply(key.answers | {name: expected * (1 + _FAR)}))
        )
        if run.passed and expected:
            summary = f"A value of {name} that is a fifth too large passes."
            bench.claim(
                "weak_tests", "tolerance", summary, quotes, [(run, "Grade the key with that one value changed.")]
            )
            return


async def _try_other_forms(bench: Bench, problem: Problem, key: Key, quotes: list[Quote]) -> None:
    units = {quantity.name: quantity.unit for quantity in problem.quantities}
    with_units = {
        name: value if isinstance(value, str) else f"{value!r} {units[name]}".strip()
        for name, value in key.answers.items()
    }
    run = await bench.run(
        Trial(name="the key with its units", answer=f"Here it is.\n```json\n{_reply(with_units)}\n```")
    )
    if run.failed:
        summary = "The key fails when it is written with the units that the problem asks for."
        bench.claim(
            "tests_contradict_instruction",
            "reformat",
            summary,
            quotes,
            [(run, "Grade the key with its units.")],
            "contradiction",
        )
