"""Save answers and threads to files."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from renvoi._core.types import Answer
from renvoi._engine.workspace import Workspace
from renvoi._render.export import as_markdown
from renvoi._text.language import Bilingual

from .history import without_stale_links
from .screen import Screen

_SAVED = Bilingual("Enregistré : {path}", "Saved: {path}")


def check_output(output: str | None) -> None:
    """Refuse a file that could not be saved, before the work that would fill it."""
    if output:
        # Imported late, for the cold start.
        from renvoi._render import files

        files.check_target(Path(output).expanduser())


def save_output(answers: Sequence[Answer], output: str, screen: Screen, title: str = "") -> None:
    """Save answers to a new file, and say so."""
    # Imported late, for the cold start.
    from renvoi._render import files

    files.save(answers, Path(output).expanduser(), title)
    screen.aside(_SAVED(answers[0].lang, path=output))


def export_thread(workspace: Workspace, arguments: Namespace, screen: Screen) -> None:
    """Print a thread or one of its turns as Markdown, or save it to a file."""
    # Imported late, for the cold start.
    from renvoi._render import files

    stored = files.one_turn(workspace.thread(arguments.thread), arguments.turn)
    answers = [without_stale_links(workspace, turn) for turn in stored]
    titles = {thread.id: thread.title for thread in workspace.threads()}
    title = "" if arguments.turn else titles.get(arguments.thread, "")
    if arguments.output:
        save_output(answers, arguments.output, screen, title)
    else:
        screen.line(as_markdown(answers, title))
