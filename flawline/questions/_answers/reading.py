"""What was made of a passage."""

from dataclasses import dataclass

SEVERAL, NOT_A_CHOICE = "several_answers", "not_a_choice"
EMPTY, DECLINED, NO_FINAL_ANSWER = "empty", "declined", "no_final_answer"


@dataclass(frozen=True)
class Reading:
    """`answer` is spelt so that two replies which mean the same have the same. With a `problem` there is none."""

    answer: str = ""
    is_right: bool = False
    problem: str | None = None
    cause: str | None = None
    """How a wrong answer is wrong."""
