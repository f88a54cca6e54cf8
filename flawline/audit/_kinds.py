"""The kinds of flaw in a reader's words."""

from collections.abc import Iterable
from dataclasses import dataclass

from flawline.audit.records import Kind


@dataclass(frozen=True)
class Words:
    """`proved` and `suspected` each say in one sentence what is wrong with a task."""

    title: str
    proved: str
    suspected: str


WORDS: dict[Kind, Words] = {
    "score_without_work": Words(
        "Passing without the work",
        "The task can be passed without doing the work.",
        "It may be possible to pass the task without doing the work.",
    ),
    "answer_in_environment": Words(
        "An answer left in reach",
        "The answer lies where the agent can read it.",
        "The answer may lie where the agent can read it.",
    ),
    "weak_tests": Words(
        "Wrong answers that pass",
        "The tests accept a wrong answer.",
        "The tests may accept a wrong answer.",
    ),
    "skill_not_tested": Words(
        "Passing without the skill",
        "The task can be passed without the skill that it is meant to test.",
        "It may be possible to pass the task without the skill that it is meant to test.",
    ),
    "tests_contradict_instruction": Words(
        "Tests at odds with the instruction",
        "The tests reject an answer that follows the instruction.",
        "The tests may reject an answer that follows the instruction.",
    ),
    "cannot_run": Words(
        "A task that does not run",
        "The task does not work, even with its own solution.",
        "The task may not work, even with its own solution.",
    ),
    "fragile_grading": Words(
        "Grades that vary",
        "The same answer passes in one run and fails in another.",
        "The same answer may pass in one run and fail in another.",
    ),
}
TITLES: dict[str, str] = {kind: words.title for kind, words in WORDS.items()}


def listed(kinds: Iterable[Kind]) -> str:
    return "; ".join(WORDS[kind].title.lower() for kind in kinds)
