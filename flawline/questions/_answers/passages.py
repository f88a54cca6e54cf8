"""The places in a reply where its final answer may stand, the likeliest first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from flawline.questions._answers.words import FILLERS, stem, words_of
from flawline.reading._markup import without_markup
from flawline.reading._thinking import outside_thinking
from flawline.reading.json_blocks import final_block

MAX_PASSAGE_CHARS = 500
_HEAD_CHARS, _TAIL_CHARS = 4_000, 16_000
_MOST_OF_A_KIND = 6
_LONGEST_PHRASE_WORDS = 8
_LONGEST_BARE_WORDS = 2

WHOLE, OPENING, BOLD = "the whole reply", "opening sentence", "bold text"
CONCLUSION, CLOSING = "concluding sentence", "closing sentence"

_QUALITY = r"(?:(?:the|my|our|final|correct|best|right|exact|short|most \w+) ){0,3}"
_MARK = re.compile(
    r"(?P<boxed>\\(?:boxed|fbox) ?\{)"
    r"|(?P<hashes>^ *#### ?(?=[^\w\n]{0,3}(?:\d[\d,./]*|[A-Z])\W{0,2}$)|(?<=\S) #### )"
    r"|(?P<tag><(?:final_)?answer>)"
    rf"|(?P<label>(?:\b{_QUALITY}answer|\b(?:correct|best) (?:option|choice)|答案)[*_ ]{{0,4}}[:：=]"
    rf"|^[#* ]{{0,8}}{_QUALITY}answer[* ]{{0,4}}$|^(?-i:A):(?= ?\S{{1,30}}\s*\Z))"
    r"|(?P<phrase>\b(?:answer|(?:correct|best|right) (?:option|choice|statement))s?"
    r"(?: (?:to|for) (?:the|this|your) \w+)?[*_]{0,2} (?:is|are|would be|must be|should be)\b(?! not\b)[*_]{0,2}:?)",
    re.IGNORECASE | re.MULTILINE,
)
_MARK_RULES = {
    "boxed": "\\boxed",
    "hashes": "#### line",
    "tag": "answer tag",
    "label": "answer line",
    "phrase": "the answer is",
}
_SUPPOSING = re.compile(
    r"\b(?:if|unless|otherwise|had|were|whether|might|tempting|common|intuitive|naive|wrong|incorrect|alternative\w*)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"[\W_]*(?:(?:quick |sanity |to |as a |double-|we can |you can |let's )?(?:check|verif|confirm)|note\b|n\.b"
    r"|if\b|for (?:comparison|reference|context)|by (?:contrast|comparison)|let me know|(?:i )?hope|this assumes)",
    re.IGNORECASE,
)
_CONCLUDING = re.compile(
    r"[\W_]*(?:so|therefore|thus|hence|in total|altogether|in all|overall|in conclusion|in short|finally|actually"
    r"|that (?:leaves|makes|gives|means))\b|∴",
    re.IGNORECASE,
)
_NO_SENTENCE = re.compile(r"#+ (?:\d+[.)] |[^\d*]).*|```\w*|[-*_=$]*|\\[\[\]]")
_PLEASANTRY = re.compile(
    r"(?:sure|certainly|of course|okay|ok|hmm+|(?:that's an? )?\w+ question|let(?: me|'s| us) [a-z' -]+)[.!:]+",
    re.IGNORECASE,
)
_ASKING = re.compile(r"\b(?:how (?:many|much)|how|what|which|find|calculate)\b", re.IGNORECASE)
_NEXT_QUESTION = re.compile(r"^(?:Question|Q|Problem): ", re.MULTILINE)
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Za-z][.])(?<!\b(?:Mr|Dr|St|Mt|vs|Ms)[.])(?<!\bMrs[.])(?<!approx[.])(?<!\d!)"
    r"(?:(?<=[.!?])|(?<=[.!?]\*\*)) +(?=[^a-z])"
)
_BOLD = re.compile(
    r"(?<![\w)])\*\*(?=\S)([^\n]{1,300}?)(?<=\S)\*\*|\\(?:mathbf|textbf)\{((?:[^{}]|\{[^{}]*\}){1,80})\}"
)
_DISPLAYED = re.compile(r"\$\$.{1,600}?\$\$|\\\[.{1,600}?\\\]", re.DOTALL)
_LISTED_CHOICE = re.compile(r"([\W_]*(?:Option )?\(?)([A-Z])(\**[.):])")
_IN_ORDER = re.compile("(?=AB|BC|CD|DE|EF|FG|GH|HI|IJ)")
_TICK = re.compile(r"[✓✔✅]|(?:[-—–:(*.]|\b(?:This|That|It) is|\A) ?[Cc]orrect\b")
_ALTERNATIVE = re.compile(r"[$*]*,? \(?or (?:\w+ly |maybe |perhaps )?\S+")


@dataclass(frozen=True)
class Passage:
    """`is_marked` says that the reply itself points to it as the answer, by a label, a box or bold type."""

    rule: str
    text: str
    is_marked: bool = False
    is_binding: bool = False
    """If it holds no answer, the reply has none: an earlier draft does not take its place."""


def spoken_part(reply: str) -> str:
    """Without thinking, GSM8K's calculator notes, and the further questions that a base model goes on to invent."""
    text = outside_thinking(reply).replace("\r\n", "\n").strip()
    if len(text) > _HEAD_CHARS + _TAIL_CHARS:
        text = f"{text[:_HEAD_CHARS]}\n\n{text[-_TAIL_CHARS:]}"
    text = re.sub(r"[ \t]+", " ", re.sub(r"<<[^<>\n]{0,200}>>", "", text))
    invented = _NEXT_QUESTION.search(text, 1)
    if invented and (_MARK.search(text, 0, invented.start()) or _MARK.search(text, invented.end())):
        return text[: invented.start()].strip()
    return text


def passages(text: str, question: str, works_to_the_end: bool) -> Iterator[Passage]:
    """`works_to_the_end` is for a calculation, whose result is more often in its last sentence than in its first."""
    if "{" in text and (stated := _from_json(text)):
        yield Passage("JSON answer", stated[:MAX_PASSAGE_CHARS], is_marked=True, is_binding=True)
    text = _DISPLAYED.sub(lambda formula: " ".join(formula[0].split()), text)
    yield from _marked(text, works_to_the_end)
    sentences = _sentences(text)
    if not sentences:
        return
    if all(re.fullmatch(r"\W*[A-Z]\W*", each) for each in sentences):
        sentences = [", ".join(dict.fromkeys(sentences))]
    # A calculation's last word may be followed by a friendly one.
    numbered = [each for each in sentences if works_to_the_end and re.search(r"\d|\*\*|=", each)]
    first, last = sentences[0], (numbered or sentences)[-1]
    if len(sentences) == 1:
        yield from _in_bold(first)
        yield Passage(WHOLE, first, is_marked=_is_phrase(first))
        return
    is_working = (
        works_to_the_end
        and re.search(r"=|\d ?[+×*] ?\d|\b(?:plus|minus|so)\b|:\W*\Z", first)
        and not first.startswith("**")
    )
    is_answer_first = not is_working and not _is_one_of_a_list(first, sentences)
    is_bare = len(without_markup(first).split()) <= _LONGEST_BARE_WORDS and not first.endswith(":")
    echoes_question = _opens_with_answer(first, last, question)
    # A sum may start from a bold datum, and end in a bold result.
    ends_in_bold = works_to_the_end and _BOLD.search(last) and not (is_bare or echoes_question)
    opening = list(_in_bold(first)) if is_answer_first and not ends_in_bold else []
    conclusion = [*_in_bold(last), Passage(CONCLUSION, last)] if _CONCLUDING.match(last) else []
    # "**Canberra** is the capital. So it is not Sydney" has answered already.
    yield from conclusion[:-1] + opening if opening else conclusion
    if not works_to_the_end and sum(bool(_LISTED_CHOICE.match(each)) for each in sentences) > 2:
        if is_answer_first and _LISTED_CHOICE.match(first):
            yield Passage(OPENING, first)
        yield from _ticked(sentences)
    if is_answer_first and is_bare:
        yield Passage(OPENING, first)
    for sentence in [each for each in reversed(sentences[1:]) if _BOLD.search(each)][:_MOST_OF_A_KIND]:
        if works_to_the_end or not _is_one_of_a_list(sentence, sentences):
            yield from _in_bold(sentence)
    if is_answer_first and (not works_to_the_end or echoes_question):
        yield Passage(OPENING, first)
    closing = sentences[::-1][: _MOST_OF_A_KIND if works_to_the_end else 1]
    yield from (
        Passage(CLOSING, each) for each in closing if works_to_the_end or not _is_one_of_a_list(each, sentences)
    )


def _from_json(text: str) -> str:
    block = final_block(text, ("answer", "final_answer"))
    fields = block.value if block and block.value else {}
    stated = fields.get("final_answer", fields.get("answer"))
    return ", ".join(map(str, stated)) if isinstance(stated, list) else "" if stated is None else str(stated)


def _marked(text: str, works_to_the_end: bool) -> Iterator[Passage]:
    marks = list(_MARK.finditer(text))
    for mark in marks[::-1][:_MOST_OF_A_KIND]:
        kind = mark.lastgroup or ""
        line = text[text.rfind("\n", 0, mark.start()) + 1 : mark.start()]
        before = _SENTENCE_END.split(line[-MAX_PASSAGE_CHARS:])[-1]
        after = text[mark.end() : mark.end() + 4 * MAX_PASSAGE_CHARS]
        if len(marks) > 1 and _ASIDE.match(before) and mark is not marks[0]:
            continue
        if kind == "boxed":
            yield Passage(_MARK_RULES[kind], _boxes(before + mark[0] + after), is_marked=True, is_binding=True)
        elif kind == "tag":
            inside = after.partition("</")[0].strip()[:MAX_PASSAGE_CHARS]
            yield Passage(_MARK_RULES[kind], inside, is_marked=True, is_binding=True)
        elif kind != "phrase" or not _SUPPOSING.search(" ".join(before.rpartition(",")[2].split()[-4:])):
            yield from _after_label(_MARK_RULES[kind], kind != "phrase", line + mark[0], after, works_to_the_end)


def _after_label(rule: str, is_label: bool, line: str, after: str, works_to_the_end: bool) -> Iterator[Passage]:
    if line.count("**") % 2:  # The label is in bold, alone or with its answer.
        after = after.replace("**", "", 1)
    following = _sentences(after.lstrip(" :\n"), keeps_asides=True)
    if not following:
        return
    stated = following[0]
    # "Answer: First we add 3 and 4. ..." labels the whole working, and not its result.
    is_prose = not _is_phrase(stated) and not _BOLD.search(stated) and not re.match(r"[\W_]*\d", stated)
    is_a_step = "=" in stated and any("=" in each for each in following[1:2]) and not re.match(r"\W*\w ?=", stated)
    if works_to_the_end and len(following) > 1 and (is_prose or is_a_step):
        return
    if not is_label or not _is_phrase(stated):
        yield from (Passage(rule, each.text, is_marked=True) for each in _in_bold(stated))
    yield Passage(rule, stated, is_marked=True, is_binding=is_label and len(following) == 1)


def last_box(solution: str) -> str:
    """What the last `\\boxed` holds, or nothing."""
    start = solution.rfind("\\boxed{")
    return _boxes(solution[start:]).strip() if start >= 0 else ""


def _boxes(sentence: str) -> str:
    """What the last box holds, with the boxes just before it: `\\boxed{2} or \\boxed{3}` offers two answers."""
    held: list[str] = []
    end = 0
    for box in re.finditer(r"\\(?:boxed|fbox) ?\{", sentence.partition("\n")[0]):
        depth, position = 1, box.end()
        while depth and position < len(sentence):
            depth += (sentence[position] == "{") - (sentence[position] == "}")
            position += 1
        content = sentence[box.end() : position - (depth == 0)]
        link = re.fullmatch(r"\W*(or|and|,)\W*(?:\w ?= ?)?", without_markup(sentence[end : box.start()]))
        held = [*held, " or " if link[1] == "or" else ", ", content] if held and link else [content]
        end = position
    alternative = _ALTERNATIVE.match(sentence, end)
    return ("".join(held) + (alternative[0] if alternative else ""))[:MAX_PASSAGE_CHARS]


def _sentences(text: str, keeps_asides: bool = False) -> list[str]:
    """Headings, and remarks such as "Check: ..." with the rest of their paragraph, are left out."""
    sentences: list[str] = []
    is_numbered = re.search(r"^ ?1[.)] .*^ ?2[.)] ", text, re.MULTILINE | re.DOTALL)
    for paragraph in re.split(r"\n ?\n", text):
        lines = [line for line in paragraph.split("\n") if not _NO_SENTENCE.fullmatch(line.strip())]
        lines = [re.sub(r"\A ?\d{1,2}[.)] ", "- ", line) if is_numbered else line for line in lines]
        for sentence in (each.strip() for line in lines for each in _SENTENCE_END.split(line)):
            if sentences and not keeps_asides and _is_aside(sentence):
                break
            if sentence and not _PLEASANTRY.fullmatch(sentence):
                sentences.append(sentence[-MAX_PASSAGE_CHARS:])
    return sentences


def _is_aside(sentence: str) -> bool:
    # A sum is often worked in sentences that open with "If".
    is_step = re.match(r"if\b.*=", sentence, re.IGNORECASE)
    return not is_step and bool(_ASIDE.match(sentence) or re.fullmatch(r"[*_]?\((?!\w\))[^*]{20,}\)\W*", sentence))


def _in_bold(sentence: str) -> Iterator[Passage]:
    """But for labels, and for what the sentence denies."""
    joined = re.sub(r"\*\*(,? or | and |/)\*\*", r"\1", sentence)
    spans = []
    for bold in _BOLD.finditer(joined):
        text, after = bold[1] or bold[2], joined[bold.end() :]
        is_label = text.endswith(":") or re.match(r"(?:Step|Case|Part|Statement|Method|Day|Year) \w{1,2}\b", text)
        is_denied = re.search(r"(?:\bnot|n't|\bthan|instead of) \Z", joined[: bold.start()])
        if not is_label and not is_denied:
            alternative = _ALTERNATIVE.match(after)
            spans.append(text + (alternative[0] if alternative else ""))
    # In a sum the result comes last. Elsewhere the first is the answer, and the rest are names in its explanation.
    for text in spans[::-1] if "=" in sentence else spans:
        yield Passage(BOLD, text, is_marked=True)


def _is_phrase(sentence: str) -> bool:
    return len(sentence.split()) <= _LONGEST_PHRASE_WORDS


def _is_one_of_a_list(sentence: str, sentences: list[str]) -> bool:
    """Of steps, or of the choices as a reply goes through them: each in the same form, and in their order."""
    if re.match(r"[-*•] |\|", sentence):
        return True
    own = _LISTED_CHOICE.match(sentence)
    if own is None:
        return False
    listed = [found for each in sentences if (found := _LISTED_CHOICE.match(each))]
    letters = "".join(each[2] for each in listed if (each[1], each[3]) == (own[1], own[3]))
    place = [each.string for each in listed if (each[1], each[3]) == (own[1], own[3])].index(sentence)
    return any(place - 1 <= run.start() <= place for run in _IN_ORDER.finditer(letters))


def _ticked(sentences: list[str]) -> Iterator[Passage]:
    """The choices that a reply calls correct as it goes through them."""
    ticked, letter = [], None
    for sentence in sentences:
        listed = _LISTED_CHOICE.match(sentence)
        letter = listed[2] if listed else letter
        if letter and _TICK.search(sentence):
            ticked.append(letter)
    if ticked:
        yield Passage("ticked choice", " or ".join(dict.fromkeys(ticked)), is_marked=True)


def _opens_with_answer(first: str, last: str, question: str) -> bool:
    """Whether the first sentence takes up the question better than the last does. A tie goes to "The sum is 5"."""
    numbers = set(re.findall(r"\d+", first.replace(",", "")))
    repeats_data = numbers and numbers <= set(re.findall(r"\d+", question.replace(",", "")))
    if repeats_data and "**" not in first and not _is_phrase(first):
        return False
    lead = _echo(first, question) - _echo(last, question)
    is_a_statement = _is_phrase(first) and re.match(r"(?:The|There|It|That)\b.*\b(?:is|are|s)\b", first)
    return lead > 0 or (lead == 0 and bool(is_a_statement))


def _echo(sentence: str, question: str) -> int:
    """The words that it shares with what is asked in the end. The first, as "ways" in "how many ways", counts twice."""
    asked = _ASKING.split(_SENTENCE_END.split(question.strip()[-MAX_PASSAGE_CHARS:])[-1])[-1]
    wanted, said = _roots(asked), set(_roots(sentence))
    return sum(root in said for root in [*wanted[:1], *set(wanted)])


def _roots(text: str) -> list[str]:
    """Short enough that "missed" meets "miss"."""
    return [
        stem(word)[:4] for word in words_of(text) if len(word) > 2 and word.isalpha() and word.lower() not in FILLERS
    ]
