"""The quotes whose point a written answer must keep, and whether it does.

A small model's sentence can be true and yet drop a second figure, an exception or the very answer.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from renvoi._core.passage import Passage
from renvoi._question.question import Question
from renvoi._question.values import ValueKind, values_in
from renvoi._text.spelling import one_line
from renvoi._text.terms import coverage, keywords

from .quote.snippets import Snippet

# Of a quote with no value of the kind that is wanted, the share of its own words to keep.
_MIN_SHARE_KEPT = 0.75


class KeyQuote(NamedTuple):
    """A snippet with its source's number, and what it adds to the question.

    That is its `values` of a wanted `kind` or, if it has none, its `words`.
    """

    snippet: Snippet
    kind: ValueKind | None
    values: set[str]
    words: list[str]

    def is_kept_by(self, text: str) -> bool:
        """Whether a text says as much. Of a row, one cell is enough."""
        if self.kind:
            kept = self.values & _values(text, self.kind)
            return kept == self.values or bool(kept and self.snippet.kind in ("row", "field"))
        lang = self.snippet.passage.lang or "fr"
        return not self.words or coverage(self.words, text, lang) >= _MIN_SHARE_KEPT


def key_quotes(
    snippets: Iterable[Snippet], passages: Sequence[Passage], question: Question
) -> list[KeyQuote]:
    """Return the key quotes among some snippets. `passages` are the answer's sources."""
    found = []
    for snippet in snippets:
        if snippet.passage not in passages:
            continue
        numbered = replace(snippet, source=passages.index(snippet.passage) + 1)
        lang = snippet.passage.lang or "fr"
        words = [w for w in keywords(snippet.text, lang) if not coverage([w], question.text, lang)]
        key = KeyQuote(numbered, None, set(), words)
        for kind in question.wanted:
            if values := _values(snippet.text, kind) - _values(question.text, kind):
                key = key._replace(kind=kind, values=values)
                break
        found.append(key)
    return found


def _values(text: str, kind: ValueKind) -> set[str]:
    """Only the digits of a figure count, as a model writes « n° 1 339 » in its own way."""
    return {re.sub(r"\D", "", value) or value for value in values_in(one_line(text), kind)}
