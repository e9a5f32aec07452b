"""Where documents, passages and threads are kept. `interface` says what a store offers."""

from .._settings import Settings
from .embedded import Store
from .interface import SHARED, AnyStore, Entry, Stamp

__all__ = ["SHARED", "AnyStore", "Entry", "Stamp", "Store", "open_store"]


def open_store(settings: Settings) -> AnyStore:
    return Store(settings.home)
