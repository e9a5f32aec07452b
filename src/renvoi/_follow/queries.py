"""Write a follow-up as a query that stands alone."""

import re

from .._text.spelling import fold, shorten, wordset
from . import lexicon as lex
from .antecedents import Pointer
from .dictation import without_fillers
from .ellipsis import is_fragment, opener_length
from .mentions import Mention, main_mention, mentions
from .request import Request
from .topic import Topic

_FIGURES = (re.compile(r"\b(?:1\d|20)\d\d\b"), re.compile(r"\b\d+(?:\.\d+)+\b"))
_HOW_TO = re.compile(
    r"(?:comment (?:(?:puis.je|peut.on|faire pour) )?(?=\w+(?:er|ir|re) )"
    r"|how (?:to|(?:do|can) (?:i|you)) )",
    re.IGNORECASE,
)
_LONGEST_ACTIVITY = 100
_CONTRACTIONS = {"de le ": "du ", "de les ": "des ", "à le ": "au ", "à les ": "aux "}
_ASKING = lex.QUESTION_WORDS | lex.COPULAS | lex.MODALS | lex.PREPOSITIONS | {"ce", "c"}
_ACTS = wordset("choix decision changement choice change")
# « Ce nom » is the subject's name, not the subject.
_ABOUT_THE_SUBJECT = _ACTS | wordset("""
    nom somme montant prix delai limite valeur date name amount price limit value
""")
_OF = re.compile(r" (?:d['’]|du |de (?:la |l['’])?)$")
_SWAPS_A_NAME = wordset("en au aux a in pour for")


def with_subject(request: Request, pointer: Pointer | None, subject: Mention) -> str:
    """The request with the subject in place of the pointer, or before it all."""
    start = request.at(opener_length(request)).start
    if pointer is None or not _stands_for(request, pointer, subject):
        return f"{subject.text} : {request.text[start:]}"
    head = request.text[: request.at(pointer.start).start][start:]
    tail = request.text[request.at(pointer.end - 1).end :]
    if pointer.kind == "possessive":
        owned = request.written(pointer.start + 1, pointer.end)
        return f"{head}{subject.article}{subject.text}'s {owned}{tail}"
    if pointer.kind == "place":
        return f"{head}in {subject.text}{tail}"
    return _followed_by(head, subject) + tail


def _followed_by(head: str, subject: Mention) -> str:
    """With the contractions and elisions that French wants."""
    if head.endswith(" de ") and not subject.article and fold(subject.text[0]) in "aeiouyh":
        return f"{head[:-2]}'{subject.text}"
    query = head + subject.article + subject.text
    for apart, together in _CONTRACTIONS.items():
        query = re.sub(rf"\b{apart}(?={re.escape(subject.text)}$)", together, query)
    return query


def _stands_for(request: Request, pointer: Pointer, subject: Mention) -> bool:
    """Whether the subject can take the pointer's place and leave a sentence that says as much."""
    if pointer.kind != "noun":
        return request.lang == "en" or pointer.kind == "latter"
    several = request.key(pointer.start) in ("ces", "these", "those")
    same_number = not several or any(key.endswith(("s", "x")) for key in subject.keys)
    return same_number and request.key(pointer.end - 1) not in _ABOUT_THE_SUBJECT


def with_activity(request: Request, topic: Topic) -> str | None:
    """After « Comment faire X ? », « C'est risqué ? » is about doing X."""
    question = without_fillers(topic.origin.question)
    if not (how := _HOW_TO.match(question)) or topic.guest_in_focus:
        return None
    activity = shorten(question[how.end() :].rstrip(" ?!."), _LONGEST_ACTIVITY)
    own = request.text[request.at(opener_length(request)).start :]
    return f"{activity} : {own}" if topic.subject.text in activity else None


def why_so(request: Request, pointer: Pointer, topic: Topic) -> str | None:
    """The query of « Pourquoi ça ? » or « Pourquoi ce choix ? », about the last answer."""
    start = opener_length(request)
    others = [request.key(n) for n in range(start, len(request)) if n < pointer.start]
    vague = pointer.kind == "thing" or request.key(pointer.end - 1) in _ACTS
    if vague and pointer.end == len(request) and others in (["pourquoi"], ["why"], ["why", "is"]):
        return _asked_again(request.at(start).text, topic.query)
    return None


def completed(request: Request, topic: Topic) -> tuple[Mention, str] | None:
    """The subject and query of an ellipsis that asks the last question again, with a change."""
    start = opener_length(request)
    own = request.text[request.at(start).start :] if start < len(request) else ""
    previous = topic.query.rstrip(" ?!.")
    if not is_fragment(request):
        content = [n for n in range(start, len(request)) if request.is_content(n)]
        # « Pour combien de temps ? » only asks one more thing of the last question.
        adds = request.key(start) in lex.PREPOSITIONS and all(
            map(request.in_question_phrase, content)
        )
        if content and not (adds and content[-1] == len(request) - 1):
            return None
        return topic.focus, _asked_again(own.rstrip(" ?!."), topic.query)
    if swapped := _swap_name(request, start, topic) or _swap_figure(own, topic):
        return swapped
    if request.key(start) in lex.PREPOSITIONS | {"si", "if"}:
        return topic.focus, f"{previous} {own}"
    return None


def _swap_figure(own: str, topic: Topic) -> tuple[Mention, str] | None:
    """« Et en 2010 ? », "And 1.81?"."""
    for figure in _FIGURES:
        if (new := figure.search(own)) and figure.search(topic.query):
            subject = topic.focus.renamed(figure.sub(new[0], topic.focus.text, count=1))
            return subject, figure.sub(new[0], topic.query, count=1)
    return None


def _swap_name(request: Request, start: int, topic: Topic) -> tuple[Mention, str] | None:
    """« Et au Canada ? », "What about shelve?"."""
    new = main_mention(mentions(request))
    if new is None:
        return None
    asked = mentions(Request(topic.query, request.lang))
    alike = [mention for mention in asked if mention.is_name == new.is_name]
    if new.setting:
        rivals = [mention for mention in alike if mention.setting]
        rivals = rivals or (alike if new.is_name and request.key(start) in _SWAPS_A_NAME else [])
        if not rivals and new.kind == topic.subject.kind:
            rivals = [topic.subject]
    elif new.is_name:
        rivals = alike or [topic.subject]
    else:
        # With an article, a common noun is a part of the subject: « Et le clocher ? »
        rivals = [topic.subject] if not new.article or new.kind == topic.subject.kind else []
    old = main_mention(rivals)
    if old is None or old.text not in topic.query:
        return None
    subject = new if old.text == topic.subject.text else topic.subject
    head, _, tail = topic.query.partition(old.text)
    if of := _OF.search(head):
        return subject, _followed_by(f"{head[: of.start()]} de ", new) + tail
    return subject, head + new.text + tail


def _asked_again(question_word: str, query: str) -> str:
    subject, colon, question = query.rpartition(" : ")
    return f"{subject}{colon}{question_word} {_statement(question)}"


def _statement(question: str) -> str:
    """A question without the words that ask."""
    tokens = Request(question).tokens
    first = next((token for token in tokens if token.key not in _ASKING), None)
    if first and first.key in lex.DETERMINERS and first.opens_sentence:
        return first.text.lower() + question[first.end :]
    return question[first.start if first else 0 :]
