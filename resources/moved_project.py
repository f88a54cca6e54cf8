"""Mends the absolute paths that `flawline init` wrote, once the project's folder has been moved or copied."""

from pathlib import Path


def follow_move(folder: Path, data_folder: str) -> None:
    """Dagster wants an absolute `DAGSTER_HOME`, so the one in `.env` tells where the project used to be."""
    environment, data = folder / ".env", folder / data_folder
    location = data / "workspace" / "flawline_location.py"
    if not (environment.is_file() and location.is_file()):
        return
    from dotenv import dotenv_values, set_key

    old_home = Path(dotenv_values(environment, encoding="utf-8-sig").get("DAGSTER_HOME") or "")
    old_folder = old_home.parent.parent
    was_written_there = repr(str(old_folder)) in location.read_text(encoding="utf-8")
    if old_folder == folder or old_home != old_folder / data_folder / "dagster" or not was_written_there:
        return
    # The first release wrote absolute paths into both.
    for path in filter(Path.is_file, (folder / "workspace.yaml", location)):
        text = path.read_text(encoding="utf-8").replace(str(old_folder / data_folder), str(data))
        path.write_text(text.replace(repr(str(old_folder)), repr(str(folder))), encoding="utf-8")
    set_key(environment, "DAGSTER_HOME", str(data / "dagster"))
