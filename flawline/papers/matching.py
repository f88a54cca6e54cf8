"""The word-level similarity of FLAWS, and its strict form.

One text is taken whole, m words, against each window of the other that starts a sentence, j words. The window scores
1 - d / max(m, j), d being the Levenshtein distance in words. The similarity is the best score in either direction.
Here max(m, j) - d is called the window's matching words, and max(m, j) its size.
"""

from rapidfuzz.distance import LCSseq, Levenshtein

THRESHOLD = 0.5
LEAST_MATCHING_WORDS = 8

Match = tuple[int, int]
"""Matching words and size. They are compared as integers, so that no rounding decides what is skipped."""
NO_MATCH: Match = (0, 1)
# All the words that one text has and the other lacks are alike to the distance, so they share a character.
_ONLY_FIRST, _ONLY_SECOND = "\0", "\1"
_MOST_SHARED_WORDS = 0x10FFFF - 2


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
    shared = a.distinct & b.distinct
    if not shared:
        return to_beat
    if len(shared) > _MOST_SHARED_WORDS:
        raise ValueError(f"the texts share over {_MOST_SHARED_WORDS:,} different words")
    code = dict(zip(shared, map(chr, range(2, len(shared) + 2)), strict=True)).get
    first = "".join([code(word, _ONLY_FIRST) for word in a.words])
    second = "".join([code(word, _ONLY_SECOND) for word in b.words])
    common = LCSseq.similarity(first, second)
    directions = [(first, second, b.starts, _ONLY_SECOND), (second, first, a.starts, _ONLY_FIRST)]
    # The shorter text tends to score higher, and a high score early lets more be skipped.
    for whole, other, starts, unshared in directions if len(first) <= len(second) else reversed(directions):
        if common >= least and common * to_beat[1] > to_beat[0] * len(whole):
            to_beat = _directed(whole, other, starts, unshared, to_beat, least)
    return to_beat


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
                best = matching, size
            size -= 1
    return best
