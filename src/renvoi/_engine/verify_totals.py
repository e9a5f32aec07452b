"""Give the sentences of a verified text that claim a total the verdict of computing it again."""

from dataclasses import replace
from datetime import date

from renvoi._check.cited import mark_cited
from renvoi._check.claims import markers_of
from renvoi._check.repair import with_markers
from renvoi._core.reasons import RECOMPUTED
from renvoi._core.types import Answer, Sentence, Source
from renvoi._search.library import LibrarySearch
from renvoi._search.scope import SearchScope
from renvoi._search.sources import number_sources
from renvoi._tables.catalogue import Catalogue
from renvoi._tables.claims import Recomputed, recompute
from renvoi._tables.report import citation_of, computation_of, origins_of
from renvoi._tables.working import working_of
from renvoi._text.language import Lang

_MAX_CITED = 6


def with_totals_checked(answer: Answer, library: LibrarySearch) -> Answer:
    """A verification in which each total, count or difference is judged against all its rows."""
    catalogue = Catalogue(library.store, library.owner, library.within, library.freshness)
    sources = list(answer.sources)
    text, position, sentences = "", 0, []
    for sentence in answer.sentences:
        text, position = text + answer.text[position : sentence.start], sentence.end
        found = recompute(sentence.text, answer.lang, catalogue, date.today())
        if found and not _is_stated_elsewhere(sentence, found, sources):
            sentence = _judged(sentence, found, sources, library, answer.lang)
        sentences.append(replace(sentence, start=len(text), end=len(text) + len(sentence.text)))
        text += sentence.text
    if not any(sentence.computation for sentence in sentences):
        return answer
    text += answer.text[position:]
    return replace(answer, text=text, sentences=sentences, sources=mark_cited(sources, sentences))


def _is_stated_elsewhere(sentence: Sentence, found: Recomputed, sources: list[Source]) -> bool:
    """A total that another document states may be over more than the table holds."""
    numbers = {citation.source for citation in sentence.citations}
    cited = {source.document for source in sources if source.number in numbers}
    is_elsewhere = cited.isdisjoint(found.result.plan.table.documents)
    return sentence.verdict == "supported" and is_elsewhere and not found.is_right


def _judged(
    sentence: Sentence, found: Recomputed, sources: list[Source], library: LibrarySearch, lang: Lang
) -> Sentence:
    """The sentence with its verdict. The passages that it now cites are added to `sources`."""
    origins = origins_of(found.result)[:_MAX_CITED]
    passages = [origin.passage for origin in origins]
    new = number_sources(passages, SearchScope("documents", library), in_attachments=False)
    citations = []
    for origin, source in zip(origins, new, strict=True):
        sources.append(replace(source, number=len(sources) + 1))
        citations.append(citation_of(origin, len(sources)))
    numbers = [citation.source for citation in citations] if found.is_right else []
    return replace(
        sentence,
        text=with_markers(sentence.text, markers_of(sentence.text), numbers),
        verdict="supported" if found.is_right else "contradicted",
        reason=RECOMPUTED(lang, working=working_of(found.result, lang).lead),
        citations=citations,
        computation=computation_of(found.result, lang),
    )
