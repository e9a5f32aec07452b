"""What a process keeps in memory of an owner's documents, until any document is removed."""

import threading
from collections.abc import Callable
from typing import TypeVar, cast
from weakref import WeakKeyDictionary

from renvoi._store import Store

T = TypeVar("T")

# Beyond this, what was used longest ago is dropped.
_MAX_KEPT = 8

_KEPT: WeakKeyDictionary[Store, dict[tuple[str, object], object]] = WeakKeyDictionary()
_LOCK = threading.Lock()


def derived(store: Store, owner: str, make: Callable[[], T]) -> T:
    """The object that `make` gave for this owner, or a new one."""
    with _LOCK:
        kept = _KEPT.setdefault(store, {})
        kept[owner, make] = found = kept.pop((owner, make), None) or make()
        if len(kept) > _MAX_KEPT:
            del kept[next(iter(kept))]
    return cast(T, found)


def forget_derived(store: Store) -> None:
    """Drop all that was kept of a store's documents."""
    with _LOCK:
        _KEPT.pop(store, None)
