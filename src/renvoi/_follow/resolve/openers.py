"""What a request says before it asks: a reaction, a change of subject, a return to an old one."""

import re
from dataclasses import dataclass

from renvoi._follow import weights
from renvoi._follow.detect.corrections import is_rejection
from renvoi._follow.grammar import lexicon as lex
from renvoi._follow.grammar.dictation import without_fillers
from renvoi._follow.grammar.parsed_text import ParsedText
from renvoi._follow.grammar.traits import PEOPLE, category_of
from renvoi._follow.memory.topic import Topic, Topics
from renvoi._text.language import Lang
from renvoi._text.spelling import shorten, wordset
from renvoi._text.terms import stem

# Of a longer request, only the start and the end are parsed.
MAX_PARSED_CHARS = 600

_INTERJECTIONS = {
    "fr": wordset("""
        ah oh ok oui non merci beaucoup bien tres super genial parfait cool interessant d accord
        attends attendez bon alors au fait dis donc entendu compris je vois mince dommage tiens
        vraiment
    """),
    "en": wordset("""
        ah oh ok okay yes yeah yep no thanks thank you wow whoa woah wait great cool nice good
        interesting right alright agreed sure really i see understand got it by the way anyway now
        sorry well very fine
    """),
}
# « C'est cher. », "That sounds hard,"
_COMMENT = re.compile(
    r"(?:c est|c etait|ce n est|ca (?:me|m|a l air|semble)|that (?:s|is|was|sounds|seems|makes)"
    r"|this (?:is|sounds)|sounds|let s move on) "
)
_AFTER_A_COMMENT = lex.QUESTION_WORDS | wordset("mais et but and so")
_MAX_COMMENT_WORDS = 8
# « Autre chose : », "Let's change the subject."
_SWITCH = re.compile(
    r"(?:(?:et |passons a )?autre (?:chose|sujet)|changeons de sujet|je change de sujet"
    r"|rien a voir(?: mais)?|(?:une )?autre question|(?:a )?(?:different|another|separate) question"
    r"|nouveau sujet|new topic|unrelated(?: question)?"
    r"|(?:let s )?chang\w+ (?:the )?(?:subject|topic))\b"
)
# « Revenons au… », "Back to…"
_BACK_TO = re.compile(
    r"(?:(?:et|mais|bon|ok|sinon|and|but|now|so) )*"
    r"(?:(?:pour (?:en )?revenir|(?:je (?:voudrais|veux)|j aimerais|on peut) revenir|revenons"
    r"|reviens|j en reviens|je reviens|on revient|retour|retournons)(?: en)? (?:a|au|aux|sur)"
    r"|reprenons|reparlons|reparle moi"
    r"|(?:(?:let s |can we )?(?:go|going|get|getting|come|coming) )?back to|returning to)\b"
)
# « Concernant… », "As for…": a return only if it goes on to say "earlier".
_AS_FOR = re.compile(
    r"(?:(?:et|mais|bon|and|but) )*(?:pour|sur|dans|concernant|a propos|au sujet|quant|par rapport"
    r"|about|regarding|as for|on|in|et|and)\b"
)
# « Tout à l'heure tu parlais de… », "Earlier you mentioned…"
_RECALL = re.compile(
    r"(?:(?:tout a l heure|plus haut|au debut|earlier|before) (?:tu|vous|on|you|we) "
    r"(?:\w+ ){0,2}?(?:parl|mention|evoqu|dis|dit|said|talk)\w*)"
)
_TALK = r"(?:question|sujet|demande|theme|histoire|truc|topic|subject)"
# « ma première question », « le sujet précédent », "the earlier topic"
_EARLIER = re.compile(
    rf"\b(?:(?P<first>(?:premiere?|first|original) {_TALK}"
    rf"|{_TALK} (?:d[eu] d(?:ebut|epart)|initiale?))"
    rf"|{_TALK} (?:precedente?|d avant)|(?:previous|earlier) {_TALK}"
    r"|de tout a l heure|dont (?:on|tu|je|nous) (?:\w+ )?parl\w+)\b"
)
_OPENS_A_QUESTION = (lex.QUESTION_WORDS | lex.THIRD_PERSONS | lex.SPEAKERS | lex.MODALS) | wordset(
    "est c ca y is are was were it he she they"
)
_MAX_RETURN_WORDS = 12


@dataclass(frozen=True)
class TopicReturn:
    """A request that goes back to `topic`.

    Its opening `words` describe that topic by `nouns`, and `rest` is the question that follows.
    """

    topic: Topic
    words: str
    nouns: list[str]
    rest: ParsedText


def parse(text: str, lang: Lang) -> ParsedText:
    """Parse a request, less its fillers, and less its middle if it is very long."""
    half = MAX_PARSED_CHARS // 2
    if len(text) > MAX_PARSED_CHARS:
        text = f"{shorten(text, half)} {text[-half:].partition(' ')[2]}"
    return ParsedText(without_fillers(text), lang)


def without_reactions(request: ParsedText) -> ParsedText:
    """The request less its opening reactions: « Ah, d'accord. », "That's a shame,"."""
    start = 0
    for end in range(1, len(request)):
        if request.at(end).after_pause:
            if not _is_reaction(request, start, end):
                break
            start = end
    if not start:
        return request
    if request.key(start) in ("mais", "but") and start + 1 < len(request):
        start += 1
    return _text_from(request, start)


def text_after_switch(request: ParsedText) -> ParsedText | None:
    """What follows « Autre chose : », if the request opens with such a change of subject."""
    match = _SWITCH.match(request.line(0, 6))
    if not match:
        return None
    end = len(match[0].split())
    opens_question = request.at(end).after_pause or request.key(end) in _OPENS_A_QUESTION
    return _text_from(request, end) if opens_question else None


def find_return(request: ParsedText, topics: Topics) -> TopicReturn | None:
    """The return to an earlier topic that opens a request: « Revenons au viaduc : … »."""
    line = request.line(0, _MAX_RETURN_WORDS)
    explicit = _BACK_TO.match(line) or _RECALL.match(line)
    if not (opening := explicit or _AS_FOR.match(line)):
        return None
    # Tokens `start` to `end` describe the topic, and the question follows.
    start = len(opening[0].split())
    earlier = _EARLIER.search(line)
    floor = len(line[: earlier.end()].split()) if earlier else start + 1
    starts = (n for n in range(start + 1, len(request)) if _starts_question(request, n, floor))
    end = next(starts, len(request))
    if floor > end:
        # « Dans la version 2, que devient le sujet précédent ? » has those words in its question.
        earlier = None
    if not explicit and not earlier:
        return None
    content = filter(request.is_content, range(start, end))
    nouns = [request.key(n) for n in content if not request.is_vague(n)]
    if earlier and earlier["first"]:
        topic = min(topics, key=lambda topic: topic.number)
    elif described := _find_described_topic(nouns, topics, request.lang):
        topic = described
    elif not earlier and (request.has_name(start, end) or end == len(request)):
        # « Retour à la ligne en Python » goes back to nothing.
        return None
    else:
        topic = topics[-2] if len(topics) > 1 else topics[-1]
    return TopicReturn(topic, request.written(0, end), nouns, _text_from(request, end))


def _text_from(request: ParsedText, start: int) -> ParsedText:
    text = request.text[request.at(start).start :] if start < len(request) else ""
    return ParsedText(text, request.lang, spoken=request.dictated)


def _is_reaction(request: ParsedText, start: int, end: int) -> bool:
    """Whether a clause only reacts to the last answer."""
    interjections = _INTERJECTIONS[request.lang]
    first = next((n for n in range(start, end) if request.key(n) not in interjections), end)
    if first == end or is_rejection(request.line(start, end)):
        return True
    if "?" in request.text[request.at(start).start : request.at(end).start]:
        return False
    return _is_vague_sentence(request, first, end) or _is_comment(request, first, end)


def _is_vague_sentence(request: ParsedText, start: int, end: int) -> bool:
    """Whether a clause is a whole sentence that names nothing: « Très utile ! »"""
    content = filter(request.is_content, range(start, end))
    final_mark = request.text[request.at(end - 1).end :].lstrip()[0]
    return all(map(request.is_vague, content)) and final_mark in ".!"


def _is_comment(request: ParsedText, start: int, end: int) -> bool:
    """Whether a clause is a short opinion that stands apart: « C'est étonnant, mais… »."""
    # « C'est payant, ce service ? » is all one question.
    if not request.at(end).opens_sentence and request.key(end) not in _AFTER_A_COMMENT:
        return False
    if request.has_name(start, end) or not lex.QUESTION_WORDS.isdisjoint(request.keys[start:end]):
        return False
    specific_words = sum(map(request.is_specific, range(start, end)))
    is_short = end - start <= _MAX_COMMENT_WORDS and specific_words < 2
    return is_short and bool(_COMMENT.match(f"{request.line(start, end)} "))


def _starts_question(request: ParsedText, index: int, floor: int) -> bool:
    """Whether the question itself starts there. Dictation leaves no pause before it."""
    unmarked = request.dictated and index >= floor and request.key(index) in _OPENS_A_QUESTION
    return request.at(index).after_pause or unmarked


def _find_described_topic(nouns: list[str], topics: Topics, lang: Lang) -> Topic | None:
    """The topic that these words describe best. Of two alike, it is not the current one."""
    current_last = (*reversed(topics[:-1]), topics[-1])
    best = max(current_last, key=lambda topic: _score_description(nouns, topic, lang))
    return best if _score_description(nouns, best, lang) else None


def _score_description(nouns: list[str], topic: Topic, lang: Lang) -> float:
    subject = topic.subject
    subject_category = "person" if subject.traits.category in PEOPLE else subject.traits.category
    asked = {stem(key, lang) for turn in topic.turns for key in turn.request.keys}
    answered = {stem(key, lang) for turn in topic.turns for key in turn.parsed_answer.parsed.keys}
    score = 0.0
    for noun in nouns:
        if noun in subject.keys or subject.goes_by(noun):
            score += weights.RETURN_NAMES_SUBJECT
        if stem(noun, lang) in asked:
            score += weights.RETURN_IN_QUESTIONS
        if stem(noun, lang) in answered:
            score += weights.RETURN_IN_ANSWERS
        if subject_category != "thing" and category_of(noun) == subject_category:
            score += weights.RETURN_SAME_CATEGORY
    return score
