"""Load a model when it is first needed, and do not try again at every question."""

import threading
import time
from typing import Generic

from .._errors import ModelError, explain
from .._settings import Settings
from .._text.language import Lang
from .._types import Notice
from .weights import Model, Weights

_RETRY_AFTER_S = 600


class Loader(Generic[Model]):
    def __init__(self, weights: Weights[Model], settings: Settings) -> None:
        self._weights = weights
        self._settings = settings
        self._lock = threading.Lock()
        self._model: Model | None = None
        self._failure: ModelError | None = None
        self._retry_at = 0.0

    def get(self, lang: Lang) -> tuple[Model | None, list[Notice]]:
        """The model, or else a notice that says why it cannot be had."""
        with self._lock:
            if self._model is None and time.monotonic() >= self._retry_at:
                try:
                    self._model, self._failure = self._weights.load(self._settings, lang), None
                except ModelError as error:
                    self._failure, self._retry_at = error, time.monotonic() + _RETRY_AFTER_S
            failure = self._failure
            return self._model, [Notice(failure.code, explain(failure, lang))] if failure else []
