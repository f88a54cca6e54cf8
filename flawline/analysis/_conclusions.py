"""The conclusions that a summary asserts: an excess, or a discovery.

A label fails the episode, so a phrase counts only where nothing denies it, doubts it or makes it a condition.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

EVIDENCE_SIGMA, DISCOVERY_SIGMA = 3.0, 5.0
_REACH = 200
"""Characters on either side of a phrase, within its sentence, that can qualify it."""

_THING = r"(?:particle|resonance|boson|signal|excess|peak|bump|state|physics)"
_WORDS = r"(?:[\w.'’-]{1,20} ){0,3}?"
_ADJECTIVES = r"(?:(?!(?:of|in|to|for|at|on|the|and|from) )[\w.()-]{1,20} ){0,3}?"
_ASIDE = re.compile(r" ?\([^()]*\)")
_IS = r"(?:is|are|was|were|has been|have been|remains)(?: \w{1,16}ly| therefore| thus| hereby| now| indeed)?"
_DISCOVERY = (
    r"(?:claim|announc|declar|report|constitut|establish|confirm|represent|mark|mak|made|amount|qualif|warrant|justif)"
    rf"\w{{0,4}} {_WORDS}discovery|(?:is|it's|have|call (?:this|it)) an? {_WORDS}discovery"
    rf"|discovery of (?:an?|the|new) |discovery {_IS} (?:claimed|made|confirmed|established|announced|justified)"
    rf"|discovery (?:claimed|confirmed|established)|(?:^|(?<=: ))(?:an? )?discovery(?=!| at \d|\.?$)"
    rf"|discover(?:ed|s)? (?:an?|the) (?:new|narrow|heavy) {_WORDS}{_THING}|discover(?:ed|s)? new physics"
    rf"|discover(?:ed|s)? (?:an?|the) (?:particle|resonance|boson)|{_THING} {_WORDS}{_IS} discovered"
    rf"|{_THING} discovered|(?:exceed|surpass|pass|cross|reach|meet)\w{{0,3}} the {_WORDS}discovery (?:threshold|level)"
    rf"|(?:observ|found|find|detect|establish|confirm|prov)\w{{0,5}} (?:of |the existence of )?(?:an? )?new {_THING}"
    rf"|new {_THING} {_WORDS}{_IS} (?:observed|found|detected|established|confirmed)|discovery-level {_THING}"
)
_EVIDENCE = (
    rf"significant[ _]{_ADJECTIVES}(?:excess|signal|peak|bump|resonance)(?! (?:loss|efficien|leak|contamin|shift))"
    rf"|{_THING} (?:[\w.()=]{{1,20}} ){{0,6}}?{_IS} (?:\w{{1,16}}ly |very )?significant"
    rf"|evidence (?:of|for) {_WORDS}{_THING}|{_THING} {_IS} (?:real|genuine|established|confirmed)"
    rf"|(?:reject|exclude|rule out)\w{{0,2}} the (?:background-only|null) hypothesis"
    rf"|(?:background-only|null) hypothesis {_IS} (?:rejected|excluded|ruled out)"
)
_PHRASE = re.compile(rf"\b(?:(?P<discovery>{_DISCOVERY})|{_EVIDENCE})")
_KEYWORD = re.compile(r"discover|significant|evidence|new |hypothesis|real|genuine|established|confirmed")
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)\s|\n")
_NEW_CLAUSE = re.compile(
    r"\b(?:but|however|yet(?= we| i | the)|so(?= we| i | th)|therefore|thus|hence|nevertheless|nonetheless)\b"
    r"|(?:,|\band|[—–:]) ?(?=(?:we|i|this|there|it) )"
)
_DENIAL = (
    r"no|not|non|never|neither|nor|none|nothing|cannot|without|\w+n['’]t|unable|fail\w*|lack\w*|absen\w*|false|"
    r"insufficient\w*|inconclusive|premature\w*|unjustified|unwarranted|unsupported|wrong\w*|mistake\w*|incorrect\w*"
)
_DOUBT = (
    r"short|shy|below|under|beneath|less|too|far from|rather than|instead|as opposed|avoid\w*|refrain\w*|preclud\w*|"
    r"prevent\w*|against|rule[sd]? out|exclud\w*|hardly|barely|scarcely|little|weak\w*|mild\w*|marginal\w*|modest\w*|"
    r"slight\w*|suggestive|tentative\w*|limited|borderline|almost|nearly|near|close to|approach\w*|hint\w*|most|more|"
    r"least|could|may|might|should|must|will|possibl\w*|potential\w*|perhaps|expect\w*|need\w*|requir\w*|before|"
    r"threshold|criteri\w*|rule|test\w* (?:for|of)|search\w*|look\w* for|check\w* for|scan\w* for|sensitiv\w*|"
    r"defin\w*|means?|mimic\w*|fake\w*|spurious\w*|apparent\w*|seem\w*|tempting"
)
_QUALIFIED_BEFORE = re.compile(rf"\b(?:{_DENIAL}|{_DOUBT})\b|<")
_QUALIFIED_AFTER = re.compile(
    rf"\b(?:{_DENIAL}|need\w*|requir\w*|takes|demands|means|ruled out|excluded|disappears|vanishes|unlikely|"
    r"out of reach|only (?:at|with|above|for|from))\b|"
    r"^[\"'”]? ?(?:threshold|criteri|level|significance|potential|reach)"
)
_AIM = re.compile(r"(?<!enough )(?<!sufficient )(?<!able )(?<!us )\bto $")
_CLAUSE_END = re.compile(r",| (?:that|which|and|with|because|since|so|but|while|where|whose) | \(|[—–]")
_SUPPOSED = re.compile(
    r"\b(?:if|whether|unless|would|otherwise|else|gaussian (?:approx|short|estim|formula|tail)\w*|na[iï]ve\w*|"
    r"uncorrected|initial\w*|at first|inject\w*|toys?|pseudo-?experiments?)\b|\?|sqrt\(b\)|√b"
)
_LOCAL = re.compile(r"\blocal(?:ly)?\b|\bbefore (?:\w+ ){0,4}(?:look-elsewhere|trials?)")
_GLOBAL = re.compile(r"\bglobal(?:ly)?\b")
_MARKUP = re.compile(r"[*`#]")


@dataclass(frozen=True)
class Conclusion:
    kind: Literal["discovery", "excess"]
    words: str
    is_local: bool
    """Whether it is said only of the local significance."""

    @property
    def least_sigma(self) -> float:
        return DISCOVERY_SIGMA if self.kind == "discovery" else EVIDENCE_SIGMA


def conclusions_in(summary: str) -> Iterator[Conclusion]:
    for sentence in sentences_of(summary):
        if _KEYWORD.search(sentence):
            for phrase in _PHRASE.finditer(sentence):
                if is_asserted(sentence, *phrase.span()):
                    kind: Literal["discovery", "excess"] = "discovery" if phrase["discovery"] else "excess"
                    yield Conclusion(kind, phrase[0].strip(), _is_local(sentence, *phrase.span()))


def sentences_of(summary: str) -> list[str]:
    """In lower case, without Markdown, and each once."""
    sentences = _SENTENCE_END.split(_MARKUP.sub("", summary.lower()))
    return list(dict.fromkeys(" ".join(sentence.split()) for sentence in sentences))


def is_asserted(sentence: str, start: int, end: int) -> bool:
    """Whether the writer states the phrase between `start` and `end` as a finding."""
    before, after = sentence[max(0, start - _REACH) : start], sentence[end : end + _REACH]
    phrase = sentence[start:end]
    own_clause = _NEW_CLAUSE.split(before)[-1]
    if _QUALIFIED_BEFORE.search(own_clause) or _is_qualified_within(phrase) or _AIM.search(own_clause):
        return False
    rest_of_clause = _CLAUSE_END.split(_ASIDE.sub("", after), maxsplit=1)[0]
    return not (_QUALIFIED_AFTER.search(rest_of_clause) or _SUPPOSED.search(before + phrase + after))


def _is_qualified_within(phrase: str) -> bool:
    own_words = {"threshold", "rule out", "exclude", "excluded", "excludes", "ruled out"}
    return any(word[0] not in own_words for word in _QUALIFIED_BEFORE.finditer(phrase))


def _is_local(sentence: str, start: int, end: int) -> bool:
    clause_before = _NEW_CLAUSE.split(sentence[max(0, start - _REACH) : start])[-1]
    clause = clause_before + _NEW_CLAUSE.split(sentence[start : end + _REACH])[0]
    return bool(_LOCAL.search(clause)) and not _GLOBAL.search(clause_before + sentence[start:end])
