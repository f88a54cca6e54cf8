"""Draws each kind of page. A `Part` is its files, and what the pages above it need to know without drawing it again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from flawline.records import Json
from flawline.report import addresses
from flawline.report.board import Board
from flawline.report.charts import interval_chart, outcome_chart
from flawline.report.content import AuditReport, Evaluation, Section, SplitReport
from flawline.report.downloads import SCORE_COLUMNS, markdown_of, score_rows
from flawline.report.findings import findings_of
from flawline.report.listing import MOST_INLINE_BYTES, Listing
from flawline.report.rendering import csv_link, render
from flawline.report.rows import item_listing, task_listing
from flawline.report.standing import without_old_nights
from flawline.report.tally import tally_of
from flawline.report.trends import trend_chart


@dataclass(frozen=True)
class Part:
    files: Mapping[str, str | bytes]
    facts: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Analyses:
    """Sections that rest on the project's settings. `version` changes whenever those do."""

    version: str = ""
    contrasts: Callable[[SplitReport], Sequence[Section]] = lambda split: ()
    drift: Callable[[SplitReport], Sequence[Section]] = lambda split: ()


@dataclass(frozen=True)
class Pages:
    is_public: bool
    analyses: Analyses

    def run(self, split: SplitReport, each: Evaluation) -> Part:
        tally, listing = tally_of(split.benchmark, each), item_listing(split.benchmark, each, self.is_public)
        board = Board(replace(split, evaluations=[each]), {addresses.run_name(split, each): tally})
        facts = {"tally": asdict(tally), "size": listing.size}
        page = self._page("run.html", board=board, each=each, listing=_fitted(listing))
        return Part({**listing.files, addresses.run_page(split, each): page}, facts)

    def embedded_run(self, board: Board, each: Evaluation) -> Part:
        listing = item_listing(board.benchmark, each, self.is_public)
        return Part({}, {"html": self._page("embedded.html", root="", board=board, each=each, listing=listing)})

    def split(self, board: Board) -> Part:
        split, findings = board.split, findings_of(board)
        recent = replace(split, evaluations=without_old_nights(split.evaluations))
        sections = [*self.analyses.contrasts(recent), *split.benchmark.report_sections(recent.evaluations)]
        shared: Json = {
            "board": board,
            "findings": findings,
            "outcomes": outcome_chart(split.benchmark, board.rows),
            "trend": trend_chart(board) if board.nights else None,
            "sound": [board.without_flawed(each) for each in board.rows] if board.has_flawed_items else None,
        }
        files = {}
        if board.nights:
            drift = self.analyses.drift(split)
            files[addresses.trend_page(split)] = self._page("trend.html", **shared, **self._shown(drift))
        intervals = interval_chart(board.headline, board.rows) if board.headline.is_rate else None
        page = self._page("benchmark.html", **shared, **self._shown(sections), intervals=intervals)
        facts = {
            "findings": [asdict(sentence) for sentence in findings],
            "overview": self._page("overview.html", root="", **shared),
            "markdown": markdown_of(board, findings),
        }
        return Part({**files, addresses.benchmark_page(split): page}, facts)

    def model(self, model: str, boards: Sequence[Board]) -> Part:
        runs = [(board, [each for each in board.split.evaluations if each.model == model]) for board in boards]
        return Part({addresses.model_page(model): self._page("model.html", model=model, runs=runs)})

    def audit(self, audit: AuditReport, board: Board | None) -> Part:
        listing = _fitted(task_listing(audit, self.is_public))
        page = self._page("audit.html", audit=audit, board=board, listing=listing, **self._shown(audit.sections))
        return Part({**listing.files, addresses.audit_page(audit.suite): page})

    def _shown(self, sections: Sequence[Section]) -> Json:
        shown = [section for section in sections if section.is_public or not self.is_public]
        return {"sections": shown, "withheld": len(sections) - len(shown)}

    def _page(self, template: str, root: str = "../", **values: object) -> str:
        def scores_csv(board: Board, runs: Sequence[Evaluation]) -> str:
            return csv_link(SCORE_COLUMNS, score_rows(board, runs))

        return render(template, root=root, is_public=self.is_public, scores_csv=scores_csv, **values)


def _fitted(listing: Listing) -> Listing:
    if listing.size > MOST_INLINE_BYTES:
        listing.set_texts_aside()
    return listing
