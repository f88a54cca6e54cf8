"""The subsets of a release: each one's index, items and stored replies."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from flawline.errors import RefusedInput, name_some, suggest
from flawline.papers.items import Key, make_item
from flawline.papers.markers import bodies, read_location
from flawline.papers.release.archive import Archive, Member
from flawline.reading.text import parse_json
from flawline.records import Item

_FOLDERS = ("inserted_error", "evaluation_errors")
_PUBLISHED = {
    "openai_all.json": ("ALL_OPENAI", "gpt-5-2025-08-07"),
    "gemini_all.json": ("ALL_GEMINI", "gemini-2.5-pro"),
}
_NOT_REPLIES = ("_score", "_comparison")


@dataclass(frozen=True)
class Subset:
    """`files` are named from the subset's folder. `claims` gives the claim at which each paper was altered."""

    name: str
    planter: str
    claims: dict[str, int]
    files: dict[str, Member]
    index: Member

    def item_id(self, paper: str) -> str:
        return f"{paper}_{self.claims[paper]}_{self.planter}"

    def item(self, paper: str) -> Item | None:
        """None if the release gives it no truth."""
        stem = f"altered_papers/{paper}/altered_{self.claims[paper]}"
        inserted = self._text(f"inserted_error/{self.item_id(paper)}.txt", paper)
        category, located = read_location(self._text(f"location_error/{self.item_id(paper)}.txt", paper))
        if not (truths := [*bodies(inserted, "modified_text"), *located]):
            return None
        explanation, originals = " ".join(bodies(inserted, "explanation")), bodies(inserted, "original_text")
        key = Key(paper, truths, explanation, category, self.planter, originals, subset=self.name)
        # The FLAWS code sends the compressed copy where there is one.
        pdf = next((name for name in (f"{stem}_small.pdf", f"{stem}.pdf") if name in self.files), None)
        reference = {"subset": self.name, "file": pdf, "bytes": self.files[pdf].size} if pdf else None
        return make_item(self.item_id(paper), "flaws", self._text(f"{stem}.tex", paper), key, reference)

    def replies(self) -> Iterator[tuple[str, str, Member]]:
        """The model, the item's id and the file. Replies about other claims of a paper belong to no item."""
        prefixes = {f"evaluation_errors/{paper}_{claim}_": paper for paper, claim in self.claims.items()}
        for name, member in self.files.items():
            if name.startswith("evaluation_errors/") and name.endswith(".txt") and not name[:-4].endswith(_NOT_REPLIES):
                ends = [found.end() for found in re.finditer("_", name) if name[: found.end()] in prefixes]
                if ends:
                    yield name[ends[-1] : -4], self.item_id(prefixes[name[: ends[-1]]]), member

    def _text(self, name: str, paper: str) -> str:
        if name not in self.files:
            raise RefusedInput(
                f"{self.index.place}: it lists {paper}, and {name} is missing. Restore the file, or leave the paper "
                "out with a --tune-list that names the papers of both tune and eval."
            )
        return self.files[name].text()


def find_subsets(archive: Archive, wanted: str | None = None) -> list[Subset]:
    """With none wanted, the two published ones, or else all. There are none if the archive is not a release."""
    roots = {name.rpartition(f"/{folder}/")[0] for name in archive.members for folder in _FOLDERS} - {""}
    indexes = {}
    for root in sorted(roots):
        files = {name[len(root) + 1 :]: each for name, each in archive.members.items() if name.startswith(f"{root}/")}
        found = [name for name in files if "/" not in name and name.endswith(".json")]
        found = [name for name in found if name in _PUBLISHED] or found
        name = _PUBLISHED[found[0]][0] if found and found[0] in _PUBLISHED else PurePosixPath(root).name
        indexes[name] = (root, found, files)
    names = [name for name, _ in _PUBLISHED.values() if name in indexes] or list(indexes)
    if wanted and indexes:
        names = [name for name in indexes if name.lower() in (wanted.lower(), f"all_{wanted.lower()}")]
        if not names:
            known = [name.lower().removeprefix("all_") for name in indexes]
            raise RefusedInput(f"{archive.location} has no subset {wanted!r}.{suggest(wanted, known)}")
    return [_subset(name, *indexes[name]) for name in names]


def _subset(name: str, root: str, indexes: list[str], files: dict[str, Member]) -> Subset:
    if len(indexes) != 1:
        found = name_some(indexes) or "none"
        raise RefusedInput(f"{root}: a subset needs one index, such as openai_all.json, and this has {found}.")
    index = files[indexes[0]]
    listed = parse_json(index.text(), Path(index.place))
    if not isinstance(listed, dict) or not listed:
        raise RefusedInput(f'{index.place}: the index must give each paper\'s claim, as in {{"2502.03444v2": 3}}.')
    for paper, claim in listed.items():
        if not re.fullmatch(r"[0-9]{1,6}(?:\.0)?", str(claim).strip()):
            raise RefusedInput(f"{index.place}: the claim of {paper} is {claim!r}, and must be a whole number.")
    claims = {paper.strip(): int(float(claim)) for paper, claim in sorted(listed.items())}
    planter = _PUBLISHED[indexes[0]][1] if indexes[0] in _PUBLISHED else _commonest_planter(claims, files)
    return Subset(name, planter, claims, files, index)


def _commonest_planter(claims: dict[str, int], files: dict[str, Member]) -> str:
    """The model that the files of inserted errors are named after."""
    prefixes, counts = (
        {f"inserted_error/{paper}_{claim}" for paper, claim in claims.items()},
        defaultdict[str, int](int),
    )
    for name in files:
        for found in re.finditer("_", name):
            counts[name[found.end() :].removesuffix(".txt")] += name[: found.start()] in prefixes
    return max(sorted(counts), key=counts.__getitem__, default="unknown")
