"""A manuscript from the text of a PDF."""

import io
import logging
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from flawline._manuscripts.manuscript import Manuscript, Place
from flawline.errors import RefusedInput, name_some
from flawline.reading.text import read_bytes

MAX_PAGES = 2000
# A scan may still have a stamp, a header or a page number as text.
_LEAST_PAGE_WORDS = 15
# What the letters of a bitmap font come out as.
_PICTOGRAM = re.compile("[\u2460-\u27bf\ue000-\uf8ff\ufffd]")
_MOST_PICTOGRAM_SHARE = 0.2
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Where TeX's T1 fonts have them, which is what a PDF without a map to Unicode gives.
_T1_SIGNS = str.maketrans({"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl", "\x15": "–"})
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")
_NOTE = "A PDF has lost the markup of its formulae and tables, so the rules see less than they would in its sources"


class _Page(NamedTuple):
    text: str
    has_picture: bool

    @property
    def has_text(self) -> bool:
        return len(self.text.split()) >= _LEAST_PAGE_WORDS


def read_pdf(path: Path, shown: str) -> Manuscript:
    pages = _pages_of(read_bytes(path), shown)
    pictures = [number for number, page in enumerate(pages, 1) if page.has_picture and not page.has_text]
    text, places = "", []
    for number, page in enumerate(pages, 1):
        places.append(Place(len(text), shown, number))
        text += f"{page.text}\n\n"
    is_scan = not text.strip() or (pictures and not any(page.has_text for page in pages))
    if is_scan or len(_PICTOGRAM.findall(text)) > _MOST_PICTOGRAM_SHARE * len(text):
        raise RefusedInput(
            f"{shown}: this PDF has no text that can be read, as when it is scanned or set in bitmap fonts. Give "
            "its sources, or add text to it with OCR (ocrmypdf does that)."
        )
    gaps = [f"These pages have a picture and no text, as a scan has: {name_some(pictures)}."] if pictures else []
    return Manuscript(shown, "pdf", text, places, is_whole=not gaps, notes=[_NOTE], gaps=gaps)


def _pages_of(content: bytes, shown: str) -> list[_Page]:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # It warns of each oddity that it has mended.
    try:
        pages = PdfReader(io.BytesIO(content)).pages
        if len(pages) > MAX_PAGES:
            raise RefusedInput(f"{shown}: the PDF is over the limit of {MAX_PAGES:,} pages.")
        texts = [_cleaned(page.extract_text()) for page in pages]
        return [_Page(text, len(page.images) > 0) for text, page in zip(texts, pages, strict=True)]
    except (FileNotDecryptedError, DependencyError) as error:
        raise RefusedInput(f"{shown}: the PDF is encrypted. Save a copy without a password.") from error
    except RefusedInput:
        raise
    except Exception as error:  # On a damaged file pypdf raises nearly any kind.
        raise RefusedInput(f"{shown}: this is no PDF, or a damaged one ({error}).") from error


def _cleaned(text: str) -> str:
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text.translate(_T1_SIGNS))
    return _UNPRINTABLE.sub(" ", text).strip()
