"""What every view calls a follow-up, a source and a verdict."""

import re
from collections import Counter

from .._check.reasons import EXACT_QUOTE
from .._passage import SECTION_SEPARATOR
from .._text.language import Lang, Wording
from .._text.markdown import inline
from .._text.spelling import shorten
from .._types import FAILED, Answer, FollowUp, Sentence, Source, Verdict

_POINTS_TO = Wording("« {word} » → {subject}", '"{word}" → {subject}')
_GOES_ON = Wording("suite → {query}", "follow-up → {query}")
_VERDICTS: dict[Verdict, Wording] = {
    "supported": Wording("confirmée{s}", "supported"),
    "partial": Wording("en partie confirmée{s}", "partly supported"),
    "unsupported": Wording("non confirmée{s}", "unsupported"),
    "contradicted": Wording("contredite{s}", "contradicted"),
    "unchecked": Wording("non vérifiée{s}", "unchecked"),
}
_REASON = Wording("{verdict} : {reason}", "{verdict}: {reason}")
_COUNT = Wording("{n} phrase{s} : {counts}.", "{n} sentence{s}: {counts}.")
_LONGEST_LABEL = 90


def describe(followup: FollowUp, lang: Lang) -> str:
    wording = _POINTS_TO if followup.word else _GOES_ON
    return wording(lang, word=followup.word, subject=followup.subject, query=followup.query)


def label(source: Source) -> str:
    """A source's title, its nearest heading, its page and its date."""
    heading = source.section.rpartition(SECTION_SEPARATOR)[2]
    names = [source.title, "" if heading in source.title else heading]
    name = SECTION_SEPARATOR.join(shorten(name, _LONGEST_LABEL) for name in names if name)
    return ", ".join(filter(None, (name, f"p. {source.page}" if source.page else "", source.date)))


def is_linkable(url: str) -> bool:
    return bool(re.fullmatch(r"(?:file|https?)://[^\s<>\\]+", url))


def verdict_name(verdict: Verdict, lang: Lang, count: int = 1) -> str:
    return _VERDICTS[verdict](lang, s="s" * (count > 1))


def explained(sentence: Sentence, lang: Lang) -> str:
    """A sentence's verdict, with its reason."""
    return _REASON(lang, verdict=verdict_name(sentence.verdict, lang), reason=sentence.reason)


def marked(sentence: Sentence, lang: Lang) -> str:
    """A sentence in Markdown, followed by its verdict and its reason if it failed."""
    if sentence.verdict not in FAILED:
        return sentence.text
    # In a row of a table, what comes after the last cell is not shown.
    body = sentence.text.removesuffix("|").rstrip()
    mark = inline(explained(sentence, lang)).replace("|", "/")
    return f"{body} **(✗ {mark})**{sentence.text[len(body) :]}"


def marked_text(answer: Answer) -> str:
    text, position = "", 0
    for sentence in answer.sentences:
        text += answer.text[position : sentence.start] + marked(sentence, answer.lang)
        position = sentence.end
    return text + answer.text[position:]


def tally(answer: Answer) -> str:
    """One line that counts the verdicts."""
    found, total = Counter(one.verdict for one in answer.sentences), len(answer.sentences)
    counts = [f"{found[v]} {verdict_name(v, answer.lang, found[v])}" for v in _VERDICTS if found[v]]
    return _COUNT(answer.lang, n=total, s="s" * (total > 1), counts=", ".join(counts) or "0")


def is_quoted(answer: Answer) -> bool:
    """Whether an answer is made of exact quotes alone."""
    return all(sentence.reason in EXACT_QUOTE for sentence in answer.sentences)
