"""The word-level similarity of FLAWS, and its strict form.

One text is taken whole, m words, against each window of the other that starts a sentence, j words. The window scores
1 - d / max(m, j), d being the Levenshtein distance in words. The similarity is the best score in either direction.
Here max(m, j) - d is called the window's matching words, and max(m, j) its size.
"""

from bisect import bisect_left
from itertools import repeat
from math import ceil

from rapidfuzz.distance import LCSseq, Levenshtein

THRESHOLD = 0.5
LEAST_MATCHING_WORDS = 8

Match = tuple[int, int]
"""Matching words and size. They are compared as integers, so that no rounding decides what is skipped."""
NO_MATCH: Match = (0, 1)
# All the words that one text has and the other lacks are alike to the distance, so they share a character.
_ONLY_FIRST, _ONLY_SECOND = "\0", "\1"
_MOST_SHARED_WORDS = 0x10FFFF - 2
_MOST_EXACT_WORDS = 1000


class Words:
    """A text, split once for all its comparisons."""

    __slots__ = ("distinct", "starts", "words")

    def __init__(self, text: str) -> None:
        self.words = text.lower().split()
        self.distinct = set(self.words)
        self.starts = [0, *[place for place, word in enumerate(self.words[:-1], 1) if word[-1] in ".!?"]]


def similarity(a: str, b: str) -> float:
    """From 0 to 1, and 0 if either text is empty. It equals the value of the FLAWS code."""
    return score_of(best_match(Words(a), Words(b)))


def score_of(match: Match) -> float:
    matching, size = match
    return 1 - (size - matching) / size


def strict_words(text: str) -> Words:
    """Without the separators of cells and rows, by which any stretch of a table would half match any other."""
    return Words(text.replace("&", " ").replace("\\\\", " "))


def strict_match(excerpt: Words, truth: Words, to_beat: Match = NO_MATCH) -> Match:
    """Only windows with enough matching words count, unless the excerpt holds the whole of a short truth."""
    is_held_whole = (
        0 < len(truth.words) < LEAST_MATCHING_WORDS and f" {' '.join(truth.words)} " in f" {' '.join(excerpt.words)} "
    )
    return best_match(excerpt, truth, to_beat, len(truth.words) if is_held_whole else LEAST_MATCHING_WORDS)


def best_match(a: Words, b: Words, to_beat: Match = NO_MATCH, least: int = 1) -> Match:
    """The best window that has `least` matching words, or `to_beat` itself if none is better."""
    if a.distinct.isdisjoint(b.distinct):
        return to_beat
    first, second = _encoded(a, b)
    common = LCSseq.similarity(first, second)
    directions = [(first, second, b.starts, _ONLY_SECOND), (second, first, a.starts, _ONLY_FIRST)]
    # The shorter text tends to score higher, and a high score early lets more be skipped.
    for whole, other, starts, unshared in directions if len(first) <= len(second) else reversed(directions):
        if common >= least and common * to_beat[1] > to_beat[0] * len(whole):
            to_beat = _directed(whole, other, starts, unshared, to_beat, least)
    return to_beat


def _match_in_bounded_time(excerpt: Words, truth: Words, to_beat: Match = NO_MATCH) -> Match:
    """As `best_match`, but that a very long excerpt's score is exact only from the threshold up, and else a floor.

    A window that reaches the threshold has at most twice the truth's words, so each stretch is searched by itself.
    """
    length = len(truth.words)
    if len(excerpt.words) <= max(_MOST_EXACT_WORDS, 2 * length) or not length:
        return best_match(excerpt, truth, to_beat)
    text, whole = _encoded(excerpt, truth)
    step, stretches = length // 4 + 1, {}
    for first in range(0, len(text), step):
        starts = excerpt.starts[bisect_left(excerpt.starts, first) : bisect_left(excerpt.starts, first + step)]
        if starts:
            stretch = text[first : starts[-1] + 2 * length]
            # A model that loops writes the same stretch many times.
            stretches[stretch, tuple(start - first for start in starts)] = LCSseq.similarity(whole, stretch)
    ranked = sorted(stretches.items(), key=lambda entry: -entry[1])
    for rank, ((stretch, offsets), common) in enumerate(ranked):
        if common * to_beat[1] <= to_beat[0] * length or (rank > 0 and common < THRESHOLD * length):
            break
        least = ceil(THRESHOLD * length) if rank > 0 else 1
        to_beat = _directed(whole, stretch, list(offsets), _ONLY_FIRST, to_beat, least)
    return to_beat


def _encoded(a: Words, b: Words) -> tuple[str, str]:
    """With a character for each word."""
    shared = a.distinct & b.distinct
    if len(shared) > _MOST_SHARED_WORDS:
        raise ValueError(f"the texts share over {_MOST_SHARED_WORDS:,} different words")
    code = dict(zip(shared, map(chr, range(2, len(shared) + 2)), strict=True)).get
    return "".join(map(code, a.words, repeat(_ONLY_FIRST))), "".join(map(code, b.words, repeat(_ONLY_SECOND)))


def _least_size(whole: str, window: str, matching: int) -> int:
    """How far a window that is longer than the whole can be shortened with no loss of matching words."""
    sizes = range(len(whole) + 1, len(window) + 1)
    return sizes[bisect_left(sizes, matching, key=lambda size: size - Levenshtein.distance(whole, window[:size]))]


def _directed(whole: str, other: str, starts: list[int], unshared: str, best: Match, least: int) -> Match:
    length, distance = len(whole), Levenshtein.distance
    for start in starts:
        matching = length - distance(whole, other[start : start + length])
        if matching >= least and matching * best[1] > best[0] * length:
            best = matching, length

    for start in starts:
        # Up to the whole's length. A word less lowers the distance by one at most, and a last word that the whole
        # lacks never helps.
        needed = max(best[0] * length // best[1] + 1, least)
        window = other[start : start + length].rstrip(unshared)
        if LCSseq.similarity(whole, window) >= needed:
            while len(window) >= needed:
                matching = length - distance(whole, window)
                if matching >= needed:
                    best, needed = (matching, length), matching + 1
                window = window[: matching - needed].rstrip(unshared)

        # Beyond it. A shorter window has no more matching words, which bounds the size at which it can win.
        size, matching = len(other) - start, length
        while matching >= least:
            if best[0]:
                size = min(size, (matching * best[1] - 1) // best[0])
            if size <= length:
                break
            matching = size - distance(whole, other[start : start + size])
            if matching >= least and matching * best[1] > best[0] * size:
                size = _least_size(whole, other[start : start + size], matching)
                best = matching, size
            size -= 1
    return best
