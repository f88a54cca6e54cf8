"""Which item a reply answers. Tools number their samples in their own ways, so the wording decides before the id."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from string import ascii_uppercase as LETTERS

from flawline.errors import RefusedInput
from flawline.questions._items import Question, choices_of, squeezed
from flawline.questions._sources.runs import Run
from flawline.records import Item


class Finder:
    """A set may ask one question twice, so each search passes over the ids that its round has `taken`."""

    def __init__(self, items: Sequence[Item] = ()) -> None:
        self._by_text: dict[str, list[str]] = defaultdict(list)
        self._by_id: dict[str, tuple[str, list[str]]] = {}
        for item in items:
            self.add(item.id, item.inputs["question"], choices_of(item))

    def add(self, item_id: str, text: str, choices: Sequence[str]) -> None:
        self._by_id[item_id] = squeezed(text), sorted(map(squeezed, choices))
        self._by_text[squeezed(text)].append(item_id)

    def alike(self, question: Question, taken: Container[str] = ()) -> list[str]:
        """The items with its wording, and its choices in any order."""
        choices = sorted(map(squeezed, question.choices))
        same_text = self._by_text.get(squeezed(question.text), ())
        return [each for each in same_text if each not in taken and self._by_id[each][1] == choices]

    def find(self, question: Question, own_id: str, taken: Container[str], answered: Container[str] = ()) -> str | None:
        """Of several alike: the one with its id, or else one that no other log of the model has `answered`."""
        if alike := self.alike(question, taken):
            return own_id if own_id in alike else min(alike, key=lambda each: each in answered)
        said, shown = squeezed(question.text), sorted(map(squeezed, question.choices))
        # A table may leave out the choices or the whole question, and a log may put a prompt around it.
        if own_id in self._by_id:
            text, choices = self._by_id[own_id]
            if not said or (text in said and shown in ([], choices)):
                return None if own_id in taken else own_id
        same_text = self._by_text.get(said, [])
        return same_text[0] if not shown and len(same_text) == 1 and same_text[0] not in taken else None


def id_in_split(run: Run, question: Question, tasks: int) -> str:
    """Where several tasks share a split, each one's ids start with its name."""
    return f"{run.task}/{question.id}" if run.is_log and tasks > 1 else question.id


def count_tasks(runs: Sequence[Run]) -> int:
    return len({run.task for run in runs if run.is_log})


def distinct_questions(runs: Sequence[Run]) -> list[Question]:
    """Each once, with an id: its own, or else its number from 1."""
    finder, tasks, found = Finder(), count_tasks(runs), dict[str, Question]()
    stated = {sample.question.id for run in runs for sample in run.samples}
    sets: dict[str, bool] = {}
    task_of: dict[str, str] = {}
    for run in runs:
        samples = [each for each in run.samples if each.question.text]
        if run.task not in sets:
            # Another task may ask the same set. If it shares only a few questions, those are duplicates, and kept.
            questions = {each.question for each in samples}
            sets[run.task] = 2 * sum(bool(finder.alike(each)) for each in questions) <= min(len(questions), len(found))
        taken: dict[str, set[str]] = defaultdict(set)
        for sample in samples:
            question, own_id = sample.question, id_in_split(run, sample.question, tasks)
            alike = finder.alike(question, taken[sample.round])
            alike = [each for each in alike if task_of[each] == run.task or not sets[run.task]]
            item_id = own_id if own_id in alike else next(iter(alike), None)
            if item_id is None:
                if not run.is_log and task_of.get(own_id) == run.task:
                    raise RefusedInput(f"{question.place}: the id {own_id!r} is already used at {found[own_id].place}.")
                item_id = _unused(own_id or str(len(found) + 1), found, set() if own_id else stated)
                found[item_id], task_of[item_id] = replace(question, id=item_id), run.task
                finder.add(item_id, question.text, question.choices)
            elif not found[item_id].answers and question.choices == found[item_id].choices:
                found[item_id] = replace(found[item_id], answers=question.answers)
            taken[sample.round].add(item_id)
    if sum(sets.values()) < 2:
        return list(found.values())
    # Each of several sets is a topic, as each subject of MMLU has a file.
    return [replace(each, topic=each.topic or task_of[each.id]) for each in found.values()]


def _unused(wanted: str, found: Container[str], reserved: Container[str]) -> str:
    item_id, number = wanted, 1
    while item_id in found or item_id in reserved:
        number += 1
        item_id = f"{wanted}-{number}"
    return item_id


def order_shown(question: Question, item: Item) -> list[str] | None:
    """The item's letter for each of the question's choices, if a log shuffled them."""
    shown, frozen = [*map(squeezed, question.choices)], [*map(squeezed, choices_of(item))]
    if not shown or shown == frozen:
        return None
    free = dict(zip(LETTERS, frozen, strict=False))
    order = []
    for choice in shown:
        order.append(next(letter for letter, text in free.items() if text == choice))
        del free[order[-1]]
    return order
