"""Which documents a request means: those that it names, or the ones that the thread is about."""

import re
from itertools import combinations

from renvoi._core.types import Answer
from renvoi._text.spelling import fold, words, wordset

from .collection import Collection, Paper
from .statements import stems_of

_PLURALS = wordset("ces mes les des nos tous these documents files my all dossier folder")
_COUNTS = {"deux": 2, "two": 2, "both": 2, "trois": 3, "three": 3, "quatre": 4, "four": 4}
_JOINT = re.compile(r", | (?:et|and|avec|with|to|vs\.?|versus|à|au) ", re.IGNORECASE)
_SLACK = 0.65
_MAX_GROUPED = 12


def unnamed_papers(collection: Collection, question: str, last: Answer | None) -> list[Paper]:
    """What « ce document » or "these files" means: the one last cited, or else all in scope."""
    if last is None or _PLURALS.intersection(words(question)):
        return collection.papers
    return cited_papers(collection, last)[:1] or collection.papers


def cited_papers(collection: Collection, last: Answer | None) -> list[Paper]:
    """The documents that an answer cites, in its order."""
    by_id = {paper.id: paper for paper in collection.papers}
    cited = [source.document for source in last.sources if source.cited] if last else []
    return [by_id[id] for id in dict.fromkeys(cited) if id in by_id]


def names_several(target: str) -> bool:
    """Whether a target starts as a plural does: « mes factures »."""
    return bool(re.match(r"(?:[cmld]es|nos|tou[st]\w*|these|all)\b", fold(target)))


def papers_to_compare(collection: Collection, target: str, last: Answer | None) -> list[Paper]:
    """The documents of « les deux devis de car » or of « le devis A et le devis B »."""
    count = next((_COUNTS[word] for word in words(target) if word in _COUNTS), None)
    if collection.names_nothing(target):
        cited = cited_papers(collection, last)
        is_chosen = collection.library.within is not None or len(collection.papers) == (count or 2)
        return (
            collection.papers
            if is_chosen
            else [each for each in collection.papers if each in cited]
        )
    sides = _JOINT.split(target)
    if len(sides) > 1 and (named := _one_for_each(collection, sides)):
        return named
    found = collection.find(target, _SLACK)
    kinds = [paper.card.kind for paper in collection.find(target)]
    if len(found) > 2:
        # A mail about a quote, or the quote's amendment, is no offer of its own.
        found = [paper for paper in found if paper.card.kind in kinds or paper.card.kind == "quote"]
    if count and len(found) > count:
        found = _most_alike(found[-_MAX_GROUPED:], count)
    return found


def _one_for_each(collection: Collection, sides: list[str]) -> list[Paper]:
    """In « les contrats Kerlouan et Solvane », the noun of the first side goes for the others."""
    noun = " ".join(sides[0].split()[:-1])
    chosen: list[Paper] = []
    for side in sides:
        found = collection.find(f"{noun} {side}") or collection.find(side)
        found = [paper for paper in found if paper not in chosen]
        if not found or collection.names_nothing(side):
            return []
        offers = [paper for paper in found if paper.card.kind in ("quote", "contract")]
        chosen.append((offers or found)[-1])
    return (
        [paper for paper in collection.papers if paper in chosen] if _are_dated(chosen) else chosen
    )


def _are_dated(papers: list[Paper]) -> bool:
    """Without distinct dates, the order in which they were named is the better one."""
    days = {paper.card.since for paper in papers}
    return None not in days and len(days) == len(papers)


def _most_alike(papers: list[Paper], count: int) -> list[Paper]:
    stems = {paper: stems_of(" ".join(paper.opening_wording.words), paper.lang) for paper in papers}

    def likeness(group: tuple[Paper, ...]) -> float:
        return sum(
            len(stems[first] & stems[second]) / (len(stems[first] | stems[second]) or 1)
            for first, second in combinations(group, 2)
        )

    return list(max(combinations(papers, count), key=likeness))
