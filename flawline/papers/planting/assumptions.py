"""An assumption dropped from a theorem whose proof still uses it."""

import re
from collections.abc import Iterator

from flawline.papers.latex.outline import THEOREMS, Outline, Span
from flawline.papers.planting.edits import Edit

_CONDITION = r"\$[^$]{0,80}(?:[<>]|\\(?:leq?|geq?|neq?|succeq|preceq)(?![A-Za-z]))[^$]{0,80}\$"
_LEAD = r"\b(?:[Aa]ssume|[Ss]uppose)\b"
# Each match is what goes. What stays must still be a whole sentence.
_DROPPABLE = re.compile(
    rf"(?:Assume|Suppose)(?:\s+(?:also|further|that))*\s+(?P<alone>{_CONDITION})\.\s+(?=(?!Then)[A-Z])"
    rf"|(?<=\.)\s+(?:Assume|Suppose)(?:\s+(?:also|further|that))*\s+(?P<later>{_CONDITION})\."
    rf"|,?\s+and\s+(?:(?:assume|suppose)\s+)?(?:that\s+)?(?P<joined>{_CONDITION})(?=[.,]\s)"
)
_OPENS_HYPOTHESES = re.compile(rf"{_LEAD}|\b(?:Let|If)\b")
_CONCLUDES = re.compile(r"\b[Tt]hen\b")
_LABEL = re.compile(r"\\label\{([^{}]+)\}")
_MOST_GAP_CHARS = 40


def assumption_edits(outline: Outline) -> Iterator[Edit]:
    text, proofs = outline.text, outline.environments({"proof"})
    for theorem in outline.environments(THEOREMS):
        proof, conclusion = _proof_of(text, theorem, proofs), _CONCLUDES.search(text, *theorem)
        if proof is None or conclusion is None:
            continue
        for match in _DROPPABLE.finditer(text, theorem.start, conclusion.end()):
            condition = match["alone"] or match["later"] or match["joined"]
            use = re.compile(r"\s*".join(map(re.escape, "".join(condition.split())))).search(text, *proof)
            remainder = text[theorem.start : match.start()] + text[match.end() : conclusion.start()]
            if use and _OPENS_HYPOTHESES.search(remainder) and condition not in remainder:
                explanation = f"The statement no longer assumes {condition}, on which its proof still relies."
                span, witness = Span(*match.span()), Span(*use.span())
                yield Edit("dropped_assumption", "assumptions", span, "", witness, explanation, theorem)


def _proof_of(text: str, theorem: Span, proofs: list[Span]) -> Span | None:
    """The proof that follows at once, or else the one whose title refers to the theorem."""
    references = [f"ref{{{label}}}" for label in _LABEL.findall(text, *theorem)[:1]]
    for proof in proofs:
        title = text[proof.start : proof.start + 200].partition("\n")[0].removeprefix("\\begin{proof}")
        is_named = title.startswith("[") and any(reference in title for reference in references)
        if is_named or 0 <= proof.start - theorem.end <= _MOST_GAP_CHARS:
            return proof
    return None
