"""Papers, as the pipeline sees it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from flawline.benchmark import Benchmark, ItemView, Outcome, Panel, Session, Variant
from flawline.papers import judging, scoring
from flawline.papers.asking.baselines import BASELINES
from flawline.papers.asking.ensemble import ask_ensemble
from flawline.papers.asking.sections import ask_by_sections
from flawline.papers.asking.variants import ENSEMBLE, SECTIONS, VARIANTS, check_settings
from flawline.papers.asking.whole import ask_whole
from flawline.papers.grading import grade_reply
from flawline.papers.labelling import label_case
from flawline.papers.rules import RULES
from flawline.records import NO_ANSWER, Case, Dataset, Grade, Import, Item, Json, Judgement, Label, Reply, Score, Step
from flawline.report.content import Evaluation, Section

_STRATEGIES = {SECTIONS.name: ask_by_sections, ENSEMBLE.name: ask_ensemble}


class Papers(Benchmark):
    name = "papers"
    title = "Papers"
    description = "Does the model locate an error that was planted in a scientific paper?"
    credit = "After FLAWS, by Xi, Rao, Payan and Shah (arXiv:2511.21843)."
    variants = VARIANTS
    baselines = BASELINES
    outcomes = (
        Outcome("hit", "One of the first ten excerpts is the error, under strict scoring", is_correct=True),
        Outcome("miss", "No excerpt is the error", is_correct=False),
    )
    metrics = scoring.METRICS
    rules = RULES
    judge_settings = (judging.SETTING,)
    judge_templates = judging.TEMPLATES

    def builtin(self, split: str) -> Dataset:
        from flawline.papers.demonstration import builtin_split

        return builtin_split(split)

    def generate(self, seed: int, size: int | None) -> Dataset:
        from flawline.papers.demonstration import seeded_split

        return seeded_split(seed, size)

    def read_items(self, path: Path) -> Dataset:
        from flawline.papers import freezing

        return (freezing.read_release if freezing.is_release(path) else freezing.plant_with_rules)(path, {})

    async def prepare_items(self, path: Path, options: Json, session_for: Callable[[Item], Session] | None) -> Dataset:
        from flawline.papers import freezing

        if freezing.is_release(path):
            return freezing.read_release(path, options)
        if session_for is None:
            return freezing.plant_with_rules(path, options)
        return await freezing.plant_with_model(path, options, session_for)

    def read_replies(self, path: Path) -> Import:
        from flawline.papers.freezing import is_release
        from flawline.papers.release.replies import read_release_replies

        return read_release_replies(str(path)) if path.is_dir() or is_release(path) else super().read_replies(path)

    def is_same_item(self, frozen: Item, read: Item) -> bool:
        """The word limit and the choice of PDF are ours, and an earlier version took them otherwise."""
        return (frozen.key, frozen.inputs["paper"]) == (read.key, read.inputs["paper"])

    async def ask(self, inputs: Json, variant: Variant, session: Session) -> Reply:
        return await _STRATEGIES.get(variant.base, ask_whole)(inputs, variant, session)

    def check_variant(self, variant: Variant) -> None:
        check_settings(variant)

    def other_models(self, variant: Variant) -> Sequence[str]:
        return list(variant.settings.get("models", ()))

    def grade(self, item: Item, reply: Reply) -> Grade:
        return grade_reply(item, reply)

    def check_panel(self, panel: Panel) -> None:
        judging.check_panel(panel)

    def needs_judging(self, case: Case) -> bool:
        return case.grade.outcome != NO_ANSWER

    async def judge(self, case: Case, panel: Panel, session: Session) -> None:
        await judging.judge_excerpts(case, panel, session)

    def read_judgements(self, case: Case, steps: Sequence[Step]) -> list[Judgement]:
        return judging.read_judgements(case, steps)

    def conclude(self, case: Case) -> str:
        return "hit" if scoring.hits_of(case).at("combined") else case.grade.outcome

    def label(self, case: Case) -> list[Label]:
        return label_case(case)

    def score(self, cases: Sequence[Case], panel: Panel) -> list[Score]:
        return scoring.score_cases(cases, panel)

    def view(self, case: Case) -> ItemView:
        from flawline.papers.analyses.item import view_of

        return view_of(case)

    def report_sections(self, evaluations: Sequence[Evaluation]) -> list[Section]:
        from flawline.papers.analyses import sections_of

        return sections_of(evaluations)


BENCHMARK = Papers()
