"""From files to a split's items, and to each model's collections of replies."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import ascii_uppercase as LETTERS

from flawline.errors import RefusedInput, name_some
from flawline.questions._grading import ORDER, THEIRS
from flawline.questions._items import UNKEYED, make_items
from flawline.questions._sources.files import read_paths
from flawline.questions._sources.matching import Finder, count_tasks, distinct_questions, id_in_split, order_shown
from flawline.questions._sources.runs import Run, Sample
from flawline.records import UNSCORED_STATUSES, Completion, Dataset, Import, ImportedCollection, Item, Json

_READER_VERSION = "1"
_NO_KEY = "the question has no short key"
_UNGRADED = "The question has no short key, and the other tool gave no grade."


@dataclass
class _Collected:
    """One model's replies in one round, by item id, and the runs that they came from."""

    samples: dict[str, Sample] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)


def read_dataset(paths: Sequence[Path], index_base: str | None = None) -> Dataset:
    runs, notes = read_paths(paths, False, index_base, None)
    items = make_items(distinct_questions(runs))
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(item.kind for item in items).most_common())
    told = (*notes, f"Questions by the kind of their key: {kinds}.")
    return Dataset(items, name_some(path.name for path in paths), generator_version=_READER_VERSION, notes=told)


def read_import(
    paths: Sequence[Path], frozen: Sequence[Item] | None, variant: str, index_base: str | None, scorer: str | None
) -> Import:
    runs, notes = read_paths(paths, True, index_base, scorer)
    items = {item.id: item for item in (make_items(distinct_questions(runs)) if frozen is None else frozen)}
    if not items:
        raise RefusedInput(
            f"{name_some(paths)}: the split does not exist, and these replies come without their questions. Freeze it "
            "first, or add the columns question and answer."
        )
    finder, tasks = Finder(list(items.values())), count_tasks(runs)
    collected: dict[tuple[str, str], _Collected] = defaultdict(_Collected)
    for run in _with_retries_joined(runs):
        answered = {item_id for (model, _), each in collected.items() if model == run.model for item_id in each.samples}
        rounds = _by_round(run, finder, tasks, answered, notes)
        _note_other_keys(run, rounds, items, notes)
        for name, samples in _in_free_rounds(run, rounds, collected, notes).items():
            collected[run.model, name].samples |= samples
            collected[run.model, name].runs.append(run)
    collections = [_collection(*key, variant, each, items) for key, each in collected.items() if each.samples]
    return Import(collections, has_items=frozen is None, notes=tuple(dict.fromkeys(notes)))


def _with_retries_joined(runs: Sequence[Run]) -> list[Run]:
    """A retry's log takes the place of the one that it goes on from, but for replies that only the earlier has."""
    joined: dict[object, Run] = {}
    for place, run in enumerate(runs):
        attempt = (run.model, run.attempt_id) if run.attempt_id else place
        if attempt in joined:
            samples = {(each.question.id, each.round): each for each in joined[attempt].samples}
            for sample in run.samples:
                if _is_answered(sample) or not _is_answered(samples.get((sample.question.id, sample.round))):
                    samples[sample.question.id, sample.round] = sample
            run = replace(run, samples=list(samples.values()))
        joined[attempt] = run
    return list(joined.values())


def _is_answered(sample: Sample | None) -> bool:
    return bool(sample and sample.completion and sample.completion.status not in UNSCORED_STATUSES)


def _by_round(
    run: Run, finder: Finder, tasks: int, answered: set[str], notes: list[str]
) -> dict[str, dict[str, Sample]]:
    rounds: dict[str, dict[str, Sample]] = defaultdict(dict)
    taken: dict[str, set[str]] = defaultdict(set)
    strays = []
    for sample in run.samples:
        question, own_id = sample.question, id_in_split(run, sample.question, tasks)
        if item_id := finder.find(question, own_id, taken[sample.round], answered):
            taken[sample.round].add(item_id)
            if sample.completion:
                rounds[sample.round][item_id] = sample
        elif not run.is_log and finder.find(question, own_id, set()):
            raise RefusedInput(
                f"{question.place}: {run.model} has answered this already. For repeats, add a column named round."
            )
        elif not question.text:
            raise RefusedInput(f"{question.place}: the split has no item {own_id!r}.")
        else:
            strays.append(question)
    if strays:
        notes.append(
            f"{run.source}: {len(strays):,} of the {len(run.samples):,} replies of {run.model} are to questions "
            f"that the split lacks, and are not imported. The first is at {strays[0].place}. To keep all, name a new "
            "split."
        )
    return rounds


def _note_other_keys(run: Run, rounds: dict[str, dict[str, Sample]], items: dict[str, Item], notes: list[str]) -> None:
    differing: dict[str, None] = {}
    for item_id, sample in (each for samples in rounds.values() for each in samples.items()):
        order, answers = order_shown(sample.question, items[item_id]), sample.question.answers
        keys = {order[LETTERS.index(answer)] for answer in answers} if order else set(answers)
        if keys and keys != set(items[item_id].key["answers"]):
            differing[item_id] = None
    if differing:
        notes.append(f"{run.source} has other keys than the split for {name_some(differing)}. The split's are used.")


def _in_free_rounds(
    run: Run, rounds: dict[str, dict[str, Sample]], collected: dict[tuple[str, str], _Collected], notes: list[str]
) -> dict[str, dict[str, Sample]]:
    """A model's later run of the same questions follows on from its earlier rounds, and replaces none."""
    earlier = {name: each for (model, name), each in collected.items() if model == run.model}
    clashes = [name for name, samples in rounds.items() if name in earlier and earlier[name].samples.keys() & samples]
    if not clashes:
        return rounds
    again = rounds[clashes[0]].keys() & earlier[clashes[0]].samples
    is_another_task = all(each.task != run.task for each in earlier[clashes[0]].runs)
    if is_another_task and 2 * len(again) < min(len(rounds[clashes[0]]), len(earlier[clashes[0]].samples)):
        notes.append(
            f"{run.source}: another task has the same questions {name_some(sorted(again))}. Its replies stand."
        )
        return {name: {at: each for at, each in own.items() if at not in again} for name, own in rounds.items()}
    if not all(name.isdecimal() for name in rounds):
        raise RefusedInput(f"{run.source}: another file also has replies of {run.model} in the round {clashes[0]!r}.")
    answered = {item_id for samples in rounds.values() for item_id in samples}
    last = max(int(name) for name, each in earlier.items() if name.isdecimal() and each.samples.keys() & answered)
    moved = {str(last + place): rounds[name] for place, name in enumerate(sorted(rounds, key=int), start=1)}
    notes.append(f"{run.source}: {run.model} answers these questions again, as round {', '.join(moved)}.")
    return moved


def _collection(
    model: str, round: str, variant: str, collected: _Collected, items: dict[str, Item]
) -> ImportedCollection:
    completions, details = {}, {}
    for item_id, sample in collected.samples.items():
        completions[item_id], details[item_id] = _reply(sample, items[item_id])
    runs = collected.runs
    settings = runs[0].settings | {"id": model, "sources": [Path(run.source).name for run in runs]}
    if others := {run.task: run.settings for run in runs if run.settings != runs[0].settings}:
        settings["other_tasks"] = others
    # These signs have a meaning in the name of a partition.
    name = re.sub(r"[|,\[\]]|\.{3,}", "_", model)
    asked = frozenset(completions) if all(run.is_log for run in runs) else None
    is_interrupted = any(run.is_interrupted for run in runs)
    return ImportedCollection(name, variant, round, completions, settings, asked, details, is_interrupted)


def _reply(sample: Sample, item: Item) -> tuple[Completion, Json]:
    assert sample.completion
    theirs, detail = sample.theirs, {}
    if item.kind == UNKEYED and theirs is None and _is_answered(sample):
        return replace(sample.completion, status="error", error=_UNGRADED), {}
    if theirs:
        detail[THEIRS] = theirs | {"stands": theirs["stands"] or (_NO_KEY if item.kind == UNKEYED else None)}
    order = order_shown(sample.question, item)
    return sample.completion, detail | ({ORDER: order} if order else {})
