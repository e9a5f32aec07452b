"""What every view calls a follow-up, a source and a verdict."""

import re
from collections import Counter

from renvoi._core.events import ProgressEvent
from renvoi._core.passage import SECTION_SEPARATOR
from renvoi._core.reasons import NO_CHECKER, reason_code
from renvoi._core.types import FAILED, Answer, FollowUp, Sentence, Source, Verdict
from renvoi._text.dates import find_dates
from renvoi._text.language import Bilingual, Lang
from renvoi._text.markdown import inline
from renvoi._text.spelling import one_line, shorten

CLOSEST = Bilingual(
    "**Passages les plus proches** (ils ne répondent pas à la question)",
    "**Closest passages** (they do not answer the question)",
)
_ITALIC_LINE = re.compile(r"^[ \t>-]*\*([^*\s][^\n]*)\*[ \t]*$", re.MULTILINE)
_POINTS_TO = Bilingual("« {word} » → {subject}", '"{word}" → {subject}')
_GOES_ON = Bilingual("suite → {query}", "follow-up → {query}")
_SEARCHING = Bilingual("Recherche {n} : {question}", "Search {n}: {question}")
_WRITING = Bilingual("Rédaction : {question}", "Writing: {question}")
_VERDICTS: dict[Verdict, Bilingual] = {
    "supported": Bilingual("confirmée{s}", "supported"),
    "partial": Bilingual("en partie confirmée{s}", "partly supported"),
    "unsupported": Bilingual("non confirmée{s}", "unsupported"),
    "contradicted": Bilingual("contredite{s}", "contradicted"),
    "unchecked": Bilingual("non vérifiée{s}", "unchecked"),
}
_REASON = Bilingual("{verdict} : {reason}", "{verdict}: {reason}")
_COUNT = Bilingual("{n} phrase{s} : {counts}.", "{n} sentence{s}: {counts}.")
_MAX_LABEL_LENGTH = 90


def describe_followup(followup: FollowUp, lang: Lang) -> str:
    """Return the line that shows what a follow-up was taken to mean."""
    wording = _POINTS_TO if followup.word else _GOES_ON
    return wording(lang, word=followup.word, subject=followup.subject, query=followup.query)


def describe_progress(progress: ProgressEvent, lang: Lang) -> str:
    """Return the line that shows what a report is working on."""
    wording = _SEARCHING if progress.step == "search" else _WRITING
    question = shorten(one_line(progress.question), _MAX_LABEL_LENGTH)
    return wording(lang, n=progress.searches, question=question)


def label(source: Source) -> str:
    """A source's label, its nearest heading, its page, and its date unless the label gives it."""
    document = source.label or source.title
    heading = source.section.rpartition(SECTION_SEPARATOR)[2]
    names = [document, "" if heading.casefold() in document.casefold() else heading]
    name = SECTION_SEPARATOR.join(shorten(name, _MAX_LABEL_LENGTH) for name in names if name)
    is_dated = any(mention.day.isoformat() == source.date for mention in find_dates(name))
    page = f"p. {source.page}" if source.page else ""
    return ", ".join(filter(None, (name, page, "" if is_dated else source.date)))


def closest_passages(answer: Answer) -> list[Source]:
    """Return the passages that an abstention came nearest to. They do not answer."""
    if not answer.abstained or any(source.cited for source in answer.sources):
        return []
    return [source for source in answer.sources if source.text]


def remarks_in(text: str) -> list[str]:
    """Return the lines in italics of what lies between two sentences: Renvoi's own words."""
    return _ITALIC_LINE.findall(text)


def is_remark(sentence: Sentence) -> bool:
    """Whether a sentence is a line of Renvoi's own among the quotes, such as « *Auparavant :* »."""
    if sentence.verdict != "unchecked" or sentence.citations or sentence.reason in NO_CHECKER:
        return False
    return bool(_ITALIC_LINE.fullmatch(sentence.text))


def claims(answer: Answer) -> list[Sentence]:
    """Return the sentences that have a verdict to show: all but Renvoi's remarks beside them."""
    return [
        sentence for sentence in answer.sentences if not is_remark(sentence)
    ] or answer.sentences


def is_linkable(url: str) -> bool:
    """Whether a URL is safe to show as a link."""
    return bool(re.fullmatch(r"(?:file|https?)://[^\s<>\\]+", url))


def verdict_name(verdict: Verdict, lang: Lang, count: int = 1) -> str:
    """Return a verdict in words, agreeing with a number of sentences."""
    return _VERDICTS[verdict](lang, s="s" if count > 1 else "")


def explain_verdict(sentence: Sentence, lang: Lang) -> str:
    """A sentence's verdict, with its reason."""
    return _REASON(lang, verdict=verdict_name(sentence.verdict, lang), reason=sentence.reason)


def mark_if_failed(sentence: Sentence, lang: Lang) -> str:
    """A sentence in Markdown, followed by its verdict and its reason if it failed."""
    if sentence.verdict not in FAILED:
        return sentence.text
    # In a row of a table, what comes after the last cell is not shown.
    body = sentence.text.removesuffix("|").rstrip()
    mark = inline(explain_verdict(sentence, lang)).replace("|", "/")
    return f"{body} **(✗ {mark})**{sentence.text[len(body) :]}"


def text_with_verdicts(answer: Answer) -> str:
    """Return an answer's text, with each failed sentence marked."""
    text, position = "", 0
    for sentence in answer.sentences:
        text += answer.text[position : sentence.start] + mark_if_failed(sentence, answer.lang)
        position = sentence.end
    return text + answer.text[position:]


def tally(answer: Answer) -> str:
    """One line that counts the verdicts."""
    found = Counter(sentence.verdict for sentence in claims(answer))
    total = found.total()
    counts = [f"{found[v]} {verdict_name(v, answer.lang, found[v])}" for v in _VERDICTS if found[v]]
    return _COUNT(answer.lang, n=total, s="s" if total > 1 else "", counts=", ".join(counts) or "0")


def is_quoted(answer: Answer) -> bool:
    """Whether an answer is made of exact quotes alone."""
    return all(reason_code(sentence) == "exact_quote" for sentence in claims(answer))
