"""What a sentence of an answer claims, once its markers and manners are set aside."""

import re
from dataclasses import dataclass

from renvoi._text.headings import without_numbering
from renvoi._text.language import ANY_FUNCTION_WORD, Lang, detect
from renvoi._text.markers import Marker, find_markers, find_placeholders
from renvoi._text.sentences import leans_back
from renvoi._text.spelling import fold, one_line, words
from renvoi._text.splitter import Piece

from .facts import Date, Number, facts
from .questions import statement_of

_MARKUP = re.compile(r"\*+|`+|~~|(?<![^\W_])_+|_+(?![^\W_])|\\(?=\W)|(?<=\n)[ \t]*>+")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*\)")
_SOURCES = (
    r"(?:(?:les?|la|ces?|cette|vos|the|th[ie]se?|your|provided|given) |l['’])*"
    r"(?:sources?|documents?|passages?|contexte?s?|extraits?|textes?|texts?|informations?|articles?"
    r"|(?:search )?results|résultats)"
    r"(?: (?:fournie?s?|donnée?s?|citée?s?|disponibles?|consultée?s?|provided|given|\d+|et|and))*"
)
_ATTRIBUTION = re.compile(
    rf"^(?:(?:oui|non|yes|no|en (?:effet|résumé|bref|outre|conclusion)|de plus|par ailleurs|enfin"
    rf"|ainsi|cependant|toutefois|donc|however|additionally|in (?:addition|summary|short)|overall"
    rf"|therefore|also|(?:selon|d['’]après|according to|based on) {_SOURCES}) ?[,:] )+"
    rf"|^{_SOURCES} (?:indique|précise|mentionne|di[st]|explique|says?|states?|mentions?)\w* "
    rf"(?:également |aussi )?(?:que |qu['’]|that )"
    rf"|,? (?:selon|d['’]après|according to) {_SOURCES}(?=[.!]?$)",
    re.IGNORECASE,
)
# These are matched against folded words.
_MANNERS = re.compile(
    r"(?:j espere|je ne? (?:vous )?(?:sais|peux|suis|ai pas|ai rien|ai trouve|dispose|trouve)"
    r"|je (?:vous )?(?:peux|reste|vais|invite|suis (?:desolee?|navree?|ravie?|la|a votre))"
    r"|je vous recommande de (?:verifier|consulter)|n hesitez|dites moi|dis moi"
    r"|faites.moi|si vous (?:voulez|souhaitez|avez (?:d autres|des questions|besoin))"
    r".* (?:je|moi|n hesitez)"
    r"|(?:tres )?bonne question|excellente question|bonjour|merci|bien sur$|avec plaisir|desole"
    r"|i hope|hope th|i (?:could|can|do|did|am|m|was|have)\w* "
    r"(?:not|t|no|unable|sorry|happy|afraid)"
    r"|i ll|let me|feel free|please let|(?:great|good) question|hello|thanks?(?! to)"
    r"|sure$|of course$"
    r"|certainly$|sorry|if you (?:want|need|have|would).* (?:i|me|feel free))\b"
)
_ANNOUNCES = re.compile(
    r"(?:(?:bien sur|sure|alors) )?(?:voici|voila|here (?:is|are|s)|below (?:is|are))\b"
)
_SILENT_SOURCES = re.compile(
    r"(?:(?:a propos d\w*|regarding) (?:\w+ ){1,8}?)?"
    r"(?:malheureusement |unfortunately )?(?:(?:les?|la|l|ces?|vos|mes|the|these|your|provided) )+"
    r"(?:sources?|documents?|passages?|contexte?|extraits?|textes?|texts?)(?: \w+)? "
    r"(?:n[e]? (?:en |le )?(?:di|precis|mentionn|donn|indiqu|perm|parl|fourni|repond)\w* "
    r"(?:pas|rien|aucun)"
    r"|do(?:es)?n? (?:not|t) (?:say|mention|specify|give|provide|state|answer))"
    r"|(?:aucune (?:des )?sources?|none of the sources|no source) "
    r"|(?:il n y a (?:pas d|aucune)|there is no) (?:information|mention).* (?:source|document)s"
    r"|.*\b(?:no information|(?:pas|not) (?:mention|precis|indiqu|specifi"
    r"|stated)\w*) (?:\w+ ){0,10}"
    r"(?:dans|in) (?:les|ces|vos|the) (?:provided )?(?:source|document)s(?: fournie?s| provided)?$"
    r"|(?:cette|l|this|the) information (?:n est pas|is not) .*(?:source|document)s"
)
_DOES_NOT_KNOW = re.compile(
    r"(?:\w+ ){0,3}(?:je ne?|i (?:could|can|do|did|am|m|was|have)\w* (?:not|t|no|unable))\b"
)
_REPLY = re.compile(
    r"(?:(?:réponse|answer)(?: courte)? ?: )?(?:(?P<yes>oui|yes)|non|no)"
    r"(?:,? (?:bien sûr|tout à fait|absolument|pas du tout|of course|not at all))?(?= ?[,.:;!–—]"
    r"|$)",
    re.IGNORECASE,
)
_FINITE_VERB = re.compile(
    r"\b(?:n['’]\w+|ne|est|sont|sera|seront|était|a|ont|peut|peuvent|pouvez|doit|doivent|devez"
    r"|avez|coûte\w*|couvre\w*|dure|passe|is|are|was|were|has|have|will|must|can|cannot|costs)\b"
)
_OPENS_A_TOPIC = re.compile(
    r"(?:ce qu|comment|pourquoi|quand|qui|qu|quel|combien|ou |si |what|how|why|when|who|where|if )"
)
_PRONOUN = re.compile(r"(?:Ils?|Elles?|He|She|It|They)\b")
_OPENING = re.compile(r"(?:(?:Les? |La |L['’]|The )(?:\w+ )?)?")
_MAX_CONTEXT_LENGTH = 200


@dataclass(frozen=True)
class Claim:
    """What one sentence asserts.

    `text` is empty if nothing is claimed.

    `context` has the names that it may lean on, and `subject` the one that its pronoun stands for.
    It `is_reply` if it stands for « Oui » or « Non », and « Non » `denies` its text.
    """

    text: str
    lang: Lang
    context: str = ""
    subject: str = ""
    is_reply: bool = False
    denies: bool = False


class ClaimReader:
    """Reads the pieces of an answer in order, since a piece may lean on those before it."""

    def __init__(self, question: str, lang: Lang) -> None:
        self._question = question
        self._lang = lang
        self._previous: Claim | None = None

    def read(self, piece: Piece) -> tuple[Claim, Claim | None]:
        """Return what a piece claims and, if it goes on after « Oui » or « Non », that reply."""
        reply = _reply_of(piece, self._question, self._lang)
        claim = claim_of(piece, self._previous, self._lang)
        if _plain(piece.text).endswith("?"):
            self._question = piece.text
        if reply and not claim.text:
            claim, reply = reply, None
        if claim.text:
            self._previous = claim
        return claim, reply


def markers_of(sentence: str) -> list[Marker]:
    """Return a sentence's citation markers and placeholders, in order."""
    found = find_markers(sentence) + find_placeholders(sentence)
    return sorted(found, key=lambda marker: marker.start)


def claim_of(piece: Piece, previous: Claim | None, lang: Lang) -> Claim:
    """Return what a piece claims. Its pronouns may refer to the `previous` claim."""
    text = "" if piece.kind == "code" else _unwrapped(_plain(piece.text))
    lang = detect(text) or lang
    if piece.kind == "row":
        text = _row(text, _plain(piece.lead))
    elif _REPLY.fullmatch(_plain(piece.text).rstrip(" .!")) or _claims_nothing(text, lang, piece):
        return Claim("", lang)
    elif piece.lead and _is_fragment(text):
        lead = _ATTRIBUTION.sub("", _plain(piece.lead))
        text = text if _ANNOUNCES.match(" ".join(words(lead))) else f"{lead} {text}"
    context = subject = ""
    if previous and _PRONOUN.match(text) and leans_back(text):
        subject = previous.subject or _opening_name(previous)
    if previous and leans_back(text):
        names = [fact.text for fact in facts(previous.text, lang) if fact.kind == "name"]
        context = ", ".join([*names, previous.context]).strip(", ")[:_MAX_CONTEXT_LENGTH]
    return Claim(text[:1].upper() + text[1:], lang, context, subject)


def _reply_of(piece: Piece, question: str, lang: Lang) -> Claim | None:
    """Return what the « Oui » or the « Non » that opens a piece claims, given its question."""
    reply = _REPLY.match(_plain(piece.text)) if piece.kind != "code" else None
    statement = statement_of(_plain(question)) if reply else ""
    if not (reply and statement):
        return None
    lang = detect(statement) or lang
    # To « N'est-il pas couvert ? », « Non » agrees that it is not.
    agrees = bool(reply["yes"]) or bool(re.search(r"\b(?:pas|not)\b", statement))
    return Claim(statement, lang, is_reply=True, denies=not agrees)


def opens_with_a_reply(sentence: str) -> bool:
    """Whether a sentence starts with « Oui » or « Non »."""
    return bool(_REPLY.match(_plain(sentence)))


def states_a_fact(heading: str) -> bool:
    """Whether a heading asserts something, by a verb or a figure, beyond naming a topic."""
    text = without_numbering(_plain(heading))
    if "|" in text or text.endswith("?") or _OPENS_A_TOPIC.match(fold(text)):
        return False
    meanings = [fact.meaning for fact in facts(text, detect(text))]
    is_dated = any(isinstance(meaning, Date) and meaning.readings[0].day for meaning in meanings)
    is_measured = any(isinstance(m, Number) and any(a.unit for a in m.readings) for m in meanings)
    verb = _FINITE_VERB.search(text)
    has_verb = verb is not None and (verb[0] != "a" or detect(text) == "fr")
    return is_dated or is_measured or has_verb


def declines(sentence: str) -> bool:
    """Whether a sentence says that the answer is not known."""
    line = " ".join(words(_unwrapped(_plain(sentence))))
    return bool(_SILENT_SOURCES.match(line) or _DOES_NOT_KNOW.match(line))


def _opening_name(claim: Claim) -> str:
    """The name in « La tour Eiffel est… », which is the subject of its sentence."""
    names = [fact for fact in facts(claim.text, claim.lang) if fact.kind == "name"]
    return names[0].text if names and _OPENING.fullmatch(claim.text[: names[0].start]) else ""


def _plain(sentence: str) -> str:
    for marker in reversed(markers_of(sentence)):
        sentence = sentence[: marker.start].rstrip(" \u00a0\u202f,") + sentence[marker.end :]
    return one_line(_MARKUP.sub("", _LINK.sub(r"\1", sentence)))


def _row(row: str, header: str) -> str:
    cells, names = ([cell.strip() for cell in line.strip("|").split("|")] for line in (row, header))
    names += [""] * len(cells)
    return " ; ".join(f"{a} : {b}" if a else b for a, b in zip(names, cells, strict=False) if b)


def _is_fragment(item: str) -> bool:
    return item[:1].islower() or len(item.split()) < 6 or item[-1] not in ".!"


def _is_polite(text: str) -> bool:
    line = " ".join(words(text))
    return bool(_MANNERS.match(line) or _ANNOUNCES.match(line))


def _unwrapped(text: str) -> str:
    """Manners can wrap a claim: « Désolé, mais le musée est fermé »."""
    opening, *rest = re.split(r",? (?:mais|but) |: ", text, maxsplit=1)
    return _ATTRIBUTION.sub("", rest[0] if rest and _is_polite(opening) else text)


def _claims_nothing(text: str, lang: Lang, piece: Piece) -> bool:
    folded = words(text)
    line = " ".join(folded)
    if text.rstrip('»”" ').endswith("?") or _SILENT_SOURCES.match(line):
        return True
    found = facts(text, lang)
    if any(fact.kind != "name" for fact in found):
        return False
    content_words = [word for word in folded if word not in ANY_FUNCTION_WORD]
    polite = _is_polite(text) and not find_markers(piece.text)
    announces = text.endswith(":") and not re.search(r"\b(?:qui|which|who) \w.*, ", text)
    return polite or announces or len(content_words) < (1 if piece.lead or found else 2)
