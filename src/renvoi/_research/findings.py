"""What a search found, and the sections that gather it."""

from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

from renvoi._core.drafts import Draft
from renvoi._core.types import Notice, Source
from renvoi._text.spelling import words

# `found`, `not_found`, or still `waiting` when the research ended.
SectionState = Literal["waiting", "found", "not_found"]


@dataclass(frozen=True)
class Finding:
    """The answer to one sub-question. Its markers are the numbers of its own `sources`."""

    draft: Draft
    sources: list[Source]

    @property
    def quotes(self) -> set[str]:
        """The folded words of each of its quotes."""
        citations = (each for sentence in self.draft.sentences for each in sentence.citations)
        return {" ".join(words(citation.quote)) for citation in citations}

    @property
    def is_computed(self) -> bool:
        """Whether code worked it out from a table."""
        return any(sentence.computation for sentence in self.draft.sentences)

    def by_source(self) -> list["Finding"]:
        """Split it where the quotes pass to another source, unless it has captions of its own."""
        text, sentences = self.draft
        starts = [0, *(sentence.end for sentence in sentences)]
        gaps = [text[start : each.start] for start, each in zip(starts, sentences, strict=False)]
        if self.is_computed or words("".join(gaps)) or not all(s.citations for s in sentences):
            return [self]
        sources, parts = {source.number: source for source in self.sources}, []
        for number, group in groupby(sentences, lambda sentence: sentence.citations[0].source):
            quoted = list(group)
            first = text.rfind("\n", 0, quoted[0].start) + 1
            moved = [replace(s, start=s.start - first, end=s.end - first) for s in quoted]
            parts.append(Finding(Draft(text[first : quoted[-1].end], moved), [sources[number]]))
        return parts


@dataclass
class Section:
    """A part of a report. `lead` is the source whose heading suggested it, if the user did not.

    `prose` is what a language model wrote from its `findings`, and `repairs` what the check
    changed.
    """

    title: str
    question: str
    lead: Source | None = None
    state: SectionState = "waiting"
    findings: list[Finding] = field(default_factory=list)
    prose: Finding | None = None
    repairs: list[Notice] = field(default_factory=list)
