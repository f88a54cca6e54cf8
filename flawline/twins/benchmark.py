"""Twins, as the pipeline sees it."""

from collections.abc import Sequence
from pathlib import Path

from flawline.benchmark import Benchmark, ItemView, Outcome, Panel, Session, Variant
from flawline.records import Case, Dataset, Grade, Import, Item, Json, Judgement, Label, Reply, Score, Step
from flawline.twins import asking, coding, scoring
from flawline.twins.grading import grade_reply
from flawline.twins.labelling import label_case
from flawline.twins.problems import Problem, key_of, problem_of
from flawline.twins.rules import KEY_CHECKS, RULES


class Twins(Benchmark):
    name = "twins"
    title = "Twins"
    description = "Does the model solve a valid mechanics problem, and reject a twin that one datum makes impossible?"
    credit = "After the paired flawed engineering problems of Yang and Wang (arXiv:2610.06668)."
    variants = (asking.UNWARNED,)
    baselines = asking.BASELINES
    outcomes = (
        Outcome("correct", "Valid problem, solved", is_correct=True),
        Outcome("rejected", "Flawed problem, rejected", is_correct=True),
        Outcome("wrong", "Valid problem, wrong answer", is_correct=False),
        Outcome("missed", "Flawed problem, answered", is_correct=False),
        Outcome("false_alarm", "Valid problem, rejected", is_correct=False),
    )
    metrics = scoring.METRICS
    rules = RULES
    key_checks = KEY_CHECKS
    judge_settings = ("coders", "adjudicator")
    judge_templates = coding.TEMPLATES

    def builtin(self, split: str) -> Dataset:
        from flawline.twins.generating import builtin_split

        return builtin_split(split)

    def generate(self, seed: int, size: int | None) -> Dataset:
        from flawline.twins.generating import seeded_split

        return seeded_split(seed, size)

    def read_items(self, path: Path) -> Dataset:
        from flawline.twins.own_problems import read_own_problems
        from flawline.twins.release import read_release_items

        return read_release_items(path) if path.is_dir() else read_own_problems(path)

    def read_replies(self, path: Path) -> Import:
        from flawline.twins.release import read_release_replies

        return read_release_replies(path, asking.UNWARNED.name) if path.is_dir() else super().read_replies(path)

    async def ask(self, inputs: Json, variant: Variant, session: Session) -> Reply:
        prompt = asking.render_prompt(Problem.model_validate(inputs), variant)
        return Reply.of(await session.call(variant.messages(prompt)))

    def grade(self, item: Item, reply: Reply) -> Grade:
        return grade_reply(reply.text, problem_of(item), key_of(item))

    def check_panel(self, panel: Panel) -> None:
        coding.check_panel(panel)

    def needs_judging(self, case: Case) -> bool:
        return case.grade.outcome == "missed"

    async def judge(self, case: Case, panel: Panel, session: Session) -> None:
        await coding.code_miss(case, panel, session)

    def read_judgements(self, case: Case, steps: Sequence[Step]) -> list[Judgement]:
        return coding.read_judgements(steps)

    def label(self, case: Case) -> list[Label]:
        return label_case(case)

    def score(self, cases: Sequence[Case], panel: Panel) -> list[Score]:
        return scoring.score_cases(cases, panel)

    def view(self, case: Case) -> ItemView:
        problem, key, detail = problem_of(case.item), key_of(case.item), case.grade.detail
        rows = []
        for quantity in problem.quantities:
            expected, tolerance = key.answers.get(quantity.name, ""), key.tolerance(quantity.name)
            if not isinstance(expected, str):
                expected = f"{expected:.6g} ± {tolerance.around(expected):.2g} {quantity.unit}"
            verdict = {True: "right", False: "wrong", None: ""}[detail.get("per_quantity", {}).get(quantity.name)]
            rows.append((quantity.name, expected, detail.get("written", {}).get(quantity.name, ""), verdict))
        summary = f"Impossible: {key.flaw.description}" if key.flaw else "A valid problem."
        return ItemView(problem.statement, summary, ("Quantity", "Key", "Reply", "Grade"), rows)


BENCHMARK = Twins()
