"""The similarity as it is defined, by plain dynamic programming."""


def windows(whole, other):
    """The matching words and the size of every window of `other`."""
    for start in range(len(other)):
        if start == 0 or other[start - 1].endswith((".", "!", "?")):
            row = list(range(len(whole) + 1))
            for j, word in enumerate(other[start:], 1):
                previous, row = row, [j]
                for i, own in enumerate(whole, 1):
                    row.append(min(previous[i] + 1, row[i - 1] + 1, previous[i - 1] + (own != word)))
                size = max(len(whole), j)
                yield size - row[-1], size


def plain_similarity(a, b, least=0):
    a, b = a.lower().split(), b.lower().split()
    found = [*windows(a, b), *windows(b, a)] if a and b else []
    return max((1 - (size - matching) / size for matching, size in found if matching >= least), default=0.0)
