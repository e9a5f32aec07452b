"""What is said of an answer: each sound sentence as soon as it is final, and its source."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from renvoi._core.reasons import reason_code
from renvoi._core.types import FAILED, Answer, Notice, Sentence, Source
from renvoi._render.labels import is_remark, remarks_in
from renvoi._render.plain import plain_message, without_commands
from renvoi._text.language import Bilingual, Lang, detect
from renvoi._text.spelling import shorten

from .readable import in_words, readable

_ACCORDING_TO = Bilingual("Selon {names} :", "According to {names}:")
_AND = Bilingual(" et ", " and ")
_UNNAMED = Bilingual("une source sans titre", "an untitled source")
_WIKIPEDIA = Bilingual("Wikipédia", "Wikipedia")
_ONE_LEFT_OUT = Bilingual(
    "Je n'ai pas lu une phrase, que les sources ne confirment pas.",
    "I left out one sentence, which the sources do not confirm.",
)
_LEFT_OUT = Bilingual(
    "Je n'ai pas lu {n} phrases, que les sources ne confirment pas.",
    "I left out {n} sentences, which the sources do not confirm.",
)
_NOT_CHECKED = Bilingual(
    "Ce qui n'a pas pu être vérifié est seulement dans la réponse écrite.",
    "What could not be checked is only in the written answer.",
)
_NUMBERING = re.compile(r"^(?:Chap\w+ )?(?:\d+\.)+ ")
# These say how the answer was made, and cast no doubt on it.
_UNSPOKEN_NOTICES = (
    "citation_added",
    "citation_dropped",
    "citation_repaired",
    "markers_removed",
    "model_hosted",
    "pages_unread",
    "web_providers",
)
_MAX_NAME_LENGTH = 80
_MAX_NAMES = 2


@dataclass(frozen=True)
class Utterance:
    """Text that is ready for a synthesiser. A quote may be in another language than its answer."""

    text: str
    lang: Lang


class Narrator:
    """Turns an answer's final sentences, in order, into speech. It names each new source."""

    def __init__(self, sources: Sequence[Source], lang: Lang) -> None:
        self._sources = {source.number: source for source in sources}
        self._lang = lang
        self._named: list[str] = []
        self._failed = 0
        self._unchecked = False

    def say(self, sentence: Sentence, before: str = "") -> list[Utterance]:
        """Return what is said of a sentence, after Renvoi's remarks in the text `before` it."""
        said = self._own_words(remarks_in(before))
        is_own = reason_code(sentence) == "no_claim" and not sentence.citations
        if is_own or is_remark(sentence):
            return said + self._own_words([without_commands(sentence.text)])
        return said + self._claim(sentence)

    def _own_words(self, texts: Iterable[str]) -> list[Utterance]:
        spoken = (readable(text, self._lang) for text in texts)
        return [Utterance(text, self._lang) for text in spoken if text]

    def _claim(self, sentence: Sentence) -> list[Utterance]:
        """Nothing is said of a sentence that failed, or that could not be checked."""
        if sentence.verdict in FAILED:
            self._failed += 1
            return []
        if sentence.verdict == "unchecked" and reason_code(sentence) != "no_claim":
            self._unchecked = True
            return []
        is_prose = sentence.citations and not sentence.text.startswith("```")
        lang = (detect(sentence.text) if is_prose else None) or self._lang
        if not (text := readable(sentence.text, lang)):
            return []
        cited = (self._sources[citation.source] for citation in sentence.citations)
        names = list(dict.fromkeys(_name(source, self._lang) for source in cited))[:_MAX_NAMES]
        if not names or names == self._named:
            return [Utterance(text, lang)]
        self._named = names
        credit = _ACCORDING_TO(self._lang, names=_AND(self._lang).join(names))
        return [Utterance(credit, self._lang), Utterance(text, lang)]

    def close(self, notices: Sequence[Notice] = ()) -> list[Utterance]:
        """Return the closing remarks, which own up to what was not said, then the warnings."""
        remarks = []
        if self._failed:
            remarks.append(_ONE_LEFT_OUT if self._failed == 1 else _LEFT_OUT)
        if self._unchecked:
            remarks.append(_NOT_CHECKED)
        said = [Utterance(remark(self._lang, n=self._failed), self._lang) for remark in remarks]
        return said + self._own_words(
            plain_message(notice.code, notice.message, self._lang)
            for notice in notices
            if notice.code not in _UNSPOKEN_NOTICES
        )


def narration(answer: Answer) -> list[Utterance]:
    """Return all that a voice says of a whole answer."""
    narrator = Narrator(answer.sources, answer.lang)
    said, position = [], 0
    for sentence in answer.sentences:
        said += narrator.say(sentence, answer.text[position : sentence.start])
        position = sentence.end
    return said + narrator.close(answer.notices)


def _name(source: Source, lang: Lang) -> str:
    """Return the spoken name of a source: a page's site, or the start of a document's label."""
    if source.kind == "web" and (host := urlsplit(source.url).hostname):
        if f".{host}".endswith(".wikipedia.org"):
            return _WIKIPEDIA(lang)
        if re.search(r"\.[a-z]+$", host):
            return host.removeprefix("www.")
    title = re.split(r" [-–—|:] |\.[a-z]{2,4}$", _NUMBERING.sub("", source.label or source.title))[
        0
    ]
    return shorten(in_words(title, lang), _MAX_NAME_LENGTH).rstrip("…. ") or _UNNAMED(lang)
