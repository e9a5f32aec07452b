"""What a question makes of one table: a plan, a refusal, or words that it does not know."""

from dataclasses import dataclass, replace
from datetime import date

from . import cues
from .conditions import with_days_as_words
from .lexicon import QUANTITIES, SPENDING, keyset
from .matching import Match, match_ledger
from .measures import WrongTableError
from .paper_matching import is_about_papers, match_papers
from .plan import CannotComputeError, Plan
from .planner import Planner
from .run import has_rows
from .table import Table
from .wording import Wording

_INVOICES = keyset("facture invoice bill")
# Nearly any ledger could be called these.
_VAGUE_NAMES = SPENDING | {"compte"}


@dataclass
class Candidate:
    """A table, with how the words of a question match it and what follows from that."""

    table: Table
    wording: Wording
    match: Match
    plan: Plan | None = None
    refusal: CannotComputeError | None = None

    @property
    def rank(self) -> tuple[int, bool, bool, int]:
        """How well it is named, if it has such rows, if it is a ledger, and how close it is."""
        match = self.match
        names = [word for word in match.naming if word.is_plural or not word.is_optional]
        named = len([word for word in names if word.key not in _VAGUE_NAMES])
        closeness = len(match.naming)
        closeness += len([word for word in match.columns if word.role or not word.is_optional])
        for likeliest, *_ in match.choices:
            closeness += 2 if likeliest.is_whole else 1
            if likeliest.words[0].key in likeliest.column.texts_by_key:
                closeness += 1
        is_ledger = not (self.table.paper_kind or self.table.is_incidental)
        return named, self.plan is None or has_rows(self.plan), is_ledger, closeness


def candidate_of(table: Table, wording: Wording, today: date) -> Candidate | None:
    """What a question makes of a table, or None if it is not about it."""
    wording = with_days_as_words(table, wording)
    candidate = Candidate(table, wording, Match())
    try:
        if table.paper_kind:
            candidate.match = match_papers(table, wording)
            if not is_about_papers(table, wording, candidate.match):
                return None
        else:
            candidate.match = _with_invoices_as_rows(match_ledger(table, wording))
            if wording.says(cues.ONE_PAPER) and not _ranks_invoices(candidate):
                return None
        if not candidate.match.unknown:
            candidate.plan = Planner(table, wording, candidate.match, today).plan()
    except WrongTableError:
        return None
    except CannotComputeError as refusal:
        candidate.refusal = refusal
        names_papers = any(word.is_plural and word.key in table.keys for word in wording.words)
        if table.paper_kind and not names_papers:
            return None
    return candidate


def with_its_rows_named(candidate: Candidate, today: date) -> Candidate | None:
    """On a list that is asked about alone, « quel roman a le plus de pages » means a row."""
    table, wording, unknown = candidate.table, candidate.wording, candidate.match.unknown
    has_quantities = any(column.keys & QUANTITIES for column in table.columns)
    if len(unknown) != 1 or table.has_money or has_quantities:
        return None
    [word] = unknown
    # With no threshold, the noun may be the condition itself: "how many wins".
    is_counted = word.role == "counted" and word.is_plural and wording.thresholds
    is_ranked = word.role == "asked" and wording.operation in ("max", "min", "list")
    if not (is_counted or is_ranked):
        return None
    row = word._replace(key="ligne", is_optional=True)
    words = tuple(row if each == word else each for each in wording.words)
    return candidate_of(table, replace(wording, words=words), today)


def _with_invoices_as_rows(match: Match) -> Match:
    """In « mes factures d'eau », the rows of a ledger are called invoices."""
    if not match.choices:
        return match
    unknown = [word for word in match.unknown if not (word.is_plural and word.key in _INVOICES)]
    return replace(match, unknown=unknown)


def _ranks_invoices(candidate: Candidate) -> bool:
    """« La facture » is a paper to quote, but « la plus grosse facture » may be a row of a list."""
    named = [*candidate.match.naming, *candidate.match.columns]
    is_a_ranking = candidate.wording.operation in ("max", "min", "first", "last", "mean")
    return is_a_ranking and any(word.key in _INVOICES for word in named)
