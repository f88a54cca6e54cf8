"""What is wrong with a set on its face, whatever any model answers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase as LETTERS

from flawline.errors import name_some
from flawline.questions._answers.numbers import number_key
from flawline.questions._items import CHOICE, choices_of, squeezed
from flawline.records import Item

CONFLICTING_KEYS, DUPLICATE, EQUAL_CHOICES = "conflicting_keys", "duplicate", "equal_choices"
_LOPSIDED_P = 0.01
_MOST_NAMED = 5


@dataclass(frozen=True)
class Sign:
    kind: str
    suspicion: float
    reason: str


def structural_signs(items: Sequence[Item]) -> dict[str, list[Sign]]:
    """By item id. A duplicate, or two equal wrong choices, leaves the key right, and so ranks low."""
    signs: dict[str, list[Sign]] = defaultdict(list)
    alike = defaultdict(list)
    for item in items:
        alike[squeezed(item.inputs["question"]).casefold(), *sorted(map(squeezed, choices_of(item)))].append(item)
        signs[item.id] += _equal_choices(item)
    for same in (each for each in alike.values() if len(each) > 1):
        is_conflict = len({_meaning_of_key(item) for item in same}) > 1
        for item in same:
            others = name_some([other.id for other in same[: _MOST_NAMED + 1] if other is not item], _MOST_NAMED)
            if is_conflict:
                signs[item.id].append(Sign(CONFLICTING_KEYS, 0.7, f"{others} asks the same, and the keys differ."))
            else:
                signs[item.id].append(Sign(DUPLICATE, 0.05, f"{others} asks the same."))
    return signs


def _meaning_of_key(item: Item) -> frozenset[object]:
    if item.kind == CHOICE:
        return frozenset(squeezed(choices_of(item)[LETTERS.index(letter)]) for letter in item.key["answers"])
    return frozenset(key.number.value if (key := number_key(each)) else each.casefold() for each in item.key["answers"])


def _equal_choices(item: Item) -> list[Sign]:
    """Case counts, since it tells apart formulae and genotypes."""
    letters = defaultdict(list)
    for letter, choice in zip(LETTERS, choices_of(item), strict=False):
        letters[squeezed(choice)].append(letter)
    signs = []
    for same in (each for each in letters.values() if len(each) > 1):
        told = f"The choices {' and '.join(same)} are the same"
        if set(same) & set(item.key["answers"]):
            signs.append(Sign(EQUAL_CHOICES, 0.7, f"{told}, and one of them is the key."))
        else:
            signs.append(Sign(EQUAL_CHOICES, 0.05, f"{told}."))
    return signs


@dataclass(frozen=True)
class KeyPositions:
    """How often each letter is the key, and would be if keys were placed at random."""

    counts: dict[str, int]
    expected: dict[str, float]
    p: float

    @property
    def is_lopsided(self) -> bool:
        return self.p < _LOPSIDED_P


def key_positions(items: Sequence[Item]) -> KeyPositions | None:
    """By a chi-squared test. None if no item has choices."""
    from scipy.stats import chisquare

    keyed = [item for item in items if item.kind == CHOICE]
    if not keyed:
        return None
    expected: dict[str, float] = defaultdict(float)
    for size, count in Counter(len(choices_of(item)) for item in keyed).items():
        for letter in LETTERS[:size]:
            expected[letter] += count / size
    counted = Counter(item.key["answers"][0] for item in keyed)
    counts = {letter: counted[letter] for letter in expected}
    return KeyPositions(counts, dict(expected), float(chisquare([*counts.values()], [*expected.values()]).pvalue))
