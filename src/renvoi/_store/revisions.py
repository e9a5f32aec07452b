"""What a user has said of which document replaces which."""

from .interface import Store


class Revisions:
    """One owner's corrections. Each is erased with either of its two documents."""

    def __init__(self, store: Store, owner: str) -> None:
        self.kind = f"revisions:{owner}"
        self._records = store.records

    def declare(self, earlier_id: str, later_id: str, replaces: bool) -> None:
        """Record that the later document replaces the earlier one, or that it does not."""
        opposite = self._records.get(self.kind, _key(later_id, earlier_id))
        if replaces and opposite and opposite["replaces"]:
            self.forget(later_id, earlier_id)
        record = {"earlier": earlier_id, "later": later_id, "replaces": replaces}
        self._records.put(
            self.kind, _key(earlier_id, later_id), record, None, [earlier_id, later_id]
        )

    def forget(self, earlier_id: str, later_id: str) -> None:
        """Drop a correction, so that the documents' own words decide again."""
        self._records.delete(self.kind, _key(earlier_id, later_id))

    def all(self) -> dict[tuple[str, str], bool]:
        """Return, by the ids of an earlier and a later document, whether the later replaces it."""
        records = self._records.all(self.kind).values()
        return {(record["earlier"], record["later"]): record["replaces"] for record in records}


def _key(earlier_id: str, later_id: str) -> str:
    return f"{earlier_id} {later_id}"
