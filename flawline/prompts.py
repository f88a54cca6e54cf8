"""Prompt templates: plain text with `{name}` or `{{ name }}` placeholders.

Other braces are left alone, because prompts are full of JSON and LaTeX.
"""

import re
from collections.abc import Mapping, Sequence
from importlib.resources import files

from flawline.digests import digest
from flawline.records import Message

_PLACEHOLDER = re.compile(r"\{\{\s*([a-z_]+)\s*\}\}|\{([a-z_]+)\}")


def load_template(package: str, name: str) -> str:
    return files(package).joinpath("prompts", f"{name}.txt").read_text(encoding="utf-8").strip()


def placeholders(template: str) -> list[str]:
    """The names in braces, in order of first use."""
    return list(dict.fromkeys(double or single for double, single in _PLACEHOLDER.findall(template)))


def fill(template: str, values: Mapping[str, object]) -> str:
    """Fill in one pass, so that a value which itself looks like a placeholder stays as it is."""
    return _PLACEHOLDER.sub(lambda match: str(values.get(match[1] or match[2], match[0])), template)


def content_marker(*texts: str) -> str:
    """A delimiter that the quoted texts cannot contain, and that is the same every time, so that the call replays."""
    return digest(texts)[:12]


def as_plain_text(messages: Sequence[Message]) -> str:
    """A conversation as one text. A lone prompt stays as it is; otherwise each turn is headed by its role."""
    if len(messages) == 1:
        return _text_of(messages[0])
    return "\n\n".join(f"[{message['role']}]\n{_text_of(message)}" for message in messages)


def _text_of(message: Message) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n\n".join(part.get("text") or f"({part.get('type')} attached)" for part in content)
