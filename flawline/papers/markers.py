"""Texts in blocks headed `:name:`, which is how FLAWS writes replies and planted errors."""

import re
from collections.abc import Iterator, Sequence

from flawline.reading.json_blocks import without_thinking

_KNOWN = r"error[ _]text|explanation|original[ _]text|modified[ _]text|claim"
# Models number their markers, and set them in bold or as headings.
_MARKER = re.compile(
    rf"""^[ \t>\#*`-]{{0,12}}(?:\d{{1,3}}[.)][ \t*`]{{0,6}})?
        (?::(?P<known>{_KNOWN})|(?P<bare>error_text|original_text|modified_text))
        (?:[ _]?\d{{1,3}})?:(?:\*\*|`(?!`))?
    |^:(?P<other>\w{{1,40}}):
    |:(?P<inline>error_text):""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_FENCE_OR_RULE = re.compile(r"[ \t]*(?:```+[\w-]*|-{3,})[ \t]*")
_NEXT_HEADING = re.compile(r"[#* \t]*(?:(?:error|candidate|excerpt) #?\d+\b.{0,80}|\d+[.)])[* \t]*", re.IGNORECASE)
_LOCATED = re.compile(r"^[ \t>*-]{0,12}(?:\d{1,3}[.)][ \t*]{0,6})?:?error:(?:\*\*)?", re.IGNORECASE | re.MULTILINE)
_NUMBERED = re.compile(r"^[ \t*#]{0,12}\d{1,3}[.)](?:\*\*)?\s", re.MULTILINE)


def blocks(text: str) -> Iterator[tuple[str, str]]:
    """Each block's name and body, which runs to the next marker and may be empty."""
    text = text.replace("\r\n", "\n")
    markers = list(_MARKER.finditer(text))
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        name = marker["known"] or marker["bare"] or marker["other"] or marker["inline"]
        yield name.lower().replace(" ", "_"), _unwrapped(text[marker.end() : following.start() if following else None])


def bodies(text: str, name: str) -> list[str]:
    return [body for found, body in blocks(text) if found == name and body]


def excerpts_of(reply: str) -> list[str]:
    return bodies(without_thinking(reply), "error_text")


def write_reply(excerpts: Sequence[str], explanation: str) -> str:
    return "".join(f":error_text:\n{excerpt}\n\n" for excerpt in excerpts) + f":explanation:\n{explanation}"


def read_location(text: str) -> tuple[str, list[str]]:
    """A location file's category, and its excerpts. Only an `error:` that opens a line starts one."""
    head, *excerpts = _LOCATED.split(text.replace("\r\n", "\n"))
    return " ".join(_unwrapped(head).split()), [body for excerpt in excerpts if (body := _unwrapped(excerpt))]


def numbered_entries(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in _NUMBERED.split(text)[1:] if entry.strip()]


def _unwrapped(body: str) -> str:
    """Without code fences, rules, the heading of the next block, or quotation marks around the whole."""
    lines = [line for line in body.strip().split("\n") if not _FENCE_OR_RULE.fullmatch(line)]
    if len(lines) > 2 and not lines[-2].strip() and _NEXT_HEADING.fullmatch(lines[-1]):
        lines.pop()
    body = "\n".join(lines).strip().removeprefix("```latex").removeprefix("```").removesuffix("```").strip()
    is_quoted = len(body) > 1 and body[0] + body[-1] in ('""', "“”") and body[0] not in body[1:-1]
    return body[1:-1].strip() if is_quoted else body
