"""A document as a head, and the parts of the version that the head names.

OpenSearch has no transaction. So the passages and the original of a new version are written first,
then the head turns to it in one write, and readers leave out the parts of any other version.
"""

import time
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields, replace

from renvoi._core.card import card_from_json
from renvoi._core.passage import Excerpt, Passage
from renvoi._store.interface import SHARED, Entry, Stamp, Within
from renvoi._store.passages import index_columns, new_id, passage_of

from .client import Cluster, Json, Write, digest, where

_CHUNK = 3 << 20
NOT_READ = ["terms", "opening"]
IN_LIBRARY: Json = {"bool": {"must_not": {"terms": {"state": ["cached", "retired"]}}}}


def slot(owner: str, key: str) -> str:
    """The `_id` of a head."""
    return digest(owner, key)


def visible(owner: str, within: Within, field: str, *clauses: Json) -> Json:
    """Return the filter for what an owner may read in a scope. `field` holds a document's id."""
    chosen = IN_LIBRARY if within is None else {"terms": {field: list(within)}}
    return where(*clauses, chosen, owner=[owner, SHARED])


def new_head(
    id: str,
    owner: str,
    entry: Entry,
    vectors: Sequence[bytes | None],
    scanned: Sequence[int],
    original: bytes | None,
    after: str = "0",
) -> Json:
    """Return the head of a new version of a document.

    Its version sorts later than `after`, whatever this machine's clock says.
    """
    moment = max(time.time_ns(), int(after.partition("-")[0]) + 1)
    version = f"{moment:020}-{new_id()}"
    chunks = None if original is None else -(-len(original) // _CHUNK)
    return {
        **asdict(entry),
        "id": id,
        "owner": owner,
        "slot": slot(owner, entry.key),
        "version": version,
        "passages": len(vectors),
        "lacking": vectors.count(None),
        "scanned": sorted(scanned),
        "original": None if chunks is None else {"version": version, "chunks": chunks},
    }


def entry_of(head: Json) -> Entry:
    """Return the entry in a head. Fields that an older head lacks take their defaults."""
    stored = {field.name: head[field.name] for field in fields(Entry) if field.name in head}
    return replace(Entry(**stored), card=card_from_json(head.get("card")))


def stamp_of(head: Json) -> Stamp:
    """The document that a head stands for."""
    return Stamp(head["id"], head["owner"], entry_of(head), head["passages"])


def part_writes(
    head: Json, excerpts: Sequence[Excerpt], vectors: Sequence[bytes | None], original: bytes | None
) -> Iterator[Write]:
    """Yield the writes that store a version's passages, and the chunks of its original."""
    version = head["version"]
    common = {"slot": head["slot"], "version": version, "document": head["id"]}
    columns = index_columns(entry_of(head), excerpts)
    for n, (excerpt, vector, terms) in enumerate(zip(excerpts, vectors, columns, strict=True)):
        names, section, opens, text = terms
        body = {field.name: getattr(excerpt, field.name) for field in fields(Excerpt)}
        # A word that is there twice weighs twice.
        body |= {"terms": [names, section, section, opens, text], "opening": opens}
        body |= {"owner": head["owner"], "state": head["state"], "position": n}
        body |= common | vector_fields(vector)
        yield Write("index", "passages", {"_id": part_id(version, n)}, body)
    for n, start in enumerate(range(0, len(original or b""), _CHUNK)):
        chunk = b64encode((original or b"")[start : start + _CHUNK]).decode()
        yield Write("index", "originals", {"_id": part_id(version, n)}, common | {"chunk": chunk})


def part_id(version: str, number: int) -> str:
    """Return the `_id` of a version's passage, or of a chunk of its original."""
    return f"{version}-{number}"


def vector_fields(vector: bytes | None) -> Json:
    """Return the fields that hold a passage's vector."""
    return {"embedded": bool(vector), "vector": vector and b64encode(vector).decode()}


def passage_in(source: Json, head: Json) -> Passage:
    """Return a stored passage, with the title, URL, date and card of its head."""
    vector = source["vector"] and b64decode(source["vector"])
    provenance = {name: head.get(name) for name in ("title", "url", "date", "card")}
    return passage_of(source | provenance | {"vector": vector})


def passages_of(cluster: Cluster, head: Json, positions: Sequence[int]) -> list[Passage] | None:
    """Return a version's passages at these positions, or None if it is gone meanwhile."""
    ids = [part_id(head["version"], n) for n in positions]
    hits = cluster.get("passages", ids, _source_excludes=",".join(NOT_READ))
    if all(id in hits for id in ids):
        return [passage_in(hits[id]["_source"], head) for id in ids]
    _expect_outdated(cluster, head)
    return None


def original_of(cluster: Cluster, head: Json) -> bytes | None:
    """Return the original of a head that has one, or None if its version is gone meanwhile."""
    content = bytearray()
    for n in range(head["original"]["chunks"]):
        if not (part := cluster.get_source("originals", part_id(head["original"]["version"], n))):
            _expect_outdated(cluster, head)
            return None
        content += b64decode(part["chunk"])
    return bytes(content)


def current_heads(cluster: Cluster, head: Json | None) -> Iterator[Json]:
    """A head, then the current one each time that its version turns out to be gone."""
    while head:
        yield head
        latest = cluster.get_source("documents", head["slot"])
        head = latest if latest and latest["id"] == head["id"] else None


def drop_older(cluster: Cluster, head: Json) -> None:
    """Delete the parts of a document's older versions, even those of a killed writer."""
    original = head["original"] or head
    for index, version in (("passages", head["version"]), ("originals", original["version"])):
        cluster.delete(index, where({"range": {"version": {"lt": version}}}, slot=head["slot"]))


def is_current(cluster: Cluster, head: Json) -> bool:
    """Whether a head still names the current version of its document."""
    latest = cluster.get_source("documents", head["slot"])
    return bool(latest and latest["version"] == head["version"])


def missing_documents(cluster: Cluster, documents: Sequence[str]) -> set[str]:
    """Return those of these documents that no longer exist."""
    heads = cluster.scan("documents", where(id=list(documents)), _source=["id"])
    return set(documents) - {head["id"] for head in heads} if documents else set()


def _expect_outdated(cluster: Cluster, head: Json) -> None:
    if is_current(cluster, head):
        raise cluster.fault({"error": {"type": f"missing_part_of_{head['id']}"}})
