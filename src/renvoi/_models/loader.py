"""Load a model when it is first needed, and do not try again at every question."""

import threading
import time
from typing import Generic, Literal, NamedTuple

from renvoi._core.errors import ModelError, RenvoiError, explain
from renvoi._core.settings import Settings
from renvoi._core.types import Notice
from renvoi._text.language import Lang

from .weights import Model, Weights

State = Literal["missing", "downloading", "preparing", "ready", "failed"]

_RETRY_AFTER_S = 600


class Status(NamedTuple):
    """How far a model is from being ready. `size` is in bytes too, and 0 if it is not told."""

    state: State
    downloaded_bytes: int = 0
    failure: RenvoiError | None = None
    size: int = 0


class Loader(Generic[Model]):
    """Holds one model, which it loads when first needed, or the reason why it could not."""

    def __init__(self, weights: Weights[Model], settings: Settings) -> None:
        self.weights = weights
        self._settings = settings
        self._lock = threading.Lock()
        self._model: Model | None = None
        self._failure: ModelError | None = None
        self._retry_at = 0.0
        self._under_way: Status | None = None

    def get(self, lang: Lang) -> tuple[Model | None, list[Notice]]:
        """The model, or else a notice that says why it cannot be had."""
        with self._lock:
            if self._model is None and time.monotonic() >= self._retry_at:
                try:
                    self._model = self.weights.load(self._settings, lang, self._advance)
                    self._failure = None
                except ModelError as error:
                    self._failure, self._retry_at = error, time.monotonic() + _RETRY_AFTER_S
                finally:
                    self._under_way = None
            failure = self._failure
            return self._model, [Notice(failure.code, explain(failure, lang))] if failure else []

    def require(self, lang: Lang) -> Model:
        """Return the model or raise a `ModelError`. Unlike `get`, it tries again each time."""
        self._retry_at = 0.0
        model, _ = self.get(lang)
        if model is None:
            raise self._failure or ModelError(f"{self.weights.name}_unavailable", cause="")
        return model

    def fetch(self, lang: Lang) -> None:
        """Start getting a model that is missing, or that failed however lately. Does not wait."""
        if self.status().state in ("missing", "failed"):
            self._retry_at, self._under_way = 0.0, Status("downloading")
            threading.Thread(target=self.get, args=[lang], daemon=True).start()

    def status(self) -> Status:
        """Return the model's status at once. One that is ready may not be in memory yet."""
        if self._model is not None:
            return Status("ready")
        if under_way := self._under_way:
            return under_way
        if failure := self._failure:
            return Status("failed", failure=failure)
        return Status("ready" if self.weights.is_at_hand(self._settings) else "missing")

    def _advance(self, done: int | None) -> None:
        self._under_way = Status("preparing") if done is None else Status("downloading", done)
