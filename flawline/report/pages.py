"""Draws each kind of page, and returns what the pages above it need to know without drawing it again."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

from flawline._faults import guarded
from flawline.records import Json
from flawline.report import addresses
from flawline.report._public import public_sections, public_tally
from flawline.report.board import Board
from flawline.report.charts import interval_chart, outcome_chart
from flawline.report.content import AuditReport, Evaluation, Paragraph, Section, SplitReport
from flawline.report.downloads import SCORE_COLUMNS, markdown_of, score_rows
from flawline.report.findings import findings_of
from flawline.report.listing import Write
from flawline.report.rendering import csv_link, render
from flawline.report.rows import item_listing, task_listing
from flawline.report.standing import without_old_nights
from flawline.report.tally import tally_of
from flawline.report.trends import trend_chart


@dataclass(frozen=True)
class Analyses:
    """Sections that rest on more than one split's tables. `version` changes whenever the rest does."""

    version: Callable[[SplitReport], str] = lambda split: ""
    contrasts: Callable[[SplitReport], Sequence[Section]] = lambda split: ()
    drift: Callable[[SplitReport], Sequence[Section]] = lambda split: ()


@dataclass(frozen=True)
class Pages:
    is_public: bool
    analyses: Analyses

    def run(self, split: SplitReport, each: Evaluation, write: Write) -> Json:
        tally, listing = tally_of(split.benchmark, each), item_listing(split.benchmark, each, self.is_public, write)
        tally = public_tally(tally) if self.is_public else tally
        board = Board(replace(split, evaluations=[each]), {addresses.run_name(split, each): tally})
        write(addresses.run_page(split, each), self._page("run.html", board=board, each=each, listing=listing))
        return {"tally": asdict(tally), "size": listing.size}

    def embedded_run(self, board: Board, each: Evaluation, write: Write) -> Json:
        listing = item_listing(board.benchmark, each, self.is_public)
        return {"html": self._page("embedded.html", root="", board=board, each=each, listing=listing)}

    def split(self, board: Board, write: Write) -> Json:
        split, findings = board.split, findings_of(board)
        recent = replace(split, evaluations=without_old_nights(split.evaluations))
        sections = [*_own_sections(recent), *self.analyses.contrasts(recent)]
        shared: Json = {
            "board": board,
            "findings": findings,
            "outcomes": outcome_chart(split.benchmark, board.rows),
            "trend": trend_chart(board) if board.nights else None,
            "sound": [board.without_flawed(each) for each in board.rows] if board.has_flawed_items else None,
        }
        if board.nights:
            drift = self._shown(self.analyses.drift(split))
            write(addresses.trend_page(split), self._page("trend.html", **shared, **drift))
        intervals = interval_chart(board.headline, board.rows) if board.headline.is_rate else None
        page = self._page("benchmark.html", **shared, **self._shown(sections), intervals=intervals)
        write(addresses.benchmark_page(split), page)
        return {
            "findings": [asdict(sentence) for sentence in findings],
            "overview": self._page("overview.html", root="", **shared),
            "markdown": markdown_of(board, findings),
        }

    def model(self, model: str, boards: Sequence[Board], write: Write) -> Json:
        runs = [(board, [each for each in board.split.evaluations if each.model == model]) for board in boards]
        write(addresses.model_page(model), self._page("model.html", model=model, runs=runs))
        return {}

    def audit(self, audit: AuditReport, board: Board | None, write: Write) -> Json:
        listing = task_listing(audit, self.is_public, write)
        page = self._page("audit.html", audit=audit, board=board, listing=listing, **self._shown(audit.sections))
        write(addresses.audit_page(audit.suite), page)
        return {}

    def _shown(self, sections: Sequence[Section]) -> Json:
        if not self.is_public:
            return {"sections": sections, "withheld": 0}
        shown = public_sections(sections)
        return {"sections": shown, "withheld": len(sections) - len(shown)}

    def _page(self, template: str, root: str = "../", **values: object) -> str:
        def scores_csv(board: Board, runs: Sequence[Evaluation]) -> str:
            return csv_link(SCORE_COLUMNS, score_rows(board, runs))

        return render(template, root=root, is_public=self.is_public, scores_csv=scores_csv, **values)


def _own_sections(split: SplitReport) -> list[Section]:
    """A fault in them, which one odd reply may bring out, leaves the rest of the report standing."""
    return guarded(
        lambda: split.benchmark.report_sections(split.evaluations),
        instead=lambda fault: [Section("The analyses could not be drawn", [Paragraph(fault)])],
    )
