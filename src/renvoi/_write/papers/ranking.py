"""Rank the candidates of a question: all by their words, then the best few with the models."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from renvoi._core.passage import Passage
from renvoi._models.scorers import Scorer
from renvoi._question.question import Question
from renvoi._search.papers.search import Gathered, PaperSearch
from renvoi._text.dates import with_same_dates
from renvoi._text.identifiers import find_identifiers
from renvoi._text.spelling import WORD, fold, words, wordset

from .candidates import Candidate, candidates_of
from .features import Features, Measures
from .thread import Asked
from .weights import Weights, log_odds

_ENVELOPE_WORDS = wordset("""
    mail courriel message email expediteur destinataire objet envoye ecrit sender sent wrote subject
""")
SHORTLIST = 20
# Features are on one scale, so that the fit restrains them alike.
LOGITS_PER_UNIT = 5
# In log-odds: a candidate this far behind the best is not worth the models' time.
_MAX_SHORTLIST_GAP = 8.0


@dataclass(frozen=True)
class PaperTools:
    """What answering from papers uses."""

    search: PaperSearch
    scorer: Scorer
    weights: Weights


class Ranked(NamedTuple):
    """A candidate with its features, and its log-odds of being the answer."""

    candidate: Candidate
    features: Features
    log_odds: float


class PaperRanking:
    """The candidates of one question. `best` holds those that the models have read, best first."""

    def __init__(self, asked: Asked, gathered: Gathered, tools: PaperTools) -> None:
        self.gathered = gathered
        self.question = gathered.question
        self._tools = tools
        self._last_paper, self._rejected = asked.document, asked.rejected
        self._passages = list(gathered.passages)
        candidates = self._candidates(gathered.passages)
        self.measures = Measures(asked, candidates, tools.search.shelf)
        self._top_cosine = max(self._cosines(gathered.passages).values(), default=0.0)
        self.every = self._by_words(candidates)
        self.best: list[Ranked] = []
        self._vectors: dict[Candidate, bytes] = {}
        self._originals: dict[Candidate, list[list[Passage]]] = {}

    def read_shortlist(self) -> None:
        """Have the models read the likeliest candidates."""
        floor = self.every[0].log_odds - _MAX_SHORTLIST_GAP if self.every else 0.0
        self.read([entry for entry in self.every[:SHORTLIST] if entry.log_odds >= floor])

    def read(self, entries: Sequence[Ranked]) -> list[Ranked]:
        """Have the models read more candidates, and return these with their full features."""
        known = {entry.candidate for entry in self.best}
        new = [entry for entry in entries if entry.candidate not in known]
        candidates = [entry.candidate for entry in new]
        for entry, measured in zip(new, self._by_models(candidates), strict=True):
            features = entry.features | measured
            score = log_odds(features, self._tools.weights.selection)
            self.best.append(Ranked(entry.candidate, features, score))
        self.best.sort(key=lambda entry: -entry.log_odds)
        wanted = {entry.candidate for entry in entries}
        return [entry for entry in self.best if entry.candidate in wanted]

    def in_papers(self, documents: Sequence[str]) -> list[Ranked]:
        """The candidates of some papers, which are searched for more, by their words alone."""
        found = self._tools.search.inside(documents, self.gathered)
        new = [passage for passage in found if passage not in self._passages]
        self._passages += new
        self.every += self._by_words(self._candidates(new))
        self.every.sort(key=lambda entry: -entry.log_odds)
        return [entry for entry in self.every if entry.candidate.document in documents]

    def share(self, entry: Ranked) -> float:
        """The probability that an entry is the answer, if one of those that were read is."""
        top = self.best[0].log_odds
        return math.exp(entry.log_odds - top) / sum(math.exp(e.log_odds - top) for e in self.best)

    def likeness(self, first: Candidate, second: Candidate) -> float:
        """How close in meaning two read candidates are: 0 if unrelated, and 3 at most."""
        from renvoi._store.cosine import cosines

        if first not in self._vectors or second not in self._vectors:
            return 0.0
        return 10 * (float(cosines(self._vectors[first], [self._vectors[second]])[0]) - 0.7)

    def originals(self, later: Candidate) -> list[list[Passage]]:
        """What a read candidate may change: the closest passages by words, and by meaning."""
        if later not in self._originals:
            search = self._tools.search
            echoes = search.echoes(later.in_context, later.lang, self._vectors.get(later))
            self._originals[later] = [
                [each for each in found if search.shelf.revision(each.document, later.document)]
                for found in echoes
            ]
        return self._originals[later]

    def _candidates(self, passages: Sequence[Passage]) -> list[Candidate]:
        question = self.question
        # A mail's envelope repeats its subject, and only answers who wrote it, and when.
        is_on_envelope = not _ENVELOPE_WORDS.isdisjoint(words(question.text))
        is_on_envelope = is_on_envelope or question.wanted[:1] in (("email",), ("person",))
        candidates = candidates_of(passages, self._tools.search.adjacent)
        if question.wanted or question.is_yes_or_no:
            candidates = [each for each in candidates if not _is_a_whole_table(each)]
        if self._rejected:
            candidates = [
                each for each in candidates if " ".join(each.own.words) not in self._rejected
            ]
        if question.wants_other:
            candidates = [each for each in candidates if each.document != self._last_paper]
        return [each for each in candidates if is_on_envelope or not each.is_envelope]

    def _by_words(self, candidates: list[Candidate]) -> list[Ranked]:
        cosines = self._cosines(list(dict.fromkeys(each.passage for each in candidates)))
        ranked = []
        for candidate in candidates:
            features = self.measures.of(candidate)
            behind = self._top_cosine - cosines.get(candidate.passage, self._top_cosine - 0.1)
            features["passage_cosine_gap"] = 10 * behind
            ranked.append(
                Ranked(candidate, features, log_odds(features, self._tools.weights.shortlist))
            )
        return sorted(ranked, key=lambda entry: -entry.log_odds)

    def _cosines(self, passages: Sequence[Passage]) -> dict[Passage, float]:
        # Imported late, for the cold start: it loads NumPy.
        from renvoi._store.cosine import cosines

        embedded = [passage for passage in passages if passage.vector]
        if not (self.gathered.vector and embedded):
            return {}
        found = cosines(self.gathered.vector, [passage.vector or b"" for passage in embedded])
        return dict(zip(embedded, map(float, found), strict=True))

    def _by_models(self, candidates: list[Candidate]) -> list[Features]:
        from renvoi._store.cosine import cosines

        by_query = defaultdict(list)
        for candidate in candidates:
            by_query[_in_words_of(candidate, self.question)].append(candidate)
        features: dict[Candidate, Features] = {}
        for query, group in by_query.items():
            texts = [f"{each.passage.label}. {each.in_context}" for each in group]
            scores = self._tools.scorer.score(*with_same_dates(query, texts))
            for candidate, score in zip(group, scores, strict=True):
                features[candidate] = {"reranker": score / LOGITS_PER_UNIT}
                if self.measures.asked.is_fragment:
                    features[candidate]["reranker_on_fragment"] = score / LOGITS_PER_UNIT
        embedder, vector = self._tools.search.embedder, self.gathered.vector
        if embedder and vector and candidates:
            vectors = embedder.embed([candidate.in_context for candidate in candidates])
            self._vectors.update(zip(candidates, vectors, strict=True))
            for candidate, cosine in zip(candidates, cosines(vector, vectors), strict=True):
                features[candidate]["cosine"] = 10 * (float(cosine) - 0.7)
        return [features[candidate] for candidate in candidates]


def _is_a_whole_table(candidate: Candidate) -> bool:
    """A table, or a list under a heading, is no value. An invoice's title gives its number."""
    if not candidate.items:
        return False
    if candidate.snippet.kind == "heading":
        return not find_identifiers(candidate.snippet.text)
    return candidate.items[0].kind == "row" and not re.search(r"\d", candidate.quoted.text)


def _in_words_of(candidate: Candidate, question: Question) -> str:
    """The question with a candidate's own words: « dépôt de garantie » for « caution »."""
    swaps = {}
    for term in question.terms:
        synonym = candidate.context.synonym_of(term)
        is_said_otherwise = synonym and term.word not in candidate.context.words
        if (
            synonym
            and is_said_otherwise
            and synonym.lang == question.lang
            and not term.names_a_value
        ):
            swaps[term.word] = synonym.text

    def swapped(found: re.Match[str]) -> str:
        return swaps.get(fold(found[0]), found[0])

    return WORD.sub(swapped, question.text)
