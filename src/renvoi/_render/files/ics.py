"""Deadlines as an iCalendar file, with one all-day event each."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from icalendar import Calendar, Event

from renvoi._core.types import Answer
from renvoi._text.spelling import shorten

from .deadlines import deadlines_of

_MAX_SUMMARY_LENGTH = 120


def write(answers: Sequence[Answer], title: str) -> bytes:
    """Return the deadlines of some answers. One that several give is there once."""
    calendar = Calendar()
    calendar.add("prodid", "-//Renvoi//Renvoi//EN")
    calendar.add("version", "2.0")
    deadlines = {each.uid: each for answer in answers for each in deadlines_of(answer)}
    for deadline in deadlines.values():
        event = Event()
        event.add("uid", deadline.uid)
        event.add("dtstamp", datetime.now(UTC))
        event.add("dtstart", deadline.day)
        event.add("duration", timedelta(days=1))
        event.add("transp", "TRANSPARENT")
        # A calendar may show nothing but the summary, so a failed check must not be cut from it.
        mark = "✗ " if "(✗ " in deadline.summary else ""
        event.add("summary", mark + shorten(deadline.summary, _MAX_SUMMARY_LENGTH))
        event.add("description", "\n".join(deadline.details))
        calendar.add_component(event)
    content: bytes = calendar.to_ical()
    return content
