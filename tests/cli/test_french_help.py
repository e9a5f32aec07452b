"""The help and the errors of the command line hold no English when they are in French."""

import re

import pytest

from renvoi._cli.arguments import parser

ENGLISH = re.compile(
    r"\b(this|exit|positional|the|required|invalid|expected|unrecognized|choose|usage:"
    r"|COMMAND|PATH|NAME|FILE|USER|QUERY|ANSWER|FOLDER|SUBJECT|HOST)(?![a-zA-Z])"
)


def with_commands(root):
    yield root
    for action in root._actions:
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                yield from with_commands(command)


def test_every_help_is_in_french():
    helps = [command.format_help() for command in with_commands(parser("fr"))]
    assert len(helps) > 20
    assert [found[0] for text in helps for found in ENGLISH.finditer(text)] == []
    assert ENGLISH.search(parser("en").format_help())


@pytest.mark.parametrize(
    "line",
    ["", "x", "add", "list --x", "ask --scope x", "serve --port x", "ask --lang", "list --json=1"],
)
def test_a_wrong_line_is_explained_in_french(line, capsys):
    with pytest.raises(SystemExit) as stop:
        parser("fr").parse_args(line.split())
    said = capsys.readouterr().err
    assert (stop.value.code, ENGLISH.findall(said)) == (2, [])
    assert "--help »" in said
