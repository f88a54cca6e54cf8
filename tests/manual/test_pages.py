"""The manual's links lead somewhere, and its commands exist."""

import pytest
from typer.main import get_command

from pipelines.cli import app
from tests.support.manual import PAGES, ROOT, Command, all_commands, anchors, links, name_of

each_page = pytest.mark.parametrize("path", PAGES, ids=name_of)


@each_page
def test_every_link_leads_to_a_file_and_a_heading(path):
    for link in links(path.read_text()):
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        assert target.exists(), link
        assert not anchor or anchor in anchors(target.read_text()), link


def test_every_page_and_picture_is_linked_from_another_page():
    linked = {(path.parent / link.partition("#")[0]).resolve() for path in PAGES for link in links(path.read_text())}
    assert {*PAGES, *ROOT.glob("docs/pictures/*")} - linked <= {ROOT / "README.md"}


def test_every_command_and_flag_is_the_programs():
    program = get_command(app)
    commands = [command for path in PAGES for command in all_commands(path.read_text())]
    assert {"run", "import", "check", "audit"} <= {command.words[1] for command in commands}
    for command in commands:
        name, *arguments = command.words[1:]
        assert name in program.commands, command.line
        flags = {flag for parameter in program.commands[name].params for flag in parameter.opts}
        assert {word for word in arguments if word.startswith("--")} <= flags, command.line


@pytest.mark.parametrize(
    ("shown", "missing"),
    [
        (["a     19/20", "…", "Report: …/index.html"], None),
        (["a 19/2"], "a 19/2"),
        (["a 18/20"], "a 18/20"),
        (["Report: …", "a 19/20"], "a 19/20"),
    ],
)
def test_output_that_is_shown_must_be_printed_whole_and_in_order(shown, missing):
    assert Command("", shown).first_line_missing_from("  a  19/20 \nb\nReport: /x/index.html") == missing
