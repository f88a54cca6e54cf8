"""The whole report, from its leaves up to its first page. A part is drawn only if what it rests on has changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial
from typing import Protocol

from flawline.digests import digest
from flawline.records import Json
from flawline.report import addresses
from flawline.report._falls import Series, compare_nights
from flawline.report._public import public_audit, public_split
from flawline.report.board import Board
from flawline.report.content import AuditReport, SplitReport
from flawline.report.downloads import SCORE_COLUMNS, _summary, score_rows
from flawline.report.listing import Write
from flawline.report.pages import Pages
from flawline.report.rendering import design_version, render
from flawline.report.tally import Tally
from flawline.spreadsheets import as_csv

MOST_INDEX_BYTES = 1_900_000
_MOST_OVERVIEW_BYTES = 1_200_000


class Folder(Protocol):
    def part(self, name: str, version: str, draw: Callable[[Write], Json]) -> Json:
        """What `draw` returns, or returned before if the files that it wrote stand at this version."""


@dataclass(frozen=True)
class _Drawn:
    board: Board
    version: str
    facts: Json
    reply_bytes: int


class Site:
    """`code` is a digest of the code that draws it."""

    def __init__(self, folder: Folder, pages: Pages, code: str) -> None:
        self._folder, self._pages, self._design = folder, pages, [code, design_version(), pages.is_public]

    def draw(self, splits: Sequence[SplitReport], audits: Sequence[AuditReport], built_at: str) -> None:
        if self._pages.is_public:
            splits, audits = list(map(public_split, splits)), list(map(public_audit, audits))
        drawn = self._splits([split for split in splits if split.evaluations], audits)
        for audit in audits:
            self._audit(audit, next((each.board for each in drawn if each.board.audit is audit), None))
        models = sorted({run.model for each in drawn for run in each.board.split.evaluations})
        for model in models:
            self._model(model, [each for each in drawn if any(run.model == model for run in each.board.rows)])
        version = [built_at, [each.version for each in drawn]]
        self._part(addresses.INDEX, version, partial(self._index, drawn, audits, models, built_at))

    def _part(self, name: str, version: object, draw: Callable[[Write], Json]) -> Json:
        return self._folder.part(name, digest([self._design, version]), draw)

    def _runs(self, split: SplitReport) -> dict[str, Json]:
        """What each run's page returned, by run name."""
        return {
            addresses.run_name(split, each): self._part(
                addresses.run_page(split, each),
                [split.dataset_hash, each.version],
                partial(self._pages.run, split, each),
            )
            for each in split.evaluations
        }

    def _splits(self, splits: Sequence[SplitReport], audits: Sequence[AuditReport]) -> list[_Drawn]:
        runs = [self._runs(split) for split in splits]
        boards: list[Board] = []

        @cache
        def compare(name: str) -> list[Series]:
            namesakes = [(board.split, board.tally) for board in boards if board.split.split == name]
            return compare_nights(namesakes, self._pages.analyses.watch(name))

        for split, own in zip(splits, runs, strict=True):
            tallies = {name: Tally(**facts["tally"]) for name, facts in own.items()}
            nights = partial(compare, split.split)
            boards.append(Board(split, tallies, audits, is_public=self._pages.is_public, compare=nights))
        return [self._split(board, own) for board, own in zip(boards, runs, strict=True)]

    def _split(self, board: Board, runs: Mapping[str, Json]) -> _Drawn:
        split = board.split
        version = digest(
            [
                [split.dataset_hash, split.source, {name: asdict(finding) for name, finding in split.checks.items()}],
                [[each.version, dict(each.split_sizes)] for each in split.evaluations],
                board.audit and [board.audit.suite, board.audit.state, list(board.audit.flawed_item_ids)],
                board.audit and {title: [each.successes, each.n] for title, each in board.audit.corrected.items()},
                self._pages.analyses.version(split),
            ]
        )
        facts = self._part(addresses.benchmark_page(split), version, partial(self._pages.split, board))
        if not self._pages.is_public:
            files = {name: each["rows"] for name, each in runs.items()}
            self._part(addresses.item_page(split), [version, files], partial(self._pages.items, board, files))
        return _Drawn(board, version, facts, sum(facts["size"] for facts in runs.values()))

    def _audit(self, audit: AuditReport, board: Board | None) -> None:
        self._part(
            addresses.audit_page(audit.suite), [repr(audit), bool(board)], partial(self._pages.audit, audit, board)
        )

    def _model(self, model: str, drawn: Sequence[_Drawn]) -> None:
        versions, boards = [each.version for each in drawn], [each.board for each in drawn]
        self._part(addresses.model_page(model), versions, partial(self._pages.model, model, boards))

    def _index(
        self, drawn: Sequence[_Drawn], audits: Sequence[AuditReport], models: list[str], built_at: str, write: Write
    ) -> Json:
        """It holds as many leaderboards as fit and, if they all fit too, every reply."""
        drops = [(each.board, drop["text"]) for each in drawn for drop in each.facts["drops"]]
        summary = _summary(drops, [each.facts["markdown"] for each in drawn])
        scores = [row for each in drawn for row in score_rows(each.board, each.board.split.evaluations)]
        overviews, room = [], _MOST_OVERVIEW_BYTES
        for each in drawn:
            if (size := _size(each.facts["overview"])) <= room:
                overviews.append(each)
                room -= size

        def page(embedded: Sequence[tuple[Board, list[str]]]) -> str:
            values = {"drawn": drawn, "overviews": overviews, "audits": audits, "models": models, "embedded": embedded}
            shown = {"built_at": built_at, "summary": summary, "is_public": self._pages.is_public}
            return render("index.html", root="", **values, **shown)

        index = page(())
        if drawn and _size(index) + sum(each.reply_bytes for each in drawn) <= MOST_INDEX_BYTES:
            whole = page([(each.board, self._embedded(each.board)) for each in drawn])
            index = whole if _size(whole) <= MOST_INDEX_BYTES else index
        write("summary.md", summary)
        write("scores.csv", as_csv(SCORE_COLUMNS, scores))
        write(addresses.INDEX, index)
        return {}

    def _embedded(self, board: Board) -> list[str]:
        shown = set(map(id, board.rows))
        return [
            self._part(
                f"embedded/{addresses.run_name(board.split, each)}",
                [board.split.dataset_hash, each.version, board.headline.name],
                partial(self._pages.embedded_run, board, each),
            )["html"]
            for each in (*board.rows, *(each for each in board.split.evaluations if id(each) not in shown))
        ]


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
