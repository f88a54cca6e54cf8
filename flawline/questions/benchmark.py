"""Questions, as the pipeline sees it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from flawline.benchmark import Benchmark, ItemView, Outcome, Panel, Session, Variant
from flawline.errors import RefusedInput
from flawline.questions import _asking, _grading, _judging, _labels, _scoring
from flawline.questions._items import UNKEYED
from flawline.records import Case, Dataset, Grade, Import, Item, Json, Judgement, Label, Reply, Score, Step
from flawline.report.content import Evaluation, Section

_NONE_OF_ITS_OWN = "questions has no questions of its own. Freeze yours with --from FILE, or import a log."


class Questions(Benchmark):
    name = "questions"
    title = "Questions"
    description = "Does the model answer your questions as their keys have it?"
    builtin_splits = ()
    variants = _asking.VARIANTS
    baselines = _asking.BASELINES
    outcomes = (
        Outcome(_grading.CORRECT, "The answer is the key's", is_correct=True),
        Outcome(_grading.WRONG, "One clear answer, which is not the key's", is_correct=False),
    )
    metrics = _scoring.METRICS
    marks = _labels.MARKS
    judge_settings = (_judging.SETTING,)
    judge_templates = _judging.TEMPLATES

    def builtin(self, split: str) -> Dataset:
        raise RefusedInput(_NONE_OF_ITS_OWN)

    def generate(self, seed: int, size: int | None) -> Dataset:
        raise RefusedInput(_NONE_OF_ITS_OWN)

    def read_items(self, path: Path) -> Dataset:
        from flawline.questions._sources.importing import read_dataset

        return read_dataset([path])

    async def prepare_items(self, path: Path, options: Json, session_for: Callable[[Item], Session] | None) -> Dataset:
        from flawline.questions._sources.importing import read_dataset

        if options.keys() - {"more_paths", "index_base"}:
            raise RefusedInput("questions takes no option with --from but --index-base.")
        return read_dataset([path, *map(Path, options.get("more_paths", ()))], options.get("index_base"))

    def read_replies(self, path: Path) -> Import:
        return self.read_import([path], {}, None)

    def read_import(self, paths: Sequence[Path], options: Json, frozen: Sequence[Item] | None) -> Import:
        from flawline.questions._sources.importing import read_import

        return read_import(paths, frozen, self.variants[0].name, options.get("index_base"), options.get("scorer"))

    def is_asked(self, item: Item, base: str) -> bool:
        """A reply to a question with no key could not be graded."""
        return item.kind != UNKEYED

    def is_single_call(self, variant: Variant) -> bool:
        return True

    async def ask(self, inputs: Json, variant: Variant, session: Session) -> Reply:
        return await _asking.ask(inputs, variant, session)

    def grade(self, item: Item, reply: Reply) -> Grade:
        return _grading.grade(item, reply)

    def check_panel(self, panel: Panel) -> None:
        _judging.check_panel(panel)

    def needs_judging(self, case: Case) -> bool:
        return _judging.needs_judging(case)

    async def judge(self, case: Case, panel: Panel, session: Session) -> None:
        await _judging.judge(case, panel, session)

    def read_judgements(self, case: Case, steps: Sequence[Step]) -> list[Judgement]:
        return _judging.read_judgements(steps)

    def conclude(self, case: Case) -> str:
        return _grading.CORRECT if _judging.is_accepted(case) else case.grade.outcome

    def label(self, case: Case) -> list[Label]:
        return _labels.labels_of(case)

    def score(self, cases: Sequence[Case], panel: Panel) -> list[Score]:
        return _scoring.score(cases, panel)

    def view(self, case: Case) -> ItemView:
        from flawline.questions.analyses._sections import view_case

        return view_case(case)

    def explain_label(self, label: str) -> str | None:
        return _labels.MEANINGS.get(label)

    def report_sections(self, evaluations: Sequence[Evaluation]) -> list[Section]:
        from flawline.questions.analyses._sections import sections_of

        return sections_of(evaluations)


BENCHMARK = Questions()
