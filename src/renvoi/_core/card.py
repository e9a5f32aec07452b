"""What is known of a whole document, beside its passages."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from renvoi._text.periods import Period

# Empty for what is no paper: a manual, a web page, a note.
DocumentKind = Literal[
    "",
    "amendment",
    "certificate",
    "contract",
    "invoice",
    "ledger",
    "letter",
    "mail",
    "manual",
    "minutes",
    "note",
    "notice",
    "order",
    "other",
    "payslip",
    "prices",
    "quote",
    "receipt",
    "rules",
    "statement",
]


@dataclass(frozen=True)
class Card:
    """A document's identity, as its own words give it. Dates are ISO.

    `label` tells it from the others: « Bulletin de paie, novembre 2025 ». `name` is what it calls
    itself, and `issuer` its letterhead or its sender. `date` is the day it was issued, `covers` the
    first and last days that it is about, and `effective` the day from which it applies.

    `identifiers` are the folded codes at its top, its own first. `names` are the folded words of
    its top, of its proper names and of its path. `layout` holds hashes of its labels and fixed
    lines. `revises` says that it claims to change, correct or replace something earlier, and
    `month_first` that it writes 03/04/2025 for 4 March.
    """

    label: str
    kind: DocumentKind = ""
    name: str = ""
    issuer: str = ""
    date: str | None = None
    covers: tuple[str, ...] = ()
    effective: str | None = None
    identifiers: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    layout: tuple[int, ...] = ()
    revises: bool = False
    month_first: bool = False

    @property
    def period(self) -> Period | None:
        """The days that it covers, or else the day of its issue."""
        if not self.covers:
            return self.issued
        return Period(date.fromisoformat(self.covers[0]), date.fromisoformat(self.covers[1]))

    @property
    def issued(self) -> Period | None:
        """The day of its issue."""
        if not self.date:
            return None
        return Period(date.fromisoformat(self.date), date.fromisoformat(self.date))

    @property
    def since(self) -> str | None:
        """The day that places it among the others: of its issue, its effect or its period."""
        return self.date or self.effective or (self.covers[0] if self.covers else None)


def card_from_json(stored: Mapping[str, Any] | None) -> Card | None:
    """The card that a store wrote as a JSON object."""
    if stored is None:
        return None
    lists = {name: tuple(value) for name, value in stored.items() if isinstance(value, list)}
    return Card(**{**stored, **lists})
