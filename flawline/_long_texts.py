"""An item's long inputs, such as a paper, are held once. A prompt is held as its own words and spans of those."""

import zlib
from collections.abc import Iterator, Mapping, Sequence

from flawline._storable import storable
from flawline.digests import digest
from flawline.records import Json

LONG_CHARS = 50_000
_USUAL_PIECE_CHARS = 8192
_LEAST_SPAN_CHARS = 1000
_PROBE_CHARS = _LEAST_SPAN_CHARS // 2
"""Any span that is worth having holds a whole probe."""

Parts = Sequence[Json]
"""Each is `{"text": …}`, or `{"input": …, "start": …, "end": …}` counted in characters."""


def long_inputs(inputs: Json) -> dict[str, str]:
    found = {name: value for name, value in inputs.items() if isinstance(value, str) and len(value) >= LONG_CHARS}
    # SQL could not read the spans out of JSON that holds half a surrogate pair.
    return found if found and storable(inputs) == inputs else {}


def abridged(inputs: Json) -> Json:
    """With each long input's hash in its place."""
    return inputs | {name: f"sha256:{digest(text)}" for name, text in long_inputs(inputs).items()}


def parts_of(text: str, inputs: Json) -> Parts | None:
    """None if the text quotes no long input."""
    sources = long_inputs(inputs)
    parts: list[Json] = []
    done = probed = 0
    while sources and probed + _PROBE_CHARS <= len(text):
        found = _span_around(text, probed, done, sources)
        if found is None:
            probed += _PROBE_CHARS
            continue
        begins, span = found
        parts += [{"text": text[done:begins]}, span]
        done = probed = begins + span["end"] - span["start"]
    return [*parts, {"text": text[done:]}] if parts else None


def joined(parts: Parts, inputs: Json) -> str:
    return "".join(
        part["text"] if "text" in part else inputs[part["input"]][part["start"] : part["end"]] for part in parts
    )


def pieces_of(text: str, line_break: str = "\n") -> Iterator[str]:
    """A line's own hash decides whether a piece ends with it, so forms of one paper share all but a few pieces."""
    start = end = 0
    for line in text.split(line_break):
        end += len(line) + len(line_break)
        if zlib.crc32(line.encode(errors="replace")) % _USUAL_PIECE_CHARS < len(line):
            yield text[start:end]
            start = end
    yield text[start:]


def _span_around(text: str, probed: int, earliest: int, sources: Mapping[str, str]) -> tuple[int, Json] | None:
    """Where in the text a quotation that holds the probe begins, and what it quotes."""
    for name, source in sources.items():
        at = source.find(text[probed : probed + _PROBE_CHARS])
        if at < 0:
            continue
        room = min(probed - earliest, at, _PROBE_CHARS)
        before = _shared_start(text[probed - room : probed][::-1], source[at - room : at][::-1])
        after = _shared_start(text[probed:], source[at:])
        if before + after >= _LEAST_SPAN_CHARS:
            return probed - before, {"input": name, "start": at - before, "end": at + after}
    return None


def _shared_start(first: str, second: str) -> int:
    from rapidfuzz.distance import Prefix

    return Prefix.similarity(first, second)
