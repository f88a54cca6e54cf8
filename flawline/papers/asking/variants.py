"""The built-in variants, and the bounds of their settings."""

from flawline.benchmark import Variant
from flawline.errors import RefusedInput
from flawline.papers.grading import DEFAULT_K, DEFAULT_WORD_LIMIT, LONGEST_BLOCK
from flawline.papers.matching import LEAST_MATCHING_WORDS
from flawline.prompts import load_template
from flawline.records import Json

_BOUNDS = {"k": (1, 50), "word_limit": (LEAST_MATCHING_WORDS, 1000), "part_words": (100, 100_000), "per_part": (1, 20)}
_LIMITS = {"k": DEFAULT_K, "word_limit": DEFAULT_WORD_LIMIT}


def _variant(name: str, settings: Json, **files: str) -> Variant:
    templates = {role: load_template("flawline.papers", file) for role, file in files.items()}
    return Variant(name, name, templates, settings=settings)


SINGLE_PASS = _variant("single-pass", _LIMITS, prompt="find", reply_format="exactly")
FLAWS = _variant("flaws", {"k": DEFAULT_K, "word_limit": None, "pdf": True}, prompt="find", reply_format="at_most")
SECTIONS = _variant(
    "sections",
    _LIMITS | {"part_words": 1500, "per_part": 4},
    prompt="check_part",
    reply_format="with_reasons",
    claims="claims",
    rank="rank",
)
ENSEMBLE = _variant(
    "ensemble", _LIMITS | {"models": []}, prompt="find", reply_format="with_reasons", lenses="lenses", rank="rank"
)
_MAY_BE_SOUND = _variant("may-be-sound", _LIMITS, prompt="find_if_any", reply_format="exactly_or_none")
VARIANTS = (SINGLE_PASS, FLAWS, SECTIONS, ENSEMBLE, _MAY_BE_SOUND)


def protocol_of(variant: Variant) -> Json:
    """What the grader must know of how a reply was asked for. It travels in the reply's detail."""
    protocol = {
        "k": variant.settings["k"],
        "word_limit": variant.settings["word_limit"] or LONGEST_BLOCK,
        "is_at_most": variant.base == FLAWS.name,
    }
    return protocol | {"may_be_sound": True} if variant.base == _MAY_BE_SOUND.name else protocol


def check_settings(variant: Variant) -> None:
    for name, (least, most) in _BOUNDS.items():
        value = variant.settings.get(name)
        if value is not None and not (type(value) is int and least <= value <= most):
            raise RefusedInput(f"{name} is {value!r}, and must be a whole number from {least} to {most:,}.")
    models = variant.settings.get("models", [])
    if not all(isinstance(name, str) and name.strip() for name in models) or len(set(models)) < len(models):
        raise RefusedInput('models must be a list of different model names, such as ["sonnet", "gpt"].')
