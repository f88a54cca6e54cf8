"""Who reads a manuscript, and what each is asked. The ways of asking are those of the papers benchmark."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from flawline._caching import repeated_up_to
from flawline._manuscripts.manuscript import Manuscript
from flawline._manuscripts.parts import parts_of
from flawline._manuscripts.rules.layout import Layout
from flawline.benchmark import Session, Variant
from flawline.papers.asking.variants import ENSEMBLE, SECTIONS, VARIANTS
from flawline.papers.asking.window import BYTES_PER_TOKEN, room, seems_cut, size_of
from flawline.papers.grading import DEFAULT_WORD_LIMIT
from flawline.papers.latex.outline import Span
from flawline.prompts import fill, load_template
from flawline.records import Completion, Message

Value = TypeVar("Value")

_PACKAGE = "flawline._manuscripts"
_BYTES_AROUND_A_PART = 4000
"""For the longer of the two instructions, with a remark to challenge."""
_LEAST_PART_BYTES = 600
_PART_WITH_CONTEXT = "Abstract:\n{claims}\n\nFrom elsewhere in the manuscript:\n{definitions}\n\nThe part:\n{part}"


@dataclass(frozen=True)
class Setup:
    variant: Variant
    models: Sequence[str]
    session_of: Callable[[str], Session]

    @property
    def word_limit(self) -> int:
        return int(self.variant.settings["word_limit"] or DEFAULT_WORD_LIMIT)


@dataclass(frozen=True)
class Search:
    """One call. Its quotations must be `within` a stretch of the text, and its challenges are shown `material`."""

    model: str
    prompt: str
    within: Span
    material: str
    most_remarks: int
    repeated_chars: int = 0


def readers_of(models: Sequence[str], variant: Variant) -> list[str]:
    return list(dict.fromkeys([*models, *variant.settings.get("models", ())])) if models else []


def template(name: str) -> str:
    return load_template(_PACKAGE, name)


def searches_of(manuscript: Manuscript, setup: Setup) -> list[Search]:
    if setup.variant.base == SECTIONS.name:
        return _by_parts(manuscript, setup)
    count, whole = setup.variant.settings["k"], Span(0, len(manuscript.text))
    prompt = _prompt(setup, "search", count, paper=manuscript.text)
    if setup.variant.base == ENSEMBLE.name and len(setup.models) == 1:
        prompts = [f"{prompt}\n\n{lens}" for lens in setup.variant.templates["lenses"].splitlines()]
        return [Search(setup.models[0], each, whole, manuscript.text, count, len(prompt)) for each in prompts]
    return [Search(model, prompt, whole, manuscript.text, count) for model in setup.models]


def _by_parts(manuscript: Manuscript, setup: Setup) -> list[Search]:
    """The abstract stands for the benchmark's list of claims, with which any edit would ask every part again."""
    settings, searches = setup.variant.settings, []
    window = min(room(setup.session_of(model), setup.variant) for model in setup.models)
    free = max(window - _BYTES_AROUND_A_PART, _LEAST_PART_BYTES)
    for part in parts_of(Layout(manuscript), settings["part_words"], free):
        values = {
            "claims": part.abstract or "(none)",
            "definitions": part.context or "(none)",
            "part": part.span.of(manuscript.text),
        }
        prompt = _prompt(setup, "search_part", settings["per_part"], **values)
        material = fill(_PART_WITH_CONTEXT, values)
        searches += [Search(model, prompt, part.span, material, settings["per_part"]) for model in setup.models]
    return searches


def _prompt(setup: Setup, name: str, count: int, **values: str) -> str:
    """The user's own, if the variant has one. The benchmark's are not used: they say that there is an error."""
    own = setup.variant.templates["prompt"]
    is_built_in = any(own == variant.templates["prompt"] for variant in VARIANTS)
    limits = {"k": str(count), "word_limit": str(setup.word_limit)}
    reply_format = fill(template("reply_format"), limits)
    return fill(template(name) if is_built_in else own, limits | values | {"reply_format": reply_format})


async def ask(
    setup: Setup,
    model: str,
    step: str,
    prompt: str,
    read: Callable[[Completion], Value | None],
    repeated_chars: int = 0,
) -> tuple[Value | None, str | None]:
    """What `read` makes of the reply, and what went wrong. A reply that it cannot read is asked for once more."""
    session = setup.session_of(model)
    variant = setup.variant if step == "search" else replace(setup.variant, system=None)
    if size_of(prompt) > room(session, variant):
        size = f"The prompt has about {size_of(prompt) // BYTES_PER_TOKEN:,} tokens, which is over the model's window."
        return None, f"{size} Raise context_tokens, or use --variant sections."
    messages: list[Message] = variant.messages(prompt)
    completion = await session.call(repeated_up_to(messages, repeated_chars) if repeated_chars else messages, step=step)
    if seems_cut(prompt, completion):
        counted = f"The server counted only {completion.input_tokens:,} tokens, so it seems to have cut the prompt."
        return read(completion), f"{counted} Set context_tokens, and use --variant sections."
    if completion.status == "ok" and read(completion) is None:
        reminder = {"role": "user", "content": template(f"{step}_again")}
        messages += [{"role": "assistant", "content": completion.text or "(nothing)"}, reminder]
        completion = await session.call(messages, step=f"{step}-again")
    value = read(completion)
    if completion.status == "truncated":
        return value, "The reply was cut off. Raise max_tokens."
    if completion.status != "ok":
        return None, completion.error or f"The call ended as {completion.status}."
    return value, "Twice the reply was not in the form asked for. A new --round asks afresh." if value is None else None
