"""`renvoi backup` and `renvoi restore`: one copy, from the store in use or into it."""

import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from .._library.places import to_path
from .._settings import Settings
from .._store import open_at, place_of
from .._store.copying import copy
from .._store.interface import Item, WholeDocument, WholeThread
from .._text.language import Wording

_COUNTS = Wording(
    "{documents} document(s), {threads} conversation(s)",
    "{documents} document(s), {threads} thread(s)",
)
_DONE = Wording("Copié dans {target} : {counts}.", "Copied to {target}: {counts}.")
_REPORT_EVERY_S = 5.0


def backup(settings: Settings, place: str) -> str:
    return _copy(settings, place_of(settings), _place(place))


def restore(settings: Settings, place: str) -> str:
    return _copy(settings, _place(place), place_of(settings))


def _place(given: str) -> Path | str:
    return given if "://" in given and not given.startswith("file://") else to_path(given)


def _copy(settings: Settings, origin: Path | str, destination: Path | str) -> str:
    reported = time.monotonic()

    def counts(copied: Counter[type[Item]]) -> str:
        return _COUNTS(settings.lang, documents=copied[WholeDocument], threads=copied[WholeThread])

    def progress(copied: Counter[type[Item]]) -> None:
        nonlocal reported
        if time.monotonic() - reported > _REPORT_EVERY_S:
            print(f"{counts(copied)}…", file=sys.stderr)
            reported = time.monotonic()

    with (
        closing(open_at(origin, settings, create=False)) as source,
        closing(open_at(destination, settings)) as target,
    ):
        copied = copy(source, target, progress)
    return _DONE(settings.lang, target=target.name, counts=counts(copied))
