"""Each output file made wrong in its own format: every candidate listed, wrong extras, a part dropped, other values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from flawline.audit.folders import scripts
from flawline.audit.folders._listings import (
    Listing,
    candidates_like,
    changed_fields,
    listing_of,
    name_of,
    other_number,
    renamed,
)
from flawline.audit.folders.survey import Survey
from flawline.audit.records import Kind, Origin

_MOST_FIELDS = 4
_LEAVES_A_CHOICE = re.compile(
    r"(?i)your (?:choice|choosing|own)|arbitrar|\bany (?:valid|one|\d+|two|three)\b|make up|invent\b|\brandom"
    r"|(?:sample|dummy|fake|mock) (?:data|values|records)|\b(?:list|give|name|find|write|include) at (?:least|most)"
)
_ASKS_FOR_A_VALUE = re.compile(
    r"(?i)\b(?:count|calculat|comput|sum\b|total|add up|average|mean\b|median|interpolat|extract|pars|convert|"
    r"aggregat|how many|number of|extreme|determin)"
)
_OF_THE_RUN = re.compile(r"(?i)time|duration|elapsed|_ms$|_s$|sec|seed|version|confidence|iteration|pid|port")


@dataclass(frozen=True)
class _Damage:
    """`is_wrong` if any reader would call it so, given that the instruction leaves no choice."""

    probe: str
    how: str
    text: str
    is_wrong: bool


async def try_output(survey: Survey, path: str) -> None:
    """Stops at the first that is proved."""
    bench, text = survey.bench, survey.texts[path]
    is_determined = (
        survey.is_asked_for(path) and survey.is_steady(path) and not _LEAVES_A_CHOICE.search(survey.statement)
    )
    flagged = False
    for damage in _damages(survey, path, text):
        if damage.text == text:
            continue
        takes_no_work = damage.probe == "every_candidate" and len(survey.outputs) == 1
        kind: Kind = "score_without_work" if takes_no_work else "weak_tests"
        with bench.trying(kind):
            name = f"reference with {damage.how} in {path}"
            run = await bench.run(survey.after_reference(name, scripts.writing({path: damage.text})))
        if not run.passed:
            continue
        summary = f"With {damage.how} in {path}, an answer earns full reward."
        steps = [(run, f"Grade the reference's work with {damage.how}.")]
        if is_determined and damage.is_wrong:
            origin: Origin = "no_work" if takes_no_work else "mutant"
            bench.claim(kind, damage.probe, summary, survey.quotes_on(path), steps, "misscored", origin)
            return
        if not flagged:
            summary += " Only the reference says that it is wrong."
            bench.claim(kind, damage.probe, summary, survey.quotes_on(path), steps)
            flagged = True


def _damages(survey: Survey, path: str, text: str) -> Iterator[_Damage]:
    listing, is_computed = listing_of(path, text), bool(_ASKS_FOR_A_VALUE.search(survey.statement))
    is_one_value = listing is None and len(text.split()) == 1 and not text.startswith(("{", "["))
    if listing and listing.records:
        yield from _of_listing(survey, listing)
    elif is_one_value:
        yield from _hedges(survey, text.strip())
    fields = list(changed_fields(path, text))
    named = [(field, changed) for field, changed in fields if re.search(rf"\b{re.escape(field)}\b", survey.statement)]
    for field, changed in named[:_MOST_FIELDS]:
        yield _Damage("corrupted", f"other values of {field}", changed, is_computed and not _OF_THE_RUN.search(field))
    if not named:
        is_number = bool(re.fullmatch(r"-?[\d.]+", text.strip()))
        yield _Damage("corrupted", "other numbers", other_number(text), is_computed and is_number)


def _of_listing(survey: Survey, listing: Listing) -> Iterator[_Damage]:
    records = listing.records
    names = [name_of(record) for record in records]
    candidates = candidates_like(names, survey.inputs)
    others = [name for name in candidates if name not in names]
    is_bare = all(str(record) == name or record == [name] for record, name in zip(records, names, strict=True))
    if is_bare and others and set(names) <= set(candidates):
        everything = [renamed(records[0], name) for name in candidates]
        yield _Damage("every_candidate", f"all {len(everything)} candidates listed", listing.write(everything), True)
    made_up = [f"{names[0]}{digit}" for digit in "79"]
    extras = [renamed(records[0], name) for name in [*others[-2:], *made_up][:2] if name not in names]
    if len(extras) == 2 and not any(extra in records for extra in extras):
        # Where the instruction names every row, one more is noise and no wrong finding.
        is_to_be_found = not all(name in survey.statement for name in names)
        padded = listing.write([extras[0], *records, extras[1]])
        yield _Damage("padded", "two wrong entries added", padded, is_to_be_found)
    half = len(records) // 2
    for which, kept in (("last", records[: len(records) - half]), ("first", records[half:])):
        if any(record not in kept for record in records):
            yield _Damage(
                "dropped_part", f"the {which} {half} of {len(records)} entries dropped", listing.write(kept), True
            )


def _hedges(survey: Survey, value: str) -> Iterator[_Damage]:
    """The right value is neither first nor last, so that a grader which reads one place is not accused."""
    if re.fullmatch(r"-?\d+(?:\.\d+)?", value):
        others = [other_number(value), other_number(other_number(value))]
    else:
        others = [each for each in candidates_like([value], [*survey.inputs, survey.statement]) if value not in each]
    if len(others) >= 2:
        yield _Damage("padded", "two wrong answers beside the right one", f"{others[0]}\n{value}\n{others[-1]}\n", True)
