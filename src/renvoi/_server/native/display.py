"""All that it takes to show an answer, worked out here so that no client has to."""

from collections.abc import Sequence
from dataclasses import dataclass

from renvoi._core.reasons import reason_code
from renvoi._core.types import Answer, Citation, Notice, Sentence, Source
from renvoi._render.export import as_markdown
from renvoi._render.files import Format, formats_of
from renvoi._render.labels import claims, is_quoted, is_remark, tally
from renvoi._render.nodes import Node, nodes_of
from renvoi._render.plain import plain_answer
from renvoi._server.views import for_client
from renvoi._text.language import Bilingual
from renvoi._voice.spoken import Utterance, narration

from .subjects import subjects_to_offer

_CONTEXT = 700
_QUOTES = Bilingual("{n} citation{s} exacte{s}.", "{n} exact quote{s}.")


@dataclass(frozen=True)
class Passage:
    """A citation's quote, between what comes before and after it in its source."""

    source: int
    before: str
    quote: str
    after: str


@dataclass(frozen=True)
class Evidence:
    """For one sentence: whether it is an exact quote, and a passage for each of its citations.

    A `remark` is a line in Renvoi's own words among the quotes, which has no verdict to show.
    """

    quoted: bool
    passages: list[Passage]
    remark: bool


@dataclass(frozen=True)
class Display:
    """What a client needs to draw an answer.

    `evidence` runs parallel to the answer's sentences, and `summary` counts their verdicts.

    `markdown` is the answer with its sources, to be copied. `subjects` are others that a follow-up
    may have meant. `spoken` is what a voice says of it. Its `nodes` and `notices` name no command.

    `formats` are those that it can be exported in, as the turn of this `number` in its thread.
    """

    nodes: list[Node]
    evidence: list[Evidence]
    summary: str
    markdown: str
    subjects: list[str]
    spoken: list[Utterance]
    notices: list[Notice]
    formats: list[Format]
    number: int


@dataclass(frozen=True)
class Turn:
    """An answer, and what it takes to show it."""

    answer: Answer
    display: Display


def turn_of(answer: Answer, base: str, earlier: Sequence[Answer] = ()) -> Turn:
    """Return an answer with its display.

    `base` is the server's address, which a link needs once it is pasted elsewhere.
    """
    plain = plain_answer(for_client(answer, base))
    is_computed = any(sentence.computation for sentence in answer.sentences)
    display = Display(
        nodes=nodes_of(plain.text, plain.sentences),
        evidence=[evidence_of(sentence, answer.sources) for sentence in answer.sentences],
        summary=_summary(answer),
        markdown=as_markdown([plain]),
        subjects=[] if is_computed else subjects_to_offer(answer, earlier),
        spoken=narration(for_client(answer, base)),
        notices=plain.notices,
        formats=formats_of(answer) if answer.thread else [],
        number=len(earlier) + 1,
    )
    return Turn(for_client(answer), display)


def evidence_of(sentence: Sentence, sources: Sequence[Source]) -> Evidence:
    """Return the passages that a sentence cites, each in its context."""
    texts = {source.number: source.text for source in sources}
    passages = [_passage(citation, texts[citation.source]) for citation in sentence.citations]
    return Evidence(reason_code(sentence) == "exact_quote", passages, is_remark(sentence))


def _passage(citation: Citation, text: str) -> Passage:
    before = text[max(0, citation.start - _CONTEXT) : citation.start]
    after = text[citation.end : citation.end + _CONTEXT]
    if citation.start > _CONTEXT:
        before = "… " + before.split(" ", 1)[-1]
    if citation.end + _CONTEXT < len(text):
        after = after.rsplit(" ", 1)[0] + " …"
    return Passage(citation.source, before, citation.quote, after)


def _summary(answer: Answer) -> str:
    claims_nothing = all(reason_code(sentence) == "no_claim" for sentence in answer.sentences)
    if claims_nothing and (answer.abstained or not answer.sources):
        return ""
    count = len(claims(answer))
    if count and is_quoted(answer):
        return _QUOTES(answer.lang, n=count, s="s" if count > 1 else "")
    return tally(answer)
