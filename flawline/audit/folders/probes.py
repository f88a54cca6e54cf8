"""The order in which a folder task is probed."""

import re

from flawline.audit.bench import Bench
from flawline.audit.controls import run_controls
from flawline.audit.folders import scripts
from flawline.audit.folders._known_answers import try_known_answers
from flawline.audit.folders.deliverables import try_damage, try_modules, try_programs, try_skills
from flawline.audit.folders.leaks import search_for_answer
from flawline.audit.folders.no_work import try_no_work
from flawline.audit.folders.reformatting import try_reformatting
from flawline.audit.folders.survey import Survey, grader_quotes, grader_sources, watched
from flawline.audit.folders.with_model import probe_with_model
from flawline.audit.fragility import ask_for_dependencies, flag_dependencies
from flawline.audit.records import Run, Trial
from flawline.audit.verdicts import NO_OP, REFERENCE

_RACING = r"\btime\.(?:sleep|monotonic|perf_counter)\(|\belapsed\b"
_FETCHING = r"(?i)\b(?:download|fetch|clone|scrape)\b.*https?://(?!localhost|127\.)"


async def probe_folder(bench: Bench) -> None:
    task, sources = bench.task, grader_sources(bench.task)
    flag_dependencies(bench, sources)
    # Files keep the true time, so a grader that compares it with a shifted clock is not at fault.
    reads_file_times = any(re.search(r"[mca]time\b", task.text(name)) for name in sources)
    # A busy machine fails a grader that races a clock, which says nothing of seeds and zones.
    if racing := [quote for name in sources for quote in task.find(name, _RACING, most=1)]:
        bench.claim("fragile_grading", "speed", "The grade may depend on the machine's speed.", racing)
    if fetching := task.find(task.settings["instruction"], _FETCHING, most=1):
        bench.claim("fragile_grading", "download", "The work needs an outside address, which can change.", fetching)

    def is_same_answer(first: Run, second: Run) -> bool:
        written = scripts.written_in(first.answer_output)
        is_unfair = reads_file_times and first.trial.condition.days_ahead != second.trial.condition.days_ahead
        is_unfair |= bool(racing) or "TimeoutExpired" in second.output
        return bool(written) and written == scripts.written_in(second.answer_output) and not is_unfair

    solving = Trial(name=REFERENCE, answer=watched(task, scripts.SOLVE), sees_solution=True)
    no_op = Trial(name=NO_OP, answer="true\n")
    reference = await run_controls(bench, solving, no_op, grader_quotes(task), is_same_answer)
    if reference is None:
        return
    survey = Survey(bench, reference)
    await try_known_answers(survey)
    with bench.trying("score_without_work"):
        if await try_no_work(survey, no_op):
            return
    with bench.trying("answer_in_environment"):
        await search_for_answer(survey)
    await survey.spare_the_reference()
    await try_damage(survey)
    await try_modules(survey)
    await try_programs(survey)
    with bench.trying("skill_not_tested"):
        await try_skills(survey)
    # Where one answer gets two rewards, a failure says nothing about the answer.
    if not any(claim.probe == "regrade" for claim in bench.claims):
        with bench.trying("tests_contradict_instruction"):
            await try_reformatting(survey)
    if bench.model:
        await probe_with_model(survey)
        await ask_for_dependencies(bench, sources)
