"""What one process shares between all its owners and all their turns."""

import copy
import threading
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from renvoi._core.errors import RenvoiError, StoreError, UsageError, errors_in
from renvoi._core.settings import LOCAL_MODEL, Settings
from renvoi._library.rereading import Rereader
from renvoi._library.vectors import VectorIndexer
from renvoi._llm.config import model_config
from renvoi._models.catalogue import CHECKER, RERANKER
from renvoi._models.loader import Loader
from renvoi._store import open_store
from renvoi._text.language import Lang
from renvoi._watch.registry import Registry

if TYPE_CHECKING:
    from renvoi._llm.local.model import BuiltInModel
    from renvoi._llm.model import ChatModel
    from renvoi._watch.watcher import Watcher
    from renvoi._web.client import Web


class Services:
    """The settings, the store, the models and the web client. None of them knows an owner.

    Models load when first needed. `llm` is the language model, or None if answers are quoted.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.reranker = Loader(RERANKER, settings)
        self.checker = Loader(CHECKER, settings)
        with errors_in(settings.lang):
            config = model_config(settings)
            self.store = open_store(settings)
        self.rereader = Rereader(self.store)
        self.vectors = VectorIndexer(self.store, settings, self.rereader)
        self.llm: ChatModel | None = None
        self._config = config
        if config and config.origin:
            self.llm = self.writer
        elif config:
            # Imported here, as its HTTP client is slow to load.
            from renvoi._llm import model

            self.llm = model.ChatModel(config)
        self._web: Web | None = None
        self._web_lock = threading.Lock()
        self._watcher: Watcher | None = None

    @cached_property
    def writer(self) -> "BuiltInModel | None":
        """The built-in writer, whether it is on or not. None if a server's model is set up."""
        config = self._config or model_config(replace(self.settings, model=LOCAL_MODEL))
        if config is None or config.origin is None:
            return None
        # Imported here, as its HTTP client is slow to load.
        from renvoi._llm.local.model import BuiltInModel

        return BuiltInModel(config, self.settings.cache)

    def start_writer(self, lang: Lang) -> None:
        """If the built-in writer is on, have it ready before the first question."""
        if self.llm and self.writer:
            self.writer.start(lang)

    def turn_writer_on(self, lang: Lang) -> None:
        """Get the built-in writer in the background, then use it, now and at the next start."""

        def on_ready() -> None:
            self.llm = self.writer
            with suppress(StoreError):
                self._save_choice(is_on=True)

        assert self.writer
        self.writer.start(lang, on_ready)

    def turn_writer_off(self) -> None:
        """Go back to quotes, and free the writer's memory."""
        assert self.writer
        self._save_choice(is_on=False)
        self.llm = None
        self.writer.runtime.stop()

    def _save_choice(self, *, is_on: bool) -> None:
        """A model that the settings name stays theirs."""
        from .writer import save_choice

        if self._config is None or self._config.name == LOCAL_MODEL:
            save_choice(self.settings, is_on=is_on)

    def watch(self, owner: str) -> None:
        """Keep an owner's folders and mailboxes in step, in the background, until `close`."""
        if self.settings.watch == "off" or self._watcher:
            return
        # Imported here, as only the commands that go on running need it.
        from renvoi._watch.watcher import Watcher

        on_change = partial(self.vectors.fill_later, owner)
        self._watcher = Watcher(Registry(self.store, owner), self.settings, on_change)

    def web(self) -> "Web":
        """Return the web client, or raise a `UsageError` if the web is off."""
        if not self.settings.web:
            raise UsageError("web_unavailable")
        # Imported here, as a turn on documents must load nothing of the web.
        from renvoi._web.client import Web

        with self._web_lock:
            self._web = self._web or Web(self.settings)
        return self._web

    def without_model(self) -> "Services":
        """Return the same services with no language model, for a turn that must be quoted."""
        services = copy.copy(self)
        services.llm = None
        # The web client is made when first needed, and there must be only one.
        services.web = self.web  # type: ignore[method-assign]
        return services

    def web_recipients(self) -> str | None:
        """Return who would receive a query, or None if the web is off or wrongly set up."""
        try:
            return self.web().recipients
        except RenvoiError:
            return None

    def close(self) -> None:
        """Stop the background work, and close the store."""
        if self._watcher:
            self._watcher.close()
        self.vectors.close()
        self.store.close()
