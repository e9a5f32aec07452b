"""What the words of a question are in a table of papers: which papers, and which field."""

from itertools import groupby

from renvoi._text.spelling import words

from . import cues
from .lexicon import PAPER_NOUNS, content_keys, key_of, keyset
from .matching import Match, keys_like
from .papers import ISSUED, LABEL, MAIN, WORDS
from .plan import CannotComputeError, Filter
from .table import Column, Table
from .wording import Word, Wording

_SALES = keyset("vente sale")
_WAGES = keyset("salaire salary wage")


def match_papers(table: Table, wording: Wording) -> Match:
    """Match the words of a question with invoices, payslips, receipts or statements."""
    match = Match()
    match.naming = [word for word in wording.words if word.key in table.keys]
    known_by = next(column for column in table.columns if column.name == WORDS)
    identity = _identity_words(table, wording)
    field, field_words = _field(table, wording, identity)
    if field:
        match.columns = {word: [field] for word in field_words}
    for word in wording.words:
        if word in match.naming or word in match.columns or word.is_optional:
            continue
        keys = keys_like(word, known_by.texts_by_key)
        is_a_field = word not in identity and any(
            word.key in c.keys for c in table.of_type("number")
        )
        is_a_unit = word.role == "counted" or (word.role == "group" and wording.operation != "mean")
        if not keys or is_a_field or word.key in ISSUED or is_a_unit:
            match.unknown.append(word)
            continue
        texts = frozenset().union(*(known_by.texts_by_key[key] for key in keys))
        match.choices.append([Filter(known_by, texts, (word,), False, word.follows == "negation")])
    return match


def main_field(table: Table, wording: Wording) -> Column | None:
    """An invoice's total with tax, or a payslip's net pay. Sales are counted before tax."""
    key = "ht" if wording.mentions(_SALES) else MAIN
    return next((c for c in table.columns if c.is_required and key in c.keys), None)


def is_about_papers(table: Table, wording: Wording, match: Match) -> bool:
    """Whether a question is about several papers of this kind, and not about a field of one."""
    nouns = [word for word in match.naming if word.key in PAPER_NOUNS[table.paper_kind] | _SALES]
    is_plural = any(word.is_plural for word in nouns)
    if wording.operation in ("first", "last"):
        return False
    # A payslip prints its own running totals.
    if wording.says(cues.RUNNING_TOTAL) and any("cumul" in column.keys for column in table.columns):
        return False
    is_past = wording.says(cues.PAST)
    names_field = any(not word.is_optional for word in match.columns)
    is_pay = table.paper_kind in ("payslip", "statement")
    is_earned = is_pay and ("in", True) in wording.directions
    if is_pay:
        if not (nouns or names_field or is_earned):
            return False
    elif not (nouns or names_field or match.choices):
        return False
    if wording.operation == "count":
        return is_plural or (names_field and (wording.says(cues.IN_ALL) or bool(wording.days)))
    if wording.operation != "sum":
        return bool(nouns) or names_field or is_earned
    if nouns and not is_plural and not is_past and not any(word.key in _WAGES for word in nouns):
        return False
    if is_plural and (wording.is_firm or is_past):
        return True
    if is_past and match.choices and not (is_pay or nouns or names_field):
        return True
    return wording.says(cues.IN_ALL) or bool(wording.days or wording.calendar)


def _identity_words(table: Table, wording: Wording) -> set[Word]:
    """The words that say which papers: those of their labels, or in « factures de cantine »."""
    labels = next(column for column in table.columns if column.name == LABEL)
    found = {word for word in wording.words if word.key in labels.texts_by_key}
    for _, phrase in groupby(wording.words, key=lambda word: word.phrase):
        is_after_noun = False
        for word in phrase:
            if is_after_noun:
                found.add(word)
            is_after_noun = is_after_noun or word.key in table.keys - _WAGES
    return found


def _field(table: Table, wording: Wording, identity: set[Word]) -> tuple[Column | None, list[Word]]:
    """The field that most of the words name, with those words."""
    ranked = []
    for column in table.of_type("number"):
        hits = [word for word in wording.words if keys_like(word, column.keys)]
        covered = {key for word in hits for key in keys_like(word, column.keys)}
        telling = [word for word in hits if not word.is_optional and word.key not in table.keys]
        if not (column.is_required or covered == column.keys):
            telling = [word for word in telling if word not in identity]
        if telling:
            head = next((key_of(w) for w in words(column.name) if key_of(w) in column.keys), "")
            share = len(covered) / len(content_keys(column.name) | covered)
            ranked.append(((len(hits), column.is_required, head in covered, share), column, hits))
    if not ranked:
        return None, []
    best = max(score for score, _, _ in ranked)
    tied = [(column, hits) for score, column, hits in ranked if score == best]
    if len(tied) > 1:
        raise CannotComputeError("two_columns", [table], [column.name for column, _ in tied])
    return tied[0]
