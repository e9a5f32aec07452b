"""Put an answer together: the value first, then what changes its meaning."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from renvoi._core.drafts import Draft, own_words
from renvoi._core.passage import Passage
from renvoi._papers.kinds import PERIODIC
from renvoi._question.parts import may_compare
from renvoi._text.language import Bilingual, Lang
from renvoi._text.markdown import inline
from renvoi._write.quote.layout import MAX_ANSWER_CHARS, join_drafts, lay_out_quotes
from renvoi._write.quote.snippets import Snippet

from . import wording
from .choice import Choice
from .parts import Part
from .quotes import snippets_for
from .ranking import Ranked
from .sides import disagreeing, other_sides


class Paragraph(NamedTuple):
    """Quotes of one passage, the most needed first, after a caption that may be empty.

    Its `role` is to give the answer, one of several sides, or the value at another time.
    """

    caption: str
    snippets: list[Snippet]
    role: Literal["answer", "side", "other_time"] = "answer"


class Composed(NamedTuple):
    """An answer, its passages in the order of their numbers, and what it is made of."""

    draft: Draft
    passages: list[Passage]
    paragraphs: list[Paragraph]
    missing: list[Draft]


def compose(parts: Sequence[Part], lang: Lang, *, shortest: bool) -> Composed:
    """The answer to the parts of a question."""
    choices = [part.choice for part in parts if part.choice and part.is_answered]
    if len(parts) == 1:
        paragraphs = _paragraphs_of(choices[0], lang)
    else:
        paragraphs = _paragraphs_of_parts(choices, lang)
    missing = [
        own_words(wording.MISSING_PART(lang, part=inline(part.text.strip(" ?"))), lang)
        for part in parts
        if not part.is_answered
    ]
    room = MAX_ANSWER_CHARS - sum(len(draft.text) + 2 for draft in missing)
    paragraphs = _fitted(paragraphs[:1] if shortest else paragraphs, room, lang)
    draft = join_drafts([laid_out(paragraphs, lang), *missing])
    return Composed(draft, _passages_of(paragraphs), paragraphs, missing)


def laid_out(
    paragraphs: Sequence[Paragraph], lang: Lang, passages: Sequence[Passage] = ()
) -> Draft:
    """Paragraphs as Markdown. Their passages are numbered as in `passages`, or else in order."""
    passages, drafts = passages or _passages_of(paragraphs), []
    for caption, snippets, _ in paragraphs:
        numbered = [
            replace(snippet, source=passages.index(snippet.passage) + 1)
            for snippet in sorted(snippets)
        ]
        drafts.append(lay_out_quotes(numbered, lang, caption=caption))
    return join_drafts(drafts)


def _paragraphs_of(choice: Choice, lang: Lang) -> list[Paragraph]:
    lead, earlier, upcoming, doubtful = choice.succession

    def paragraph(template: Bilingual | None, entry: Ranked) -> Paragraph:
        return _paragraph(template, entry, choice, lang)

    if may_compare(choice.ranking.question.text) and not earlier and (sides := other_sides(choice)):
        is_one_paper = all(side.candidate.document == lead.candidate.document for side in sides)
        named = None if is_one_paper else wording.NAMED
        return [paragraph(named, each)._replace(role="side") for each in (lead, *sides)]
    if other := disagreeing(choice):
        rival = paragraph(wording.DISAGREEING, other)._replace(role="side")
        return [paragraph(wording.NAMED, lead), rival]
    paragraphs = [paragraph(wording.NAMED if _needs_naming(choice) else None, lead)]
    others = (wording.DOUBTFUL, doubtful), (wording.UPCOMING, upcoming), (wording.EARLIER, earlier)
    for template, entry in others:
        if entry:
            paragraphs.append(paragraph(template, entry)._replace(role="other_time"))
    return paragraphs


def _paragraphs_of_parts(choices: list[Choice], lang: Lang) -> list[Paragraph]:
    """Quotes of one passage go together, and each paper is named if there are several."""
    documents = {choice.lead.candidate.document for choice in choices}
    by_passage: dict[Passage, Paragraph] = {}
    named = set()
    for choice in choices:
        candidate = choice.lead.candidate
        is_named = (len(documents) > 1 or _needs_naming(choice)) and candidate.document not in named
        named.add(candidate.document)
        paragraph = _paragraph(wording.NAMED if is_named else None, choice.lead, choice, lang)
        if known := by_passage.get(candidate.passage):
            snippets = [known.snippets[0], *paragraph.snippets, *known.snippets]
            paragraph = Paragraph(known.caption, list(dict.fromkeys(snippets)))
        by_passage[candidate.passage] = paragraph
    return list(by_passage.values())


def _paragraph(template: Bilingual | None, entry: Ranked, choice: Choice, lang: Lang) -> Paragraph:
    caption = wording.caption(template, entry.candidate.passage.label, lang) if template else ""
    return Paragraph(caption, snippets_for(entry, choice.ranking))


def _needs_naming(choice: Choice) -> bool:
    """Whether the reader could take the quoted paper for another of its kind."""
    shelf, document = choice.ranking.measures.shelf, choice.lead.candidate.document
    kind = shelf.cards[document].kind
    if choice.succession.earlier or kind == "ledger":
        return False
    if kind == "quote" or kind in PERIODIC:
        return sum(card.kind == kind for card in shelf.cards.values()) > 1
    return shelf.has_look_alike(document)


def _fitted(paragraphs: Sequence[Paragraph], room: int, lang: Lang) -> list[Paragraph]:
    """As much as fits: the first quote of each paragraph, then the others in turn."""
    kept = [paragraphs[0]._replace(snippets=paragraphs[0].snippets[:1])]
    for caption, snippets, role in paragraphs[1:]:
        longer = [*kept, Paragraph(caption, snippets[:1], role)]
        if len(laid_out(longer, lang).text) > room:
            break
        kept = longer
    for index, (caption, snippets, role) in enumerate(paragraphs[: len(kept)]):
        for count in range(2, len(snippets) + 1):
            grown = Paragraph(caption, snippets[:count], role)
            longer = [*kept[:index], grown, *kept[index + 1 :]]
            is_required = snippets[count - 1].kind == "context"
            if not is_required and len(laid_out(longer, lang).text) > room:
                break
            kept = longer
    return kept


def _passages_of(paragraphs: Sequence[Paragraph]) -> list[Passage]:
    snippets = (snippet for paragraph in paragraphs for snippet in sorted(paragraph.snippets))
    return list(dict.fromkeys(snippet.passage for snippet in snippets))
