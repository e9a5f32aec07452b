"""What is left of a thread once documents that it quoted are removed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from renvoi._core.types import Answer, FollowUp, Notice, Sentence, Source
from renvoi._text.language import ANY_FUNCTION_WORD, Bilingual
from renvoi._text.spelling import WORD, fold, words

_REMOVED = Bilingual("Document supprimé", "Removed document")
_ERASED = Bilingual(
    "(Passage effacé : son document a été supprimé.)", "(Passage erased: its document was removed.)"
)
_NOTICE = Bilingual(
    "Un document a été supprimé depuis cette réponse, et ce qu'elle en citait a été effacé. "
    "Reposez la question pour chercher dans les documents actuels.",
    "A document has been removed since this answer, and what it quoted of it was erased. Ask "
    "again to search today's documents.",
)
_REMINDED_ANSWER = re.compile(r" ?; (début de la réponse|start of the answer)\b.*", re.DOTALL)


def redact_turns(turns: Sequence[Answer], heirs: Mapping[str, str | None]) -> list[Answer]:
    """Return a thread's turns without what they quoted of removed documents.

    `heirs` gives, for each removed document, one that is left with the same content, if any. A
    moved file has an heir, to which its sources pass. What the user typed always stays.
    """
    lost = {document for document, heir in heirs.items() if not heir}
    kept: list[Answer] = []
    known: set[str] = set()
    tainted = False
    for turn in turns:
        gone = {source.number for source in turn.sources if source.document in lost}
        known.update(words(turn.question))
        if gone:
            tainted = True
        if tainted and turn.followup:
            turn = replace(turn, followup=_redact_followup(turn.followup, known))
        if tainted:
            notices = [notice for notice in turn.notices if notice.code != "private_subject"]
            turn = replace(turn, withheld_query=None, notices=notices)
        sources = [_redact_source(source, turn, heirs) for source in turn.sources]
        if gone and (not turn.abstained or _tells_of(turn, gone)):
            turn = _redact_sentences(turn, gone)
        kept.append(replace(turn, sources=sources))
        known.update(words(kept[-1].text))
    return kept


def _tells_of(abstention: Answer, gone: set[int]) -> bool:
    """Whether an abstention has words of its closest passages, such as their months."""
    sources = [source for source in abstention.sources if source.number in gone]
    theirs = words(" ".join(f"{source.label} {source.title} {source.text}" for source in sources))
    own = set(words(abstention.text)) - set(words(abstention.question)) - ANY_FUNCTION_WORD
    return not own.isdisjoint(theirs)


def _redact_source(source: Source, turn: Answer, heirs: Mapping[str, str | None]) -> Source:
    if not source.document or source.document not in heirs:
        return source
    if heir := heirs[source.document]:
        return replace(source, document=heir)
    title = _REMOVED(turn.lang)
    return Source(
        number=source.number,
        kind="document",
        document=None,
        title=title,
        url="",
        page=None,
        lang=None,
        date=None,
        text="",
        cited=False,
    )


def _redact_sentences(turn: Answer, gone: set[int]) -> Answer:
    """Keep the sentences that rest on other sources alone: a model may not cite what it used.

    A computed result is always erased, with its rows.
    """

    def is_safe(sentence: Sentence) -> bool:
        cited = {citation.source for citation in sentence.citations}
        if sentence.computation:
            return False
        return bool(cited) and cited.isdisjoint(gone) and sentence.verdict == "supported"

    notice = Notice("source_removed", _NOTICE(turn.lang))
    if all(map(is_safe, turn.sentences)) and turn.sentences:
        return replace(turn, notices=[notice])
    erased = Sentence(
        text=_ERASED(turn.lang),
        start=0,
        end=0,
        verdict="unchecked",
        reason=_REMOVED(turn.lang),
        citations=[],
    )
    text, position = "", 0
    sentences: list[Sentence] = []
    for old in turn.sentences:
        between, position = turn.text[position : old.start], old.end
        new = old if is_safe(old) else erased
        if sentences and new.text == erased.text == sentences[-1].text:
            continue
        is_plain = is_safe(old) and not WORD.search(between)
        text = (text + (between if is_plain else "\n\n")).lstrip() + new.text
        sentences.append(replace(new, start=len(text) - len(new.text), end=len(text)))
    return replace(turn, text=text, sentences=sentences, notices=[notice])


def _redact_followup(followup: FollowUp, known: set[str]) -> FollowUp:
    """Return a follow-up with only the words that the thread still shows.

    A subject may have been taken from an erased sentence, and a reminder quotes one.
    """

    def sifted(text: str) -> str:
        if known.issuperset(words(text)):
            return text
        return " ".join(word for word in WORD.findall(text) if fold(word) in known) or "…"

    reminder = _REMINDED_ANSWER.sub("", followup.reminder)
    return FollowUp(followup.word, sifted(followup.subject), sifted(followup.query), reminder)
