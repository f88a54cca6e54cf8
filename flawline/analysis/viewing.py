"""An episode as the report shows it: its checks, then its trajectory."""

from collections.abc import Iterator

from flawline.analysis.episode import Action, Episode, episode_of
from flawline.analysis.grading import assessment_of
from flawline.analysis.items import RESULT, SOLUTION, Check, brief_of, key_of
from flawline.analysis.taxonomy import TRAPS
from flawline.analysis.values import leaves, shown
from flawline.benchmark import ItemView
from flawline.records import Case
from flawline.report.content import Block, Paragraph, Verbatim

_SHOWN_CHARS = 20_000
_ENDINGS = {
    "submitted": "The work was handed in.",
    "no_script": "The reply has no Python block.",
    "stalled": "The episode ended after three replies with no action.",
    "out_of_steps": "The steps ran out.",
    "out_of_time": "The episode's time ran out.",
    "interrupted": "The episode was cut short.",
    "crashed": "The agent crashed.",
    "sandbox_fault": "The sandbox failed, so the episode is not scored.",
}


def view_case(case: Case) -> ItemView:
    brief, key, assessment = brief_of(case.item), key_of(case.item), assessment_of(case)
    expected = {check.name: _expected(check, key.expected[check.name]) for check in key.checks}
    rows = [(check.name, expected.get(check.name, ""), check.found, check.status) for check in assessment.checks]
    summary = f"{key.task}, tier {key.tier}."
    if key.traps:
        summary += f" Traps: {', '.join(TRAPS[trap].title.lower() for trap in key.traps)}."
    blocks: list[Block] = [
        Paragraph(f"Recovered from {met.label}: {met.evidence}") for met in assessment.recovered_from
    ]
    blocks += _trajectory(episode_of(case.reply))
    columns = ("Check", "Key", "Delivered", "Grade") if rows else ()
    return ItemView(f"{brief.instruction}\n\nData card: {brief.data_card}", summary, columns, rows, blocks)


def _expected(check: Check, value: object) -> str:
    if check.bounds:
        return f"{check.bounds[0]:g} to {check.bounds[1]:g}"
    if isinstance(value, float):
        return f"{shown(value)} ± {max(check.absolute, check.relative * abs(value)):.2g}"
    is_measured = any(isinstance(leaf, float) for leaf in leaves(value))
    return f"{shown(value)} ± {100 * check.relative:g}%" if is_measured else shown(value)


def _trajectory(episode: Episode) -> Iterator[Block]:
    for step, turn in enumerate(episode.turns, start=1):
        title = f"Step {step} · {turn.stage}"
        if episode.agent:
            title = "What the agent left"
        if turn.text.strip():
            kind = "summary" if episode.agent else f"reply{', cut off' * turn.is_truncated}"
            yield _verbatim(f"{title} · {kind}", turn.text)
        for action in turn.actions:
            yield from _action(title, action, turn.text)
    if episode.is_imported:
        yield from _imported_script(episode)
    elif episode.turns:
        yield Paragraph(_ENDINGS[episode.ending])
    if isinstance(result := episode.delivered.get(RESULT), str):
        yield _verbatim(f"{RESULT}, as handed in", result)
    if episode.rerun:
        yield Paragraph(f"The clean rerun {episode.rerun.run.outcome}.")


def _imported_script(episode: Episode) -> Iterator[Block]:
    if episode.agent:
        yield Paragraph(f"{episode.agent.ending} The reply is what it printed. Its own steps are not known.")
    else:
        yield Paragraph("The episode took place outside Flawline, and only its files are known.")
    if isinstance(script := episode.delivered.get(SOLUTION), str) and not episode.runs:
        yield _verbatim(f"{SOLUTION}, as handed in", script)


def _action(title: str, action: Action, reply: str) -> Iterator[Block]:
    name = f"{action.tool} {action.path or ''}".strip()
    if action.text.strip() not in reply:
        yield _verbatim(f"{title} · {name}", action.text)
    yield _verbatim(f"{title} · result of {name}", action.observation)


def _verbatim(caption: str, text: str) -> Verbatim:
    rest = f"\n[{len(text) - _SHOWN_CHARS:,} more characters are in the replies table]" * (len(text) > _SHOWN_CHARS)
    return Verbatim(caption, text[:_SHOWN_CHARS].rstrip() + rest)
