"""The subjects to offer beside that of a follow-up."""

import re
from collections.abc import Sequence

from renvoi._core.types import Answer
from renvoi._follow.other_subjects import other_subjects
from renvoi._text.language import ANY_FUNCTION_WORD
from renvoi._text.spelling import words

_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z\d]{1,3}$")
_FILE_NAME = re.compile(
    r"[\w-]*_[\w.-]*|[\w-]+\.(?:pdf|docx?|xlsx?|pptx?|od[stp]|csv|eml|md|txt)\b"
)


def subjects_to_offer(answer: Answer, earlier: Sequence[Answer]) -> list[str]:
    """Return the other subjects, but not one twice under two articles, nor bits of file names."""
    if not answer.followup:
        return []
    said = " ".join(_without_file_names(turn) for turn in earlier)
    known = set(words(said))
    seen, offered = {_content_words(answer.followup.subject)}, []
    for subject in other_subjects(answer, earlier):
        content = _content_words(subject)
        if content and content not in seen and content <= known:
            seen.add(content)
            offered.append(subject)
    return offered


def _content_words(text: str) -> frozenset[str]:
    return frozenset(words(text)) - ANY_FUNCTION_WORD


def _without_file_names(turn: Answer) -> str:
    text = turn.text
    for source in turn.sources:
        if _SUFFIX.search(source.title):
            text = text.replace(source.title, " ")
    subject = turn.followup.subject if turn.followup else ""
    return f"{turn.question} {subject} {_FILE_NAME.sub(' ', text)}"
