"""Check the pieces of one answer, in order, as they come."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from renvoi._core.reasons import CODE, NO_CHECKER, NO_CLAIM, UNREAD
from renvoi._core.types import Citation, Notice, Verdict
from renvoi._text.language import Bilingual, Lang
from renvoi._text.markers import Marker
from renvoi._text.splitter import Piece

from .claims import ClaimReader, markers_of
from .evidence import EvidenceIndex
from .features import CachedJudge, Judge
from .lines import SourceSentence
from .links import is_unread
from .repair import format_markers, settle, unmarked, with_markers
from .verdicts import Assessor

_NOTICES = {
    "citation_added": Bilingual(
        "Phrase {n} : {new} a été ajouté, car cette source l'appuie.",
        "Sentence {n}: {new} was added, as that source supports it.",
    ),
    "citation_repaired": Bilingual(
        "Phrase {n} : {old} a été remplacé par {new}, qui l'appuie.",
        "Sentence {n}: {old} was replaced with {new}, which supports it.",
    ),
    "citation_dropped": Bilingual(
        "Phrase {n} : {old} n'apportait rien et a été retiré.",
        "Sentence {n}: {old} added nothing and was dropped.",
    ),
    "citation_invalid": Bilingual(
        "Phrase {n} : {old} ne renvoie à aucune source. Ne vous y fiez pas.",
        "Sentence {n}: {old} points to no source. Do not rely on it.",
    ),
}


@dataclass(frozen=True)
class Checked:
    """The result of checking one piece. `text` is the piece with its markers repaired."""

    text: str
    verdict: Verdict
    reason: str
    citations: list[Citation]
    notices: list[Notice]


class Checker:
    """Checks an answer's pieces in order. With no `judge`, it leaves them unchecked.

    `question` is what the answer replies to, which gives « Oui » and « Non » their meaning.
    """

    def __init__(
        self, index: EvidenceIndex, judge: Judge | None, lang: Lang, question: str = ""
    ) -> None:
        self._index = index
        self._assessor = Assessor(index, CachedJudge(judge), lang) if judge else None
        self._lang = lang
        self._claims = ClaimReader(question, lang)

    def check(self, piece: Piece, number: int) -> Checked:
        """Give a piece its verdict and repair its markers. Notices call it by its `number`."""
        markers = markers_of(piece.text)
        every = list(self._index.sources)
        cited = list(dict.fromkeys(n for m in markers for n in m.numbers if n in every))
        claim, reply = self._claims.read(piece)
        old = _not_among(piece.text, markers, every)
        invalid = self._notice("citation_invalid", number, old=old) if old else []
        if not claim.text or not self._assessor:
            reason = CODE if piece.kind == "code" else NO_CHECKER if claim.text else NO_CLAIM
            return Checked(piece.text, "unchecked", reason(self._lang), [], invalid)
        if (cited or every) and all(is_unread(self._index.sources[n]) for n in cited or every):
            return Checked(piece.text, "unchecked", UNREAD(self._lang), [], invalid)
        found = settle(partial(self._assessor.assess, claim), cited, every)
        if reply and found.verdict == "supported":
            # In « Oui, le vol est exclu », a right sentence must not carry a wrong « Oui ».
            opening = self._assessor.assess(reply, found.sources)
            found = opening if opening.verdict == "contradicted" else found
        if found.verdict != "supported":
            citations = self._citations(found.lines, every)
            return Checked(piece.text, found.verdict, found.reason, citations, invalid)
        repair = self._repair(piece.text, number, markers, found.sources)
        text = with_markers(piece.text, markers, found.sources)
        return Checked(text, "supported", found.reason, self._citations(found.lines, cited), repair)

    def _citations(
        self, lines: Sequence[SourceSentence], as_written: Sequence[int]
    ) -> list[Citation]:
        """One for each run of lines that follow one another, the most telling first."""
        runs: list[tuple[SourceSentence, SourceSentence]] = []
        for line in sorted(set(lines)):
            follows = runs and (runs[-1][1].source, runs[-1][1].index + 1) == (
                line.source,
                line.index,
            )
            runs.append((runs.pop()[0] if follows else line, line))
        runs.sort(key=lambda run: [run[0] <= line <= run[1] for line in lines].index(True))
        return [
            Citation(
                source=first.source,
                quote=self._index.sources[first.source].text[first.start : last.end],
                start=first.start,
                end=last.end,
                repaired=first.source not in as_written,
            )
            for first, last in runs
        ]

    def _repair(
        self, sentence: str, number: int, markers: Sequence[Marker], right: list[int]
    ) -> list[Notice]:
        old = _not_among(sentence, markers, right)
        new = format_markers(unmarked(right, markers))
        change = "repaired" if old and new else "dropped" if old else "added"
        return self._notice(f"citation_{change}", number, old=old, new=new) if old or new else []

    def _notice(self, code: str, number: int, **details: str) -> list[Notice]:
        return [Notice(code, _NOTICES[code](self._lang, n=number, **details))]


def _not_among(sentence: str, markers: Sequence[Marker], numbers: list[int]) -> str:
    """The markers that cite something else, placeholders as they were written."""
    others = dict.fromkeys(n for marker in markers for n in marker.numbers if n not in numbers)
    placeholders = (sentence[m.start : m.end] for m in markers if not m.numbers)
    return format_markers(list(others)) + "".join(placeholders)
