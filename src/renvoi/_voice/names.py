"""The names that a user is likely to say, which Whisper would otherwise spell by ear."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from renvoi._core.types import Answer, Document
from renvoi._text.language import ANY_FUNCTION_WORD
from renvoi._text.spelling import fold

MAX_NAMES = 25
_TURNS_RECALLED = 4
_CAPITALISED = re.compile(r"\b[A-ZÀ-ÖØ-Ý][^\W\d_]{2,30}(?:[-'’][^\W\d_]{1,30})*\b")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n])[\s*«\"]*\w+")


def likely_names(turns: Sequence[Answer], documents: Iterable[Document]) -> list[str]:
    """Return the names of a thread's last turns, then the commonest in the library's labels."""
    names = []
    for turn in reversed(turns[-_TURNS_RECALLED:]):
        for text in turn.question, turn.text:
            names += _CAPITALISED.findall(_SENTENCE_START.sub(" ", text))
    in_labels = Counter(
        name for document in documents for name in _CAPITALISED.findall(document.label)
    )
    names += [name for name, _ in in_labels.most_common(2 * MAX_NAMES)]
    return [name for name in dict.fromkeys(names) if fold(name) not in ANY_FUNCTION_WORD][
        :MAX_NAMES
    ]
