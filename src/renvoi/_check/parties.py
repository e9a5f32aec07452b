"""The parties to a paper, by all their names, and which of them a sentence has act.

A lease calls « le Bailleur » someone whom a claim calls « la SCI » or « votre propriétaire ».
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from renvoi._text.language import ANY_FUNCTION_WORD
from renvoi._text.spelling import WORD, fold, wordset

from .facts import facts

# The sides of the usual contracts: first those who draw them up, then those who are given them.
_ISSUERS = {
    "landlord": "bailleur bailleresse proprietaire loueur landlord licensor lessor",
    "employer": "employeur patron employer",
    "seller": "vendeur fournisseur prestataire seller supplier contractor",
    "insurer": "assureur insurer",
    "lender": "preteur lender",
}
_RECIPIENTS = {
    "tenant": "locataire preneur colocataire tenant licensee lessee",
    "employee": "salarie salariee employee stagiaire",
    "buyer": "client cliente acheteur acquereur beneficiaire abonne adherent customer buyer",
    "insured": "societaire souscripteur policyholder",
    "borrower": "emprunteur borrower",
}
_ROLES = {word: side for side, row in (_ISSUERS | _RECIPIENTS).items() for word in row.split()}
_READER, _WRITER = "you", "we"
_PERSONS = {"vous": _READER, "you": _READER, "nous": _WRITER, "we": _WRITER}
_OWN_CARE = wordset("charge frais soins expense cost")
_POSSESSIVES = dict.fromkeys(("votre", "vos", "your"), _READER)
_POSSESSIVES |= dict.fromkeys(("notre", "nos", "our"), _WRITER)
_TITLES = wordset("m mme madame monsieur mr mrs ms ltd")
_ARTICLES = wordset("le la l les du au aux the votre vos your")

_TERM = r"(?:l[ae]s? |l['’]|the )[\"“]?([\w-]{3,30})"
_DEFINITION = re.compile(
    rf"(?:ci-apr[eè]s|d[ée]nomm\w+|hereinafter)[^«\"“\n]{{0,30}}[«\"“]\s?(?i:{_TERM})\s?[»\"”]"
    rf"(?: ou «\s?{_TERM}\s?»)?|\([\"“]?(?=\w+\W+[A-Z]){_TERM}[\"”]?\)"
    r"|, (bailleur|bailleresse|locataires?|preneur|employeur)[,.]"
)
_NAMED_FIELD = re.compile(r"^\W*(?:l[ae]s? |l['’]|the )?(\w+)\W* ?: (.{3,80})", re.I | re.M)
_REPRESENTED = re.compile(r"repr[ée]sent|, (?:of )?\d|company number|, of ")
_ARTICLE = r"(?:l[ae]s? |l'|vo(?:tre|s) |the |your )?(?:m\. |mme )?$"
# These words give the next party the duty, the cost or the ownership.
_BEFORE_AN_AGENT = re.compile(
    r"\b(?:par|by|(?:charge|frais|propriete|responsabilite)(?: \w+)? d[eu']s?"
    r"|(?:incomb|appart|revien)\w+ (?:a|aux?)|c'est (?:a|aux?)|belongs? to) ?" + _ARTICLE
)
_BEFORE_AN_OBJECT = re.compile(
    r"\b(?:a|aux?|de|du|des|d'|avec|pour|chez|to|of|with|for|from|nous|vous) ?" + _ARTICLE
)
_OPENS_A_CLAUSE = re.compile(
    r"(?:^|[,:;.] |\b(?:et|mais|que|qu'|c'est|and|but|that) ?|^[\d.]+ )(?:\w+ ?: )?"
    r"(?:(?:l[ae]s? |l'|the )\w+ )?" + _ARTICLE
)
_PAYS = re.compile(
    r" (?:vous )?(?:doit|paie|a paye|a regle|owes|(?:has to |must )?pays?|paid) (?=.*\d)"
)
_CONTEXT_CHARS = 50
_OPENING_CHARS = 2500


class Mention(NamedTuple):
    """The words of a text that name a party, and whether it is the one that acts."""

    side: str
    start: int
    end: int
    acts: bool


class Mismatch(NamedTuple):
    """A party of a claim, and the one that the evidence has in its place.

    It `is_absent` if the evidence does not name the claim's party at all.
    """

    ours: str
    theirs: str
    is_absent: bool


class Parties:
    """The parties that a paper's `text` defines. It says « nous » for its `issuer`."""

    def __init__(self, text: str, issuer: str = "") -> None:
        self._terms = dict(_ROLES)
        names: dict[str, set[str]] = {}
        for terms, name in _definitions(text[:_OPENING_CHARS]):
            side = next((_ROLES[term] for term in terms if term in _ROLES), terms[0])
            self._terms |= dict.fromkeys(terms, side)
            for word in name:
                names.setdefault(word, set()).add(side)
        for word in _name_words(issuer):
            names.setdefault(word, {_WRITER})
        self._names = {word: sides.pop() for word, sides in names.items() if len(sides) == 1}
        self._sides = {mention.side for mention in self.mentions(text)}

    def mentions(self, text: str) -> list[Mention]:
        """Return the parties that a text names, in order."""
        found: list[Mention] = []
        previous = ""
        for word in WORD.finditer(text):
            start, key = word.start(), fold(word[0])
            side = self._side_of(word[0], previous)
            is_own_care = key in _OWN_CARE and previous in _POSSESSIVES
            previous = key
            if not side:
                continue
            gap = fold(text[found[-1].end : start]) if found else "."
            if found and found[-1].side == side and re.fullmatch(r"[ &-]*(?:d[eu]s? )?", gap):
                found[-1] = found[-1]._replace(end=word.end())
                continue
            before = fold(text[max(0, start - _CONTEXT_CHARS) : start])
            is_named = is_own_care or bool(_BEFORE_AN_AGENT.search(before))
            is_subject = _OPENS_A_CLAUSE.search(before) and not _BEFORE_AN_OBJECT.search(before)
            is_subject = is_subject and not text.startswith(("'s", "’s"), word.end())
            if is_own_care:
                start = text.rfind(" ", 0, start - 1) + 1
            found.append(Mention(side, start, word.end(), is_named or bool(is_subject)))
        return found

    def in_words_of(self, claim: str, evidence: str) -> str:
        """Return some evidence with its parties called as a claim calls them, for the model."""
        ours = self.mentions(claim)
        for theirs in reversed(self.mentions(evidence)):
            same = [mention for mention in ours if self._are_one(mention.side, theirs.side)]
            written = evidence[theirs.start : theirs.end]
            if len(same) != 1 or " " in written or fold(written) in self._names:
                continue
            name, before = claim[same[0].start : same[0].end], evidence[: theirs.start]
            if same[0].side == _READER:
                name = "you" if fold(name).startswith("you") else "vous"
            if fold(name) == fold(written):
                continue
            if fold(name) not in self._terms:
                before = re.sub(r"(?i)\b(?:l[ae]s? |l['’]|the )$", "", before)
                before = re.sub(r"\bau $", "à ", re.sub(r"\bdu $", "de ", before))
            evidence = before + name + evidence[theirs.end :]
        return evidence

    def other_agent(self, claim: str, evidence: str) -> Mismatch | None:
        """Return the parties that differ, if a claim and its evidence have different ones act."""
        theirs = self.mentions(evidence)
        agents = [mention for mention in self.mentions(claim) if mention.acts]
        actors = [mention for mention in theirs if mention.acts]
        if not (agents and actors):
            return None
        if not all(self._differ(a.side, b.side) for a in agents for b in actors):
            return None
        agent, actor = agents[0], actors[0]
        is_absent = all(self._differ(agent.side, mention.side) for mention in theirs)
        return Mismatch(
            claim[agent.start : agent.end], evidence[actor.start : actor.end], is_absent
        )

    def issuer_as_payer(self, claim: str) -> str:
        """Return the name of a paper's issuer if a claim has it owe or pay, as on no invoice."""
        for mention in self.mentions(claim):
            name = claim[mention.start : mention.end]
            is_issuer = mention.side == _WRITER and fold(name) not in _PERSONS
            if is_issuer and mention.acts and _PAYS.match(fold(claim[mention.end :])):
                return name
        return ""

    def _side_of(self, word: str, previous: str) -> str:
        key = fold(word)
        if key in _PERSONS:
            return "" if previous == "rendez" else _PERSONS[key]
        if key in _OWN_CARE:
            return _POSSESSIVES.get(previous, "")
        term = self._terms.get(key) or self._terms.get(key.removesuffix("s"))
        if term and (previous in _ARTICLES or not previous):
            return term
        return self._names.get(key, "") if word[0].isupper() else ""

    def _are_one(self, first: str, second: str) -> bool:
        """The reader is taken for the side that is given the paper, and « nous » for the other."""
        sides = {first, second}
        if len(sides) == 1:
            return True
        is_reader = _READER in sides and not sides.isdisjoint(_RECIPIENTS)
        return is_reader or (_WRITER in sides and not sides.isdisjoint(_ISSUERS))

    def _differ(self, ours: str, theirs: str) -> bool:
        """Whether two sides are known to be different parties, and not just named otherwise."""
        if self._are_one(ours, theirs):
            return False
        if ours == _READER and _READER not in self._sides:
            return not self._sides.isdisjoint(_RECIPIENTS)
        if _WRITER in (ours, theirs):
            return not {ours, theirs}.isdisjoint([_READER, *_RECIPIENTS])
        both = {ours, theirs}
        is_one_camp = both <= _ISSUERS.keys() or both <= _RECIPIENTS.keys()
        return ours in self._sides or not is_one_camp


def sets_terms(text: str, *, has_amounts: bool) -> bool:
    """Whether a text speaks of a side of a contract or, with amounts, to its reader."""
    mentions = Parties("").mentions(text)
    sides = [mention.side for mention in mentions if mention.side not in (_WRITER, "buyer")]
    return any(has_amounts or side != _READER for side in sides)


def _definitions(opening: str) -> Iterator[tuple[list[str], set[str]]]:
    """The terms that an opening defines, each with the words of the name that it stands for."""
    start = 0
    for found in _DEFINITION.finditer(opening):
        clause = opening[start : found.start()].rstrip().rpartition("\n\n")[2]
        clause = re.split(r"(?i)\b(?:entre|between)\b", clause)[-1]
        terms = [fold(term).removesuffix("s") for term in found.groups() if term]
        yield terms, _names_in(_REPRESENTED.split(clause)[0])
        start = found.end()
    for found in _NAMED_FIELD.finditer(opening):
        if (term := fold(found[1]).removesuffix("s")) in _ROLES:
            yield [term], _names_in(found[2].partition(",")[0])


def _names_in(text: str) -> set[str]:
    names = [fact.text for fact in facts(f"et {text}", None) if fact.kind == "name"]
    return _name_words(" ".join(names))


def _name_words(name: str) -> set[str]:
    found = {fold(word) for word in WORD.findall(name) if word[0].isupper() and len(word) > 2}
    return found - ANY_FUNCTION_WORD - _TITLES
