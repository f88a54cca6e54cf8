"""Words, without the differences that change no answer: case, accents, and English plurals."""

import re
import unicodedata

_FILLERS = """
    a about actually also an and answer approximately are as at be because been being believe both but by called
    certainly clearly considered correct course definitely did do does far final for from generally has have hence here
    i if in indeed is it its it's just known likely m mainly most mostly much my name named obviously of ok okay on one
    primarily probably question really s say simply since slightly so sure that the their them then there therefore
    these they think this those thus to usually was we well were what when where which who whose will with would you d
    he her him his she
"""
_PLURALS = (
    (r"(?<=\w{3})ies", "y"),
    (r"(?<=[cs]h)es|(?<=x)es|(?<=ss)es|(?<=\w\w[^sui])s", ""),
    # These go from the singular to the plural, which ends fewer other words.
    (r"(?<=\w{4}ri)on|(?<=\w{4})(?:um|ae)", "a"),
    (r"(?<=\w{4})us", "i"),
)
_ENDING = re.compile("|".join(rf"({ending})\Z" for ending, _ in _PLURALS))


def words_of(text: str) -> list[str]:
    """As written. `C++` and `3.5` are one word each."""
    bare = "".join(sign for sign in unicodedata.normalize("NFKD", text) if not unicodedata.combining(sign))
    bare = re.sub(r"(?<=\d) : (?=\d)", ":", bare)
    return re.findall(r"[^\W_]+(?:[.:]\d+)*(?:\+\+?|#)?", re.sub(r"(?<=\b\w)\.(?=\w\b)(?!\d)", "", bare))


def stem(word: str) -> str:
    """The same for a singular and its plural."""
    return _ENDING.sub(lambda ending: _PLURALS[(ending.lastindex or 1) - 1][1], word.casefold())


FILLERS = frozenset(_FILLERS.split())


def content_words(text: str) -> set[str]:
    return {stem(word) for word in words_of(text) if word.casefold() not in FILLERS}
