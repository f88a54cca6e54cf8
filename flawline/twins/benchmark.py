"""Twins, as the pipeline sees it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from flawline.benchmark import BUILTIN_SPLITS, HARD_SPLIT, Benchmark, ItemView, Outcome, Panel, Session, Variant
from flawline.errors import RefusedInput
from flawline.records import Case, Dataset, Grade, Import, Item, Json, Judgement, Label, Reply, Score, Step
from flawline.report.content import Evaluation, Section
from flawline.twins import asking, coding, metrics, scoring
from flawline.twins._release_rule import GRADED_AS_RELEASED, is_released
from flawline.twins.critique import grade_critique
from flawline.twins.grading import grade_reply
from flawline.twins.labelling import label_case
from flawline.twins.problems import CRITIQUE_KINDS, key_of, problem_of
from flawline.twins.rules import KEY_CHECKS, RULES


class Twins(Benchmark):
    name = "twins"
    title = "Twins"
    description = "Does the model solve a valid mechanics problem, and reject a twin that one datum makes impossible?"
    credit = "After the paired flawed engineering problems of Yang and Wang (arXiv:2610.06668)."
    builtin_splits = (*BUILTIN_SPLITS, HARD_SPLIT)
    variants = asking.CONDITIONS
    baselines = asking.BASELINES
    outcomes = (
        Outcome("correct", "Valid problem solved, or clean solution passed", is_correct=True),
        Outcome("rejected", "Flawed problem or solution, rejected", is_correct=True),
        Outcome("wrong", "Valid problem, wrong answer", is_correct=False),
        Outcome("missed", "Flawed problem answered, or flawed solution passed", is_correct=False),
        Outcome("false_alarm", "Valid problem or clean solution, rejected", is_correct=False),
    )
    metrics = metrics.METRICS
    has_public_topics = True
    rules = RULES
    key_checks = KEY_CHECKS
    judge_settings = ("coders", "adjudicator")
    judge_templates = coding.TEMPLATES

    def builtin(self, split: str) -> Dataset:
        from flawline.twins._hard_splits import builtin_hard_split
        from flawline.twins.generating import builtin_split

        return builtin_hard_split() if split == HARD_SPLIT else builtin_split(split)

    def generate(self, seed: int, size: int | None) -> Dataset:
        from flawline.twins.generating import seeded_split

        return seeded_split(seed, size)

    def generate_hard(self, seed: int, size: int | None) -> Dataset:
        from flawline.twins._hard_splits import seeded_hard_split

        return seeded_hard_split(seed, size)

    def generate_families(self, names: Sequence[str], seed: int, size: int | None, is_hard: bool) -> Dataset:
        from flawline.twins._chosen_families import split_of_families

        return split_of_families(names, seed, size, is_hard)

    async def prepare_items(self, path: Path, options: Json, session_for: Callable[[Item], Session] | None) -> Dataset:
        if not _is_a_family(path):
            return await super().prepare_items(path, options, session_for)
        if others := sorted(options.keys() - {"seed", "size"}):
            raise RefusedInput(f"A family takes --seed and --size, and not --{others[0].replace('_', '-')}.")
        return _draw_from_file(path, options.get("seed"), options.get("size"))

    def read_items(self, path: Path) -> Dataset:
        from flawline.twins.own_problems import read_own_problems
        from flawline.twins.release import read_release_items

        if _is_a_family(path):
            return _draw_from_file(path, None, None)
        return read_release_items(path) if path.is_dir() else read_own_problems(path)

    def read_replies(self, path: Path) -> Import:
        from flawline.twins.release_replies import read_release_replies

        return read_release_replies(path) if path.is_dir() else super().read_replies(path)

    def import_detail(self, settings: Json) -> Json:
        """Only the release says whether a time-out is final."""
        return GRADED_AS_RELEASED if "timeout_final" in settings else {}

    def is_single_call(self, variant: Variant) -> bool:
        return True

    async def ask(self, inputs: Json, variant: Variant, session: Session) -> Reply:
        return await asking.ask(inputs, variant, session)

    def grade(self, item: Item, reply: Reply) -> Grade:
        grade = grade_critique if item.kind in CRITIQUE_KINDS else grade_reply
        return grade(reply.text, problem_of(item), key_of(item), is_released(reply.detail))

    def check_panel(self, panel: Panel) -> None:
        coding.check_panel(panel)

    def needs_judging(self, case: Case) -> bool:
        return case.grade.outcome == "missed" and case.item.kind not in CRITIQUE_KINDS

    async def judge(self, case: Case, panel: Panel, session: Session) -> None:
        await coding.code_miss(case, panel, session)

    def read_judgements(self, case: Case, steps: Sequence[Step]) -> list[Judgement]:
        return coding.read_judgements(steps)

    def label(self, case: Case) -> list[Label]:
        return label_case(case)

    def score(self, cases: Sequence[Case], panel: Panel) -> list[Score]:
        return scoring.score_cases(cases, panel)

    def view(self, case: Case) -> ItemView:
        from flawline.twins.pages import view_case

        return view_case(case)

    def topic_of(self, item: Item) -> str:
        from flawline.twins.analyses._plain_words import topic_of

        return topic_of(item)

    def explain_label(self, label: str) -> str | None:
        from flawline.twins.analyses._plain_words import explain_label

        return explain_label(label)

    def report_sections(self, evaluations: Sequence[Evaluation]) -> list[Section]:
        from flawline.twins.analyses import analyse

        return analyse(evaluations)


def _is_a_family(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def _draw_from_file(path: Path, seed: int | None, size: int | None) -> Dataset:
    from flawline.twins._own.family_split import draw_from_file

    return draw_from_file(path, seed, size)


BENCHMARK = Twins()
