"""Renvoi answers questions from your documents, with citations, and keeps a follow-up's subject."""

from typing import TYPE_CHECKING

from ._core.errors import NotFoundError, RenvoiError, StoreError, UsageError
from ._core.events import Event
from ._core.types import (
    AddReport,
    Answer,
    Citation,
    Computation,
    ComputedGroup,
    Document,
    Failure,
    FollowUp,
    LeftOut,
    Notice,
    Sentence,
    Source,
    Thread,
    Usage,
)

if TYPE_CHECKING:
    from ._engine.engine import Engine
else:

    def __getattr__(name: str) -> object:
        # Imported on demand, so that `renvoi.suite` and `renvoi.citations` need no dependency.
        if name != "Engine":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._engine.engine import Engine

        return Engine


del TYPE_CHECKING

__all__ = [
    "AddReport",
    "Answer",
    "Citation",
    "Computation",
    "ComputedGroup",
    "Document",
    "Engine",
    "Event",
    "Failure",
    "FollowUp",
    "LeftOut",
    "NotFoundError",
    "Notice",
    "RenvoiError",
    "Sentence",
    "Source",
    "StoreError",
    "Thread",
    "Usage",
    "UsageError",
]
