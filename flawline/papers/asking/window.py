"""Calls that respect the context window. Some servers cut a long prompt without a word, so none is sent."""

from collections.abc import Sequence

from flawline._caching import repeated_up_to
from flawline.benchmark import Session, Variant
from flawline.papers.asking.variants import protocol_of
from flawline.papers.grading import word_limit_of
from flawline.prompts import fill
from flawline.records import UNSCORED_STATUSES, Completion, Json, Reply

BYTES_PER_TOKEN = 3
"""Low for English prose, and about right for LaTeX."""
_MOST_CHARS_PER_TOKEN = 8
_SMALLEST_WINDOW = 1000


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))


def room(session: Session, variant: Variant, model: str | None = None) -> float:
    """The bytes that a prompt may have. It is infinite where the window is not known."""
    tokens = session.abilities(model).context_tokens
    return float("inf") if tokens is None else tokens * BYTES_PER_TOKEN - size_of(variant.system or "")


def render(variant: Variant, inputs: Json, count: int, **values: str) -> str:
    """The variant's prompt, asking for `count` excerpts."""
    limits = {"k": str(count), "word_limit": str(word_limit_of(protocol_of(variant)["word_limit"], inputs))}
    reply_format = fill(variant.templates["reply_format"], limits)
    return fill(variant.templates["prompt"], limits | values | {"reply_format": reply_format})


async def call_within_window(
    prompt: str,
    variant: Variant,
    session: Session,
    step: str = "answer",
    model: str | None = None,
    repeated_chars: int = 0,
) -> Completion:
    """`repeated_chars` is how much of the prompt's start the same model is sent in other calls too."""
    if size_of(prompt) > room(session, variant, model):
        return Completion(
            "too_long",
            error=f"The prompt has about {size_of(prompt) // BYTES_PER_TOKEN:,} tokens, and {model or 'the model'} has "
            f"room for {session.abilities(model).context_tokens:,}. Nothing was cut or sent. Raise context_tokens, or "
            "use the variant sections, which reads a paper in parts.",
        )
    messages = repeated_up_to(variant.messages(prompt), repeated_chars) if repeated_chars else variant.messages(prompt)
    return await session.call(messages, step=step, model=model)


def seems_cut(prompt: str, completion: Completion) -> bool:
    """Whether the provider counted far fewer tokens than any tokenizer would make of the prompt."""
    chars = len(" ".join(prompt.split()))
    return _SMALLEST_WINDOW <= (completion.input_tokens or 0) < chars / _MOST_CHARS_PER_TOKEN


def first_unscored(completions: Sequence[Completion], variant: Variant) -> Reply | None:
    """If a step failed through no fault of the model, the rest must not be scored as if they were the whole."""
    failed = next((each for each in completions if each.status in UNSCORED_STATUSES), None)
    return Reply(failed.status, error=failed.error, detail=protocol_of(variant)) if failed else None
