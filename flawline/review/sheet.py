"""The sheet that a person fills in. It names no model, judge or item, and shows no judge's verdict."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from flawline.digests import digest
from flawline.errors import RefusedInput, suggest
from flawline.reading._faults import Faults
from flawline.reading.tables import Columns, Row, read_table
from flawline.report.content import SplitReport
from flawline.review.correcting import Correction, question_hash
from flawline.review.form import Question, form_of
from flawline.spreadsheets import as_csv, inert

WIDTHS = {"id": 16, "benchmark": 11, "problem": 60, "key": 45, "reply": 70, "guidance": 35, "choices": 14}
WIDTHS |= {"verdict": 14, "note": 30}
MOST_CELL_CHARS = 32_000
"""Excel's limit is 32,767."""
MOST_NOTE_CHARS = 10_000
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class Entry:
    """A question of the pool. The same reply to the same item is one, whichever models or splits it is in."""

    hash: str
    reply: str
    benchmark: str
    question: Question
    guidance: str
    choices: Sequence[str]
    splits: set[str] = field(default_factory=set)


def pool_of(splits: Sequence[SplitReport]) -> dict[str, Entry]:
    """Every judged reply's questions, by their id in a sheet, which a spreadsheet cannot take for a number."""
    pool: dict[str, Entry] = {}
    given: dict[str, list[str]] = {}
    for split in splits:
        benchmark, form = split.benchmark, form_of(split.benchmark)
        choices = given.setdefault(benchmark.name, list(form.verdicts))
        for case in (case for each in split.evaluations if not each.is_baseline for case in each.cases):
            if not form.verdicts:
                choices[:] = sorted({*choices, *(each.verdict for each in case.judgements if each.verdict)})
            questions = form.questions(benchmark, case) if case.judgements else []
            hashes = [question_hash(case, question) for question in questions]
            for hash, question in zip(hashes, questions, strict=True):
                entry = Entry(hash, hashes[0], benchmark.name, question, form.guidance, choices)
                pool.setdefault(f"q{hash[:14]}", entry).splits.add(split.split)
    return pool


def sample(pool: Mapping[str, Entry], size: int, seed: int) -> dict[str, Entry]:
    """All the questions of `size` replies. A larger size with the same seed adds to a smaller one."""
    replies = sorted({entry.reply for entry in pool.values()}, key=lambda reply: digest([seed, reply]))[:size]
    places = {reply: place for place, reply in enumerate(replies)}
    chosen = [(name, entry) for name, entry in pool.items() if entry.reply in places]
    return dict(sorted(chosen, key=lambda named: places[named[1].reply]))


def sheet_bytes(entries: Mapping[str, Entry], is_workbook: bool) -> bytes:
    rows = [
        [
            *(name, entry.benchmark),
            *map(_fitted, (entry.question.problem, entry.question.key, entry.question.reply)),
            *(entry.guidance, " / ".join(entry.choices), "", ""),
        ]
        for name, entry in entries.items()
    ]
    return _workbook(rows, [entry.choices for entry in entries.values()]) if is_workbook else as_csv([*WIDTHS], rows)


def _fitted(text: str) -> str:
    text, half = _UNWRITABLE.sub(" ", text.replace("\r\n", "\n")), MOST_CELL_CHARS // 2
    if len(text) <= MOST_CELL_CHARS:
        return text
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters do not fit a cell …]\n{text[-half:]}"


def _workbook(rows: Sequence[Sequence[str]], choices: Sequence[Sequence[str]]) -> bytes:
    import openpyxl
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook, content = openpyxl.Workbook(), io.BytesIO()
    sheet = workbook.active
    for row in ([*WIDTHS], *rows):
        sheet.append([inert(cell) or None for cell in row])
    for column, width in zip(sheet.columns, WIDTHS.values(), strict=True):
        sheet.column_dimensions[column[0].column_letter].width = width
        column[0].font = Font(bold=True)
        for cell in column:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
    for number, offered in enumerate(choices, start=2):
        if all(re.fullmatch(r"[\w -]+", choice) for choice in offered):
            menu = DataValidation(type="list", formula1=f'"{",".join(offered)}"', allow_blank=True)
            menu.add(sheet.cell(number, [*WIDTHS].index("verdict") + 1))
            sheet.add_data_validation(menu)
    sheet.freeze_panes = "B2"
    workbook.save(content)
    return content.getvalue()


def read_sheet(path: Path, pool: Mapping[str, Entry], by: str) -> dict[str, Correction]:
    """By id. A row with no verdict is passed over. Any row that cannot be used refuses the whole sheet."""
    corrections: dict[str, Correction] = {}
    faults = Faults()
    for row in read_table(path, Columns(("id", "verdict"), ("note",)), faults).rows:
        with faults.gathering():
            _add_correction(row, pool, by, corrections)
    faults.notes.clear()  # The other columns are the sheet's own.
    faults.refuse_any()
    if not corrections:
        raise RefusedInput(f"{path}: no row has a verdict. Fill in the column verdict, and save the sheet.")
    return corrections


def _add_correction(row: Row, pool: Mapping[str, Entry], by: str, corrections: dict[str, Correction]) -> None:
    name, written, note = row.text("id").lower(), row.text("verdict"), row.text("note")
    if not written:
        return
    if name not in pool:
        raise RefusedInput(
            f"{row.place}: no judged reply has the id {name[:40]!r}. The id has been edited, or the reply has been "
            "replaced since the sheet was written. Clear the row's verdict to read the rest."
        )
    choices = pool[name].choices
    verdict = next((choice for choice in choices if _folded(choice) == _folded(written)), None)
    if verdict is None:
        raise RefusedInput(f"{row.place}: {written[:40]!r} is not a verdict.{suggest(written[:40], choices)}")
    if len(note) > MOST_NOTE_CHARS:
        raise RefusedInput(f"{row.place}: the note is over the limit of {MOST_NOTE_CHARS:,} characters.")
    if corrections.setdefault(name, Correction(pool[name].hash, verdict, by, note)).verdict != verdict:
        raise RefusedInput(f"{row.place}: an earlier row gives {name} the verdict {corrections[name].verdict!r}.")


def _folded(verdict: str) -> str:
    return re.sub(r"[\s_-]+", " ", verdict).strip(" .").casefold()
