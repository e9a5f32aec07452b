"""Start watches, and look at what they have done."""

from live_server import wait_until

from renvoi._library.places import file_name_of
from renvoi._watch.states import watch_states


def watch(engine):
    """Start to watch, and wait for the catching up."""
    engine._services.watch("local")
    wait_until(lambda: {state.status for state in states(engine)} == {"current"})


def states(engine):
    workspace = engine._workspace
    return list(watch_states(workspace.watches, workspace.settings.home).values())


def texts(engine):
    """By file name, the text that answers."""
    uploads = engine._workspace.uploads
    return {file_name_of(d.url): " ".join(uploads.passages(d)) for d in engine.documents()}


def names(engine):
    return {file_name_of(document.url) for document in engine.documents()}


def write(file, text=None):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text or f"Voici la note {file.stem}.", encoding="utf-8")
    return file
