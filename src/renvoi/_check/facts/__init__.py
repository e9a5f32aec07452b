"""Exact checks of what an entailment model misses: figures, units, dates and names."""

from .compare import are_alternatives, facts, is_same, is_stated
from .fact import Date, Fact, FactKind, Name, Number
from .rivals import conflicting_fact

__all__ = [
    "Date",
    "Fact",
    "FactKind",
    "Name",
    "Number",
    "are_alternatives",
    "conflicting_fact",
    "facts",
    "is_same",
    "is_stated",
]
