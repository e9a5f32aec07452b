"""How both stores write, title and search turns."""

import hashlib
import json
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from renvoi._core.errors import UsageError
from renvoi._core.types import (
    Answer,
    Citation,
    Computation,
    ComputedGroup,
    FollowUp,
    Notice,
    Sentence,
    Source,
    Usage,
)
from renvoi._text.language import Bilingual
from renvoi._text.spelling import clean, fold, one_line, shorten

_MAX_TITLE_LENGTH = 100
PASSAGE_VERSION = "passage-"
_SOME_TEXT = Bilingual("un texte non vide", "a text that is not empty")


def now() -> str:
    """Return the time in UTC, in an ISO form that sorts as text."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def title_of(text: str) -> str:
    """Return a text as a thread's title: on one line, and cut if it is long."""
    return shorten(one_line(text), _MAX_TITLE_LENGTH)


def validate_title(given: object) -> str:
    """Return the title that a user gave, or raise a `UsageError` if it is empty."""
    if not (isinstance(given, str) and (title := title_of(given))):
        raise UsageError("bad_argument", name="title", expected=_SOME_TEXT)
    return title


def wanted_words(matching: str | None) -> set[str]:
    """Return the folded words that a search among threads looks for."""
    return set(fold(clean(matching or "")).split())


def missing_words(words: set[str], text: str) -> set[str]:
    """Return those of these folded words that a text does not hold."""
    folded = fold(text) if words else ""
    return {word for word in words if word not in folded}


def quoted_documents(answer: Answer) -> list[str]:
    """Return the ids of the documents among an answer's sources."""
    return list(dict.fromkeys(source.document for source in answer.sources if source.document))


def as_json(answer: Answer) -> str:
    """Return a turn as it is stored. Its keys are the field names of `Answer`."""
    return json.dumps(asdict(answer))


def answer_of(stored: str) -> Answer:
    """Return the turn that some stored JSON holds."""
    fields = json.loads(stored)
    for sentence in fields["sentences"]:
        sentence["citations"] = [Citation(**citation) for citation in sentence["citations"]]
        if computation := sentence.get("computation"):
            computation["groups"] = [ComputedGroup(**group) for group in computation["groups"]]
            sentence["computation"] = Computation(**computation)
    fields["sentences"] = [Sentence(**sentence) for sentence in fields["sentences"]]
    fields["sources"] = [_source_of(source) for source in fields["sources"]]
    fields["notices"] = [Notice(**notice) for notice in fields["notices"]]
    fields["followup"] = fields["followup"] and FollowUp(**fields["followup"])
    fields["usage"] = Usage(**fields["usage"]) if fields.get("usage") else None
    return Answer(**fields)


def passage_version(text: str) -> str:
    """What stands for a version in a source that was stored with none: a digest of its text."""
    return PASSAGE_VERSION + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _source_of(fields: dict[str, Any]) -> Source:
    if fields["document"] and "version" not in fields:
        fields["version"] = passage_version(fields["text"])
    return Source(**fields)
