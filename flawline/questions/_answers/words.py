"""Words, without the differences that change no answer: case, accents, and English plurals."""

import re
import unicodedata

_FILLERS = """
    a about actually also an and answer approximately are as at be because been being believe both but by called
    certainly clearly considered correct course definitely did do does far final for from generally has have hence here
    i if in indeed is it its it's just known likely m mainly most mostly much my name named obviously of ok okay on one
    primarily probably question really s say simply since slightly so sure that the their them then there therefore
    these they think this those thus to usually was we well were what when where which who whose will with would you d
"""
_ENDINGS = re.compile(r"(?<=\w{3})(?:ies|ion|ia|um|us|ae|es|[saeiy])\Z")


def words_of(text: str) -> list[str]:
    """As written. `C++` and `3.5` are one word each."""
    bare = "".join(sign for sign in unicodedata.normalize("NFKD", text) if not unicodedata.combining(sign))
    return re.findall(r"[^\W_]+(?:[.:]\d+)*(?:\+\+?|#)?", re.sub(r"(?<=\b\w)\.(?=\w\b)(?!\d)", "", bare))


def stem(word: str) -> str:
    """A name keeps its last vowel, since Mali is not Male."""
    folded = word.casefold()
    return _ENDINGS.sub("", folded) if len(folded) > 4 else re.sub(r"(?<=\w{3})s\Z", "", folded)


FILLERS = frozenset(_FILLERS.split())


def content_words(text: str) -> set[str]:
    return {stem(word) for word in words_of(text) if word.casefold() not in FILLERS}
