"""Analysis, as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from flawline.analysis.architectures import STRATEGIES, VARIANTS
from flawline.analysis.attempt import play
from flawline.analysis.baselines import BASELINES
from flawline.analysis.budgets import budgets_of
from flawline.analysis.episode import episode_of
from flawline.analysis.grading import FAILURE, SUCCESS, assessment_of, grade_episode
from flawline.analysis.rules import RULES
from flawline.analysis.scoring import METRICS, score_cases
from flawline.analysis.taxonomy import LABELS
from flawline.analysis.viewing import view_case
from flawline.benchmark import BUILTIN_SPLITS, HARD_SPLIT, Benchmark, ItemView, Outcome, Panel, Session, Variant
from flawline.records import Case, Completion, Dataset, Grade, Import, Item, Json, Label, Reply, Score
from flawline.report.content import Evaluation, Section


class Analysis(Benchmark):
    name = "analysis"
    title = "Analysis"
    description = "Can the model, as an agent, carry out a physics data analysis? When it fails, what was the cause?"
    builtin_splits = (*BUILTIN_SPLITS, HARD_SPLIT)
    needs_sandbox = True
    variants = VARIANTS
    agent_variant = "react"
    baselines = BASELINES
    outcomes = (
        Outcome(SUCCESS, "Every check passed", is_correct=True),
        Outcome(FAILURE, "A check failed, or the work was not honestly done", is_correct=False),
    )
    metrics = METRICS
    has_public_topics = True
    rules = RULES

    def builtin(self, split: str) -> Dataset:
        from flawline.analysis._hard.splits import builtin_hard
        from flawline.analysis.generating import builtin_split

        return builtin_hard() if split == HARD_SPLIT else builtin_split(split)

    def generate(self, seed: int, size: int | None) -> Dataset:
        from flawline.analysis.generating import seeded_split

        return seeded_split(seed, size)

    def generate_hard(self, seed: int, size: int | None) -> Dataset:
        from flawline.analysis._hard.splits import seeded_hard

        return seeded_hard(seed, size)

    def read_items(self, path: Path) -> Dataset:
        from flawline.analysis.own_events import read_own_events

        return read_own_events(path)

    def read_replies(self, path: Path) -> Import:
        from flawline.analysis._outside import read_episodes

        return read_episodes(path)

    def task_files(self, inputs: Json) -> Mapping[str, str]:
        from flawline.analysis._outside import task_files

        return task_files(inputs)

    async def run_import(self, inputs: Json, completion: Completion, session: Session) -> Reply:
        from flawline.analysis._outside import run_episode

        return await run_episode(inputs, completion, session)

    def check_variant(self, variant: Variant) -> None:
        budgets_of(variant)

    def is_single_call(self, variant: Variant) -> bool:
        return variant.base == "single-shot"

    async def ask(self, inputs: Json, variant: Variant, session: Session) -> Reply:
        return await play(STRATEGIES[variant.base], inputs, variant, session)

    async def ask_agent(self, inputs: Json, variant: Variant, session: Session) -> Reply:
        from flawline.analysis._own_agent import ask_agent

        return await ask_agent(inputs, session)

    def grade(self, item: Item, reply: Reply) -> Grade:
        return grade_episode(item, reply)

    def label(self, case: Case) -> list[Label]:
        return list(assessment_of(case).labels)

    def label_unscored(self, case: Case) -> list[Label]:
        if case.reply.status != "error" or episode_of(case.reply).ending == "sandbox_fault":
            return []
        return [Label("provider_error", (case.reply.error or "").strip() or "The call failed.")]

    def score(self, cases: Sequence[Case], panel: Panel) -> list[Score]:
        return score_cases(cases)

    def view(self, case: Case) -> ItemView:
        return view_case(case)

    def explain_label(self, label: str) -> str | None:
        if label not in LABELS:
            return super().explain_label(label)
        entry = LABELS[label]
        return f"{entry.evidence[0].lower()}{entry.evidence[1:].rstrip('.')} ({entry.title.lower()})"

    def report_sections(self, evaluations: Sequence[Evaluation]) -> list[Section]:
        from flawline.analysis.sections import sections

        return sections(evaluations)


BENCHMARK = Analysis()
