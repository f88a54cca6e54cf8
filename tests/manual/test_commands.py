"""The manual's keyless commands end as it says, and print what it shows."""

import shutil
import subprocess

import pytest

from tests.support.manual import PAGES, ROOT, keyless_commands, name_of

pytestmark = pytest.mark.slow

WITH_COMMANDS = [page for page in PAGES if keyless_commands(page.read_text())]
# What the pages on `hard` say that the stored replies earn, by the page that imports them.
CALIBRATIONS = {
    "README.md": [("strict_success", "reader", 16, 16)],
    "docs/tutorial.md": [("joint", "reader", 19, 20), ("joint", "reader-with-python", 20, 20)],
    "docs/hard-papers.md": [("strict_similarity_at_1", "reader", 30, 30)],
}


def printed_by(command, workdir):
    if command.is_flawlines:
        finished = workdir.command(*command.words[1:], status=command.status)
        return finished.err + finished.out
    return subprocess.run(command.words, cwd=workdir.folder, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("name", sorted({*map(name_of, WITH_COMMANDS), *CALIBRATIONS}))
def test_a_pages_commands_work_in_order_in_a_fresh_folder(name, workdir, provider, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_BASE", provider.url)  # The tutorial names a real model, in a dry run.
    shutil.copytree(ROOT / "examples", workdir.folder / "examples")

    for command in keyless_commands((ROOT / name).read_text()):
        printed = printed_by(command, workdir)
        assert command.first_line_missing_from(printed) is None, f"{command.line}\n{printed}"

    assert provider.requests == []
    for metric, model, successes, n in CALIBRATIONS.get(name, []):
        score = workdir.score(metric, f"import/{model}")
        assert (score["successes"], score["n"]) == (successes, n)
