"""The disk and the memory that 200 papers of 200 kB take, from the freeze to the report, with one model.

Run: python perf/long_texts.py [FOLDER]    A folder that is named is kept.
Exits 1 if the project takes over 150 MB, or a command over 1 GB.
"""

import re
import sys
import tempfile
from pathlib import Path
from random import Random

from measuring import FLAWLINE, measure

from flawline.papers.demonstration import PAPERS, load_paper
from flawline.papers.markers import write_reply
from tests.support.loopback import Loopback

COUNT, PAPER_BYTES, PARAGRAPH_WORDS = 200, 200_000, 120
MOST_DISK_MB, MOST_MEMORY_MB = 150, 1000
FREEZE = [FLAWLINE, "freeze", "papers", "--split", "own", "--from", "papers"]
RUN = [FLAWLINE, "run", "papers", "--split", "own"]


def write_papers(folder: Path) -> None:
    """A built-in paper, with words in a random order to fill it: no two share those, and they compress badly."""
    texts = [load_paper(name).text for name in PAPERS["eval"]]
    words = re.findall(r"\b[a-z]{2,}\b", " ".join(texts))
    for number in range(COUNT):
        random, text = Random(number), texts[number % len(texts)]
        filling = "\\section{Discussion}\n"
        while len(text) + len(filling) < PAPER_BYTES:
            filling += " ".join(random.choices(words, k=PARAGRAPH_WORDS)).capitalize() + ".\n\n"
        (folder / f"p{number}").mkdir(parents=True)
        (folder / f"p{number}" / "main.tex").write_text(text.replace("\\end{document}", filling + "\\end{document}"))


def megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file()) / 1e6


def main(folder: Path) -> int:
    provider = Loopback()
    provider.respond = lambda request: write_reply([request.prompt[5000:5300]], "")
    write_papers(folder / "papers")
    (folder / "flawline.toml").write_text(provider.model())
    usages = {"freeze": measure(FREEZE, folder), "run": measure(RUN, folder)}
    print(f"{COUNT} papers, with up to four errors planted in each, made {len(provider.requests)} calls")
    for name, usage in usages.items():
        print(f"{name:8}{usage}")
    data = folder / "flawline-data"
    for part in sorted(data.iterdir(), key=megabytes, reverse=True)[:6]:
        print(f"{megabytes(part):6.1f} MB  {part.name}")
    print(f"{megabytes(data):6.1f} MB in all")
    return int(megabytes(data) > MOST_DISK_MB or max(usage.peak_mb for usage in usages.values()) > MOST_MEMORY_MB)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else temporary)))
