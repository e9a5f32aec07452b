"""What a language model is given of an answer's sources, in few words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from renvoi._core.drafts import Draft
from renvoi._core.passage import Passage

from .key_quotes import KeyQuote
from .quote.snippets import Snippet


@dataclass(frozen=True)
class Brief:
    """The lines that may answer, by the number of their source.

    The first of `key_quotes` is what ranking takes for the answer.
    `outdated` numbers the sources that only give another time's value. The `afterword` quotes
    those, or says what is missing, after whatever the model writes. Quotes that `are_sure` stand
    if the model declines. Those that `are_whole`, as a list is, gain nothing from a small model.
    """

    excerpts: dict[int, str]
    key_quotes: Sequence[KeyQuote]
    wants_a_fact: bool = True
    is_of_papers: bool = False
    are_sure: bool = False
    are_whole: bool = False
    outdated: frozenset[int] = frozenset()
    afterword: Draft | None = None


def excerpts_of(snippets: Iterable[Snippet], passages: Sequence[Passage]) -> dict[int, str]:
    """Return the text of some snippets by the number of their passage, in reading order."""
    by_number: dict[int, list[Snippet]] = {}
    for snippet in dict.fromkeys(snippets):
        if snippet.passage in passages:
            by_number.setdefault(passages.index(snippet.passage) + 1, []).append(snippet)
    return {
        number: "\n".join(snippet.text for snippet in sorted(own, key=lambda each: each.start))
        for number, own in by_number.items()
    }


def is_a_listing(snippets: Iterable[Snippet]) -> bool:
    """Whether quotes are a list, steps or code, which must stay whole and in order."""
    kinds = [snippet.kind for snippet in snippets]
    return "code" in kinds or kinds.count("item") + kinds.count("row") > 2
