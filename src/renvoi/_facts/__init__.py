"""Exact checks of what an entailment model misses: figures, units, dates and names."""

from .compare import facts, is_stated
from .fact import Fact, FactKind
from .rivals import rival

__all__ = ["Fact", "FactKind", "facts", "is_stated", "rival"]
