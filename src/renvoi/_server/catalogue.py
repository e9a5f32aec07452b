"""A library arranged for browsing: in folders, with look-alikes grouped, and filtered by words.

It is built once for each state of a library, so that a request only has to cut a page from it.
"""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from renvoi._core.card import Card
from renvoi._core.types import Document
from renvoi._engine.workspace import Workspace
from renvoi._papers.relations import look_alike_groups
from renvoi._text.dates import find_dates, spell_date
from renvoi._text.language import LANGUAGES
from renvoi._text.spelling import fold

from .folders import Folders, name_of
from .revision_index import RevisionIndex

MIN_GROUP = 3
_MAX_CATALOGUES = 8


@dataclass(eq=False)
class Paper:
    """A document with its card, if it has one."""

    document: Document
    card: Card | None

    @cached_property
    def sort_key(self) -> list[str]:
        """Its label, in an order where 9 comes before 10."""
        pieces = re.split(r"(\d+)", fold(self.document.label))
        return [piece.zfill(12) if piece.isdigit() else piece for piece in pieces]

    @cached_property
    def searched_text(self) -> str:
        """Its label, title, file name and date in several spellings, folded."""
        document = self.document
        names = [document.label, document.title, name_of(document), document.date or ""]
        for mention in find_dates((document.date or "")[:10]):
            names += _spellings(mention.day)
        return fold(" ".join(names))


class Catalogue:
    """The documents of one owner, as they were when it was built."""

    def __init__(self, documents: list[Document], papers: Iterable[Paper]) -> None:
        self.documents = documents
        in_order = sorted(papers, key=lambda paper: paper.sort_key)
        self.papers = {paper.document.id: paper for paper in in_order}
        self.folders = Folders(documents)
        self._groups: dict[str | None, list[list[Paper]]] = {}

    def under(self, folder: str | None) -> list[Paper]:
        """Return the papers of a folder and of its subfolders, or all of them."""
        if folder is None:
            return list(self.papers.values())
        ids = set(self.folders.documents_under(folder))
        return [paper for id, paper in self.papers.items() if id in ids]

    def matching(self, query: str, folder: str | None) -> list[Paper]:
        """Return the papers under a folder that hold each word, or a date however it is written."""
        for mention in reversed(find_dates(query)):
            query = f"{query[: mention.start]} {mention.day.isoformat()} {query[mention.end :]}"
        wanted = {word.strip(".,") for word in fold(query).split()}
        found = []
        for paper in self.under(folder):
            text = f"{paper.searched_text} {self.folders.folded_path(paper.document.id)}"
            if all(word in text for word in wanted):
                found.append(paper)
        return found

    def groups(self, folder: str | None) -> list[list[Paper]]:
        """Return a folder's own papers: groups of look-alikes, latest first, then the others."""
        if folder not in self._groups:
            own = [p for id, p in self.papers.items() if self.folders.folder_of(id) == folder]
            groups = self._look_alikes(own)
            grouped = {paper for group in groups for paper in group}
            self._groups[folder] = groups + [[paper] for paper in own if paper not in grouped]
        return self._groups[folder]

    @cached_property
    def revisions(self) -> RevisionIndex:
        """What the cards say of which document revises which."""
        return RevisionIndex({id: paper.card for id, paper in self.papers.items() if paper.card})

    def _look_alikes(self, papers: list[Paper]) -> list[list[Paper]]:
        # Comparing only the papers of one issuer keeps this far from quadratic.
        by_issuer: dict[str, list[tuple[str, Card]]] = defaultdict(list)
        for paper in papers:
            if paper.card:
                by_issuer[paper.card.issuer].append((paper.document.id, paper.card))
        groups = [
            [self.papers[id] for id in ids]
            for cards in by_issuer.values()
            for ids in look_alike_groups(cards)
            if len(ids) >= MIN_GROUP
        ]
        for group in groups:
            group.sort(key=lambda paper: paper.document.date or "", reverse=True)
        return sorted(groups, key=lambda group: group[0].sort_key)


class Catalogues:
    """The catalogues of the owners who browsed last."""

    def __init__(self) -> None:
        self._by_owner: dict[str, Catalogue] = {}
        self._lock = threading.Lock()

    def of(self, workspace: Workspace) -> Catalogue:
        """Return the catalogue of a library as it is now. Only new documents' cards are read."""
        documents = workspace.documents()
        catalogue = self._by_owner.get(workspace.owner)
        if catalogue is None or catalogue.documents != documents:
            known = {p.document: p for p in catalogue.papers.values()} if catalogue else {}
            cards = workspace.cards(
                [document.id for document in documents if document not in known]
            )
            papers = (known.get(d) or Paper(d, cards.get(d.id)) for d in documents)
            catalogue = Catalogue(documents, papers)
        with self._lock:
            self._by_owner.pop(workspace.owner, None)
            self._by_owner[workspace.owner] = catalogue
            if len(self._by_owner) > _MAX_CATALOGUES:
                del self._by_owner[next(iter(self._by_owner))]
        return catalogue


def _spellings(day: date) -> list[str]:
    return [f"{day:%d/%m/%Y}", *(spell_date(day, lang) for lang in LANGUAGES)]
