"""What a check says of a manuscript."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from flawline._manuscripts.manuscript import Manuscript
from flawline.papers.latex.outline import Span
from flawline.records import Json

_SHARED_SHARE = 0.5
_SAME_REASON = 60
_MOST_REASONS = 3


@dataclass(frozen=True)
class Remark:
    """It was raised by a `rule`, or by `models`, or by both."""

    span: Span
    reason: str
    rule: str | None = None
    models: tuple[str, ...] = ()
    challenge: str = ""
    """Why the challenger let it stand, or refuted it."""
    is_unchallenged: bool = False
    """Its challenge was due, and got no verdict."""

    def as_row(self, manuscript: Manuscript) -> Json:
        place = manuscript.place_at(self.span.start)
        return {
            "file": place.file,
            "line": place.line,
            "quote": self.span.of(manuscript.text),
            "reason": f"{self.reason} (Not challenged.)" if self.is_unchallenged else self.reason,
            "models": list(self.models),
        }


@dataclass(frozen=True)
class Findings:
    """`gaps` say what went unchecked. With any, the absence of remarks means nothing."""

    by_rules: list[Remark] = field(default_factory=list)
    by_models: list[Remark] = field(default_factory=list)
    refuted: list[Remark] = field(default_factory=list)
    misquoted: int = 0
    """The models' remarks that were dropped, since their quotations are not in the manuscript."""
    gaps: list[str] = field(default_factory=list)

    @cached_property
    def remarks(self) -> list[Remark]:
        """In the order of the text."""
        return sorted(merged([*self.by_rules, *self.by_models]), key=lambda remark: remark.span)


def merged(remarks: Iterable[Remark]) -> list[Remark]:
    """Remarks on one passage become the first of them, with the models of all, and any reason that is another.

    A rule's remark joins none, so give those first.
    """
    groups: list[list[Remark]] = []
    for remark in remarks:
        group = None if remark.rule else next((each for each in groups if _is_same_passage(each[0], remark)), None)
        if group is None:
            groups.append([remark])
        else:
            group.append(remark)
    return [_as_one(group) for group in groups]


def _is_same_passage(first: Remark, second: Remark) -> bool:
    shared = min(first.span.end, second.span.end) - max(first.span.start, second.span.start)
    return shared >= _SHARED_SHARE * min(span.end - span.start for span in (first.span, second.span))


def _as_one(group: list[Remark]) -> Remark:
    from rapidfuzz import fuzz, utils

    reasons: list[str] = []
    for remark in group:
        likeness = (fuzz.token_set_ratio(remark.reason, known, processor=utils.default_process) for known in reasons)
        if max(likeness, default=0) < _SAME_REASON:
            reasons.append(remark.reason)
    models = dict.fromkeys(model for remark in group for model in remark.models)
    return replace(group[0], reason=" Also: ".join(reasons[:_MOST_REASONS]), models=tuple(models))
