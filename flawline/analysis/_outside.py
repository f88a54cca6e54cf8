"""Episodes of an agent that works outside Flawline: a folder for each task, handed out and then read back."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from flawline._agents import PROMPT
from flawline.analysis._opening import opening_prompt
from flawline.analysis.architectures import VARIANTS
from flawline.analysis.attempt import Attempt, EpisodeOver, play
from flawline.analysis.episode import IMPORTED, Turn
from flawline.analysis.items import RESULT, SOLUTION, Brief
from flawline.analysis.tasks.catalogue import TASKS
from flawline.analysis.tools import RUN_PYTHON, Request
from flawline.analysis.workspace import MOST_BYTES
from flawline.benchmark import Session
from flawline.errors import RefusedInput, name_some
from flawline.prompts import load_template
from flawline.reading._faults import Faults
from flawline.records import Completion, Import, ImportedCollection, Json, Reply

SUMMARY = "summary.txt"
VARIANT = next(variant for variant in VARIANTS if variant.name == "react")
"""The nearest of our architectures to an agent with its own tools."""
_FILES = "files"
_LAYOUT = f"a folder for each episode, named by the item's id, with the agent's {SOLUTION} in it"


def task_files(inputs: Json) -> dict[str, str]:
    brief = Brief.model_validate(inputs)
    prompt = opening_prompt(brief, VARIANT, load_template("flawline.analysis", "own_tools"))
    return {PROMPT: f"{prompt}\n", **brief.files}


def read_episodes(path: Path) -> Import:
    """The model is named after the folder. Only the deliverables and the summary are read."""
    if not path.is_dir():
        raise RefusedInput(f"{path}: there is no such folder. Analysis imports one that holds {_LAYOUT}.")
    faults, episodes = Faults(), {}
    for folder in _folders_in(path):
        with faults.gathering():
            episodes[folder.name] = _read_episode(folder)
    faults.refuse_any()
    empty = [name for name, episode in episodes.items() if SOLUTION not in episode.message_fields[_FILES]]
    if len(empty) == len(episodes):
        raise RefusedInput(f"{path} holds no episode. It must hold {_LAYOUT}.")
    note = (
        f"There is no {SOLUTION} in {name_some(empty)}, which counts against the agent. "
        "Remove the folder of a task that it was never given."
    )
    collection = ImportedCollection(path.resolve().name, VARIANT.name, "1", episodes, asked=frozenset(episodes))
    return Import([collection], notes=(note,) if empty else ())


async def run_episode(inputs: Json, episode: Completion, session: Session) -> Reply:
    strategy = partial(_hand_in, episode.message_fields[_FILES], episode.text)
    return await play(strategy, inputs, VARIANT, session)


async def _hand_in(files: Mapping[str, str], summary: str, attempt: Attempt) -> None:
    await hand_in_files(files, summary, attempt)
    if not files:
        raise EpisodeOver("no_script")


async def hand_in_files(files: Mapping[str, str], summary: str, attempt: Attempt) -> None:
    """Results that were handed in are held against the clean rerun. If there are none, the script makes them here."""
    attempt.episode.turns.append(Turn(stage=IMPORTED, text=summary))
    attempt.episode.summary = summary
    for name in (SOLUTION, *attempt.brief.outputs):
        if name in files:
            attempt.workspace.write(name, files[name].encode())
    if SOLUTION in files and RESULT not in files:
        await attempt.do(Request(RUN_PYTHON, SOLUTION))


def _folders_in(path: Path) -> list[Path]:
    try:
        return sorted(each for each in path.iterdir() if each.is_dir() and not each.name.startswith((".", "__")))
    except OSError as error:
        raise RefusedInput(f"{path}: {error.strerror}.") from None


def _read_episode(folder: Path) -> Completion:
    names = {SOLUTION, RESULT, SUMMARY}
    for task in TASKS.values():
        names |= {*task.tables, *([task.figure.file] if task.figure else [])}
    try:
        paths = sorted(path for path in folder.iterdir() if path.name in names)
        # The agent made this folder, and a link could bring any file of the host into the ledger.
        if odd := [path for path in paths if path.is_symlink() or not path.is_file()]:
            raise RefusedInput(f"{odd[0]} must be a plain file, and not a link or a folder.")
        if sum(path.stat().st_size for path in paths) > MOST_BYTES:
            raise RefusedInput(f"{folder}: the deliverables are over the limit of {MOST_BYTES // 2**20} MB.")
        files = {path.name: path.read_bytes().decode("utf-8-sig", errors="replace") for path in paths}
    except OSError as error:
        raise RefusedInput(f"{error.filename}: {error.strerror}.") from None
    summary = files.pop(SUMMARY, "").strip()
    return Completion("ok", summary, message_fields={_FILES: files})
