"""For each mutant of a regular expression that treats the tested texts alike, a text on which it differs.

The texts that it tries are the tested ones, with a number or two replaced by others that the task uses.
"""

from __future__ import annotations

import itertools
import json
import re
import sys
import time
from collections.abc import Iterator

_SECONDS = 15


def _replaced(text: str, changes: list) -> str:
    for (start, end), number in sorted(changes, reverse=True):
        text = text[:start] + (number.zfill(end - start) if text[start] == "0" else number) + text[end:]
    return text


def _at_bounds(job: dict, text: str) -> Iterator[tuple]:
    """Each with the texts that have one less and one more."""
    spans = [found.span() for found in re.finditer(r"\d+", text)][:12]
    for bound, span in itertools.product(job["bounds"], spans):
        # A limit may hold only beside another number, as a day does beside its month.
        touching = [each for each in spans if 1 in (each[0] - span[1], span[0] - each[1])]
        others = [[(each, n)] for each in touching for n in job["numbers"] if len(n) == each[1] - each[0]]
        for other in [[], *others]:
            at, *beside = (_replaced(text, [(span, str(n)), *other]) for n in (bound, bound - 1, bound + 1))
            yield bound, at, beside


def _varied(job: dict, text: str) -> Iterator[str]:
    for found in list(re.finditer(r"\d{1,18}", text))[:12]:
        same_length = [number for number in job["numbers"] if len(number) == len(found[0])]
        for number in (*same_length, str(int(found[0]) + 1), f"{found[0]}0"):
            yield _replaced(text, [(found.span(), number)])
    for found in list(re.finditer(r"\S+", text))[:12]:
        start, end = found.span()
        yield from (f"{text[:start]}x{text[start:]}", f"{text[:end]}x{text[end:]}", text[: end - 1] + text[end:])


def _witnesses(job: dict) -> list:
    def result(pattern: re.Pattern, text: str) -> object:
        return bool(pattern.fullmatch(text)) if job["is_whole"] else pattern.findall(text)

    reference, alive, found = re.compile(job["source"], re.M), {}, {}
    for place, source in enumerate(job["mutants"]):
        try:
            mutant = re.compile(source, re.M)
        except re.error:
            continue
        if all(result(mutant, text) == result(reference, text) for text in job["texts"]):
            alive[place] = mutant
    matched = [text for text in job["texts"] if result(reference, text)]
    limits = (each for text in matched for each in _at_bounds(job, text))
    others: Iterator[tuple] = ((None, each, []) for text in matched for each in _varied(job, text))
    for tried in (limits, others):
        deadline = time.process_time() + _SECONDS
        for bound, text, beside in tried:
            if time.process_time() > deadline:
                break
            ours = result(reference, text)
            if beside and not ours:
                continue
            for place, mutant in list(alive.items()):
                theirs = result(mutant, text)
                if theirs != ours and all(result(mutant, each) == result(reference, each) for each in beside):
                    found[place] = [place, repr(text), repr(ours), repr(theirs), bound]
                    del alive[place]
    return list(found.values())


if __name__ == "__main__":
    for witness in _witnesses(json.loads(sys.argv[1])):
        print("@@witness", json.dumps(witness))
