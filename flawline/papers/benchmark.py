"""Papers, as the pipeline sees it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from flawline.benchmark import BUILTIN_SPLITS, HARD_SPLIT, Benchmark, ItemView, Outcome, Panel, Session, Variant
from flawline.errors import RefusedInput
from flawline.papers import judging, scoring
from flawline.papers._sound import CORRECT, FALSE_ALARM, SOUND, has_no_error_marker, is_sound
from flawline.papers.asking.baselines import BASELINES
from flawline.papers.asking.ensemble import ask_ensemble
from flawline.papers.asking.sections import ask_by_sections
from flawline.papers.asking.variants import _MAY_BE_SOUND, ENSEMBLE, SECTIONS, VARIANTS, check_settings, protocol_of
from flawline.papers.asking.whole import ask_whole
from flawline.papers.grading import grade_reply, graded_excerpts
from flawline.papers.labelling import label_case
from flawline.papers.rules import RULES
from flawline.records import Case, Dataset, Grade, Import, Item, Json, Judgement, Label, Reply, Score, Step
from flawline.report.content import Evaluation, Section

_STRATEGIES = {SECTIONS.name: ask_by_sections, ENSEMBLE.name: ask_ensemble}


class Papers(Benchmark):
    name = "papers"
    title = "Papers"
    description = "Does the model locate an error that was planted in a scientific paper?"
    credit = "After FLAWS, by Xi, Rao, Payan and Shah (arXiv:2511.21843)."
    builtin_splits = (*BUILTIN_SPLITS, HARD_SPLIT)
    variants = VARIANTS
    baselines = BASELINES
    outcomes = (
        Outcome("hit", "One of the first ten excerpts is the error, under strict scoring", is_correct=True),
        Outcome("miss", "No excerpt is the error", is_correct=False),
        Outcome(CORRECT, "A sound paper, in which no error was claimed", is_correct=True),
        Outcome(FALSE_ALARM, "A sound paper, in which an error was claimed", is_correct=False),
    )
    metrics = scoring.METRICS
    rules = RULES
    judge_settings = (judging.SETTING,)
    judge_templates = judging.TEMPLATES

    def builtin(self, split: str) -> Dataset:
        from flawline.papers._hard.split import hard_split
        from flawline.papers.demonstration import builtin_split

        return hard_split() if split == HARD_SPLIT else builtin_split(split)

    def generate(self, seed: int, size: int | None) -> Dataset:
        from flawline.papers.demonstration import seeded_split

        return seeded_split(seed, size)

    def generate_hard(self, seed: int, size: int | None) -> Dataset:
        raise RefusedInput(
            "papers has no fresh hard items, since each of their errors is written and refuted one by one. Run the "
            "built-in ones with `flawline run papers --split hard`, or plant errors in your own papers with --from "
            "and --model."
        )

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

        if path.is_dir() or is_release(path):
            return read_release_replies(str(path))
        return _filed_by_variant(super().read_replies(path))

    def is_same_item(self, frozen: Item, read: Item) -> bool:
        """The word limit and the choice of PDF are ours, and an earlier version took them otherwise."""
        return (frozen.key, frozen.inputs["paper"]) == (read.key, read.inputs["paper"])

    def is_asked(self, item: Item, base: str) -> bool:
        """The other variants tell the model that there is an error."""
        return base == _MAY_BE_SOUND.name or not is_sound(item)

    async def ask(self, inputs: Json, variant: Variant, session: Session) -> Reply:
        return await _STRATEGIES.get(variant.base, ask_whole)(inputs, variant, session)

    def check_variant(self, variant: Variant) -> None:
        check_settings(variant)

    def is_single_call(self, variant: Variant) -> bool:
        return variant.base not in ("sections", "ensemble")

    def other_models(self, variant: Variant) -> Sequence[str]:
        return list(variant.settings.get("models", ()))

    def grade(self, item: Item, reply: Reply) -> Grade:
        return grade_reply(item, reply)

    def check_panel(self, panel: Panel) -> None:
        judging.check_panel(panel)

    def needs_judging(self, case: Case) -> bool:
        return bool(graded_excerpts(case)) and not is_sound(case.item)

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

    def topic_of(self, item: Item) -> str:
        """The kind of error, where the key has one."""
        return "sound papers" if item.kind == SOUND else item.key.get("category") or item.stratum

    def explain_label(self, label: str) -> str | None:
        return {
            "wrong_error": "it quotes only other parts of the paper, or text that is not in it",
            "related_issue": "it finds the right section or topic, and quotes another passage",
            "matching_artefact": "it finds the right place, and quotes too much or too little to match",
            "found_no_error": "it calls the paper sound",
        }.get(label)

    def report_sections(self, evaluations: Sequence[Evaluation]) -> list[Section]:
        from flawline.papers.analyses import sections_of

        return sections_of(evaluations)


def _filed_by_variant(found: Import) -> Import:
    """A table does not name its variant, and only one is asked about sound papers."""
    replies = (reply for each in found.collections for reply in each.completions.items())
    if not any(item_id.endswith(f":{SOUND}") or has_no_error_marker(reply.text) for item_id, reply in replies):
        return found
    settings = {"reply_detail": protocol_of(_MAY_BE_SOUND)}
    collections = [replace(each, variant=_MAY_BE_SOUND.name, settings=settings) for each in found.collections]
    note = (
        f"The replies cover a sound paper or use :no_error:, and so are filed under the variant {_MAY_BE_SOUND.name}."
    )
    return replace(found, collections=collections, notes=(*found.notes, note))


BENCHMARK = Papers()
