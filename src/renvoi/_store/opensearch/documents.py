"""Documents, and the work still to do on them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from renvoi._core.passage import Excerpt
from renvoi._core.types import Document
from renvoi._store.interface import SHARED, Entry, Stamp, State, Within
from renvoi._store.passages import entry_to_store, new_id, vectors_for

from . import versions
from .client import Cluster, Json, where
from .records import Records
from .removal import forget, remove
from .versions import IN_LIBRARY, current_heads, original_of, passages_of, slot, stamp_of, visible

# Then the owner: a kind of record.
ADDITIONS = "_additions:"


class Documents:
    """The `Documents` of a cluster. `versions` says how one is replaced all at once."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._records = Records(cluster)

    def put(
        self,
        owner: str,
        entry: Entry,
        excerpts: Sequence[Excerpt],
        scanned: Sequence[int] = (),
        original: bytes | None = None,
        *,
        replacing: Stamp | None = None,
    ) -> bool:
        while True:
            old = self._cluster.get_source("documents", slot(owner, entry.key))
            if not (stored := entry_to_store(entry, stamp_of(old) if old else None, replacing)):
                return False
            known = old and old["lacking"] < old["passages"]
            before = old and known and passages_of(self._cluster, old, range(old["passages"]))
            vectors = vectors_for(entry, excerpts, before or [])
            id, after = (old["id"], old["version"]) if old else (new_id(), "0")
            head = versions.new_head(id, owner, stored, vectors, scanned, original, after)
            self._cluster.write(versions.part_writes(head, excerpts, vectors, original))
            if self._make_current(old, head):
                return True

    def restamp(self, owner: str, document: str, stat: str | None) -> None:
        seen = {"stat": stat, "read_at": time.time()}
        for head in self._cluster.scan("documents", where(owner=owner, id=document)):
            self._cluster.change("documents", head["slot"], lambda old: old and old | seen)

    def forget(self, owner: str, documents: Sequence[str]) -> None:
        forget(self._cluster, owner, documents)

    def delete(self, owner: str, documents: Sequence[str]) -> None:
        remove(self._cluster, owner, documents)

    def stamp(self, owner: str, key: str) -> Stamp | None:
        head = self._cluster.get_source("documents", slot(owner, key))
        return stamp_of(head) if head else None

    def stamps(self, owner: str, root: str) -> dict[str, Stamp]:
        under = [{"term": {"key": root}}, {"prefix": {"key": root.rstrip("/") + "/"}}]
        heads = self._cluster.scan("documents", where({"bool": {"should": under}}, owner=owner))
        return {head["key"]: stamp_of(head) for head in heads}

    def select(
        self,
        owner: str,
        *,
        ids: Sequence[str] | None = None,
        states: Sequence[State] | None = None,
        digest: str | None = None,
        reader_below: int | None = None,
    ) -> list[Stamp]:
        clauses: list[Json] = []
        if ids is not None:
            clauses.append({"terms": {"id": list(ids)}})
        if states is not None:
            wanted = [IN_LIBRARY if name == "library" else where(state=name) for name in states]
            clauses.append({"bool": {"should": wanted}})
        if digest is not None:
            clauses.append({"term": {"digest": digest}})
        if reader_below is not None:
            clauses.append({"bool": {"must_not": {"range": {"reader": {"gte": reader_below}}}}})
        heads = self._cluster.scan("documents", where(*clauses, owner=[owner, SHARED]))
        return list(map(stamp_of, heads))

    def all(self, owner: str, within: Within = None) -> list[Document]:
        documents = [
            Document(
                **{name: head[name] for name in ("id", "title", "url", "lang", "date", "passages")},
                pending_pages=len(head["scanned"]),
                shared=head["owner"] == SHARED,
                label=head["card"]["label"] if head.get("card") else head["title"],
            )
            for head in self._cluster.scan("documents", visible(owner, within, "id"))
        ]
        return sorted(documents, key=lambda document: (document.url, document.title))

    def original(self, owner: str, document: str) -> bytes | None:
        found = next(self._cluster.scan("documents", visible(owner, [document], "id")), None)
        for head in current_heads(self._cluster, found):
            if not head["original"]:
                break
            if (content := original_of(self._cluster, head)) is not None:
                return content
        return None

    def scanned_pages(self, owner: str, within: Within = None) -> dict[str, list[int]]:
        query = visible(owner, within, "id", {"exists": {"field": "scanned"}})
        return {head["id"]: head["scanned"] for head in self._cluster.scan("documents", query)}

    def put_page(self, owner: str, stamp: Stamp, page: int, excerpts: Sequence[Excerpt]) -> None:
        """Store what OCR read of a page, as a new version of the document."""
        found = next(self._cluster.scan("documents", where(owner=owner, id=stamp.id)), None)
        for old in current_heads(self._cluster, found):
            if old["digest"] != stamp.entry.digest or page not in old["scanned"]:
                return
            if (before := passages_of(self._cluster, old, range(old["passages"]))) is None:
                continue
            entry = versions.entry_of(old)
            if excerpts and not entry.lang:
                entry = replace(entry, lang=excerpts[0].lang)
            whole = [*before, *excerpts]
            vectors = [passage.vector for passage in before] + [None] * len(excerpts)
            left = [number for number in old["scanned"] if number != page]
            head = versions.new_head(old["id"], owner, entry, vectors, left, None, old["version"])
            head["original"] = old["original"]
            self._cluster.write(versions.part_writes(head, whole, vectors, None))
            if self._make_current(old, head):
                return

    def begin_addition(self, owner: str, url: str) -> None:
        self._records.put(ADDITIONS + owner, url, {})

    def end_addition(self, owner: str, url: str) -> None:
        self._records.delete(ADDITIONS + owner, url)

    def unfinished_additions(self, owner: str) -> list[str]:
        return sorted(self._records.all(ADDITIONS + owner))

    def _make_current(self, old: Json | None, head: Json) -> bool:
        """Make a version the current one, unless another writer has replaced `old` meanwhile."""
        stored = self._cluster.change("documents", head["slot"], _succeeding(old, head))
        if stored and stored["version"] == head["version"]:
            versions.drop_older(self._cluster, head)
            return True
        for index in ("passages", "originals"):
            self._cluster.delete(index, where(version=head["version"]))
        return False


def _succeeding(old: Json | None, head: Json) -> Callable[[Json | None], Json | None]:
    return lambda now: head if (now and now["version"]) == (old and old["version"]) else now
