"""Exact quotations of the formula or number that was altered, which may be too short for the similarity."""

import re
from collections.abc import Sequence
from functools import cached_property

from flawline.papers.items import Key

_TOKEN = re.compile(r"\\(?:label|tag|begin|end)\{[^{}]{0,80}\}|\\[A-Za-z]+|\\.|[A-Za-z]+|\d+(?:\.\d+)?|\S")
_LAYOUT = re.compile(r"\\(?:label|tag|begin|end)\{.*|\\(?:[,;:! \\]|nonumber|notag)|[&~`]")
_DELIMITERS = frozenset({"$", "\\(", "\\)", "\\[", "\\]"})
_FORMAL = re.compile(r"[\d$\\=<>^_+]|\s-\s")
_MOST_CHARS = 2000


def _forms(text: str, is_quotation: bool = False) -> tuple[str, str]:
    """The tokens with and without the delimiters of mathematics, spaced so that only whole tokens are found."""
    tokens = [token for token in _TOKEN.findall(text) if not _LAYOUT.fullmatch(token)]
    delimited = " ".join("$" if token in _DELIMITERS else token for token in tokens)
    bare = " ".join(token for token in tokens if token not in _DELIMITERS)
    if is_quotation:
        delimited, bare = delimited.strip(" .,;"), bare.strip(" .,;")
    return f" {delimited} ", f" {bare} "


class AlteredFormulae:
    """A quotation counts if it stands once in the paper, and holds what tells the two sides of the error apart."""

    def __init__(self, paper: str, key: Key) -> None:
        self._paper = paper
        # Where the key has no originals, any of its truths may be the altered passage.
        self._altered = [_forms(truth) for truth in key.truths[: len(key.originals) or None]]
        self._originals = [_forms(original) for original in key.originals]
        self._witnesses = [_forms(witness) for witness in key.witnesses]

    @cached_property
    def _paper_forms(self) -> tuple[str, str]:
        return _forms(self._paper)

    def truth_quoted(self, excerpt: str) -> int | None:
        """The index of the altered passage whose change the excerpt quotes."""
        for form, quoted in self._quoted(excerpt):
            found = _holding(self._altered, form, quoted)
            if found and not _holding(self._originals, form, quoted) and self._stands_once(form, quoted):
                return found[0]
        return None

    def witness_quoted(self, excerpt: str) -> int | None:
        """The index of the witness from which the excerpt quotes what the altered passage said before."""
        for form, quoted in self._quoted(excerpt):
            found = _holding(self._witnesses, form, quoted)
            was_removed = _holding(self._originals, form, quoted) and not _holding(self._altered, form, quoted)
            if found and was_removed and self._stands_once(form, quoted):
                return found[0]
        return None

    def _quoted(self, excerpt: str) -> list[tuple[int, str]]:
        if len(excerpt) > _MOST_CHARS or not _FORMAL.search(excerpt):
            return []
        forms = _forms(excerpt, is_quotation=True)
        return list(enumerate(forms)) if forms[1].strip() else []

    def _stands_once(self, form: int, quoted: str) -> bool:
        text = self._paper_forms[form]
        return 0 <= text.find(quoted) == text.rfind(quoted)


def _holding(passages: Sequence[tuple[str, str]], form: int, quoted: str) -> list[int]:
    return [index for index, forms in enumerate(passages) if quoted in forms[form]]
