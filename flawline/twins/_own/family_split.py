"""A split drawn from a user's family, through the gates, with a note of those that could not apply."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from flawline.digests import digest_bytes
from flawline.errors import RefusedInput, name_some
from flawline.mechanics.family import Answers, ImpossibleProblem, OutOfScope, significant
from flawline.mechanics.gates import MAX_DRAWS, Accepted, Rejected, confirm, screen
from flawline.records import Dataset, Item
from flawline.twins._own.family import Given, OwnFamily
from flawline.twins._own.family_file import FamilyFile, beside
from flawline.twins.generating import MAX_SIZE
from flawline.twins.problems import Flaw, Key, Problem, Quantity, Tolerance, link_twins, make_item

GENERATOR_VERSION = "own-1"
DEFAULT_SEED, DEFAULT_SIZE = 0, 40
_KEY_DIGITS, _OTHER_DIGITS = 6, 4
_UNDESCRIBED = "The family's solver finds it impossible as stated, and does not say why."
_MEANINGS = {
    "valid": "solve finds the drawn problem impossible",
    "scope": "the family raised OutOfScope, or make_impossible changed nothing",
    "sensitivity": "an answer is 0 with no abs_tolerance, or moves over 50 times as fast as a datum (see EXACT)",
    "shortcut error": "no shortcut misses an answer by over 10%",
    "alternative reading": "a misreading changes an answer, but only slightly or with its words not in the statement",
    "agreement": "solve and solve_again differ",
    "certificate": "solve does not raise ImpossibleProblem for what make_impossible gives",
    "distinct": "the statement was drawn before",
}


def draw_from_file(path: Path, seed: int | None, size: int | None) -> Dataset:
    """Pairs, and a stand-alone problem if one item is left. Each has a random stream of its own."""
    seed, size = DEFAULT_SEED if seed is None else seed, DEFAULT_SIZE if size is None else size
    if not 1 <= size <= MAX_SIZE:
        raise RefusedInput(f"--size must lie between 1 and {MAX_SIZE:,}, but is {size}.")
    with beside(path):
        family = OwnFamily(FamilyFile(path))
        drawing = _Drawing(family, seed)
        items = drawing.items(size)
        if _Drawing(family, seed).items(min(size, 2)) != items[:2]:
            raise RefusedInput(
                f"{path}: one seed gave different problems. Use only the `random` that draw and make_impossible are "
                "handed, and no other source of chance."
            )
    skipped = _gates_not_applied(family, drawing.measured)
    source = f"{path.name}, sha256 {digest_bytes(family.file.content)[:12]}"
    source += f"; gates not applied: {', '.join(skipped)}" if skipped else ""
    notes = [*drawing.notes(), *(f"Gate not applied: {gate}. {why}" for gate, why in skipped.items())]
    return Dataset(link_twins(items), source, seed, GENERATOR_VERSION, tuple(notes))


def _gates_not_applied(family: OwnFamily, measured: set[str]) -> dict[str, str]:
    skipped = {}
    if not family.file.has("solve_again"):
        skipped["agreement"] = "There is one method, so nothing checks its keys and its flaws. Add solve_again."
    if not measured:
        skipped["decision margin"] = skipped["sensitivity"] = "It varies the data that are floats, and there is none."
    elif not family.settings.margin:
        skipped["decision margin"] = "MARGIN is 0."
    if not family.file.has("shortcuts"):
        skipped["shortcut error"] = "No wrong method is named, so a problem may not need the right one. Add shortcuts."
    if not family.file.has("misreadings"):
        skipped["alternative readings"] = "No other way to take the statement is listed. Add misreadings."
    return skipped


class _Drawing:
    def __init__(self, family: OwnFamily, seed: int) -> None:
        self._family, self._seed = family, seed
        self._has_two_methods = family.file.has("solve_again")
        self._statements: set[str] = set()
        self._rejections: Counter[str] = Counter()
        self._disagreement = ""
        self._made = 0
        self.measured: set[str] = set()
        self._unvaried: set[str] = set()

    def items(self, size: int) -> list[Item]:
        items = [
            item for number in range(1, size // 2 + 1) for item in self._first_to_pass(f"pair{number:02d}", self._pair)
        ]
        return items + (self._first_to_pass("solve01", self._alone) if size % 2 else [])

    def notes(self) -> list[str]:
        draws = self._made + self._rejections.total()
        causes = ", ".join(f"{gate} {count:,}" for gate, count in self._rejections.most_common())
        notes = [f"{self._made:,} of {draws:,} draws passed the gates." + (f" Rejected: {causes}." if causes else "")]
        if self._disagreement:
            notes.append(
                f"solve and solve_again differ on some draws, so one of them has a fault. {self._disagreement}"
            )
        if self.measured and self._unvaried:
            notes.append(
                f"The gates take these data as exact, and do not vary them: {name_some(sorted(self._unvaried))}."
            )
        return notes

    def _first_to_pass(self, place: str, make: Callable[[str, Random], list[Item]]) -> list[Item]:
        # The stream is not named after the file, so that a renamed family draws the same problems.
        random, rejections = Random(f"s{self._seed}-{place}"), Counter[str]()
        name = f"{re.sub(r'[^A-Za-z0-9_-]+', '_', self._family.name)}-s{self._seed}-{place}"
        for _ in range(MAX_DRAWS):
            try:
                items = make(name, random)
            except (OutOfScope, ImpossibleProblem):
                rejections["scope"] += 1
            except Rejected as rejected:
                rejections[rejected.gate] += 1
            else:
                self._made += 1
                self._rejections += rejections
                return items
        causes = [f"- {count:,} at {gate}: {self._meaning(gate)}." for gate, count in rejections.most_common()]
        heading = f"{self._family.file.path}: none of {MAX_DRAWS:,} draws for {name} passed the gates. Rejected:"
        raise RefusedInput("\n".join([heading, *causes, self._disagreement]).strip())

    def _meaning(self, gate: str) -> str:
        if gate in _MEANINGS:
            return _MEANINGS[gate]
        margin = f"{100 * self._family.settings.margin:g}%"
        return f"{margin} more or less of that datum changes a choice, or whether solve succeeds (see MARGIN and EXACT)"

    def _alone(self, name: str, random: Random) -> list[Item]:
        accepted, statement = self._valid(self._family.draw(random))
        return [make_item(name, self._problem(statement), self._key(accepted))]

    def _pair(self, name: str, random: Random) -> list[Item]:
        family = self._family
        given = family.draw(random)
        accepted, statement = self._valid(given)
        twins = family.twins(given, random)
        self._certify(twins.flawed)
        flawed_statement = family.statement(twins.flawed)
        if flawed_statement == statement:
            raise family.file.refusal("state", f"does not show {twins.changed}, so the twins read the same.")
        if flawed_statement in self._statements:
            raise Rejected("distinct")
        self._statements |= {statement, flawed_statement}
        key = self._key(accepted)
        flaw = Flaw(
            description=family.explain_flaw(twins.flawed, {}) or _UNDESCRIBED,
            defect_type=family.settings.defect_type,
            synonyms=family.settings.flaw_words,
            changed=twins.changed,
            repaired=(key.answers,),
        )
        flawed_key = Key(flaw=flaw, tolerances=key.tolerances, topic=key.topic)
        return [
            make_item(f"{name}-valid", self._problem(statement), key, name),
            make_item(f"{name}-flawed", self._problem(flawed_statement), flawed_key, name),
        ]

    def _valid(self, given: Given) -> tuple[Accepted, str]:
        family = self._family
        if family.method_a(given).answers is None:
            raise Rejected("valid")
        statement, measured = family.statement(given), family.measured(given).keys()
        if statement in self._statements:
            raise Rejected("distinct")
        self.measured |= measured
        self._unvaried |= {name for name, value in given.data.items() if type(value) in (int, float)} - measured
        self._check_margin(given, "valid")
        accepted = screen(family, given)
        if self._has_two_methods:
            try:
                confirm(family, accepted)
            except Rejected:
                self._note_disagreement(given)
                raise
        return accepted, statement

    def _certify(self, flawed: Given) -> None:
        if self._family.method_a(flawed).answers is not None:
            raise Rejected("certificate")
        self._check_margin(flawed, "flawed")
        if self._has_two_methods and self._family.method_b(flawed).answers is not None:
            self._note_disagreement(flawed)
            raise Rejected("agreement")

    def _check_margin(self, given: Given, twin: str) -> None:
        if datum := self._family.what_tips(given):
            raise Rejected(f"decision margin ({datum}, {twin} twin)")

    def _note_disagreement(self, given: Given) -> None:
        first, second = (
            method(given).answers or "impossible" for method in (self._family.method_a, self._family.method_b)
        )
        self._disagreement = self._disagreement or f"For {given.data}, solve gives {first} and solve_again {second}."

    def _problem(self, statement: str) -> Problem:
        quantities = (
            Quantity(name=each.name, unit=each.unit, choices=each.choices) for each in self._family.quantities
        )
        return Problem(statement=statement, quantities=tuple(quantities))

    def _key(self, accepted: Accepted) -> Key:
        settings, tolerances = self._family.settings, {}
        for name, asked in settings.answers.items():
            if asked.choices:
                tolerances[name] = Tolerance(is_literal=True)
            else:
                relative = accepted.tolerances[name][0] if asked.tolerance is None else asked.tolerance
                tolerances[name] = Tolerance(relative=relative, absolute=asked.abs_tolerance)
        shortcuts = {name: _rounded(answers, _OTHER_DIGITS) for name, answers in accepted.shortcuts.items()}
        # A tolerance that the user made tight needs the digits to match.
        is_tight = any(asked.tolerance is not None and asked.tolerance < 1e-3 for asked in settings.answers.values())
        answers = _rounded(accepted.answers, 2 * _KEY_DIGITS if is_tight else _KEY_DIGITS)
        return Key(answers=answers, tolerances=tolerances, shortcuts=shortcuts, topic=settings.topic)


def _rounded(answers: Answers, digits: int) -> Answers:
    """By significant digits alone: a user's answers may be of any size."""
    return {
        name: value if isinstance(value, str) else significant(value, digits) + 0.0 for name, value in answers.items()
    }
