"""The tables of an owner's documents. They are made from stored passages, and kept in memory."""

import gc
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from renvoi._core.passage import Passage
from renvoi._library.derived import derived
from renvoi._library.freshness import Freshness
from renvoi._store import Stamp, Store
from renvoi._store.interface import Within

from .ledgers import Grid, grids_of, ledgers_of
from .lexicon import PAPER_NOUNS
from .papers import Paper, paper_of, paper_tables
from .table import Table

_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
# The rows of these are prices or lines of one bill, whose sum is printed or means nothing.
_NEVER_ADDED_UP = ("invoice", "payslip", "receipt", "quote", "prices", "contract", "manual")
_SEARCHED_PASSAGES = 12

# A document's id, and all that changes when its passages do.
_Version = tuple[str, str, int, int]


class _Content(NamedTuple):
    """What one document brings to tables."""

    grids: list[Grid]
    paper: Paper | None


@dataclass
class _Memory:
    """What was last made of one owner's documents."""

    contents: dict[_Version, _Content] = field(default_factory=dict)
    versions: frozenset[_Version] = frozenset()
    tables: list[Table] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass(frozen=True)
class Catalogue:
    """The tables of an owner's documents, or of those `within`, for one question."""

    store: Store
    owner: str
    within: Within = None
    freshness: Freshness | None = None

    def tables(self, words: Sequence[str]) -> list[Table]:
        """Those of spreadsheets and papers, and of the documents where these words find rows."""
        stamps = list({stamp.entry.digest: stamp for stamp in self._stamps()}.values())
        usual = {_version(stamp): stamp for stamp in stamps if _always_has_tables(stamp)}
        memory = self._memory()
        with memory.lock:
            if usual.keys() != memory.versions:
                with _without_collections():
                    contents = {
                        version: memory.contents.get(version) or self._read(stamp)
                        for version, stamp in usual.items()
                    }
                    tables = ledgers_of(grid for grids, _ in contents.values() for grid in grids)
                tables += paper_tables(paper for _, paper in contents.values() if paper)
                memory.contents, memory.versions, memory.tables = contents, frozenset(usual), tables
            tables = memory.tables
        others = {s.id: s for s in stamps if _version(s) not in usual and _may_have_tables(s)}
        if len(stamps) > 1 and others:
            hits = self._search(words, list(others), requiring=())
            found = {hit.document for hit in hits if any(part.table for part in hit.parts)}
            others = {id: stamp for id, stamp in others.items() if id in found}
        grids = [grid for stamp in others.values() for grid in self._read(stamp).grids]
        return tables + ledgers_of(grids)

    def has_one_document(self) -> bool:
        """Whether the question can only be about one document."""
        return len(self._stamps()) == 1

    def texts_mention(self, words: Sequence[str], kinds: Sequence[str] = ()) -> bool:
        """Whether a passage outside spreadsheets, or of some `kinds`, has all these words."""
        ids = [
            stamp.id
            for stamp in self._stamps()
            if not _is_sheet(stamp) and (not kinds or _kind(stamp) in kinds)
        ]
        return bool(words and ids and self._search(words, ids, requiring=words))

    def refresh(self, documents: Sequence[str]) -> bool:
        """Read again those of these documents whose files changed, and say if there was one."""
        if not self.freshness:
            return False
        before = set(map(_version, self.store.documents.select(self.owner, ids=documents)))
        self.freshness.check(documents)
        return before != set(map(_version, self.store.documents.select(self.owner, ids=documents)))

    def lacks(self, documents: frozenset[str]) -> bool:
        """Whether one of these documents is withheld, or has pages that are still to be read."""
        if self.freshness and self.freshness.withheld & documents:
            return True
        return bool(self.store.documents.scanned_pages(self.owner, sorted(documents)))

    def _stamps(self) -> list[Stamp]:
        if self.within is None:
            stamps = self.store.documents.select(self.owner, states=["library"])
        else:
            stamps = self.store.documents.select(self.owner, ids=self.within)
        return sorted((s for s in stamps if s.passages), key=lambda s: s.entry.url, reverse=True)

    def _search(
        self, words: Sequence[str], ids: list[str], requiring: Sequence[str]
    ) -> list[Passage]:
        phrases = [(word,) for word in words]
        return self.store.passages.search(
            self.owner, phrases, within=ids, limit=_SEARCHED_PASSAGES, requiring=requiring
        )

    def _memory(self) -> _Memory:
        return derived(self.store, self.owner, _Memory)

    def _read(self, stamp: Stamp) -> _Content:
        passages = self.store.passages.first(self.owner, within=[stamp.id], limit=stamp.passages)
        card, is_sheet = stamp.entry.card, _is_sheet(stamp)
        grids = grids_of(passages, is_sheet=is_sheet) if _may_have_tables(stamp) else []
        is_paper = passages and card and card.kind in PAPER_NOUNS and not is_sheet
        return _Content(grids, paper_of(card, passages) if card and is_paper else None)


@contextmanager
def _without_collections() -> Iterator[None]:
    """Rows hold no cycles, and Python's search for some doubles the time to load a large table."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _version(stamp: Stamp) -> _Version:
    return stamp.id, stamp.entry.digest, stamp.entry.reader, stamp.passages


def _kind(stamp: Stamp) -> str:
    return stamp.entry.card.kind if stamp.entry.card else ""


def _is_sheet(stamp: Stamp) -> bool:
    return _kind(stamp) == "ledger" or stamp.entry.url.lower().endswith(_SHEETS)


def _always_has_tables(stamp: Stamp) -> bool:
    return _is_sheet(stamp) or _kind(stamp) in PAPER_NOUNS


def _may_have_tables(stamp: Stamp) -> bool:
    return _is_sheet(stamp) or _kind(stamp) not in _NEVER_ADDED_UP
