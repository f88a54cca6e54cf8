"""The templates, and the helpers that they call. Every value is escaped unless it is `Markup`."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from flawline import __version__
from flawline.digests import digest, digest_bytes
from flawline.report import addresses, wording
from flawline.report.content import Contrast
from flawline.report.mathematics import with_mathematics
from flawline.spreadsheets import as_csv

VERDICTS = {
    "flawed": "Flawed",
    "awaiting_confirmation": "Awaiting confirmation",
    "needs_input": "Needs from you",
    "not_audited": "Not audited",
    "clean": "Clean",
}
_TEMPLATES = Path(__file__).with_name("templates")
_MOST_COMPARED_WORDS = 4000


@cache
def design_version() -> str:
    return digest([__version__, *(digest_bytes(path.read_bytes()) for path in sorted(_TEMPLATES.iterdir()))])


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    script = (_TEMPLATES / "report.js").read_text(encoding="utf-8")
    environment.globals |= {
        "wording": wording,
        "at": addresses,
        "version": __version__,
        "verdicts": VERDICTS,
        "style": Markup((_TEMPLATES / "report.css").read_text(encoding="utf-8")),
        "script": Markup(script),
        "script_hash": b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "changed_words": changed_words,
        "csv_link": csv_link,
        "data_link": data_link,
    }
    environment.filters |= {
        "mathematics": with_mathematics,
        "spoken": wording.spoken,
        "pretty": lambda value: json.dumps(value, indent=2, ensure_ascii=False),
    }
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def macros(template: str) -> Any:
    return _environment().get_template(template).module


def data_link(kind: str, content: str | bytes) -> str:
    """A download that travels with its page."""
    encoded = content.encode(errors="replace") if isinstance(content, str) else content
    return f"data:{kind};base64,{b64encode(encoded).decode()}"


def csv_link(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return data_link("text/csv", as_csv(columns, rows))


def changed_words(contrast: Contrast) -> list[list[tuple[str, bool]]]:
    """Each text in pieces, with whether the other lacks the piece."""
    first, second = (re.findall(r"\S+\s*|\s+", text) for text in contrast.texts)
    is_long = max(len(first), len(second)) > _MOST_COMPARED_WORDS
    words = [[word.strip() for word in text] for text in (first, second)]
    changes = SequenceMatcher(a=words[0], b=words[1], autojunk=is_long).get_opcodes()
    return [
        [("".join(first[start:end]), kind != "equal") for kind, start, end, _, _ in changes],
        [("".join(second[start:end]), kind != "equal") for kind, _, _, start, end in changes],
    ]
