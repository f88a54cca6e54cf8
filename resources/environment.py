"""The project's `.env`, which fills in what the environment lacks."""

import os
from pathlib import Path

_FROM_FILE = "FLAWLINE_FROM_DOTENV"
"""The names of the variables that came from the file. The UI's runs inherit them, and must see a later edit."""


def load_environment(folder: Path) -> None:
    """A variable that the user exported wins. One that came from the file follows the file."""
    earlier = set(os.environ.pop(_FROM_FILE, "").split())
    given = _read(folder / ".env")
    for name in earlier - given.keys():
        os.environ.pop(name, None)
    # `dagster dev` loads the file itself, so a variable that equals the file's is taken to be from there.
    taken = {name: value for name, value in given.items() if name in earlier or os.environ.get(name, value) == value}
    os.environ.update(taken)
    if taken:
        os.environ[_FROM_FILE] = " ".join(taken)


def _read(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    from dotenv import dotenv_values

    values = dotenv_values(path, encoding="utf-8-sig")
    return {name: value for name, value in values.items() if value is not None}
