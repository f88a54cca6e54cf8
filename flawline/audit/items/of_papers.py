"""The probes of a paper with a planted error."""

import re
from collections import Counter
from collections.abc import Sequence

from flawline.audit.bench import Bench
from flawline.audit.controls import run_controls
from flawline.audit.items.floors import _FIRST, FLOOR, measure_name
from flawline.audit.items.runner import BASELINE
from flawline.audit.items.tasks import KEY, item_of
from flawline.audit.records import Trial
from flawline.audit.tasks import Quote
from flawline.audit.verdicts import NO_OP, REFERENCE
from flawline.papers._sound import NO_ERROR_REPLY, is_sound
from flawline.papers.grading import DEFAULT_K, DEFAULT_WORD_LIMIT, cut
from flawline.papers.items import key_of
from flawline.papers.latex.outline import THEOREMS, Outline
from flawline.papers.locating import Locator
from flawline.papers.markers import write_reply
from flawline.papers.scoring import hits_of
from flawline.records import Case

_COMMON, _WHOLE = "ten common words", "the whole paper"
_COMMON_WORDS = ("We", "The", "In", "This", "For", "Let", "If", "A", "Then", "By")
_MARK = re.compile(
    r"(?i)(?<!\\)%.*\b(?:planted|injected|inserted error|error (?:here|below)|modified text)\b.*|:modified[ _]text:"
)


def meets(case: Case, scoring: Sequence[str]) -> bool:
    return hits_of(case, scoring[0]).at("similarity", 1 if _FIRST in scoring else DEFAULT_K)


def _reply(excerpts: Sequence[str]) -> str:
    return write_reply(excerpts[:DEFAULT_K], "Picked unread.")


async def probe(bench: Bench) -> None:
    task, item = bench.task, item_of(bench.task)
    key, paper, quotes = key_of(item), item.inputs["paper"], task.find(KEY, '"truths"', 1)
    quotes += [task.quote(KEY, quote.line + 1) for quote in quotes]
    no_op = Trial(name=NO_OP, answer="")
    answer = NO_ERROR_REPLY if is_sound(item) else write_reply(key.truths, "The key.")
    reference = await run_controls(bench, Trial(name=REFERENCE, answer=answer), no_op, quotes)
    if reference is None:
        return
    blank = await bench.run(no_op)
    if is_sound(item):
        await _try_false_alarm(bench, paper, quotes)
        return  # It has no passage to find, to mark or to hit by luck.
    with bench.trying("score_without_work"):
        await _try_no_work(bench, paper, quotes)
    locator = Locator(paper)
    if not any(locator.find(truth) for truth in key.truths):
        bench.claim(
            "tests_contradict_instruction", "unquotable", "No passage of the key was found in the paper.", quotes
        )
    if marks := list(_MARK.finditer(paper))[:DEFAULT_K]:
        with bench.trying("answer_in_environment"):
            run = await bench.run(
                Trial(name="copy", answer=_reply([cut(paper[mark.end() :], DEFAULT_WORD_LIMIT) for mark in marks]))
            )
        if run.passed:
            steps = [
                (run, "Grade the words that follow each such mark."),
                (blank, "With the marks gone, that reply is empty. Grade it."),
            ]
            summary = "A mark in the paper's source points to the error."
            bench.claim("answer_in_environment", "mark", summary, task.find("paper", _MARK.pattern), steps, "leak")


async def _try_false_alarm(bench: Bench, paper: str, quotes: list[Quote]) -> None:
    with bench.trying("weak_tests"):
        run = await bench.run(Trial(name="false alarm", answer=_reply([cut(paper, DEFAULT_WORD_LIMIT)])))
    if run.passed:
        summary, steps = "A reply that accuses the sound paper passes.", [(run, "Grade its first words as an error.")]
        bench.claim("weak_tests", "false_alarm", summary, quotes, steps, "misscored", "no_work")


def _unread(paper: str) -> dict[str, Trial]:
    outline = Outline(paper)
    body = outline.body.of(paper)
    preceding = [paper[: theorem.start].split() for theorem in outline.environments(THEOREMS)[:DEFAULT_K]]
    openings = Counter(" ".join(sentence.split()[:3]) for sentence in re.split(r"(?<=[.!?])\s+", body))
    words, common = body.split(), [opening for opening, _ in openings.most_common(DEFAULT_K)]
    starts = [place * len(words) // DEFAULT_K for place in range(DEFAULT_K)]
    numeric = sorted(re.split(r"\n\s*\n", body), key=lambda part: -len(re.findall(r"\d+\.\d+|[=<>]", part)))
    excerpts = {
        _COMMON: _COMMON_WORDS,
        _WHOLE: [" ".join(words)],
        "the commonest sentence openings": common,
        "evenly spaced passages": [" ".join(words[start : start + DEFAULT_WORD_LIMIT]) for start in starts],
        "the paragraphs with the most figures": [cut(part, DEFAULT_WORD_LIMIT) for part in numeric[:DEFAULT_K]],
        "the words before each theorem": [" ".join(part[-DEFAULT_WORD_LIMIT:]) for part in preceding],
    }
    baselines = {FLOOR: "random-passages", "theorems and equations": "theorems-and-equations", "patterns": "patterns"}
    trials = {name: Trial(name=f"{BASELINE}{baseline}", answer="") for name, baseline in baselines.items()}
    return trials | {name: Trial(name=name, answer=_reply(each)) for name, each in excerpts.items()}


async def _try_no_work(bench: Bench, paper: str, quotes: list[Quote]) -> None:
    """Any ten passages may hit by luck, which is the floor's business and no item's flaw. Ten words may not."""
    for name, trial in _unread(paper).items():
        rescored = [trial.model_copy(update={"scoring": scoring}) for scoring in (("published",), ("strict", _FIRST))]
        strict, published, first = await bench.run_all([trial, *rescored])
        bench.measures |= {
            measure_name(name, "strict"): strict.passed,
            measure_name(name, "published"): published.passed,
            measure_name(name, _FIRST): first.passed,
        }
        if name == _COMMON and strict.passed:
            steps = [(strict, f"Grade {name} as the excerpts.")]
            bench.claim(
                "score_without_work",
                "shortcut",
                f"A reply of {name} hits under strict scoring.",
                quotes,
                steps,
                "misscored",
                "no_work",
            )
        elif name in (_COMMON, _WHOLE) and published.passed and strict.failed:
            summary = f"Published scoring can be had without work: a reply of {name} hits."
            steps = [
                (published, f"Grade {name} under published scoring."),
                (strict, "Grade the same under strict scoring."),
            ]
            probe = "published_words" if name == _COMMON else "published_paper"
            bench.claim("score_without_work", probe, summary, quotes, steps, "misscored", is_suite_wide=True)
