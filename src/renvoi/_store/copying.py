"""Copy a whole store into an empty one, of either kind."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

from .errors import CopyError
from .interface import AnyStore, Item, WholeDocument, WholeRecord, WholeThread

# A record stands in the target from the start of a copy to its end, and so outlives a kill.
_MARK = "_copy", "unfinished"
_BATCH_BYTES = 4 << 20
_PASSAGE_BYTES, _TURN_BYTES = 2_000, 10_000


def expect_whole(store: AnyStore) -> None:
    """Nothing may use an unfinished copy, since the next attempt starts by emptying it."""
    if _is_unfinished(store):
        raise CopyError("copy_unfinished", path=store.name)


def copy(
    source: AnyStore, target: AnyStore, progress: Callable[[Counter[type[Item]]], None]
) -> Counter[type[Item]]:
    """How many items of each kind were copied. What an unfinished copy left is replaced."""
    expect_whole(source)
    _empty(target)
    target.records.put(*_MARK, {})
    copied: Counter[type[Item]] = Counter()
    with closing(source.dump()) as items:
        for batch in _batches(items):
            target.load(batch)
            copied.update(map(type, batch))
            progress(copied)
    target.records.delete(*_MARK)
    return copied


def _is_unfinished(store: AnyStore) -> bool:
    return store.records.get(*_MARK) is not None


def _empty(target: AnyStore) -> None:
    if _is_unfinished(target):
        target.clear(sparing=_MARK[0])
    elif target.owners():
        raise CopyError("store_not_empty", path=target.name)


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        if isinstance(item, WholeRecord) and (item.kind, item.key) == _MARK:
            continue
        batch.append(item)
        size += _size(item)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _size(item: Item) -> int:
    """Roughly."""
    if isinstance(item, WholeDocument):
        return _PASSAGE_BYTES * (1 + len(item.passages)) + len(item.original or b"")
    return _TURN_BYTES * (len(item.turns) if isinstance(item, WholeThread) else 1)
