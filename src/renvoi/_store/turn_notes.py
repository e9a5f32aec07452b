"""What is kept of a turn beside its answer: the id that its client chose, and its documents."""

from contextlib import suppress
from dataclasses import asdict, dataclass

from renvoi._core.errors import StoreError
from renvoi._core.types import Answer

from .interface import Store

# For this long, a repeated id gives the stored turn.
_ID_LIFETIME_S = 7 * 24 * 3600


@dataclass(frozen=True)
class TurnNote:
    """A turn's id, and the documents or the folder that it was limited to. The names are stored."""

    id: str | None = None
    within: list[str] | None = None
    folder: str | None = None


class TurnNotes:
    """The notes of one owner's turns."""

    def __init__(self, store: Store, owner: str) -> None:
        self._store, self._owner = store, owner
        self._places_kind, self._claims_kind = f"turn places:{owner}", f"turn claims:{owner}"

    def append(self, answer: Answer, note: TurnNote) -> Answer:
        """Store a turn with its note. If one with this id is stored, return that one instead."""
        records, threads = self._store.records, self._store.threads
        # A counter is atomic across processes, so only one of them is first.
        if note.id and records.count(self._claims_kind, note.id, _ID_LIFETIME_S) > 1:
            if place := self.place_of(note.id):
                return threads.turns(self._owner, place[0])[place[1]]
            raise StoreError("store_unavailable", path=self._store.name, cause=note.id)
        try:
            answer = threads.append(self._owner, answer)
        except Exception:
            if note.id:
                records.delete(self._claims_kind, note.id)
            raise
        if answer.thread and note != TurnNote():
            # The turn is stored, whatever becomes of its note.
            with suppress(StoreError):
                self._put(answer.thread, answer, note)
        return answer

    def place_of(self, turn_id: str) -> tuple[str, int] | None:
        """Return the thread of the stored turn that has this id, and its position there."""
        record = self._store.records.get(self._places_kind, turn_id)
        return (record["thread"], record["position"]) if record else None

    def of_thread(self, thread: str) -> dict[int, TurnNote]:
        """Return the notes of a thread by position. A turn from the terminal has none."""
        records = self._store.records.all(self._notes_kind(thread))
        return {int(position): TurnNote(**record) for position, record in records.items()}

    def erase(self, thread: str) -> None:
        """Erase the notes of a thread."""
        for position, note in self.of_thread(thread).items():
            if note.id:
                self._store.records.delete(self._places_kind, note.id)
                self._store.records.delete(self._claims_kind, note.id)
            self._store.records.delete(self._notes_kind(thread), str(position))

    def _put(self, thread: str, answer: Answer, note: TurnNote) -> None:
        # Another turn may have been appended since, and no two have the same timings.
        timings = [turn.timings for turn in self._store.threads.turns(self._owner, thread)]
        position = len(timings) - 1 - timings[::-1].index(answer.timings)
        self._store.records.put(self._notes_kind(thread), str(position), asdict(note))
        if note.id:
            place = {"thread": thread, "position": position}
            self._store.records.put(self._places_kind, note.id, place, _ID_LIFETIME_S)

    def _notes_kind(self, thread: str) -> str:
        return f"turn notes:{self._owner}:{thread}"
