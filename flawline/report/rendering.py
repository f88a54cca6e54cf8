"""The templates, and the helpers that they call. Every value is escaped unless it is `Markup`."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from flawline import __version__
from flawline.digests import digest, digest_bytes
from flawline.report import addresses, wording
from flawline.report._sheets import sheet_of, short_name, with_file_names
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
_SCRIPTS = ("fitting.js", "report.js", "item_page.js")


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
    script = "\n".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    environment.globals |= {
        "wording": wording,
        "at": addresses,
        "version": __version__,
        "verdicts": VERDICTS,
        "style": Markup((_TEMPLATES / "report.css").read_text(encoding="utf-8")),
        "script": Markup(script),
        "script_hash": b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "marked_changes": marked_changes,
        "csv_link": csv_link,
        "data_link": data_link,
        "sheet_of": sheet_of,
        "short_name": short_name,
        "with_file_names": with_file_names,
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


@lru_cache(maxsize=4096)
def marked_changes(contrast: Contrast) -> tuple[Markup, ...]:
    """Each text, with the words that the other lacks marked. Cached, because each model shows the same pair."""
    from rapidfuzz.distance import Indel

    pieces = [re.split(r"(\S+)", text) for text in contrast.texts]
    changes = Indel.editops(*(each[1::2] for each in pieces))
    deleted = {change.src_pos for change in changes if change.tag == "delete"}
    inserted = {change.dest_pos for change in changes if change.tag == "insert"}
    return _marked(pieces[0], deleted), _marked(pieces[1], inserted)


def _marked(pieces: list[str], words: set[int]) -> Markup:
    """`pieces` are spaces and words by turns."""
    html, position = [], 0
    for start in sorted(word for word in words if word - 1 not in words):
        end = next(word for word in count(start) if word not in words)
        kept, changed = "".join(pieces[position : 2 * start + 1]), "".join(pieces[2 * start + 1 : 2 * end])
        html.append(f"{escape(kept)}<mark>{escape(changed)}</mark>")
        position = 2 * end
    return Markup("".join([*html, escape("".join(pieces[position:]))]))
