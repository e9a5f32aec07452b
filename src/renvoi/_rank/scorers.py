"""What scores a text against a query: the reranker, or the query's words when it cannot be had."""

import threading
import time
from collections.abc import Sequence
from typing import Protocol

from .._errors import ModelError, explain
from .._settings import Settings
from .._text.language import Lang, detect
from .._text.terms import coverage, keywords
from .._types import Notice

_RETRY_AFTER_S = 600


class Scorer(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> list[float]: ...


class WordScorer:
    """The share of the query's words in a text, put on the reranker's scale."""

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        lang = detect(query) or "fr"
        wanted = keywords(query, lang)
        return [12 * coverage(wanted, text, detect(text) or lang) - 9 for text in texts]


class ScorerLoader:
    """Loads the reranker when it is first needed, and does not try again at every question."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._reranker: Scorer | None = None
        self._failure: ModelError | None = None
        self._retry_at = 0.0

    def get(self, lang: Lang) -> tuple[Scorer, list[Notice]]:
        from .._models.weights import load_reranker

        with self._lock:
            if self._reranker is None and time.monotonic() >= self._retry_at:
                try:
                    self._reranker, self._failure = load_reranker(self._settings, lang), None
                except ModelError as error:
                    self._failure, self._retry_at = error, time.monotonic() + _RETRY_AFTER_S
            failure = self._failure
            notices = [Notice(failure.code, explain(failure, lang))] if failure else []
            return self._reranker or WordScorer(), notices
