"""A limit that the instruction states and no test tries: the one new input that is settled with no model."""

import re
from collections.abc import Iterator, Sequence

from flawline.audit._disputes import Dispute, Survivor, stated_bounds
from flawline.audit.functions.subject import Subject, values_of
from flawline.audit.python.inputs import Arguments
from flawline.audit.python.mutants import mutants_of
from flawline.audit.python.source import call_text
from flawline.audit.python.values import agree, differ

_MOST_EDITS, _MOST_MUTANTS, _MOST_INPUTS = 300, 8, 30


async def survivors_at_bounds(subject: Subject, statement: str, known: Sequence[Arguments]) -> list[Survivor]:
    """The first mutant that passes, and differs from the reference at a limit but not on either side of it."""
    bench = subject.bench
    bounds = stated_bounds(bench.task, subject.instruction, statement)
    inputs = [(bound, calls) for bound in bounds for calls in _around(subject.name, known, bound)][:_MOST_INPUTS]
    if not inputs:
        return []
    asked = list(dict.fromkeys(call for _, calls in inputs for call in calls))
    ours = await bench.run(subject.called("reference at the limits", subject.source, asked))
    comparing = [
        each for each in mutants_of(subject.source, _MOST_EDITS, subject.first_line) if re.search("[<>]", each.edit)
    ]
    comparing.sort(key=lambda mutant: not any(str(bound) in mutant.edit for bound in bounds))
    for mutant in comparing[:_MOST_MUTANTS]:
        theirs = await bench.run(subject.called(f"{mutant.edit}, at the limits", mutant.source, asked))
        right, given = values_of(ours), values_of(theirs)
        for bound, (call, *beside) in inputs:
            if differ(right[call], given[call]) and all(agree(right[each], given[each]) for each in beside):
                graded = await bench.run(subject.graded(f"reference with {mutant.edit}", mutant.source))
                if graded.passed:
                    dispute = Dispute(call, right[call], given[call])
                    return [Survivor(mutant.edit, graded, [theirs, ours], dispute, bounds[bound])]
                break
    return []


def _around(name: str, known: Sequence[Arguments], bound: int) -> Iterator[list[str]]:
    """Calls at the limit, and one below and above. It must lie among tested values, or it may be a precondition."""
    known = [each for each in known if len(each) == len(known[0])]
    for place, column in enumerate(zip(*known, strict=True)):
        values = [inner for value in column for inner in (value if isinstance(value, list) else [value])]
        if not values or not all(type(value) in (int, float) for value in values):
            continue
        if min(values) <= bound <= max(values):
            for each in known[:4]:
                numbers = (bound, bound - 1, bound + 1)
                placed = [[*each[place][:-1], n] if isinstance(each[place], list) else n for n in numbers]
                yield [call_text(name, (*each[:place], value, *each[place + 1 :])) for value in placed]
