"""The things that a question or an answer names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .._text.markers import strip_markers
from .._text.sentences import sentences
from .._text.spelling import one_line, shorten, wordset
from . import lexicon as lex
from .countries import is_country
from .request import Request

_JOINERS = lex.OF | wordset("sans sur")
_NAME_PARTICLES = lex.OF | wordset("van von der la le l")
_DOUBLE_PARTICLES = ("de la", "de l", "of the")
_ARTICLES = {
    "le": "le ",
    "la": "la ",
    "les": "les ",
    "l": "l'",
    "du": "le ",
    "au": "le ",
    "aux": "les ",
    "the": "the ",
}
_ANSWER_READ = 700
_LONGEST_SUBJECT = 100


@dataclass(frozen=True)
class Mention:
    """A noun phrase.

    `kind` is the noun that classes it. A `setting` is not what the question is about (« sous
    Debian »), and neither is what is `asked` for (« quelle société »).
    """

    text: str
    keys: frozenset[str]
    is_name: bool = False
    kind: str = ""
    setting: bool = False
    asked: bool = False
    article: str = ""

    def renamed(self, text: str) -> "Mention":
        return replace(self, text=text, keys=frozenset(Request(text).keys))


def literal(text: str) -> Mention:
    """A subject given in so many words."""
    text = shorten(one_line(text), _LONGEST_SUBJECT)
    return Mention(text, frozenset(Request(text).keys), is_name=not text.islower())


def gist(request: Request) -> Mention:
    """The subject of a question that names nothing: all that it says."""
    content = [index for index in range(len(request)) if request.is_content(index)]
    if len(content) > 1 and request.is_verb(content[-1]):
        content.pop()
    return literal(request.written(content[0], content[-1] + 1) if content else request.text)


def mentions(request: Request) -> list[Mention]:
    """What a request names, in order."""
    found = []
    index = 0
    while index < len(request):
        if request.is_specific(index):
            mention, index = (
                _name(request, index) if request.is_name(index) else _noun(request, index)
            )
            found.append(mention)
        else:
            index += 1
    return found


def main_mention(found: list[Mention]) -> Mention | None:
    """What a question is about: a name before a common noun, and anything before a setting."""
    return min(found, key=lambda m: (m.asked, m.setting, not m.is_name), default=None)


def in_full(subject: Mention, request: Request, found: list[Mention]) -> Mention:
    """A name with the noun that it completes: « le phare de Cordouan » is not Cordouan."""
    before = found[: found.index(subject)][-1:]
    if not before or before[0].is_name or not before[0].article or len(subject.keys) > 1:
        return subject
    whole = re.search(
        rf"{re.escape(before[0].text)} d(?:e |['’]){re.escape(subject.text)}", request.text
    )
    # « Quelle est la devise d'Haïti ? » asks for something of the name, and is about the name.
    if not whole or is_country(subject.text) or not lex.WHICH.isdisjoint(request.keys):
        return subject
    return replace(subject.renamed(whole[0]), kind=before[0].kind, article=before[0].article)


def new_names(answer: str, question: Request) -> list[Mention]:
    """The names that an answer brings and its question did not have, in order."""
    return [name for name in _names(answer, question) if not name.keys <= set(question.keys)]


def thing_named(answer: str, question: Request, kind: str) -> Mention | None:
    """What an answer gives for « Quel programme… ? », though its name may be in lower case."""
    said = Request(strip_markers(answer[:_ANSWER_READ]))
    step = 1 if said.lang == "fr" else -1
    found = [
        _mention(said, n + step, n + step + 1, kind=key, is_name=True)
        for n, key in enumerate(said.keys)
        if key in lex.KIND_NOUNS
        and said.key(min(n, n + step) - 1) in lex.DEFINITE
        and said.is_specific(n + step)
        and said.key(n + step) not in question.keys
    ]
    alike = [mention for mention in found if mention.kind == kind]
    names = [name for name in new_names(answer, question) if name.keys.isdisjoint(question.keys)]
    return next(iter(alike + names + found), None)


def _names(answer: str, question: Request) -> Iterator[Mention]:
    text = strip_markers(answer[:_ANSWER_READ])
    for start, end in sentences(text):
        sentence = Request(text[start:end], question.lang)
        for mention in mentions(sentence):
            # Any word has a capital at the start of a sentence.
            doubtful = sentence.text.startswith(mention.text) and len(mention.keys) == 1
            if mention.is_name and (not doubtful or sentence.ends_clause(0) or start == 0):
                yield mention


def _name(request: Request, start: int) -> tuple[Mention, int]:
    end = start + 1
    while not request.at(end).after_pause:
        if request.is_name(end) or request.key(end)[:1].isdigit():
            end += 1
        elif request.key(end) in _NAME_PARTICLES and request.is_name(end + 1):
            end += 2
        elif request.line(end, end + 2) in _DOUBLE_PARTICLES and request.is_name(end + 2):
            end += 3
        else:
            break
    before = start - 1
    kind = request.key(before) if request.is_content(before) and not request.is_verb(before) else ""
    if request.lang == "en" and lex.among(request.key(end), lex.KIND_NOUNS):
        kind = request.key(end)
    # One word may not be the whole name: « le pass Culture », « les Filles du roi ».
    if end - start == 1 and request.lang == "fr":
        if kind and request.is_specific(before) and request.key(before - 1) in lex.DEFINITE:
            start = before
        elif request.key(before) in ("les", "aux") and request.key(end) in lex.OF:
            noun = end + 1 + (request.key(end + 1) in lex.DEFINITE)
            end = noun + 1 if request.is_specific(noun) else end
    return _mention(request, start, end, kind=kind, is_name=True), end


def _noun(request: Request, first: int) -> tuple[Mention, int]:
    start, end = first, first + 1
    while _extends(request, start - 1) and not request.at(start).after_pause:
        start -= 1
    while not request.at(end).after_pause and not request.is_name(end):
        if request.lang == "en" and lex.among(request.key(end - 1), lex.KIND_NOUNS):
            break
        if _extends(request, end):
            end += 1
        elif request.key(end) in _JOINERS and _extends(request, end + 1):
            end += 2
        else:
            break
    kinds = (key for key in request.keys[start:end] if lex.among(key, lex.KIND_NOUNS))
    return _mention(request, start, end, kind=next(kinds, request.key(start)), is_name=False), end


def _extends(request: Request, index: int) -> bool:
    noun = request.is_content(index) and not request.is_verb(index) and not request.is_name(index)
    return noun and not lex.among(request.key(index), lex.LIGHT_WORDS)


def _mention(request: Request, start: int, end: int, *, kind: str, is_name: bool) -> Mention:
    opener = start - 1
    while request.key(opener) in lex.DETERMINERS - lex.LOCATIVE:
        opener -= 1
    article = request.lang == "en" and request.key(opener) == "a"
    about = request.key(opener - 1) in ("moi", "plus", "more", "infos", "informations")
    # Of "the Sniffer class", only "Sniffer" is kept, which takes no article.
    loses_its_kind = request.lang == "en" and is_name and kind
    return Mention(
        text=shorten(request.written(start, end), _LONGEST_SUBJECT),
        keys=frozenset(request.keys[start:end]),
        is_name=is_name,
        kind=kind,
        setting=request.key(opener) in lex.LOCATIVE and not article and not about,
        asked=not is_name and request.key(start - 1) in lex.WHICH,
        article=_ARTICLES.get(request.key(start - 1), "") if not loses_its_kind else "",
    )
