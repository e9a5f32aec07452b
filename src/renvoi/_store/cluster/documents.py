"""Documents, and the work still to do on them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..._passage import Excerpt
from ..._types import Document
from ..interface import SHARED, Entry, Stamp
from ..passages import new_id, vectors_for
from . import versions
from .client import Cluster, Json, where
from .records import Records
from .removal import remove
from .versions import following, original_of, passages_of, slot, visible

# Then the owner: a kind of record.
ADDITIONS = "_additions:"


class Documents:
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
    ) -> None:
        while True:
            old = self._cluster.one("documents", slot(owner, entry.key))
            known = old and old["lacking"] < old["passages"]
            before = old and known and passages_of(self._cluster, old, range(old["passages"]))
            vectors = vectors_for(entry, excerpts, before or [])
            id, after = (old["id"], old["version"]) if old else (new_id(), "0")
            head = versions.new_head(id, owner, entry, vectors, scanned, original, after)
            self._cluster.write(versions.parts(head, excerpts, vectors, original))
            if self._turn(old, head):
                return

    def restamp(self, owner: str, document: str, stat: str) -> None:
        for head in self._cluster.scan("documents", where(owner=owner, id=document)):
            self._cluster.change(
                "documents", head["slot"], lambda old: old and old | {"stat": stat}
            )

    def delete(self, owner: str, documents: Sequence[str]) -> None:
        remove(self._cluster, owner, documents)

    def stamp(self, owner: str, key: str) -> Stamp | None:
        head = self._cluster.one("documents", slot(owner, key))
        return _stamp(head) if head else None

    def stamps(self, owner: str, root: str) -> dict[str, Stamp]:
        under = [{"term": {"key": root}}, {"prefix": {"key": root.rstrip("/") + "/"}}]
        heads = self._cluster.scan("documents", where({"bool": {"should": under}}, owner=owner))
        return {head["key"]: _stamp(head) for head in heads}

    def all(self, owner: str) -> list[Document]:
        documents = [
            Document(
                **{name: head[name] for name in ("id", "title", "url", "lang", "date", "passages")},
                pending_pages=len(head["scanned"]),
                shared=head["owner"] == SHARED,
            )
            for head in self._cluster.scan("documents", visible(owner, None, "id"))
        ]
        return sorted(documents, key=lambda document: (document.url, document.title))

    def original(self, owner: str, document: str) -> bytes | None:
        found = next(self._cluster.scan("documents", visible(owner, [document], "id")), None)
        for head in following(self._cluster, found):
            if not head["original"]:
                break
            if (content := original_of(self._cluster, head)) is not None:
                return content
        return None

    def scanned_pages(self, owner: str) -> dict[str, list[int]]:
        query = visible(owner, None, "id", {"exists": {"field": "scanned"}})
        return {head["id"]: head["scanned"] for head in self._cluster.scan("documents", query)}

    def put_page(self, owner: str, stamp: Stamp, page: int, excerpts: Sequence[Excerpt]) -> None:
        """Each page makes a new version of the document."""
        found = next(self._cluster.scan("documents", where(owner=owner, id=stamp.id)), None)
        for old in following(self._cluster, found):
            if old["digest"] != stamp.digest or page not in old["scanned"]:
                return
            if (before := passages_of(self._cluster, old, range(old["passages"]))) is None:
                continue
            entry = versions.entry_of(old)
            if excerpts and not entry.lang:
                entry = replace(entry, lang=excerpts[0].lang)
            whole = [*before, *excerpts]
            vectors = [passage.vector for passage in before] + [None] * len(excerpts)
            left = [one for one in old["scanned"] if one != page]
            head = versions.new_head(old["id"], owner, entry, vectors, left, None, old["version"])
            head["original"] = old["original"]
            self._cluster.write(versions.parts(head, whole, vectors, None))
            if self._turn(old, head):
                return

    def begin_addition(self, owner: str, url: str) -> None:
        self._records.put(ADDITIONS + owner, url, {})

    def end_addition(self, owner: str, url: str) -> None:
        self._records.delete(ADDITIONS + owner, url)

    def unfinished_additions(self, owner: str) -> list[str]:
        return sorted(self._records.all(ADDITIONS + owner))

    def _turn(self, old: Json | None, head: Json) -> bool:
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


def _stamp(head: Json) -> Stamp:
    return Stamp(head["id"], head["digest"], head["stat"])
