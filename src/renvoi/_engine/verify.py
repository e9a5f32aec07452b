"""Verify an answer that was written elsewhere, against given sources or the library."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace

from renvoi._check.checker import Checker
from renvoi._check.cited import mark_cited
from renvoi._check.claims import Claim, ClaimReader, markers_of, states_a_fact
from renvoi._check.evidence import EvidenceIndex
from renvoi._check.features import Judge
from renvoi._check.links import bare_link, with_numbered_markers
from renvoi._check.papers import KnownPaper
from renvoi._check.repair import with_markers
from renvoi._core.arguments import bad_texts_error, parse_given_text
from renvoi._core.errors import UsageError
from renvoi._core.types import Answer, Notice, Sentence, Source
from renvoi._models.loader import Loader
from renvoi._models.scorers import Scorer, WordScorer
from renvoi._text.language import Bilingual, Lang, detect
from renvoi._text.markers import REASONING_END
from renvoi._text.spelling import one_line
from renvoi._text.splitter import Piece, split

from .claim_search import ClaimSearch

MAX_TEXT_CHARS = 50_000
MAX_QUESTION_CHARS = 2_000
MAX_SOURCES = 200
MAX_SOURCE_CHARS = 5_000_000

GivenSources = Iterable[Mapping[str, object] | Source | str]

_MARKERS_REMOVED = Bilingual(
    "Les numéros de ce texte ne désignent pas vos documents et ont été retirés. Donnez ses propres "
    "sources pour les vérifier.",
    "The numbers in this text do not stand for your documents, and were removed. Give its own "
    "sources to check them.",
)
_MARKERS_NUMBERED = Bilingual(
    "Les exposants et les liens qui citent une source ont été écrits sous la forme [n].",
    "The superscripts and links that cite a source were written as [n].",
)


def validate_question(question: str | None) -> str:
    """Return the question that a text answers, or raise a `UsageError` if it is no short text."""
    if question is not None and (
        not isinstance(question, str) or len(question) > MAX_QUESTION_CHARS
    ):
        raise UsageError("bad_argument", name="question", expected=f"str ≤ {MAX_QUESTION_CHARS}")
    return question or ""


def validate_text(text: str) -> str:
    """Return a text to verify, or raise a `UsageError` if it is empty or too long."""
    if not isinstance(text, str):
        raise UsageError("bad_argument", name="text", expected="str")
    if len(text) > MAX_TEXT_CHARS:
        raise UsageError("text_too_long", limit=MAX_TEXT_CHARS)
    if not text.strip():
        raise UsageError("empty_text")
    return text


def given_sources(sources: GivenSources) -> list[Source]:
    """Return a caller's sources, numbered in their order.

    Their text is kept as it is, so that offsets hold for the caller. A bare link has no text.
    """
    if not isinstance(sources, Iterable) or isinstance(sources, str | Mapping):
        raise bad_texts_error("sources")
    numbered, characters = [], 0
    for number, entry in enumerate(sources, 1):
        title, url, text = parse_given_text(_as_a_dict(entry), "sources")
        if link := bare_link(text):
            url, text = link, ""
        characters += len(title) + len(text)
        if number > MAX_SOURCES or characters > MAX_SOURCE_CHARS:
            raise UsageError("too_many_sources", count=MAX_SOURCES, limit=MAX_SOURCE_CHARS)
        source = Source(
            number=number,
            kind="web" if url.startswith(("http://", "https://")) else "document",
            document=None,
            title=one_line(title),
            url=one_line(url),
            page=None,
            lang=detect(text),
            date=None,
            text=text,
            cited=False,
        )
        if isinstance(entry, Source):
            source = replace(source, date=entry.date, section=entry.section, label=entry.label)
        numbered.append(source)
    return numbered


def _as_a_dict(entry: object) -> object:
    if isinstance(entry, Source):
        return asdict(entry)
    if isinstance(entry, str) and bare_link(entry):
        return {"text": entry}
    if isinstance(entry, Mapping) and not entry.get("text") and bare_link(str(entry.get("url"))):
        return {**entry, "text": entry["url"]}
    return entry


class Verification:
    """The check of one text, which gives an answer with a verdict for each sentence."""

    def __init__(
        self, lang: Lang, checker: Loader[Judge], reranker: Loader[Scorer], question: str = ""
    ) -> None:
        self._lang = lang
        self._checker = checker
        self._reranker = reranker
        self._question = question
        self._notices: list[Notice] = []
        self._start = time.perf_counter()

    def against_library(self, text: str, search: ClaimSearch) -> Answer:
        """Check a text against the passages that its claims find in the library."""
        bare = with_numbered_markers(text, None)
        for piece in reversed(_pieces_to_check(bare)):
            stripped = with_markers(piece.text, markers_of(piece.text), [])
            bare = bare[: piece.start] + stripped + bare[piece.end :]
        if bare != text:
            self._notices.append(Notice("markers_removed", _MARKERS_REMOVED(self._lang)))
        sources = search.sources_for(self._claims(_pieces_to_check(bare)))
        return self._check(bare, sources, search.known_papers(sources))

    def against(self, text: str, sources: Sequence[Source]) -> Answer:
        """Check a text against these sources, and repair its markers."""
        numbered = with_numbered_markers(text, sources)
        if numbered != text:
            self._notices.append(Notice("markers_numbered", _MARKERS_NUMBERED(self._lang)))
        return self._check(numbered, sources, {})

    def _check(
        self, text: str, sources: Sequence[Source], known: Mapping[str, KnownPaper]
    ) -> Answer:
        pieces = _pieces_to_check(text)
        judge, notices = self._checker.get(self._lang) if self._claims(pieces) else (None, [])
        scorer, more = self._reranker.get(self._lang) if judge else (None, [])
        index = EvidenceIndex(sources, scorer or WordScorer(), known)
        checker = Checker(index, judge, self._lang, self._question)
        final, position, sentences = "", 0, []
        for number, piece in enumerate(pieces, 1):
            checked = checker.check(piece, number)
            self._notices += checked.notices
            final += text[position : piece.start]
            sentences.append(
                Sentence(
                    text=checked.text,
                    start=len(final),
                    end=len(final) + len(checked.text),
                    verdict=checked.verdict,
                    reason=checked.reason,
                    citations=checked.citations,
                )
            )
            final, position = final + checked.text, piece.end
        elapsed = round(time.perf_counter() - self._start, 4)
        return Answer(
            thread=None,
            question=self._question,
            lang=self._lang,
            scope="documents",
            text=final + text[position:],
            abstained=False,
            followup=None,
            sentences=sentences,
            sources=mark_cited(sources, sentences),
            notices=[*notices, *more, *self._notices],
            timings={"check": elapsed, "total": elapsed},
        )

    def _claims(self, pieces: Iterable[Piece]) -> list[Claim]:
        reader = ClaimReader(self._question, self._lang)
        return [claim for claim, _ in map(reader.read, pieces) if claim.text]


def _pieces_to_check(text: str) -> list[Piece]:
    """All but a model's reasoning, its list of sources, and the headings that only name a topic."""
    kept: list[Piece] = []
    for piece in split(text):
        if piece.kind == "aside":
            # Some chat templates open the reasoning in the prompt, so only its end is in the text.
            unopened = REASONING_END.search(piece.text) and "<think" not in text[: piece.end]
            if unopened:
                kept = []
        elif piece.kind != "heading" or _is_worth_checking(piece.text):
            kept.append(piece)
    return kept


def _is_worth_checking(heading: str) -> bool:
    """A question is kept too, as it gives the « Oui » under it a meaning."""
    return bool(markers_of(heading)) or states_a_fact(heading) or heading.rstrip("* ").endswith("?")
