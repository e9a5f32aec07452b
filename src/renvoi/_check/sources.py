"""The sources of one check: their lines, their cards and their words."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from renvoi._core.card import Card
from renvoi._core.passage import SECTION_SEPARATOR
from renvoi._core.types import Source
from renvoi._models.scorers import Scorer
from renvoi._text.language import Lang
from renvoi._text.sentences import leans_back
from renvoi._text.spelling import one_line

from .facts import Fact, is_stated
from .layout import blocks_of
from .lines import SourceSentence, lines_of, roots
from .papers import KnownPaper, card_of, is_paper
from .parties import Parties

PREFIX_LENGTH = 4
_SAMPLE_CHARS, _OPENING_CHARS, _TOP_NAMES = 20_000, 700, 25
_TAG = re.compile(r"</?[a-z][^<>]*>")


class SourceIndex:
    """Sources, cut into lines and indexed. The `scorer` steps in when words do not suffice.

    `known` has the library's documents, by id. Any other source gets a card from its text.
    """

    def __init__(
        self,
        sources: Sequence[Source],
        scorer: Scorer,
        known: Mapping[str, KnownPaper] | None = None,
    ) -> None:
        self.sources = {source.number: source for source in sources}
        self.scorer = scorer
        self.cards: dict[int, Card] = {}
        self._known = known or {}
        self._parties: dict[int, Parties] = {}
        self._papers: set[int] = set()
        self._lines: dict[int, list[SourceSentence]] = {}
        for number, source in self.sources.items():
            headings = list(filter(None, source.section.split(SECTION_SEPARATOR)))
            blocks = blocks_of(source.text, headings)
            paper = self._known.get(source.document or "")
            self.cards[number] = paper.card if paper else card_of(source, blocks)
            self._lines[number] = lines_of(source, blocks)
            if is_paper(source, blocks, self.cards[number]):
                self._papers.add(number)
        self._titles = {s.number: frozenset(roots(self.title(s.number), s.lang)) for s in sources}
        self._holding: defaultdict[str, list[SourceSentence]] = defaultdict(list)
        self._starting: defaultdict[str, list[SourceSentence]] = defaultdict(list)
        self._count = sum(map(len, self._lines.values()))
        for lines in self._lines.values():
            for line in lines:
                for root in line.roots:
                    self._holding[root].append(line)
                    if line.source in self._papers and root[PREFIX_LENGTH:].isalpha():
                        self._starting[root[:PREFIX_LENGTH]].append(line)

    def premise(
        self, lines: Sequence[SourceSentence], parts: Mapping[SourceSentence, str] | None = None
    ) -> str:
        """Lines as the model reads them: in order, under their titles, with what they lean on.

        `parts` gives the part to read of some lines, such as one cell of a row.
        """
        leant_on = (self._before(line) for line in lines if leans_back(line.text))
        read: list[str] = []
        source, heading = None, ""
        for line in sorted({*lines, *filter(None, leant_on)}):
            title = self.title(line.source)
            above = [title] if line.source != source else []
            if line.source in self._papers and line.heading != heading:
                above += [line.heading] if line.heading not in f"{title} {line.lead}" else []
            read += [name if name[-1] in ".?!" else f"{name}." for name in above if name]
            text = (parts or {}).get(line, line.text)
            read.append(f"{text}." if line.cells and not text.endswith(".") else text)
            source, heading = line.source, line.heading
        return " ".join(read)

    def title(self, number: int) -> str:
        """Return what a source is called: a paper by its card's label."""
        source = self.sources[number]
        title = one_line(_TAG.sub("", source.title))
        if number not in self._papers:
            return title
        label = self.cards[number].label
        is_own = source.document is None and title and title.lower() not in label.lower()
        return f"{title}. {label}".strip(". ") if is_own else label or title

    def lines(self, number: int) -> list[SourceSentence]:
        """Return all the lines of a source."""
        return self._lines[number]

    def same_document(self, number: int) -> set[int]:
        """Return the numbers of the sources that are passages of the same document as this one."""
        source = self.sources[number]
        key = source.document or source.url
        others = {n for n, other in self.sources.items() if (other.document or other.url) == key}
        return others if key else {number}

    def document_text(self, number: int) -> str:
        """Return what is at hand of a source's document: its opening, then its passages."""
        paper = self._known.get(self.sources[number].document or "")
        texts = [self.sources[n].text[:_SAMPLE_CHARS] for n in sorted(self.same_document(number))]
        return "\n".join([paper.opening, *texts] if paper else texts)

    def parties(self, number: int) -> Parties:
        """Return the parties to a source's document."""
        if number not in self._parties:
            self._parties[number] = Parties(self.document_text(number), self.cards[number].issuer)
        return self._parties[number]

    def introduces(self, fact: Fact, number: int) -> bool:
        """Whether a name is at the top of a paper, so that all its lines may be about it."""
        opening = self.document_text(number)[:_OPENING_CHARS]
        names = " ; ".join(self.cards[number].names[:_TOP_NAMES]).title()
        return fact.kind == "name" and is_stated(fact, f"{opening}\n{names}", None)

    def identifies(self, fact: Fact, numbers: Collection[int]) -> bool:
        """Whether a fact only says which paper is meant, as its issuer or its month does."""
        return any(is_stated(fact, self.title(n), self.sources[n].lang) for n in numbers)

    def shares(self, text: str, lang: Lang) -> dict[str, float]:
        """Return a text's word roots with their shares of its weight. A rare one weighs more."""
        weights = {root: self._rarity(root) for root in roots(text, lang)}
        return {root: weight / sum(weights.values()) for root, weight in weights.items()}

    def roots_above(self, line: SourceSentence) -> set[str]:
        """Return the word roots of a line's title, of its heading and of what it leans on."""
        found = {*self._titles[line.source], *roots(line.heading, line.lang)}
        if leans_back(line.text) and (before := self._before(line)):
            found |= before.roots
        return found

    def holds(self, root: str, numbers: Collection[int]) -> bool:
        """Whether one of these sources has a word root, in its text or its title."""
        in_title = any(root in self._titles[number] for number in numbers)
        return in_title or any(line.source in numbers for line in self._holding.get(root, ()))

    def _rarity(self, root: str) -> float:
        return math.log(1 + (self._count + 4) / (len(self._holding.get(root, ())) + 2))

    def _before(self, line: SourceSentence) -> SourceSentence | None:
        return self._lines[line.source][line.index - 1] if line.index else None
