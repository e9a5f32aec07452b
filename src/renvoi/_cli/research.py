"""A report under way in the terminal: its progress, and Ctrl-C, which keeps what it had."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from renvoi._core.concurrency import Stream
from renvoi._core.events import Event
from renvoi._render.labels import describe_progress
from renvoi._text.language import Bilingual

from .screen import Screen

_HOW_TO_STOP = Bilingual(
    "Ctrl-C arrête les recherches, et garde ce qui a été trouvé.",
    "Ctrl-C stops the searches, and keeps what was found.",
)


def with_progress(events: Stream, screen: Screen) -> Iterator[Event]:
    """Yield a turn's events. From a report's first search on, show each, and catch Ctrl-C."""
    for event in events:
        if event.kind == "progress":
            break
        yield event
    else:
        return
    with _stopping_on_interrupt(events):
        screen.aside(_HOW_TO_STOP(events.lang))
        screen.aside(describe_progress(event, events.lang))
        for event in events:
            if event.kind == "progress":
                screen.aside(describe_progress(event, events.lang))
            yield event


@contextmanager
def _stopping_on_interrupt(events: Stream) -> Iterator[None]:
    """The first Ctrl-C stops the report. A second one ends the command, as it usually does."""

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        # The interrupted code may hold the lock that stopping takes.
        threading.Thread(target=events.stop).start()

    usual = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
