"""Draws each kind of page, and returns what the pages above it need to know without drawing it again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from flawline._faults import guarded
from flawline.records import Json
from flawline.report import addresses
from flawline.report._cost_chart import cost_chart
from flawline.report._drop_wording import DROP, drop_sentence
from flawline.report._falls import Watch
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
    watch: Callable[[str], Watch] = lambda split_name: Watch()


@dataclass(frozen=True)
class Pages:
    is_public: bool
    analyses: Analyses

    def run(self, split: SplitReport, each: Evaluation, write: Write) -> Json:
        tally = tally_of(split.benchmark, each)
        listing = item_listing(split.benchmark, each, self.is_public, write, f"../{addresses.item_page(split)}")
        tally = public_tally(tally) if self.is_public else tally
        board = Board(replace(split, evaluations=[each]), {addresses.run_name(split, each): tally}, compare=list)
        write(addresses.run_page(split, each), self._page("run.html", board=board, each=each, listing=listing))
        return {"tally": asdict(tally), "size": listing.size, "rows": listing.file}

    def embedded_run(self, board: Board, each: Evaluation, write: Write) -> Json:
        listing = item_listing(board.benchmark, each, self.is_public, items_page=addresses.item_page(board.split))
        return {"html": self._page("embedded.html", root="", board=board, each=each, listing=listing)}

    def split(self, board: Board, write: Write) -> Json:
        split, findings = board.split, findings_of(board)
        recent = replace(split, evaluations=without_old_nights(split.evaluations))
        sections = [*_own_sections(recent), *self.analyses.contrasts(recent)]
        shared: Json = {
            "board": board,
            "findings": findings,
            "costs": cost_chart(board),
            "outcomes": outcome_chart(split.benchmark, board.rows),
            "trend": trend_chart(board) if board.nights else None,
            "sound": {each.title: board.without_flawed(each) for each in board.rows}
            if board.has_flawed_items
            else None,
        }
        if board.nights:
            drift = self._shown(self.analyses.drift(split))
            drops = [drop_sentence(board, drop) for drop in board.drops]
            write(addresses.trend_page(split), self._page("trend.html", **shared, **drift, drops=drops))
        intervals = interval_chart(board.headline, board.rows) if board.headline.is_rate else None
        page = self._page("benchmark.html", **shared, **self._shown(sections), intervals=intervals)
        write(addresses.benchmark_page(split), page)
        # The first page and the summary tell of every split's drops before anything else.
        others = [sentence for sentence in findings if sentence.topic != DROP]
        return {
            "drops": [asdict(sentence) for sentence in findings if sentence.topic == DROP],
            "findings": [asdict(sentence) for sentence in others],
            "overview": self._page("overview.html", root="", **shared),
            "markdown": markdown_of(board, others),
        }

    def items(self, board: Board, files: Mapping[str, str], write: Write) -> Json:
        """`files` has, by run name, the file that lists the run's texts. The page holds no text of its own."""
        of_drops = {id(run) for drop in board.drops for run in (drop.before, drop.run)}
        of_drops -= {id(run) for run in (*board.rows, *board.other_rounds)}
        groups = {
            "Every model's reply": board.leading,
            "Before and at a drop": [each for each in board.nights if id(each) in of_drops],
            "Further variants and rounds": [
                *board.further_variants,
                *(e for e in board.other_rounds if not e.is_baseline),
            ],
            "Baselines": board.baselines,
        }
        write(addresses.item_page(board.split), self._page("items.html", board=board, groups=groups, files=files))
        return {}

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
