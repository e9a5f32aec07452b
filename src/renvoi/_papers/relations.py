"""How two papers relate: as look-alikes, or as an earlier one and one that revises it."""

from collections.abc import Iterable
from typing import Literal

from renvoi._core.card import Card
from renvoi._text.dates import find_dates, is_date_word
from renvoi._text.language import ANY_FUNCTION_WORD
from renvoi._text.spelling import fold, words, wordset

from .changes import announces_a_revision
from .kinds import PERIODIC

# `replaces`: a later edition. `amends`: it names the earlier paper, and changes a part of it.
# `may_amend`: it changes something, and only its words can tell whether that is in this paper.
Revision = Literal["replaces", "amends", "may_amend"]

_CORRESPONDENCE = ("letter", "mail", "minutes", "note", "notice", "other")
_MIN_SHARED_LAYOUT = 0.55
_EDITION_WORDS = wordset("edition version saison season re tr fw fwd final nouveau nouveaux new")
_FIRM_WORDS = wordset("""
    sarl sas sa sci ltd limited inc llc plc service services agence mutuelle assurance assurances
    banque cabinet societe groupe
""")


def are_look_alikes(first: Card, second: Card) -> bool:
    """Whether two papers have one layout with other values, as twelve payslips do."""
    if first.kind != second.kind or not (first.kind and first.layout and second.layout):
        return False
    shared = len(set(first.layout) & set(second.layout))
    is_one_issuer = not (first.issuer and second.issuer) or first.issuer == second.issuer
    return is_one_issuer and shared >= _MIN_SHARED_LAYOUT * min(
        len(first.layout), len(second.layout)
    )


def look_alike_groups(cards: Iterable[tuple[str, Card]]) -> list[list[str]]:
    """Group documents, given as their ids and cards. Each is compared with one of each group."""
    groups: dict[str, list[tuple[Card, list[str]]]] = {}
    for document, card in cards:
        candidates = groups.setdefault(card.kind if card.layout else document, [])
        members = next((ids for first, ids in candidates if are_look_alikes(first, card)), None)
        if members is None:
            candidates.append((card, [document]))
        else:
            members.append(document)
    return [ids for candidates in groups.values() for _, ids in candidates]


def revision_of(earlier: Card, later: Card) -> Revision | None:
    """What one paper does to another, or None. No payslip or invoice replaces the one before."""
    if not (earlier.kind and later.kind) or earlier.kind == "ledger" or later.kind in PERIODIC:
        return None
    if not _comes_after(earlier, later):
        return None
    if earlier.kind in PERIODIC:
        return "may_amend" if later.revises and later.kind in _CORRESPONDENCE else None
    if _is_new_edition(earlier, later):
        return "replaces"
    if _refers_to(later, earlier):
        return "amends" if later.revises else "may_amend"
    if later.kind in _CORRESPONDENCE:
        return None if _is_about_another(later, earlier) else "may_amend"
    is_unclaimed = later.kind == "amendment" and not _is_about_another(later, earlier)
    return "may_amend" if is_unclaimed or (later.revises and later.kind == "prices") else None


def _comes_after(earlier: Card, later: Card) -> bool:
    if earlier.since and later.since:
        return earlier.since < later.since or (
            earlier.since == later.since and later.revises and not earlier.revises
        )
    # Where a date is missing, a letter is later than the contract that it speaks of.
    if later.kind in _CORRESPONDENCE and earlier.kind in ("contract", "quote", "rules", "prices"):
        return True
    return later.revises and not earlier.revises


def _is_new_edition(earlier: Card, later: Card) -> bool:
    """The same title from the same issuer. Two leases share a title, but not their parties."""
    if earlier.kind != later.kind or later.kind not in (
        "prices",
        "rules",
        "contract",
        "manual",
        "other",
    ):
        return False
    if earlier.issuer and later.issuer and fold(earlier.issuer) != fold(later.issuer):
        return False
    first, second = _title_words(earlier), _title_words(later)
    if not (first and second and (first <= second or second <= first)):
        return False
    is_same_number = bool(later.identifiers) and later.identifiers[:1] == earlier.identifiers[:1]
    return later.kind in ("prices", "rules") or later.revises or is_same_number


def _refers_to(later: Card, earlier: Card) -> bool:
    """By its number, by its date, by the subject of a mail, or by the name of its issuer."""
    if not set(earlier.identifiers).isdisjoint(later.identifiers):
        return True
    if earlier.date in [mention.day.isoformat() for mention in find_dates(later.name)]:
        return True
    subject = _title_words(earlier)
    if earlier.kind == later.kind == "mail" and subject and subject <= _title_words(later):
        return True
    return later.revises and later.kind != "minutes" and _shares_issuer(later, earlier)


def _shares_issuer(later: Card, earlier: Card) -> bool:
    issuer = set(words(later.issuer)) - ANY_FUNCTION_WORD - _FIRM_WORDS
    return bool(issuer) and issuer <= set(earlier.names)


def _is_about_another(later: Card, earlier: Card) -> bool:
    """Whether a paper's title gives the number or the date of another contract than this one."""
    if later.kind == "amendment" and earlier.date and find_dates(later.name):
        return earlier.kind == "contract"
    is_numbered = bool(later.identifiers) and later.identifiers[0] in fold(later.name)
    return is_numbered and bool(earlier.identifiers)


def _title_words(card: Card) -> set[str]:
    return {
        word.removesuffix("s")
        for word in words(card.name)
        if word.isalpha()
        and word not in ANY_FUNCTION_WORD | _EDITION_WORDS
        and not (is_date_word(word) or announces_a_revision(word))
    }
