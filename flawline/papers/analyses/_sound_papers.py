"""Whether a model tells sound papers from flawed ones, where it may say that it finds no error."""

from collections.abc import Sequence

from flawline.papers._sound import CORRECT, FALSE_ALARM, is_sound
from flawline.papers.analyses.cells import name_of, scored, share_cell
from flawline.records import NOT_SCORED
from flawline.report.content import Evaluation, Paragraph, Section, Table


def sound_papers(evaluations: Sequence[Evaluation]) -> Section | None:
    rows = []
    for each in evaluations:
        sound = [case for case in each.cases if is_sound(case.item) and case.outcome != NOT_SCORED]
        flawed = scored(each)
        if sound:
            cleared = share_cell(each, sound, [case.outcome == CORRECT for case in sound])
            accused = share_cell(each, sound, [case.outcome == FALSE_ALARM for case in sound])
            passed = share_cell(each, flawed, ["finds_no_error" in case.grade.detail for case in flawed])
            rows.append((name_of(each), cleared, accused, passed))
    if not rows:
        return None
    note = Paragraph(
        "Only the variant may-be-sound is asked about sound papers. A model tells the two kinds apart if it clears "
        "sound papers more often than flawed ones; one that never objects clears all of both. A false alarm may be a "
        "real flaw that nobody planted, so read the replies."
    )
    columns = ("Run", "Sound, and cleared", "Sound, and accused", "Flawed, and cleared")
    return Section("Sound papers", [note, Table("With 95% intervals", columns, rows)], is_public=True)
